"""Independent causes become dependent once their exclusive or is known, even through a noisy clue."""

from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import Chance, ListOf, Probability, decimal, mistake, part

from ...shared.prediction import Numbers, WithPriors

# Near one half, a cause would hide the other so well that the output told nothing about it.
TWENTIETHS = (2, 3, 4, 5, 6, 7, 13, 14, 15, 16, 17, 18)


class Xor(WithPriors):
    level = "intermediate"
    minutes = 12

    story: str
    a: Chance  # P(A = 1)
    b: Chance
    noise: Chance
    other: int  # the value of B that comes to be known

    @classmethod
    def draw(cls, rng: Random) -> Self:
        a, b = (Rational(twentieths, 20) for twentieths in rng.sample(TWENTIETHS, 2))
        story = rng.choice(("stairs", "parity", "wiring", "ledger"))
        return cls(story=story, a=a, b=b, noise=decimal(rng, "0.06", "0.25"), other=rng.randrange(2))

    def gate(self, a: Expr | int, b: Expr | int) -> Expr:
        """P(C = 1), from P(A = 1) and P(B = 1)."""
        return eb.total_probability((a, 1 - a), (1 - b, b))

    def through_noise(self, output: Expr | int) -> Expr:
        """P(R = 1), from P(C = 1)."""
        return eb.total_probability((output, 1 - output), (1 - self.noise, self.noise))

    def clues(self, b: Expr | int) -> Numbers:
        """P(R = 1 | A = 1) and P(R = 1 | A = 0), from P(B = 1)."""
        return self.through_noise(self.gate(1, b)), self.through_noise(self.gate(0, b))

    def updated(self, likelihoods: Numbers) -> Expr:
        return self.first_posterior((self.a, 1 - self.a), likelihoods)

    @part(Probability)
    def given_other(self) -> Expr:
        return self.a

    @part(Probability, weight=3)
    def output(self) -> Expr:
        return self.gate(self.a, self.b)

    @part(Probability, weight=3)
    def given_output(self) -> Expr:
        return eb.conditional(self.a * self.gate(1, self.b), self.output)

    @part(Probability)
    def given_output_and_other(self) -> Expr:
        return self.updated((self.gate(1, self.other), self.gate(0, self.other)))

    @part(ListOf(Probability()), weight=3)
    def clue_likelihoods(self) -> Numbers:
        return self.clues(self.b)

    @part(Probability, weight=3)
    def given_clue(self) -> Expr:
        return self.updated(self.clue_likelihoods)

    @part(Probability, weight=3)
    def given_clue_and_other(self) -> Expr:
        return self.updated(self.clues(self.other))

    @mistake(gate, must_show_in=[output])
    def inclusive_or(self, a: Expr | int, b: Expr | int) -> Expr:
        return 1 - eb.product((1 - a, 1 - b))

    @mistake(given_output)
    def not_divided(self) -> Expr:
        return self.a * (1 - self.b)

    @mistake(given_other, same_as=not_divided, must_show_in=())
    def joint_with_other(self) -> Expr:
        return self.a * (self.b if self.other else 1 - self.b)

    @mistake(given_output_and_other)
    def still_independent(self) -> Expr:
        return self.given_output

    @mistake(clue_likelihoods)
    def noise_left_out(self) -> Numbers:
        return 1 - self.b, self.b

    no_prior = WithPriors.no_prior.must_show_in(given_clue)

    @mistake(given_clue_and_other, same_as=still_independent)
    def other_ignored(self) -> Expr:
        return self.given_clue

    @mistake(given_clue_and_other, same_as=noise_left_out)
    def clue_trusted(self) -> Expr:
        return self.given_output_and_other
