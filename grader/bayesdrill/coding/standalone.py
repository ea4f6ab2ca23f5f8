"""The public examples, run in the student's own Python. Test files and notebooks carry an excerpt of this module."""

import ast
import json
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.messages import UNWRITTEN, cause, comparison, fault_text, unwritten
from bayesdrill.coding.outcomes import failures, is_unwritten
from bayesdrill.coding.sandbox.inside.channel import plain
from bayesdrill.coding.sandbox.jobs import Fault, Outcome, Place
from bayesdrill.coding.sandbox.messages import read_message
from bayesdrill.coding.values import Case, unpack
from bayesdrill.coding.wrong_types import wrong_type

NOT_COVERED = Phrase(
    "Only the public examples were run. Your mark comes from hidden cases, with other numbers, other sizes and every "
    "special case that the statement mentions. Passing here does not mean passing those.",
    "Só os exemplos públicos foram executados. A nota vem de casos ocultos, com outros números, outros tamanhos e "
    "todos os casos especiais que o enunciado menciona. Passar aqui não garante passar neles.",
)
_PASSED = Phrase("{passed} of {count} examples pass.", "{passed} de {count} exemplos passam.")
_NO_EXAMPLES = Phrase("It has no public example, so it was not run.", "Não há exemplo público; não foi executada.")
_NO_FILE = Phrase("There is no {file} beside this file.", "Não há um {file} ao lado deste arquivo.")


class Checked(NamedTuple):
    """Whether the examples passed, and what to tell the student."""

    passed: bool
    text: str


def checked(name: str, cases: Sequence[Case], outcomes: Sequence[Outcome] | None, lang: Lang) -> Checked:
    """What a function's examples show. `outcomes` is None if there is no such function."""
    if not cases:
        return Checked(passed=True, text=_NO_EXAMPLES(lang))
    if outcomes is None:
        return Checked(passed=False, text=UNWRITTEN(lang))
    if is_unwritten(outcomes):
        return Checked(passed=False, text=unwritten(outcomes[0], lang))
    failed = failures(cases, outcomes)
    tally = _PASSED(lang, passed=len(cases) - len(failed), count=len(cases))
    if not failed:
        return Checked(passed=True, text=tally)
    first = failed[0]
    why = wrong_type(cases, outcomes, lang) or cause(name, outcomes[first], lang)
    lines = [tally, why, comparison(name, cases[first], outcomes[first], lang)]
    return Checked(passed=False, text="\n".join(filter(None, lines)))


def report(function: str, result: Checked) -> str:
    summary, *details = result.text.split("\n")
    sign = "ok" if result.passed else "--"
    return "\n    ".join([f"{sign}  {function}: {summary}", *details])


def checker(examples: str, namespace: dict[str, Any]) -> Callable[[str], None]:
    """For a notebook, whose variables are `namespace`. `examples` is the text of `PublicExamples`."""
    return lambda name: print(report(name, _check(examples, namespace, name)))


def check_file(examples: str, folder: Path) -> dict[str, Checked]:
    """Each function of the starter file in a folder."""
    stored = unpack(examples)
    path = folder / stored["file"]
    if not path.is_file():
        return dict.fromkeys(stored["cases"], Checked(passed=False, text=_NO_FILE(stored["lang"], file=path.name)))
    try:
        namespace = _loaded(path)
    except SyntaxError as error:
        place = Place(file=path.name, cell=None, line=error.lineno or 1, text=(error.text or "").strip())
        text = fault_text(Fault(kind="syntax", place=place, message=error.msg), stored["lang"])
        return dict.fromkeys(stored["cases"], Checked(passed=False, text=text))
    return {name: _check(examples, namespace, name) for name in stored["cases"]}


def _loaded(path: Path) -> dict[str, Any]:
    """A file's variables. As in grading, a top-level statement that fails is passed over."""
    namespace: dict[str, Any] = {"__name__": path.stem, "__file__": str(path)}
    for statement in ast.parse(path.read_bytes(), path).body:
        with suppress(Exception, SystemExit):
            exec(compile(ast.Module([statement], type_ignores=[]), path, "exec"), namespace)
    return namespace


def _check(examples: str, namespace: dict[str, Any], name: str) -> Checked:
    stored = unpack(examples)
    cases = [Case(*case) for case in stored["cases"][name]]
    function = namespace.get(name)
    if not callable(function):
        return checked(name, cases, None, stored["lang"])
    copies = unpack(examples)["cases"][name]  # the function may alter its arguments
    outcomes = [_called(function, arguments, namespace) for arguments, _ in copies]
    return checked(name, cases, outcomes, stored["lang"])


def _called(function: Callable[..., object], arguments: tuple[Any, ...], namespace: dict[str, Any]) -> Outcome:
    """The result takes the form in which it would reach the grader."""
    try:
        return Outcome(value=read_message(json.dumps(plain(function(*arguments))).encode()))
    except Exception as error:
        classes = tuple(each.__name__ for each in type(error).__mro__)
        return Outcome(
            fault=Fault(kind="raised", place=_own_line(error, namespace), classes=classes, message=str(error))
        )


def _own_line(error: Exception, namespace: dict[str, Any]) -> Place | None:
    """The innermost line that the student wrote. A cell has no name, so there its function's stands in."""
    own = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_globals is namespace]
    if not own:
        return None
    frame = traceback.StackSummary.extract(own)[-1]
    file = Path(frame.filename).name if "__file__" in namespace else frame.name
    return Place(file=file, cell=None, line=frame.lineno or 1, text=frame.line or "")
