"""Inference agrees with brute force and with pgmpy; sampling follows its numbers."""

from itertools import combinations, product
from random import Random

import pytest
from sympy import Rational, Symbol

import exactbayes as eb

seeds = pytest.mark.parametrize("seed", range(12))
T, F = True, False
SPRINKLER = eb.Network(
    [
        eb.Node.binary("C", "0.5"),
        eb.Node.binary("S", {T: "0.1", F: "0.5"}, "C"),
        eb.Node.binary("R", {T: "0.8", F: "0.2"}, "C"),
        eb.Node.binary("W", {(T, T): "0.99", (T, F): "0.9", (F, T): "0.9", (F, F): 0}, "SR"),
    ]
)


def random_network(rng, names="ABCDEF"):
    sizes, nodes = {name: rng.randint(2, 3) for name in names}, []
    for at, name in enumerate(names):
        parents = rng.sample(names[:at], min(at, rng.randint(0, 3)))
        keys = product(*(range(sizes[parent]) for parent in parents))
        rows = {key: eb.normalise(rng.sample(range(1, 1000), sizes[name])) for key in keys}
        nodes.append(eb.Node.of(name, range(sizes[name]), rows, parents))
    return eb.Network(rng.sample(nodes, len(nodes)))


def question(rng, network):
    query, *observed = rng.sample(network.dag.nodes, rng.randint(1, 4))
    return query, {name: rng.choice(network[name].values) for name in observed}


@seeds
def test_elimination_in_any_order_equals_enumeration(seed):
    rng = Random(seed)
    network = random_network(rng)
    query, given = question(rng, network)
    scores = {v: sum(t.value for t in network.terms({**given, query: v}, prune=False)) for v in network[query].values}
    assert network.enumerate(query, given) == scores
    for prune in (True, False):
        run = network.eliminate(query, given, rng.sample(network.dag.nodes, 6), prune=prune)
        assert run.scores == scores
        assert tuple(eb.multiply(step.used).size for step in run.steps) == run.plan.entries
    posterior = network.posterior(query, given)
    assert posterior == eb.normalise(scores) == network.joint_table().distribution(query, given)
    assert network.probability({query: 0}, given) == posterior[0]


@seeds
def test_agrees_with_pgmpy(seed):
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

    rng = Random(seed)
    network, oracle = random_network(rng), DiscreteBayesianNetwork()
    oracle.add_nodes_from(network.dag.nodes)
    oracle.add_edges_from(network.dag.edges)
    for node in network.nodes:
        columns = [list(map(float, column)) for column in zip(*node.table.values(), strict=True)]
        sizes = [network.sizes[parent] for parent in node.parents]
        oracle.add_cpds(TabularCPD(node.name, len(node.values), columns, list(node.parents), sizes))
    query, given = question(rng, network)
    expected = VariableElimination(oracle).query([query], given, show_progress=False).values
    assert list(map(float, network.posterior(query, given).values())) == pytest.approx(expected)
    assert set(network.dag.markov_blanket(query)) == set(oracle.get_markov_blanket(query))
    for other in set(network.dag.nodes) - {query, *given}:
        assert network.dag.d_separated(query, other, given) != oracle.is_dconnected(query, other, list(given))


@seeds
def test_d_separation_is_blocked_paths_and_is_independence(seed):
    rng = Random(seed)
    network = random_network(rng, "ABCDE")
    dag, joint = network.dag, network.joint_table()
    for a, b in combinations(dag.nodes, 2):
        given = [node for node in dag.nodes if node not in (a, b) and rng.random() < 0.4]
        blocked = all(dag.blockers(path, given) for path in dag.paths(a, b))
        assert dag.d_separated(a, b, given) == blocked == joint.independent(a, b, given)


@seeds
def test_a_gibbs_step_uses_the_full_conditional(seed):
    network = random_network(Random(seed))
    state = eb.forward_sample(network, seed)
    rest = {name: value for name, value in state.items() if name != "C"}
    assert eb.gibbs_distribution(network, "C", state) == network.posterior("C", rest)


