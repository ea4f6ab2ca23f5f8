"""Grading a run: take in what came, then mark everything that was ever received."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from bayesdrill.answers import Essay, Function
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.parallel import Progress, in_parallel, silently
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.changes import Changes, UnacceptedChanges, refreeze, todays_plan
from bayesdrill.course.intake import Attempt, Attribution, Expected, Fate, Telling, attribute, collect, read_times
from bayesdrill.course.paper import is_on_paper, take_workbooks, with_paper
from bayesdrill.course.policy import due
from bayesdrill.course.results import Status
from bayesdrill.course.run import Run
from bayesdrill.course.scoring import Job, score
from bayesdrill.course.sheet import Plan, stored_parts
from bayesdrill.marking.marker import Mark

Asked = tuple[str, str, type]  # a part's label, name and kind


@dataclass(frozen=True)
class GradeOptions:
    assignment: Path | None = None  # its file, when that has moved
    times: Path | None = None
    on_time: bool = False
    accept: bool = False
    unconfined: bool = False
    scheduler: str | None = None
    as_stored: bool = False  # leave the assignment's file unread, so that a review applies its own decisions alone


@dataclass
class Graded:
    """What a grading came to. The results themselves are in the run."""

    statuses: Counter[Status] = field(default_factory=Counter)
    ledger: list[Fate] = field(default_factory=list)
    attempts: dict[str, Attempt] = field(default_factory=dict)
    changes: Changes = field(default_factory=Changes)
    notices: list[str] = field(default_factory=list)


def grade(
    run: Run,
    submissions: Sequence[Path] = (),
    options: GradeOptions = GradeOptions(),
    progress: Progress = silently,
) -> Graded:
    """Raises `UnacceptedChanges`, with the submissions safely stored, when keys or settings would move a grade."""
    graded = Graded()
    # First of all, so that nothing that goes wrong later can lose a submission.
    origins = take_in(run, submissions, graded.notices)
    plan, source = (run.plan, None) if options.as_stored else todays_plan(run, options.assignment, graded.notices)
    telling = None
    if options.times:
        times = read_times(options.times, list(run.students.values()), _zone(plan.assignment, options.times))
        telling = Telling(times, origins, datetime.now(UTC), len(run.rulings))
    attribution = attribution_of(run, telling)
    if options.on_time:
        run.vouch()
    program_marks = _program_marks(run, plan, attribution, options, progress)
    total = len(run.students)
    with run.transaction():
        jobs = _jobs(run, plan, attribution, program_marks)
        scored = in_parallel(partial(score, plan), jobs, total, per_worker=plan.sheets_per_worker)
        for result, drifts in progress(scored, total, "Marking"):
            graded.changes.drifts += drifts
            if drifts or plan.assignment != run.assignment:
                graded.changes.compare(run.results.get(result.student), result)
            elif telling and (before := run.results.get(result.student)) and before.status == "graded":
                graded.changes.compare(before, result)
            graded.statuses[result.status] += 1
            run.results[result.student] = result
        graded.changes.settings_between(run.assignment, plan.assignment)
        if graded.changes and not options.accept:
            raise UnacceptedChanges(graded.changes)
        if graded.changes.drifts:
            refreeze(run, plan)
            run.spare_keys.clear()
        run.adopt(plan, source)
        run.stamps.update(attribution.stamps)
        run.note_graded()
        run.ledger.clear()
        run.ledger.add((str(serial), fate) for serial, fate in enumerate(attribution.ledger))
    graded.ledger, graded.attempts = attribution.ledger, attribution.attempts
    return graded


def take_in(run: Run, submissions: Sequence[Path], notices: list[str]) -> dict[str, str]:
    workbooks = take_workbooks(run, submissions, notices)
    others = [path for path in submissions if path.resolve() not in workbooks]
    skipped = (run.handouts, run.private, run.results_folder, *workbooks)
    return run.receive(collect(others, skipped, students=list(run.students.values())))


def attribution_of(run: Run, telling: Telling | None = None) -> Attribution:
    """Whose attempt each stored file is, under today's roster and rulings."""
    sheets: dict[frozenset[Asked], list[str]] = {}
    for owner, sheet in run.sheets.items():
        parts = frozenset((label, asked.name, type(asked.kind)) for label, asked in stored_parts(sheet))
        sheets.setdefault(parts, []).append(owner)
    own: dict[str, Expected] = {}
    for parts, owners in sheets.items():
        own |= dict.fromkeys(owners, _expecting(run, parts))
    expected = replace(_expecting(run, frozenset().union(*sheets)), students=list(run.students.values()), own=own)
    rulings, stamps = list(run.rulings.values()), dict(run.stamps.items())
    return with_paper(run, attribute(run.parcels.values(), expected, rulings, stamps, telling))


def _expecting(run: Run, parts: frozenset[Asked]) -> Expected:
    return Expected(
        run.header.id,
        (),
        labels={label for label, _, kind in parts if kind is not Function},
        essays={label for label, _, kind in parts if kind is Essay},
        functions={name for _, name, kind in parts if kind is Function},
    )


def _zone(assignment: Assignment, times: Path) -> ZoneInfo:
    if assignment.time_zone is None:
        raise UserError("times need a deadline and a time_zone in the assignment", times)
    return ZoneInfo(assignment.time_zone)


def _is_vouched_for(attempt: Attempt, deadline: datetime | None, last_vouched_batch: int) -> bool:
    """Work that carries no time was sent by the moment that we first saw it."""
    came_in_time = bool(attempt.received_at and deadline and attempt.received_at <= deadline)
    return came_in_time or is_on_paper(attempt) or attempt.batch <= last_vouched_batch


def _program_marks(
    run: Run, plan: Plan, attribution: Attribution, options: GradeOptions, progress: Progress
) -> Mapping[str, Mapping[int, Mapping[str, Mark]]]:
    slots = enumerate(plan.assignment.slots, 1)
    if all(
        plan.entry(number, choice.id).exercise.kind != "program" for number, slot in slots for choice in slot.choices
    ):
        return {}
    from bayesdrill.course.programs import mark_programs

    return mark_programs(
        run, plan, attribution.attempts, unconfined=options.unconfined, scheduler=options.scheduler, progress=progress
    )


def _jobs(
    run: Run, plan: Plan, attribution: Attribution, program_marks: Mapping[str, Mapping[int, Mapping[str, Mark]]]
) -> Iterator[Job]:
    overrides, last_vouched_batch = run.standing_overrides(), run.last_vouched_batch
    for student in run.students.keys():  # noqa: SIM118
        attempt = attribution.attempts.get(student)
        decided = overrides.get(student, {})
        concerns = attribution.concerns.get(student, [])
        if attempt and attempt.answers and all(conflict.label in decided for conflict in attempt.answers.conflicts):
            concerns = [concern for concern in concerns if concern.code != "conflicting_label"]
        yield Job(
            student,
            run.frozen_sheet(student),
            attempt,
            tuple(concern.message for concern in concerns),
            decided,
            vouched=attempt is not None and _is_vouched_for(attempt, due(plan.assignment, student), last_vouched_batch),
            program_marks=program_marks.get(student, {}),
        )
