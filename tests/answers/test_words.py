"""Seeded sentences around a value: harmless words change no verdict, and no other word is ever dropped."""

import random
from fractions import Fraction

import pytest

from bayesdrill.answers import Label, ListOf, Probability, Real, judge

BEFORE = [
    "", "the answer is ", "so ", "I used Bayes and got ", "P(A|B) is about ", "a probabilidade é de ", "logo, ",
    "P(B) = 71/73\nso P(A|B) = ", "Pela regra de Bayes:\n", "n = 97, portanto ",
]  # fmt: skip
AFTER = [
    "",
    ".",
    " (by Bayes' rule)",
    ", pela regra de Bayes",
    " (rounded)",
    ", because they are independent",
    " casos",
]
CHANGES_BEFORE = [
    "not ", "half of ", "twice ", "at least ", "less than ", "maybe ", "one minus ", "the square of ", "não ",
    "metade de ", "o dobro de ", "no máximo ", "mais de ", "talvez ", "quase ", "o inverso de ", "up to ",
]  # fmt: skip
CHANGES_AFTER = [
    " thousand", " million", " dozen", " squared", " tenths", " or so", " or less", " mil", " milhões", " e meio",
    " ao quadrado", " negativos", " por mil", " ou mais", " pelo menos", " pela metade", " (in thousands)", "?", " k",
]  # fmt: skip


def numbers(rng):
    key = Fraction(rng.randint(1, 60), 61)
    value = rng.choice([key, key, 1 - key, key * Fraction(rng.randint(90, 110), 100)])
    return key, rng.choice([str(value), f"{float(value):.4f}", f"{100 * float(value):.1f}%"]), rng.choice(["en", "pt"])


def test_harmless_words_change_no_verdict():
    rng, rights = random.Random(1), 0
    for _ in range(1500):
        key, value, lang = numbers(rng)
        typed = rng.choice(BEFORE) + value + rng.choice(AFTER)
        verdict = judge(typed, key, kind=Probability(), lang=lang).verdict
        assert verdict == judge(value, key, kind=Probability(), lang=lang).verdict, typed
        rights += verdict == "right"
    assert 500 < rights < 1200


def test_a_word_that_changes_the_value_is_never_dropped():
    rng = random.Random(2)
    for _ in range(3000):
        key, value, lang = numbers(rng)
        changed = rng.choice([rng.choice(CHANGES_BEFORE) + value, value + rng.choice(CHANGES_AFTER)])
        typed = rng.choice(BEFORE) + changed + rng.choice(AFTER)
        assert judge(typed, key, kind=Real(), lang=lang).verdict == "unreadable", typed


def test_of_two_values_at_most_one_is_ever_right():
    """Whatever joins them, so that offering both earns no more than choosing."""
    rng = random.Random(3)
    joints = [" or ", " e ", ", so ", "\n", " because ", " is ", "\nso ", "; logo ", " (", ", pois ", "\nAnswer: "]
    questions = [(Probability(), "0.3", "0.7"), (Label(("spam", "ham")), "spam", "ham")]
    for _ in range(1500):
        kind, one, other = rng.choice(questions)
        typed = rng.choice(BEFORE) + one + rng.choice(joints) + rng.choice(BEFORE) + other + rng.choice(AFTER)
        keys = [kind.read(text, "en").value for text in (one, other)]
        assert [judge(typed, key, kind=kind).verdict for key in keys].count("right") <= 1, typed


@pytest.mark.parametrize("joint", [" and ", " e ", ", and ", "\n"])
def test_a_list_in_words_keeps_its_order(joint):
    kind, key = ListOf(Real(), 3), [1, 2, 3]
    assert judge(f"1, 2{joint}3", key, kind=kind).verdict == "right"
    assert judge(f"1, 3{joint}2", key, kind=kind).verdict == "wrong"
    assert judge(f"1, 2{joint}3 mil", key, kind=kind).verdict == "unreadable"


def test_another_unit_is_not_dropped():
    assert judge("48 meses", 48, kind=Real("anos"), lang="pt").verdict == "unreadable"
