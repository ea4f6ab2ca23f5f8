"""Telling when a function's values are right and only their type is not."""

from collections.abc import Sequence
from typing import Any

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.outcomes import failures
from bayesdrill.coding.patterns import AnyOf, Between, Raises, fits
from bayesdrill.coding.sandbox.jobs import Outcome
from bayesdrill.coding.values import Case

_ONLY_THE_TYPE = Phrase(
    "The values are right, but not their type: it gives {given} in place of {asked}.",
    "Os valores estão certos, mas o tipo não: a função retorna {given} em vez de {asked}.",
)
_TYPE_NAMES: dict[type, Phrase] = {
    str: Phrase("text", "texto"),
    list: Phrase("a list", "uma lista"),
    dict: Phrase("a dict", "um dicionário"),
}
_A_NUMBER = Phrase("a number", "um número")


def wrong_type(cases: Sequence[Case], outcomes: Sequence[Outcome], lang: Lang) -> str:
    """A sentence that names the two types, if each wrong value would pass as another type. It tells no key."""
    swaps: list[tuple[type, type]] = []
    for place in failures(cases, outcomes):
        expected = cases[place].expected
        if isinstance(expected, Raises):
            continue
        if outcomes[place].fault or not fits(expected, _retyped(expected, outcomes[place].value, swaps)):
            return ""
    if not swaps:
        return ""
    given, asked = (_TYPE_NAMES.get(each, _A_NUMBER)(lang) for each in swaps[0])
    return _ONLY_THE_TYPE(lang, given=given, asked=asked)


def _retyped(pattern: Any, got: Any, swaps: list[tuple[type, type]]) -> Any:
    """The value in the pattern's types, at any depth. Each change is noted in `swaps`."""
    if isinstance(pattern, AnyOf):
        return _retyped(pattern.options[0], got, swaps) if pattern.options else got
    if fits(pattern, got):
        return got
    converted = _converted(pattern, got)
    if converted is not got:
        swaps.append((type(got), type(converted)))
    if isinstance(pattern, list) and isinstance(converted, list) and len(pattern) == len(converted):
        return [_retyped(inner, item, swaps) for inner, item in zip(pattern, converted, strict=True)]
    if isinstance(pattern, dict) and isinstance(converted, dict) and pattern.keys() == converted.keys():
        return {key: _retyped(inner, converted[key], swaps) for key, inner in pattern.items()}
    return converted


def _converted(pattern: Any, got: Any) -> Any:
    """The value in the pattern's outermost type, or the very same value if it has that or cannot take it."""
    match pattern, got:
        case ((int() | float() | Between()), str()):
            try:
                return float(got)
            except ValueError:
                return got
        case str(), (int() | float()):
            return str(got)
        case list(), dict():
            return list(got.values())
        case [_], (int() | float() | str()):
            return [got]
        case dict(), list() if len(pattern) == len(got):
            return {key: _value_of(key, item) for key, item in zip(pattern, got, strict=True)}
    return got


def _value_of(key: Any, item: Any) -> Any:
    """A list may stand for a dict's values, or for its pairs."""
    is_pair = isinstance(item, list) and len(item) == 2 and item[0] == key
    return item[1] if is_pair else item
