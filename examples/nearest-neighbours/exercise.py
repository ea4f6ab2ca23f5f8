"""Three nearest neighbours, on rows of a CSV file. Its fruit are invented."""

from pathlib import Path
from random import Random
from statistics import mode
from typing import Self

from msgspec import Struct
from sympy import Rational

from bayesdrill.authoring import Exercise, Label, ListOf, Real, part, read_rows, require, require_apart


class Fruit(Struct, frozen=True):
    kind: str
    width: Rational
    height: Rational


class NearestNeighbours(Exercise):
    known: tuple[Fruit, ...]
    width: Rational
    height: Rational

    @classmethod
    def draw(cls, rng: Random) -> Self:
        new, *known = rng.sample(read_rows(Path(__file__).with_name("fruit.csv"), Fruit), 6)
        return cls(known=tuple(known), width=new.width, height=new.height)

    def check(self) -> None:
        require(sum(fruit.kind == "lemon" for fruit in self.known) in (2, 3), "one kind would always win")
        nearest = sorted(self.distances)
        require_apart(nearest[2], nearest[3])

    @part(ListOf(Real()), weight=3)
    def distances(self) -> list[Rational]:
        return [(fruit.width - self.width) ** 2 + (fruit.height - self.height) ** 2 for fruit in self.known]

    distances.mistakes(city_block=lambda s: [abs(it.width - s.width) + abs(it.height - s.height) for it in s.known])

    @property
    def neighbours(self) -> list[str]:
        """The kinds of the known fruit, nearest first."""
        kinds = [fruit.kind for fruit in self.known]
        return [kind for _, kind in sorted(zip(self.distances, kinds, strict=True))]

    @part(Label(("lemon", "orange")))
    def vote(self) -> str:
        return mode(self.neighbours[:3])

    vote.mistakes(nearest_only=lambda s: s.neighbours[0])
