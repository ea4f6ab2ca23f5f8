"""Copy signals: wrong answers that are right for another student's variant.

If a student worked alone, a classmate's variants are independent of that student's answers, and of each other. So the
chance of a match is found by a permutation test: how often do variants picked at random, one per exercise, fit the
wrong answers as well as this classmate's do? That chance is multiplied by the number of pairs in the class.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bayesdrill.analysis.extracts import Numbers, Paper, Place
from bayesdrill.analysis.signals import FALSE_ALARMS, Signal

SPARE_VARIANTS = 1000  # per exercise: in a small class, the classmates alone cannot show that a match is rare
_FIRST_SPARES = 100
_WITHIN = 0.01
_STEPS_PER_NAT = 4

Fits = NDArray[np.int16]  # for each variant of one exercise, how many of a student's wrong numbers are its keys
Tally = NDArray[np.int64]  # for each number of such matches, how many variants have it


class _Keys:
    """One exercise's keys over many variants, sorted so that a typed number finds its matches at once."""

    def __init__(self, variants: Sequence[Numbers]) -> None:
        self.size = len(variants)
        columns: defaultdict[Place, list[tuple[float, int]]] = defaultdict(list)
        for owner, keys in enumerate(variants):
            for place, key in keys.items():
                columns[place].append((key, owner))
        self._columns = {}
        for place, pairs in columns.items():
            values, owners = zip(*sorted(pairs), strict=True)
            self._columns[place] = np.array(values), np.array(owners)

    def fits(self, wrong: Numbers) -> Fits:
        fits = np.zeros(self.size, np.int16)
        for place, typed in wrong.items():
            if place in self._columns:
                values, owners = self._columns[place]
                reach = abs(typed) * _WITHIN
                fits[owners[values.searchsorted(typed - reach) : values.searchsorted(typed + reach, "right")]] += 1
        return fits


def copy_signals(papers: Sequence[Paper], spare_keys: Callable[[int, int], Sequence[Numbers]]) -> list[Signal]:
    """`spare_keys(number, count)` gives the keys of so many fresh variants of an exercise. They are dear to draw."""
    pairs = sum(any(paper.wrong) for paper in papers) * (len(papers) - 1)
    if not pairs:
        return []
    classmates = [_Keys(variants) for variants in zip(*(paper.keys for paper in papers), strict=True)]
    spares = cache(lambda slot, count: _Keys(spare_keys(slot + 1, count)))

    def chance_of(paper: Paper, fits: Mapping[int, Fits], source: int) -> float:
        size, matches = len(papers) + SPARE_VARIANTS, {slot: int(fit[source]) for slot, fit in fits.items()}
        tallies = {slot: _tally(fit, size) for slot, fit in fits.items()}
        # Nearly every suspect is cleared by a few spares of the exercises that they match best.
        slots = sorted(fits, key=lambda slot: (_as_good(tallies[slot])[matches[slot]], -matches[slot]))
        draws = [(slot, _FIRST_SPARES) for slot in slots if matches[slot]] + [(slot, SPARE_VARIANTS) for slot in slots]
        while (chance := pairs * chance_of_matches(tallies.values(), matches.values())) <= FALSE_ALARMS and draws:
            slot, count = draws.pop(0)
            tallies[slot] = _tally(np.concatenate([fits[slot], spares(slot, count).fits(paper.wrong[slot])]), size)
        return chance

    signals = []
    for paper in papers:
        if not paper.could_show_copying:
            continue
        fits = {slot: classmates[slot].fits(wrong) for slot, wrong in enumerate(paper.wrong) if wrong}
        for source in _suspects(paper, fits, FALSE_ALARMS / pairs):
            if (chance := chance_of(paper, fits, source)) <= FALSE_ALARMS:
                matches = {slot + 1: int(fit[source]) for slot, fit in fits.items() if fit[source]}
                signals.append(
                    Signal(student=paper.student, source=papers[source].student, matches=matches, chance=chance)
                )
    return sorted(signals, key=lambda signal: signal.chance)


def _tally(fits: Fits, size: int) -> Tally:
    """Scaled up to `size` variants. What the sample has once is taken to stay unique, which favours a signal."""
    seen = np.bincount(fits)
    tally: Tally = seen + np.maximum(seen - 1, 0) * (size - fits.size) // fits.size
    tally[0] += size - tally.sum()
    return tally


def _as_good(tally: Tally) -> Tally:
    """For each number of matches, how many variants have at least that many."""
    return tally[::-1].cumsum()[::-1]


def _suspects(paper: Paper, fits: Mapping[int, Fits], bar: float) -> Iterator[int]:
    """Classmates who could pass the bar if no spare variant fitted as well. This only ever removes signals."""
    # A number or two agree by accident all the time. Copying explains most of what is wrong in an exercise.
    explained = [(fit > 1) & (2 * fit > len(paper.wrong[slot])) for slot, fit in fits.items()]
    sources = np.flatnonzero(np.sum(explained, axis=0) > 1)
    if sources.size:
        shares = [
            _as_good(np.bincount(fit))[fit[sources]] / (fit.size + SPARE_VARIANTS * (fit[sources] > 1))
            for fit in fits.values()
        ]
        yield from sources[np.prod(shares, axis=0) <= bar].tolist()


def chance_of_matches(tallies: Iterable[Tally], matches: Iterable[int]) -> float:
    """The exact chance that random variants, one per exercise, are together as surprising as these matches."""
    observed, totals = 0, np.ones(1)
    for tally, matched in zip(tallies, matches, strict=True):
        size = tally.sum()
        surprise = np.rint(-np.log(_as_good(tally) / size) * _STEPS_PER_NAT).astype(int)
        observed += surprise[matched]
        totals = np.convolve(totals, np.bincount(surprise, tally / size))
    return float(totals[observed:].sum())
