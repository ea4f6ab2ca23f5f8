"""Examples, derivations, networks and reasons, each read and judged on its own."""

from itertools import combinations, permutations, product
from random import Random

import networkx as nx
import pytest
from sympy import Rational

from bayesdrill.answers import Count, Derivation, Example, ListOf, Network, Probability, Reason, judge
from bayesdrill.answers.registry import token_of
from bayesdrill.authoring import Condition, derivation, example, network
from bayesdrill.authoring.drawing import Redraw


def thirds(numbers):
    yield Condition("ratio", numbers[1] / numbers[0] > 1)
    yield Condition("total", sum(numbers) == 1, found=sum(numbers))


PAIR_KEY = example(thirds, [(Rational(1, 2), Rational(1, 2)), (Rational(1, 3), Rational(2, 3))])
PAIR = Example(("a", "P(X=1)"), Probability()).as_asked(PAIR_KEY, {"ratio": "Rise.", "total": "Yours: {found}."}, "")


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("1/3; 2/3", "right"), ("10%; 0,9", "right"), ("0.2, 0.8", "right"), ("0.2\n0.8", "right"),
        ("a = 0.2; P(X=1) = 0.8", "right"), ("P(X=1) = 0.8; a = 0.2", "right"), ("P(X = 1): 0.8, A: 0.2", "right"),
        ("P(X=1) = 0.2; a = 0.8", "wrong"), ("0.333; 2/3", "wrong"), ("-1; 2", "wrong"), ("0.2 or 0.3; 0.8", "wrong"),
        ("P(X=1) = 0.2; 0.8", "unreadable"), ("a = 0.2; a = 0.8", "unreadable"), ("0.2", "unreadable"),
        ("0.2;", "unreadable"), ("0.1; 0.2; 0.7", "unreadable"), ("1 - 1/sqrt(2); 1/sqrt(2)", "unreadable"),
        ("1e-5000; 1", "unreadable"), ("inf; 1", "unreadable"), ("0; 1", "unreadable"), (" ; ", "blank"),
    ],
)  # fmt: skip
def test_an_example_is_taken_exactly(typed, verdict):
    assert judge(typed, PAIR_KEY, kind=PAIR).verdict == verdict


def test_the_condition_that_fails_is_told_on_the_students_numbers():
    assert judge("0,25; 0,5", PAIR_KEY, kind=PAIR, lang="pt").message == "Yours: 0,75."
    assert judge("1/7; 1/2", PAIR_KEY, kind=PAIR).message == "Yours: 9/14."


def test_keys_with_the_same_numbers_and_other_conditions_differ():
    other = example(lambda numbers: [Condition("small", numbers[0] < 1)], [PAIR_KEY])
    assert other != PAIR_KEY and len({other, PAIR_KEY}) == 2 and other == tuple(PAIR_KEY)


def test_an_authors_slips_are_refused():
    with pytest.raises(Redraw, match="fails total"):
        example(thirds, [(1, 2)])
    with pytest.raises(ValueError, match="### text total"):
        Example(("a", "b")).as_asked(PAIR_KEY, {"ratio": "Rise."}, "")
    with pytest.raises(KeyError, match="fuond"):
        Example(("a", "b")).as_asked(PAIR_KEY, {"ratio": "Rise.", "total": "{fuond}"}, "")
    with pytest.raises(TypeError, match="must return example"):
        Example(("a", "b"), Count()).as_asked((1, 2), {}, "")
    with pytest.raises(ValueError, match="cycle"):
        derivation({"a": ["b"], "b": ["a"]})
    with pytest.raises(ValueError, match="A and B connected"):
        network({"A": [], "B": ["A"]}, independent=[("A", "B", ())])
    with pytest.raises(TypeError, match="A list holds"):
        ListOf(Reason(("a", "b")))


@pytest.mark.parametrize("seed", range(4))
def test_a_derivation_takes_just_the_topological_orders(seed):
    rng, steps = Random(seed), ("p", "q", "r", "s")
    graph = nx.DiGraph(rng.sample(list(combinations(rng.sample(steps, 4), 2)), 3))
    graph.add_nodes_from(steps)
    key = derivation({step: list(graph.predecessors(step)) for step in steps})
    kind = Derivation((*steps, "false")).shuffled(rng)
    tried = [order for length in (3, 4, 5) for order in permutations(kind.options, length)]
    right = {order for order in tried if judge(kind.write(order, "pt"), key, kind=kind, lang="pt").verdict == "right"}
    assert right == set(map(tuple, nx.all_topological_sorts(graph)))
    assert {tuple(key), *kind.quiz_form(key, (), "en", rng).also_right} == right


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("C, A, B", "false_step"), ("A", "missing_step"), ("A, A, B", "repeated_step"), ("B, A", "early_step")],
)
def test_a_derivation_says_what_is_wrong(typed, cause):
    kind = Derivation(("first", "second", "false"))
    assert judge(typed, derivation({"first": (), "second": ("first",)}), kind=kind).cause == cause


