"""The page's warning against the grader's own reading, over the typed-answer cases and generated ones."""

import json
import random
from pathlib import Path

import pytest

from bayesdrill.answers import Count, Factorisation, Formula, LogScore, Order, Probability, Real
from bayesdrill.answers.answer_file import parse_answer_file
from bayesdrill.answers.page_check import as_json, page_tables
from bayesdrill.render.pages import asset

pytestmark = pytest.mark.slow

CASES = (Path(__file__).parents[2] / "cases" / "typed-answers.jsonl").read_text(encoding="utf-8").strip().split("\n")
NUMBERS = {"probability": Probability(), "real": Real(), "count": Count(), "log_score": LogScore()}
ARITHMETIC = [
    "3/7", "0.429", "0,429", "42.9%", "(2+1)/(5+2)", "7.81e-10", "2,5 x 10^-3", "1.234", "1,234", "1 234,5", "8^15",
    "-1.234", "exp(-1/2)/sqrt(2pi)", "ln 2 + log2(8)", "P(A|B) = 6/14 ≈ 0.43", r"\frac{3}{7}", "1 1/2", "2·10⁻³",
    "3/7 (0.43)", "R$ 1.234,50", "12 cm", "38 pares", "I got 0.25 (by Bayes)", "0.3 or 0.7", "9.099×10 −1", "1024",
    "0.3, because it is", "3/7 # sure", "Answer: 1/2", "(1/2).(3/5)", "√2/3", "1.000", "2x10-3", "-inf",
]  # fmt: skip
QUESTIONS = [
    *((kind, ARITHMETIC) for kind in (*NUMBERS.values(), Real("cm"), Real("R$"))),
    (Formula(("c_m", "c_f", "alpha", "e")), ["c_f/(c_f + c_m)", "t = 1 - cm/(cm+cf)", "2α^e", "ln alfa x 2", "2e-3"]),
    (Order(("A", "B", "C", "Naive Bayes")), ["A, B, C", "C → A → B", "naive bayes and a", "none", "the order is B A"]),
    (Factorisation(("A", "B", "C")), ["P(A) P(B|A) P(C|A,B)", "P(A,B) = P(A)·P(B|A)", "Pr[A] or P(B)"]),
]
SLIPS = [
    *"0123456789", *"+-*/^()[].,;:=%| _?<'", *"OlxeEdk", *"×−²½√π≈±é\u00a0\u200b$\\{}#", " mil", "not ", " so ", " is ",
    " or ", " e ", "ln", "000", " because ", "sqrt", " pairs", "...",
]  # fmt: skip
EXAMINE = "(texts) => texts.map(([text, check]) => reading.examine(text, check))"


def mistyped(rng, text):
    """With a few characters dropped, put in or replaced, or cut short."""
    for _ in range(rng.choice([0, 1, 1, 1, 2, 3])):
        place = rng.randint(0, len(text))
        rest = rng.choice([text[place:], text[place:], text[place + 1 :], ""])
        text = text[:place] + rng.choice(["", rng.choice(SLIPS), rng.choice(SLIPS)]) + rest
    return text


def written_cases(lang):
    for case in map(json.loads, CASES):
        kind = Formula(tuple(case["symbols"])) if case["kind"] == "formula" else NUMBERS.get(case["kind"])
        if kind and case["lang"] == lang:
            yield kind, case["typed"].replace("\n", " ")  # as a box of one line takes it


def generated_cases(lang, count=5000):
    rng = random.Random(lang)
    for kind, examples in rng.choices(QUESTIONS, k=count):
        yield kind, mistyped(rng, rng.choice(examples))


def examined(page, lang, cases):
    """What the page finds in each."""
    page.goto("about:blank")
    tables = as_json(page_tables(lang)).replace("<", r"\u003c")
    page.set_content(f'<script type="application/json" id="reading">{tables}</script>')
    page.add_script_tag(content=asset("reading.js"))
    checks = {kind: as_json(kind.page_check(lang)) for kind in {kind for kind, _ in cases}}
    return page.evaluate(f"(json) => ({EXAMINE})(JSON.parse(json))", json.dumps([(t, checks[k]) for k, t in cases]))


def tally(page, lang, cases):
    """The texts that the grader cannot read, those of them that the page misses, and its false alarms."""
    unreadable, missed, false_alarms = [], [], []
    for (kind, text), finding in zip(cases, examined(page, lang, cases), strict=True):
        reading = kind.read(parse_answer_file(f"1a: {text}").answers["1a"].text, lang)
        if not (reading.readable or reading.blank):
            unreadable.append(text)
            missed += [] if "fault" in finding else [(kind.name, text, reading.cause)]
        elif "fault" in finding:
            false_alarms.append((kind.name, text, finding))
    return unreadable, missed, false_alarms


@pytest.mark.parametrize("lang", ["en", "pt"])
@pytest.mark.parametrize("source", [written_cases, generated_cases])
def test_it_marks_nearly_all_that_is_unreadable_and_nothing_else(page, source, lang):
    unreadable, missed, false_alarms = tally(page, lang, list(source(lang)))
    assert not false_alarms
    assert len(unreadable) > 15
    assert len(missed) <= 0.05 * len(unreadable), missed


@pytest.mark.parametrize(
    ("kind", "lang", "typed", "finding"),
    [
        (Real(), "en", "0.3.4", ("fault", '"0.3.4" is not a number')),
        (Real(), "pt", "3/", ("fault", "A expressão está incompleta")),
        (Count(), "en", "1O24", ("fault", '"O24" is not understood')),
        (Real(), "pt", "1.234", ("fault", "pode significar 1,2340 ou 1234")),
        (Real(), "en", "1.234", ("note", "1.234 is read as a decimal, not as 1234")),
        (Count(), "en", "1.234", ("note", "1.234 is read as 1234")),
        (Real(), "en", "1 1/2", ("note", "read as 1 + 1/2")),
        (Probability(), "en", "0.3 or 0.7", ("warning", "more than one answer")),
        (Probability(), "en", "42.9", ("warning", "needs its % sign")),
        (Probability(), "pt", "0,007", ("note", "três algarismos")),
    ],
)
def test_what_it_says(page, kind, lang, typed, finding):
    sort, words = finding
    assert words in examined(page, lang, [(kind, typed)])[0][sort]
