"""What the naive assumption saves: free parameters of a full table, of Naive Bayes, and of mixed families."""

from random import Random
from typing import Annotated, Self

from sympy import Expr, symbols

import exactbayes as eb
from bayesdrill.authoring import Count, Exercise, Formula, between, drawn, mistake, one_of, part

K, D = symbols("K d", positive=True)


class ParameterCount(Exercise):
    minutes = 7

    story: str = one_of("clinic", "plants", "machines", "customers")
    classes: int = between(3, 9)
    binary: int = between(5, 16)
    # The values of two categorical features
    sizes: tuple[int, int] = drawn(lambda rng: (rng.randint(3, 6), rng.randint(4, 9)))
    gaussian: int = between(2, 7)
    with_priors: bool

    @classmethod
    def draw(
        cls, rng: Random, *, priors: Annotated[bool, "whether a classifier's count includes its priors"] = True
    ) -> Self:
        return cls.from_ranges(rng, with_priors=priors)

    def classifier(self, classes: Expr | int, per_class: Expr | int) -> Expr:
        return eb.classifier_parameters(classes, per_class, priors=self.with_priors)

    def naive_class(self, features: Expr | int) -> Expr | int:
        """The free parameters of one class with so many binary features."""
        return features

    @property
    def free_values(self) -> list[int]:
        """The free parameters of each categorical feature."""
        return [size - 1 for size in self.sizes]

    @part(Count, weight=2)
    def one_table(self) -> Expr:
        return eb.joint_parameters([2] * self.binary)

    @part(Count, weight=2)
    def full(self) -> Expr:
        return self.classifier(self.classes, self.one_table)

    @part(Count, weight=2)
    def naive(self) -> Expr:
        return self.classifier(self.classes, self.naive_class(self.binary))

    @part(Count, weight=3)
    def added(self) -> Expr:
        return eb.naive_bayes_parameters(1, self.sizes, gaussian=self.gaussian)

    @part(Count, weight=2)
    def mixed(self) -> Expr:
        return self.naive + self.classes * self.added

    mixed.mistakes(added_once=lambda s: s.naive + s.added)

    @part(Formula(("K", "d")))
    def formula(self) -> Expr:
        return self.classifier(K, self.naive_class(D))

    @mistake(one_table)
    def every_cell(self) -> Expr:
        return eb.histogram_cells(2, self.binary)

    @mistake(one_table)
    def features_added(self) -> int:
        return 2 * self.binary - 1

    @mistake(classifier, formerly=("full_other_priors", "naive_other_priors"))
    def other_priors(self, classes: Expr | int, per_class: Expr | int) -> Expr:
        return eb.classifier_parameters(classes, per_class, priors=not self.with_priors)

    @mistake(classifier, same_as=every_cell, formerly=["full_priors_not_reduced"])
    def priors_not_reduced(self, classes: Expr | int, per_class: Expr | int) -> Expr | None:
        return self.classifier(classes, per_class) + 1 if self.with_priors else None

    @mistake(naive_class, same_as=every_cell)
    def both_values(self, features: Expr | int) -> Expr | int:
        return 2 * features

    @mistake(added, same_as=every_cell)
    def every_value(self) -> Expr:
        return self.added + len(self.sizes)

    @mistake(added)
    def means_only(self) -> Expr:
        return self.added - self.gaussian
