"""The last steps of any prediction. What is said of them is in prediction.md.j2."""

from collections.abc import Iterable, Sequence

from sympy import Expr, S

import exactbayes as eb
from bayesdrill.authoring import Exercise, largest, mistake

CLASSES = ("first", "second")
Numbers = tuple[Expr, ...]


def likelier(posterior: Expr) -> str:
    """The class to predict, from the posterior of the first."""
    return largest({"first": posterior, "second": S.Half})


def commoner(prior: Expr) -> str | None:
    """The class with the greater prior, from that of the first. None if they are equally common."""
    return None if prior == S.Half else likelier(prior)


def smoothed_short(estimates: Sequence[eb.Estimate], added_below: Expr | int) -> Numbers | None:
    """For a mistake: the estimates with only this added to their denominators. None if nothing is smoothed."""
    if not any(estimate.added_above for estimate in estimates):
        return None
    return tuple(eb.ratio(each.count + each.added_above, each.total + added_below) for each in estimates)


class WithPriors(Exercise):
    """An exercise that weighs likelihoods by priors, and so one in which a student may leave the priors out."""

    def weighed(self, priors: Iterable[Expr], likelihoods: Iterable[Expr]) -> Numbers:
        """Each class's score."""
        return tuple(eb.class_scores(tuple(priors), tuple(likelihoods)))

    def scored(self, priors: Iterable[Expr], *factors: Iterable[Expr]) -> Numbers:
        """The same, from each class's factors."""
        return self.weighed(priors, map(eb.likelihood, factors))

    def first_posterior(self, priors: Iterable[Expr], likelihoods: Iterable[Expr]) -> Expr:
        return eb.share(*self.weighed(priors, likelihoods))

    @mistake(weighed, formerly=("scores_without_prior", "gaussian_no_prior"))
    def no_prior(self, priors: Iterable[Expr], likelihoods: Iterable[Expr]) -> Numbers:
        return tuple(likelihoods)
