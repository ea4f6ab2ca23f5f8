"""Naive Bayes as a generator: a class first, and then each feature given that class."""

from collections.abc import Iterable
from random import Random
from typing import Self

from sympy import Expr, Rational

import exactbayes as eb
from bayesdrill.authoring import (
    Chance,
    Chances,
    Exercise,
    Label,
    ListOf,
    Probability,
    Real,
    mistake,
    part,
    require,
    split,
)

from ...shared.prediction import Numbers

CLASSES = ("first", "second", "third")
VALUES = ("one", "two", "three")
# Never a multiple of 0.05, so no number falls on the end of an interval.
HUNDREDTHS = [number for number in range(100) if number % 5]

Names = tuple[str, ...]


def picked(names: Names, distributions: Iterable[Numbers], uniforms: Iterable[Expr]) -> Names:
    return tuple(names[eb.pick(*pair)] for pair in zip(distributions, uniforms, strict=True))


class TwoStepSampling(Exercise):
    minutes = 10

    story: str
    priors: Chances
    tables: tuple[Chances, ...]  # P(x_1 | class), for each class
    means: tuple[int, ...]
    deviations: tuple[int, ...]
    for_class: tuple[Chance, ...]  # the random numbers of each case
    for_value: tuple[Chance, ...]
    normals: tuple[Rational, ...]

    @classmethod
    def draw(cls, rng: Random) -> Self:
        priors, *tables = (tuple(Rational(n, 20) for n in split(rng, 20, 3, least)) for least in (4, 2, 2, 2))
        uniforms = tuple(Rational(number, 100) for number in rng.sample(HUNDREDTHS, 6))
        return cls(
            story=rng.choice(("fishing", "deliveries", "clinic", "podcasts")),
            priors=priors,
            tables=tuple(tables),
            means=(rng.randint(20, 29), rng.randint(32, 44), rng.randint(47, 62)),
            deviations=(rng.randint(2, 4), rng.randint(3, 5), rng.randint(4, 6)),
            for_class=uniforms[:3],
            for_value=uniforms[3:],
            normals=tuple(Rational(rng.choice((-1, 1)) * tenths, 10) for tenths in rng.sample(range(3, 20), 3)),
        )

    def check(self) -> None:
        require(len(set(self.classes)) > 1, "all the cases would be of one class")

    @property
    def places(self) -> list[int]:
        return [CLASSES.index(name) for name in self.classes]

    @property
    def mixture(self) -> Numbers:
        return tuple(eb.total_probability(self.priors, column) for column in zip(*self.tables, strict=True))

    def measured(self, power: int) -> Numbers:
        pairs = zip(self.places, self.normals, strict=True)
        return tuple(self.means[place] + self.deviations[place] ** power * z for place, z in pairs)

    @part(ListOf(Label(CLASSES)), weight=2)
    def classes(self) -> Names:
        return picked(CLASSES, [self.priors] * 3, self.for_class)

    classes.mistakes(equal_intervals=lambda s: picked(CLASSES, [eb.normalise((1, 1, 1))] * 3, s.for_class))

    @part(ListOf(Label(VALUES)), weight=2)
    def categories(self) -> Names:
        return picked(VALUES, (self.tables[place] for place in self.places), self.for_value)

    categories.mistakes(
        class_ignored=lambda s: picked(VALUES, [s.mixture] * 3, s.for_value),
        number_reused=lambda s: picked(VALUES, (s.tables[place] for place in s.places), s.for_class),
    )

    @part(ListOf(Real()), weight=3)
    def measurements(self) -> Numbers:
        return self.measured(power=1)

    measurements.mistakes(variance_as_deviation=lambda s: s.measured(power=2))

    @part(Probability, weight=2)
    def joint(self) -> Expr:
        return eb.score(self.priors[self.places[0]], [self.first_factor])

    joint.mistakes(second_step_only=lambda s: s.first_factor)

    @part(ListOf(Probability()), weight=3)
    def long_run(self) -> Numbers:
        return self.mixture

    @property
    def first_factor(self) -> Expr:
        return self.tables[self.places[0]][VALUES.index(self.categories[0])]

    @mistake(long_run)
    def plain_average(self) -> Numbers:
        return tuple(eb.total(column) / len(CLASSES) for column in zip(*self.tables, strict=True))
