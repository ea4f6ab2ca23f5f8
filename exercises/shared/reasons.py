"""The option that makes a calculation end by asking why its conclusion holds."""

from collections.abc import Iterable
from typing import Annotated, TypeAlias

from bayesdrill.authoring import Reason

AsksWhy: TypeAlias = Annotated[bool, "also ask why the conclusion holds"]


def each_for(conclusions: Iterable[str], *grounds: str) -> Reason:
    """Every ground is offered for every conclusion, as `ground_conclusion`, so that the options give neither away."""
    return Reason(tuple(f"{ground}_{conclusion}" for conclusion in conclusions for ground in grounds))
