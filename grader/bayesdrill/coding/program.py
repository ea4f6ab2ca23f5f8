"""Programming exercises. Each function is a part, marked on hidden cases that are drawn for the student and frozen."""

import ast
import inspect
import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Self, TypeVar, cast

from bayesdrill.answers import Function
from bayesdrill.authoring.bank import find
from bayesdrill.authoring.drawing import require
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.steps import Misfit, Mistake, Part, shown
from bayesdrill.authoring.variant import Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.fingerprints import answers_fingerprint
from bayesdrill.coding.groups import Arguments, PlacedGroup, in_groups, main_percent
from bayesdrill.coding.handout import PublicExamples, program_files, stub
from bayesdrill.coding.patterns import AnyOf, Raises, Sample, as_pattern, fits, instance
from bayesdrill.coding.showing import call_source, result_source, wrapped
from bayesdrill.coding.values import Case, pack, pack_cases, unpack, unpack_cases

T = TypeVar("T")
Method = Callable[..., Any]
Drawer = Callable[[Any, Random], Iterable[Arguments]]

_SAMPLE_MARGIN = 3  # a wrong sampler must show in a third of the draws, so that it cannot be lucky in all of them
_SHARED: dict[tuple[object, ...], object] = {}
_RULES = Phrase(
    "Fill in `{file}` and hand it in, or a notebook that defines the same functions. You may import numpy, scipy and "
    "Python's standard library, and nothing else unless your instructor allows it. Each function is called on hidden "
    "cases. Lists, tuples and arrays are equally good as results. To try the examples, "
    "run `bayesdrill check {file}` or `pytest`.",
    "Complete `{file}` e entregue esse arquivo, ou um notebook que defina as mesmas funções. Você pode importar numpy, "
    "scipy e a biblioteca padrão do Python; outras, só com permissão do professor. Cada função é chamada com casos "
    "ocultos. Listas, tuplas e arrays valem igualmente como resultado. Para testar os exemplos, "
    "execute `bayesdrill check {file}` ou `pytest`.",
)


class FunctionPart(Part[str]):
    """A function to write. Its key stands for the right answers to all of its cases."""

    def __init__(self, reference: Method, examples: Iterable[Arguments], weight: int) -> None:
        super().__init__(reference, Function, weight)
        self.reference = reference
        self.examples = tuple(examples)
        self.drawer: Drawer | None = None

    def cases(self, drawer: Drawer) -> Drawer:
        """Decorates the method that yields the arguments of the hidden cases, each as a tuple or through a group."""
        self.drawer = drawer
        return drawer

    def bug(self, wrong: Method) -> "Bug":
        """Decorates a typical wrong implementation. It may return None for a case on which it has nothing to say."""
        return Bug(wrong, self)

    def evaluate(self, owner: Any) -> str:
        return "hidden cases " + sha256(owner.packed_cases(self.name).encode()).hexdigest()[:12]


class Bug(Mistake):
    """A typical wrong implementation of a function."""

    def evaluate(self, owner: Any) -> str:
        return self.name


def function(*examples: Arguments, weight: int = 1) -> Callable[[Method], FunctionPart]:
    """Ask for a function. The method gives the right answer, and each of `examples` is a public call's arguments."""
    return lambda reference: FunctionPart(reference, examples, weight)


