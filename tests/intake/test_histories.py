"""Thousands of simulated histories: the result is that of a model of the six rules, or the student waits."""

import pytest

from in_memory import Grader
from stories import FAMILIES, WAITS, Story

SEEDS = range(200)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_result_is_deserved_or_the_student_waits(family):
    habits, settled = FAMILIES[family], 0
    for seed in SEEDS:
        for outcome in Story(seed, habits, Grader(habits)).outcomes():
            assert outcome.is_fair, "\n".join([f"seed {seed}", *outcome.steps])
        settled += outcome.result != WAITS and not outcome.is_excused
    # Neither waiting nor an excuse is a way out.
    is_all_told = habits.lists == 1 and not habits.mix_ups
    assert settled >= (0.9 if is_all_told else 0.4) * len(SEEDS)
