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
### text NAME: A sentence           a step, a reason, or what is said when an example fails a condition
"""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bayesdrill.basics.errors import UserError, suggest

_TITLE = re.compile(r"# +(\S.*)")
_HEADING = re.compile(r"(?P<level>##|###) +(?P<word>\w+)(?: +(?P<names>\w+(?: *, *\w+)*))?(?: *: *(?P<title>\S.*))?")
_JINJA = re.compile(r"\{[{%#]")
_UNDER_A_PART = ("hint", "solution", "mistake", "rubric", "text")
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
    texts: dict[str, str] = field(default_factory=dict)  # by name


@dataclass
class MistakeOutline:
    """A mistake's title, and the name of the macro that renders its explanation."""

    line: int
    title: str
    explanation: str


@dataclass(kw_only=True)
class Section:
    """What stands under one heading, from the rest of the heading's own line on."""

    name: str
    lines: list[str]
    parameter: str = ""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def is_plain(self) -> bool:
        return not _JINJA.search(self.text)

    def as_macro(self) -> str:
        """With as many lines as it has. Jinja would set up a macro for every variant, so a plain one gets none."""
        if self.is_plain:
            return "{#" + "\n" * (len(self.lines) - 1) + "#}"
        return f"{{% macro {self.name}({self.parameter}) %}}{self.text}{{% endmacro %}}"


@dataclass
class Outline:
    """A template's sections."""

    title: str = ""
    parts: dict[str, PartOutline] = field(default_factory=dict)
    mistakes: dict[str, MistakeOutline] = field(default_factory=dict)
    set_up: list[str] = field(default_factory=list)  # the lines above the title
    sections: list[Section] = field(default_factory=list)

    @cached_property
    def plain_texts(self) -> dict[str, str]:
        """Those of the sections that are the same in every variant, by name. Most hints and mistakes are."""
        return {section.name: section.text for section in self.sections if section.is_plain}


def read_outline(text: str, path: Path) -> Outline:
    """Find a template's sections. Every line keeps its number, so that Jinja's errors point at the author's own."""
    outline = Outline()
    for number, line in enumerate(text.splitlines(), 1):
        try:
            _read_line(outline, line, number)
        except ValueError as error:
            raise UserError(str(error), path, number) from None
    if not outline.title:
        raise UserError("the template needs a title, as in '# Base rates', above its statement", path)
    return outline


def as_macros(text: str, path: Path) -> str:
    """The template as Jinja gets it, with a macro for each section."""
    outline = read_outline(text, path)
    title, *others = (section.as_macro() for section in outline.sections)
    return "\n".join([*outline.set_up, title + "\n".join(others)])  # the statement begins on the title's line


def _read_line(outline: Outline, line: str, number: int) -> None:
    """Add the line to its section, or open the section that it heads."""
    if not outline.title:
        if title := _TITLE.fullmatch(line.rstrip()):
            outline.title = title[1]
            outline.sections += [Section(name=TITLE, lines=[title[1]]), Section(name=STATEMENT, lines=[""])]
        else:
            outline.set_up.append(line)
        return
    if not line.startswith(("## ", "### ")):
        outline.sections[-1].lines.append(line)
        return

    heading = _HEADING.fullmatch(line.rstrip())
    macro = f"section_{number}"
    if not heading or not _is_in_place(heading, outline):
        word = heading["word"] if heading else line.lstrip("# ").partition(" ")[0]
        raise ValueError(
            "a heading is '## part NAME' or, under one, '### hint', '### solution', '### rubric', "
            "'### text NAME: sentence' or "
            f"'### mistake NAME: title'.{suggest(word, ['part', *_UNDER_A_PART])}"
        )
    _add_section(outline, heading, macro, number)
    parameter = "value" if heading["word"] == "mistake" else ""
    opening = heading["title"] if heading["word"] == "text" else ""
    outline.sections.append(Section(name=macro, lines=[opening], parameter=parameter))


def _is_in_place(heading: re.Match[str], outline: Outline) -> bool:
    if heading["level"] == "##":
        return heading["word"] == "part" and bool(heading["names"])
    return heading["word"] in _UNDER_A_PART and bool(outline.parts)


def _add_section(outline: Outline, heading: re.Match[str], macro: str, number: int) -> None:
    word = heading["word"]
    names = heading["names"]
    if word == "text":
        _add_text(next(reversed(outline.parts.values())), heading, macro)
        return
    if names in (outline.parts if word == "part" else outline.mistakes):
        raise ValueError(f"{word} {names} stands twice")
    if word == "part":
        outline.parts[names] = PartOutline(line=number, ask=macro)
        return
    part = next(reversed(outline.parts.values()))
    if word == "hint":
        part.hints.append(macro)
    elif word == "solution":
        part.solution = macro
    elif word == "rubric":
        part.rubric = macro
    elif names and heading["title"]:
        for name in re.findall(r"\w+", names):
            outline.mistakes[name] = MistakeOutline(line=number, title=heading["title"], explanation=macro)
    else:
        raise ValueError("write '### mistake NAME: a short title that gives no number away'")


def _add_text(part: PartOutline, heading: re.Match[str], macro: str) -> None:
    name = heading["names"]
    if not (name and name.isidentifier() and heading["title"]):
        raise ValueError("write '### text NAME: the sentence'")
    if name in part.texts:
        raise ValueError(f"text {name} stands twice")
    part.texts[name] = macro
