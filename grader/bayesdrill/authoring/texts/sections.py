"""An exercise's template is Markdown whose headings divide it into statement, parts, hints, solutions and mistakes.

{% set story = ... %}         set-up, which every section sees
# Title
The statement.
## part NAME
What is asked.
### hint
### solution
### mistake NAME: A short title     several names, parted by commas, may share one explanation
### rubric
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from bayesdrill.basics.errors import UserError, suggest

_TITLE = re.compile(r"# +(\S.*)")
_HEADING = re.compile(r"(##|###) +(\w+)(?: +(\w+(?: *, *\w+)*))?(?: *: *(\S.*))?")
_UNDER_A_PART = ("hint", "solution", "mistake", "rubric")
TITLE = "section_title"
STATEMENT = "section_statement"


@dataclass
class PartOutline:
    """A part's sections, each as the name of the macro that renders it."""

    line: int
    ask: str
    hints: list[str] = field(default_factory=list)
    solution: str | None = None
    rubric: str | None = None


@dataclass
class MistakeOutline:
    line: int
    title: str
    explanation: str


@dataclass
class Outline:
    title: str = ""
    parts: dict[str, PartOutline] = field(default_factory=dict)
    mistakes: dict[str, MistakeOutline] = field(default_factory=dict)
    source: list[str] = field(default_factory=list)


def read_outline(text: str, path: Path) -> Outline:
    """Find the sections, and rewrite each heading as the start of a macro, on the same line."""
    outline = Outline()
    for number, line in enumerate(text.splitlines(), 1):
        if not outline.title and (title := _TITLE.fullmatch(line.rstrip())):
            outline.title = title[1]
            line = f"{{% macro {TITLE}() %}}{title[1]}{{% endmacro %}}{{% macro {STATEMENT}() %}}"
        elif outline.title and re.match("###? ", line):
            macro = f"section_{number}"
            try:
                _add_section(outline, line.rstrip(), macro, number)
            except ValueError as error:
                raise UserError(str(error), path, number) from None
            parameter = "value" if line.split()[1] == "mistake" else ""
            line = f"{{% endmacro %}}{{% macro {macro}({parameter}) %}}"
        outline.source.append(line)
    if not outline.title:
        raise UserError("the template needs a title, as in '# Base rates', above its statement", path)
    return outline


def as_macros(text: str, path: Path) -> str:
    return "\n".join(read_outline(text, path).source) + "\n{% endmacro %}"


def _add_section(outline: Outline, line: str, macro: str, number: int) -> None:
    heading = _HEADING.fullmatch(line)
    level, word, name, title = heading.groups() if heading else (None, line.split()[1], None, None)
    if name in (outline.parts if word == "part" else outline.mistakes):
        raise ValueError(f"{word} {name} stands twice")
    if (level, word) == ("##", "part") and name:
        outline.parts[name] = PartOutline(number, macro)
        return
    if level != "###" or word not in _UNDER_A_PART or not outline.parts:
        raise ValueError(
            "a heading is '## part NAME' or, under one, '### hint', '### solution', '### rubric' or "
            f"'### mistake NAME: title'.{suggest(word, ['part', *_UNDER_A_PART])}"
        )
    current = next(reversed(outline.parts.values()))
    if word == "hint":
        current.hints.append(macro)
    elif word != "mistake":
        setattr(current, word, macro)
    elif name and title:
        outline.mistakes |= dict.fromkeys(re.findall(r"\w+", name), MistakeOutline(number, title, macro))
    else:
        raise ValueError("write '### mistake NAME: a short title that gives no number away'")
