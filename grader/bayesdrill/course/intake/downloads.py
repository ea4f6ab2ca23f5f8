"""What Moodle, Canvas and Gradescope say in a download about who sent what."""

import re
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from bayesdrill.course.intake.records import Sender

GRADESCOPE_INDEX = "submission_metadata.yml"

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?")
_CANVAS = re.compile(
    r"(?:(?:(?P<late_anonymous>LATE)_)?anon_(?P<anonymous>[A-Za-z0-9]{5})|(?P<name>[^\W_]+)(?:_(?P<late>LATE|late))?_(?P<id>\d+))"
    r"_(?:\d+_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
)
_DEEPEST_YAML = 50


class Postmark(NamedTuple):
    sender: Sender
    sent_at: datetime | None = None
    late: bool = False


def postmark(name: str) -> Postmark | None:
    """What the name of a file or folder in a Moodle or Canvas download tells."""
    if match := _MOODLE.fullmatch(name):
        return Postmark(Sender("moodle", match["id"], match["name"]))
    if match := _CANVAS.fullmatch(name):
        sender = Sender("canvas", match["id"] or f"anon_{match['anonymous']}", match["name"] or "")
        return Postmark(sender, late=bool(match["late"] or match["late_anonymous"]))
    return None


def own_name(name: str) -> str:
    """A name without what the LMS put before it, whose numbers are no roster ids."""
    if match := _MOODLE.fullmatch(name):
        return match["file"] or ""
    if match := _CANVAS.fullmatch(name):
        return match["file"] or match["entry"]
    return "" if re.fullmatch(r"submission_\d+|assignment_\d+_export(\.zip)?", name) else name


def is_text_entry(path: str) -> bool:
    """Whether a file is the page that an LMS makes of what was typed into its text box."""
    name = path.rpartition("/")[2]
    return "_assignsubmission_onlinetext" in path or (name.endswith("_text.html") and own_name(name) == "text.html")


def gradescope_postmarks(index: bytes) -> dict[str, Postmark]:
    """Each submission's sender and time, by its folder's name. Raises ValueError when the index cannot be read."""
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # builds only text, lists and mappings: 007 stays 007
    try:
        depth = 0
        for event in yaml.parse(index, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST_YAML:
                raise ValueError("nested too deeply")
        entries = yaml.load(index, loader)
        return {name: _postmark(entry) for name, entry in entries.items() if entry.get(":submitters")}
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise ValueError("not a list of submissions") from error


def _postmark(entry: dict[str, Any]) -> Postmark:
    first, *partners = (
        Sender("gradescope", "", _text(person.get(":name")), _text(person.get(":email")), _text(person.get(":sid")))
        for person in entry[":submitters"]
    )
    return Postmark(msgspec.structs.replace(first, partners=tuple(partners)), _time(_text(entry.get(":created_at"))))


def _text(value: object) -> str:
    return value if isinstance(value, str) and value not in ("~", "null") else ""


def _time(text: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(re.sub(r" (?=[-+Z])", "", text))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)  # as YAML defines it
    except (ValueError, OverflowError):
        return None
