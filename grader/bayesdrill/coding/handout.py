"""What a student gets with a programming exercise: the starter file, and the public examples as a pytest file."""

import ast
import re
import textwrap
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_text
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.values import pack

if TYPE_CHECKING:
    from bayesdrill.coding.program import Program

EXAMPLES_MARK = "BAYESDRILL_EXAMPLES"
EXAMPLES_FORMAT = 1
_WIDTH = 100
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


def program_files(program: "Program", lang: Lang, allowed: Sequence[str]) -> dict[str, str]:
    variant = Variant(find(str(program.folder())), program, lang)
    with variant.entry.blaming_author():
        examples = public_examples(program, lang, allowed)
        data = pack(examples).replace("'", "\\u0027")
        about = _ABOUT_TESTS(lang, file=program.file)
        tests = _TESTS.format(about=about, mark=EXAMPLES_MARK, data=data, functions=list(examples["cases"]))
        return {program.file: _starter(program.folder() / "starter.py", variant), f"test_{program.file}": tests}


def public_examples(program: "Program", lang: Lang, allowed: Sequence[str] = ()) -> dict[str, Any]:
    cases = {name: list(map(list, program.public_cases(name))) for name in program.asked()}
    settings = {"file": program.file, "lang": lang, "allowed": list(allowed), "cpu_seconds": program.cpu_seconds}
    return {"format": EXAMPLES_FORMAT, **settings, "cases": cases}


def stub(starter: Path, name: str) -> ast.FunctionDef:
    if (found := _stubs(starter).get(name)) is None:
        raise UserError(f"this file needs a `def {name}(...)` for students to fill in", starter)
    return found


@cache
def _stubs(starter: Path) -> dict[str, ast.FunctionDef]:
    tree = ast.parse(read_text(starter), starter)
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


def _starter(path: Path, variant: Variant) -> str:
    """The author's stubs, each with its question as a docstring unless it has one."""
    lines = read_text(path).splitlines()
    for asked in sorted(variant.questions, key=lambda asked: -stub(path, asked.name).lineno):
        first = stub(path, asked.name).body[0]
        margin = lines[first.lineno - 1][: first.col_offset]
        if ast.get_docstring(stub(path, asked.name)) is None and margin.isspace():
            lines.insert(first.lineno - 1, textwrap.indent(_docstring(variant.ask(asked)), margin))
    return "\n".join([f"# {variant.title()}", "", *lines, ""])


def _docstring(ask: str) -> str:
    prose, _, code = ask.partition("```python\n")
    paragraphs = [textwrap.fill(paragraph, _WIDTH) for paragraph in prose.strip().split("\n\n")]
    examples = re.sub(r"\Adef .*\n(?: .*\n)*|```", "", code).strip()
    text = "\n\n".join(filter(None, [*paragraphs, examples]))
    return '"""{}\n"""'.format(text.replace("\\", "\\\\").replace('"""', r"\"\"\""))
