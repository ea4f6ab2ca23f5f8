"""Questions to which the mathematics has no answer. A bad argument is a plain `ValueError`."""

from collections.abc import Hashable


class NoAnswer(ArithmeticError):
    """The question is well put, yet has no answer. The message says why, and what would help."""


class Undefined(NoAnswer):
    """A division by zero, or the logarithm of a negative number."""


class AllScoresZero(NoAnswer):
    """Every class has score 0, so the posterior is 0/0."""


class ZeroVariance(NoAnswer):
    """A Gaussian has no spread (or a singular covariance), so it has no density."""


class ImpossibleEvidence(NoAnswer):
    """What is conditioned on has probability 0."""


class UnseenValue(NoAnswer):
    """A query holds a value that the model knows nothing about."""


class Tie(NoAnswer):
    """Several options are equally good; `tied` holds them."""

    def __init__(self, tied: tuple[Hashable, ...]) -> None:
        super().__init__(tied)
        self.tied = tied

    def __str__(self) -> str:
        return f"a tie between {', '.join(map(repr, self.tied))}: any of them is optimal"


class TooWide(NoAnswer):
    """Exact inference would need a table too large to finish. The whole may be still wider than `width`."""

    def __init__(self, width: int, entries: int) -> None:
        super().__init__(width, entries)
        self.width = width
        self.entries = entries

    def __str__(self) -> str:
        return f"this reaches width {self.width} and {self.entries:,} table entries; estimate it by sampling instead"
