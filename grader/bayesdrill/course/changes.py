"""What has changed since the sheets were issued, and who would gain or lose by it."""

from dataclasses import dataclass, field
from operator import eq, gt, lt
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.listing import abridged
from bayesdrill.course.assignment import Assignment, Settings
from bayesdrill.course.assignment_file import read_assignment
from bayesdrill.course.issuing import require_known_extensions
from bayesdrill.course.results import StudentResult, rounded
from bayesdrill.course.run import Run
from bayesdrill.course.scoring import Drift
from bayesdrill.course.sheet import Plan

_MOST_DRIFTS_SHOWN = 10


class Move(NamedTuple):
    """A change to a grade already given. Shares are of the most that could be scored."""

    student: str
    old_share: float
    new_share: float
    written: str


@dataclass
class Changes:
    """True when something needs the instructor's consent: a key has moved, or a grade already given would."""

    drifts: list[Drift] = field(default_factory=list)
    settings: list[str] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.drifts or self.moves)

    def compare(self, before: StudentResult | None, after: StudentResult) -> None:
        if before is None or before.score is None or after.score is None or before.attempt != after.attempt:
            return
        if (before.score, before.max_score) != (after.score, after.max_score):
            shares = [float(result.score or 0) / float(result.max_score or 1) for result in (before, after)]
            written = " -> ".join(f"{rounded(r.score, 2)} of {rounded(r.max_score, 2)}" for r in (before, after))
            self.moves.append(Move(after.student, shares[0], shares[1], written))

    def settings_between(self, old: Assignment, new: Assignment) -> None:
        self.settings = [name for name in Settings.__struct_fields__ if getattr(old, name) != getattr(new, name)]
        for number, (before, after) in enumerate(zip(old.slots, new.slots, strict=True), 1):
            changed = [name for name in ("points", "drop") if getattr(before, name) != getattr(after, name)]
            self.settings += [f"{name} of exercise {number}" for name in changed]

    def __str__(self) -> str:
        lines = []
        if self.drifts:
            lines.append(f"{len(self.drifts)} key(s) differ from those that were issued:")
            drifts = [
                f"  {drift.student}  {drift.label} ({drift.exercise}): issued {drift.stored}, today {drift.today}"
                for drift in self.drifts
            ]
            lines += abridged(drifts, _MOST_DRIFTS_SHOWN, "  ...")
        if self.settings:
            lines.append(f"The assignment has changed: {', '.join(self.settings)}.")
        for heading, holds in (("Gain", gt), ("Lose", lt), ("Keep the same share", eq)):
            moved = [move for move in self.moves if holds(move.new_share, move.old_share)]
            if moved:
                lines += [f"{heading} ({len(moved)}):", *(f"  {move.student}  {move.written}" for move in moved)]
        return "\n".join(lines)


class UnacceptedChanges(UserError):
    def __init__(self, changes: Changes) -> None:
        advice = "No grade was changed, and the submissions are stored. To apply this, grade again with --accept."
        super().__init__(f"grading stopped.\n{changes}\n{advice}")
        self.changes = changes


def todays_plan(run: Run, named: Path | None, notices: list[str]) -> tuple[Plan, Path | None]:
    """The assignment as its file now has it, or as the run stored it when that file is gone or serves another run."""
    if (source := named or run.source()) is None:
        gone = "is gone, so the run's stored settings were used. If it has moved, name it with --assignment."
        notices += [f"{name} {gone}" for name in run.header.sources[-1:]]
        return run.plan, None
    try:
        assignment = read_assignment(source, issued=True)
    except UserError as error:
        if named or "no exercise at" not in error.message:
            raise
        notices.append(f"{error}. The run's stored settings and exercises were used.")
        return run.plan, None
    if assignment.identity == run.assignment.identity:
        require_known_extensions(run, assignment, source)
        return Plan(assignment, source.parent, run=run.header.id), source
    reason = "has another title, language or list of exercises than this run"
    if named:
        raise UserError(f"this assignment {reason}", source)
    notices.append(f"{source} now {reason}, so the run's stored settings were used.")
    return run.plan, None


def refreeze(run: Run, plan: Plan) -> None:
    """Store today's keys for every sheet, with the givens and questions as they were issued."""
    for owner in run.sheets.keys():  # noqa: SIM118
        run.sheets[owner] = tuple(
            replace(frozen, questions=plan.problem(number, frozen).variant.freeze().questions)
            for number, frozen in enumerate(run.sheets[owner], 1)
        )
