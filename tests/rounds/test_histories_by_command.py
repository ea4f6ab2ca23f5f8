"""Simulated histories through the real commands. Each step is also checked against a grading from scratch."""

import pytest

from on_disk import Grader
from stories import FAMILIES, Story

HARDEST = [family for family in FAMILIES if "all at once" in family or "stale" in family]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("family", HARDEST)
def test_the_result_is_deserved_and_equals_one_from_scratch(tmp_path, family, seed):
    habits = FAMILIES[family]
    grader = Grader(tmp_path, habits)
    for outcome in Story(f"{family} {seed}", habits, grader).outcomes():
        assert outcome.is_fair, "\n".join(outcome.steps)
        assert grader.results() == grader.results_from_scratch(), "\n".join(outcome.steps)
