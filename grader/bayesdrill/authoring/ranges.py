"""Givens that say how they are drawn, as in `bins: int = between(3, 12)`.

Like `dataclasses.field`, each function is typed as the value that it stands for, so that mypy checks the given's type.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar, cast, overload

from sympy import Rational

from bayesdrill.authoring.drawing import decimal

T = TypeVar("T")


@dataclass(frozen=True)
class Range:
    """How one given is drawn."""

    draw: Callable[[Random], Any]


def drawn(how: Callable[[Random], T]) -> T:
    """A given that a function of the random generator draws, as in `drawn(lambda rng: distribution(rng, 3))`."""
    return cast(T, Range(how))


def one_of(*values: T) -> T:
    """A given that is any of these values."""
    return drawn(lambda rng: rng.choice(values))


@overload
def between(low: int, high: int, step: int = 1) -> int: ...
@overload
def between(low: str, high: str, step: str = "0.01") -> Rational: ...
def between(low: int | str, high: int | str, step: int | str | None = None) -> Any:
    """A given from `low` to `high`, both included: a whole number, or an exact decimal if they are in quotes."""
    if isinstance(low, int) and isinstance(high, int) and isinstance(step, int | None):
        return drawn(lambda rng: rng.randrange(low, high + 1, step or 1))
    if isinstance(low, str) and isinstance(high, str) and isinstance(step, str | None):
        return drawn(lambda rng: decimal(rng, low, high, step or "0.01"))
    raise TypeError('write between(3, 12) for whole numbers, or between("0.1", "0.5", step="0.05") for exact decimals')
