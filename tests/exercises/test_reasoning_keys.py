"""The exercises that ask for reasoning, against independent computations. The answers are not the solutions' own."""

from fractions import Fraction
from itertools import combinations, product
from random import Random

import networkx as nx
import numpy as np
import pytest
import sympy
from scipy.stats import multivariate_normal
from sklearn.metrics import f1_score, log_loss
from sklearn.naive_bayes import CategoricalNB

from bayesdrill.authoring.bank import built_in, find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.marking.defects import typed_key
from bayesdrill.marking.marker import mark_variant
from bayesdrill.rounds.verifying import sweep
from drawn_exercises import drawn, floats

CELLS = list(product((1, 0), repeat=3))
WITH_A_REASON = [name for name, entry in built_in().items() if "reason" in entry.exercise.options()]


def variants(exercise, count=4, **options):
    return [Recipe(find(exercise), options).draw(Random(seed), "en") for seed in range(count)]


def listed(numbers):
    return "; ".join(map(str, numbers))


def agreement(exercise, attempt, oracle, tries=25):
    """`oracle` says whether an attempt is right, and what part (b) is for it. Both verdicts must come up."""
    seen = set()
    for variant in variants(exercise):
        rng, given = Random(0), variant.exercise
        model = [Fraction(str(number)) for number in variant.questions[0].key]
        assert oracle(given, model)[0]
        for numbers in [model, *(attempt(given, rng) for _ in range(tries))]:
            is_right, later = oracle(given, numbers)
            marks = mark_variant(
                variant, {"a": listed(numbers), "b": listed(f"{it:.6e}" for it in later)}, trusted=True
            )
            assert marks["a"].verdict == ("right" if is_right else "wrong"), numbers
            assert marks["b"].verdict == ("right" if is_right else "follow_through"), numbers
            seen.add(is_right and numbers != model)
    assert seen == {True, False}


def tenth(rng):
    return Fraction(rng.randint(1, 9), 10)


def either(value, chance):
    return Fraction(str(chance)) if value else 1 - Fraction(str(chance))


def shifted_at_times(cells, rng):
    if rng.random() < 0.4:
        source, target = rng.sample(range(len(cells)), 2)
        cells[source], cells[target] = cells[source] / 2, cells[target] + cells[source] / 2
    return cells


def cube(cells):
    """Indexed by z, x and y."""
    return np.array(cells[::-1], dtype=object).reshape(2, 2, 2)


def association(square):
    """The sign of the determinant: 0 exactly when rows and columns are independent."""
    return np.sign(square[1, 1] * square[0, 0] - square[1, 0] * square[0, 1])


def test_common_cause():
    def attempt(it, rng):
        xs, ys = (tenth(rng), it.x_with_cause), (it.y_without_cause, tenth(rng))
        return shifted_at_times([either(z, it.cause) * either(x, xs[z]) * either(y, ys[z]) for z, x, y in CELLS], rng)

    def oracle(it, cells):
        p = cube(cells)
        found = (p[1].sum(), p[1, 1].sum() / p[1].sum(), p[0, :, 1].sum() / p[0].sum())
        signs = [association(p[0]), association(p[1]), association(p.sum(0))]
        is_right = found == (it.cause, it.x_with_cause, it.y_without_cause) and signs == [0, 0, 2 * it.together - 1]
        return is_right, floats(p.sum(0)[1] / p.sum((0, 1)))[::-1]

    agreement("invent-common-cause", attempt, oracle)


def test_common_effect():
    def attempt(it, rng):
        zs = {pair: tenth(rng) for pair in product((0, 1), repeat=2)}
        cells = [either(x, it.x_chance) * either(y, it.y_chance) * either(z, zs[x, y]) for z, x, y in CELLS]
        return shifted_at_times(cells, rng)

    def oracle(it, cells):
        p = cube(cells)
        signs = [association(p.sum(0)), association(p[1])]
        is_right = (p[:, 1].sum(), p[:, :, 1].sum()) == (it.x_chance, it.y_chance) and signs == [0, 2 * it.together - 1]
        return is_right, floats(p[1, 1] / p[1].sum(0))[::-1]

    agreement("invent-common-effect", attempt, oracle)


def some_counts(it, rng):
    rows = [np.diff([0, *sorted(rng.sample(range(1, size), 3)), size]) for size in it.sizes[::-1]]
    return [int(count) for row in rows for count in row]


