"""A student who follows a quiz's wording gets from the LMS the mark that our judge would give."""

import html
import re
from collections import Counter
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from io import BytesIO
from random import Random

import pytest
import sympy

from bayesdrill.answers import Count, Factorisation, Formula, ListOf, LogScore, Order, Probability, Real, SetOf
from bayesdrill.answers.numerals import as_fraction
from bayesdrill.authoring.bank import built_in
from bayesdrill.authoring.drawing import Redraw
from bayesdrill.course.assignment import Assignment, Choice, Slot
from bayesdrill.course.assignment_file import read_assignment
from bayesdrill.exports.quizzes import canvas, drawing, moodle
from bayesdrill.exports.quizzes.boxes import Recaster
from bayesdrill.exports.quizzes.model import Item, Part, Pool, Quiz
from bayesdrill.render.markup import to_tex_html, to_text
from quiz_readers import read_canvas, read_moodle
from rounds import assignment_text

WRITERS = {"moodle": moodle, "canvas": canvas}
# No quiz can check an example, or a part that builds on the student's own network: see test_reasoning_in_quizzes.py.
PARTLY_MARKED = ("invent-", "network-from-")
BANK = [name for name, entry in built_in().items() if entry.topic != "programs" and not name.startswith(PARTLY_MARKED)]
VARIANTS = 1
each_target = pytest.mark.parametrize("writer", WRITERS.values(), ids=WRITERS)


def imported(writer, quiz):
    content = writer.write(quiz)
    return read_moodle(content) if writer is moodle else read_canvas(BytesIO(content))


def power_asked(wording):
    found = re.search(r"(?:Multiply by|Multiplique por) \\\(10\^\{([- \d]+)\}", wording)
    return int(found[1].replace(" ", "")) if found else 0


def decimal(value, digits):
    size = as_fraction(value)
    return Context(digits, ROUND_HALF_UP).divide(Decimal(size.numerator), Decimal(size.denominator))


def typed(kind, value, wording, lang, digits=15):
    """What goes in each of a part's boxes, by the wording above them alone."""
    if isinstance(kind, ListOf):
        return [typed(kind.entry, entry, wording, lang, digits)[0] for entry in value]
    if kind.name == "derivation":
        return typed(Order(tuple(kind.offered(lang))), kind.write(value, lang).split(", "), wording, lang)
    if isinstance(kind, SetOf | Order):
        codes = [re.search(rf"[:;] {re.escape(html.escape(kind.word(it)))}\xa0=\xa0(\d+)", wording)[1] for it in value]
        return [sum(map(int, codes)) if isinstance(kind, SetOf) else int("0" + "".join(codes))]
    if isinstance(kind, Formula):
        point = re.search(r"(?:its value for|o valor dela para) (.*?\))\. ", wording)[1].replace("{,}", ".")
        numbers = map(sympy.Rational, re.findall(r"= ([\d.]+)", point))
        value = value.subs(zip(sympy.symbols(kind.symbols, positive=True), numbers, strict=True))
        return typed(Count() if value.is_Integer else Real(), value, wording, lang, digits)
    if not kind.numeric:
        return [" ".join(kind.write(value, lang)) if kind.name == "quad" else kind.write(value, lang)]
    if value == -sympy.oo:
        return [-99999]
    return [decimal(value, 15 if isinstance(kind, Count) else digits).scaleb(power_asked(wording))]


def marks(boxes, answers):
    return [box.mark(answer) for box, answer in zip(boxes, answers, strict=True)]


def check_part(variant, asked, wording, boxes):
    kind, lang = asked.kind, variant.lang
    for digits in (15, 4, 3, 2):
        if digits > 3 or kind.accepts(kind.rounded(asked.key, digits), asked.key, rounded=True):
            assert all(right for right, _ in marks(boxes, typed(kind, asked.key, wording, lang, digits)))
    for name, value in variant.mistakes(asked).items():
        if isinstance(kind, ListOf) and len(value) != len(boxes):
            continue
        for digits in (2, 3, 15):
            results = marks(boxes, typed(kind, value, wording, lang, digits))
            assert not all(right for right, _ in results), name
        title = max(re.split(r"\$.*?\$|[*`]", variant.mistake_title(name)), key=len)
        assert any(to_text(title) in html.unescape(feedback) for _, feedback in results), name


