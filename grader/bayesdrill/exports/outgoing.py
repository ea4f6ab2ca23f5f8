"""A file that leaves a run, with an account of whom it leaves out."""

from dataclasses import dataclass, field

from bayesdrill.basics.listing import abridged
from bayesdrill.course.results import Grade

_MOST_NAMED = 20
_WHY_UNGRADED = {
    "needs_review": "Waiting for review",
    "error": "Not marked, by a fault of the grader",
    "missing": "Handed in nothing",
    "excused": "Excused",
}


@dataclass(kw_only=True)
class Export:
    name: str
    next_step: str = "Open {path}"
    content: bytes = b""
    written: int = 0  # for how many students
    left_out: dict[str, list[str]] = field(default_factory=dict)  # by the reason

    def leave_out(self, who: str, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(who)

    def omissions(self) -> str:
        """A line for each reason, to stand above a command's closing line."""
        text = ""
        for reason, names in self.left_out.items():
            line = f"{reason} ({len(names)}): {', '.join(abridged(names, _MOST_NAMED, '...'))}"
            text += "".join(filter(str.isprintable, line)) + "\n"
        return text


def why_ungraded(grade: Grade) -> str:
    return _WHY_UNGRADED[grade.status]