def fitted(it, counts):
    """scikit-learn's joint scores at the point, and the cases there, by class."""
    rows = np.repeat(CELLS, [int(count) for count in counts], axis=0)
    model = CategoricalNB(alpha=1e-12, force_alpha=True).fit(rows[:, 1:], rows[:, 0])
    assert tuple(model.class_count_) == it.sizes
    return np.exp(model.predict_joint_log_proba([it.point])[0]), cube(counts)[:, it.point[0], it.point[1]]


@pytest.mark.slow
def test_wrong_probability():
    def oracle(it, counts):
        scores, cases = fitted(it, counts)
        q, f = scores[it.majority] / scores.sum(), cases[it.majority] / cases.sum()
        return min(q, f) > 0.5 + 1e-9 and (q - f if it.overconfident else f - q) > float(it.gap) - 1e-9, [q]

    agreement("invent-wrong-probability", some_counts, oracle, tries=40)


@pytest.mark.slow
def test_wrong_class():
    def oracle(it, counts):
        scores, cases = fitted(it, counts)
        own, other = it.majority, 1 - it.majority
        return cases[own] - cases[other] >= it.lead and scores[other] > scores[own] + 1e-9, scores[::-1]

    agreement("invent-wrong-class", some_counts, oracle, tries=40)


def test_losses():
    def matrix(losses):
        full = np.zeros((3, 3), dtype=object)
        full[~np.eye(3, dtype=bool)] = losses
        return full

    def attempt(it, rng):
        losses = [Fraction(rng.randint(1, 20)) for _ in range(6)]
        row = int(np.argmax(floats(it.posterior)))
        scale = Fraction(str(it.likeliest_risk / (matrix(losses) @ it.posterior)[row])) if rng.random() < 0.8 else 1
        return [loss * scale for loss in losses]

    def oracle(it, losses):
        risks = matrix(losses) @ it.posterior
        least = [place + 1 for place, risk in enumerate(risks) if risk == min(risks)]
        return risks[np.argmax(floats(it.posterior))] == it.likeliest_risk and least == [it.best], floats(risks)

    agreement("invent-losses", attempt, oracle)


@pytest.mark.slow
def test_forecasts():
    def attempt(it, rng):
        nudged = [Fraction(str(chance)) + Fraction(rng.randint(-6, 6), 100) for chance in it.forecasts]
        return [min(max(chance, Fraction(1, 10**4)), 1 - Fraction(1, 10**4)) for chance in nudged]

    def oracle(it, chances):
        sets = dict(zip("UV", floats(chances).reshape(2, 5), strict=True))
        f1s = [f1_score(it.outcomes, own >= float(it.threshold)) for own in sets.values()]
        losses = {model: log_loss(it.outcomes, own) for model, own in sets.items()}
        better = losses["V" if it.worse == "U" else "U"]
        return np.allclose(f1s, float(it.f1)) and losses[it.worse] >= it.factor * better, list(losses.values())

    agreement("invent-forecasts", attempt, oracle, tries=10)


def test_decision_rule():
    for it in drawn("derive-decision-rule"):
        own, other = floats(it.densities) * floats([it.prior, 1 - it.prior])
        assert it.decision == f"C{it.target if own > other else 3 - it.target}"
        assert it.threshold * it.prior == 1 - it.prior
        assert (it.why == "above") == (it.densities[0] / it.densities[1] > it.threshold)


def test_threshold():
    p = sympy.Symbol("p")
    for it in drawn("derive-threshold"):
        saved_by_acting = it.miss * p - it.false_alarm * (1 - p)
        assert saved_by_acting.subs(p, it.threshold) == 0
        is_better = saved_by_acting.subs(p, it.posterior) > 0
        assert (it.action, it.why) == (("act", "acting_is_cheaper") if is_better else ("wait", "waiting_is_cheaper"))


def test_linear_boundary():
    for it in drawn("derive-linear-boundary", seeds=8):
        sigma = np.diag(it.variances) + it.covariance * (1 - np.eye(2))
        first, second = (multivariate_normal(mean, sigma).logpdf([[0, 0], [1, 0], [0, 1]]) for mean in it.means)
        g = first - second if it.target == 1 else second - first
        assert np.allclose(floats(it.weights), g[1:] - g[0])


def test_pointwise_rule():
    for it in drawn("derive-pointwise-rule"):
        total = {rule: floats(it.chances) @ np.array(it.risks)[range(3), rule] for rule in product((0, 1), repeat=3)}
        best = min(total, key=total.get)
        other = tuple(1 - action if x == it.changed else action for x, action in enumerate(best, 1))
        assert np.allclose(floats([it.least, it.other]), [total[best], total[other]])


