"""The choice of a base for logarithms. It is worded in logarithms.md.j2."""

from typing import Annotated, Literal

from sympy import Expr, S

import exactbayes as eb

LogBase = Annotated[Literal["e", 2, 10], "the base of the logarithms"]


def radix(base: str) -> int | None:
    """A stored base as exactbayes takes it."""
    return None if base == "e" else int(base)


def nats_per_unit(base: str) -> Expr:
    """What a natural logarithm is divided by to give one in this base."""
    return S.One if base == "e" else eb.log(base)
