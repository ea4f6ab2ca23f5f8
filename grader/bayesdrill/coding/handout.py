"""What a student gets with a programming exercise: the starter file, and the public examples as a pytest file."""

import ast
import re
import textwrap
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Self

import msgspec

from bayesdrill.authoring.variant import Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_text
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.excerpts import excerpt, first_line
from bayesdrill.coding.values import Case, pack, unpack

EXAMPLES_MARK = "BAYESDRILL_EXAMPLES"
# Not the same, since a file with that mark holds no work, and a notebook may come back exported as one .py file.
NOTEBOOK_MARK = "PUBLIC_EXAMPLES"
_EXAMPLES_FORMAT = 1
_WIDTH = 100
_SIGNATURE_OR_FENCE = re.compile(r"\Adef .*\n(?: .*\n)*|```")
_ABOUT_TESTS = Phrase(
    "The public examples for {file}. Run `pytest` in this folder. It needs only pytest and numpy.",
    "Os exemplos públicos de {file}. Execute `pytest` nesta pasta. Bastam o pytest e o numpy.",
)
_TESTS = """\
\"\"\"{about}\"\"\"

import pytest

{mark} = r'''{data}'''


@pytest.fixture(scope="module")
def results(request):
    request.config.add_cleanup(lambda: request.config.get_terminal_writer().line(NOT_COVERED({lang!r})))
    return check_file({mark}, Path(__file__).parent)


@pytest.mark.parametrize("function", {functions!r})
def test_public_examples(function, results):
    if not results[function].passed:
        pytest.fail(results[function].text, pytrace=False)


# {about_runner}

{runner}
"""
# The runner has variables of its own, so that no name of the student's can disturb it.
_EXAMPLES_CELL = """\
# @title {about}
{mark} = r'''{data}'''
_runner = {{"__name__": "builtins"}}
exec(r'''{runner}''', _runner)
{name} = _runner["checker"]({mark}, globals())"""
_ABOUT_RUNNER = Phrase(
    "What follows compares your results as the grader does. You need not read it.",
    "O que vem a seguir compara os seus resultados como na correção. Não é preciso ler.",
)
_ABOUT_CELL = Phrase(
    "Run this cell once, to load the public examples. You need not read it.",
    "Execute esta célula uma vez, para carregar os exemplos públicos. Não é preciso ler.",
)
_STANDALONE = "bayesdrill.coding.standalone"


class PublicExamples(msgspec.Struct, frozen=True, kw_only=True):
    """An exercise's public cases, and how to run them. A student's test file holds them as text."""

    file: str
    lang: Lang
    allowed: list[str]
    cpu_seconds: float
    cases: dict[str, list[Case]]  # by function

    def as_text(self) -> str:
        cases = {name: [list(case) for case in cases] for name, cases in self.cases.items()}
        text = pack({"format": _EXAMPLES_FORMAT, **msgspec.structs.asdict(self), "cases": cases})
        return text.replace("'", "\\u0027")  # it stands between such quotes

    @classmethod
    def from_text(cls, text: str) -> Self:
        stored = unpack(text)
        if stored["format"] > _EXAMPLES_FORMAT:
            raise UserError("these examples come from a newer bayesdrill: upgrade to run them")
        return cls(
            file=stored["file"],
            lang=stored["lang"],
            allowed=stored["allowed"],
            cpu_seconds=stored["cpu_seconds"],
            cases={name: [Case(*case) for case in cases] for name, cases in stored["cases"].items()},
        )


def program_files(variant: Variant, starter: Path, examples: PublicExamples) -> dict[str, str]:
    """The text of the starter and of its test file, by their names in a handout."""
    tests = _TESTS.format(
        about=_ABOUT_TESTS(variant.lang, file=examples.file),
        mark=EXAMPLES_MARK,
        data=examples.as_text(),
        functions=list(examples.cases),
        lang=variant.lang,
        about_runner=_ABOUT_RUNNER(variant.lang),
        runner=excerpt(_STANDALONE, "NOT_COVERED", "check_file"),
    )
    return {examples.file: _starter(starter, variant), f"test_{examples.file}": tests}


def examples_cell(examples: PublicExamples, name: str) -> str:
    """Code for a notebook, which defines `name`: called with a function's name, it runs that function's examples."""
    return _EXAMPLES_CELL.format(
        about=_ABOUT_CELL(examples.lang),
        mark=NOTEBOOK_MARK,
        data=examples.as_text(),
        runner=excerpt(_STANDALONE, "checker"),
        name=name,
    )


def starter_cells(starter: Path, functions: Collection[str]) -> tuple[str, dict[str, str]]:
    """The author's starter for a notebook: all that is not asked for, such as its imports, and each stub."""
    lines = read_text(starter).splitlines()
    stubs = {}
    taken: set[int] = set()
    for name in functions:
        function = stub(starter, name)
        stretch = range(first_line(function) - 1, function.end_lineno or function.lineno)
        stubs[name] = "\n".join(lines[index] for index in stretch)
        taken.update(stretch)
    rest = "\n".join(line for index, line in enumerate(lines) if index not in taken)
    return re.sub(r"\n{4,}", "\n\n\n", rest).strip(), stubs


def stub(starter: Path, name: str) -> ast.FunctionDef:
    """A function as the author's starter file has it."""
    stubs = _stubs(starter)
    if name not in stubs:
        raise UserError(f"this file needs a `def {name}(...)` for students to fill in", starter)
    return stubs[name]


@cache
def _stubs(starter: Path) -> dict[str, ast.FunctionDef]:
    tree = ast.parse(read_text(starter), starter)
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


def _starter(path: Path, variant: Variant) -> str:
    """The author's stubs, each with its question as a docstring unless it has one."""
    lines = read_text(path).splitlines()
    from_the_bottom = sorted(variant.questions, key=lambda asked: -stub(path, asked.name).lineno)
    for asked in from_the_bottom:
        function = stub(path, asked.name)
        first = function.body[0]
        margin = lines[first.lineno - 1][: first.col_offset]
        if ast.get_docstring(function) is None and margin.isspace():
            lines.insert(first.lineno - 1, textwrap.indent(_docstring(variant.ask(asked)), margin))
    return "\n".join([f"# {variant.title()}", "", *lines, ""])


def _docstring(question: str) -> str:
    """The question's prose and examples, without the signature that stands just above it."""
    prose, _, code = question.partition("```python\n")
    paragraphs = [textwrap.fill(paragraph, _WIDTH) for paragraph in prose.strip().split("\n\n")]
    examples = _SIGNATURE_OR_FENCE.sub("", code).strip()
    text = "\n\n".join(filter(None, [*paragraphs, examples]))
    escaped = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    return f'"""{escaped}\n"""'
