"""What typed numbers mean, with no key in sight."""

import subprocess
import sys

import pytest
import sympy
from sympy import E, Rational, log, oo, pi, sqrt

from bayesdrill.answers import Count, LogScore, Probability, Real

SPELLINGS = {
    Rational(3, 7): [
        "3 / 7", "3⁄7", "³⁄₇", "3÷7", r"$\dfrac{3}{7}$", r"\(\frac37\)", r"\boxed{\frac{3}{7}}", "300/7%", "`3/7`",
        "P(Y=1|X=0)=3/7≈0,43.", r"P(\text{spam}\mid x) = 3/7", "P(A|B) = P(B|A)P(A)/P(B) = 3/7", "3/7 = P(A|B)",
        "3/7 (≈ 0,43)", "3/7 == 0.43", "3/7 ~= 0.43 (approx.)", "Resposta: 3/7", r"\hat{\theta} = 3/7", "p̂ = 3/7",
        "t* = 3/7", "1 - P(A) = 3/7", "P(A or B) = 3/7", "P(não|x) = 3/7", "e = 3/7", "\u200b3/7\xa0", "３/７", "3/7;",
    ],
    Rational(3, 2): ["1 1/2", "1½", "1 ½", r"1\frac{1}{2}", "150 %", "150 por cento", "1,5", "+1.5", "(1/2)3"],
    Rational(-3, 2): ["-1 1/2", "−1,5", "–1.5", "- 1.5", "menos 1,5"],
    Rational(1, 400): [
        "2,5e-3", "2.5 E-3", "2,5x10-3", "2.5 × 10⁻³", "2,5.10^-3", "2.5*10**(-3)", r"2{,}5\cdot10^{-3}", "25e-04",
        ",0025", "0.25%", r"0.25\%", "aprox. 0,0025", "≅ 0.0025", "0.0025…", "2.5 X 10^⁻³", "0.0025 (0.25%)",
    ],
    Rational(3, 10): ["1/2 x 3/5", "0,5x0,6", "(0.5)(0.6)", "[1/2]·{3/5}", "0,5 . 0,6", "50% * 0.6"],
    Rational(512): ["2^3^2", "2⁹", "2ˆ9", "2**9", "-(-2)^9"],
    Rational(1, 3): ["33 1/3%", "1/3 = 0,333...", "0.33 ≈ 1/3"],
    log(2): ["ln2", "LN 2", r"\ln 2", "log(2)", r"\log_e 2", "-ln 2^-1"],
    log(100): ["log100", "2ln10"],
    Rational(3): ["log2(8)", "log₂ 8", r"\log_{2}8", "log10 1000", r"\sqrt[3]{27}", "∛27", "ln 8/ln 2", "raiz de 9"],
    1 / sqrt(2 * pi): ["1/√(2π)", "1/√2π", "(2PI)^(-1/2)", r"\frac{1}{\sqrt{2\pi}}", "exp(-1/2 ln 2π)"],
    E**-2: ["e⁻²", "E^-2", r"\mathrm{e}^{-2}", r"\exp\left(-2\right)", "1/e^2"],
    Rational(0): ["ln2 + ln3 - ln6", "exp(-inf)", "sqrt(2)^2 - 2", "-0"],
    -oo: ["-inf", "−∞", r"-\infty", "-Infinity", "-oo", "ln 0", "ln(0) + ln(1/2)"],
}  # fmt: skip

UNREADABLE = {
    "syntax": ["3/", "(3]", "3/7 =", "=", "...", "2^", "1 +* 2", "sqrt", "0.3 or", "50%%"],
    "bad_number": ["0, 43", "1,23,456", "12.34.5", "1,234.567,8", "0.123.456", "1234 567", "1,23.5"],
    "no_operator": ["0.3 0.7", "1 2", "1 3/2", "1e5e5", "1 2 = 0.3"],
    "unknown_name": ["not 0.3", "0.3 because", "12 kg", "p > 0.3", "p ≠ 0.3", "0.7 maybe = 0.3", "np.log(2)", "1_000"],
    "unknown_sign": ["0.3 ± 0.1", "5!", "0,(3)", "3:7", "?", "log(8, 2)", "<0.3", "0.3\x00"],
    "no_answer": ["nan", "I don't know", "3/7 = não sei"],
    "undefined": ["0/0", "1/ln1", "inf-inf", "sqrt(-1)", "ln(-1)", "0^-1", "(-8)^(1/3)", "0*inf", "1/(sqrt(2)^2-2)"],
    "too_large": ["10^10000", "1e99999999999", "1e-10001", "exp(exp(exp(9)))", "pi^9^9", "1.0001^(10^9)", "2^2^2^2^2"],
    "too_deep": ["(" * 31 + "1" + ")" * 31, "-" * 400 + "1", "1^" * 200 + "1", "√" * 300 + "1"],
    "too_long": ["1+" * 250 + "1"],
    "ambiguous": ["1 200/300"],
}  # fmt: skip