def test_a_token_names_no_option():
    texts = {"sound": "One.", "flawed": "Two."}
    kinds = [
        Reason(tuple(texts)).as_asked("sound", texts, ""),
        Derivation(tuple(texts)).as_asked(derivation({"sound": ()}), texts, ""),
    ]
    for kind in kinds:
        shown = token_of(kind) + kind.describe("en") + str(kind.page_check("en")) + kind.listing()
        assert "sound" not in shown and "flawed" not in shown


CHAIN = network({"A": [], "B": ["A"], "E": ["B"]})


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("A -> B, B -> E", "right"), ("a->b->e", "right"), ("A <- B -> E", "right"), ("{E→B; B→A}", "right"),
        (r"$A \to B$, $B \rightarrow E$", "right"), ("A –> B e B => E.", "right"), ("(A>B) (B>E)", "right"),
        ("A->B\nB->E", "right"), ("A->B, B->E, A->B", "right"), ("A->B, and B->E", "right"),
        ("A -> B <- E", "wrong"), ("none", "wrong"), ("{}", "wrong"), ("A->B->E->A", "wrong"), ("A->A", "wrong"),
        ("A->B->E or A->E", "wrong"), ("A - B - E", "unreadable"), ("A, E -> B", "unreadable"),
        ("B -> A, E", "unreadable"), ("B -> A E", "unreadable"), ("A <-> B -> E", "unreadable"),
        ("A -> Q", "unreadable"), ("A ->", "unreadable"), ("not A->B, B->E", "unreadable"),
        ("A->B, E, B->A", "unreadable"), ("B->A E A->B", "unreadable"),
    ],
)  # fmt: skip
def test_edges_as_people_type_them(typed, verdict):
    assert judge(typed, CHAIN, kind=Network(("A", "B", "E")), lang="pt").verdict == verdict


def test_a_network_is_told_its_own_open_path():
    told = judge("A -> B <- E", network({"A": [], "B": ["A"], "E": []}), kind=Network(("A", "B", "E"))).message
    assert told == "With nothing observed, B and E must be independent. In your network the path B ← E is open."


def equivalence_class(edges):
    """Verma and Pearl: the skeleton, and the colliders whose parents are not joined."""
    skeleton = set(map(frozenset, edges))
    meetings = [(a, b, c) for (a, c), (b, d) in permutations(edges, 2) if c == d]
    return skeleton, {(a, b, c) for a, b, c in meetings if frozenset((a, b)) not in skeleton}


@pytest.mark.parametrize("edges", ["WY XY YZ", "WX XY YZ", "WX WY XZ YZ"])
def test_a_network_takes_just_the_markov_equivalent_graphs(edges):
    model, kind = [tuple(edge) for edge in edges.split()], Network(tuple("WXYZ"))
    key = network({node: [a for a, b in model if b == node] for node in "WXYZ"})
    for choice in product(*[(None, pair, pair[::-1]) for pair in combinations("WXYZ", 2)]):
        drawn = list(filter(None, choice))
        is_right = nx.is_directed_acyclic_graph(nx.DiGraph(drawn)) and equivalence_class(drawn) == equivalence_class(
            model
        )
        assert judge(kind.write(drawn, "en"), key, kind=kind).verdict == ("right" if is_right else "wrong")


@pytest.mark.parametrize("typed", ["B then A then C", "B, then A, and then C", "B, depois A e então C"])
def test_then_parts_the_steps_of_a_derivation(typed):
    assert Derivation(("first", "second", "third")).read(typed, "pt").read_as == "B, A, C"


def test_a_run_of_conclusions_is_not_read_as_its_last():
    for kind in (Derivation(("first", "second", "third")), Reason(("first", "second", "third"))):
        assert kind.read("B so A so C", "en").cause == "no_result"


def test_a_reason_may_be_typed_with_a_closing_bracket():
    assert Reason(("first", "second")).read("b)", "pt").value == "second"
