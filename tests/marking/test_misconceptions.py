"""A false step, or a misconception that runs through several parts of the bank, is named and costs once.

The answers are worked here with floats, without the engine.
"""

from itertools import product
from math import exp, pi, prod, sqrt
from random import Random

import pytest

from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.marking.defects import typed_key
from bayesdrill.marking.marker import mark_variant


def drawn(exercise, seed=0, **givens):
    return Recipe(find(exercise), givens=givens).draw(Random(seed), "en")


def written(answer):
    if isinstance(answer, list):
        return "; ".join(map(written, answer))
    return str(answer) if isinstance(answer, str | int) else f"{float(answer):.4g}"


def charged(variant, **answers):
    """The mistakes that are named in each part that loses points."""
    marks = mark_variant(variant, {part: written(answer) for part, answer in answers.items()}, trusted=True)
    return {part: marks[part].mistakes for part in answers if marks[part].credit < 1}


def with_step(variant, step):
    proof = variant.questions[0]
    return proof.kind.write([*proof.key[:-1], step], "en")


COSTS = {"false_alarm": 40, "miss": 170, "posterior": "0.3"}
PLANE = {"target": 1, "means": [[5, 2], [1, 3]], "variances": [2, 3], "covariance": 1}
DENSITIES = {"prior": "0.2", "densities": ["0.3", "0.2"]}
RISKS = {"chances": ["0.2", "0.3", "0.5"], "risks": [[3, 9], [20, 7], [11, 25]], "changed": 2}
NETWORK = {"size": 6, "edge": [1, 5]}


@pytest.mark.parametrize(
    ("exercise", "givens", "step", "later"),
    [
        ("derive-threshold", COSTS, "costs_swapped", [170 / 210, "wait"]),
        ("derive-threshold", COSTS, "raw_ratio", [40 / 170, "act"]),
        ("derive-threshold", COSTS, "likelier_state", [0.5, "wait"]),
        ("derive-linear-boundary", PLANE, "sign_flipped", [[-2.6, 1.2]]),
        ("derive-linear-boundary", PLANE | {"means": [[1, 2], [4, 6]]}, "sign_flipped", [[1, 1]]),
        ("derive-linear-boundary", PLANE, "not_inverted", [[7, 1]]),
        ("derive-decision-rule", DENSITIES, "priors_upside_down", [0.25]),
        ("derive-decision-rule", DENSITIES, "bayes_inverted", [0.25]),
        ("derive-decision-rule", DENSITIES, "priors_cancelled", [1]),
        ("derive-decision-rule", DENSITIES, "likelihood_decides", [1]),
        ("derive-pointwise-rule", RISKS, "plain_sum", [21, 34]),
        ("derive-parameter-count", NETWORK, "one_too_many", [64, 56]),
        ("derive-parameter-count", NETWORK, "two_in_a_row", [126, 110]),
        ("derive-parameter-count", NETWORK, "all_are_parents", [192, 176]),
        ("derive-parameter-count", NETWORK, "rows_doubled", [30, 28]),
        ("derive-parameter-count", NETWORK, "tables_multiplied", [2**15, 2**14]),
    ],
)
def test_what_follows_from_a_false_step_is_not_charged_again(exercise, givens, step, later):
    variant = drawn(exercise, false_steps=[step], **givens)
    answers = dict(zip("bc", later, strict=False))
    assert charged(variant, a=with_step(variant, step), **answers) == {"a": (step,)}
    assert list(charged(variant, a=typed_key(variant)["a"], **answers)) == ["b"]


def test_a_false_step_excuses_only_what_it_leads_to():
    variant = drawn("derive-threshold", false_steps=["raw_ratio"], **COSTS)
    assert list(charged(variant, a=with_step(variant, "raw_ratio"), b=170 / 210)) == ["a", "b"]
    assert charged(variant, b=40 / 210) == {}


def test_two_false_steps_are_followed_together():
    variant = drawn("derive-linear-boundary", false_steps=["not_inverted", "sign_flipped"], **PLANE)
    proof = variant.questions[0].kind.write(["bayes", "not_inverted", "sign_flipped"], "en")
    assert list(charged(variant, a=proof, b=[-7, -1])) == ["a"]


@pytest.mark.parametrize("mistake", ["no_prior", "root_lost"])
def test_one_wrong_formula_for_both_gaussian_models(mistake):
    variant = drawn("full-vs-diagonal", seed=1)
    given = variant.exercise
    priors = (1, 1) if mistake == "no_prior" else (given.prior, 1 - given.prior)
    power = 1 if mistake == "root_lost" else 0.5

    def posterior(distances, determinants):
        classes = zip(priors, distances, determinants, strict=True)
        scores = [prior * exp(-distance / 2) / determinant**power for prior, distance, determinant in classes]
        return scores[0] / sum(scores)

    full = posterior(given.distances, given.determinants)
    naive = posterior(given.naive_distances, given.naive_determinants)
    right = {part: typed_key(variant)[part] for part in "abde"}
    assert charged(variant, **right, c=full, f=naive) == {"c": (mistake,)}


