"""What each kind promises to the rest of the toolkit."""

import json
from fractions import Fraction

import msgspec
import pytest
import sympy
from sympy import Rational, exp, log, oo, pi, sqrt

from bayesdrill.answers import (
    KINDS,
    AnyKind,
    Count,
    Derivation,
    Essay,
    Example,
    Factorisation,
    Formula,
    Function,
    Kind,
    Label,
    ListOf,
    LogScore,
    Network,
    Order,
    Probability,
    Quad,
    Real,
    Reason,
    SetOf,
    judge,
    precision_note,
    typing_help,
)  # fmt: skip
from bayesdrill.answers.numerals import as_fraction, write_decimal, write_exact
from bayesdrill.answers.registry import kind_of_token, token_of
from bayesdrill.answers.untokened import kind_described

a, b, n = sympy.symbols("a b n", positive=True)
NODES = ("A", "B", "C", "E")
EXAMPLES = [
    (Probability(), Rational(3, 7)),
    (Probability(), Rational(9951, 10000)),
    (Probability(), Rational(1, 2**20000)),
    (Probability(), 1 - 1 / (1 + exp(-300))),
    (Probability(), (1 - sympy.erf(20)) / 2),
    (Real("km/h"), Rational(9, 8)),
    (Real(), exp(Rational(-1, 2)) / sqrt(2 * pi)),
    (LogScore("nats"), -1234 - log(3)),
    (LogScore(), -oo),
    (Count("cells"), 1024),
    (Count(), 8**15),
    (Count(), 7**6000),
    (Formula(("a", "b", "n")), (a + 1) / (2 * b**n) - sqrt(a / pi) * log(b) + exp(-n) * abs(a - b)),
    (Label(("yes", "no"), ("sim", "P(A | B)")), "no"),
    (SetOf(NODES), {"E", "A"}),
    (SetOf(NODES), set()),
    (SetOf(("A → B", "B → C", "x, y")), {"A → B", "x, y"}),
    (Order(("nb", "knn"), ("Naive Bayes", "k-NN")), ["knn", "nb"]),
    (Factorisation(NODES), {"A": [], "B": ["A", "E"], "C": {"B"}, "E": ()}),
    (Quad(), [True, False, False, True]),
    (ListOf(Probability(), 2), [Fraction(1, 3), Fraction(2, 3)]),
    (ListOf(Real("cm")), [1, sqrt(2), Fraction(-9, 8)]),
    (ListOf(Count(), 1), [7]),
    (ListOf(Label(("spam", "ham")), 2), ["ham", "spam"]),
    (Example(("a", "P(X=1)"), Probability()), [Rational(1, 3), Rational(1, 8)]),
    (Derivation(("A", "B", "C", "D", "E")), ["E", "A", "C"]),
    (Network(NODES), [("E", "A"), ("B", "A")]),
    (Network(NODES), []),
    (Reason(("prior", "score"), texts=("Its *prior*.", "Its $s$.")), "score"),
    (Essay(), "Two lines\nof text."),
]
each_example = pytest.mark.parametrize(("kind", "value"), EXAMPLES, ids=[kind.name for kind, _ in EXAMPLES])


def test_every_kind_has_an_example():
    assert {kind.name for kind, _ in EXAMPLES} | {"function"} == set(KINDS)


@each_example
@pytest.mark.parametrize("lang", ["en", "pt"])
def test_what_is_written_is_right(kind, value, lang):
    assert kind.in_range(key := kind.coerce(value))
    for digits in (None, 1, 2, 3, 4, 5):
        assert judge(kind.write(key, lang, digits), key, kind=kind, lang=lang).verdict == "right"
    assert judge(" \xa0\u200b", key, kind=kind, lang=lang).verdict == "blank"


@each_example
def test_values_and_kinds_survive_json(kind, value):
    key = kind.coerce(value)
    loaded = kind.load(json.loads(json.dumps(kind.dump(key))))
    assert kind.same(loaded, key) and kind.same(key, loaded)
    assert {msgspec.json.decode(msgspec.json.encode(kind), type=AnyKind)} == {kind}


