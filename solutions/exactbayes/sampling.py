"""Sampling a network, from given uniform numbers or from a seed. Estimates are exact fractions of the samples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import Any, TypeAlias

from sympy import Expr, Rational

from exactbayes.arithmetic import Keyed, Number, compare, exact, keyed, product, ratio, shaped_like, total
from exactbayes.factors import Assignment, check_assignment
from exactbayes.networks import Network, Node, condition

Uniforms: TypeAlias = Iterable[Number] | int
"""Numbers in [0, 1), used one per draw, or a seed that makes them."""


def draws(uniforms: Uniforms) -> Iterator[Number]:
    if isinstance(uniforms, int):
        rng = Random(uniforms)
        while True:
            yield Rational(*rng.random().as_integer_ratio())
    yield from uniforms
    raise ValueError("the uniform numbers ran out: every draw needs one")


def cumulative(distribution: Keyed) -> Any:
    """The running totals of a distribution, in its own order."""
    probabilities = keyed(distribution)
    return shaped_like(distribution, dict(zip(probabilities, accumulate(probabilities.values()), strict=True)))


def pick(distribution: Keyed, u: Number) -> Any:
    """The first value whose running total is above u. The last takes whatever rounding leaves short of 1."""
    if compare(u, 0) < 0 or compare(u, 1) >= 0:
        raise ValueError(f"a uniform number lies in [0, 1), unlike {u}")
    totals = cumulative(keyed(distribution))
    for value, running_total in totals.items():
        if compare(u, running_total) < 0:
            return value
    return list(totals)[-1]


def two_step_sample(priors: Keyed, features: Any, uniforms: Uniforms) -> tuple[Any, tuple[Any, ...]]:
    """A class, and then a value from each distribution in the sequence `features[label]`."""
    source = draws(uniforms)
    label = pick(priors, next(source))
    return label, tuple(pick(distribution, next(source)) for distribution in features[label])


def forward_samples(
    network: Network, count: int, uniforms: Uniforms, *, fixed: Assignment | None = None
) -> list[dict[Any, Any]]:
    """Draw each node given its parents, in the order `network.dag.order`. Nodes in `fixed` use no number."""
    fixed = fixed or {}
    check_assignment(network.domains, fixed)
    source = draws(uniforms)
    samples: list[dict[Any, Any]] = [{} for _ in range(count)]
    for sample in samples:
        for name in network.dag.order:
            sample[name] = fixed[name] if name in fixed else pick(network[name].distribution(sample), next(source))
    return samples


def forward_sample(network: Network, uniforms: Uniforms, *, fixed: Assignment | None = None) -> dict[Any, Any]:
    """One sample of `forward_samples`."""
    return forward_samples(network, 1, uniforms, fixed=fixed)[0]


def agrees(sample: Assignment, event: Assignment) -> bool:
    return all(sample[name] == value for name, value in event.items())


def accepted(samples: Iterable[Assignment], given: Assignment) -> list[Assignment]:
    """The samples that rejection sampling keeps."""
    return [sample for sample in samples if agrees(sample, given)]


def sample_share(favourable: Number, kept: Number) -> Expr:
    """An estimate from counts of samples, or from sums of their weights."""
    return ratio(favourable, kept, "no sample agrees with the evidence, so the estimate is 0/0; draw more")


def rejection_estimate(samples: Iterable[Assignment], event: Assignment, given: Assignment | None = None) -> Expr:
    """The share of the accepted samples in which the event holds."""
    kept = accepted(samples, given or {})
    return sample_share(len(accepted(kept, event)), len(kept))


def samples_needed(wanted: Number, evidence_probability: Number) -> Expr:
    """How many forward samples give, on average, so many accepted ones."""
    return ratio(wanted, evidence_probability, "the evidence is impossible, so no sample is ever accepted")


def sample_weight(network: Network, sample: Assignment, given: Assignment) -> Expr:
    """The product of P(observed value | its parents in the sample), over the observed nodes."""
    return product(network[name].probability({**sample, **given}) for name in given)


def weighted_estimate(samples: Sequence[Assignment], weights: Sequence[Number], event: Assignment) -> Expr:
    """The share of the total weight that lies on samples in which the event holds."""
    favourable = (weight for sample, weight in zip(samples, weights, strict=True) if agrees(sample, event))
    return sample_share(total(favourable), total(weights))


def effective_sample_size(weights: Sequence[Number]) -> Expr:
    """(sum of weights)^2 / (sum of squared weights)."""
    return sample_share(total(weights) ** 2, total(exact(weight) ** 2 for weight in weights))


def rejection_sampling(network: Network, event: Assignment, given: Assignment, count: int, uniforms: Uniforms) -> Expr:
    """Estimate P(event | given) from `count` forward samples."""
    for assignment in (event, given):
        check_assignment(network.domains, assignment)
    return rejection_estimate(forward_samples(network, count, uniforms), event, given)


def likelihood_weighting(
    network: Network, event: Assignment, given: Assignment, count: int, uniforms: Uniforms
) -> Expr:
    """Estimate P(event | given) from `count` samples with the evidence fixed."""
    check_assignment(network.domains, event)
    samples = forward_samples(network, count, uniforms, fixed=given)
    return weighted_estimate(samples, [sample_weight(network, sample, given) for sample in samples], event)


def gibbs_factors(network: Network, name: Any, state: Assignment) -> dict[Any, dict[Any, Expr]]:
    """For each value of a node: its own table entry and each child's, with the rest as in `state`."""
    check_assignment(network.domains, state)
    tables: list[Node] = [network[name], *(network[child] for child in network.dag.children[name])]
    if missing := [other for other in network.dag.markov_blanket(name) if other not in state]:
        raise ValueError(f"resampling {name} needs a value for {missing[0]}, which is in its Markov blanket")
    factors = {}
    for value in network[name].values:
        factors[value] = {node.name: node.probability({**state, name: value}) for node in tables}
    return factors


def gibbs_scores(network: Network, name: Any, state: Assignment) -> dict[Any, Expr]:
    """P(value | parents) times each child's P(child | its parents), not yet normalised."""
    return {value: product(factors) for value, factors in gibbs_factors(network, name, state).items()}


def gibbs_distribution(network: Network, name: Any, state: Assignment) -> dict[Any, Expr]:
    """P(node | its Markov blanket)."""
    return condition(gibbs_scores(network, name, state))


def gibbs_step(network: Network, name: Any, state: Assignment, u: Number) -> dict[Any, Any]:
    """The state after resampling one node."""
    return {**state, name: pick(gibbs_distribution(network, name, state), u)}


def gibbs_samples(
    network: Network, start: Assignment, given: Mapping[Any, Any], count: int, uniforms: Uniforms
) -> list[dict[Any, Any]]:
    """The state after each of `count` sweeps over the unobserved nodes, in the order `network.dag.order`."""
    source = draws(uniforms)
    state = {**start, **given}
    states = []
    for _ in range(count):
        for name in network.dag.order:
            if name not in given:
                state = gibbs_step(network, name, state, next(source))
        states.append(state)
    return states
