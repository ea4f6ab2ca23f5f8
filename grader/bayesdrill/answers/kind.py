"""What every kind of answer can do."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, ClassVar, Literal, Self

from msgspec import Struct, structs

from bayesdrill.answers.causes import UnreadableError, explain
from bayesdrill.answers.limits import MOST_CHARACTERS
from bayesdrill.answers.spelling import INVISIBLE
from bayesdrill.answers.verdicts import NOTHING_TYPED, TOLERANCE, Judgement, Reading, Verdict
from bayesdrill.basics.language import Lang, Phrase


class Kind(Struct, frozen=True, tag_field="kind"):
    """A form of answer: how it is read, judged, written and stored."""

    name: ClassVar[str]
    marked_by: ClassVar[Literal["key", "person", "tests"]] = "key"
    numeric: ClassVar[bool] = False
    description: ClassVar[Phrase]
    advice: ClassVar[Phrase | None] = None
    most_characters: ClassVar[int] = MOST_CHARACTERS

    @property
    def entry_kind(self) -> "Kind":
        """The kind of each entry. An answer that is no list is its own single entry."""
        return self

    @property
    def is_quantity(self) -> bool:
        """Whether answers of this kind are numbers, alone or in a list."""
        return self.entry_kind.numeric

    def spread(self, value: Any) -> tuple[Any, ...]:
        """A value, entry by entry."""
        return (value,)

    def gathered(self, entries: Sequence[Any]) -> Any:
        """The value that has these entries: the inverse of `spread`."""
        return entries[0]

    def read(self, text: str, lang: Lang) -> Reading:
        """Understand typed text. This never sees a key, and never raises."""
        text = (text if text.isascii() else text.translate(INVISIBLE)).strip()
        if not text:
            return NOTHING_TYPED
        try:
            if len(text) > self.most_characters:
                raise UnreadableError("too_long", limit=self.most_characters)
            return self._read(text, lang)
        except UnreadableError as error:
            return Reading(readable=False, cause=error.cause, message=error.explain(lang))

    def compare(
        self, reading: Reading, expected: Any, lang: Lang, tolerance: Fraction = TOLERANCE, recomputed: bool = False
    ) -> Judgement:
        """Judge a reading. Against a key `recomputed` from typed decimals, an exact form gets their tolerance."""
        if reading.blank or reading.content is None:
            verdict = Verdict.BLANK if reading.blank else Verdict.WRONG if reading.readable else Verdict.UNREADABLE
            return Judgement(verdict, reading.cause, reading.message, reading.read_as)
        if cause := self._fault(reading, expected, tolerance, recomputed):
            return Judgement(Verdict.WRONG, cause, explain(cause, lang), reading.read_as)
        return Judgement(Verdict.RIGHT, read_as=reading.read_as)

    def _read(self, text: str, lang: Lang) -> Reading:
        raise NotImplementedError

    def _fault(self, reading: Reading, expected: Any, tolerance: Fraction, recomputed: bool) -> str | None:
        """Why a reading that has a value is wrong, or None if it is right."""
        return None if self.same(reading.value, expected) else "different"

    def coerce(self, value: Any) -> Any:
        """An author's value in its canonical form. Raises TypeError or ValueError if it does not fit."""
        raise NotImplementedError

    def in_range(self, value: Any) -> bool:
        """Whether a canonical value is one that this kind of quantity can have."""
        try:
            self.coerce(value)
        except (TypeError, ValueError):
            return False
        return True

    def same(self, a: Any, b: Any) -> bool:
        return bool(a == b)

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        """The value as a student would type it. It is always judged right against that value."""
        return str(value)

    def rounded(self, value: Any, digits: int) -> Any:
        """The value rounded to significant digits, for the kinds that may be rounded."""
        return value

    def accepts(
        self, value: Any, expected: Any, *, rounded: bool, tolerance: Fraction = TOLERANCE, recomputed: bool = False
    ) -> bool:
        """Whether this value would be right, typed as a decimal (`rounded`) or as an exact form."""
        return self.same(value, expected)

    def dump(self, value: Any) -> Any:
        """The value as JSON data, for `load` to bring back."""
        return value

    def load(self, data: Any) -> Any:
        return self.coerce(data)

    def describe(self, lang: Lang) -> str:
        """One short line that tells a student the form of the answer."""
        return self.description(lang)

    @classmethod
    def described(cls, text: str) -> Self | None:
        """The kind that `describe` gave this line for, in either language, if it is of this class."""
        return None if blanks_in(cls.description, text) is None else cls()

    def _hold_as_tuples(self, *fields: str) -> None:
        """Authors pass lists; a kind must be hashable."""
        for field in fields:
            names = getattr(self, field)
            if isinstance(names, str) or not all(isinstance(name, str) and name.strip() for name in names):
                raise TypeError(f"The {field} of a {self.name} must be a sequence of names, not {names!r}.")
            if len(set(names)) < len(names):
                raise ValueError(f"The {field} of a {self.name} must all differ: {names!r}.")
            structs.force_setattr(self, field, tuple(names))


def blanks_in(phrase: Phrase, text: str) -> dict[str, str] | None:
    """What fills the blanks of a phrase to make this text, in either language."""
    for wording in phrase:
        pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", re.escape(wording))
        if found := re.fullmatch(pattern, text, re.I):
            return found.groupdict()
    return None
