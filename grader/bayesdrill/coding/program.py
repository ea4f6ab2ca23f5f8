"""Programming exercises. Each function is a part, marked on hidden cases that are drawn for the student and frozen."""

import ast
import inspect
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from bayesdrill.answers import Function
from bayesdrill.authoring.drawing import require
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.steps import Misfit, Mistake, Part, shown
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.fingerprints import answers_fingerprint
from bayesdrill.coding.handout import program_files, stub
from bayesdrill.coding.patterns import AnyOf, Raises, Sample, as_pattern, fits, instance
from bayesdrill.coding.values import (
    Case,
    as_source,
    call_source,
    pack,
    pack_cases,
    unpack,
    unpack_cases,
    wrapped,
)

Arguments = tuple[Any, ...]
Method = Callable[..., Any]
Drawer = Callable[[Any, Random], Iterable[Arguments]]

_SAMPLE_MARGIN = 3  # a wrong sampler must show in a third of the draws, so that it cannot be lucky in all of them
_RULES = Phrase(
    "Fill in `{file}` and hand it in, or a notebook that defines the same functions. You may import numpy, scipy and "
    "Python's standard library, and nothing else unless your instructor allows it. Each function is called on hidden "
    "cases, and earns its points by passing them all. Lists, tuples and arrays are equally good as results. To try the "
    "examples, run `bayesdrill check {file}` or `pytest`.",
    "Complete `{file}` e entregue esse arquivo, ou um notebook que defina as mesmas funções. Você pode importar numpy, "
    "scipy e a biblioteca padrão do Python; outras, só com permissão do professor. Cada função é chamada com casos "
    "ocultos e pontua se passar em todos. Listas, tuplas e arrays valem igualmente como resultado. Para testar os "
    "exemplos, execute `bayesdrill check {file}` ou `pytest`.",
)
_RANDOM = Phrase("# {size} random draws", "# {size} sorteios")
_EITHER = Phrase("  # either side of | will do", "  # vale qualquer lado do |")


class FunctionPart(Part[str]):
    """A function to write. Its key stands for the right answers to all of its cases."""

    def __init__(self, reference: Method, examples: Iterable[Arguments], weight: int) -> None:
        super().__init__(reference, Function, weight)
        self.reference = reference
        self.examples = tuple(examples)
        self.drawer: Drawer | None = None

    def cases(self, drawer: Drawer) -> Drawer:
        """Decorates the method that yields the arguments of the hidden cases, each as a tuple."""
        self.drawer = drawer
        return drawer

    def bug(self, wrong: Method) -> "Bug":
        """Decorates a typical wrong implementation. It may return None for a case on which it has nothing to say."""
        return Bug(wrong, self)

    def evaluate(self, owner: Any) -> str:
        return "hidden cases " + sha256(owner.packed_cases(self.name).encode()).hexdigest()[:12]


class Bug(Mistake):
    def evaluate(self, owner: Any) -> str:
        return self.name


def function(*examples: Arguments, weight: int = 1) -> Callable[[Method], FunctionPart]:
    """Ask for a function. The method gives the right answer, and each of `examples` is a public call's arguments."""
    return lambda reference: FunctionPart(reference, examples, weight)


