"""The built-in open questions: each scenario has its own model answer, and a rubric that adds up."""

import re
from functools import cache
from random import Random

import pytest

from bayesdrill.authoring.bank import built_in
from bayesdrill.authoring.variant import Recipe, Variant
from bayesdrill.basics.language import LANGUAGES
from bayesdrill.render.markup import to_html, to_text, to_typst

QUESTIONS = [name for name, entry in built_in().items() if entry.topic == "discussion"]
LENGTH = re.compile(r"(\d+) (?:to|a) (\d+)\s+(?:words|palavras)")
SHARE = re.compile(r"^- \*\*(\d+)%\*\* ", re.MULTILINE)


@cache
def drawn(name):
    rng, recipe = Random(name), Recipe(built_in()[name])
    return [recipe.draw(rng, "en").exercise for _ in range(120)]


def scenarios(name, lang):
    """One variant for each combination of the words that choose a story or a case."""
    by_words = {
        tuple(each.given(field) for field, kind in each.fields.items() if kind is str): each for each in drawn(name)
    }
    return [Variant(built_in()[name], exercise, lang) for exercise in by_words.values()]


def test_there_are_eight():
    assert len(QUESTIONS) == 8
    assert {built_in()[name].exercise.kind for name in QUESTIONS} == {"open"}


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", QUESTIONS)
def test_every_scenario_is_whole(name, lang):
    variants = scenarios(name, lang)
    assert len({variant.exercise.story for variant in variants}) >= 3
    assert len({variant.statement() for variant in variants}) == len(variants)
    for variant in variants:
        (question,) = variant.questions
        solution, rubric = variant.solution(question), variant.rubric(question)
        for text in (variant.statement(), variant.ask(question), *variant.hints(question), solution, rubric):
            assert to_html(text)
            assert to_typst(text)
        assert variant.hints(question)
        assert sum(map(int, SHARE.findall(rubric))) == 100
        assert to_html(rubric).count("<li>") == len(SHARE.findall(rubric))
        least, most = map(int, LENGTH.search(variant.ask(question)).groups())
        prose = re.findall(r"\S*\w\S*", to_text(solution))
        assert 0.8 * least <= len(prose) <= 1.1 * most, "the model answer should be as long as the sheet asks"


@pytest.mark.parametrize("name", QUESTIONS)
def test_both_languages_share_out_the_marks_alike(name):
    en, pt = ([SHARE.findall(v.rubric(v.questions[0])) for v in scenarios(name, lang)] for lang in LANGUAGES)
    assert en == pt


def test_no_proposal_fills_the_histogram():
    for q in drawn("why-histograms-fail"):
        gain = {"more_data": 100, "fewer_bins": 2**q.dimensions, "sparse_table": 1}[q.proposal]
        assert float(q.per_cell_afterwards) == pytest.approx(gain * q.points / q.bins**q.dimensions, abs=0)
        assert q.per_cell_afterwards < 0.05


def test_the_copies_keep_the_class_and_cross_the_threshold():
    for q in drawn("wrong-but-useful"):
        odds = float(q.rates[0] / q.rates[1])
        assert (float(q.truth), float(q.naive)) == pytest.approx((odds / (1 + odds), 1 / (1 + odds**-q.copies)))
        assert 0.5 < q.truth < q.cut < q.naive


def test_map_is_optimal_just_where_the_model_answer_says():
    grid = [(a, b, 20 - a - b) for a in range(21) for b in range(21 - a)]
    for q in drawn("when-map-suffices"):
        risks = {p: [sum(loss * share for loss, share in zip(row, p, strict=True)) for row in q.loss] for p in grid}
        always = all(risk[p.index(max(p))] == min(risk) for p, risk in risks.items())
        assert always == (q.surcharge_on == "every_action")
        assert q.risks.index(min(q.risks)) == (0 if always else 2)


def test_parameters_are_counted_for_the_right_family():
    for q in drawn("choose-variant"):
        d = q.columns
        per_class = {"news": d - 1, "checklist": d, "seeds": 2 * d, "insurer": 2 * d + q.categories - 1}[q.story]
        assert q.parameters == q.classes * (per_class + 1) - 1


def test_either_detector_can_be_the_cheaper():
    questions = drawn("choose-metric")
    for q in questions:
        b_pays = q.miss_cost * (q.found[1] - q.found[0]) > q.false_alarms[1] - q.false_alarms[0]
        assert q.cheaper == "AB"[b_pays]
    assert 0.3 < sum(q.cheaper == "A" for q in questions) / len(questions) < 0.7


def test_each_network_calls_for_the_method_of_its_model_answer():
    for q in drawn("sample-or-enumerate"):
        assert (q.terms, q.samples) == (2 ** (q.hidden + 1), q.wanted * q.rarity)
        assert q.terms < 10**4 if q.story == "boiler" else q.terms > 10**30
        assert q.samples < 10**5 if q.story == "epidemic" else q.samples > 10**9
