"""Givens, parts and mistakes as attributes that note what they read.

Those notes tell follow-through which earlier answers a part rests on, so no author declares a dependency.
"""

from collections.abc import Callable, Iterable
from typing import Any, Generic, NamedTuple, Self, TypeVar, overload

from sympy import nan, zoo

from bayesdrill.answers import Kind
from bayesdrill.answers.registry import require_supported

T = TypeVar("T")
KindSpec = Kind | type[Kind] | Callable[[Any], Kind]


class Computed(NamedTuple):
    """A step's value, and the names of the givens and parts that were read to get it."""

    value: Any
    reads: frozenset[str]


class Traced:
    """The state of one exercise that the attributes below work on."""

    def __init__(self, givens: dict[str, Any]) -> None:
        self._givens = givens
        self._computed: dict[str, Computed] = {}
        self._reading: set[str] = set()  # what the step under way has read so far


class Given:
    """A field that was drawn once."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, owner: Traced | None, _: type) -> Any:
        if owner is None:
            return self
        owner._reading.add(self.name)
        return owner._givens[self.name]


class Step(Generic[T]):
    """A value computed once. Whoever reads it reads all that it read."""

    def __init__(self, function: Callable[[Any], T]) -> None:
        self.function = function
        self.name = function.__name__

    def __set_name__(self, _: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, owner: None, _: type) -> Self: ...
    @overload
    def __get__(self, owner: Traced, _: type) -> T: ...
    def __get__(self, owner: Traced | None, _: type) -> Any:
        if owner is None:
            return self
        value, reads = owner._computed.get(self.name) or self.computed(owner)
        owner._reading.update(self.passed_on(reads))
        return value

    def computed(self, owner: Traced) -> Computed:
        if self.name not in owner._computed:
            outer = owner._reading
            owner._reading = set()
            try:
                value = self.evaluate(owner)
                owner._computed[self.name] = Computed(value, frozenset(owner._reading))
            finally:
                owner._reading = outer
        return owner._computed[self.name]

    def evaluate(self, owner: Traced) -> Any:
        return self.function(owner)

    def passed_on(self, reads: frozenset[str]) -> Iterable[str]:
        """What a reader of this step is noted to have read."""
        return reads


class Shown(Step[T]):
    """A value that the statement may print."""


class Part(Step[T]):
    """One thing that is asked."""

    def __init__(self, function: Callable[[Any], T], kind: KindSpec, weight: int) -> None:
        super().__init__(function)
        if isinstance(kind, type):
            kind = kind()
        self.kind_spec = kind if callable(kind) else require_supported(kind)
        self.weight = weight

    def kind(self, owner: Traced) -> Kind:
        if isinstance(self.kind_spec, Kind):
            return self.kind_spec
        # What the kind reads, such as the class names, is no input of the calculation.
        outer = owner._reading
        owner._reading = set()
        try:
            kind = self.kind_spec(owner)
        finally:
            owner._reading = outer
        try:
            return require_supported(kind)
        except TypeError as error:
            raise Misfit(str(error), self.function) from error

    def evaluate(self, owner: Traced) -> Any:
        value = self.function(owner)
        return None if value is None else self.coerce(owner, value, self.function)

    def coerce(self, owner: Traced, value: object, source: Callable[..., object]) -> Any:
        kind = self.kind(owner)
        try:
            return kind.coerce(value)
        except (TypeError, ValueError) as error:
            raise Misfit(f"{source.__name__} returned {value!r}: {error}", source) from error

    def passed_on(self, reads: frozenset[str]) -> Iterable[str]:
        """A part stands for itself, since a student has their own answer to it."""
        return (self.name,)


class Mistake(Step[Any]):
    """What a known misconception gives for a part."""

    def __init__(self, function: Callable[[Any], Any], part: Part[Any]) -> None:
        super().__init__(function)
        self.part = part

    def evaluate(self, owner: Traced) -> Any:
        try:
            value = self.function(owner)
        except ArithmeticError:
            return None
        # A method that divides by zero leaves a student nothing to type.
        if value is None or _is_undefined(value):
            return None
        return self.part.coerce(owner, value, self.function)


def _is_undefined(value: object) -> bool:
    if isinstance(value, (list, tuple)):
        return any(map(_is_undefined, value))
    return value is nan or value is zoo


class Misfit(ValueError):
    """A function's result breaks a rule. It has returned, so the traceback cannot point at it."""

    def __init__(self, message: str, function: Callable[..., object]) -> None:
        super().__init__(message)
        self.code = function.__code__


def part(kind: KindSpec, *, weight: int = 1) -> Callable[[Callable[[Any], T]], Part[T]]:
    """Ask for a method's value. It may read the givens and earlier parts, and returns None when it is not asked.

    `kind` is a kind of answer, or a function of the exercise that gives one.
    """
    return lambda function: Part(function, kind, weight)


def mistake(of: Part[Any]) -> Callable[[Callable[[Any], Any]], Mistake]:
    """Declare a wrong method for a part. It returns None where the options make it no mistake."""
    if not isinstance(of, Part):
        raise TypeError("@mistake(...) takes the part that it is a mistake of, as in @mistake(posterior)")
    return lambda function: Mistake(function, of)


def shown(function: Callable[[Any], T]) -> Shown[T]:
    """Let the statement print a value that is derived from the givens alone, such as a table's rows."""
    return Shown(function)
