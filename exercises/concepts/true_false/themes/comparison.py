"""The commonest computed claim: one quantity is greater than another."""

from functools import cached_property

import exactbayes as eb
from bayesdrill.authoring import Claim, require_apart


class Comparison(Claim):
    """Holds when the first side is the greater. Sides that rounding could swap are drawn again."""

    def sides(self) -> tuple[eb.Number, eb.Number]:
        raise NotImplementedError

    def check(self) -> None:
        left, right = self.sides()
        require_apart(eb.exact(left), eb.exact(right))

    def holds(self) -> bool:
        return eb.exceeds(*self.sides())

    @cached_property
    def sign(self) -> str:
        """What an explanation prints between the two sides."""
        return ">" if self.holds() else "<"
