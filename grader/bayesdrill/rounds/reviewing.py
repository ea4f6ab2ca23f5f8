"""A person's decisions, and the copies of received files that they look at."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import write_whole
from bayesdrill.course.classwork import Classwork
from bayesdrill.course.ledger import LedgerLine, ledger
from bayesdrill.course.questions import AttemptQuestion, find_part, question_on
from bayesdrill.course.run import Run
from bayesdrill.intake.attempts import Attempt
from bayesdrill.intake.choices import choose_attempts, choose_file
from bayesdrill.intake.events import Assigned, Override, TimeTold, Vouched, Waived
from bayesdrill.intake.hand_ins import Sender
from bayesdrill.intake.histories import Arrival, OwnFile
from bayesdrill.platforms.times import parse_time
from bayesdrill.render.results.explain import explanation

SET_ASIDE = "-"

_MOST_NAMED = 8
_MOST_SUGGESTED = 2000


def override(run: Run, student: str, label: str, reason: str, *, points: str = "", read_as: str = "") -> None:
    result, part = find_part(run, student, label)
    run.log.append(question_on(run, result, part).decide(reason, _now(), points=points, read_as=read_as))


def withdraw(run: Run, student: str, label: str, reason: str) -> None:
    result, part = find_part(run, student, label)
    if part.override is None:
        raise UserError(f"{part.label} of {student} has no override")
    run.log.append(
        [Override(student=result.student, label=part.label, answer=part.mark.typed, reason=reason, at=_now())]
    )


def find_file(classwork: Classwork, name: str) -> LedgerLine:
    """A received file by the end of its path, or by the start of its hash."""
    lines = [line for line in ledger(classwork, classwork.issued.run.grades()) if line.key]
    ending = "/" + name.replace("\\", "/").strip("/")
    is_a_hash = re.fullmatch("[0-9a-f]{6,}", name)
    found = {it.key: it for it in lines if f"/{it.path}".endswith(ending) or (is_a_hash and it.sha256.startswith(name))}
    if len(found) > 1:
        several = ", ".join(f"{line.path} ({line.sha256[:8]})" for line in list(found.values())[:_MOST_NAMED])
        raise UserError(f"several files fit {name!r}; give more of the path, or the hash: {several}")
    if not found:
        paths = [line.path for line in lines[:_MOST_SUGGESTED]]
        raise UserError(f"no file {name!r} was received.{suggest(name, paths)}")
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
    keys = dict.fromkeys(file.key for file in files)
    run.log.append([Assigned(file=key, student="", reason=reason, at=_now()) for key in keys])


def waive(run: Run, student: str, reason: str) -> None:
    run.log.append([Waived(student=student, reason=reason, at=_now())])


def vouch(run: Run, student: str, reason: str) -> None:
    run.log.append([Vouched(student=student, reason=reason, at=_now())])


def tell_time(classwork: Classwork, question: AttemptQuestion, written: str) -> None:
    """The time of the first of a student's hand-ins that lacks one."""
    zones = classwork.assignment.zones
    try:
        time = parse_time(written, zones.course)
    except (ValueError, OverflowError) as error:
        raise UserError(f"cannot read this time: {error}. Write it as 2027-03-14 21:51.") from None
    if zones.instant(time, by_platform=False) > _now():
        raise UserError("that time is in the future")
    undated = [it.serial for sendings in question.versions for it in sendings if it.days_late is None]
    who = Sender(student_id=question.student)
    classwork.issued.run.log.append([TimeTold(who=who, time=time, about=(min(undated),), at=_now())])


def unowned_files(classwork: Classwork) -> list[LedgerLine]:
    lines = ledger(classwork, classwork.issued.run.grades())
    return list({line.key: line for line in lines if line.outcome == "unmatched"}.values())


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
        assignments=[event for event in run.log.events if isinstance(event, Assigned)],
        files=[line for line in ledger(classwork, {student: result}) if line.key in keys],
        copies=copies_for(classwork, [student]),
        label=find_part(run, student, label)[1].label if label else None,
    )


def _now() -> datetime:
    return datetime.now(UTC)
