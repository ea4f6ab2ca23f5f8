"""What a class's results say about the teaching and about the questions."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import StatisticsError, correlation, fmean

from bayesdrill.analysis.extracts import MarkedPart, Paper, Pattern
from bayesdrill.answers import Verdict

_FEWEST_ALIKE = 3
_SHARE_ALIKE = 0.1
_FEWEST_TO_CORRELATE = 8


@dataclass(frozen=True, kw_only=True)
class PartStatistics:
    label: str
    exercise: str
    name: str
    marked: list[MarkedPart]  # one for each student

    @cached_property
    def credits(self) -> list[float]:
        return [part.credit for part in self.marked]

    @property
    def mean(self) -> float:
        return fmean(self.credits)

    @cached_property
    def discrimination(self) -> float | None:
        """How well credit on this part goes with the points on everything else."""
        if len(self.marked) < _FEWEST_TO_CORRELATE:
            return None
        try:
            return correlation(self.credits, [part.rest for part in self.marked])
        except StatisticsError:  # everyone did alike
            return None

    @cached_property
    def verdicts(self) -> Counter[Verdict]:
        return Counter(part.verdict for part in self.marked)

    @property
    def mistakes(self) -> Counter[str]:
        return Counter(name for part in self.marked for name in part.mistakes)

    @cached_property
    def frequent_patterns(self) -> list[tuple[Pattern, int]]:
        unnamed = [part.patterns for part in self.marked if part.patterns is not None]
        counts = Counter(pattern for patterns in unnamed for pattern in patterns)
        fewest = max(_FEWEST_ALIKE, _SHARE_ALIKE * len(unnamed))
        return [(pattern, count) for pattern, count in counts.most_common(3) if count >= fewest]


def part_statistics(papers: Iterable[Paper]) -> list[PartStatistics]:
    """In the order of the sheet."""
    marked: dict[tuple[int, str, str], list[MarkedPart]] = {}
    for paper in papers:
        for part in paper.parts:
            marked.setdefault((part.number, part.exercise, part.name), []).append(part)
    ordered = sorted(marked.values(), key=lambda parts: (parts[0].number, parts[0].exercise, parts[0].label))
    return [
        PartStatistics(label=parts[0].label, exercise=parts[0].exercise, name=parts[0].name, marked=parts)
        for parts in ordered
    ]
