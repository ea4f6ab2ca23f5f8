"""What an LMS can mark: boxes that take a number, a choice or an essay. Texts here are HTML."""

from fractions import Fraction

from msgspec import Struct

from bayesdrill.basics.language import Phrase
from bayesdrill.course.assignment import Assignment, Slot
from bayesdrill.figures.embeds import Figure


class Target(Struct, frozen=True):
    """What one LMS can read and show."""

    name: str
    smallest: float  # keys below this, or from `largest` up, are asked for in other units
    largest: float
    places: int | None  # the decimals to which it rounds what is typed
    large_counts: Phrase  # how to type one
    images: str  # what stands before an image's name in its address
    rich_feedback: bool  # whether feedback on one box may hold formulas and figures
    mixes_essays: bool  # whether an essay may stand among an exercise's other parts
    draws_each_alone: bool  # whether a student gets any variant of each exercise, and not one whole version


class Span(Struct, frozen=True):
    """The numbers from `low` to `high`, both included."""

    low: float
    high: float

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


class Trap(Struct, frozen=True):
    """A wrong number that known mistakes give."""

    value: float
    reach: float
    feedback: str


class NumberBox(Struct, frozen=True):
    key: float
    accepted: tuple[Span, ...]
    traps: tuple[Trap, ...] = ()
    unit: str = ""


class Option(Struct, frozen=True):
    text: str
    right: bool
    feedback: str = ""


class ChoiceBox(Struct, frozen=True):
    """The options are plain text, in the order in which they are shown."""

    options: tuple[Option, ...]
    long: bool = False  # too long to compare in a drop-down list


class EssayBox(Struct, frozen=True):
    rubric: str


Box = NumberBox | ChoiceBox | EssayBox


class Part(Struct, frozen=True):
    """Its boxes share its points equally. One with no box is shown all the same, as later parts may refer to it."""

    letter: str
    ask: str
    boxes: tuple[Box, ...]
    points: Fraction
    solution: str


class Item(Struct, frozen=True):
    """One variant of one exercise."""

    title: str  # plain text
    statement: str
    parts: tuple[Part, ...]
    points: Fraction  # of all its parts
    figures: dict[str, Figure]  # by file name
    remarks: tuple[str, ...]  # for the instructor

    @property
    def shares(self) -> tuple[tuple[Fraction, int], ...]:
        """Each part's points, and the number of boxes that share them."""
        return tuple((part.points, len(part.boxes)) for part in self.parts)


class Pool(Struct, frozen=True):
    """The variants of one exercise of the assignment."""

    number: int
    slot: Slot
    items: tuple[Item, ...]

    @property
    def name(self) -> str:
        return f"{self.number:02} {', '.join(dict.fromkeys(choice.id for choice in self.slot.choices))}"

    @property
    def points(self) -> Fraction:
        return max(item.points for item in self.items)


class Quiz(Struct, frozen=True):
    assignment: Assignment
    code: str  # the same for the same seed and exercises
    introduction: str
    pools: tuple[Pool, ...]
    remarks: tuple[str, ...]
