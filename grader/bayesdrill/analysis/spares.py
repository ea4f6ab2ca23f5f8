"""Spare variants, which show how often a wrong answer fits somebody's keys by chance."""

from functools import partial
from random import Random

from bayesdrill.analysis.extracts import Numbers, keys_of
from bayesdrill.basics.parallel import in_parallel
from bayesdrill.course.sheet import Plan

_SPARES_PER_WORKER = 200


def spare_keys(plan: Plan, number: int, count: int, start: int = 0) -> list[Numbers]:
    """The keys of an exercise's spare variants, from the one at `start` up to `count`."""
    draw = partial(_spare, plan, number)
    return list(in_parallel(draw, range(start, count), count - start, per_worker=_SPARES_PER_WORKER))


def _spare(plan: Plan, number: int, place: int) -> Numbers:
    rng = Random(f"{number} {place}")
    return keys_of(rng.choice(plan.recipes[number - 1]).draw(rng, plan.assignment.language).freeze())
