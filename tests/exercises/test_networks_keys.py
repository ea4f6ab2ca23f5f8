"""The keys of the network exercises, against brute force in floats and against networkx."""

from itertools import product
from math import prod

import networkx as nx
import pytest
from pytest import approx

from drawn_exercises import drawn_with

pytestmark = pytest.mark.parametrize("seed", range(10))
BOTH = (True, False)
PAIRS = list(product(BOTH, BOTH))


def floats(values):
    return [float(value) for value in values]


def graph_of(exercise):
    graph = nx.DiGraph((parent, node) for node, above in exercise.parents.items() for parent in above)
    assert nx.is_weakly_connected(graph)
    assert set(graph) == set(exercise.parents)
    return graph


def entry(exercise, node, state):
    row = list(product(BOTH, repeat=len(exercise.parents[node]))).index(tuple(state[p] for p in exercise.parents[node]))
    chance = float(exercise.tables[node][row])
    return chance if state[node] else 1 - chance


def mass(exercise, event):
    nodes = list(exercise.parents)
    states = (dict(zip(nodes, values, strict=True)) for values in product(BOTH, repeat=len(nodes)))
    return sum(prod(entry(exercise, node, state) for node in nodes) for state in states if state | event == state)


def chance(exercise, node, evidence):
    return mass(exercise, evidence | {node: True}) / mass(exercise, evidence)


def sampled(exercise, fixed):
    state = dict(fixed)
    for node, u in zip(sorted(exercise.parents.keys() - fixed), exercise.uniforms, strict=True):
        state[node] = float(u) < entry(exercise, node, state | {node: True})
    return state


def moral_neighbours(exercise, node):
    return set(nx.moral_graph(graph_of(exercise))[node])


@pytest.mark.parametrize("values", [3, 5])
def test_network_parameters(seed, values):
    exercise = drawn_with("network-parameters", seed, values=values)
    graph, sizes = graph_of(exercise), exercise.sizes

    def counts():
        return [(sizes[node] - 1) * prod(sizes[p] for p in graph.predecessors(node)) for node in sorted(graph)]

    assert dict(exercise.factorisation) == {node: set(graph.predecessors(node)) for node in graph}
    assert list(exercise.counts) == counts()
    assert (exercise.total, exercise.joint) == (sum(counts()), prod(sizes.values()) - 1)
    graph.remove_edge(*exercise.removed)
    assert exercise.after_removal == sum(counts())


def test_d_separation(seed):
    exercise = drawn_with("d-separation", seed)
    graph, path, observed = graph_of(exercise), exercise.path, set(exercise.observed)
    separated = [nx.is_d_separator(graph, a, b, set(given)) for a, b, given in exercise.claims]
    assert list(exercise.verdicts) == ["yes" if verdict else "no" for verdict in separated]
    assert exercise.descendants_ignored != exercise.verdicts
    assert exercise.blanket == moral_neighbours(exercise, exercise.centre)
    for before, node, after, junction in zip(path, path[1:], path[2:], exercise.junctions, strict=False):
        heads = graph.has_edge(before, node) + graph.has_edge(after, node)
        assert junction == ["fork", "chain", "collider"][heads]
        blocks = not observed & {node, *nx.descendants(graph, node)} if heads == 2 else node in observed
        assert (node in exercise.blockers) == blocks


def test_enumeration(seed):
    exercise = drawn_with("enumeration", seed)
    query, signs = exercise.query, {"G": True, "H": True}
    for value, terms in zip(BOTH, (exercise.true_terms, exercise.false_terms), strict=True):
        events = [signs | {query: value} | dict(zip(exercise.hidden, pair, strict=True)) for pair in PAIRS]
        assert floats(terms) == approx([mass(exercise, event) for event in events])
    for evidence, scores, posterior in (
        (signs, exercise.scores, exercise.posterior),
        ({exercise.kept: True}, exercise.partial_scores, exercise.partial_posterior),
    ):
        assert floats(scores) == approx([mass(exercise, evidence | {query: value}) for value in BOTH])
        assert float(posterior) == approx(chance(exercise, query, evidence))
    assert exercise.posterior > exercise.partial_posterior > exercise.tables[query][0]


