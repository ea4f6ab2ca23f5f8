"""Gradescope: "Export Submissions", and the one upload that an autograder is given."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from bayesdrill.intake.hand_ins import HandIn, Sender, SentAt, Timing, Unknown
from bayesdrill.intake.tree import File, Keep, Node, RefusedError, on_disk, receive
from bayesdrill.platforms.platform import Platform, Postmark

NAME = "gradescope"

_INDEX = "submission_metadata.yml"
_DEEPEST_YAML = 50

Moment = Annotated[datetime, msgspec.Meta(tz=True)]


class Gradescope(Platform):
    name = NAME
    own_files = (_INDEX,)

    def postmarks(self, entries: Sequence[Node]) -> dict[str, Postmark]:
        for entry in entries:
            if entry.name == _INDEX and isinstance(entry, File):
                return _read_index(entry)
        return {}


def _read_index(index: File) -> dict[str, Postmark]:
    """An index that cannot be read tells nothing, and is listed as a file that fits nobody."""
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # builds only text, lists and mappings: 007 stays 007
    try:
        content = index.read()
        depth = 0
        for event in yaml.parse(content, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST_YAML:
                return {}
        submissions = yaml.load(content, loader)
        return {name: _postmark(entry) for name, entry in submissions.items() if entry.get(":submitters")}
    except (RefusedError, yaml.YAMLError, AttributeError, TypeError):
        return {}


def _postmark(entry: dict[str, Any]) -> Postmark:
    first, *partners = map(_sender, entry[":submitters"])
    return Postmark(sender=replace(first, partners=tuple(partners)), timing=_timing(_text(entry, ":created_at")))


def _sender(person: dict[str, Any]) -> Sender:
    return Sender(
        platform=NAME, name=_text(person, ":name"), email=_text(person, ":email"), student_id=_text(person, ":sid")
    )


def _text(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    return value if isinstance(value, str) and value not in ("~", "null") else ""


def _timing(text: str) -> Timing:
    try:
        time = datetime.fromisoformat(re.sub(r" (?=[-+Z])", "", text))
        return SentAt(time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC))  # as YAML defines it
    except (ValueError, OverflowError):
        return Unknown()


class Dates(msgspec.Struct, frozen=True):
    due_date: Moment | None = None
    late_due_date: Moment | None = None


class User(msgspec.Struct, frozen=True):
    email: str | None = None
    assignment: Dates | None = None  # with their section's dates and their own extension


class Upload(msgspec.Struct, frozen=True):
    """An autograder's submission_metadata.json."""

    created_at: Moment
    users: tuple[User, ...] = ()
    assignment: Dates = Dates()

    @property
    def own_dates(self) -> Dates:
        return (self.users[0].assignment if self.users else None) or self.assignment

    @property
    def extension(self) -> datetime | None:
        """The sender's own due date, where it is later than the class's."""
        own, usual = self.own_dates.due_date, self.assignment.due_date
        return own if own and usual and own > usual else None

    def may_upload_again(self, now: datetime) -> bool:
        dates = [date for each in (self.assignment, self.own_dates) for date in (each.due_date, each.late_due_date)]
        return any(date and now <= date for date in dates)

    def hand_in(self, root: Path, student: str, keep: Keep) -> HandIn:
        """One hand-in, whatever it holds: no file in it may pass for a list of senders, or for an entry workbook."""
        folder = on_disk((root / "submission").resolve(), "", frozenset())
        sender = Sender(platform=NAME, student_id=student)
        return HandIn(sender=sender, files=tuple(receive(folder, "", keep)), timing=SentAt(self.created_at))


def read_upload(root: Path) -> Upload:
    """`root` is Gradescope's /autograder."""
    return msgspec.json.decode((root / "submission_metadata.json").read_bytes(), type=Upload)
