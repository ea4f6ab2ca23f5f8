"""Draws that would make a sheet odd or too easy, and wording that would not survive as plain text."""

import re
from random import Random

import pytest

from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.marking.marker import mark_variant
from bayesdrill.render.sheets.text import variant_text
from drawn_exercises import drawn


def variant(exercise, lang):
    return Recipe(find(exercise)).draw(Random(0), lang)


@pytest.mark.parametrize("exercise", ["posterior-given", "duplicated-feature"])
def test_signs_differ_and_are_uncommon_in_the_second_class(exercise):
    for it in drawn(exercise, 40):
        assert len(set(it.rates)) == len(it.rates)
        assert all(low < min(high, 0.4) for high, low in it.rates)


def test_a_gibbs_step_needs_a_complement_and_a_close_comparison():
    for it in drawn("gibbs-step", 40):
        assert it.state["G"] != it.state["H"]
        assert 0.02 < abs(it.chance - it.uniform) < 0.12
        assert 0 < it.uniform < 1


def test_the_new_text_is_not_a_training_text():
    for it in drawn("bernoulli-text", 40):
        assert sorted(it.query) not in [sorted(document) for document, _ in it.corpus]


def test_full_recall_leaves_some_negatives_out():
    assert all(0 < it.full_recall < 1 for it in drawn("roc-auc", 40))


@pytest.mark.parametrize("exercise", ["enumeration", "gibbs-step", "likelihood-weighting", "variable-elimination"])
@pytest.mark.parametrize(("lang", "shaded"), [("en", "Shaded"), ("pt", "Em cinza")])
def test_a_network_in_words_names_its_shaded_nodes(exercise, lang, shaded):
    assert re.search(rf"→ \w\. {shaded}: \w", variant_text(variant(exercise, lang)))


@pytest.mark.parametrize("exercise", ["bayes-risk", "error-tradeoff", "posterior-risk", "reject-option"])
@pytest.mark.parametrize(("lang", "sign"), [("en", "$"), ("pt", "R$ ")])
def test_a_loss_may_be_typed_with_its_currency(exercise, lang, sign):
    sheet = variant(exercise, lang)
    amounts = [asked for asked in sheet.questions if getattr(asked.kind, "unit", "")]
    typed = {asked.letter: sign + asked.kind.write(asked.key, lang, 4) for asked in amounts}
    marks = mark_variant(sheet, typed)
    assert typed
    assert all(marks[letter].credit == 1 for letter in typed)


@pytest.mark.parametrize("exercise", ["discretise", "full-vs-diagonal"])
def test_two_models_agree_for_some_students_and_disagree_for_others(exercise):
    disagreements = sum(len(set(it.decisions)) == 2 for it in drawn(exercise, 40))
    assert 12 <= disagreements <= 28


def shape(exercise):
    """The same for graphs that differ only in their letters."""
    dag = exercise.network.dag
    return tuple(
        sorted((len(dag.parents[node]), len(dag.children[node]), node == exercise.query) for node in dag.nodes)
    )


@pytest.mark.parametrize("exercise", ["enumeration", "explaining-away"])
def test_graphs_differ_between_students(exercise):
    draws = drawn(exercise, 40)
    assert len({repr(it.parents) for it in draws}) >= 10
    assert len(set(map(shape, draws))) >= 3


@pytest.mark.parametrize(
    ("lang", "story", "unit"),
    [("en", "fishing", "cm"), ("pt", "fishing", "centímetros"), ("en", "clinic", "minutes"), ("pt", "clinic", "min")],
)
def test_a_measurement_may_be_typed_with_its_unit(lang, story, unit):
    sheet = Recipe(find("two-step-sampling"), givens={"story": story}).draw(Random(0), lang)
    (asked,) = (asked for asked in sheet.questions if asked.name == "measurements")
    typed = "; ".join(f"{asked.kind.entry.write(length, lang)} {unit}" for length in asked.key)
    assert mark_variant(sheet, {asked.letter: typed})[asked.letter].credit == 1
