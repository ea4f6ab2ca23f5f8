"""What the naive assumption saves: free parameters of a full table, of Naive Bayes, and of mixed families."""

from random import Random
from typing import Annotated, Self

from sympy import Expr, symbols

import exactbayes as eb
from bayesdrill.authoring import Count, Exercise, Formula, mistake, part

K, D = symbols("K d", positive=True)


class ParameterCount(Exercise):
    minutes = 7

    story: str
    classes: int
    binary: int
    sizes: tuple[int, int]  # the values of two categorical features
    gaussian: int
    with_priors: bool

    @classmethod
    def draw(
        cls, rng: Random, *, priors: Annotated[bool, "whether a classifier's count includes its priors"] = True
    ) -> Self:
        return cls(
            story=rng.choice(("clinic", "plants", "machines", "customers")),
            classes=rng.randint(3, 9),
            binary=rng.randint(5, 16),
            sizes=(rng.randint(3, 6), rng.randint(4, 9)),
            gaussian=rng.randint(2, 7),
            with_priors=priors,
        )

    def classifier(self, per_class: Expr | int) -> Expr:
        return eb.classifier_parameters(self.classes, per_class, priors=self.with_priors)

    @part(Count, weight=2)
    def one_table(self) -> Expr:
        return eb.joint_parameters([2] * self.binary)

    @part(Count, weight=2)
    def full(self) -> Expr:
        return self.classifier(self.one_table)

    @part(Count, weight=2)
    def naive(self) -> Expr:
        return self.classifier(self.binary)

    @part(Count, weight=3)
    def added(self) -> Expr:
        return eb.naive_bayes_parameters(1, self.sizes, gaussian=self.gaussian)

    @part(Count, weight=2)
    def mixed(self) -> Expr:
        return self.naive + self.classes * self.added

    @part(Formula(("K", "d")))
    def formula(self) -> Expr:
        return eb.classifier_parameters(K, D, priors=self.with_priors)

    @mistake(one_table)
    def every_cell(self) -> Expr:
        return eb.histogram_cells(2, self.binary)

    @mistake(one_table)
    def features_added(self) -> int:
        return 2 * self.binary - 1

    @mistake(full)
    def full_other_priors(self) -> Expr:
        return eb.classifier_parameters(self.classes, self.one_table, priors=not self.with_priors)

    @mistake(naive)
    def naive_other_priors(self) -> Expr:
        return eb.classifier_parameters(self.classes, self.binary, priors=not self.with_priors)

    @mistake(full)
    def full_priors_not_reduced(self) -> Expr | None:
        return self.full + 1 if self.with_priors else None

    @mistake(naive)
    def priors_not_reduced(self) -> Expr | None:
        return self.naive + 1 if self.with_priors else None

    @mistake(naive)
    def both_values(self) -> Expr:
        return self.classifier(2 * self.binary)

    @mistake(added)
    def every_value(self) -> Expr:
        return self.added + len(self.sizes)

    @mistake(added)
    def means_only(self) -> Expr:
        return self.added - self.gaussian

    @mistake(mixed)
    def added_once(self) -> Expr:
        return self.naive + self.added
