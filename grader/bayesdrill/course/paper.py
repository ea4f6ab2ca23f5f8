"""Paper exams: taking in the workbooks that hold their answers and marks.

A workbook replaces the last one from the same path. Workbooks from different paths add up cell by cell, so that
assistants can share the typing, and the later one wins where both fill a cell.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from bayesdrill.answers import Essay
from bayesdrill.answers.answer_file import AnswerFile, Typed
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_bytes, relative_path
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.spreadsheets import LARGEST_TABLE
from bayesdrill.course.codes import SPARES, VERSIONS, issued_codes
from bayesdrill.course.entries import Entry, Workbook
from bayesdrill.course.entry_workbook import OtherRunsWorkbook, OtherWorkbook, maxima, read_entries
from bayesdrill.course.intake import Attempt, Attribution, Concern, Fate
from bayesdrill.course.results import Override
from bayesdrill.course.run import Run
from bayesdrill.course.scoring import fingerprint
from bayesdrill.course.sheet import stored_parts

_REASON = Phrase("Marked on paper.", "Corrigido no papel.")
_TABLES = (".xlsx", ".xls", ".ods", ".csv")


def take_workbooks(run: Run, paths: Sequence[Path], notices: list[str]) -> list[Path]:
    """Store the entry workbooks among the given files and directly in the given folders. Returns their paths."""
    given = dict(_found(run, paths))
    latest = {book.source: book for book in run.workbooks.values()}
    with run.transaction():
        before = typed_in(run)
        fresh: dict[Path, Workbook] = {}
        for path, entries in given.items():
            book = Workbook(_source(run, path), read_bytes(path, LARGEST_TABLE), datetime.now(UTC), entries)
            if book.source not in latest or latest[book.source].content != book.content:
                _require_agreement(path, book, fresh)
                run.workbooks[str(len(run.workbooks))] = fresh[path] = book
        if fresh:
            after = typed_in(run)
            _seat(run, before, after)
            run.override(list(_decisions(run, before, after)))
            notices += _corrections(before, after)
    return list(given)


def typed_in(run: Run) -> dict[str, Entry]:
    """All that the standing workbooks say of each student."""
    return _merged(_standing(run))


def with_paper(run: Run, attribution: Attribution) -> Attribution:
    """The same attribution, with the typed-in answers as attempts and a concern for each paper that is incomplete."""
    if not (standing := _standing(run)):
        return attribution
    attempts, concerns = dict(attribution.attempts), dict(attribution.concerns)
    overrides = run.standing_overrides()
    for student, entry in _merged(standing).items():
        found = []
        if student in attempts:
            if any(entry.answers.values()) or entry.credits.keys() & _marked_by_key(run, student, attempts[student]):
                message = "there is work both in a file and on paper: set the file aside, or empty the workbook's row"
                found.append(Concern("paper_and_file", message))
        else:
            if entry.answers or entry.credits:
                attempts[student] = _attempt(run, student, entry)
            if missing := _not_typed_in(run, student, entry, overrides.get(student, {})):
                message = f"the workbook has no answer or mark for {', '.join(missing)}: type - for a blank part"
                found.append(Concern("paper_incomplete", message))
        if found:
            concerns[student] = [*concerns.get(student, []), *found]
    ledger = [
        Fate(book.source, sha256(book.content).hexdigest(), None, "used", f"holds {len(book.entries)} paper(s)")
        for book in standing
    ]
    return Attribution(attempts, concerns, attribution.ledger + ledger, attribution.stamps)


def _marked_by_key(run: Run, student: str, attempt: Attempt) -> set[str]:
    """The parts of a file that need no person. A workbook may well mark its open questions."""
    typed = {label for label, answer in attempt.answers.answers.items() if answer.text} if attempt.answers else set()
    return typed - {label for label, asked in stored_parts(run.frozen_sheet(student)) if isinstance(asked.kind, Essay)}


def is_on_paper(attempt: Attempt | None) -> bool:
    """Such work was handed in at the exam, so it is never late."""
    return attempt is not None and attempt.answers is not None and attempt.answer_path is None


def _found(run: Run, paths: Sequence[Path]) -> Iterator[tuple[Path, dict[str, Entry]]]:
    for given in paths:
        for path in sorted(given.glob("*.xlsx")) if given.is_dir() else [given]:
            if path.suffix.lower() not in _TABLES or not path.is_file():
                continue
            try:
                yield path.resolve(), read_entries(run, path)
            except OtherWorkbook as other:
                # In a folder it may be any student's file, which must not stop the class from being graded.
                if isinstance(other, OtherRunsWorkbook) and path == given:
                    raise


def _source(run: Run, path: Path) -> str:
    return relative_path(path, run.folder) or path.as_posix()


def _standing(run: Run) -> list[Workbook]:
    latest: dict[str, Workbook] = {}
    for book in run.workbooks.values():
        latest.pop(book.source, None)
        latest[book.source] = book
    return list(latest.values())


def _merged(books: Iterable[Workbook]) -> dict[str, Entry]:
    merged: dict[str, Entry] = {}
    for book in books:
        for student, entry in book.entries.items():
            old = merged.get(student, Entry())
            merged[student] = Entry(entry.code or old.code, old.answers | entry.answers, old.credits | entry.credits)
    return merged


def _cells(entries: Mapping[str, Entry]) -> dict[str, object]:
    cells: dict[str, object] = {}
    for student, entry in entries.items():
        cells |= {f"the code of {student}": entry.code} if entry.code else {}
        cells |= {f"{student}'s answer to {label}": text for label, text in entry.answers.items()}
        cells |= {f"{student}'s mark for {label}": credit for label, credit in entry.credits.items()}
    return cells


def _require_agreement(path: Path, book: Workbook, others: Mapping[Path, Workbook]) -> None:
    """Of workbooks that come together, neither is the later."""
    own = _cells(book.entries)
    for other_path, other in others.items():
        for cell, value in _cells(other.entries).items():
            if own.get(cell, value) != value:
                raise UserError(f"nothing was taken in, since {other_path} differs from this workbook on {cell}", path)


def _corrections(before: Mapping[str, Entry], after: Mapping[str, Entry]) -> list[str]:
    now = _cells(after)
    return [
        f"{cell} was {'changed' if cell in now else 'removed'} by the new workbook"
        for cell, value in _cells(before).items()
        if now.get(cell) != value
    ]


def _seat(run: Run, before: Mapping[str, Entry], after: Mapping[str, Entry]) -> None:
    if issued_codes(run, VERSIONS) and (uncoded := [student for student, entry in after.items() if not entry.code]):
        raise UserError(
            f"nothing was taken in, since the sheet code is missing for {', '.join(uncoded)}. "
            "For a sheet that bears the student's name, type their id."
        )
    spares = set(issued_codes(run, SPARES))
    takers: dict[str, str] = {}
    for student, entry in after.items():
        if entry.code in spares and (first := takers.setdefault(entry.code, student)) != student:
            raise UserError(f"nothing was taken in, since both {first} and {student} have the spare sheet {entry.code}")
    run.seats.update(dict.fromkeys(before, "") | {student: entry.code for student, entry in after.items()})


def _decisions(run: Run, before: Mapping[str, Entry], after: Mapping[str, Entry]) -> Iterator[Override]:
    """An override for each mark that is new, and a withdrawal for each that is gone. Later decisions stand."""
    now, reason, standing = datetime.now(UTC), _REASON(run.assignment.language), run.standing_overrides()
    for student in {**before, **after}:
        old, new = before.get(student, Entry()), after.get(student, Entry())
        result = run.results.get(student)
        from_a_file = result and result.attempt != fingerprint(student, _attempt(run, student, old))
        handed_in = {part.label: part.mark.typed for part in result.parts} if result and from_a_file else {}
        for label in {**old.credits, **new.credits}:
            current, credit = standing.get(student, {}).get(label), new.credits.get(label)
            ours = current is not None and current.reason == reason
            if credit is None:
                yield from [Override(student, label, "", reason, now)] * ours
            elif credit != old.credits.get(label) or (ours and old.answers.get(label) != new.answers.get(label)):
                yield Override(student, label, new.answers.get(label, handed_in.get(label, "")), reason, now, credit)


def _attempt(run: Run, student: str, entry: Entry) -> Attempt:
    answers = {label: Typed(text, line) for line, (label, text) in enumerate(entry.answers.items(), 1)}
    text = "".join(f"{label}: {text}\n" for label, text in entry.answers.items())
    return Attempt(AnswerFile(run.header.id, student, answers), answer_text=text)


def _not_typed_in(run: Run, student: str, entry: Entry, decided: Mapping[str, Override]) -> list[str]:
    points = maxima(run, run.frozen_sheet(student))
    open_parts = (label for label in points if not label.isdigit() and points[label])
    return [label for label in open_parts if label not in entry.answers and label not in decided]
