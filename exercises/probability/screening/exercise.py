"""A good test for a rare condition: the base rate, the false-positive paradox and a second test."""

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Exercise,
    Probability,
    Real,
    between,
    decimal,
    drawn,
    mistake,
    one_of,
    part,
    require,
)


class Screening(Exercise):
    minutes = 10

    story: str = one_of("clinic", "welds", "doping", "cattle")
    prevalence: Chance = between("0.002", "0.03", step="0.001")
    sensitivity: Chance = between("0.8", "0.97")
    specificity: Chance = between("0.88", "0.98")
    # The second test's sensitivity and specificity
    second_test: tuple[Chance, Chance] = drawn(lambda rng: (decimal(rng, "0.75", "0.95"), decimal(rng, "0.9", "0.98")))

    def check(self) -> None:
        require(5 * self.posterior < 2, "most alarms would be true, so there would be no paradox")

    def positive_rate(self, prior: Expr, sensitivity: Expr, specificity: Expr) -> Expr:
        return eb.positive_rate(prior, sensitivity, specificity)

    def after_second_test(self, prior: Expr) -> Expr:
        return eb.posterior(prior * self.second_test[0], self.positive_rate(prior, *self.second_test))

    @property
    def crowd(self) -> list[list[Expr]]:
        """Among 100 000, the positive and negative tests of the affected, and then those of the others."""
        affected, others = 100_000 * self.prevalence, 100_000 * (1 - self.prevalence)
        return [
            [affected * self.sensitivity, affected * (1 - self.sensitivity)],
            [others * (1 - self.specificity), others * self.specificity],
        ]

    @part(Probability, weight=2)
    def positive(self) -> Expr:
        return self.positive_rate(self.prevalence, self.sensitivity, self.specificity)

    positive.mistakes(true_positives_only=lambda s: s.prevalence * s.sensitivity)

    @part(Probability, weight=3)
    def posterior(self) -> Expr:
        return eb.posterior(self.prevalence * self.sensitivity, self.positive)

    @part(Real)
    def false_per_true(self) -> Expr:
        return eb.odds(1 - self.posterior)

    false_per_true.mistakes(true_per_false=lambda s: eb.odds(s.posterior))

    @part(Probability, weight=2)
    def missed(self) -> Expr:
        return eb.posterior(self.prevalence * (1 - self.sensitivity), 1 - self.positive)

    @part(Probability, weight=3)
    def confirmed(self) -> Expr:
        return self.after_second_test(self.posterior)

    confirmed.mistakes(prior_not_updated=lambda s: s.after_second_test(s.prevalence))

    @mistake(positive_rate, must_show_in=[positive, posterior], formerly=["posterior_from_specificity"])
    def specificity_as_false_alarms(self, prior: Expr, sensitivity: Expr, specificity: Expr) -> Expr:
        return eb.positive_rate(prior, sensitivity, 1 - specificity)

    @mistake(posterior)
    def inverted_conditional(self) -> Expr:
        return self.sensitivity

    @mistake(posterior)
    def no_prior(self) -> Expr:
        return eb.share(self.sensitivity, 1 - self.specificity)

    @mistake(posterior)
    def unnormalised(self) -> Expr:
        return self.prevalence * self.sensitivity

    @mistake(posterior)
    def complement(self) -> Expr:
        return 1 - self.posterior

    @mistake(missed, same_as=inverted_conditional)
    def miss_rate(self) -> Expr:
        return 1 - self.sensitivity

    @mistake(missed, same_as=no_prior, must_show_in=())
    def missed_without_prior(self) -> Expr:
        return eb.share(1 - self.sensitivity, self.specificity)

    @mistake(missed, same_as=unnormalised, must_show_in=())
    def missed_unnormalised(self) -> Expr:
        return self.prevalence * (1 - self.sensitivity)