def test_explaining_away(seed):
    exercise = drawn_with("explaining-away", seed)
    query, (other, effect) = exercise.query, exercise.others
    assert floats(exercise.likelihoods) == approx([chance(exercise, effect, {query: value}) for value in BOTH])
    keys = floats([exercise.effect_unseen, exercise.with_other, exercise.posterior, exercise.without_other])
    known = [{other: True}, {other: True, effect: True}, {effect: True}, {other: False, effect: True}]
    assert keys == approx([chance(exercise, query, evidence) for evidence in known])
    assert keys == sorted(keys)
    assert exercise.change == ("falls" if exercise.news else "rises")


def test_variable_elimination(seed):
    exercise = drawn_with("variable-elimination", seed)
    evidence = {exercise.sign: exercise.seen}
    assert float(exercise.posterior) == approx(chance(exercise, exercise.query, evidence))
    for step, factor in enumerate((exercise.first, exercise.second, exercise.third)):
        gone, scope = exercise.order[: step + 1], exercise.scopes[step]
        nodes = [node for node, above in exercise.parents.items() if {node, *above} & set(gone)]
        expected = [
            sum(
                prod(entry(exercise, n, evidence | dict(zip(scope + gone, kept + out, strict=True))) for n in nodes)
                for out in product(BOTH, repeat=len(gone))
            )
            for kept in product(BOTH, repeat=len(scope))
        ]
        assert floats(factor) == approx(expected)
    assert exercise.scope == moral_neighbours(exercise, exercise.other_orders[0][0])
    for order, width in zip(exercise.other_orders, exercise.widths, strict=True):
        scopes, sizes = [{node, *above} for node, above in exercise.parents.items()], []
        for node in order:
            merged = set().union(*(scope for scope in scopes if node in scope)) - {node}
            scopes = [merged, *(scope for scope in scopes if node not in scope)]
            sizes.append(len(merged))
        assert width == max(sizes)


def test_rejection_sampling(seed):
    exercise = drawn_with("rejection-sampling", seed)
    first = sampled(exercise, {})
    assert [label == "true" for label in exercise.sample] == list(first.values())
    kept = [s[exercise.query] for s in (first, *exercise.later_samples) if s | exercise.evidence == s]
    assert exercise.counts == (len(kept), sum(kept))
    assert float(exercise.estimate) == approx(sum(kept) / len(kept))
    assert float(exercise.condition_chance) == approx(chance(exercise, exercise.condition, {}))
    accepted = mass(exercise, exercise.evidence)
    assert float(exercise.acceptance) == approx(accepted)
    assert float(exercise.waste) == approx(exercise.wanted * (1 - accepted) / accepted)


def test_likelihood_weighting(seed):
    exercise = drawn_with("likelihood-weighting", seed)
    sample = sampled(exercise, exercise.evidence)
    assert [label == "true" for label in exercise.sample] == [sample[node] for node in exercise.free]
    # A weight is the joint probability over the probability with which the sample is proposed.
    weights = [mass(exercise, k) / prod(entry(exercise, node, k) for node in exercise.free) for k in exercise.kinds]
    assert floats(exercise.weights) == approx(weights)
    run = [(k, w) for k, w, count in zip(exercise.kinds, weights, exercise.counts, strict=True) for _ in range(count)]
    favourable, total = sum(w for k, w in run if k[exercise.query]), sum(w for _, w in run)
    assert floats(exercise.totals) == approx([favourable, total])
    assert floats([exercise.estimate, exercise.evidence_estimate]) == approx([favourable / total, total / len(run)])


def test_gibbs_step(seed):
    exercise = drawn_with("gibbs-step", seed)
    node = exercise.node
    assert exercise.blanket == moral_neighbours(exercise, node)
    for value, factors in zip(BOTH, (exercise.true_factors, exercise.false_factors), strict=True):
        assert floats(factors) == approx([entry(exercise, n, exercise.state | {node: value}) for n in (node, "G", "H")])
    expected = chance(exercise, node, {other: value for other, value in exercise.state.items() if other != node})
    assert float(exercise.chance) == approx(expected)
    assert (exercise.new_value == "true") == (float(exercise.uniform) < expected)