@pytest.mark.parametrize("kind", [*{kind: None for kind, _ in EXAMPLES}, Function()], ids=lambda kind: kind.name)
@pytest.mark.parametrize("lang", ["en", "pt"])
def test_a_token_gives_back_what_the_student_sees(kind, lang):
    found = kind_of_token(token_of(kind))
    assert token_of(kind).isascii()
    assert type(found) is type(kind) and found.describe(lang) == kind.describe(lang)
    assert getattr(kind, "words", None) or found == kind
    assert "→" in kind.describe(lang) or kind.describe(lang).encode("cp1252")


@pytest.mark.parametrize(
    "text", ["", "the answer", "one of: a | a", "formula in 1 +", "3 things, separated by semicolons"]
)
def test_other_text_describes_nothing(text):
    assert kind_described(text) is None


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (Real(), 0.5), (Real(), "1/2"), (Real(), True), (Real(), a), (Real(), 0.5 * pi), (Formula(("a",)), b),
        (Label(NODES), "Z"), (SetOf(NODES), "AB"), (Order(NODES), {"A"}), (Quad(), "TTF"), (Quad(), "TT?F"),
        (Factorisation(NODES), {"A": "B"}), (Factorisation(NODES), {"Z": []}), (ListOf(Real(), 2), [1]), (Essay(), 1),
    ],
)  # fmt: skip
def test_an_authors_misfit_is_refused(kind, value):
    with pytest.raises((TypeError, ValueError), match=r"\w+ \w+ \w+"):
        kind.coerce(value)


@pytest.mark.parametrize(
    "value", [sympy.nan, sympy.zoo, sympy.I, log(-2), exp(-(10**300)), exp(exp(10**9)), sympy.erf(exp(10**300))]
)
def test_nothing_matches_a_recomputed_key_without_a_usable_value(value):
    kind = Real()
    assert not kind.in_range(value) and not kind.accepts(Rational(0), value, rounded=True)
    assert kind.compare(kind.read("0", "en"), value, "en").verdict == "wrong"
    with pytest.raises(ValueError):
        as_fraction(value)


def test_ranges_are_apart_from_coercion():
    assert not Probability().in_range(Probability().coerce(3))
    assert not Count().in_range(Count().coerce(Fraction(5, 2)))
    assert not Real().in_range(-oo) and not LogScore().in_range(oo)


def test_a_recomputed_key_gives_exact_forms_the_tolerance():
    reading, key = Probability().read("20/50", "en"), Rational(21, 52)
    assert Probability().compare(reading, key, "en").verdict == "wrong"
    assert Probability().compare(reading, key, "en", recomputed=True).verdict == "right"


@pytest.mark.parametrize(
    ("kind", "typed", "key", "cause"),
    [
        ("probability", "0.4", Rational(3, 7), "too_few_digits"),
        ("probability", "0.441", Rational(3, 7), "imprecise"),
        ("probability", "42.9", Rational(3, 7), "not_a_probability"),
        ("probability", "0.9", Rational(3, 7), "different"),
        ("count", "1024", 1023, "inexact_count"),
        ("count", "2.5", 3, "not_a_count"),
        ("count", "1e3 = 1005", 1000, "disagreeing_chain"),
        ("count", "1e6", 1_000_001, "too_few_digits"),
        ("formula", "0.333n", n / 3, "inexact_formula"),
    ],
)
def test_causes(kind, typed, key, cause):
    result = judge(typed, key, kind=kind)
    assert (result.verdict, result.cause) == ("wrong", cause)


