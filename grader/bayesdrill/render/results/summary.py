"""What a grading tells the instructor on the terminal."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from bayesdrill.basics.files import printable
from bayesdrill.basics.listing import abridged, listed
from bayesdrill.course.grades.grading import Grading
from bayesdrill.course.grades.ledger import LedgerLine
from bayesdrill.course.storage.run import Run

_MOST_NAMED = 10
_MOST_LISTED = 15


def summary(run: Run, grading: Grading, files: Sequence[LedgerLine]) -> str:
    lines = list(grading.told_moves())
    lines += _listed("Note", grading.notices)
    if grading.offer_to_reissue:
        lines.append(grading.offer_to_reissue)

    outcomes = Counter(line.outcome for line in files)
    lines.append(f"Files received: {len(files)}{_counts(outcomes)}")
    lines += _listed("Fits nobody", [f"{line.path} {line.note.en}" for line in files if line.outcome == "unmatched"])

    errors = []
    waiting_for: dict[str, list[str]] = {}  # one cause may hold up half a class
    for student, grade in grading.grades.items():
        errors += [f"{student}: {error}" for error in grade.errors]
        parts = [f"{', '.join(grade.waiting)} to be marked by you"] if grade.waiting else []
        for cause in (*grade.concerns, *parts):
            waiting_for.setdefault(cause, []).append(student)
    reviews = [f"{listed(students, _MOST_NAMED)}: {cause}" for cause, students in waiting_for.items()]
    lines += _listed("Error", errors) + _listed("For review", reviews)
    statuses = Counter(grade.status for grade in grading.grades.values())
    lines.append(f"Students: {statuses.total()}{_counts(statuses)}")

    if reviews or outcomes["unmatched"]:
        lines.append(f"Settle what waits with: bayesdrill review {run.folder}")
    results = run.results_folder
    lines.append(f"Open {results / 'grades.csv'} and {results / 'report.html'}. Feedback is in {results / 'feedback'}.")
    return printable("\n".join(lines))


def _counts(counts: Counter[Any]) -> str:
    each = [f"{count} {name.replace('_', ' ')}" for name, count in counts.most_common()]
    return f" ({', '.join(each)})" if each else ""


def _listed(heading: str, items: list[str]) -> list[str]:
    shown = abridged(items, _MOST_LISTED, "and {} more, listed in grades.csv and files.csv")
    return [f"{heading}:", *(f"  {item}" for item in shown)] if items else []
