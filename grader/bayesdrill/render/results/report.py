"""The instructor's report: one page that needs no network."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean, median

from bayesdrill import figures
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.analysis import Analysis, PartStatistics, analyse
from bayesdrill.course.copying import FALSE_ALARMS
from bayesdrill.course.grading import Graded
from bayesdrill.course.run import Run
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


def write_report(run: Run, graded: Graded) -> int:
    """Returns the number of copy signals."""
    analysis, lang = analyse(run), run.assignment.language
    model_copies = list(_model_copies(run, graded))
    page = render_page(
        "report.html.j2",
        lang,
        assignment=run.assignment,
        statuses=graded.statuses,
        analysis=analysis,
        centre=analysis.shares and (fmean(analysis.shares), median(analysis.shares)),
        histogram=_histogram(analysis, lang),
        scatter=_scatter(analysis, lang),
        mistakes=_commonest_mistakes(run, analysis),
        model_copies=model_copies,
        name_of=lambda student: run.students[student].name,
        false_alarms=FALSE_ALARMS,
    )
    write_whole(run.results_folder / "report.html", page)
    return len(analysis.signals) + len(model_copies)


def _histogram(analysis: Analysis, lang: Lang) -> str:
    if not analysis.shares:
        return ""
    counts = Counter(min(int(share * _BINS + 1e-9), _BINS - 1) for share in analysis.shares)
    width = 100 // _BINS
    bars = figures.Bars([((place + 0.5) * width, counts[place]) for place in range(_BINS)], width=width * 0.9)
    alt = "; ".join(f"{place * width}–{(place + 1) * width}%: {counts[place]}" for place in range(_BINS))
    tallest = max(5, max(counts.values()) * 1.1)
    return str(
        figures.plot(
            [bars], x=(0, 100), y=(0, tallest), x_title=_SCORE(lang), y_title=_STUDENTS(lang), alt=alt, lang=lang
        )
    )


def _scatter(analysis: Analysis, lang: Lang) -> str:
    points = [(part.mean, value) for part in analysis.parts if (value := part.discrimination) is not None]
    if not points:
        return ""
    marks, y = [figures.Markers(points)], (min(0, *(value for _, value in points)), 1)
    across, up = _MEAN_CREDIT(lang), _DISCRIMINATION(lang)
    return str(figures.plot(marks, x=(0, 1), y=y, x_title=across, y_title=up, alt=_SCATTER(lang), lang=lang))


def _commonest_mistakes(run: Run, analysis: Analysis) -> list[tuple[PartStatistics, str, int]]:
    made = [(part, name, count) for part in analysis.parts for name, count in part.mistakes.items()]
    made.sort(key=lambda it: -it[2])
    return [
        (part, title_in(run.plan.entry(int(part.label[:-1]), part.exercise), name, run.assignment.language), count)
        for part, name, count in made[:_MOST_MISTAKES]
    ]


def _model_copies(run: Run, graded: Graded) -> Iterator[tuple[str, str]]:
    """Students whose program is the public model solution, and the exercise."""
    for student, attempt in graded.attempts.items():
        for number, frozen in enumerate(run.frozen_sheet(student), 1) if attempt.programs else ():
            from bayesdrill.coding.trial import matches_model_solution

            if matches_model_solution(run.plan.entry(number, frozen.exercise), attempt.programs):
                yield student, f"{number}. {frozen.exercise}"
