"""The instructor's report: one page that needs no network."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, median

from bayesdrill import figures
from bayesdrill.analysis.copying import FALSE_ALARMS, Signal
from bayesdrill.analysis.extracts import Paper
from bayesdrill.analysis.items import PartStatistics, part_statistics
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.numbers import with_mark
from bayesdrill.course.results import Grade
from bayesdrill.course.sheet import Plan
from bayesdrill.intake.students import Student
from bayesdrill.marking.diagnosis import title_in
from bayesdrill.render.pages import render_page

_BINS = 10
_MOST_MISTAKES = 15
_SCORE = Phrase("score, % of the maximum", "nota, % da máxima")
_STUDENTS = Phrase("students", "estudantes")
_MEAN_CREDIT = Phrase("mean credit", "acerto médio")
_DISCRIMINATION = Phrase("discrimination", "discriminação")
_SCATTER = Phrase(
    "Each part's discrimination against its mean credit, as in the table.",
    "A discriminação de cada item em função do acerto médio, como na tabela.",
)


def report_page(
    plan: Plan,
    students: Mapping[str, Student],
    grades: Mapping[str, Grade],
    papers: Sequence[Paper],
    *,
    signals: Sequence[Signal],
    model_copies: Sequence[tuple[str, str]],
) -> str:
    """`model_copies` are the students whose program is the public model solution, each with the exercise."""
    lang = plan.assignment.language
    parts = part_statistics(papers)
    shares = [paper.share for paper in papers if paper.share is not None]
    return render_page(
        "report.html.j2",
        lang,
        assignment=plan.assignment,
        statuses=Counter(grade.status for grade in grades.values()),
        parts=parts,
        centre=shares and (fmean(shares), median(shares)),
        histogram=_histogram(shares, lang),
        scatter=_scatter(parts, lang),
        mistakes=_commonest_mistakes(plan, parts),
        signals=signals,
        model_copies=model_copies,
        name_of=lambda student: students[student].name,
        false_alarms=FALSE_ALARMS,
        with_mark=with_mark,
    )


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
    points = [(part.mean, part.discrimination) for part in parts if part.discrimination is not None]
    if not points:
        return ""
    marks, y = [figures.Markers(points)], (min(0, *(value for _, value in points)), 1)
    across, up = _MEAN_CREDIT(lang), _DISCRIMINATION(lang)
    return str(figures.plot(marks, x=(0, 1), y=y, x_title=across, y_title=up, alt=_SCATTER(lang), lang=lang))


def _commonest_mistakes(plan: Plan, parts: Sequence[PartStatistics]) -> list[tuple[PartStatistics, str, int]]:
    made = [(part, name, count) for part in parts for name, count in part.mistakes.items()]
    made.sort(key=lambda it: -it[2])
    titled = []
    for part, name, count in made[:_MOST_MISTAKES]:
        entry = plan.entry(int(part.label[:-1]), part.exercise)
        titled.append((part, title_in(entry, name, plan.assignment.language), count))
    return titled
