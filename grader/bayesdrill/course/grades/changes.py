"""Rule 2: no final grade moves in silence."""

from dataclasses import dataclass, field
from fractions import Fraction

from msgspec.structs import replace

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.listing import abridged
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.grades.drift import Drift, drifts_in
from bayesdrill.course.results import Grade, rounded
from bayesdrill.course.sheet import FrozenSheet, Plan, Sheet
from bayesdrill.course.storage.run import Run

_MOST_DRIFTS_SHOWN = 10
_NO_LONGER_FINAL = {
    "needs_review": "waits for review",
    "missing": "missing",
    "error": "a fault of the grader",
    "excused": "excused",
}


@dataclass(frozen=True, kw_only=True)
class Move:
    """A change to a grade already given."""

    before: Grade
    after: Grade

    @property
    def heading(self) -> str:
        if self.before.status == "graded" and self.after.status != "graded":
            return "No longer final"
        old, new = _share(self.before), _share(self.after)
        return "Gain" if new > old else "Lose" if new < old else "Keep the same share"

    def __str__(self) -> str:
        if self.heading == "No longer final":
            cause = next(iter(self.after.errors or self.after.concerns), "")
            outcome = ": ".join(filter(None, (_NO_LONGER_FINAL[self.after.status], cause)))
        else:
            outcome = _out_of(self.after)
        return f"{self.after.student}  {_out_of(self.before)} -> {outcome}"


def final_move(before: Grade | None, after: Grade) -> Move | None:
    """How a final grade has moved, be it by way of a review."""
    if before is None:
        return None
    if before.status != "graded":
        if before.last_final is None or after.status != "graded":
            return None
        before = replace(before, status="graded", score=before.last_final)
    is_the_same = (before.score, before.max_score) == (after.final_score, after.max_score)
    return None if is_the_same else Move(before=before, after=after)


def needs_consent(before: Grade, after: Grade, *, times_were_told: bool) -> bool:
    """`after` is what the student's earlier hand-ins now come to. A list of times may hold a student, under rule 5."""
    if before.status == "graded" and after.status != "graded":
        return not times_were_told
    if before.status == "graded":
        return (before.score, before.max_score) != (after.score, after.max_score)
    return bool(before.used) and before.max_score != after.max_score


def moves_text(moves: list[Move]) -> str:
    lines = []
    for heading in ("Gain", "Lose", "Keep the same share", "No longer final"):
        under = [move for move in moves if move.heading == heading]
        if under:
            lines += [f"{heading} ({len(under)}):", *(f"  {move}" for move in under)]
    return "\n".join(lines)


@dataclass(kw_only=True)
class Changes:
    """True when something needs the instructor's consent: a key has moved, or a grade already given would."""

    drifts: list[Drift] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.drifts or self.moves)

    def __str__(self) -> str:
        lines = []
        if self.drifts:
            lines.append(f"{len(self.drifts)} key(s) differ from those that were issued:")
            drifts = [
                f"  {drift.student}  {drift.label} ({drift.exercise}): issued {drift.stored}, today {drift.today}"
                for drift in self.drifts
            ]
            lines += abridged(drifts, _MOST_DRIFTS_SHOWN, "  ...")
        return "\n".join(filter(None, [*lines, *self.causes, moves_text(self.moves)]))


class UnacceptedChanges(UserError):
    def __init__(self, changes: Changes) -> None:
        advice = "No grade was changed, and the submissions are stored. To apply this, grade again with --accept."
        super().__init__(f"grading stopped.\n{changes}\n{advice}")
        self.changes = changes


def settings_between(old: Assignment, new: Assignment) -> list[str]:
    changed = old.differing_from(new)
    for number, (before, after) in enumerate(zip(old.slots, new.slots, strict=True), 1):
        for name in ("points", "drop", "full_credit", "bonus"):
            if getattr(before, name) != getattr(after, name):
                changed.append(f"{name} of exercise {number}")
    return changed


def drifts_of(sheet: Sheet, frozen: FrozenSheet) -> list[Drift]:
    pairs = zip(sheet.problems, frozen, strict=True)
    return [drift for problem, stored in pairs for drift in drifts_in(sheet.student.id, problem, stored)]


def as_issued(sheet: Sheet, frozen: FrozenSheet) -> Sheet:
    """The restored sheet, provided that its keys are those that were issued."""
    if drifts := drifts_of(sheet, frozen):
        advice = "Run `bayesdrill grade` to see who gains or loses, and to accept it."
        raise UserError(f"{Changes(drifts=drifts)}\n{advice}")
    return sheet


def refreeze(run: Run, plan: Plan) -> None:
    """Store today's keys for every sheet, with the givens and questions as they were issued."""
    for name in run.sheets:
        run.sheets[name] = tuple(
            replace(frozen, questions=plan.problem(number, frozen).variant.freeze().questions)
            for number, frozen in enumerate(run.sheets[name], 1)
        )


def _share(grade: Grade) -> Fraction:
    return (grade.score or Fraction(0)) / (grade.max_score or 1)


def _out_of(grade: Grade) -> str:
    return f"{rounded(grade.score or Fraction(0), 2)} of {rounded(grade.max_score, 2)}"
