"""The size of a Gaussian classifier with full, shared and diagonal covariance."""

from math import isqrt
from random import Random
from typing import Annotated, Self

from sympy import Expr, symbols

import exactbayes as eb
from bayesdrill.authoring import Count, Exercise, Formula, mistake, part

D = symbols("d", positive=True)


class GaussianModelSize(Exercise):
    level = "intermediate"
    minutes = 9

    story: str
    classes: int
    dimensions: int
    budget: int
    with_priors: bool

    @classmethod
    def draw(
        cls, rng: Random, *, priors: Annotated[bool, "whether a classifier's count includes its priors"] = True
    ) -> Self:
        classes, dimensions = rng.randint(3, 12), rng.randint(12, 48)
        return cls(
            story=rng.choice(("speech", "satellite", "wine", "wearable")),
            classes=classes,
            dimensions=dimensions,
            budget=10 * rng.randint(2 * classes, classes * dimensions**2 // 30),
            with_priors=priors,
        )

    def classifier(self, per_class: int) -> Expr:
        return eb.classifier_parameters(self.classes, per_class, priors=self.with_priors)

    @property
    def too_many(self) -> int:
        return self.affordable + 1

    @part(Count, weight=2)
    def matrix(self) -> Expr:
        return eb.covariance_parameters(self.dimensions)

    @part(Count, weight=2)
    def common(self) -> Expr:
        return self.classifier(self.dimensions)

    @part(Count, weight=2)
    def full(self) -> Expr:
        return self.common + self.classes * self.matrix

    full.mistakes(one_matrix=lambda s: s.common + s.matrix)

    @part(Count, weight=2)
    def shared(self) -> Expr:
        return self.common + self.matrix

    @part(Count, weight=2)
    def diagonal(self) -> Expr:
        return self.common + self.classes * eb.covariance_parameters(self.dimensions, "diagonal")

    diagonal.mistakes(variances_shared=lambda s: s.common + s.dimensions)

    @part(Count, weight=2)
    def affordable(self) -> int:
        # The greatest d with d (d + 3) / 2 parameters per class within the budget.
        return (isqrt(9 + 8 * self.budget_per_class) - 3) // 2

    @part(Formula(("d",)))
    def formula(self) -> Expr:
        return eb.gaussian_parameters(D)

    @property
    def budget_per_class(self) -> int:
        return int(self.budget - self.classifier(0)) // self.classes

    def size(self, dimensions: int) -> int:
        return int(eb.gaussian_model_parameters(self.classes, dimensions, priors=self.with_priors))

    @mistake(matrix)
    def symmetry_ignored(self) -> int:
        return self.dimensions**2

    @mistake(matrix)
    def variances_left_out(self) -> Expr:
        return self.matrix - self.dimensions

    @mistake(classifier, must_show_in=[common])
    def other_priors(self, per_class: int) -> Expr:
        return eb.classifier_parameters(self.classes, per_class, priors=not self.with_priors)

    @mistake(classifier, must_show_in=[common])
    def priors_not_reduced(self, per_class: int) -> Expr | None:
        return self.classifier(per_class) + 1 if self.with_priors else None

    @mistake(shared, must_show_in=())
    def matrix_per_class(self) -> Expr:
        return self.common + self.classes * self.matrix

    @mistake(affordable)
    def in_proportion(self) -> int:
        return self.dimensions * self.budget // self.size(self.dimensions)

    @mistake(formula)
    def mean_left_out(self) -> Expr:
        return eb.covariance_parameters(D)

    @mistake(affordable, same_as=symmetry_ignored, must_show_in=())
    def affordable_without_symmetry(self) -> int:
        return (isqrt(1 + 4 * self.budget_per_class) - 1) // 2

    @mistake(formula, same_as=symmetry_ignored)
    def formula_without_symmetry(self) -> Expr:
        return D + D**2

    @mistake(affordable, same_as=variances_left_out, must_show_in=())
    def affordable_without_variances(self) -> int:
        return (isqrt(1 + 8 * self.budget_per_class) - 1) // 2

    @mistake(formula, same_as=variances_left_out)
    def formula_without_variances(self) -> Expr:
        return eb.gaussian_parameters(D) - D
