"""Why a complete network saves nothing: it has the 2^n - 1 parameters of the joint table."""

from random import Random
from typing import Self

from bayesdrill.authoring import Count, Derivation, Exercise, Sample, derivation, distractor, mistake, part

STEPS = {
    "parents": (),
    "rows": ("parents",),
    "one_in_a_row": (),
    "one_table": ("rows", "one_in_a_row"),
    "added": ("one_table",),
    "closed_form": ("added",),
}
FALSE_STEPS = ("all_are_parents", "rows_doubled", "two_in_a_row", "tables_multiplied", "one_too_many")


class DeriveParameterCount(Exercise):
    level = "intermediate"
    minutes = 8
    shares_stories = "binary variables"

    story: str
    false_steps: tuple[str, ...]
    size: int
    edge: tuple[int, int]  # the one that is removed, by the numbers of its variables

    @classmethod
    def draw(cls, rng: Random) -> Self:
        size = rng.randint(6, 16)
        child = rng.randint(4, size)
        return cls(
            story=rng.choice(("symptoms", "sensors", "survey")),
            false_steps=tuple(rng.sample(FALSE_STEPS, 3)),
            size=size,
            edge=(rng.randint(1, child - 1), child),
        )

    @property
    def saved(self) -> int:
        """Half of the child's table."""
        return 1 << (self.edge[1] - 2)

    @part(lambda self: Derivation((*STEPS, *self.false_steps)), weight=5)
    def proof(self) -> Sample:
        return derivation(STEPS)

    @part(Count)
    def complete(self) -> int:
        return (1 << self.size) - 1

    @part(Count, weight=2)
    def without_edge(self) -> int:
        return self.complete - self.saved

    all_are_parents = distractor(proof)
    rows_doubled = distractor(proof)
    two_in_a_row = distractor(proof)
    tables_multiplied = distractor(proof)
    one_too_many = distractor(proof)

    @mistake(complete)
    def all_cells(self) -> int:
        return 1 << self.size

    @mistake(without_edge)
    def one_for_an_edge(self) -> int:
        return self.complete - 1