@pytest.mark.parametrize(
    ("symbols", "typed", "key", "verdict"),
    [
        ("c_I c_II", r"\frac{c_{I}}{cI + c_{\text{II}}}", "c_I/(c_I + c_II)", "right"),
        ("pi e", "pi + 2e-3", "pi + 2*e - 3", "right"),
        ("pi", "3.14159", "pi", "wrong"),
        ("M d", "M x d", "M*d", "right"),
        ("x n", "2x n", "2*x*n", "right"),
        ("n k", "n ln k", "log(k**n)", "right"),
        ("alpha V", "ALFA v", "alpha*V", "right"),
        ("p", "ln p - ln(1-p)", "log(p/(1-p))", "right"),
        ("a b", "1 - 1/(1 + exp(-ab))", "1/(1 + exp(a*b))", "right"),
        ("a b", "a - b", "sqrt((a - b)**2)", "wrong"),
        ("a b", "b - a", "sqrt((a - b)**2)", "wrong"),
        ("M d", "M^d - 1", "M**d", "wrong"),
        ("M d", "M^d = d^M", "M**d", "wrong"),
        ("M d", "M^d or Md", "M**d", "wrong"),
        ("M d", "M^M^M^M^M^M", "M**d", "wrong"),
        ("M d", "M2", "2*M", "unreadable"),
        ("M d", "1/(M - M)", "M", "unreadable"),
        ("c1 c2", "c12", "2*c1", "unreadable"),
        ("Na nA", "na", "Na", "unreadable"),
    ],
)
def test_formulas(symbols, typed, key, verdict):
    names = {name: sympy.Symbol(name, positive=True) for name in symbols.split()}
    assert judge(typed, sympy.sympify(key, names), kind="formula", symbols=names).verdict == verdict


@pytest.mark.parametrize(
    ("kind", "typed", "value"),
    [
        (Label(("s", "h"), ("spam", "não spam")), "classe = Nao-Spam.", "h"),
        (Label(("s", "h"), ("spam", "não spam")), "spam = não spam", None),
        (Label(("C1", "C2")), "$C_{1}$", "C1"),
        (Label(("C1", "C2")), "c₂", "C2"),
        (Label(("-1", "+1")), "−1", "-1"),
        (Label(("12", "3")), "1-2", None),
        (Label(("=", "≠")), "“≠”", "≠"),
        (Label(("a", "A")), "A.", "A"),
        (Label(("one or both", "one", "both")), "One or both", "one or both"),
        (SetOf(NODES), "nenhum", frozenset()),
        (SetOf(NODES), r"\emptyset", frozenset()),
        (SetOf(NODES), r"MB(C) = \{A, E\}", {"A", "E"}),
        (SetOf(NODES), "A e B", {"A", "B"}),
        (SetOf(NODES), "A E B", {"A", "B", "E"}),
        (SetOf(NODES), "a, b e c", {"A", "B", "C"}),
        (SetOf(NODES), "a e b", None),
        (SetOf(NODES), "A, Z", None),
        (SetOf(NODES), "A ou B", None),
        (SetOf(("A → B", "B → C")), "A->B, b -> c", {"A → B", "B → C"}),
        (SetOf(("Wet grass", "Rain")), "wet grass rain", {"Wet grass", "Rain"}),
        (Order(NODES), "CBA", ("C", "B", "A")),
        (Order(NODES), "C-B-A", ("C", "B", "A")),
        (Order(NODES), "A > B < C", None),
        (Factorisation(NODES), r"P(A,B) = p(a)\cdot P(B \mid A)", {("A", frozenset()), ("B", frozenset("A"))}),
        (Factorisation(NODES), "P(A)P(A)", None),
        (Factorisation(NODES), "P(A,B)P(C)", None),
        (Factorisation(NODES), "P(A)+P(B)", None),
        (Quad(), "I. V; II. F; III. F; IV. V", "TFFT"),
        (Quad(), "2-V 1-F 3-V 4-F", "FTTF"),
        (Quad(), "Verdadeiro, falso, falsa e verdadeira.", "TFFT"),
        (Quad(), "(V)(F)(F)(V)", "TFFT"),
        (Quad(), "a) V b) F c) d) V", "TF?T"),
        (Quad(), "T _ F F", "T?FF"),
        (Quad(), "a) V b) F b) F d) V", None),
        (Quad(), "VVFF ou VVFV", None),
        (Quad(), "T/F T F F", None),
        (ListOf(Count(), 3), "w = [1; 2; 3].", (1, 2, 3)),
        (ListOf(Count(), 3), "(1+0); 2; (3);", (1, 2, 3)),
        (ListOf(Count(), 3), "1, 2, 3", (1, 2, 3)),
        (ListOf(Count(), 3), r"$1;\; 2;\; 3$", (1, 2, 3)),
        (ListOf(Count(), 3), "1; 2", None),
        (Essay(), "x" * 20_001, None),
        (Function(), "anything", None),
    ],
    ids=lambda given: None if isinstance(given, set | frozenset) else str(given)[:30],
)
def test_reading_words(kind, typed, value):
    assert kind.read(typed, "pt").value == value