@each_target
@pytest.mark.parametrize("lang", ["en", "pt"])
def test_the_whole_bank_is_marked_as_our_judge_would(writer, lang, tmp_path, monkeypatch):
    problems = {}

    class Watched(drawing.ItemMaker):
        def item(self):
            item = super().item()
            problems.setdefault(self.problem.number, []).append(self.problem)
            return item

    monkeypatch.setattr(drawing, "ItemMaker", Watched)
    monkeypatch.setattr("bayesdrill.basics.parallel.usable_cores", lambda: 1)
    source = tmp_path / "bank.toml"
    tables = [f'id = "{name}"\npoints = 7' for name in BANK]
    source.write_text(assignment_text(tables, f'language = "{lang}"\nhints = true'), encoding="utf-8")
    quiz = drawing.draw_quiz(read_assignment(source), source, writer.TARGET, VARIANTS, f"{writer.TARGET.name} {lang}")
    assert not any("left" in remark for remark in quiz.remarks)
    pools = imported(writer, quiz)
    assert len(pools) == len(BANK)
    for number, pool in enumerate(pools, 1):
        for problem, exercise in zip(problems[number], pool, strict=True):
            variant = problem.variant
            assert exercise.solution and "<svg" not in exercise.text + exercise.solution
            assert ("<img" in exercise.text) >= ('"Figure"' in variant.statement())
            assert all(png.startswith(b"\x89PNG") for png in exercise.images.values())
            assert sum(box.points for box in exercise.boxes) == 7
            assert len({box.width for box in exercise.boxes if box.kind == "number"}) <= 1
            for asked, (wording, boxes) in zip(variant.questions, exercise.parts, strict=True):
                share = problem.points[asked.letter] / len(boxes)
                assert all(abs(box.points - share) <= Fraction(1, 10**4) for box in boxes)
                if asked.kind.name != "essay":
                    check_part(variant, asked, wording, boxes)


def exported(writer, cases, tolerance=Fraction(1, 100), lang="en"):
    """The wording and the boxes for each (kind, key, mistakes), read back from a file."""
    recaster = Recaster(writer.TARGET, tolerance, lang, Random(1), str)
    recasts = [recaster.recast(*case) for case in cases]
    parts = [
        Part(f"a{n}", to_tex_html(it.instruction or "?"), it.boxes, Fraction(1), "") for n, it in enumerate(recasts)
    ]
    slot = Slot((Choice("own"),), len(parts))
    points = Fraction(len(parts))
    item = Item(title="Own", statement="<p>Own</p>", parts=tuple(parts), points=points, figures={}, remarks=())
    pool = Pool(1, slot, (item,))
    ((exercise,),) = imported(writer, Quiz(Assignment(title="Quiz", slots=(slot,)), "0", "", (pool,), ()))
    return exercise.parts


def awkward_keys(rng):
    rational = sympy.Rational
    probabilities = ["1", "0", "1/6", "0.995", "0.99", "0.9996", "0.125", "0.0105", "0.00995", "1e-5", "3.7e-320"]
    yield from ((Probability(), rational(key)) for key in probabilities)
    yield from ((LogScore(), rational(key)) for key in ["-123.456", "-4.96", "-1234.5", "-0.0007", "-14.5"])
    yield Real(), sympy.sqrt(2) * 10**120
    for _ in range(25):
        yield Probability(), rational(rng.randint(1, 999), 1000 + rng.randrange(10 ** rng.randint(0, 7)))
        yield Real(), rational(rng.randint(-(10**5), 10**5), 7) * rational(10) ** rng.randint(-12, 6)


@each_target
@pytest.mark.parametrize("tolerance", [Fraction(0), Fraction(1, 100), Fraction(1, 10)])
def test_an_interval_is_our_rule(writer, tolerance):
    keys = list(awkward_keys(Random(7)))
    parts = exported(writer, [(kind, key, {}) for kind, key in keys], tolerance)
    edges = [1 + side * tolerance * share for side in (1, -1) for share in (1, Fraction(1, 30), Fraction(11, 10))]
    for (kind, key), (wording, (box,)) in zip(keys, parts, strict=True):
        for factor in (1, *edges, Fraction(97, 100), Fraction(1002, 1000), Fraction(5, 4), 0):
            for digits in (2, 3, 4, 8):
                answer = decimal(key * factor, digits)
                ours = kind.accepts(sympy.Rational(Fraction(answer)), key, rounded=True, tolerance=tolerance)
                in_box = answer.scaleb(power_asked(wording))
                if ours != box.mark(in_box)[0]:
                    # It may only be lenient, and only by what its own rounding cannot see.
                    assert not ours, (kind, key, answer)
                    blur = Decimal("1e-4") * (writer is canvas) + abs(in_box) * Decimal("1e-8")
                    ends = [end for span, right, _ in box.answers if right for end in span]
                    assert min(abs(in_box - end) for end in ends) <= blur, (kind, key, answer)


