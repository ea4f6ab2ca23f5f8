"""Marking a class's programs. Marks are kept under a hash of all that they depend on, so nothing runs twice."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

import msgspec

from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.coding.batch import ProgramRules, Work, mark_work
from bayesdrill.course.intake import Attempt
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import Plan
from bayesdrill.marking.marker import Mark

Marks = dict[str, Mark]  # by the part's letter
_SAVED_AT_ONCE = 100
_KEPT = msgspec.json.Decoder(Marks, dec_hook=lambda _, text: Fraction(text))


def mark_programs(
    run: Run,
    plan: Plan,
    attempts: Mapping[str, Attempt],
    *,
    unconfined: bool = False,
    scheduler: str | None = None,
    progress: Progress = silently,
) -> dict[str, dict[int, Marks]]:
    """By student, then by the number of the exercise. A fault of ours is an `error` for that work alone."""
    rules = ProgramRules(
        lang=plan.assignment.language,
        allowed=plan.assignment.allow_libraries,
        follow_through=plan.assignment.rules.follow_through,
    )
    marks: dict[str, dict[int, Marks]] = {student: {} for student in attempts}
    waiting = []
    fingerprints = {}
    for work in _all_work(run, plan, attempts):
        student, number = work.id
        fingerprints[work.id] = work.fingerprint(rules)
        if kept := run.program_runs.get(fingerprints[work.id]):
            marks[student][number] = _KEPT.decode(kept)
        else:
            waiting.append(work)

    results = mark_work(waiting, rules, unconfined=unconfined, scheduler=scheduler)
    unsaved: dict[str, bytes] = {}
    try:
        for marked in progress(results, len(waiting), "Running programs"):
            student, number = marked.id
            marks[student][number] = marked.marks
            if marked.lasting:
                unsaved[fingerprints[marked.id]] = msgspec.json.encode(marked.marks, enc_hook=str)
            if len(unsaved) >= _SAVED_AT_ONCE:
                run.program_runs.update(unsaved)
                unsaved.clear()
    finally:
        run.program_runs.update(unsaved)
    return marks


def _all_work(run: Run, plan: Plan, attempts: Mapping[str, Attempt]) -> Iterator[Work[tuple[str, int]]]:
    for student, attempt in attempts.items():
        for number, frozen in enumerate(run.frozen_sheet(student), 1):
            if frozen.questions[0].kind.marked_by == "tests":
                entry = plan.entry(number, frozen.exercise)
                yield Work(id=(student, number), entry=entry, variant=frozen, files=attempt.programs)
