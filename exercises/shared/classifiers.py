"""Classifiers that are judged by their output. Their words are in classifiers.en.j2 and classifiers.pt.j2."""

from typing import Annotated, Literal

from sympy import Expr, S

import exactbayes as eb

TWO_CLASS_STORIES = ("radiology", "subscriptions", "weather", "invoices")
THREE_CLASS_STORIES = ("letters", "birds", "satellite", "recycling")
THREE_CLASSES = ("first", "second", "third")

Numbers = tuple[Expr, ...]
Layout = Annotated[Literal["true", "predicted"], "which classes are the rows of the confusion matrix"]
LogBase = Annotated[Literal["e", 2, 10], "the base of the logarithms"]


def nats_per_unit(base: str) -> Expr:
    """What a natural logarithm is divided by to give one in this base."""
    return S.One if base == "e" else eb.log(base)
