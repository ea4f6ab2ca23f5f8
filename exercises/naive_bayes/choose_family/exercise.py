"""A family for each column of a described data set, and how many numbers the model then stores."""

from random import Random
from typing import Annotated, Self, get_args

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import Count, Exercise, Label, ListOf, mistake, part

from ...shared.prediction import Numbers

# Every story has a column of each sort. A "code" is a category that is written as a number.
FAMILY: dict[str, eb.Family] = {
    "flag": "bernoulli",
    "other_flag": "bernoulli",
    "name": "categorical",
    "code": "categorical",
    "text": "multinomial",
    "measure": "gaussian",
    "other_measure": "gaussian",
}


class ChooseFamily(Exercise):
    minutes = 7

    story: str
    classes: int
    columns: tuple[tuple[str, int], ...]  # each one's sort, and its number of values or words (2 where it has none)
    with_priors: bool

    @classmethod
    def draw(cls, rng: Random, *, priors: Annotated[bool, "whether the total counts the class priors"] = True) -> Self:
        sizes = {"name": rng.randint(4, 9), "code": rng.randint(10, 30), "text": rng.randrange(80, 601, 10)}
        sorts = ["flag", "name", "code", "text", "measure", rng.choice(("other_flag", "other_measure"))]
        rng.shuffle(sorts)
        columns = tuple((sort, sizes.get(sort, 2)) for sort in sorts)
        story = rng.choice(("hospital", "estate", "helpdesk"))
        return cls(story=story, classes=rng.randint(3, 9), columns=columns, with_priors=priors)

    @property
    def code_column(self) -> tuple[int, Expr]:
        """The values and the free parameters of the category that is written as a number."""
        place = [sort for sort, _ in self.columns].index("code")
        return self.columns[place][1], self.parameters[place]

    @part(ListOf(Label(get_args(eb.Family))), weight=3)
    def families(self) -> tuple[eb.Family, ...]:
        return tuple(FAMILY[sort] for sort, _ in self.columns)

    families.mistakes(
        code_as_number=lambda s: s.mistaking("code", "gaussian"),
        counts_as_presence=lambda s: s.mistaking("text", "bernoulli"),
    )

    @part(ListOf(Count()), weight=2)
    def parameters(self) -> Numbers:
        return tuple(map(eb.family_parameters, self.families, (size for _, size in self.columns)))

    @part(Count, weight=3)
    def per_class(self) -> Expr:
        return eb.total(self.parameters)

    per_class.mistakes(multiplied=lambda s: eb.product(s.parameters))

    @part(Count, weight=2)
    def total(self) -> Expr:
        return eb.classifier_parameters(self.classes, self.per_class, priors=self.with_priors)

    def mistaking(self, sort: str, family: eb.Family) -> tuple[eb.Family, ...]:
        return tuple(family if own == sort else FAMILY[own] for own, _ in self.columns)

    @mistake(parameters)
    def not_reduced(self) -> Numbers:
        return tuple(n + int(family != "gaussian") for n, family in zip(self.parameters, self.families, strict=True))

    @mistake(parameters)
    def mean_only(self) -> Numbers:
        return tuple(n - int(family == "gaussian") for n, family in zip(self.parameters, self.families, strict=True))

    @mistake(total, same_as=not_reduced)
    def priors_not_reduced(self) -> Expr | None:
        return self.total + 1 if self.with_priors else None

    @mistake(total)
    def other_convention(self) -> Expr:
        return eb.classifier_parameters(self.classes, self.per_class, priors=not self.with_priors)

    @mistake(total)
    def one_class(self) -> Expr:
        return self.total - (self.classes - 1) * self.per_class
