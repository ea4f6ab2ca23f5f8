"""The term as a table, as a page for the instructor, and as what the terminal says of it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from bayesdrill.basics.language import Lang
from bayesdrill.basics.listing import abridged, listed
from bayesdrill.basics.spreadsheets import Cell
from bayesdrill.course.assignment import exactly
from bayesdrill.course.results import rounded
from bayesdrill.course.term import WEAK, StudentTerm, Term, share_of
from bayesdrill.render.pages import render_page
from bayesdrill.render.results.statuses import STATUSES

_MOST_NAMED = 10


@dataclass(frozen=True, kw_only=True)
class _TopicRow:
    name: str
    by_run: list[float | None]
    share: float
    students: int  # for whom it stays weak


def term_rows(term: Term) -> list[list[Cell]]:
    """Each group and each run is on the scale of the term. What was excused is empty."""
    course, out_of = term.course, exactly(float(term.course.out_of))
    heading: list[Cell] = ["id", "name", "score", "max_score", "status"]
    rows = [[*heading, *(group.name for group in course.groups), *course.runs, "note"]]
    for each in term.students:
        by_run = {run.run: run.share for run in each.runs}
        shares = [*(group.share for group in each.groups), *by_run.values()]
        row: list[Cell] = [
            each.student.id,
            each.student.name,
            rounded(each.grade.score),
            rounded(out_of),
            each.grade.status,
        ]
        row += [None if share is None else rounded(share * out_of) for share in shares]
        rows.append([*row, "; ".join(_notes(each))])
    return rows


def term_notices(term: Term) -> Iterator[str]:
    for name in term.course.runs:
        runs = {each.student.id: run for each in term.students for run in each.runs if run.run == name}
        if absent := [student for student, run in runs.items() if run.grade is None]:
            yield f"Not on the roster of {name}, which counts 0 for them ({len(absent)}): {listed(absent, _MOST_NAMED)}"
        if waiting := [student for student, run in runs.items() if run.waits]:
            yield f"Not final in {name} ({len(waiting)}): {listed(waiting, _MOST_NAMED)}"

    pairs = [(each.student, other) for each in term.students for other in each.may_also_be]
    first_seen = {each.student.id: place for place, each in enumerate(term.students)}
    pairs = [(student, other) for student, other in pairs if first_seen[student.id] < first_seen[other]]
    if pairs:
        yield "These ids are never on one roster, and may be one student. Their terms wait:"
        lines = [f"  {student.id} {student.name} and {other}" for student, other in pairs]
        yield from abridged(lines, 2 * _MOST_NAMED, "  and {} more")
        joined = ", ".join(f'"{other}" = "{one}"' for other, one in {it: one.id for one, it in pairs}.items())
        other = pairs[0][1]
        yield f"If each pair is one student, write this in course.toml, above the groups:\n  ids = {{ {joined} }}"
        yield f'For an id that is nobody else, write "{other}" = "{other}" there.'
    statuses = Counter(each.grade.status for each in term.students)
    counts = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in statuses.most_common())
    yield f"Students: {statuses.total()} ({counts})"


def term_page(term: Term, lang: Lang) -> str:
    return render_page("term.html.j2", lang, term=term, topics=_topics(term), weak=WEAK, statuses=STATUSES)


def _notes(term: StudentTerm) -> Iterator[str]:
    runs_by_note = {
        "waits": [run.run for run in term.runs if run.waits],
        "not on the roster": [run.run for run in term.runs if run.grade is None],
        "missing": [run.run for run in term.runs if run.grade and run.grade.status == "missing"],
        "excused": [run.run for run in term.runs if run.share is None],
        "dropped": [run.run for run in term.runs if run.is_dropped],
    }
    if term.may_also_be:
        yield f"may be the same student as: {listed(list(term.may_also_be), 3)}"
    yield from (f"{note}: {', '.join(dict.fromkeys(runs))}" for note, runs in runs_by_note.items() if runs)


def _topics(term: Term) -> list[_TopicRow]:
    """The weakest first."""
    stay_weak = Counter(topic for each in term.students for topic in each.weak_topics)
    rows = []
    for topic in dict.fromkeys(topic for run in term.runs for topics in run.topics.values() for topic in topics):
        by_run = [[topics[topic] for topics in run.topics.values() if topic in topics] for run in term.runs]
        rows.append(
            _TopicRow(
                name=topic,
                by_run=[share_of(points) if points else None for points in by_run],
                share=share_of([each for points in by_run for each in points]),
                students=stay_weak[topic],
            )
        )
    return sorted(rows, key=lambda row: row.share)