@pytest.mark.parametrize(
    ("typed", "verdict", "entries"),
    [
        ("1; 2; 3", "right", "right right right"),
        ("1;; 3", "wrong", "right blank right"),
        ("1; 2;", "wrong", "right right blank"),
        ("1; ?; 3", "unreadable", "right unreadable right"),
        ("0; ?; 3 or 4", "wrong", "wrong unreadable wrong"),
        (";;", "blank", ""),
        ("1; 2; 3; 4", "unreadable", ""),
    ],
)
def test_list_entries_are_judged_on_their_own(typed, verdict, entries):
    result = judge(typed, [1, 2, 3], kind=ListOf(Count(), 3))
    assert (result.verdict, [entry.verdict for entry in result.entries]) == (verdict, entries.split())


def test_numerals_are_never_ambiguous():
    assert write_decimal(Fraction(123456, 100000), "pt", 4) == "1,2346"
    assert write_decimal(Fraction(-123456, 10**12), "pt", 3) == "-1,23e-7"
    assert write_decimal(Fraction(9996, 10000), "en", 3) == "1.00"
    assert [write_exact(Fraction(9, bottom), "en") for bottom in (1, 7, 8, -20)] == ["9", "9/7", "1.1250", "-0.45"]


def test_the_sheets_advice_follows_the_rules():
    assert "0,5%" in precision_note(Fraction(1, 200), "pt")
    assert "0.99" not in precision_note(Fraction(1, 100), "en", [Count()])
    assert len(typing_help([Probability(), ListOf(Probability()), Essay(), SetOf(NODES)], "en")) == 6
    assert len(typing_help([SetOf(NODES)], "en")) == 1
    assert "moeda" in " ".join(typing_help([Real()], "pt"))
    assert precision_note(Fraction(1, 100), "en").startswith("**Give an exact form")


def test_a_terminating_decimal_is_written_as_one():
    values = [Fraction(14477, 32000), Fraction(1234567891, 10**10), Fraction(1, 2048)]
    assert [Probability().write(value, "pt") for value in values] == ["0,45240625", "0,1234567891", "1/2048"]


def test_a_garbled_description_is_read_quickly_or_not_at_all():
    assert not kind_described("number, unit: " + "a" * 200).read("3 " + "a" * 199 + "b", "en").readable
    assert kind_described("number, unit: " + "a" * 1986)
    assert kind_described("number, unit: " + "a" * 1987) is None


def test_an_unknown_kind_gets_the_nearest():
    with pytest.raises(ValueError, match="Did you mean 'probability'"):
        judge("1", 1, kind="probabilty")


class Interval(Kind, frozen=True, tag="interval"):
    """A contributor's first draft."""

    name = "interval"


def test_a_new_kind_is_told_what_it_lacks():
    bounds = (Rational(1, 3), Rational(1, 2))
    assert Interval().dump(("low", "high")) == ("low", "high")
    with pytest.raises(TypeError, match="the kind interval needs `dump` and `load`"):
        Interval().dump(bounds)
    with pytest.raises(TypeError, match="holds several numbers, so it needs an `entry_kind`"):
        Interval().require_markable(bounds)
