"""Grading a run: work out every result from the log, and store them unless a grade would move without consent."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bayesdrill.basics.parallel import Progress
from bayesdrill.course.grades.changes import (
    Changes,
    Move,
    UnacceptedChanges,
    final_move,
    moves_text,
    needs_consent,
    refreeze,
    settings_between,
)
from bayesdrill.course.grades.class_marking import ClassMarker, Marked
from bayesdrill.course.grades.classwork import Classwork, IssuedClass
from bayesdrill.course.grades.sandboxing import Sandboxing
from bayesdrill.course.issue.sources import Source
from bayesdrill.course.results import Grade
from bayesdrill.course.storage.fingerprints import code_fingerprint, fingerprint
from bayesdrill.course.storage.run import LastGrading, Run
from bayesdrill.intake.events import Event, KeysReleased, TimeTold, Vouched


@dataclass(kw_only=True)
class Grading:
    """What a grading came to. The whole results are in the run."""

    classwork: Classwork
    grades: dict[str, Grade]
    accepted: Changes
    moves: list[Move]  # the others: by a new hand-in, or by a decision on that student
    notices: list[str] = field(default_factory=list)
    offer_to_reissue: str = ""  # for students whose keys went out, and who have since been given more time

    def told_moves(self) -> Iterator[str]:
        """Rule 2: what was accepted, and then the other final grades that have moved."""
        if self.accepted:
            yield f"Applied:\n{self.accepted}"
        if self.moves:
            yield f"Final grades that new work or a decision has moved:\n{moves_text(self.moves)}"


def grade_class(
    issued: IssuedClass,
    source: Source,
    told: Sequence[TimeTold | Vouched] = (),
    *,
    consent: Callable[[Changes], bool],
    sandboxing: Sandboxing,
    progress: Progress,
) -> Grading:
    """`told` enters the log with the results. Without `consent` it raises `UnacceptedChanges`, and stores neither."""
    run, plan = issued.run, source.plan
    before = run.grades()
    classwork = Classwork(issued, plan.assignment, [*run.log.events, *run.log.numbered(told)])
    issued.save_examined()
    marker = ClassMarker(issued, plan, sandboxing, progress)
    marked = marker.mark(classwork, list(issued.directory.students), before)

    roster = list(issued.directory.students.values())
    now = LastGrading(
        serial=len(classwork.log),
        students=len(roster),
        code=code_fingerprint(),
        grounds=fingerprint(marker.grounds, plan.assignment.extensions, roster),
    )
    changes = Changes(
        drifts=[drift for each in marked.values() for drift in each.drifts],
        causes=_causes(run, source, now, told),
        moves=_moves_needing_consent(classwork, marker, marked, before, now),
    )
    changes.moves += _retimed(classwork, told, marked, before, changes.moves)
    if changes and not consent(changes):
        raise UnacceptedChanges(changes)

    with run.transaction():
        run.log.append(told)
        store_marks(run, marked)
        if changes.drifts:
            refreeze(run, plan)
            run.spare_keys.clear()
            run.extracts.clear()
        run.adopt(plan, source.path)
        run.last_grading = now

    accepted = {move.after.student: move.after for move in changes.moves}
    moves = [final_move(accepted.get(student, before.get(student)), each.grade) for student, each in marked.items()]
    grades = before | {student: each.grade for student, each in marked.items()}
    return Grading(
        classwork=classwork,
        grades={student: grades[student] for student in issued.directory.students},
        accepted=changes,
        moves=[move for move in moves if move],
        notices=[source.notice] if source.notice else [],
    )


def store_marks(run: Run, marked: Mapping[str, Marked]) -> None:
    """Keep these results, and forget what was made from the earlier ones."""
    run.results.update_encoded((student, each.encoded) for student, each in marked.items())
    run.extracts.remove(marked)
    run.pages.remove(marked)


def _moves_needing_consent(
    classwork: Classwork,
    marker: ClassMarker,
    marked: Mapping[str, Marked],
    before: Mapping[str, Grade],
    now: LastGrading,
) -> list[Move]:
    """What would move even with no new hand-in or decision: by a setting, a time, an edit or an upgrade."""
    last = classwork.issued.run.last_grading
    if last is None:
        return []
    news = [event for event in classwork.log[last.serial :] if not isinstance(event, KeysReleased)]
    new_times = [event for event in news if _is_about_earlier_work(event, last.serial)]
    has_other_causes = now.grounds != last.grounds or bool(new_times) or not news

    suspects = []
    for student in marked.keys() & before.keys():
        may_fare_otherwise = not before[student].inputs  # as a program that met a time limit may
        has_moved = needs_consent(before[student], marked[student].grade, times_were_told=False)
        if has_moved and (has_other_causes or may_fare_otherwise):
            suspects.append(student)
    if suspects and new_times != news:
        # Mark them once more, as if nothing had been handed in or decided.
        classwork = Classwork(classwork.issued, classwork.assignment, [*classwork.log[: last.serial], *new_times])
        marked = marker.mark(classwork, suspects, before)

    moves = []
    for student in sorted(marked.keys() & suspects):
        told = any(isinstance(it, TimeTold) and it.serial > last.serial for it in classwork.routing.histories[student])
        if needs_consent(before[student], marked[student].grade, times_were_told=told):
            moves.append(Move(before=before[student], after=marked[student].grade))
    return moves


def _retimed(
    classwork: Classwork,
    told: Sequence[Event],
    marked: Mapping[str, Marked],
    before: Mapping[str, Grade],
    moves: Sequence[Move],
) -> Iterator[Move]:
    """Rule 5. A later time for the same download may be that of work which it lacks, even where no grade moves."""
    listed = {move.after.student for move in moves}
    first_new = len(classwork.log) - len(told) + 1
    for student, grade in before.items() if told else ():
        if student not in listed and classwork.standing(student).retimed >= first_new:
            yield Move(before=grade, after=marked[student].grade if student in marked else grade)


def _is_about_earlier_work(event: Event, last_serial: int) -> bool:
    if isinstance(event, TimeTold):
        return all(serial <= last_serial for serial in event.about)
    return isinstance(event, Vouched)


def _causes(run: Run, source: Source, now: LastGrading, told: Sequence[Event]) -> list[str]:
    causes = []
    if settings := settings_between(run.assignment, source.plan.assignment):
        causes.append(f"The assignment has changed: {', '.join(settings)}.")
    if any(run.edited_files(source.plan)):
        causes.append("An exercise of your own has been edited.")
    if run.last_grading and run.last_grading.code != now.code:
        causes.append("bayesdrill has been upgraded since the last grading.")
    times = [event for event in told if isinstance(event, TimeTold)]
    if any(event.by_platform for event in times):
        causes.append("The LMS's list has new times. If it is newer than the download, download that again first.")
    elif times:
        causes.append("Your list has new times.")
    return causes
