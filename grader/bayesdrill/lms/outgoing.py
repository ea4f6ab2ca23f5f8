"""What every file that leaves a run shares: results that are up to date, and an account of whom it leaves out."""

from dataclasses import dataclass, field
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.listing import abridged
from bayesdrill.course.changes import todays_plan
from bayesdrill.course.results import StudentResult
from bayesdrill.course.run import Run, make_private

_MOST_NAMED = 20
_WHY_UNGRADED = {
    "needs_review": "Waiting for review",
    "error": "Not marked, by a fault of the grader",
    "missing": "Handed in nothing",
}


@dataclass
class Export:
    name: str
    content: bytes = b""
    written: int = 0  # for how many students
    left_out: dict[str, list[str]] = field(default_factory=dict)  # by the reason

    def leave_out(self, who: str, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(who)

    def save(self, run: Run, path: Path | None = None) -> Path:
        if path is None:
            make_private(run.results_folder)
            path = run.results_folder / self.name
        write_whole(path, self.content)
        return path

    def omissions(self) -> str:
        """A line for each reason, to stand above a command's closing line."""
        lines = (
            f"{reason} ({len(names)}): {', '.join(abridged(names, _MOST_NAMED, '...'))}"
            for reason, names in self.left_out.items()
        )
        return "".join("".join(filter(str.isprintable, line)) + "\n" for line in lines)


def results_of(run: Run) -> dict[str, StudentResult]:
    """The stored results. An extension given since would make both a grade and the release of keys wrong."""
    run.require_graded()
    plan, source = todays_plan(run, None, [])
    if not run.has_adopted(plan):
        advice = f"run `bayesdrill grade {run.folder}` first"
        raise UserError(f"this, or an exercise that it names, has changed since the last grading: {advice}", source)
    return dict(run.results.items())


def why_ungraded(result: StudentResult) -> str:
    return _WHY_UNGRADED[result.status]
