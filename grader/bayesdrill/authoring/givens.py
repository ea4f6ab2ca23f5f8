"""Typed fields that are drawn once, stored as JSON and restored exactly."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from itertools import repeat
from random import Random
from types import GenericAlias
from typing import Annotated, Any, ClassVar, Self, TypeAlias, dataclass_transform, get_origin, get_type_hints

import msgspec
from sympy import Rational

from bayesdrill.authoring.steps import Computed, Given, Step
from bayesdrill.basics.errors import suggest

# Types of givens that tell an instructor who pins one what cannot be.
Chance: TypeAlias = Annotated[Rational, "from 0 to 1"]
Chances: TypeAlias = Annotated[tuple[Chance, ...], "adding up to 1"]


@dataclass_transform(kw_only_default=True)
class Givens:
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
        self._givens = self._defaults | givens
        if self._givens.keys() != self.fields.keys():
            for name in givens.keys() - self.fields.keys():
                raise TypeError(f"{name!r} is not a given.{suggest(name, self.fields)}")
            raise TypeError(f"no value for {', '.join(name for name in self.fields if name not in self._givens)}")
        self._computed: dict[str, Computed] = {}
        self._reading: set[str] = set()

    @classmethod
    def draw(cls, rng: Random) -> Self:
        """Choose the givens. Keyword-only parameters after `rng` are the options that an assignment may set."""
        return cls()

    def check(self) -> None:
        """Refuse, with `require`, a draw that would be unfair: a near tie, or much harder arithmetic."""

    def given(self, name: str) -> Any:
        return self._givens[name]

    def dump(self) -> dict[str, Any]:
        stored: dict[str, Any] = msgspec.to_builtins(self._givens, enc_hook=_encode, str_keys=True)
        return stored

    @classmethod
    def load(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**convert(stored, cls.fields, "given"))

    def pinned(self, givens: Mapping[str, Any]) -> Self:
        return type(self)(**(self._givens | dict(givens)))

    @classmethod
    def options(cls) -> dict[str, inspect.Parameter]:
        return _options_of(cls.draw)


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
        yield from impossibilities(tuple(value.values()), GenericAlias(tuple, (hint.__args__[1], ...)))
    elif get_origin(hint) is tuple:
        hints = repeat(hint.__args__[0]) if ... in hint.__args__ else hint.__args__
        for member, own in zip(value, hints, strict=False):
            yield from impossibilities(member, own)


def choices(hint: Any) -> list[str]:
    """The values that a `Literal` type allows, wherever it stands in `hint`."""
    if isinstance(hint, str | int):
        return [str(hint)]
    return [word for inner in getattr(hint, "__args__", ()) for word in choices(inner)]


def _encode(value: object) -> str:
    if isinstance(value, Rational):
        return f"{value.p}/{value.q}"
    raise TypeError(f"a given cannot hold {value!r}: use whole numbers, Rationals, text, tuples, dicts or records")


def _decode(wanted: type, value: object) -> Any:
    if not issubclass(wanted, Rational):
        raise NotImplementedError
    try:
        # Through its text, so that 0.1 in a TOML file is exactly a tenth.
        return Rational(str(value).replace(",", "."))
    except (TypeError, ValueError, ZeroDivisionError):
        raise ValueError('expected a number such as 0.25 or "1/4"') from None
