"""Everything that a grading leaves behind: the files in RUN/results, and its summary."""

from collections import Counter

from bayesdrill.basics.files import printable
from bayesdrill.basics.listing import abridged
from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.course.grading import Graded
from bayesdrill.course.run import Run, make_private
from bayesdrill.render.results.feedback import write_feedback
from bayesdrill.render.results.grades import write_grades
from bayesdrill.render.results.report import write_report
from bayesdrill.render.sheets.handouts import rewrite_solutions

_MOST_LISTED = 15


def write_results(run: Run, graded: Graded, progress: Progress = silently) -> None:
    make_private(run.results_folder)
    write_grades(run)
    graded.notices += write_feedback(run, progress)
    if signals := write_report(run, graded):
        graded.notices.append(f"the report lists {signals} copy signal(s)")
    if graded.changes.drifts:
        rewrite_solutions(run, progress)


def summary(run: Run, graded: Graded) -> str:
    lines = [f"Applied:\n{graded.changes}"] if graded.changes else []
    lines += _listed("Note", graded.notices)
    outcomes = Counter(fate.outcome.replace("_", " ") for fate in graded.ledger)
    lines.append(f"Files received: {len(graded.ledger)}{_counts(outcomes)}")
    lines += _listed(
        "Fits nobody", [f"{fate.path} {fate.note}" for fate in graded.ledger if fate.outcome == "unmatched"]
    )
    errors, reviews = [], []
    for result in run.results.values():
        errors += [f"{result.student}: {error}" for error in result.errors]
        reviews += [f"{result.student}: {concern}" for concern in result.concerns]
        if waiting := [part.label for part in result.parts if part.waits]:
            reviews.append(f"{result.student}: {', '.join(waiting)} to be marked by you")
    lines += _listed("Error", errors) + _listed("For review", reviews)
    statuses = Counter({status.replace("_", " "): count for status, count in graded.statuses.items()})
    lines.append(f"Students: {statuses.total()}{_counts(statuses)}")
    if reviews or outcomes["unmatched"]:
        lines.append(f"Settle what waits with: bayesdrill review {run.folder}")
    results = run.results_folder
    lines.append(f"Open {results / 'grades.csv'} and {results / 'report.html'}. Feedback is in {results / 'feedback'}.")
    return printable("\n".join(lines))


def _counts(counts: Counter[str]) -> str:
    return f" ({', '.join(f'{count} {name}' for name, count in counts.most_common())})" if counts else ""


def _listed(heading: str, items: list[str]) -> list[str]:
    shown = abridged(items, _MOST_LISTED, "and {} more, listed in grades.csv and files.csv")
    return [f"{heading}:", *(f"  {item}" for item in shown)] if items else []
