"""Which machine made the faulty part? Change anything here, then run `bayesdrill verify` on this folder."""

from sympy import Rational

import exactbayes as eb
from bayesdrill.authoring import Chance, Exercise, Probability, between, mistake, part, require


class TwoMachines(Exercise):
    minutes = 5

    # The givens: drawn once for each student, and all that the statement may print.
    share: Chance = between("0.1", "0.45")
    old_rate: Chance = between("0.05", "0.2")
    new_rate: Chance = between("0.01", "0.06", step="0.005")

    def check(self) -> None:
        require(self.old_rate > 2 * self.new_rate, "the old machine should be clearly worse")

    # Each part is computed from the givens and from earlier parts. That is all that follow-through needs.
    @part(Probability)
    def faulty(self) -> Rational:
        return eb.total_probability([self.share, 1 - self.share], [self.old_rate, self.new_rate])

    @part(Probability)
    def posterior(self) -> Rational:
        return self.share * self.old_rate / self.faulty

    # A mistake is a wrong method, on one line or as a function. A draw in which it would be accepted is never issued.
    faulty.mistakes(plain_average=lambda s: (s.old_rate + s.new_rate) / 2)

    @mistake(posterior)
    def inverted_conditional(self) -> Rational:
        return self.old_rate
