"""How an estimate moves as alpha grows, and choosing alpha by the likelihood of held-out data."""

from itertools import product
from math import prod
from random import Random
from typing import Self

from sympy import Expr, Rational, S, symbols

import exactbayes as eb
from bayesdrill.authoring import Exercise, Formula, Label, ListOf, Probability, largest, mistake, part

from ...shared.prediction import Numbers

MODELS = ("A", "B", "C")
TENTHS_OF_ALPHA = ((1, 2, 5), (10, 20, 30), (80, 100, 120, 150, 200))
HELD_OUT = [counts for counts in product(range(5), repeat=3) if sum(counts) == 6]
CLEAR_LEAD = 1.15
COUNT, TOTAL, VALUES = symbols("c n k", positive=True)


def won_by(winner: int, training: tuple[int, ...], tenths: list[int]) -> list[tuple[int, ...]]:
    """The held-out counts that one model fits clearly best. Floats are quick, and only steer the draw."""
    models = [[(10 * count + a) / (10 * sum(training) + 3 * a) for count in training] for a in tenths]
    fits = {counts: [prod(map(pow, model, counts)) for model in models] for counts in HELD_OUT}
    return [counts for counts, each in fits.items() if each.pop(winner) > CLEAR_LEAD * max(each)]


class ChooseAlpha(Exercise):
    level = "intermediate"
    minutes = 12

    story: str
    training: tuple[int, ...]
    held_out: tuple[int, ...]
    alphas: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        winner = rng.randrange(len(MODELS))
        while True:
            training = tuple(rng.sample((rng.randint(0, 1), rng.randint(2, 5), rng.randint(6, 13)), 3))
            tenths = [rng.choice(choices) for choices in TENTHS_OF_ALPHA]
            if suitable := won_by(winner, training, tenths):
                story = rng.choice(("fraud", "birds", "returns", "faults"))
                alphas = tuple(Rational(a, 10) for a in tenths)
                return cls(story=story, training=training, held_out=rng.choice(suitable), alphas=alphas)

    def estimated(self, model: int, outcomes: int = 3) -> Numbers:
        return tuple(eb.lidstone(count, sum(self.training), outcomes, self.alphas[model]) for count in self.training)

    def fits(self, counts: tuple[int, ...]) -> Numbers:
        return tuple(eb.held_out_likelihood(model, counts) for model in (self.light, self.medium, self.heavy))

    @property
    def curves(self) -> list[list[tuple[float, float]]]:
        """Each value's estimate as alpha goes from 0 to 20, in points that are closest where it bends."""
        alphas = [step * step / 45 for step in range(31)]
        size = sum(self.training)
        return [[(alpha, (count + alpha) / (size + 3 * alpha)) for alpha in alphas] for count in self.training]

    @part(ListOf(Probability()), weight=2)
    def light(self) -> Numbers:
        return self.estimated(0)

    @part(ListOf(Probability()), weight=2)
    def medium(self) -> Numbers:
        return self.estimated(1)

    @part(ListOf(Probability()), weight=2)
    def heavy(self) -> Numbers:
        return self.estimated(2)

    @part(Formula(("c", "n", "k")))
    def limit(self) -> Expr:
        return 1 / VALUES

    @part(ListOf(Probability()), weight=4)
    def likelihoods(self) -> Numbers:
        return self.fits(self.held_out)

    likelihoods.mistakes(
        repeats_ignored=lambda s: s.fits(tuple(min(count, 1) for count in s.held_out)),
        on_training_data=lambda s: s.fits(s.training),
    )

    @part(Label(MODELS))
    def best(self) -> str:
        return largest(dict(zip(MODELS, self.likelihoods, strict=True)))

    best.mistakes(best_on_training_data=lambda s: MODELS[0])

    @mistake(estimated, must_show_in=[medium, heavy], formerly=("medium_one_pseudo_count", "heavy_one_pseudo_count"))
    def one_pseudo_count(self, model: int) -> Numbers:
        return self.estimated(model, outcomes=1)

    @mistake(estimated, must_show_in=())
    def nothing_added_below(self, model: int) -> Numbers:
        return tuple(eb.ratio(count + self.alphas[model], sum(self.training)) for count in self.training)

    @mistake(limit, same_as=one_pseudo_count)
    def limit_of_one(self) -> Expr:
        return S.One

    @mistake(limit)
    def other_limit(self) -> Expr:
        return eb.frequency(COUNT, TOTAL)

    @mistake(limit)
    def always_one_half(self) -> Expr:
        return S.Half
