"""What became of every file that a run has received."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from bayesdrill.basics.language import Phrase, Said
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.results import Grade
from bayesdrill.intake.attempts import hashes_of, holds_work, unread_among
from bayesdrill.intake.histories import Arrival, OwnFile
from bayesdrill.platforms.paper.entries import standing as standing_workbooks

Outcome = Literal["used", "duplicate", "superseded", "review", "unmatched", "set_aside", "ignored"]

_HOLDS_PAPERS = Phrase("holds {count} paper(s)", "contém {count} prova(s)")
_SET_ASIDE = Said("was set aside by the instructor", "foi descartado pelo professor")
_BLANK_PAGE = Said("is a page that nobody filled in", "é uma página que ninguém preencheu")
_BOTH = Phrase("{what} and {whose}", "{what} e {whose}")
_THE_SAME = Phrase("says the same as {path}", "diz o mesmo que {path}")
_TAKEN_AS = Phrase("is taken as {student}'s, but {doubt}", "foi tomada como de {student}, mas há dúvida: {doubt}")
_RESCANNED = Said("gave way to another scan or paper", "deu lugar a outra digitalização ou prova")
_NOT_NEEDED = Phrase("{what}, and every part is answered or decided", "{what}, e todo item tem resposta ou decisão")
_EXCUSED = Said("is the work of a student who was excused", "é de um estudante dispensado")
_GAVE_WAY = Phrase("gave way to {path}", "deu lugar a {path}")
_EMPTY = Said("is empty", "está vazio")
_UNTOUCHED = Said("is as it was handed out", "está como foi distribuído")
_NO_ID = Phrase(
    "{what} and has no id: it may be the whole work of somebody else",
    "{what} e não tem matrícula: pode ser de outra pessoa",
)


@dataclass(frozen=True, kw_only=True)
class LedgerLine:
    path: str
    sha256: str
    student: str | None
    outcome: Outcome
    note: Said
    key: str = ""  # for a decision on these bytes from this sender alone; one on `sha256` holds for every sender
    serial: int = 0  # of the hand-in that first brought it


def ledger(classwork: Classwork, grades: Mapping[str, Grade]) -> list[LedgerLine]:
    """A line for each file, in the order in which they came."""
    lines = list(_of_nobody(classwork))
    for student, grade in grades.items():
        lines += _of_student(classwork, student, grade)
    first: dict[tuple[str, str], LedgerLine] = {}
    # A file that was set aside may have been given again, and then its later line is the one that holds.
    for line in sorted(lines, key=lambda line: (line.outcome == "set_aside", line.serial)):
        first.setdefault((line.path, line.key), line)
    workbooks = standing_workbooks(classwork.issued.run.workbooks.values())
    return sorted(first.values(), key=lambda line: line.serial) + [
        LedgerLine(
            path=workbook.source,
            sha256=sha256(workbook.content).hexdigest(),
            student=None,
            outcome="used",
            note=Said.of(_HOLDS_PAPERS, count=len(workbook.entries)),
        )
        for workbook in workbooks
    ]


def _of_nobody(classwork: Classwork) -> Iterator[LedgerLine]:
    for unowned in classwork.routing.unowned:
        file = unowned.file
        if file.file.litter:
            yield _line(file, None, "ignored", unowned.note, unowned.serial)
        elif file.set_aside:
            yield _line(file, None, "set_aside", _SET_ASIDE, unowned.serial)
        elif file.file.page and file.file.page.is_blank:
            yield _line(file, None, "ignored", _BLANK_PAGE, unowned.serial)
        else:
            yield _line(file, None, "unmatched", _both(file.contents.description, unowned.note), unowned.serial)


def _both(what: Said, whose: Said) -> Said:
    if what.en and whose.en:
        return Said.of(_BOTH, what=what, whose=whose)
    return what if what.en else whose


def _of_student(classwork: Classwork, student: str, grade: Grade) -> Iterator[LedgerLine]:
    first_used: dict[str, str] = {}
    for arrival in classwork.routing.histories[student]:
        if not isinstance(arrival, Arrival):
            continue
        for file in arrival.files:
            if file.contents.transcript:
                continue  # its workbook has a line
            if file.file.page and not file.set_aside:
                outcome, note = _fate_of_a_page(classwork, grade, file)
            elif file.sha256 in grade.used and not file.set_aside:
                path = first_used.setdefault(file.sha256, file.path)
                outcome = "used" if path == file.path else "duplicate"
                note = Said() if path == file.path else Said.of(_THE_SAME, path=path)
            else:
                outcome, note = _fate_of_unused(classwork, grade, file, arrival)
            owner = None if outcome == "unmatched" else student
            yield _line(file, owner, outcome, note, arrival.received.serial)


def _fate_of_a_page(classwork: Classwork, grade: Grade, file: OwnFile) -> tuple[Outcome, Said]:
    for doubt in classwork.standing(grade.student).doubts:
        is_open = doubt.code in ("other_paper", "blank_paper") and doubt.message in grade.concerns
        if is_open and file.sha256 in doubt.files:
            return "unmatched", Said.of(_TAKEN_AS, student=grade.student, doubt=doubt.cause)
    if file.contents.kind == "answers":
        return ("used", Said()) if file.sha256 in grade.used else ("superseded", _RESCANNED)
    if file.sha256 in grade.to_see:
        return "review", file.contents.description
    return "ignored", Said.of(_NOT_NEEDED, what=file.contents.description)


def _fate_of_unused(classwork: Classwork, grade: Grade, file: OwnFile, arrival: Arrival) -> tuple[Outcome, Said]:
    standing, terms = classwork.standing(grade.student), classwork.terms(grade.student)
    if file.set_aside:
        return "set_aside", _SET_ASIDE
    if grade.status == "excused":
        return "ignored", _EXCUSED
    if file.sha256 in grade.to_see:
        return "review", file.contents.description
    if holds_work(file):
        used = [other for other in standing.files if other.sha256 in grade.used]
        if not used:
            return "review", Said()
        if any(other.contents.answers and other.contents.answers == file.contents.answers for other in used):
            return "duplicate", Said.of(_THE_SAME, path=used[0].path)
        return "superseded", Said.of(_GAVE_WAY, path=used[0].path)
    if not unread_among([file], terms):
        return "ignored", _EMPTY if file.contents.kind == "empty" else _UNTOUCHED
    is_theirs_by_place_alone = not arrival.received.hand_in.sender and not file.key.partition("@")[2]
    if is_theirs_by_place_alone and not classwork.routing.is_assigned(file):
        return "unmatched", Said.of(_NO_ID, what=file.contents.description)
    if file.sha256 in hashes_of(standing.unread):
        return "ignored", Said.of(_NOT_NEEDED, what=file.contents.description)
    return "superseded", file.contents.description


def _line(file: OwnFile, student: str | None, outcome: Outcome, note: Said, serial: int) -> LedgerLine:
    return LedgerLine(
        path=file.path, sha256=file.sha256, student=student, outcome=outcome, note=note, key=file.key, serial=serial
    )
