"""The last step of any two-class prediction. What is said of it is in prediction.md.j2."""

from sympy import Expr, S

from bayesdrill.authoring import largest

CLASSES = ("first", "second")

Numbers = tuple[Expr, ...]


def likelier(posterior: Expr) -> str:
    """The class to predict, from the posterior of the first."""
    return largest({"first": posterior, "second": S.Half})