def free_parameters(graph):
    return sum(2**parents for _, parents in graph.in_degree)


def test_parameter_count():
    for it in drawn("derive-parameter-count"):
        graph = nx.DiGraph(combinations(range(1, it.size + 1), 2))
        assert it.complete == free_parameters(graph)
        graph.remove_edge(*it.edge)
        assert it.without_edge == free_parameters(graph)


def graph_of(edges, nodes):
    graph = nx.DiGraph(list(edges))
    graph.add_nodes_from(nodes)
    return graph


def separated(graph, a, b, given):
    return nx.is_d_separator(graph, {a}, {b}, set(given))


def separations(graph):
    nodes = sorted(graph)
    sets = [given for size in range(len(nodes) - 1) for given in combinations(nodes, size)]
    claims = [(a, b, given) for a, b in combinations(nodes, 2) for given in sets if not {a, b} & set(given)]
    return {claim for claim in claims if separated(graph, *claim)}


def typed_edges(graph):
    return ", ".join(f"{parent} -> {child}" for parent, child in graph.edges) or "none"


@pytest.mark.slow
def test_network_from_story():
    for variant in variants("network-from-story"):
        it = variant.exercise
        implied = separations(graph_of(it.edges, it.letters))
        for turns in product((1, -1), repeat=len(it.edges)):
            graph = graph_of((edge[::turn] for edge, turn in zip(it.edges, turns, strict=True)), it.letters)
            if nx.is_directed_acyclic_graph(graph):
                answer = "yes" if separated(graph, *it.claim) else "no"
                typed = {"a": typed_edges(graph), "b": str(free_parameters(graph)), "c": answer}
                marks = mark_variant(variant, typed, trusted=True)
                assert [marks[part].credit == 1 for part in "abc"] == [separations(graph) == implied, True, True]


@pytest.mark.slow
def test_network_from_independences():
    choices = product(*[(None, pair, pair[::-1]) for pair in combinations("WXYZ", 2)])
    graphs = filter(nx.is_directed_acyclic_graph, (graph_of(filter(None, edges), "WXYZ") for edges in choices))
    every = [(typed_edges(graph), separations(graph)) for graph in graphs]
    assert len(every) == 543
    for variant in variants("network-from-independences", 3):
        it, asked = variant.exercise, variant.questions[0]
        pairs = {claim[:2] for claim in it.independent}
        for typed, found in every:
            fits = found >= set(it.independent) and found.isdisjoint(it.dependent)
            fits = fits and all(claim[:2] in pairs for claim in found)
            assert (asked.kind.compare(asked.kind.read(typed, "en"), asked.key, "en").verdict == "right") == fits


@pytest.mark.parametrize("exercise", WITH_A_REASON)
def test_a_reason_is_added_last_and_changes_nothing_else(exercise):
    assert sweep(exercise, {"reason": True}, variants=2).defects == []
    for plain, longer in zip(variants(exercise, 2), variants(exercise, 2, reason=True), strict=True):
        assert longer.statement() == plain.statement()
        assert [asked.name for asked in longer.questions] == [*(asked.name for asked in plain.questions), "why"]
        assert typed_key(plain).items() < typed_key(longer).items()


def test_the_optional_reasons_are_true():
    for it in drawn("explaining-away", reason=True):
        assert it.why == ("rival_found" if it.news else "rival_gone")
    for it in drawn("common-cause", reason=True):
        same_class = (it.first_word[0] > it.first_word[1]) == (it.second_word[0] > it.second_word[1])
        assert it.why == ("points_to_commoner" if same_class else "points_to_rarer")
    for it in drawn("log-loss-brier", reason=True):
        assert it.why == ("product_A" if np.prod(it.first) > np.prod(it.second) else "product_B")
    for it in drawn("reliability", reason=True):
        further = abs(floats(it.forecasts) - 0.5).sum() > abs(floats(it.frequencies) - 0.5).sum()
        assert it.why == ("more_extreme" if further else "less_extreme")
    for it in drawn("shared-covariance", seeds=8, reason=True):
        assert (it.why == "still_shared") == it.change.startswith("both")
    for it in [*drawn("posterior-given", reason=True), *drawn("posterior-table", reason=True)]:
        assert it.why == ("score_first" if it.scores[0] > it.scores[1] else "score_second")
    for it in drawn("loss-threshold", reason=True):
        assert (it.why == "risk_act") == (it.miss * it.posterior > it.false_alarm * (1 - it.posterior))
