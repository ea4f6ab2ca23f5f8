"""A sheet as a notebook: how it says whose it is, and what a student has written in it.

Editors drop metadata and renumber cells, so all of this goes by the cells' text.
"""

import base64
import re
import unicodedata
from collections.abc import Collection, Sequence
from textwrap import indent
from zlib import crc32

import msgspec
from msgspec.structs import replace

from bayesdrill.answers.answer_file import AnswerFile, Conflict, Typed, parse_answer_file
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE, decode
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.notebooks import Cell, read_cells

_MOST_TYPED = MEGABYTE  # in all answer cells, as in an answer file. Cells past that are left to a person
_IN_PLACE_OF_A_PICTURE = "[picture]"
_ANSWER = Phrase("Answer", "Resposta")
_STAMP = re.compile(r"<!-- bayesdrill ([A-Za-z0-9+/=]+) -->")
_LABELLED = re.compile(
    rf"\s*(?P<bold>\*\*)?(?:(?:{'|'.join(_ANSWER)}) )?(?P<label>\d\d?[a-z])(?:\*\*)?:(?P<answer>.*)", re.DOTALL
)
_PICTURE = re.compile(r"!\[[^\][]*\]\((?:attachment|data):[^()]*\)|<img\b[^<>]*>")
_COMMENT = re.compile(r"^[ \t]*#", re.MULTILINE)
_LABEL_IN_A_COMMENT = re.compile(r"#[^\n#]{0,40}\b\d{1,2}[a-z]\b")
_DEFINED = re.compile(r"^def +(\w+)", re.MULTILINE)
_IMPORT = re.compile(r"(?:import|from|%pip|!pip|%matplotlib) .*|\s*")


class Stamp(msgspec.Struct, frozen=True, kw_only=True):
    """What a notebook carries in a hidden comment. It holds no key."""

    run: str
    student: str
    lang: Lang
    tokens: dict[str, str]  # each typed part's kind, by label
    essays: frozenset[str]  # the labels of the open questions
    functions: frozenset[str]  # those that are asked for
    cells: frozenset[int] = frozenset()  # the hashes of the cells that were issued


class FilledNotebook(msgspec.Struct, frozen=True, kw_only=True):
    """An issued notebook as it came back. Cells count from 1."""

    stamp: Stamp
    answers: AnswerFile  # what its answer cells say, with the number of a cell for that of a line
    has_code: bool  # that the student wrote or changed
    other_cells: tuple[int, ...]  # where they wrote what is neither an answer nor a function that is asked for


def answer_cell(label: str, lang: Lang) -> Cell:
    return Cell(cell_type="markdown", source=f"**{_ANSWER(lang)} {label}:** ")


def stamped(cells: Sequence[Cell], stamp: Stamp) -> list[Cell]:
    """The cells, with a comment in the first by which the notebook is known when it comes back."""
    stamp = replace(stamp, cells=frozenset(_hash(cell.text) for cell in cells))
    encoded = base64.b64encode(msgspec.json.encode(stamp, order="deterministic")).decode()
    first, *rest = cells
    return [replace(first, source=f"{first.text}\n\n<!-- bayesdrill {encoded} -->"), *rest]


def read_notebook(content: bytes) -> FilledNotebook | None:
    """None unless it is one that we issued."""
    try:
        cells = read_cells(decode(content) or "", "")
    except UserError:
        return None
    stamp = _stamp_in(cells)
    if stamp is None:
        return None
    lines: list[str] = []
    cell_of_line: list[int] = []
    other_cells = []
    has_code = False
    room = _MOST_TYPED
    for number, cell in enumerate(cells, 1):
        text = _STAMP.sub("", cell.text)
        if not text.strip() or _hash(text) in stamp.cells:
            continue
        labelled = _LABELLED.match(_PICTURE.sub(_IN_PLACE_OF_A_PICTURE, text))
        if labelled and len(labelled.string) <= room:
            room -= len(labelled.string)
            # With its kind above it, as in an issued answer file, a label ends any essay before it.
            written = [f"# {stamp.tokens.get(labelled['label'], '')}", *_answer_lines(labelled)]
            lines += written
            cell_of_line += [number] * len(written)
            is_all_read = _is_all_read(labelled, stamp.essays)
        else:
            has_code = has_code or cell.is_code
            is_all_read = cell.is_code and _is_part_of_the_program(text, stamp.functions)
        if not is_all_read:
            other_cells.append(number)

    typed = _by_cell(parse_answer_file("\n".join(lines), stamp.essays), cell_of_line)
    return FilledNotebook(
        stamp=stamp,
        answers=replace(typed, run=stamp.run, student=stamp.student, tokens=stamp.tokens, lang=stamp.lang),
        has_code=has_code,
        other_cells=tuple(other_cells),
    )


def _by_cell(answers: AnswerFile, cell_of_line: Sequence[int]) -> AnswerFile:
    def placed(typed: Typed) -> Typed:
        return typed._replace(line=cell_of_line[typed.line - 1])

    return replace(
        answers,
        answers={label: placed(typed) for label, typed in answers.answers.items()},
        conflicts=tuple(Conflict(label, tuple(map(placed, given))) for label, given in answers.conflicts),
        strays=tuple(stray._replace(line=cell_of_line[stray.line - 1]) for stray in answers.strays),
    )


def _stamp_in(cells: Sequence[Cell]) -> Stamp | None:
    """None too if it is damaged, or if two notebooks were put together: then a person reads the answers."""
    found = {encoded for cell in cells for encoded in _STAMP.findall(cell.text)}
    if len(found) != 1:
        return None
    try:
        return msgspec.json.decode(base64.b64decode(found.pop()), type=Stamp)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None


def _answer_lines(labelled: re.Match[str]) -> list[str]:
    """A cell's answer as the sheet's page would save it. The label's bold may end before the answer, or after it."""
    answer = labelled["answer"]
    is_still_bold = labelled["bold"] and labelled.string[labelled.end("label")] == ":"
    if is_still_bold:
        answer = answer.replace("**", "", 1)
    return f"{labelled['label']}: {indent(answer.strip(), '  ').lstrip()}".splitlines()


def _is_all_read(labelled: re.Match[str], essays: Collection[str]) -> bool:
    """A picture is not read, nor is what an answer file takes for a comment."""
    answer = labelled["answer"]
    has_comment = labelled["label"] not in essays and _COMMENT.search(answer.removeprefix("**"))
    return not (has_comment or _IN_PLACE_OF_A_PICTURE in answer)


def _is_part_of_the_program(code: str, functions: Collection[str]) -> bool:
    if _LABEL_IN_A_COMMENT.search(code):
        return False
    defines_one = any(name in functions for name in _DEFINED.findall(code))
    return defines_one or all(map(_IMPORT.fullmatch, code.split("\n")))


def _hash(text: str) -> int:
    """Blind to what an editor does to spaces and accents."""
    return crc32("".join(unicodedata.normalize("NFC", text).split()).encode(errors="replace"))