def test_samples_follow_the_given_numbers():
    assert eb.forward_sample(SPRINKLER, ["0.3", "0.1", "0.79", "0.95"]) == {"C": T, "S": F, "R": T, "W": F}
    sample = eb.forward_sample(SPRINKLER, ["0.3", "0.5"], fixed={"S": T, "W": T})
    assert eb.sample_weight(SPRINKLER, sample, {"S": T, "W": T}) == Rational(99, 1000)
    features = {"x": [{"a": 1}], "y": [{"a": "0.5", "b": "0.5"}]}
    assert eb.two_step_sample({"x": "0.2", "y": "0.8"}, features, [0.2, 0.7]) == ("y", ("b",))
    assert eb.effective_sample_size([1, 1, 2]) == Rational(8, 3)
    with pytest.raises(ValueError, match="ran out"):
        eb.forward_sample(SPRINKLER, ["0.3"])
    with pytest.raises(eb.Undefined, match="no sample"):
        eb.rejection_estimate([sample], {"R": T}, {"S": F})


def test_samplers_approach_the_exact_answer():
    event, given = {"R": T}, {"W": T}
    chain = eb.gibbs_samples(SPRINKLER, dict.fromkeys("CSR", T), given, 1500, 1)
    estimates = [
        eb.rejection_sampling(SPRINKLER, event, given, 1500, 1),
        eb.likelihood_weighting(SPRINKLER, event, given, 1500, 1),
        eb.rejection_estimate(chain, event),
    ]
    assert list(map(float, estimates)) == pytest.approx([float(SPRINKLER.probability(event, given))] * 3, abs=0.05)


def test_the_order_decides_the_width():
    star = eb.Dag.from_edges(("H", leaf) for leaf in "ABCD")
    assert star.elimination_plan("A", order="HBCD", prune=False).width == 4
    assert star.elimination_plan("A", prune=False).width == 1
    assert star.elimination_plan("A").order == ("H",)


def test_parameters():
    k = Symbol("k")
    assert SPRINKLER.dag.node_parameters("W", k) == (k - 1) * k**2
    assert SPRINKLER.dag.without_edge("S", "W").parameters() == SPRINKLER.parameters() - 2


def test_a_wide_network_is_refused_before_any_work():
    roots = [eb.Node.binary(i, "0.5") for i in range(30)]
    rows = dict.fromkeys(product((T, F), repeat=2), "0.5")
    pairs = [eb.Node.binary(f"{i}-{j}", rows, (i, j)) for i, j in combinations(range(30), 2)]
    with pytest.raises(eb.TooWide, match="width 29"):
        eb.Network(roots + pairs).posterior(0, {node.name: T for node in pairs})


def test_impossible_and_contradictory_evidence():
    impossible = {"S": F, "R": F, "W": T}
    for model in (SPRINKLER, SPRINKLER.joint_table()):
        with pytest.raises(eb.ImpossibleEvidence):
            model.probability({"C": T}, impossible)
        assert model.probability({"C": T}, {"C": F}) == 0
    assert SPRINKLER.joint_table().chain_rule({**impossible, "C": T})[2:] == (0,)


def test_independence_may_hold_at_one_value_only():
    table = {(a, b, 0): 1 for a in (0, 1) for b in (0, 1)} | {(0, 0, 1): 1, (1, 1, 1): 1}
    joint = eb.JointTable.of("abc", table)
    assert joint.independent("a", "b", {"c": 0})
    assert not joint.independent("a", "b", ["c"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eb.Dag({"A": "B", "B": "A"}), "cycle"),
        (lambda: eb.Dag({"A": "B"}), "no node 'B'"),
        (lambda: eb.Node.of("A", "xy", ["0.5", "0.6"]), "sum to 1"),
        (lambda: eb.Network([eb.Node.binary("A", 1), eb.Node.binary("B", {T: 1}, "A")]), "no row"),
        (lambda: SPRINKLER.posterior("C", {"W": "wet"}), "no value 'wet'"),
        (lambda: SPRINKLER.posterior("C", {"C": T}), "both"),
        (lambda: SPRINKLER.eliminate("W", order="CS"), "each of"),
        (lambda: eb.gibbs_step(SPRINKLER, "S", {"C": T, "W": T}, 0), "value for R"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
