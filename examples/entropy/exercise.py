"""The information gain of a split, as a decision tree works it out."""

from sympy import Expr, Rational, log

from bayesdrill.authoring import Exercise, ListOf, Real, between, mistake, part, require


class InformationGain(Exercise):
    minutes = 8

    sunny_late: int = between(1, 6)
    sunny_on_time: int = between(9, 20)
    rainy_late: int = between(5, 12)
    rainy_on_time: int = between(1, 4)

    def check(self) -> None:
        require(self.gain > Rational(1, 10), "rounding would swamp so small a gain")

    def entropy(self, *counts: int) -> Expr:
        shares = [Rational(count, sum(counts)) for count in counts]
        return -sum(share * log(share, 2) for share in shares)

    @mistake(entropy)
    def in_nats(self, *counts: int) -> Expr:
        return self.entropy(*counts) * log(2)

    @property
    def days(self) -> tuple[int, int]:
        return self.sunny_late + self.sunny_on_time, self.rainy_late + self.rainy_on_time

    @part(Real)
    def before(self) -> Expr:
        return self.entropy(self.sunny_late + self.rainy_late, self.sunny_on_time + self.rainy_on_time)

    @part(ListOf(Real()), weight=2)
    def branches(self) -> tuple[Expr, Expr]:
        return self.entropy(self.sunny_late, self.sunny_on_time), self.entropy(self.rainy_late, self.rainy_on_time)

    @part(Real, weight=2)
    def gain(self) -> Expr:
        sunny, rainy = self.days
        return self.before - (sunny * self.branches[0] + rainy * self.branches[1]) / (sunny + rainy)

    gain.mistakes(unweighted=lambda s: s.before - sum(s.branches) / 2)
