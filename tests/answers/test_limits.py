"""Each stated limit on both of its sides, and garbled answers, which no reader may raise on."""

from random import Random

import pytest

from bayesdrill.answers import Count, Derivation, Essay, Example, Formula, ListOf, Network, Real, Reason
from bayesdrill.answers.registry import kind_of_token
from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.marking.defects import typed_key
from bayesdrill.marking.marker import mark_variant

LIMITS = [
    (Real(), lambda size: "1" * size, 500, "too_long"),
    (ListOf(Real(), 2), lambda size: "1;".ljust(size - 1) + "2", 500, "too_long"),
    (Example(("a", "b")), lambda size: "1;".ljust(size - 1) + "2", 500, "too_long"),
    (Network(("A", "B")), lambda size: "A".ljust(size - 3) + "->B", 500, "too_long"),
    (Derivation(("first", "second")), lambda size: "A,".ljust(size - 1) + "B", 500, "too_long"),
    (Reason(("first", "second")), lambda size: "(".ljust(size - 2) + "A)", 500, "too_long"),
    (Essay(), lambda size: "a" * size, 20_000, "too_long"),
    (Real(), lambda depth: "(" * depth + "2" + ")" * depth, 30, "too_deep"),
    (Real(), lambda depth: "1^" * depth + "1", 30, "too_deep"),
    (Formula(("a",)), lambda depth: "sqrt(" * depth + "a" + ")" * depth, 30, "too_deep"),
    (Count(), lambda digits: f"10^{digits - 1}", 10_000, "too_large"),
    (Real(), lambda digits: f"1e-{digits - 1}", 10_000, "too_large"),
    (Example(("a",)), lambda digits: "9" * digits, 12, "not_plain"),
    (Example(("a",)), lambda places: "0." + "3" * places, 12, "not_plain"),
]
SCRAPS = [*"0159;,./()-^%#:=→←²\n\x00", "->", " or ", "1e300", "0/0", "inf", "p1=", "A", "V", "999999999999", "{}"]


@pytest.mark.parametrize(("kind", "typed", "limit", "cause"), LIMITS)
def test_an_answer_is_read_up_to_a_limit_and_not_past_it(kind, typed, limit, cause):
    assert kind.read(typed(limit), "en").value is not None
    assert kind.read(typed(limit + 1), "en").cause == cause


def test_a_token_is_read_up_to_its_limit():
    def token(size):
        return '{"kind":"real","unit":"'.ljust(size - 2, "a") + '"}'

    assert isinstance(kind_of_token(token(4000)), Real)
    assert kind_of_token(token(4001)) is None


@pytest.mark.parametrize("exercise", ["invent-common-cause", "invent-losses", "network-from-story", "derive-threshold"])
def test_a_garbled_answer_that_loses_points_is_told_why(exercise):
    variant, rng = Recipe(find(exercise)).draw(Random(0), "pt"), Random(0)
    key = typed_key(variant)
    for _ in range(60):
        place = rng.randrange(len(key["a"]))
        garbled = key["a"][:place] + rng.choice(SCRAPS) + key["a"][place + rng.randrange(3) :]
        mark = mark_variant(variant, key | {"a": garbled})["a"]
        assert mark.credit == 1 or mark.message, garbled
