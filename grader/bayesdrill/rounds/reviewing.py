"""A person's decisions, and the copies of received files that they look at."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.grades.ledger import LedgerLine, ledger
from bayesdrill.course.results import Grade, PartResult
from bayesdrill.course.review.questions import (
    AnswerQuestion,
    AttemptQuestion,
    find_part,
    question_on,
    read_credit,
    required_reason,
)
from bayesdrill.course.review.rubrics import Rubric
from bayesdrill.course.review.whole_marks import WHOLE_SHEET, names_a_whole, parts_named, whole_mark
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.amendments import can_be_undone, in_force, undone_in
from bayesdrill.intake.attempts import Attempt
from bayesdrill.intake.choices import choose_attempts, choose_file
from bayesdrill.intake.downloads import hand_ins_from, times_given_with
from bayesdrill.intake.events import Assigned, Event, Excused, Override, Reweighed, TimeTold, Undone, Vouched, Waived
from bayesdrill.intake.hand_ins import Sender
from bayesdrill.intake.histories import Arrival, OwnFile
from bayesdrill.platforms.scans.crops import cropped
from bayesdrill.platforms.times import parse_time
from bayesdrill.render.results.explain import explanation
from bayesdrill.rounds.receiving import marks_on_paper_under

SET_ASIDE = "-"
DECIDED = Phrase("Decided on review.", "Decidido na revisão.")  # the reasons when none is given
MARKED = Phrase("Marked on review.", "Corrigido na revisão.")

_IS_GIVEN = Phrase(
    "everyone has the points of {label}, by full_credit", "todos têm os pontos de {label}, por full_credit"
)
_NO_OVERRIDE = Phrase("{label} of {student} has no override", "não há decisão sobre {label} de {student}")
_NO_DECISION = Phrase("there is no such decision to undo", "não há tal decisão a desfazer")
_ALL_SHARED = Phrase(
    "all of its files are also part of another attempt: choose the one that counts",
    "todos os seus arquivos fazem parte também de outra tentativa: escolha a que vale",
)
_FLAGGED_LATE = Phrase(
    "the LMS calls it late: give its time, or give the student an extension",
    "o AVA indica atraso: informe o horário, ou prorrogue o prazo do estudante",
)
_NO_TIME = Phrase(
    "cannot read this time: {error}. Write it as 2027-03-14 21:51.",
    "horário ilegível. Escreva-o como 2027-03-14 21:51.",
)
_IN_THE_FUTURE = Phrase("that time is in the future", "esse horário está no futuro")
_FOR_ONE_PART = Phrase("--read-as is for one part, such as 2b", "--read-as vale para um só item, como 2b")
_SEVERAL_FILES = Phrase(
    "several files fit {name!r}; give more of the path, or the hash: {files}",
    "vários arquivos correspondem a {name!r}; informe mais do caminho, ou o hash: {files}",
)
_NO_FILE = Phrase("no file {name!r} was received.", "nenhum arquivo {name!r} foi recebido.")
_ALL_SET_ASIDE = Phrase(
    "Set aside {files} file(s) of {name}, and {times} time(s) that came with it. Give it again to bring it back.",
    "Descartados: {files} arquivo(s) de {name} e {times} horário(s) que vieram junto. Passe-o de novo para reavê-los.",
)

_MOST_NAMED = 8
_MOST_SUGGESTED = 2000


def override(run: Run, student: str, label: str, reason: str, *, points: str = "", read_as: str = "") -> None:
    """`label` is a part's, an exercise's number, or WHOLE_SHEET."""
    lang = run.review_language
    if not names_a_whole(label):
        result, part = find_part(run, student, label)
        if part.is_given:
            raise UserError(_IS_GIVEN(lang, label=part.label))
        run.log.append(question_on(run, result, part).decide(reason, _now(), points=points, read_as=read_as))
    elif read_as:
        raise UserError(_FOR_ONE_PART(lang))
    else:
        run.log.append(whole_mark(run, student, label, points, required_reason(reason, lang), _now()))


def withdraw(run: Run, student: str, label: str, reason: str) -> None:
    """For the whole sheet of a student who is excused, it withdraws the excuse."""
    student, now = run.student(student).id, _now()
    excuses = [it.serial for it in in_force(run.log.events) if isinstance(it, Excused) and it.student == student]
    if excuses and label.strip().lower() == WHOLE_SHEET:
        undo(run, excuses, reason)
        return
    parts = parts_named(run, student, label) if names_a_whole(label) else [find_part(run, student, label)[1]]
    decided = [part for part in parts if part.override]
    if not decided:
        raise UserError(_NO_OVERRIDE(run.review_language, label=label, student=student))
    run.log.append(
        [Override(student=student, label=it.label, answer=it.mark.typed, reason=reason, at=now) for it in decided]
    )
    run.log.append(marks_on_paper_under(run, student, decided, now))


def excuse(run: Run, student: str, reason: str) -> None:
    reason = required_reason(reason, run.review_language)
    run.log.append([Excused(student=run.student(student).id, reason=reason, at=_now())])


def comments_on(log: Sequence[Event], label: str, lang: Lang) -> list[str]:
    """Each line that markers have written about this part, in the order of its first use."""
    reasons = [event.reason for event in log if isinstance(event, Override) and event.label == label]
    lines = dict.fromkeys(line.strip() for reason in dict.fromkeys(reasons) for line in reason.splitlines())
    return [line for line in lines if line and line != MARKED(lang)]


def reweigh(run: Run, question: AnswerQuestion, rubric: Rubric, points: Mapping[int, str]) -> None:
    """`points` is what each line is to be worth, by its number."""
    lang, most, now = run.review_language, question.part.max_points, _now()
    shares = {line: read_credit(typed, most, lang) for line, typed in points.items()}
    run.log.append([Reweighed(rubric=rubric.id, line=line, share=share, at=now) for line, share in shares.items()])


def undo(run: Run, serials: Iterable[int], reason: str = "") -> None:
    log, wanted = run.log.events, set(serials)
    events = [event for event in log if event.serial in wanted]
    if not events or len(events) < len(wanted) or not all(map(can_be_undone, events)):
        raise UserError(_NO_DECISION(run.review_language))
    if standing := wanted - undone_in(log):
        run.log.append([Undone(serials=tuple(sorted(standing)), reason=reason, at=_now())])


def find_file(classwork: Classwork, name: str) -> LedgerLine:
    """A received file by the end of its path, or by the start of its hash."""
    lines = [line for line in ledger(classwork, classwork.issued.run.grades()) if line.key]
    lang = classwork.issued.run.review_language
    ending = "/" + name.replace("\\", "/").strip("/")
    is_a_hash = re.fullmatch("[0-9a-f]{6,}", name)
    found = {it.key: it for it in lines if f"/{it.path}".endswith(ending) or (is_a_hash and it.sha256.startswith(name))}
    if len(found) > 1:
        several = ", ".join(f"{line.path} ({line.sha256[:8]})" for line in list(found.values())[:_MOST_NAMED])
        raise UserError(_SEVERAL_FILES(lang, name=name, files=several))
    if not found:
        paths = [line.path for line in lines[:_MOST_SUGGESTED]]
        raise UserError(_NO_FILE(lang, name=name) + suggest(name, paths, lang))
    return next(iter(found.values()))


def assign(classwork: Classwork, file: LedgerLine, student: str, reason: str) -> None:
    """`student` is an id, or SET_ASIDE.

    Saying whose a file is settles nothing else. Naming a file that is the student's already chooses its attempt,
    and a program joins their answers.
    """
    run, now = classwork.issued.run, _now()
    owner = "" if student.strip() == SET_ASIDE else run.student(student.strip()).id
    with run.transaction():
        run.log.append([Assigned(file=file.key, student=owner, reason=reason, at=now)])
        if not owner:
            return
        standing = Classwork(classwork.issued, classwork.assignment, run.log.events).standing(owner)
        own = [it for it in standing.files if it.sha256 == file.sha256]
        if own and (file.student == owner or own[0].contents.kind == "program"):
            choice = choose_file(owner, standing, file.sha256, reason=reason, at=now)
            run.log.append([choice] if choice else [])


def choose(classwork: Classwork, student: str, attempts: Sequence[Attempt], reason: str) -> None:
    choice = choose_attempts(student, classwork.standing(student), attempts, reason=reason, at=_now())
    classwork.issued.run.log.append([choice])


def set_aside(run: Run, files: Iterable[OwnFile], reason: str) -> None:
    keys, now = dict.fromkeys(file.key for file in files), _now()
    run.log.append([Assigned(file=key, student="", reason=reason, at=now) for key in keys])


def set_download_aside(run: Run, name: str, reason: str) -> str:
    """As if that zip or folder had never been given. Returns what to tell, or nothing if none has this name."""
    hand_ins = hand_ins_from(run.log.events, name)
    if not hand_ins:
        return ""
    times = times_given_with(run.log.events, hand_ins)
    serials = sorted(event.serial for event in (*hand_ins, *times))
    run.log.append([Undone(serials=tuple(serials), download=name, reason=reason, at=_now())])
    files = sum(len(event.hand_in.files) for event in hand_ins)
    return _ALL_SET_ASIDE(run.review_language, files=files, name=name, times=len(times))


def set_attempts_aside(run: Run, question: AttemptQuestion, attempts: Sequence[Attempt], reason: str) -> None:
    # A file that another attempt has too is not this one's to lose.
    others = [sendings[0].attempt for sendings in question.versions if sendings[0].attempt not in attempts]
    kept = {file.sha256 for attempt in others for file in attempt.files}
    sent = [it.attempt for sendings in question.versions if sendings[0].attempt in attempts for it in sendings]
    files = [file for attempt in sent for file in attempt.files if file.sha256 not in kept]
    if not files:
        raise UserError(_ALL_SHARED(run.review_language))
    set_aside(run, files, reason)


def unread_files(classwork: Classwork, question: AnswerQuestion) -> list[OwnFile]:
    """Those beside a part that may be set aside, if they answer nothing."""
    beside = {unread.sha256 for unread in question.part.beside}
    standing = classwork.standing(next(iter(question.typed)))
    unread = {file.sha256 for file in standing.unread} & beside
    return [file for file in standing.files if file.sha256 in unread]


def waive(run: Run, student: str, reason: str) -> None:
    run.log.append([Waived(student=student, reason=reason, at=_now())])


def vouch(run: Run, question: AttemptQuestion, reason: str) -> None:
    if any(sending.flagged_late for sendings in question.versions for sending in sendings):
        raise UserError(_FLAGGED_LATE(run.review_language))
    run.log.append([Vouched(student=question.student, reason=reason, at=_now())])


def tell_time(run: Run, student: str, hand_in: int, written: str) -> None:
    """When a hand-in was sent. `hand_in` is its serial."""
    zones, lang = run.assignment.zones, run.review_language
    try:
        time = parse_time(written, zones.course)
    except (ValueError, OverflowError) as error:
        raise UserError(_NO_TIME(lang, error=error)) from None
    if zones.instant(time, by_platform=False) > _now():
        raise UserError(_IN_THE_FUTURE(lang))
    run.log.append([TimeTold(who=Sender(student_id=student), time=time, about=(hand_in,), at=_now())])


def unowned_files(classwork: Classwork) -> list[LedgerLine]:
    grades = classwork.issued.run.grades()
    return unowned_among(ledger(classwork, grades), classwork, grades)


def unowned_among(lines: Iterable[LedgerLine], classwork: Classwork, grades: Mapping[str, Grade]) -> list[LedgerLine]:
    """Those that fit nobody, and those for which a student waits although they are taken as a classmate's."""
    doubts = [
        doubt for student, grade in grades.items() if grade.to_see for doubt in classwork.standing(student).doubts
    ]
    disputed = {digest: doubt.cause for doubt in doubts if doubt.code == "unclear_owner" for digest in doubt.files}
    files = {}
    for line in lines:
        if line.outcome == "unmatched":
            files[line.key] = line
        elif line.sha256 in disputed and line.outcome != "set_aside":
            files[line.key] = dataclasses.replace(line, student=None, note=disputed[line.sha256])
    return list(files.values())


