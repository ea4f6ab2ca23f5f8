"""The clerk's round of a served run: admit newcomers, mark what came, and note what each student may now be told.

It runs in a process of its own, so that neither the run's lock nor a student's program can hold up a request.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from bayesdrill.basics.parallel import silently
from bayesdrill.course.grades.changes import moves_text
from bayesdrill.course.grades.classwork import IssuedClass
from bayesdrill.course.grades.grading import Grading, grade_class
from bayesdrill.course.grades.keys import KeyPolicy
from bayesdrill.course.grades.sandboxing import Sandboxing
from bayesdrill.course.issue.sources import Source, require_adopted
from bayesdrill.course.policy import closing_time
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.course.storage.mailbox import reading_mailbox
from bayesdrill.course.storage.opening import open_run
from bayesdrill.course.storage.outlooks import Outlook, Round
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.events import Event, KeysReleased, Override, Received
from bayesdrill.platforms import server
from bayesdrill.platforms.lti import Score
from bayesdrill.rounds.options import refuse
from bayesdrill.rounds.serving.admitting import admit


def do_round(folder: Path, sandboxing: Sandboxing = Sandboxing()) -> Iterator[str]:
    """Yields what to tell the instructor. Where only they can go on, it raises `UserError`, and no mark goes out."""
    with open_run(folder) as run:
        with reading_mailbox(run.private) as mailbox:
            members = dict(mailbox.members.items()) if mailbox else {}
        yield from admit(run, members)

        source_state = _source_state(run)
        require_adopted(run)
        now = datetime.now(UTC)
        if not run.log.events:
            # Nothing is graded before anything has come, so that a run may still be changed freely.
            run.rounds["run"] = _this_round(run, source_state, [], now)
            return
        grading = grade_class(
            IssuedClass(run), Source(plan=run.plan), consent=refuse, sandboxing=sandboxing, progress=silently
        )
        _note_outlooks(run, grading, source_state, now)
    if grading.moves:
        yield f"new hand-ins have moved these grades.\n{moves_text(grading.moves)}"


def state_of(run: Run, source_state: int | None = None) -> str:
    """Changes with all outside the log that could take back what a student may be told."""
    edited = _source_state(run) if source_state is None else source_state
    return fingerprint(run.last_grading and run.last_grading.grounds, run.assignment, len(run.students), edited)


def bears_on_classmates(event: Event) -> bool:
    """Whether it may hold back keys that others share. A mark or a hand-in bears only on its own student's grade."""
    return not isinstance(event, (Override, KeysReleased, Received))


def _source_state(run: Run) -> int:
    source = run.source()
    return source.stat().st_mtime_ns if source else 0


def _note_outlooks(run: Run, grading: Grading, source_state: int, now: datetime) -> None:
    policy = KeyPolicy(grading.classwork, grading.grades, now)
    receipts = dict.fromkeys(grading.grades, 0)
    for event in run.log.events:
        if isinstance(event, Received) and server.has_a_receipt(event.hand_in) and event.hand_in.sender:
            receipts[event.hand_in.sender.student_id] += 1

    outlooks, releases = {}, []
    in_a_gradebook = set(run.accounts.values())
    for student, grade in grading.grades.items():
        standing = grading.classwork.standing(student)
        # Marks that a student could see and then hand in again would be tries without number.
        is_over = run.assignment.feedback == "full" or bool(standing.keys_out) or not policy.may_hand_in(student)
        is_told = grade.status == "graded" and is_over
        score = Score(points=grade.final_score if is_told else None, out_of=grade.max_score)
        outlooks[student] = Outlook(
            grade=fingerprint(grade),
            status=grade.status,
            extension=standing.extension,
            receipts=receipts[student],
            held=policy.held(student) if is_told else None,
            score=None if grade.status in ("missing", "excused") else score,
        )
        if is_told and student in in_a_gradebook and not standing.keys_out:
            releases.append(KeysReleased(student=student, edition=grade.edition, into="the LMS", at=now))

    before = dict(run.outlooks.items())
    dues = [outlook.extension for outlook in outlooks.values() if outlook.extension]
    with run.transaction():
        run.log.append(releases)
        run.outlooks.update((it, outlook) for it, outlook in outlooks.items() if outlook != before.get(it))
        run.rounds["run"] = _this_round(run, source_state, dues, now)


def _this_round(run: Run, source_state: int, dues: list[datetime], now: datetime) -> Round:
    assignment = run.assignment
    all_dues = {*dues, *assignment.extensions.values(), assignment.deadline}
    closings = [closing_time(assignment, due) for due in all_dues if due]
    until = min((closing for closing in closings if closing >= now), default=None)
    return Round(state=state_of(run, source_state), serial=len(run.log.events), until=until)
