"""One student's result, from their attempt, the instructor's overrides and the late policy."""

from collections.abc import Mapping
from fractions import Fraction
from hashlib import sha256
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bayesdrill.answers import Function, Verdict
from bayesdrill.authoring.variant import FrozenVariant
from bayesdrill.course.assignment import letter
from bayesdrill.course.intake import Attempt
from bayesdrill.course.policy import lateness
from bayesdrill.course.results import ExerciseResult, Override, PartResult, Status, StudentResult
from bayesdrill.course.sheet import FrozenSheet, Plan, Problem, points_by_letter
from bayesdrill.marking.marker import Mark, mark_variant


class Job(msgspec.Struct, frozen=True):
    """All that marking one student needs."""

    student: str
    sheet: FrozenSheet
    attempt: Attempt | None
    concerns: tuple[str, ...] = ()
    overrides: Mapping[str, Override] = {}
    vouched: bool = False
    program_marks: Mapping[int, Mapping[str, Mark]] = {}  # by the exercise's number, then the part's letter


class Drift(NamedTuple):
    """A key that today's code gives differently from the day it was issued."""

    student: str
    label: str
    exercise: str
    stored: str
    today: str


def fingerprint(student: str, attempt: Attempt | None) -> str:
    if attempt is None:
        return ""
    work = (student, attempt.answer_path if attempt.answers is None else attempt.answer_text, attempt.programs)
    return sha256(msgspec.msgpack.encode(work, order="sorted")).hexdigest()


def drifts_in(student: str, problem: Problem, frozen: FrozenVariant) -> list[Drift]:
    variant = problem.variant
    stored = {asked.name: asked.key for asked in frozen.questions}
    return [
        Drift(
            student,
            problem.label(asked),
            frozen.exercise,
            *(asked.kind.write(key, "en") or key for key in (old, asked.key)),
        )
        for asked in variant.questions
        if asked.kind.dump(asked.key) != stored[asked.name]
        and not asked.kind.same(old := asked.kind.load(stored[asked.name]), asked.key)
    ]


def score(plan: Plan, job: Job) -> tuple[StudentResult, list[Drift]]:
    points = [
        points_by_letter(slot, frozen.questions) for slot, frozen in zip(plan.assignment.slots, job.sheet, strict=True)
    ]
    max_score = sum((share for shares in points for share in shares.values()), Fraction(0))
    if job.attempt is None and not job.overrides:
        if job.concerns:
            return StudentResult(job.student, "needs_review", max_score, Fraction(0), concerns=job.concerns), []
        return StudentResult(job.student, "missing", max_score), []
    exercises, drifts, errors = [], [], []
    for number, (frozen, shares) in enumerate(zip(job.sheet, points, strict=True), 1):
        try:
            problem = plan.problem(number, frozen)
            drifts += drifts_in(job.student, problem, frozen)
            marks = _marks(plan, problem, job)
        except Exception as error:  # a fault of ours is no zero, and stops nobody else
            marks = {part: Mark(Verdict.ERROR, Fraction(0), _typed(job, f"{number}{part}")) for part in shares}
            errors.append(f"exercise {number}: {error or type(error).__name__}")
        parts = tuple(
            _part(f"{number}{letter(place)}", asked.name, marks[letter(place)], shares[letter(place)], job)
            for place, asked in enumerate(frozen.questions)
        )
        exercises.append(ExerciseResult(number, frozen.exercise, parts))
    return _total(plan, job, tuple(exercises), max_score, errors), drifts


def _typed(job: Job, label: str) -> str:
    answers = job.attempt.answers.answers if job.attempt and job.attempt.answers else {}
    return answers[label].text if label in answers else ""


def _marks(plan: Plan, problem: Problem, job: Job) -> dict[str, Mark]:
    if job.attempt and job.attempt.answers is None and not job.attempt.programs:  # a PDF or a photo
        return dict.fromkeys(problem.points, Mark(Verdict.NEEDS_REVIEW, Fraction(0), waits=True))
    handed_in = {asked.letter: _typed(job, problem.label(asked)) for asked in problem.typed_questions}
    texts = dict(handed_in)
    for part, text in handed_in.items():
        decision = job.overrides.get(f"{problem.number}{part}")
        if decision and decision.read_as is not None and decision.answer == text:
            texts[part] = decision.read_as
    marks = mark_variant(problem.variant, texts, plan.assignment.rules)
    conflicts = job.attempt.answers.conflicts if job.attempt and job.attempt.answers else ()
    for part, text in handed_in.items():
        if texts[part] != text:
            marks[part] = replace(marks[part], typed=text)
        elif any(conflict.label == f"{problem.number}{part}" for conflict in conflicts):
            marks[part] = Mark(Verdict.NEEDS_REVIEW, Fraction(0), text, waits=True)
    functions = {asked.letter for asked in problem.variant.questions if isinstance(asked.kind, Function)}
    return marks | {part: mark for part, mark in job.program_marks.get(problem.number, {}).items() if part in functions}


def _part(label: str, name: str, mark: Mark, max_points: Fraction, job: Job) -> PartResult:
    decision = job.overrides.get(label)
    if decision and decision.answer != mark.typed:
        # It was made for an answer that has since been replaced: neither apply it nor forget it.
        return PartResult(label, name, replace(mark, waits=True), max_points, decision)
    if decision and decision.credit is not None:
        verdict = Verdict.RIGHT if decision.credit == 1 else Verdict.PARTIAL if decision.credit > 0 else Verdict.WRONG
        mistakes = mark.mistakes if decision.credit < 1 else ()
        mark = replace(
            mark, verdict=verdict, credit=decision.credit, waits=False, message="", mistakes=mistakes, entries=()
        )
    return PartResult(label, name, mark, max_points, decision)


def _total(
    plan: Plan, job: Job, exercises: tuple[ExerciseResult, ...], max_score: Fraction, errors: list[str]
) -> StudentResult:
    parts = [part for exercise in exercises for part in exercise.parts]
    earned = max(sum((part.points for part in parts), Fraction(0)), Fraction(0))
    late = lateness(plan.assignment, job.student, job.attempt or Attempt(None), vouched=job.vouched or not job.attempt)
    concerns = [*job.concerns, *([late.doubt] if late.doubt else [])]
    faults = [part for part in parts if part.mark.verdict == Verdict.ERROR and part.max_points]
    status: Status = "error" if faults else "needs_review" if concerns or any(p.waits for p in parts) else "graded"
    return StudentResult(
        job.student,
        status,
        max_score,
        None if faults else earned * (1 - late.penalty),
        exercises,
        late.days,
        earned * late.penalty,
        tuple(concerns),
        tuple(errors or (f"part {part.label}: {part.mark.message}" for part in faults)) if faults else (),
        fingerprint(job.student, job.attempt),
    )
