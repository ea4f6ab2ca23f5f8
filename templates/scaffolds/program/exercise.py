"""A programming exercise. Students get starter.py, under the name `file`; solution.py stays with you."""

from collections.abc import Iterator
from random import Random
from typing import Any

import exactbayes as eb
from bayesdrill.authoring.program import Arguments, Program, Raises, edge_case, error_case, function


class MEstimate(Program):
    file = "m_estimate.py"
    minutes = 15

    # The method gives the right answer. Each tuple holds the arguments of a public example.
    @function((3, 10, 2, 0.5))
    def m_estimate(self, count: int, total: int, m: float, p: float) -> Any:
        return eb.m_estimate(count, total, m, p) if 0 <= p <= 1 else Raises("ValueError")

    # The hidden cases, drawn anew for each student. Keep some small: feedback shows the smallest that fails.
    # Plain tuples are the main job. Each other group is worth 20% of the function.
    @m_estimate.cases
    def counts(self, rng: Random) -> Iterator[Arguments]:
        for _ in range(3):
            yield rng.randint(1, 9), rng.randint(10, 40), rng.randint(2, 6), rng.randint(1, 9) / 10
        yield edge_case(0, 0, rng.randint(2, 6), rng.randint(1, 9) / 10)
        yield error_case(1, 5, 2, rng.choice([-0.5, 1.5]))

    # A typical wrong implementation, explained in the template. None means that it has no say on a case.
    @m_estimate.bug
    def p_for_mp(self, count: int, total: int, m: float, p: float) -> Any:
        return (count + p) / (total + m) if 0 <= p <= 1 else None
