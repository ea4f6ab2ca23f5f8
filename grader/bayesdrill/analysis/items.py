"""What a class's results say about the teaching and about the questions."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import StatisticsError, correlation, fmean

from bayesdrill.analysis.extracts import MarkedPart, Paper, Pattern
from bayesdrill.answers import Verdict
from bayesdrill.authoring.bank import Entry
from bayesdrill.course.sheet import Plan
from bayesdrill.marking.diagnosis import title_in

_FEWEST_ALIKE = 3
_SHARE_ALIKE = 0.1
_FEWEST_TO_CORRELATE = 8


@dataclass(frozen=True, kw_only=True)
class PartStatistics:
    number: int
    label: str
    exercise: str
    name: str
    marked: list[MarkedPart]  # one for each student whose part does not wait
    waiting: int
    example: str  # a student who had it

    @cached_property
    def credits(self) -> list[float]:
        return [part.credit for part in self.marked]

    @cached_property
    def mean(self) -> float | None:
        """None while most answers wait: the others may be no more than the blanks."""
        return fmean(self.credits) if len(self.marked) >= self.waiting else None

    @cached_property
    def discrimination(self) -> float | None:
        """How well credit on this part goes with the points on everything else."""
        if len(self.marked) < _FEWEST_TO_CORRELATE or self.mean is None:
            return None
        try:
            return correlation(self.credits, [part.rest for part in self.marked])
        except StatisticsError:  # everyone did alike
            return None

    @cached_property
    def verdicts(self) -> Counter[Verdict]:
        return Counter(part.verdict for part in self.marked)

    @cached_property
    def frequent_patterns(self) -> list[tuple[Pattern, int]]:
        unnamed = [part.patterns for part in self.marked if part.patterns is not None]
        counts = Counter(pattern for patterns in unnamed for pattern in patterns)
        fewest = max(_FEWEST_ALIKE, _SHARE_ALIKE * len(unnamed))
        return [(pattern, count) for pattern, count in counts.most_common(3) if count >= fewest]


@dataclass(frozen=True, kw_only=True)
class Misconception:
    title: str
    students: set[str] = field(default_factory=set)
    parts: set[tuple[int, str]] = field(default_factory=set)  # each exercise's number, and the part's label


def part_statistics(papers: Iterable[Paper]) -> list[PartStatistics]:
    """The hardest first, and last those that have no figure yet."""
    answers: dict[tuple[int, str, str], dict[str, MarkedPart]] = {}
    for paper in papers:
        for part in paper.parts:
            answers.setdefault((part.number, part.exercise, part.name), {})[paper.student] = part
    statistics = []
    for (number, exercise, name), by_student in answers.items():
        student, first = next(iter(by_student.items()))
        marked = [part for part in by_student.values() if not part.waits]
        statistics.append(
            PartStatistics(
                number=number,
                label=first.label,
                exercise=exercise,
                name=name,
                marked=marked,
                waiting=len(by_student) - len(marked),
                example=student,
            )
        )
    return sorted(statistics, key=lambda part: (part.mean is None, part.mean or 0, part.number, part.label))


def misconceptions(papers: Iterable[Paper], plan: Plan) -> list[Misconception]:
    """The commonest first. A student counts once for each, in however many parts and exercises they showed it."""
    found: dict[tuple[str, str], Misconception] = {}
    by_mistake: dict[tuple[int, str, str], Misconception] = {}
    for paper in papers:
        for part in paper.parts:
            for mistake in () if part.waits else part.mistakes:
                place = (part.number, part.exercise, mistake)
                if place not in by_mistake:
                    entry = plan.entry(part.number, part.exercise)
                    new = Misconception(title=title_in(entry, _root_of(entry, mistake), plan.assignment.language))
                    by_mistake[place] = found.setdefault(_identity(entry, mistake, new.title), new)
                by_mistake[place].students.add(paper.student)
                by_mistake[place].parts.add((part.number, part.label))
    return sorted(found.values(), key=lambda misconception: -len(misconception.students))


def _root_of(entry: Entry, mistake: str) -> str:
    today = entry.exercise.mistake_now_called(mistake)
    return entry.exercise.mistakes[today].misconception if today else mistake


def _identity(entry: Entry, mistake: str, title: str) -> tuple[str, str]:
    """The bank's calculations give one misconception one name. Elsewhere only the same title shows that it is one."""
    root = _root_of(entry, mistake)
    is_named_alike = entry.built_in and entry.exercise.kind == "calculation"
    return (root, "") if is_named_alike or root not in entry.exercise.mistakes else ("", title)
