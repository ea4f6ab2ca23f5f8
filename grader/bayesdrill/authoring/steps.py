"""Givens, parts and mistakes as attributes that note what they read.

Those notes tell follow-through which earlier answers a part rests on, so no author declares a dependency.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import partial
from types import FunctionType, MethodType
from typing import Any, Generic, NamedTuple, Self, TypeVar, overload

from sympy import nan, zoo

from bayesdrill.answers import Kind
from bayesdrill.answers.registry import require_supported

T = TypeVar("T")
E = TypeVar("E")  # an exercise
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
        self._mistaken: dict[tuple[str, str], Any] = {}  # what each mistake gives, by the part and the mistake
        self._reading: set[str] = set()  # what the step under way has read so far
        self._replaced: dict[str, Callable[..., Any]] = {}  # what mistakes put in the place of parts and methods
        self._erred = False  # whether any of those has been taken

    def _take(self, name: str, right_step: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        """A step that a mistake replaces. Where that gives None it is no mistake, and the right step is taken."""
        value = self._replaced[name](*arguments, **named)
        if value is None:
            return right_step(self, *arguments, **named)
        self._erred = True
        return value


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
        value = owner._take(self.name, self.function) if self.name in owner._replaced else self.function(owner)
        return None if value is None else self.coerce(owner, value, self)

    def coerce(self, owner: Traced, value: object, source: Step[Any]) -> Any:
        kind = self.kind(owner)
        try:
            answer = kind.coerce(value)
            kind.require_markable(answer)
        except (TypeError, ValueError) as error:
            raise Misfit(f"{source.name} returned {value!r}: {error}", source.function) from error
        return answer

    def passed_on(self, reads: frozenset[str]) -> Iterable[str]:
        """A part stands for itself, since a student has their own answer to it."""
        return (self.name,)


class DeclaredPart(Part[T], Generic[E, T]):
    """A part as its author sees it. It knows the type of its exercise, so that mypy can check its short mistakes."""

    def __init__(self, function: Callable[[E], T], kind: KindSpec, weight: int) -> None:
        super().__init__(function, kind, weight)
        self.short_mistakes: dict[str, Mistake] = {}
        self._is_in_a_class = False

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self._is_in_a_class = True

    def mistakes(self, **wrong_ways: Callable[[E], object]) -> None:
        """Declare mistakes that fit on a line, as in `posterior.mistakes(inverted=lambda s: s.sensitivity)`."""
        if self._is_in_a_class:
            raise TypeError(f"{self.name} belongs to another class: use @mistake, which leaves that class as it is")
        for name, function in wrong_ways.items():
            if not callable(function):
                raise TypeError(f"a mistake is a function of the exercise: write {name}=lambda s: ...")
            if name in self.short_mistakes:
                raise TypeError(f"the mistake {name!r} is declared twice")
            self.short_mistakes[name] = Mistake(function, self)
            self.short_mistakes[name].name = name


class Method:
    """A helper that a mistake can replace. Whoever calls it is noted to have read it."""

    def __init__(self, function: FunctionType) -> None:
        self.function = function
        self.name = function.__name__

    def __get__(self, owner: Traced | None, _: type) -> Any:
        if owner is None:
            return self
        owner._reading.add(self.name)
        if self.name in owner._replaced:
            return partial(owner._take, self.name, self.function)
        return MethodType(self.function, owner)


class WrongStep(Step[Any]):
    """What a student who has a known misconception does in place of a part or of a method."""

    def __init__(self, function: Callable[..., Any], right_step: Part[Any] | Method) -> None:
        super().__init__(function)
        self.right_step = right_step
        self.same_as: WrongStep | None = None
        self.former_names: tuple[str, ...] = ()
        self._showing_parts: tuple[Part[Any], ...] | None = None

    @property
    def misconception(self) -> str:
        """The name under which all the mistakes of one misconception are charged, once."""
        return self.same_as.misconception if self.same_as else self.name

    def must_show_in(self, *parts: Part[Any]) -> Self:
        """A copy for which a fair draw must tell it from the key in these parts, and in no others."""
        narrowed = copy(self)
        narrowed._showing_parts = parts
        return narrowed

    def must_show(self, name: str, reads: frozenset[str]) -> bool:
        """Whether a fair draw must tell it from the key of a part, which reads these names."""
        if self._showing_parts is None:
            return self.is_made_in(name, reads)
        return any(part.name == name for part in self._showing_parts)

    def is_made_in(self, name: str, reads: frozenset[str]) -> bool:
        """Whether the part's own work takes this step. A later part only inherits its result."""
        raise NotImplementedError

    def taken(self, owner: Traced, *arguments: Any, **named: Any) -> Any:
        """The wrong step's result. None where it is no mistake."""
        raise NotImplementedError


