"""The ways in which an LMS's quiz, which marks only numbers and choices, can ask for an answer."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from bayesdrill.basics.language import Phrase


class AsNumbers(NamedTuple):
    """A box for a number, for each entry of the answer."""

    unit: str = ""


class AsChoices(NamedTuple):
    """A list to choose from, for each entry of the answer."""

    texts: Mapping[Any, str]  # plain text by value, in the order shown
    instruction: Phrase | None = None
    long: bool = False  # whether the texts are too long to compare in a drop-down list


class AsCode(NamedTuple):
    """One whole number stands for the whole answer, which is thus marked all or nothing and cannot be guessed."""

    code_of: Callable[[Any], int]
    legend: Mapping[str, int]  # the number of each word
    instruction: Phrase  # its blank `codes` takes the legend
    also_right: tuple[Any, ...] = ()  # the answers that are right besides the key


class AsValueAtPoint(NamedTuple):
    """A box for a formula's value where its symbols take numbers that the quiz gives."""

    symbols: tuple[str, ...]


QuizForm = AsNumbers | AsChoices | AsCode | AsValueAtPoint