@pytest.mark.parametrize(("below", "mistake"), [(1, "one_pseudo_count"), (0, "nothing_added_below")])
@pytest.mark.parametrize(("exercise", "parts"), [("zero-frequency", "ef"), ("posterior-table", "bc")])
def test_a_short_denominator_in_both_classes(exercise, parts, below, mistake):
    variant = Recipe(find(exercise), {"alpha": "1"}).draw(Random(0), "en")
    rows, query = variant.exercise.rows, variant.exercise.query
    answers = {part: text for part, text in typed_key(variant).items() if part < parts[0]}
    for label, part in enumerate(parts):
        own = [row for row in rows if row[-1] == label]
        counts = [sum(row[place] == value for row in own) for place, value in enumerate(query)]
        answers[part] = [(count + 1) / (len(own) + below) for count in counts]
    assert charged(variant, **answers) == {parts[0]: (mistake,)}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("places", [[0], [1], [2], [0, 1, 2]])
def test_complements_left_out_of_every_product(seed, places):
    variant = drawn("enumeration", seed)
    given = variant.exercise
    unobserved = [given.query, *given.hidden]
    as_printed = [unobserved[place] for place in places]

    def factor(node, state):
        row = sum((not state[parent]) << place for place, parent in enumerate(given.parents[node][::-1]))
        entry = float(given.tables[node][row])
        return entry if state[node] or node in as_printed else 1 - entry

    def terms(value, signs):
        settings = [(value, *hidden) for hidden in product((True, False), repeat=2)]
        states = [dict(zip(unobserved, each, strict=True)) | dict.fromkeys(signs, True) for each in settings]
        return [prod(factor(node, state) for node in state) for state in states]

    both, one = ([sum(terms(value, signs)) for value in (True, False)] for signs in ("GH", given.kept))
    answers = [terms(True, "GH"), terms(False, "GH"), both, both[0] / sum(both), one, one[0] / sum(one)]
    (named,) = charged(variant, **dict(zip("abcdef", answers, strict=True))).values()
    assert len(named) == 1
    assert "complement" in named[0]


def test_a_variance_follows_a_slip_in_the_mean_but_not_its_rounding():
    variant = drawn("incremental-fit")
    size, (total, squares) = int(variant.exercise.sizes[0]), map(int, variant.exercise.sums)
    right = {part: typed_key(variant)[part] for part in "ae"}

    def variance(mean):
        return (squares - size * mean**2) / (size - 1)

    slip, rounded = round(total / size - 1, 1), round(total / size)
    assert list(charged(variant, **right, f=slip, g=variance(slip))) == ["f"]
    assert list(charged(variant, **right, f=slip, g=variance(total / size))) == ["f"]
    assert "g" in charged(variant, **right, f=rounded, g=variance(rounded))


def test_likelihoods_for_joint_probabilities():
    variant = drawn("bayes-risk")
    positive, negative = list(variant.exercise.if_positive), list(variant.exercise.if_negative)
    assert charged(variant, a=positive, b=negative) == {"a": ("likelihoods_for_joint",)}
    assert charged(variant, a=typed_key(variant)["a"], b=negative) == {"b": ("likelihoods_for_joint",)}


def test_the_variance_in_the_normaliser():
    variant = drawn("discretise")
    x, fits = variant.exercise.x, variant.exercise.fits
    densities = [exp(-((x - mean) ** 2) / (2 * variance)) / (variance * sqrt(2 * pi)) for mean, variance in fits]
    assert charged(variant, d=densities) == {"d": ("root_lost",)}


@pytest.mark.parametrize(("answer", "mistake"), [([0.5, 0.5], "inverted"), ([0.5, 0.2], "variables_swapped")])
def test_a_conditional_the_other_way_round(answer, mistake):
    variant = drawn("invent-common-effect", x_chance="0.25", y_chance="0.2", together=True)
    joint = [0.04, 0.04, 0.03, 0.12, 0.01, 0.16, 0.12, 0.48]
    assert charged(variant, a=joint, b=answer) == {"b": (mistake,)}


def test_a_transposed_matrix_is_named_although_two_swapped_givens_would_fit_it_too():
    variant = Recipe(find("invent-losses")).draw(Random(91), "en")
    mark = mark_variant(variant, {"a": "10; 1; 1; 31; 2; 10", "b": "2.9; 12.75; 3.2"})["a"]
    assert mark.mistakes == ("matrix_transposed",)