class Program(Exercise):
    """Its folder also holds starter.py, which students get under the name `file`, and solution.py, kept from them."""

    kind = "program"
    minutes = 60
    file: ClassVar[str] = "program.py"
    cpu_seconds: ClassVar[float] = 4  # for each function, over all of its cases

    hidden: dict[str, str] = {}  # noqa: RUF012
    public: dict[str, str] = {}  # noqa: RUF012
    worked_by: str = ""  # the code that gave the answers in those two

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls().with_cases(rng)

    def with_cases(self, rng: Random) -> Self:
        """The same givens, with cases that catch every declared bug."""
        hidden = {}
        for name, asked in self.functions().items():
            if asked.drawer is None:
                raise Misfit(f"{name} needs a method under @{name}.cases", asked.reference)
            drawn = list(asked.drawer(self, rng))
            if not drawn or not all(isinstance(arguments, tuple) for arguments in drawn):
                raise Misfit("yield each case's arguments as a tuple, such as `yield (x,)`", asked.drawer)
            cases = self._solved(name, drawn)
            varied = any(repr(case.expected) != repr(cases[0].expected) for case in cases[1:])
            require(varied, f"every case of {name} has the same answer, so a constant would pass")
            for bug in self.bugs(name):
                caught = (_surely_fails(self.answer_of(bug, case.arguments), case.expected) for case in cases)
                require(any(caught), f"no case catches the bug {bug.name}")
            hidden[name] = pack_cases(cases)
        if (key := (type(self), self._fingerprint())) not in _PUBLIC:
            _PUBLIC[key] = {name: pack_cases(self.public_cases(name)) for name in hidden}
        return self.pinned({"hidden": hidden, "public": _PUBLIC[key], "worked_by": self._fingerprint()})

    @classmethod
    def functions(cls) -> dict[str, FunctionPart]:
        functions = {name: part for name, part in cls.parts.items() if isinstance(part, FunctionPart)}
        for name in cls.parts.keys() - functions.keys():
            raise Misfit(
                "a Program's parts are all @function; put typed answers in an Exercise", cls.parts[name].function
            )
        return functions

    @classmethod
    def bugs(cls, name: str) -> list[Bug]:
        return [bug for bug in cls.mistakes.values() if isinstance(bug, Bug) and bug.part.name == name]

    def packed_cases(self, name: str) -> str:
        """Answers are worked out again only if the code that gave them has changed since."""
        if name not in self.hidden:
            raise UserError(f"{name} has no cases: it was added after the sheets were issued, or draw skips with_cases")
        if self.worked_by == self._fingerprint():
            return self.hidden[name]
        return pack_cases(self._solved(name, [case.arguments for case in unpack_cases(self.hidden[name])]))

    def hidden_cases(self, name: str) -> list[Case]:
        return unpack_cases(self.packed_cases(name))

    def public_cases(self, name: str) -> list[Case]:
        if self.worked_by == self._fingerprint():
            return unpack_cases(self.public[name])
        return self._solved(name, self.functions()[name].examples)

    def asked(self) -> list[str]:
        """A function that is added later is not asked of those who were issued the others."""
        return [name for name in self.functions() if name in self.hidden or not self.hidden]

    def keys(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.asked()}

    def handout_files(self, lang: Lang, allowed: Sequence[str] = ()) -> dict[str, str]:
        key = (type(self), self._fingerprint(), lang, *allowed, *self.asked())
        if key not in _HANDOUTS:
            _HANDOUTS[key] = program_files(self, lang, allowed)
        return _HANDOUTS[key]

    def answer_of(self, bug: Bug, arguments: Arguments) -> Any:
        with warnings.catch_warnings(action="ignore"):
            try:
                return as_pattern(bug.function(self, *unpack(pack(arguments))))
            except (ArithmeticError, LookupError, ValueError) as error:
                return Raises(type(error).__name__)

    @classmethod
    @cache
    def folder(cls) -> Path:
        return Path(inspect.getfile(cls)).parent

    @classmethod
    def model_solution(cls) -> Path:
        built_in = cls.__module__.startswith("bayesdrill.exercises.")
        return Path(str(files("bayesdrill.programs"))) / cls.file if built_in else cls.folder() / "solution.py"

    @shown
    def rules(self) -> Callable[[Lang], str]:
        """For the statement: what to hand in, and how it is marked."""
        return lambda lang: _RULES(lang, file=self.file)

    @shown
    def usage(self) -> Callable[[str, Lang], str]:
        """For a part: the function's signature and its public examples."""

        def block(name: str, lang: Lang) -> str:
            key = (type(self), self._fingerprint(), name, lang)
            if key not in _USAGES:
                node = stub(self.folder() / "starter.py", name)
                returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
                lines = [wrapped(f"def {name}({ast.unparse(node.args)}){returns}"), ""]
                for arguments, expected in self.public_cases(name):
                    lines += [f">>> {call_source(name, arguments)}", result_text(expected, lang)]
                _USAGES[key] = "```python\n{}\n```".format("\n".join(lines).strip())
            return _USAGES[key]

        return block

    def _solved(self, name: str, calls: Iterable[Arguments]) -> list[Case]:
        reference = self.functions()[name].reference
        # Through storage, so that the answer is for the very arguments that the student's function gets.
        return [Case(unpack(text), as_pattern(reference(self, *unpack(text)))) for text in map(pack, calls)]

    def _fingerprint(self) -> str:
        own = [(name, value) for name, value in self._givens.items() if name not in Program.fields]
        return sha256(f"{answers_fingerprint(self.folder())}{own}".encode()).hexdigest()[:16]


# These are the same for every student who has the same givens.
_PUBLIC: dict[tuple[object, ...], dict[str, str]] = {}
_HANDOUTS: dict[tuple[object, ...], dict[str, str]] = {}
_USAGES: dict[tuple[object, ...], str] = {}


def _surely_fails(wrong: Any, right: Any) -> bool:
    if isinstance(right, Sample) and isinstance(wrong, Sample):
        right, wrong = (replace(each, size=each.size // _SAMPLE_MARGIN) for each in (right, wrong))
    options = wrong.options if isinstance(wrong, AnyOf) else [wrong]
    return wrong is not None and not any(fits(right, instance(option)) for option in options)


def result_text(expected: Any, lang: Lang) -> str:
    if isinstance(expected, Raises):
        return expected.name
    if isinstance(expected, Sample):
        return _RANDOM(lang, size=expected.size)
    text = wrapped(as_source(expected, rounded=True))
    return text + _EITHER(lang) if '"AnyOf"' in pack(expected) else text
