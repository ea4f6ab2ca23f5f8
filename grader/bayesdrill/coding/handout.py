"""What a student gets with a programming exercise: the starter file, and the public examples as a pytest file."""

import ast
import re
import textwrap
from functools import cache
from pathlib import Path
from typing import Self

import msgspec

from bayesdrill.authoring.variant import Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_text
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.values import Case, pack, unpack

EXAMPLES_MARK = "BAYESDRILL_EXAMPLES"
_EXAMPLES_FORMAT = 1
_WIDTH = 100
_SIGNATURE_OR_FENCE = re.compile(r"\Adef .*\n(?: .*\n)*|```")
_ABOUT_TESTS = Phrase(
    "The public examples for {file}. Run `pytest` or `bayesdrill check {file}` in this folder.",
    "Os exemplos públicos de {file}. Execute `pytest` ou `bayesdrill check {file}` nesta pasta.",
)
_TESTS = '''"""{about}"""

from pathlib import Path

import pytest

from bayesdrill.marking.program_check import Examples

{mark} = r\'\'\'{data}\'\'\'


@pytest.fixture(scope="module")
def checked(request):
    examples = Examples.read({mark})
    request.config.add_cleanup(lambda: request.config.get_terminal_writer().line(examples.not_covered))
    return examples.run_in(Path(__file__).parent)


@pytest.mark.parametrize("function", {functions!r})
def test_public_examples(function, checked):
    if not checked[function].passed:
        pytest.fail(checked[function].text, pytrace=False)
'''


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
    )
    return {examples.file: _starter(starter, variant), f"test_{examples.file}": tests}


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
