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
        parents = self.parents_of(self.edge[1])
        return self.table_size(parents) - self.table_size(parents - 1)

    def parents_of(self, place: int) -> int:
        return place - 1

    def table_size(self, parents: int) -> int:
        """In free parameters."""
        return 1 << parents

    @part(lambda self: Derivation((*STEPS, *self.false_steps)), weight=5)
    def proof(self) -> Sample:
        return derivation(STEPS)

    @part(Count)
    def complete(self) -> int:
        return sum(self.table_size(self.parents_of(place)) for place in range(1, self.size + 1))

    @part(Count, weight=2)
    def without_edge(self) -> int:
        return self.complete - self.saved

    all_are_parents = distractor(proof)
    rows_doubled = distractor(proof)
    two_in_a_row = distractor(proof)
    tables_multiplied = distractor(proof)
    one_too_many = distractor(proof)

    @mistake(parents_of, same_as=all_are_parents, must_show_in=())
    def neighbours_counted(self, place: int) -> int:
        return self.size - 1

    @mistake(table_size, same_as=rows_doubled, must_show_in=())
    def two_rows_for_a_parent(self, parents: int) -> int:
        return 2 * parents

    @mistake(table_size, same_as=two_in_a_row, must_show_in=())
    def both_entries_counted(self, parents: int) -> int:
        return 2 * self.table_size(parents)

    @mistake(complete, same_as=tables_multiplied, must_show_in=())
    def sizes_multiplied(self) -> int:
        return 1 << sum(range(self.size))

    @mistake(without_edge, same_as=tables_multiplied, must_show_in=())
    def product_halved(self) -> int:
        return self.complete // 2

    @mistake(complete, same_as=one_too_many)
    def all_cells(self) -> int:
        return 1 << self.size

    @mistake(without_edge)
    def one_for_an_edge(self) -> int:
        return self.complete - 1
