"""Dates and times as people and LMSs write them, in English and Portuguese."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo

from bayesdrill.basics.language import fold

_MONTHS = (
    "jan",
    "feb fev",
    "mar",
    "apr abr",
    "may mai",
    "jun",
    "jul",
    "aug ago",
    "sep set",
    "oct out",
    "nov",
    "dec dez",
)
_MONTH = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?\s?(?:(?P<half>[ap])\.?m\.?)?"
    r"\s?(?P<zone>(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?|z|utc|gmt)?(?P<rest>.*)"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_EARLIEST_YEAR = 1970


def parse_time(text: str, zone: tzinfo | None, day_first: bool | None = None) -> datetime:
    """A date and time, with no zone unless the text gives one. Raises ValueError with the cause.

    `zone` is the one that it will be read in, whose clocks may have shown that hour twice.
    """
    text = fold(text).replace(" 00:00:00 ", " ")  # a workbook's date cell, before its time cell
    clock = _CLOCK.search(text)
    if clock is None:
        raise ValueError("it has no time of day")
    if clock["rest"].strip(" ."):
        raise ValueError(f"{clock['rest'].strip()!r} after the time of day is not understood")

    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    year, month, day = _date(text[: clock.start()], day_first)
    if year < _EARLIEST_YEAR:
        raise ValueError(f"the year {year} is too long ago")
    local = datetime(year, month, day, hour, int(clock["minute"]), int(clock["second"] or 0))

    if clock["zone"]:
        offset = re.sub(r"(?<=[+-])(?=\d(?::|$))", "0", clock["zone"].lstrip("utcgmz"))
        return datetime.fromisoformat(local.isoformat() + (offset or "Z")).astimezone(UTC)
    if local.replace(tzinfo=zone).utcoffset() != local.replace(tzinfo=zone, fold=1).utcoffset():
        raise ValueError("the clocks changed in that hour, so it needs an offset such as -03:00")
    return local


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """What the dates that can be read only one way say about the others."""
    orders = set()
    for text in texts:
        if match := _YEAR_LAST.search(text):
            first, second = int(match[1]), int(match[2])
            if max(first, second) > 12:
                orders.add(first > 12)
    return orders.pop() if len(orders) == 1 else None


def _date(text: str, day_first: bool | None) -> tuple[int, int, int]:
    if match := _YEAR_FIRST.search(text):
        return int(match[1]), int(match[2]), int(match[3])
    if match := _YEAR_LAST.search(text):
        first, second, year = map(int, match.groups())
        if max(first, second) > 12:
            day_first = first > 12
        elif first != second and day_first is None:
            raise ValueError("either number could be the day")
        return (year, second, first) if day_first else (year, first, second)
    months = [_MONTH[word[:3]] for word in re.findall("[a-z]+", text) if word[:3] in _MONTH]
    numbers = sorted(re.findall(r"\d+", text), key=len)
    if len(months) != 1 or len(numbers) != 2 or len(numbers[1]) != 4:
        raise ValueError("it needs a day, a month and a four-digit year")
    return int(numbers[1]), months[0], int(numbers[0])
