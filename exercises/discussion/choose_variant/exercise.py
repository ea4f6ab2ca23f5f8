"""Which variant of Naive Bayes suits a described data set."""

from functools import cached_property
from random import Random
from typing import Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import OpenQuestion


class ChooseVariant(OpenQuestion):
    minutes = 12

    story: str
    classes: int
    rows: int
    columns: int  # for the news, the words of the vocabulary
    categories: int  # the values of the insurer's one categorical column

    @classmethod
    def draw(cls, rng: Random) -> Self:
        story = rng.choice(("news", "checklist", "seeds", "insurer"))
        return cls(
            story=story,
            classes=rng.randint(3, 6),
            rows=rng.randrange(300, 901, 50),
            columns=rng.randrange(4000, 9001, 500) if story == "news" else rng.randint(6, 18),
            categories=rng.randint(12, 27),
        )

    @cached_property
    def per_class(self) -> Expr:
        gaussians = self.columns * eb.family_parameters("gaussian")
        return {
            "news": eb.family_parameters("multinomial", self.columns),
            "checklist": self.columns * eb.family_parameters("bernoulli"),
            "seeds": gaussians,
            "insurer": gaussians + eb.family_parameters("categorical", self.categories),
        }[self.story]

    @cached_property
    def parameters(self) -> Expr:
        return eb.classifier_parameters(self.classes, self.per_class)
