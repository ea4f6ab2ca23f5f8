"""What `solve` finds, as Markdown in either language and as JSON."""

from collections.abc import Mapping
from typing import Any

import mpmath
import msgspec
from sympy import Expr, Float, oo

import exactbayes as eb
from bayesdrill.basics.language import Lang, Phrase

JSON_FORMAT = 1
LONGEST_EXACT = 2000  # characters, in JSON
LONGEST_PRINTED = 60  # characters, on a page

_BITS_PER_DIGIT = 3.33
_INFINITIES = (oo, -oo)  # asking sympy `is_infinite` of a density takes milliseconds


class Note(msgspec.Struct, frozen=True):
    """Something done to the input that the reader should know of."""

    phrase: Phrase
    values: Mapping[str, object] = {}

    def __call__(self, lang: Lang) -> str:
        return self.phrase(lang, **self.values)


class Solution(msgspec.Struct, frozen=True, kw_only=True):
    """A worked problem."""

    kind: str
    """The name of its template."""
    title: Phrase
    working: Mapping[str, Any]
    """What the template sees."""
    results: Mapping[str, Any]
    """What the JSON holds."""
    notes: list[Note] = []
    no_answer: Note | None = None
    """Why the working stops short, if it does."""

    def markdown(self, lang: Lang) -> str:
        from bayesdrill.authoring.texts.templating import markdown_environment

        template = markdown_environment(lang).get_template(f"solve/{self.kind}.md.j2")
        notes = [note(lang) for note in self.notes]
        return template.render(self.working, notes=notes, exact_text=exact_text, rounded=rounded)

    def json(self, lang: Lang) -> str:
        document = {"format": JSON_FORMAT, **_encodable(self.results), "notes": [note(lang) for note in self.notes]}
        return msgspec.json.format(msgspec.json.encode(document)).decode()


def rounded(value: Any) -> Expr:
    """A number that is quick to print: itself if it is a fraction of modest size, and otherwise its leading digits."""
    if not isinstance(value, Expr):
        return Float(value, 30) if value else eb.exact(0)
    if value.is_Float or value in _INFINITIES:
        return value
    if value.is_Rational and exact_text(value):
        return value
    return rounded(eb.approximate(value))


def exact_text(value: Expr, longest: int = LONGEST_PRINTED) -> str | None:
    """The exact value in sympy's notation, unless it is too long to be of use or was never worked out."""
    if value.is_Float:
        return None
    if value.is_Rational and (abs(value.p) * value.q).bit_length() > longest * _BITS_PER_DIGIT:
        return None  # even writing it out would be slow
    text = str(value)
    return text if len(text) <= longest else None


def _encodable(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _encodable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encodable(item) for item in value]
    if not isinstance(value, Expr):
        return value
    # Written as digits and not through a float, in which 1e-400 would be 0.
    digits = mpmath.nstr(value.num if value.is_Float else eb.approximate(value), 15)
    decimal = None if value in _INFINITIES else msgspec.Raw(digits.encode())
    return {"exact": exact_text(value, LONGEST_EXACT), "decimal": decimal}