def unpack(run: Run, paths: dict[str, str]) -> dict[str, Path]:
    """Copies of received files, for a person to open. Both are by hash. No name that a student chose is trusted."""
    copies = {}
    for digest, path in paths.items():
        if content := run.files.get(digest):
            name = re.sub(r"[^\w.-]", "_", path.rpartition("/")[2], flags=re.ASCII)[-80:].rstrip(".")
            copies[digest] = run.private / "received" / f"{digest[:8]}-{name}"
            write_whole(copies[digest], content)
    return copies


def copies_for(classwork: Classwork, students: Iterable[str]) -> dict[str, Path]:
    files = [file for student in students for file in classwork.standing(student).files]
    return unpack(classwork.issued.run, {file.sha256: file.path for file in files})


def crops_of(run: Run, part: PartResult) -> dict[str, bytes]:
    """A part's own place on each scanned page, as a PNG, by the hash of the page."""
    crops = {}
    for unread in part.beside:
        if unread.crop and (picture := run.files.get(unread.sha256)):
            crops[unread.sha256] = cropped(picture, unread.crop)
    return crops


def crops_for(run: Run, question: AnswerQuestion) -> dict[str, Path]:
    """Copies of those, for a person to open."""
    copies = {}
    for digest, crop in crops_of(run, question.part).items():
        copies[digest] = run.private / "received" / f"{digest[:8]}-{question.part.label}.png"
        write_whole(copies[digest], crop)
    return copies


def explain(run: Run, student: str, label: str | None = None) -> str:
    """It shows the results as they were last accepted, so it also serves to look into a grading that stopped."""
    student = run.student(student).id
    if student not in run.results:
        run.require_graded()
    classwork, result = Classwork.of(run), run.results[student]
    history = classwork.routing.histories[student]
    keys = {file.key for event in history if isinstance(event, Arrival) for file in event.files}
    return explanation(
        run.marked_sheet(result),
        result,
        history=history,
        assignments=[event for event in in_force(run.log.events) if isinstance(event, Assigned)],
        files=[line for line in ledger(classwork, {student: result}) if line.key in keys],
        copies=copies_for(classwork, [student]),
        label=find_part(run, student, label)[1].label if label else None,
    )


def _now() -> datetime:
    return datetime.now(UTC)