class Program(Exercise):
    """An exercise that asks for Python functions.

    Its folder also holds starter.py, which students get under the name `file`, and solution.py, kept from them.
    """

    kind = "program"
    minutes = 60
    file: ClassVar[str] = "program.py"
    cpu_seconds: ClassVar[float] = 4  # for each function, over all of its cases

    # Each function's cases, packed.
    hidden: dict[str, str] = {}  # noqa: RUF012
    public: dict[str, str] = {}  # noqa: RUF012
    worked_by: str = ""  # the code that gave the answers in those two
    hidden_groups: dict[str, tuple[PlacedGroup, ...]] = {}  # noqa: RUF012

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls().with_cases(rng)

    def with_cases(self, rng: Random) -> Self:
        """The same givens, with cases that catch every declared bug."""
        hidden = {}
        groups = {}
        for name, asked in self.functions().items():
            cases, groups[name] = self._drawn_cases(asked, rng)
            hidden[name] = pack_cases(cases)
        public = self._shared("public", lambda: {name: pack_cases(self.public_cases(name)) for name in hidden})
        drawn = {"hidden": hidden, "hidden_groups": groups, "public": public, "worked_by": self._fingerprint()}
        return self.pinned(drawn)

    @classmethod
    def functions(cls) -> dict[str, FunctionPart]:
        functions = {}
        for name, part in cls.parts.items():
            if not isinstance(part, FunctionPart):
                raise Misfit("a Program's parts are all @function; put typed answers in an Exercise", part.function)
            functions[name] = part
        return functions

    @classmethod
    def bugs(cls, name: str) -> list[Bug]:
        return [bug for bug in cls.mistakes.values() if isinstance(bug, Bug) and bug.part.name == name]

    def packed_cases(self, name: str) -> str:
        """The hidden cases as stored. Their answers are worked out again if the code that gave them has changed."""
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
        """The functions on this sheet. One that is added later is not asked of those who were issued the others."""
        return [name for name in self.functions() if name in self.hidden or not self.hidden]

    def keys(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.asked()}

    def handout_files(self, lang: Lang, allowed: Sequence[str] = ()) -> dict[str, str]:
        def write() -> dict[str, str]:
            variant = Variant(find(str(self.folder())), self, lang)
            with variant.entry.blaming_author():
                return program_files(variant, self.folder() / "starter.py", public_examples(self, lang, allowed))

        return self._shared(("handout", lang, tuple(allowed), tuple(self.asked())), write)

    def answer_of(self, bug: Bug, arguments: Arguments) -> Any:
        """The pattern that a bug gives for a call, or None where it has no say."""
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
        if built_in:
            return Path(str(files("bayesdrill.programs"))) / cls.file
        return cls.folder() / "solution.py"

    @shown
    def rules(self) -> Callable[[Lang], str]:
        """For the statement: what to hand in, and how it is marked."""
        return lambda lang: _RULES(lang, file=self.file)

    @shown
    def usage(self) -> Callable[[str, Lang], str]:
        """For a part: the function's signature and its public examples."""
        return lambda name, lang: self._shared(("usage", name, lang), lambda: self._usage_block(name, lang))

    def _usage_block(self, name: str, lang: Lang) -> str:
        node = stub(self.folder() / "starter.py", name)
        returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
        lines = [wrapped(f"def {name}({ast.unparse(node.args)}){returns}"), ""]
        for case in self.public_cases(name):
            lines += [f">>> {call_source(name, case.arguments)}", result_source(case.expected, lang)]
        code = "\n".join(lines).strip()
        return f"```python\n{code}\n```"

    def _drawn_cases(self, asked: FunctionPart, rng: Random) -> tuple[list[Case], tuple[PlacedGroup, ...]]:
        """Refuses the draw unless the main job tells a right function from a constant, and some case from each bug."""
        name = asked.name
        if asked.drawer is None:
            raise Misfit(f"{name} needs a method under @{name}.cases", asked.reference)
        calls = list(asked.drawer(self, rng))
        if not calls or not all(isinstance(arguments, tuple) for arguments in calls):
            raise Misfit("yield each case's arguments as a tuple, such as `yield (x,)`", asked.drawer)
        calls, groups = in_groups(calls)
        if main_percent(groups) <= 0:
            raise Misfit(f"the groups of {name} leave no points for its main job", asked.drawer)
        cases = self._solved(name, calls)
        main_job = cases[: groups[0].start] if groups else cases
        varied = len({repr(case.expected) for case in main_job}) > 1
        require(varied, f"the main job of {name} needs cases with different answers, or a constant would pass")
        for bug in self.bugs(name):
            caught = any(_surely_fails(self.answer_of(bug, case.arguments), case.expected) for case in cases)
            require(caught, f"no case catches the bug {bug.name}")
        return cases, groups

    def _solved(self, name: str, calls: Iterable[Arguments]) -> list[Case]:
        reference = self.functions()[name].reference
        cases = []
        # Through storage, so that the answer is for the very arguments that the student's function gets.
        for stored in map(pack, calls):
            answer = reference(self, *unpack(stored))
            cases.append(Case(arguments=unpack(stored), expected=as_pattern(answer)))
        return cases

    def _fingerprint(self) -> str:
        """A hash of the code and of the author's own givens, which together settle every answer."""
        own = [(name, value) for name, value in self._givens.items() if name not in Program.fields]
        return sha256(f"{answers_fingerprint(self.folder())}{own}".encode()).hexdigest()[:16]

    def _shared(self, what: Hashable, make: Callable[[], T]) -> T:
        """What is the same for every student who has these givens is made once."""
        key = (type(self), self._fingerprint(), what)
        if key not in _SHARED:
            _SHARED[key] = make()
        return cast(T, _SHARED[key])


def public_examples(program: Program, lang: Lang, allowed: Sequence[str] = ()) -> PublicExamples:
    return PublicExamples(
        file=program.file,
        lang=lang,
        allowed=list(allowed),
        cpu_seconds=program.cpu_seconds,
        cases={name: program.public_cases(name) for name in program.asked()},
    )


def _surely_fails(wrong: Any, right: Any) -> bool:
    """Whether no result that a bug's pattern stands for would pass."""
    if wrong is None:
        return False
    if isinstance(right, Sample) and isinstance(wrong, Sample):
        right = replace(right, size=right.size // _SAMPLE_MARGIN)
        wrong = replace(wrong, size=wrong.size // _SAMPLE_MARGIN)
    options = wrong.options if isinstance(wrong, AnyOf) else [wrong]
    return not any(fits(right, instance(option)) for option in options)
