"""The share of students who wait for a person, in each family of simulated histories. Each sent up to four times."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from in_memory import Grader
from six_rules import MUST_WAIT
from stories import FAMILIES, WAITS, Story

HISTORIES = 1000

print(f"{'family':<48} {'waits':>6} {'must':>6} {'untellable':>11} {'wrong':>6}")
for family, habits in FAMILIES.items():
    waits = must = untellable = wrong = 0
    for seed in range(HISTORIES):
        outcomes = list(Story(seed, habits, Grader(habits)).outcomes())
        last = outcomes[-1]
        waits += last.result == WAITS
        must += last.deserved == MUST_WAIT
        untellable += last.is_excused
        wrong += not all(outcome.is_fair for outcome in outcomes)
    print(f"{family:<48} {waits / HISTORIES:>6.1%} {must / HISTORIES:>6.1%} {untellable / HISTORIES:>11.1%} {wrong:>6}")
print("must: the six rules allow no final grade. untellable: the files leave no trace of what went wrong.")