@pytest.mark.parametrize(("typed", "value"), [(typed, value) for value, all_ in SPELLINGS.items() for typed in all_])
def test_spelling(typed, value):
    for lang in ("en", "pt"):
        reading = Real().read(typed, lang)
        assert reading.value == value or abs((reading.value - value).evalf(70)) < 1e-55, reading


@pytest.mark.parametrize(("typed", "cause"), [(typed, cause) for cause, all_ in UNREADABLE.items() for typed in all_])
def test_unreadable(typed, cause):
    english, portuguese = (Real().read(typed, lang) for lang in ("en", "pt"))
    assert (english.readable, english.value, english.cause) == (False, None, cause)
    assert english.message != portuguese.message


@pytest.mark.parametrize("typed", ["(" * 30 + "1" + ")" * 30, "1+" * 249 + "10", "10^9999", "1e-9999", "1^(10^9999)"])
def test_just_inside_the_limits(typed):
    assert Real().read(typed, "en").value > 0


@pytest.mark.parametrize("typed", ["0.3 or 0.7", "0,3 e 0,7", "0.3; 0.7", "0.3, 0.7", "p=.3 OU p=.7", "0.3 = 0.7"])
def test_a_hedge_is_readable_and_has_no_value(typed):
    reading = Probability().read(typed, "pt")
    assert reading.readable and reading.value is None and "0,7" in reading.read_as and reading.message


@pytest.mark.parametrize(
    ("kind", "lang", "typed", "value"),
    [
        (Probability(), "en", "1,234", Rational("1.234")),
        (Real(), "en", "1,234%", Rational("0.01234")),
        (Real(), "en", "1,234 x 10^3", 1234),
        (Real(), "en", "exp(0) * -1,234", Rational("-1.234")),
        (Real(), "en", "5000 - 1,234", None),
        (LogScore(), "pt", "-1.234", Rational("-1.234")),
        (Real(), "pt", "1234.567", Rational("1234.567")),
        (Real(), "pt", "2.10^3", None),
        (Count(), "en", "35\\,184", 35184),
        (Count(), "pt", "1,000", None),
        (Count(), "pt", "3.518e13", 3518 * 10**10),
        (Count(), "en", "2x10-1", 19),
        (Count(), "en", "8¹⁵", 8**15),
        (Count("células"), "pt", "100 CELULAS", 100),
        (Count("cells"), "en", "1 cell", 1),
        (Real("cm²"), "en", r"12\,\text{cm}^2", 12),
        (Real("cm²"), "en", "σ² = 24/2 cm2 = 12cm²", 12),
        (Real("m"), "en", "12 cm", None),
        (Real("kg"), "en", "$12", None),
        (Real("%"), "en", "12%", 12),
        (Real("R$"), "pt", "-R$ 1.234,50", Rational("-1234.5")),
        (Real("R$"), "pt", "5 reais", 5),
        (Real("$"), "en", "$10/4 = $2.50", Rational(5, 2)),
    ],
)
def test_marks_and_units(kind, lang, typed, value):
    assert kind.read(typed, lang).value == value


def test_an_ambiguous_number_shows_both_readings():
    assert "1,2340 ou 1234" in Real().read("1.234", "pt").message


def test_a_chain_gives_its_exact_member():
    reading = Probability().read("0.43 ≈ 3/7", "en")
    assert (reading.value, reading.rounded) == (Rational(3, 7), False)


def test_closed_forms_are_kept_only_where_sympy_is_safe():
    assert Real().read("exp(-1/2)/sqrt(2pi)", "en").value == sympy.exp(Rational(-1, 2)) / sqrt(2 * pi)
    for typed in ("12^0.123456789", "exp(0.123456789 ln 12)", "sqrt(10^999 + 7)"):
        assert Real().read(typed, "en").value.is_Rational


def test_judging_a_rational_loads_no_heavy_library():
    program = (
        "import sys, fractions; from bayesdrill.answers import judge; assert 'lark' not in sys.modules;"
        "assert judge('P = 3/7 = 0.43', fractions.Fraction(3, 7), kind='probability').verdict == 'right';"
        "assert not {'sympy', 'mpmath', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
