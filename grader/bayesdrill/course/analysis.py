"""What a class's results say about the teaching and about the questions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from statistics import StatisticsError, correlation, fmean
from typing import NamedTuple

from bayesdrill.answers import Verdict
from bayesdrill.answers.numerals import as_float
from bayesdrill.authoring.variant import FrozenVariant
from bayesdrill.basics.parallel import in_parallel
from bayesdrill.course.copying import Numbers, Paper, Place, Signal, copy_signals
from bayesdrill.course.results import ExerciseResult, PartResult, StudentResult
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import FrozenSheet, Plan

_FEWEST_ALIKE = 3
_SHARE_ALIKE = 0.1
_FEWEST_TO_CORRELATE = 8
_SPARES_PER_WORKER = 200


class Pattern(NamedTuple):
    """What wrong answers have in common: their text, or a relation to each student's own key."""

    relation: str  # "text", "complement", "reciprocal", "near" or "multiple"
    detail: str = ""


@dataclass
class PartStatistics:
    label: str
    exercise: str
    name: str
    credits: list[float] = field(default_factory=list)
    rest: list[float] = field(default_factory=list)  # each student's points on the other exercises
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    mistakes: Counter[str] = field(default_factory=Counter)
    unnamed: int = 0
    patterns: Counter[Pattern] = field(default_factory=Counter)

    @property
    def mean(self) -> float:
        return fmean(self.credits)

    @property
    def discrimination(self) -> float | None:
        """How well credit on this part goes with the points on everything else."""
        try:
            return correlation(self.credits, self.rest) if len(self.credits) >= _FEWEST_TO_CORRELATE else None
        except StatisticsError:  # everyone did alike
            return None

    @property
    def frequent_patterns(self) -> list[tuple[Pattern, int]]:
        fewest = max(_FEWEST_ALIKE, _SHARE_ALIKE * self.unnamed)
        return [(pattern, count) for pattern, count in self.patterns.most_common(3) if count >= fewest]


@dataclass
class Analysis:
    shares: list[float] = field(default_factory=list)  # each marked student's score over the maximum
    parts: list[PartStatistics] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)


def analyse(run: Run) -> Analysis:
    analysis = Analysis()
    parts: dict[tuple[int, str, str], PartStatistics] = {}
    papers = []
    for result in run.results.values():
        paper = paper_of(result, run.frozen_sheet(result.student))
        papers.append(paper)
        if result.score is None or not result.exercises:
            continue
        analysis.shares.append(float(result.score / (result.max_score or 1)))
        points = [float(exercise.points) for exercise in result.exercises]
        for exercise, own, keys in zip(result.exercises, points, paper.keys, strict=True):
            for part in exercise.parts:
                if part.max_points and not part.waits:
                    place = (exercise.number, exercise.exercise, part.name)
                    if place not in parts:
                        parts[place] = PartStatistics(part.label, exercise.exercise, part.name)
                    # Parts of one exercise hang together, so a lone exercise is the only one measured against itself.
                    rest = sum(points) - (own if len(points) > 1 else float(part.points))
                    _count(parts[place], part, rest, keys.get((exercise.exercise, part.name, 0)))
    analysis.parts = [statistics for _, statistics in sorted(parts.items(), key=lambda it: (it[0][:2], it[1].label))]
    analysis.signals = copy_signals(papers, partial(_kept_spare_keys, run))
    return analysis


def paper_of(result: StudentResult, sheet: FrozenSheet) -> Paper:
    return Paper(result.student, list(map(_keys, sheet)), list(map(_wrong_numbers, result.exercises)))


def spare_keys(plan: Plan, number: int, count: int, start: int = 0) -> list[Numbers]:
    return list(
        in_parallel(partial(_spare, plan, number), range(start, count), count - start, per_worker=_SPARES_PER_WORKER)
    )


def _spare(plan: Plan, number: int, place: int) -> Numbers:
    rng = Random(f"{number} {place}")
    return _keys(rng.choice(plan.recipes[number - 1]).draw(rng, plan.assignment.language).freeze())


def _kept_spare_keys(run: Run, number: int, count: int) -> list[Numbers]:
    """Every override grades again, and would draw them again."""
    kept = run.spare_keys.get(str(number)) or []
    if len(kept) < count:
        run.spare_keys[str(number)] = kept = kept + spare_keys(run.plan, number, count, len(kept))
    return kept[:count]


def _keys(frozen: FrozenVariant) -> Numbers:
    numbers: dict[Place, float] = {}
    for asked in frozen.questions:
        if asked.kind.is_quantity:
            key = asked.kind.load(asked.key)
            numbers |= _placed(frozen.exercise, asked.name, map(as_float, key if isinstance(key, tuple) else [key]))
    return numbers


def _wrong_numbers(exercise: ExerciseResult) -> Numbers:
    return {
        place: number
        for part in exercise.parts
        for place, number in _placed(exercise.exercise, part.name, part.mark.missed).items()
    }


def _placed(exercise: str, part: str, numbers: Iterable[float | None]) -> dict[Place, float]:
    return {(exercise, part, place): number for place, number in enumerate(numbers) if number is not None}


def _count(statistics: PartStatistics, part: PartResult, rest: float, key: float | None) -> None:
    mark = part.mark
    statistics.credits.append(max(float(mark.credit), 0))
    statistics.rest.append(rest)
    statistics.verdicts[mark.verdict] += 1
    statistics.mistakes.update(mark.mistakes)
    if mark.verdict == Verdict.WRONG and not mark.mistakes and mark.read_as:
        statistics.unnamed += 1
        statistics.patterns.update(_patterns(mark.read_as, mark.missed, key))


def _patterns(read_as: str, missed: Sequence[float | None], key: float | None) -> Iterator[Pattern]:
    """Students have different numbers, so a shared error shows more often as a relation than as the same text."""
    if missed:
        yield Pattern("text", read_as)
    if len(missed) == 1 and (typed := missed[0]) and key:
        if abs(typed + key - 1) < 0.005:
            yield Pattern("complement")
        elif abs(typed * key - 1) < 0.01:
            yield Pattern("reciprocal")
        elif abs(typed / key - 1) < 0.05:
            yield Pattern("near")
        else:
            yield Pattern("multiple", f"{typed / key:.2g}")
