"""Seeded random answers, against oracles that share no code with the judge."""

import math
import random
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest
import sympy

from bayesdrill.answers import (
    Count,
    Factorisation,
    Formula,
    Label,
    ListOf,
    LogScore,
    Order,
    Probability,
    Quad,
    Real,
    SetOf,
    judge,
)  # fmt: skip
from bayesdrill.answers.digits import round_significant

PIECES = [
    *"0123456789" * 2, *"+-*/^()[]{}.,;:=%|_ \\$'?~<>", *"×−⁻³₂½√π∞≈…⁄αé\u0301\u200b\ud800İſ①٣",
    "10", "000", "0.5", "1e", "e", "x", "ln", "log2", "log_", "sqrt",
    "exp", "inf", "pi", " or ", " e ", r"\frac", r"\left(", r"\text{", "P(", "A", "B", "T", "V",
    "a)", "n", "R$", "cm", "9^9", "1/2", " 1/3", "1e9999", "**", "...", "\n",
]  # fmt: skip
NAMES = ("A", "B", "E")
FUZZED = [
    (Probability(), Fraction(1, 2)),
    (Real("cm"), sympy.sqrt(2)),
    (LogScore(), -sympy.oo),
    (Count(), 10**7),
    (Formula(("n", "x", "pi_A")), sympy.Symbol("n")),
    (Label(NAMES), "A"),
    (SetOf(NAMES), {"A"}),
    (Order(NAMES), ["A", "B"]),
    (Factorisation(NAMES), {"A": []}),
    (Quad(), "TTFF"),
    (ListOf(Real(), 2), [1, 2]),
]


def roundings(key, digits):
    top, bottom = Decimal(key.numerator), Decimal(key.denominator)
    return {Fraction(Context(digits, tie).divide(top, bottom)) for tie in (ROUND_HALF_UP, ROUND_HALF_DOWN)}


def is_right_by_the_book(kind, value, digits, key):
    miss, is_rounding = abs(value - key), value in roundings(key, digits)
    near = miss <= abs(key) / 100 or (digits >= 2 and is_rounding)
    if kind == "probability" and key > Fraction(99, 100):
        return value == 1 if key == 1 else near and miss <= Fraction(1, 1000)
    if kind == "log_score":
        return near and (miss <= Fraction(1, 20) or (digits >= 3 and is_rounding))
    return near


@pytest.mark.parametrize("kind", ["probability", "real", "log_score"])
def test_decimals_near_the_key(kind):
    rng, rights = random.Random(kind), 0
    for _ in range(2000):
        key = Fraction(rng.choice([rng.randint(1, 2000), rng.randint(1975, 2000)]), 2000)
        if kind != "probability":
            key *= rng.choice([1, -1]) * Fraction(10) ** rng.randint(-5, 5)
        digits = rng.randint(1, 5)
        value = min(roundings(key * (1 + Fraction(rng.randint(-20, 20) * rng.choice([0, 1, 10]), 10_000)), digits))
        typed = f"{Decimal(value.numerator) / value.denominator:.{digits - 1}e}".replace(".", rng.choice(".,"))
        right = judge(typed, key, kind=kind, lang=rng.choice(["en", "pt"])).verdict == "right"
        assert right == is_right_by_the_book(kind, value, digits, key), (typed, key)
        rights += right
    assert 500 < rights < 1800


def test_rounding_and_writing():
    rng = random.Random(1)
    for _ in range(1500):
        key = Fraction(rng.randint(-(10**6), 10**6), rng.choice([8, 1000, rng.randint(1, 10**7)]))
        digits, lang = rng.randint(1, 7), rng.choice(["en", "pt"])
        assert round_significant(key, digits) == max(roundings(key, digits), key=abs)
        for kind in (Real(), LogScore(), Probability()):
            for text in (kind.write(key, lang), kind.write(key, lang, digits)):
                assert judge(text, key, kind=kind, lang=rng.choice(["en", "pt"])).verdict == "right", (text, key)


def random_expression(rng, depth):
    """The same expression as a student might type it, and in Python, with Python's precedence doing the work."""
    if depth == 0:
        number = rng.choice([str(rng.randint(1, 40)), f"{rng.uniform(0.1, 9):.2f}", "pi", "n"])
        return number.replace(".", rng.choice(".,")).replace("pi", rng.choice(["π", "PI", r"\pi "])), number
    (left, py_left), (right, py_right) = (random_expression(rng, rng.randrange(depth)) for _ in range(2))
    typed, python = rng.choice(
        [
            ("{0} + {1}", "{0} + {1}"), ("{0} − {1}", "{0} - {1}"), ("{0}*{1}", "{0}*{1}"),
            (r"{0} \cdot {1}", "{0}*{1}"), ("e^(1/({0}))", "exp(1/({0}))"), (r"\left({0}\right)", "({0})"),
            ("{0}/{1}", "{0}/{1}"), ("({0})({1})", "({0})*({1})"), (r"(\frac{{{0}}}{{{1}}})", "(({0})/({1}))"),
            ("-[{0}]²", "-({0})**2"), ("({0})^-1", "({0})**-1"), ("√({0})", "sqrt({0})"), ("ln({0})", "log({0})"),
        ]
    )  # fmt: skip
    return typed.format(left, right), python.format(py_left, py_right)


def test_expressions_mean_what_python_says():
    rng, checked, kind = random.Random(2), 0, Formula(("n",))
    for _ in range(400):
        typed, python = random_expression(rng, 4)
        try:
            expected = eval(python, {**vars(math), "n": 3})
        except (ValueError, ArithmeticError):
            continue
        number = Real().read(typed.replace("ln", "LN").replace("n", "(3)"), "en")
        assert float(number.value) == pytest.approx(expected, rel=1e-6, abs=1e-9), typed
        formula = kind.read(typed, "pt")
        assert judge(formula.read_as, formula.value, kind=kind, lang="pt").verdict == "right", typed
        assert kind.same(kind.load(kind.dump(formula.value)), formula.value), typed
        checked += 1
    assert checked > 300


def check_noise(rng, kind, key):
    typed, lang = "".join(rng.choices(PIECES, k=rng.choice([1, 2, 3, 4, 6, 10, 40]))), rng.choice(["en", "pt"])
    result, reading = judge(typed, key, kind=kind, lang=lang), kind.read(typed, lang)
    assert result.verdict in ("right", "blank") or result.message, typed
    if reading.value is not None and not reading.blank:
        assert kind.compare(reading, reading.value, lang).verdict == "right", typed


@pytest.mark.parametrize(("kind", "key"), FUZZED, ids=[kind.name for kind, _ in FUZZED])
def test_noise_always_gets_a_verdict(kind, key):
    rng = random.Random(3)
    for _ in range(700):
        check_noise(rng, kind, key)
