"""When each student handed in, from the instructor's own list or Moodle's worksheet."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import NamedTuple

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import fold
from bayesdrill.basics.spreadsheets import read_table
from bayesdrill.course.columns import Columns, heading, headings
from bayesdrill.course.intake.directory import Directory
from bayesdrill.course.roster import Student

_TIME = headings(
    "time, sent, sent at, submitted, submitted at, submission time, submission date, timestamp, date, date and time,"
    "last modified (submission), hora, horário, data, data e hora, data/hora, envio, enviado em, data de envio,"
    "entrega, entregue em, data de entrega, carimbo de data/hora, última modificação (envio)"
)
_MONTHS = "jan feb|fev mar apr|abr may|mai jun jul aug|ago sep|set oct|out nov dec|dez"
_MONTH = {name: number for number, names in enumerate(_MONTHS.split(), 1) for name in names.split("|")}
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?\s?(?:(?P<half>[ap])\.?m\.?)?"
    r"\s?(?P<zone>(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?|z|utc|gmt)?(?P<rest>.*)"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_ADVICE = "Write it as 2027-03-14 21:51."


class Times(NamedTuple):
    by_student: dict[str, datetime]
    from_the_lms: bool = False  # then a new time is a new sending; in the instructor's own list it may be a correction
    zone: str = ""


def read_times(path: Path, students: Iterable[Student], zone: tzinfo) -> Times:
    """Each student's time of handing in. A time without an offset is in `zone`."""
    table = read_table(path, lambda cells: len(cells) > 1 and any(heading(cell) in _TIME for cell in cells))
    columns, directory = Columns(table), Directory(students)
    places = columns.places(_TIME)
    if not places:
        raise UserError("no column holds the times. Head the columns 'id' and 'time'.", path, table.header.line)
    written = [(row, " ".join(row.cells[place] for place in places)) for row in columns.student_rows()]
    written = [(row, text) for row, text in written if text.strip("- ")]
    day_first = _day_comes_first(text for _, text in written)
    times: dict[str, datetime] = {}
    for row, text in written:
        found = directory.in_row(columns, row)
        if not found and columns.participant is not None:
            continue  # Moodle lists everyone in the course, and the files of these fit nobody either
        if len(found) != 1:
            who = f"could be about {' or '.join(found)}" if found else "is about nobody on the roster"
            raise UserError(f"this row {who}. Give the student's id in a column 'id'.", path, row.line)
        try:
            time = parse_time(text, zone, day_first)
        except (ValueError, OverflowError) as error:
            raise UserError(f"cannot read the time {text[:80]!r}: {error}. {_ADVICE}", path, row.line) from error
        if times.setdefault(found[0], time) != time:
            raise UserError(f"{found[0]} has two different times. Keep the one that counts.", path, row.line)
    return Times(times, from_the_lms=columns.participant is not None, zone=str(zone))


def parse_time(text: str, zone: tzinfo, day_first: bool | None = None) -> datetime:
    """A date and time in figures or with an English or Portuguese month. Raises ValueError with the cause."""
    text = fold(text).replace(" 00:00:00 ", " ")  # a workbook's date cell, before its time cell
    clock = _CLOCK.search(text)
    if clock is None:
        raise ValueError("it has no time of day")
    if clock["rest"].strip(" ."):
        raise ValueError(f"{clock['rest'].strip()!r} after the time of day is not understood")
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    local = datetime(*_date(text[: clock.start()], day_first), hour, int(clock["minute"]), int(clock["second"] or 0))
    if clock["zone"]:
        offset = re.sub(r"(?<=[+-])(?=\d(?::|$))", "0", clock["zone"].lstrip("utcgmz"))
        return datetime.fromisoformat(local.isoformat() + (offset or "Z")).astimezone(UTC)
    if local.replace(tzinfo=zone).utcoffset() != local.replace(tzinfo=zone, fold=1).utcoffset():
        raise ValueError("the clocks changed in that hour, so it needs an offset such as -03:00")
    return local.replace(tzinfo=zone).astimezone(UTC)


def _date(text: str, day_first: bool | None) -> tuple[int, int, int]:
    if match := _YEAR_FIRST.search(text):
        return int(match[1]), int(match[2]), int(match[3])
    if match := _YEAR_LAST.search(text):
        first, second, year = map(int, match.groups())
        if first != second and max(first, second) <= 12 and day_first is None:
            raise ValueError("either number could be the day")
        return (year, second, first) if first > 12 or (day_first and second <= 12) else (year, first, second)
    months = [_MONTH[word[:3]] for word in re.findall("[a-z]+", text) if word[:3] in _MONTH]
    numbers = sorted(re.findall(r"\d+", text), key=len)
    if len(months) != 1 or len(numbers) != 2 or len(numbers[1]) != 4:
        raise ValueError("it needs a day, a month and a four-digit year")
    return int(numbers[1]), months[0], int(numbers[0])


def _day_comes_first(texts: Iterable[str]) -> bool | None:
    """What the dates that can be read only one way say about the others."""
    pairs = [(int(match[1]), int(match[2])) for text in texts if (match := _YEAR_LAST.search(text))]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None
