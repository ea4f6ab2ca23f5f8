"""The instructor's report: one page that needs no network."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from statistics import fmean, median
from typing import NamedTuple

from bayesdrill import figures
from bayesdrill.analysis.extracts import Paper
from bayesdrill.analysis.items import PartStatistics, misconceptions, part_statistics
from bayesdrill.analysis.signals import FALSE_ALARMS, Signal
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.numbers import with_mark
from bayesdrill.course.results import Grade
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.students import Student
from bayesdrill.render.pages import render_page
from bayesdrill.render.results.statuses import STATUSES

_BINS = 10
_MOST_MISTAKES = 15
_LABEL_WIDTH, _LABEL_HEIGHT = 0.05, 0.06  # as shares of the scatter's sides
_SCORE = Phrase("score, % of the maximum", "nota, % da máxima")
_STUDENTS = Phrase("students", "estudantes")
_MEAN_CREDIT = Phrase("mean credit", "acerto médio")
_DISCRIMINATION = Phrase("discrimination", "discriminação")
_SCATTER = Phrase(
    "Each part's discrimination against its mean credit, as in the table.",
    "A discriminação de cada item em função do acerto médio, como na tabela.",
)


class _Question(NamedTuple):
    """A part as one student had it, in Markdown."""

    title: str
    ask: str


class _Match(NamedTuple):
    """A wrong answer in a copy signal, beside the classmate's."""

    label: str
    typed: str
    own_key: str
    their_key: str
    they_typed: str


def report_page(
    run: Run,
    students: Mapping[str, Student],
    grades: Mapping[str, Grade],
    papers: Sequence[Paper],
    *,
    signals: Sequence[Signal],
    model_copies: Sequence[tuple[str, str]],
) -> str:
    """`model_copies` are the students whose program is the public model solution, each with the exercise."""
    lang = run.assignment.language
    parts = part_statistics(papers)
    shares = [paper.share for paper in papers if paper.share is not None]
    return render_page(
        "report.html.j2",
        lang,
        assignment=run.assignment,
        students=students,
        grades=grades,
        statuses=STATUSES,
        by_status={status: [it for it in grades.values() if it.status == status] for status in STATUSES},
        final=len(shares),
        marked=sum(bool(paper.parts) for paper in papers),
        parts=list(zip(parts, _questions(run, grades, parts), strict=True)),
        centre=shares and (fmean(shares), median(shares)),
        histogram=_histogram(shares, lang),
        scatter=_scatter(parts, lang),
        mistakes=misconceptions(papers, run.plan)[:_MOST_MISTAKES],
        signals=[(signal, list(_matches(run, signal))) for signal in signals],
        model_copies=model_copies,
        false_alarms=FALSE_ALARMS,
        with_mark=with_mark,
    )


def _questions(run: Run, grades: Mapping[str, Grade], parts: Sequence[PartStatistics]) -> Iterator[_Question]:
    variant_of = cache(lambda sheet, number: run.plan.problem(number, run.sheets[sheet][number - 1]).variant)
    for part in parts:
        try:
            variant = variant_of(grades[part.example].sheet, part.number)
            asked = next(asked for asked in variant.questions if asked.name == part.name)
            yield _Question(title=variant.title(), ask=variant.ask(asked))
        except UserError:  # the fault in this exercise's text is told where the feedback is written
            yield _Question(title=part.exercise, ask="")


def _matches(run: Run, signal: Signal) -> Iterator[_Match]:
    own, theirs = run.results[signal.student], run.results[signal.source]
    own_keys, their_keys = _keys(run, own), _keys(run, theirs)
    they_typed = {(part.label[:-1], part.name): part.mark.typed for part in theirs.parts}
    for number in signal.matches:
        for part in own.exercises[number - 1].parts:
            place = (str(number), part.name)
            if any(missed is not None for missed in part.mark.missed) and place in their_keys:
                yield _Match(
                    label=part.label,
                    typed=part.mark.typed,
                    own_key=own_keys[place],
                    their_key=their_keys[place],
                    they_typed=they_typed.get(place, ""),
                )


def _keys(run: Run, grade: Grade) -> dict[tuple[str, str], str]:
    """By the exercise's number and the part's name."""
    keys = {}
    for problem in run.marked_sheet(grade).problems:
        for asked in problem.keyed_questions:
            keys[str(problem.number), asked.name] = problem.variant.written_key(asked)
    return keys


def _histogram(shares: Sequence[float], lang: Lang) -> str:
    if not shares:
        return ""
    counts = Counter(min(int(share * _BINS + 1e-9), _BINS - 1) for share in shares)
    width = 100 // _BINS
    bars = figures.Bars([((place + 0.5) * width, counts[place]) for place in range(_BINS)], width=width * 0.9)
    alt = "; ".join(f"{place * width}–{(place + 1) * width}%: {counts[place]}" for place in range(_BINS))
    tallest = max(5, max(counts.values()) * 1.1)
    return str(
        figures.plot(
            [bars], x=(0, 100), y=(0, tallest), x_title=_SCORE(lang), y_title=_STUDENTS(lang), alt=alt, lang=lang
        )
    )


def _scatter(parts: Sequence[PartStatistics], lang: Lang) -> str:
    placed = [(part.label, part.mean or 0, part.discrimination) for part in parts if part.discrimination is not None]
    if not placed:
        return ""
    points = [(mean, discrimination) for _, mean, discrimination in placed]
    marks = [figures.Markers(points, names=_legible([label for label, _, _ in placed], points))]
    across, up = _MEAN_CREDIT(lang), _DISCRIMINATION(lang)
    return str(figures.plot(marks, x_title=across, y_title=up, alt=_SCATTER(lang), lang=lang))


def _legible(labels: Sequence[str], points: Sequence[tuple[float, float]]) -> list[str]:
    """Where labels would cover each other, that of the harder part stays."""
    width, height = (max(values) - min(values) for values in zip(*points, strict=True))
    named: list[tuple[float, float]] = []
    names = []
    for label, (x, y) in zip(labels, points, strict=True):
        has_room = all(
            abs(x - other_x) > _LABEL_WIDTH * width or abs(y - other_y) > _LABEL_HEIGHT * height
            for other_x, other_y in named
        )
        names.append(label if has_room else "")
        if has_room:
            named.append((x, y))
    return names
