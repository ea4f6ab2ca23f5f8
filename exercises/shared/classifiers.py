"""Classifiers that are judged by their output. Their words are in classifiers.en.j2 and classifiers.pt.j2."""

from typing import Annotated, Literal

TWO_CLASS_STORIES = ("radiology", "subscriptions", "weather", "invoices")
THREE_CLASS_STORIES = ("letters", "birds", "satellite", "recycling")
THREE_CLASSES = ("first", "second", "third")

Layout = Annotated[Literal["true", "predicted"], "which classes are the rows of the confusion matrix"]