class Mistake(WrongStep):
    """A wrong way to work out one part. As an attribute, it is the answer that this gives."""

    def __init__(self, function: Callable[[Any], Any], part: Part[Any]) -> None:
        super().__init__(function, part)
        self.part = part

    def evaluate(self, owner: Traced) -> Any:
        try:
            value = self.function(owner)
        except ArithmeticError:
            return None
        # A method that divides by zero leaves a student nothing to type.
        if value is None or is_undefined(value):
            return None
        return self.part.coerce(owner, value, self)

    def is_made_in(self, name: str, reads: frozenset[str]) -> bool:
        return name == self.part.name

    def taken(self, owner: Traced, *arguments: Any, **named: Any) -> Any:
        return self.computed(owner).value


class MethodMistake(WrongStep):
    """A wrong version of a method, which bites in every part that calls the method."""

    def evaluate(self, owner: Traced) -> Any:
        """As an attribute, it is the wrong method itself."""
        return MethodType(self.function, owner)

    def is_made_in(self, name: str, reads: frozenset[str]) -> bool:
        return self.right_step.name in reads

    def taken(self, owner: Traced, *arguments: Any, **named: Any) -> Any:
        return self.function(owner, *arguments, **named)


def is_undefined(value: object) -> bool:
    if isinstance(value, (list, tuple)):
        return any(map(is_undefined, value))
    return value is nan or value is zoo


class Misfit(ValueError):
    """A function's result breaks a rule. It has returned, so the traceback cannot point at it."""

    def __init__(self, message: str, function: Callable[..., object]) -> None:
        super().__init__(message)
        self.code = function.__code__


def part(kind: KindSpec, *, weight: int = 1) -> Callable[[Callable[[E], T]], DeclaredPart[E, T]]:
    """Ask for a method's value. It may read the givens and earlier parts, and returns None when it is not asked.

    `kind` is a kind of answer, or a function of the exercise that gives one.
    """
    return lambda function: DeclaredPart(function, kind, weight)


def mistake(
    of: Part[Any] | Callable[..., Any],
    *,
    same_as: WrongStep | None = None,
    must_show_in: Sequence[Part[Any]] | None = None,
    formerly: Sequence[str] = (),
) -> Callable[[Callable[..., Any]], WrongStep]:
    """Declare a wrong way to work out a part or a method. It returns None where the options make it no mistake.

    `same_as` is another mistake of the same misconception. `must_show_in` names the parts in which a fair draw tells
    it from the key; by default, all in which it is made. `formerly` lists its names in stored results.
    """
    if not isinstance(of, Part | Method | FunctionType):
        raise TypeError("@mistake(...) takes the part or method that it is a mistake of, as in @mistake(posterior)")

    def declare(function: Callable[..., Any]) -> WrongStep:
        declared: WrongStep
        if isinstance(of, Part):
            declared = Mistake(function, of)
        else:
            declared = MethodMistake(function, of if isinstance(of, Method) else Method(of))
        declared.same_as = same_as
        declared.former_names = (formerly,) if isinstance(formerly, str) else tuple(formerly)
        return declared if must_show_in is None else declared.must_show_in(*must_show_in)

    return declare


def shown(function: Callable[[Any], T]) -> Shown[T]:
    """Let the statement print a value that is derived from the givens alone, such as a table's rows."""
    return Shown(function)