@each_target
@pytest.mark.parametrize(
    ("kind", "key", "right", "wrong"),
    [
        (Count(), 1000, ["1000"], ["999", "1001", "1000.4"]),
        (Count(), 8**15, [8**15, "3.52e13", "3.518e13"], ["3.5e13", "3.53e13"]),
        (Count(), 10**30, ["1e30"], ["9.99e29", "1.01e30"]),
        (Count(), 1235000, ["1235000", "1.23e6", "1.24e6"], ["1.22e6", "1.25e6"]),
        (Probability(), sympy.Rational(1, 6), ["0.17", "0.167", "0.165"], ["0.169", "0.16", "0.2"]),
        (Probability(), sympy.Rational(995, 1000), ["0.996", "0.994"], ["0.99", "1", "0.9962"]),
        (Probability(), 1, ["1"], ["0.9999"]),
        (LogScore(), sympy.Rational("-123.456"), ["-123.5", "-123"], ["-123.3", "-120"]),
        (LogScore(), -sympy.oo, ["-99999"], ["0"]),
    ],
)
def test_the_narrower_rules(writer, kind, key, right, wrong):
    ((wording, (box,)),) = exported(writer, [(kind, sympy.S(key), {})])
    verdicts = [box.mark(Decimal(answer).scaleb(power_asked(wording)))[0] for answer in right + wrong]
    assert verdicts == [True] * len(right) + [False] * len(wrong)


def test_a_mistake_that_canvas_rounds_to_the_key_refuses_the_variant():
    case = (Probability(), sympy.S(0), {"tiny": sympy.Rational(1, 10**6)})
    assert exported(moodle, [case])[0][1][0].mark("0.000001") == (False, "tiny")
    with pytest.raises(Redraw, match="Canvas would accept the mistake tiny"):
        exported(canvas, [case])


def test_mistakes_with_nearly_the_same_value_are_all_named():
    mistakes = {"first": sympy.Rational("0.97"), "second": sympy.Rational("0.974")}
    ((_, (box,)),) = exported(moodle, [(Probability(), sympy.Rational(1, 4), mistakes)])
    assert box.mark("0.974") == box.mark("0.97") == (False, "firstsecond")


def test_a_list_has_one_scale_so_that_it_does_not_tell_which_entry_is_larger():
    keys = (sympy.Rational(1, 3), sympy.Rational(1, 30000))
    (first, _), (second, _) = exported(canvas, [(ListOf(Probability()), order, {}) for order in (keys, keys[::-1])])
    assert first == second and power_asked(first) == 6


@each_target
@pytest.mark.parametrize("lang", ["en", "pt"])
def test_orders_sets_and_formulas_of_probabilities(writer, lang):
    p, q = sympy.symbols("p q", positive=True)
    cases = [
        (Order(("A", "B", "C")), ("C", "A", "B"), {"reversed": ("B", "A", "C")}),
        (SetOf(("A", "B", "C")), frozenset(), {"all": frozenset("ABC")}),
        (Formula(("p", "q")), -sympy.log(1 - p) * q, {"swapped": -sympy.log(1 - q) * p}),
    ]
    for (kind, key, mistakes), (wording, boxes) in zip(cases, exported(writer, cases, lang=lang), strict=True):
        assert marks(boxes, typed(kind, key, wording, lang, 3)) == [(True, "")]
        for name, value in mistakes.items():
            ((right, feedback),) = marks(boxes, typed(kind, value, wording, lang, 3))
            assert not right and name in feedback


def test_neither_place_nor_length_tells_the_right_factorisation():
    kind = Factorisation(tuple("ABCDE"))
    key = kind.coerce({"A": [], "B": ["A"], "C": ["A"], "D": ["B", "C"], "E": ["D"]})
    mistake = kind.coerce({"A": ["B", "C"], "B": ["D"], "C": ["D"], "D": ["E"], "E": []})
    rng, places, ranks = Random(3), Counter(), Counter()
    for _ in range(160):
        options = list(kind.quiz_form(key, [mistake], "en", rng).texts)
        assert len(set(options)) == 8 and mistake in options
        places[options.index(key)] += 1
        ranks[sorted(options, key=lambda option: len(kind.write(option, "en"))).index(key)] += 1
    assert max(places.values()) < 40 and max(ranks.values()) < 40
