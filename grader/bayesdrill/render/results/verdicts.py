"""One student's exercise as a test's outcome. A CI log may be widely read, so the reasons tell no key."""

from fractions import Fraction
from typing import Literal

from bayesdrill.answers import Verdict
from bayesdrill.course.results import ExerciseResult, PartResult, StudentResult, rounded

Outcome = Literal["passed", "failed", "skipped", "error"]


def exercise_outcome(result: StudentResult, number: int, pass_mark: Fraction) -> tuple[Outcome, str]:
    if result.status == "excused":
        return "skipped", "excused"
    if result.status == "missing":
        return "failed" if pass_mark else "skipped", "nothing was handed in"
    parts = result.exercises[number - 1].parts if result.exercises else ()
    if any(part.mark.verdict == Verdict.ERROR and part.max_points for part in parts):
        return "error", f"a fault of the grader, not of the student: {'; '.join(result.errors)}"
    if result.concerns:
        return "skipped", f"waits for review: {'; '.join(result.concerns)}"
    return _against_the_pass_mark(result.exercises[number - 1], pass_mark)


def _against_the_pass_mark(exercise: ExerciseResult, pass_mark: Fraction) -> tuple[Outcome, str]:
    needed = pass_mark * exercise.max_points
    waiting = [part for part in exercise.parts if part.waits]
    at_best = exercise.points + sum(part.max_points - part.points for part in waiting)
    if needed > 0 and at_best < needed:
        earned = f"{rounded(exercise.points, 2)} of {rounded(exercise.max_points, 2)} points"
        lost = [_line(part) for part in exercise.parts if part.points < part.max_points]
        return "failed", "\n".join([f"{earned}; {rounded(needed, 2)} needed", *lost])
    if waiting:
        return "skipped", f"waits for review: {', '.join(part.label for part in waiting)}"
    return "passed", ""


def _line(part: PartResult) -> str:
    mark = part.mark
    words = [f"  {part.label} {mark.verdict.replace('_', ' ')}"]
    if mark.read_as or mark.verdict == Verdict.UNREADABLE:
        reading = f", read as {mark.read_as}" if mark.read_as else ""
        words.append(f"typed {mark.typed[:80]!r}{reading}")
    words.append(", ".join(name.replace("_", " ") for name in mark.mistakes) or " ".join(mark.message.split()))
    return ": ".join(filter(None, words))
