"""Follow-through and diagnosis on the textbook's buys-computer numbers, worked here without the engine."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from bayesdrill.answers import Quad
from bayesdrill.answers.rules import Rules
from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe, Variant
from bayesdrill.marking.marker import mark_variant

ROWS = "00000 00010 10001 21001 22101 22110 12111 01000 02101 21101 01111 11011 10101 21010"
KEY = {
    "a": "9/14; 5/14",
    "b": "2/9; 2/3; 4/9; 2/3",
    "c": "3/5; 1/5; 2/5; 2/5",
    "d": "16/567; 6/875",
    "e": "1000/1243",
    "f": "repaid",
}


def pinned(exercise, **givens):
    entry = find(exercise)
    return Variant(entry, entry.exercise.load(givens), "en")


@pytest.fixture(scope="module")
def table():
    # Age, student, income and credit, in the order of the bank's 3, 2, 3 and 2 values; class 0 buys.
    rows = [[int(row[0]), int(row[2]), int(row[1]), int(row[3]), 1 - int(row[4])] for row in ROWS.split()]
    return pinned("posterior-table", story="loan", rows=rows, query=[0, 1, 1, 0], alpha="0")


@pytest.fixture(scope="module")
def cells():
    return pinned("histogram-cells", story="soil", bins=4, dimensions=6, points=2000, wanted=10)


def verdicts(variant, typed, rules=Rules()):  # noqa: B008
    return " ".join(mark.verdict[0] for mark in mark_variant(variant, typed, rules).values())


def test_the_key_earns_everything_and_blanks_nothing(table):
    assert [mark.credit for mark in mark_variant(table, KEY).values()] == [1] * 6
    assert [mark.credit for mark in mark_variant(table, {}).values()] == [0] * 6


def slipped():
    first, second = 9 / 14 * (3 / 9) * (2 / 3) * (4 / 9) * (2 / 3), 6 / 875
    return KEY | {"b": "3/9; 2/3; 4/9; 2/3", "d": f"{first:.3g}; {second:.3g}", "e": f"{first / (first + second):.3g}"}


def test_a_slip_costs_once(table):
    marks = mark_variant(table, slipped())
    assert verdicts(table, slipped()) == "r w r f f r"
    assert [mark.credit for mark in marks.values()] == [1, Fraction(3, 4), 1, 1, 1, 1]
    assert (marks["d"].follows, marks["d"].entries) == (("b",), ("follow_through", "right"))


def test_the_credit_for_follow_through_is_a_setting(table):
    marks = mark_variant(table, slipped(), Rules(follow_through=Fraction(1, 2)))
    assert (marks["d"].credit, marks["e"].credit) == (Fraction(3, 4), Fraction(1, 2))


@pytest.mark.parametrize("factors", ["", "no idea", "3/9 or 2/9; 2/3; 4/9; 2/3"])
def test_a_slip_that_was_not_typed_is_not_followed(table, factors):
    assert mark_variant(table, slipped() | {"b": factors})["d"].verdict == "wrong"


def test_a_label_follows_the_students_own_number(table):
    assert verdicts(table, KEY | {"e": "0.31", "f": "default"}) == "r r r r w f"
    assert verdicts(table, KEY | {"f": "default"}) == "r r r r r w"


def test_work_from_accepted_roundings_is_plainly_right(table):
    rounded = KEY | {"a": "0.64; 0.36", "b": "0.22; 0.67; 0.44; 0.67", "d": "0.64*0.22*0.67*0.44*0.67; 0.006912"}
    assert abs(0.64 * 0.22 * 0.67 * 0.44 * 0.67 / (16 / 567) - 1) > 0.01
    assert verdicts(table, rounded) == "r r r r r r"


def test_an_exact_form_gets_tolerance_only_against_a_value_from_decimals(table):
    assert verdicts(table, KEY | {"d": "0.0282; 0.00686", "e": "282/350"}).split()[4] == "r"
    assert verdicts(table, KEY | {"e": "282/350"}).split()[4] == "w"


@pytest.mark.parametrize("constant", ["0", "1", "0.5", "2"])
def test_a_constant_earns_no_follow_through(table, constant):
    sheet = {letter: "; ".join([constant] * (text.count(";") + 1)) for letter, text in KEY.items()}
    assert "f" not in verdicts(table, sheet)


@pytest.mark.parametrize(
    "sheet",
    [
        {"b": "0; 2/3; 4/9; 2/3", "d": "0; 6/875", "e": "0", "f": "default"},
        {"c": "0; 1/5; 2/5; 2/5", "d": "16/567; 0", "e": "1"},
        {"b": "1; 1; 1; 1", "d": "9/14; 6/875"},
        {"b": "2; 6; 4; 6", "d": "9/14*288; 6/875"},
    ],
)
def test_a_slip_that_makes_the_step_trivial_or_impossible_earns_none(table, sheet):
    assert mark_variant(table, KEY | sheet)["d"].entries.count("follow_through") == 0


def test_sound_work_from_a_zero_is_not_given_the_name_of_a_mistake(table):
    marks = mark_variant(table, KEY | {"c": "0; 1/5; 2/5; 2/5", "d": "16/567; 0", "e": "1"})
    assert (marks["d"].mistakes, marks["e"].mistakes) == ((), ())
    assert "leaves nothing to work out" in marks["e"].message


def test_one_cell_makes_the_occupancy_a_copy(cells):
    assert verdicts(cells, {"a": "1", "b": "2000", "d": "24"}).startswith("w w")
    assert verdicts(cells, {"a": "24", "b": "83.3", "c": "240"}).startswith("w f f")


def test_a_huge_slip_is_not_followed(cells):
    assert verdicts(cells, {"a": "10^900", "b": "2000/10^900"}).startswith("w w")


def test_a_classmates_numbers_earn_no_follow_through(table):
    borrowed = {
        "a": "0.6; 0.4",
        "b": "0.5; 0.5; 0.3; 0.1",
        "c": "0.25; 0.75; 0.5; 0.5",
        "d": "0.0045; 0.01875",
        "e": "0.194",
    }
    assert verdicts(table, borrowed) == "w w w w w b"
    assert "too few of those come from the numbers on your sheet" in mark_variant(table, borrowed)["d"].message


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("0.6957", "no_prior"),
        ("0.5595", "priors_swapped"),
        ("0.8811", "prior_twice"),
        ("0.9774", "counts_over_all_rows"),
        ("0.6453", "product_of_marginals"),
        ("0.7678", "other_smoothing"),
        ("0.0282", "unnormalised"),
        ("0.0439", "likelihood"),
        ("0.1955", "other_class"),
        ("0.75", "rounded_too_early"),  # 0.03 / (0.03 + 0.01)
    ],
)
def test_each_known_wrong_posterior_is_named(table, typed, name):
    mark = mark_variant(table, KEY | {"e": typed})["e"]
    assert (mark.verdict, mark.mistakes) == ("wrong", (name,))


def test_a_mistake_on_top_of_a_slip_is_named(table):
    mark = mark_variant(table, slipped() | {"e": "0.139"})["e"]
    assert (mark.mistakes, mark.follows) == (("other_class",), ("d",))


def test_a_mistake_in_a_part_left_blank_is_named_where_it_shows(cells):
    mark = mark_variant(cells, {"b": "2000/24"})["b"]
    assert (mark.verdict, mark.mistakes) == ("wrong", ("bins_times_axes",))


@pytest.mark.parametrize(("typed", "waits"), [("não sei", False), ("about 0,8 or so, I think", True)])
def test_unreadable_text_waits_for_a_person_when_it_may_hold_an_answer(table, typed, waits):
    mark = mark_variant(table, {"e": typed})["e"]
    assert (mark.verdict, mark.credit, mark.waits) == ("unreadable", 0, waits)


@pytest.mark.parametrize(
    ("typed", "strict", "abstain", "partial"),
    [
        ("TTFF", "1", "1", "1"),
        ("TTFT", "0", "0", "1/2"),
        ("TT?F", "-1/5", "4/5", "3/4"),
        ("FT?F", "-1/5", "0", "1/4"),
        ("T??F", "-1/5", "0", "1/2"),
        ("????", "-1/5", "0", "0"),
        ("FFTF", "0", "0", "0"),
    ],
)
def test_the_three_quad_rules(typed, strict, abstain, partial):
    reading = Quad().read(typed, "en")
    rules = [Rules(quad_scoring=scoring) for scoring in ("strict", "abstain", "partial")]
    assert [str(Quad().credit(reading, "TTFF", each)) for each in rules] == [
        strict,
        abstain,
        partial,
    ]


def test_exactly_one_pattern_earns_a_quad_and_a_blank_one_costs():
    variant = Recipe(find("true-false")).draw(Random(1), "pt")
    credits = [mark_variant(variant, {"a": "".join(pattern)})["a"].credit for pattern in product("VF", repeat=4)]
    assert sorted(credits) == [0] * 15 + [1]
    assert mark_variant(variant, {})["a"].credit == Fraction(-1, 5)
    assert mark_variant(variant, {"a": "VVF"})["a"].credit == 0
