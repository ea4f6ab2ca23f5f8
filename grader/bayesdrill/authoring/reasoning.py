"""What the parts return that ask for an example, a derivation or a network, and the mistake of picking an option."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from typing import Any

from sympy import sympify

from bayesdrill.answers.derivation import Dependencies
from bayesdrill.answers.network import Edge
from bayesdrill.answers.samples import Condition, Conditions, Sample
from bayesdrill.authoring.drawing import Redraw
from bayesdrill.authoring.steps import Mistake, Part, Traced
from exactbayes import Dag

Independence = tuple[str, str, tuple[str, ...]]  # two variables, and those that are observed


def example(conditions: Conditions, candidates: Iterable[Iterable[Any]]) -> Sample:
    """Any numbers that meet the conditions. The first candidate that does is shown in the solution.

    If none does, the draw is refused: no student is asked for an example that may not exist.
    """
    reason = "there is no candidate for the example"
    for candidate in candidates:
        sample = Sample((sympify(number, strict=True) for number in candidate), conditions)
        unmet = sample.unmet_by(sample)
        if unmet is None:
            return sample
        reason = f"the last candidate for the example fails {unmet.name}"
    raise Redraw(reason)


def derivation(rests_on: Mapping[str, Sequence[str]]) -> Sample:
    """These steps in any order that puts each after those that it rests on. The kind's other steps are false."""
    Dag(rests_on)  # refuses an unknown step and a circular argument
    dependencies = Dependencies(rests_on)
    return Sample(next(dependencies.orders()), dependencies)


def network(
    parents: Mapping[str, Sequence[str]],
    *,
    independent: Sequence[Independence] = (),
    dependent: Sequence[Independence] = (),
) -> Sample:
    """Any network with these independences and dependences; if none is given, with just those of `parents`."""
    model = Dag(parents)
    claims = dict.fromkeys(independent, True) | dict.fromkeys(dependent, False)
    if not claims:
        claims = {claim: model.d_separated(*claim) for claim in possible_independences(model.nodes)}

    def conditions(edges: tuple[Edge, ...]) -> Iterator[Condition]:
        dag = Dag.from_edges(edges, model.nodes)
        for (a, b, given), must_be_separated in claims.items():
            shown = {"a": a, "b": b, "given": ", ".join(given)}
            is_separated = dag.d_separated(a, b, given)
            if must_be_separated:
                path = "" if is_separated else _open_path(dag, a, b, given)
                yield Condition("connected", is_separated, path=path, **shown)
            else:
                yield Condition("separated", not is_separated, **shown)

    sample = Sample(model.edges, conditions)
    if (independent or dependent) and (unmet := sample.unmet_by(sample)):
        raise ValueError(f"the network itself has {unmet.shown['a']} and {unmet.shown['b']} {unmet.name}")
    return sample


def possible_independences(variables: Sequence[str]) -> Iterator[Independence]:
    """Each pair of variables with each set of the others, the smallest sets first."""
    for size in range(len(variables) - 1):
        for a, b in combinations(variables, 2):
            others = [variable for variable in variables if variable not in (a, b)]
            for given in combinations(others, size):
                yield a, b, given


def _open_path(dag: Dag, a: str, b: str, given: Sequence[str]) -> str:
    path = next(path for path in dag.paths(a, b) if not dag.blockers(path, given))
    steps = (f" {'→' if before in dag.parents[node] else '←'} {node}" for before, node in pairwise(path))
    return a + "".join(steps)


def distractor(part: Part[Any], *, same_as: Mistake | None = None) -> Mistake:
    """The mistake of picking a false step or a wrong reason. It takes the name of that option.

    `same_as` is another that comes of the same misconception.
    """

    def pick(exercise: Traced) -> Any:
        key = getattr(exercise, part.name)
        return None if key is None else part.kind(exercise).choosing(declared.name, key)

    declared = Mistake(pick, part)
    declared.same_as = same_as
    return declared
