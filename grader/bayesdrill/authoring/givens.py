"""Typed fields that are drawn once, stored as JSON and restored exactly."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import chain, repeat
from random import Random
from typing import Annotated, Any, ClassVar, Self, TypeAlias, dataclass_transform, get_args, get_origin, get_type_hints

import msgspec
from sympy import Rational

from bayesdrill.authoring.ranges import Range
from bayesdrill.authoring.steps import Given, Step, Traced
from bayesdrill.basics.errors import suggest

# Types of givens that tell an instructor who pins one what cannot be.
Chance: TypeAlias = Annotated[Rational, "from 0 to 1"]
Chances: TypeAlias = Annotated[tuple[Chance, ...], "adding up to 1"]


@dataclass_transform(kw_only_default=True)
class Givens(Traced):
    """Annotated fields become givens: whole numbers, `Rational`s, text, and tuples, dicts or records of those."""

    fields: ClassVar[dict[str, Any]] = {}
    _defaults: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        cls.fields = {name: hint for name, hint in hints.items() if get_origin(hint) is not ClassVar}
        cls._defaults = dict(cls._defaults)
        for name in dir(cls):
            attribute = inspect.getattr_static(cls, name)
            # A plain cache would hide from later readers what the value was computed from.
            if isinstance(attribute, cached_property):
                step = Step(attribute.func)
                step.name = name
                setattr(cls, name, step)
            elif name in cls.fields and not isinstance(attribute, Given):
                cls._defaults[name] = attribute
        for name in cls.fields:
            setattr(cls, name, Given(name))

    def __init__(self, **givens: Any) -> None:
        fixed = {name: value for name, value in self._defaults.items() if not isinstance(value, Range)}
        super().__init__(fixed | givens)
        if self._givens.keys() == self.fields.keys():
            return
        for name in givens:
            if name not in self.fields:
                raise TypeError(f"{name!r} is not a given.{suggest(name, self.fields)}")
        missing = [name for name in self.fields if name not in self._givens]
        raise TypeError(f"no value for {', '.join(missing)}")

    @classmethod
    def draw(cls, rng: Random) -> Self:
        """Choose the givens. Keyword-only parameters after `rng` are the options that an assignment may set."""
        return cls.from_ranges(rng)

    @classmethod
    def from_ranges(cls, rng: Random, /, **chosen: Any) -> Self:
        """Draw, in their order, the givens that have a range and are not `chosen`."""
        for name in cls.fields:
            default = cls._defaults.get(name)
            if isinstance(default, Range) and name not in chosen:
                chosen[name] = default.draw(rng)
        return cls(**chosen)

    def check(self) -> None:
        """Refuse, with `require`, a draw that would be unfair: a near tie, or much harder arithmetic."""

    def given(self, name: str) -> Any:
        """A given's value, with no note that it was read."""
        return self._givens[name]

    def dump(self) -> dict[str, Any]:
        """The givens as JSON data, from which `load` restores them."""
        stored: dict[str, Any] = msgspec.to_builtins(self._givens, enc_hook=_encode, str_keys=True)
        return stored

    @classmethod
    def load(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**convert(stored, cls.fields, "given"))

    def pinned(self, givens: Mapping[str, Any]) -> Self:
        """A copy in which these givens take the place of the drawn ones."""
        return type(self)(**(self._givens | dict(givens)))

    @classmethod
    def options(cls) -> dict[str, inspect.Parameter]:
        """What an assignment may set: the keyword-only parameters of `draw`, and the switches."""
        return _options_of(cls.draw) | cls.switches()

    @classmethod
    @cache
    def switches(cls) -> dict[str, inspect.Parameter]:
        """The givens that no draw sets, declared as `name: Annotated[bool, "what it does"] = False`."""
        keyword = inspect.Parameter.KEYWORD_ONLY
        return {
            name: inspect.Parameter(name, keyword, default=False, annotation=hint)
            for name, hint in cls.fields.items()
            if get_origin(hint) is Annotated and get_args(hint)[0] is bool and cls._defaults.get(name) is False
        }


@cache
def _options_of(draw: Callable[..., object]) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(draw, eval_str=True).parameters
    return {name: option for name, option in parameters.items() if option.kind is option.KEYWORD_ONLY}


def convert(raw: Mapping[str, Any], types: Mapping[str, Any], noun: str) -> dict[str, Any]:
    """Values from JSON or TOML as their declared types. Raises ValueError, naming the one that does not fit."""
    converted = {}
    for name, value in raw.items():
        if name not in types:
            raise ValueError(f"unknown {noun} {name!r}.{suggest(name, types)}")
        try:
            converted[name] = msgspec.convert(value, types[name], dec_hook=_decode, strict=False)
        except msgspec.ValidationError as error:
            raise ValueError(f"{noun} {name!r}: {error}.{suggest(str(value), choices(types[name]))}") from error
    return converted


def impossibilities(value: Any, hint: Any) -> Iterator[str]:
    """What is wrong with each `Chance` and `Chances` within a converted value."""
    if hint == Chance:
        if not 0 <= value <= 1:
            yield f"{float(value):g} is no probability"
    elif hint == Chances:
        yield from impossibilities(value, tuple[Chance, ...])
        if sum(value) != 1:
            yield f"the probabilities add up to {float(sum(value)):g}, not to 1"
    elif get_origin(hint) is dict:
        _, value_hint = get_args(hint)
        for member in value.values():
            yield from impossibilities(member, value_hint)
    elif get_origin(hint) is tuple:
        hints = get_args(hint)
        member_hints = repeat(hints[0]) if ... in hints else hints
        for member, member_hint in zip(value, member_hints, strict=False):
            yield from impossibilities(member, member_hint)


def choices(hint: Any) -> list[str]:
    """The values that a `Literal` type allows, wherever it stands in `hint`."""
    if isinstance(hint, str | int):
        return [str(hint)]
    inner_hints = get_args(hint)
    if get_origin(hint) is Annotated:
        inner_hints = inner_hints[:1]  # the rest are remarks
    return list(chain.from_iterable(map(choices, inner_hints)))


def _encode(value: object) -> str:
    if isinstance(value, Rational):
        return f"{value.p}/{value.q}"
    raise TypeError(f"a given cannot hold {value!r}: use whole numbers, Rationals, text, tuples, dicts or records")


def _decode(wanted: type, value: object) -> Any:
    if not issubclass(wanted, Rational):
        raise NotImplementedError
    return _rational(str(value))  # through its text, so that 0.1 in a TOML file is exactly a tenth


@lru_cache(maxsize=4096)  # sympy is slow to read one, and a class's givens repeat
def _rational(text: str) -> Rational:
    try:
        return Rational(text.replace(",", "."))
    except (TypeError, ValueError, ZeroDivisionError):
        raise ValueError('expected a number such as 0.25 or "1/4"') from None
