"""What was typed in from paper, and the hand-ins and marks that each new workbook brings.

A workbook replaces the last one from the same path. Workbooks from different paths add up cell by cell, so that
assistants can share the typing, and the later one wins where both fill a cell.
"""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from fractions import Fraction

import msgspec

from bayesdrill.basics.errors import UserError
from bayesdrill.intake.hand_ins import HandIn, InClass, ReceivedFile, Sender, Transcript
from bayesdrill.intake.tree import Keep

NAME = "paper"


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    """One student's paper. An answer of "" is a part that they left blank."""

    code: str = ""  # of the sheet that they took, which for their own is their id
    answers: dict[str, str] = {}
    credits: dict[str, Fraction] = {}


class Workbook(msgspec.Struct, frozen=True, kw_only=True):
    source: str  # its path from the run's folder
    content: bytes
    at: datetime
    entries: dict[str, Entry]


Entries = Mapping[str, Entry]  # by student


def standing(workbooks: Iterable[Workbook]) -> list[Workbook]:
    """Those that no later one has replaced, in the order in which they came."""
    latest: dict[str, Workbook] = {}
    for workbook in workbooks:
        latest.pop(workbook.source, None)
        latest[workbook.source] = workbook
    return list(latest.values())


def merged(workbooks: Iterable[Workbook]) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for workbook in standing(workbooks):
        for student, new in workbook.entries.items():
            old = entries.get(student, Entry())
            entries[student] = Entry(
                code=new.code or old.code, answers=old.answers | new.answers, credits=old.credits | new.credits
            )
    return entries


def hand_ins(before: Entries, after: Entries, keep: Keep) -> Iterator[HandIn]:
    """A transcript of each paper that has changed. One that is gone gets an empty transcript."""
    for student in {**before, **after}:
        entry = after.get(student, Entry())
        if entry != before.get(student):
            transcript = Transcript(answers=entry.answers, marked=tuple(entry.credits))
            name = f"the paper of {student}"
            file = ReceivedFile(path=name, name=name, sha256=keep(msgspec.json.encode(transcript)), form="transcript")
            yield HandIn(sender=Sender(platform=NAME, student_id=student), files=(file,), timing=InClass())


def require_agreement(workbooks: Mapping[str, Workbook]) -> None:
    """Of workbooks that come together, neither is the later. They are given by the names to show."""
    seen: dict[str, tuple[str, object]] = {}
    for name, workbook in workbooks.items():
        for cell, value in _cells(workbook.entries).items():
            other, earlier = seen.setdefault(cell, (name, value))
            if earlier != value:
                raise UserError(f"nothing was taken in, since {other} differs from this workbook on {cell}", name)


def corrections(before: Entries, after: Entries) -> list[str]:
    now = _cells(after)
    return [
        f"{cell} was {'changed' if cell in now else 'removed'} by the new workbook"
        for cell, value in _cells(before).items()
        if now.get(cell) != value
    ]


def _cells(entries: Entries) -> dict[str, object]:
    cells: dict[str, object] = {}
    for student, entry in entries.items():
        if entry.code:
            cells[f"the code of {student}"] = entry.code
        cells |= {f"{student}'s answer to {label}": text for label, text in entry.answers.items()}
        cells |= {f"{student}'s mark for {label}": credit for label, credit in entry.credits.items()}
    return cells
