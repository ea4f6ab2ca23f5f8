"""A grading as Markdown for a CI job's page. It holds scores and labels, and nothing that a student typed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from bayesdrill.basics.files import printable
from bayesdrill.course.grades.ledger import LedgerLine
from bayesdrill.course.results import Status, StudentResult, rounded
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.students import Student

_MOST_BYTES = 900_000  # GitHub drops a summary of over 1 MiB
_STATUSES: tuple[Status, ...] = ("error", "needs_review", "missing", "excused", "graded")


def job_summary(run: Run, files: Sequence[LedgerLine]) -> str:
    """Those who need the instructor come first."""
    results = sorted(run.results.values(), key=lambda result: _STATUSES.index(result.status))
    statuses = Counter(result.status for result in results)
    counts = ", ".join(f"{count} {_words(status)}" for status, count in statuses.items())
    lines = [f"## {_text(run.assignment.title)}", "", f"Students: {counts}.", ""]
    if unmatched := Counter(line.outcome for line in files)["unmatched"]:
        lines += [f"**{unmatched} file(s) fit nobody.** The log names them.", ""]
    numbers = range(1, len(run.assignment.slots) + 1)
    heading = ["id", "name", "status", "score", *map(str, numbers), "note"]
    lines += [_line(heading), _line(["---"] * len(heading))]
    room = _MOST_BYTES
    for shown, result in enumerate(results):
        row = _row(run.students[result.student], result, len(numbers))
        room -= len(row.encode()) + 1
        if room < 0:
            lines += ["", f"And {len(results) - shown} more, in grades.csv."]
            break
        lines.append(row)
    return "\n".join(lines) + "\n"


def _row(student: Student, result: StudentResult, exercises: int) -> str:
    score, points = "", []
    if result.score is not None and result.exercises:
        score = f"{rounded(result.score, 2)} / {rounded(result.max_score, 2)}"
        if result.status != "graded":
            score += " so far"
        points = [str(rounded(exercise.points, 2)) for exercise in result.exercises]
    waiting = ", ".join(result.waiting)
    notes = {
        "a fault of the grader: see the log": result.errors,
        "the files or their time are in doubt: see grades.csv": result.concerns,
        f"to review: {waiting}": waiting,
        f"{result.days_late} day(s) late": result.days_late,
    }
    note = "; ".join(text for text, applies in notes.items() if applies)
    who = _text(student.id), _text(student.name)
    return _line([*who, _words(result.status), score, *(points or [""] * exercises), note])


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _words(status: str) -> str:
    return status.replace("_", " ")


def _text(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", printable(" ".join(text.split())))
