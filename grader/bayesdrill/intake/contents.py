"""What a received file is, told from its content."""

import re
from collections.abc import Collection
from typing import Literal

import msgspec
from msgspec.structs import replace

from bayesdrill.answers.answer_file import AnswerFile, Stray, parse_answer_file
from bayesdrill.answers.answer_lines import COURTESY
from bayesdrill.answers.notebook import read_notebook
from bayesdrill.basics.files import MEGABYTE, decode
from bayesdrill.basics.language import Phrase, Said
from bayesdrill.basics.listing import listed
from bayesdrill.basics.notebooks import is_notebook
from bayesdrill.intake.hand_ins import ReceivedFile, Transcript
from bayesdrill.intake.text_boxes import text_in
from bayesdrill.intake.tree import said_of

LARGEST_TEXT = MEGABYTE
_MOST_CELLS_NAMED = 5

_SIGNATURES = {
    b"%PDF": Said("is a PDF", "é um PDF"),
    b"{\\rtf": Said("is a rich-text document", "é um documento RTF"),
    b"PK\x03\x04": Said(
        "is a Word file, a workbook or a renamed zip", "é um arquivo do Word, uma planilha ou um zip renomeado"
    ),
    b"\xd0\xcf\x11\xe0": Said("is a Word file or a workbook", "é um arquivo do Word ou uma planilha"),
    b"\xff\xd8\xff": Said("is a photo", "é uma foto"),
    b"\x89PNG": Said("is a picture", "é uma imagem"),
    b"Rar!": Said("is a RAR archive", "é um arquivo RAR"),
    b"7z\xbc\xaf": Said("is a 7z archive", "é um arquivo 7z"),
    b"\x1f\x8b": Said("is a gzip archive", "é um arquivo gzip"),
}
_TOO_LONG = Phrase(
    "is over the limit of {most} MB for answers and programs", "passa do limite de {most} MB para respostas e programas"
)
_NO_TEXT = Said("is not a text file", "não é um arquivo de texto")
_EMPTY = Said("is empty", "está vazio")
_A_WEB_PAGE = Said("is a web page", "é uma página da web")
_NO_ANSWERS = Said("is text with no line such as '1a: ...'", "é um texto sem nenhuma linha como '1a: ...'")
_OTHER_CELLS = Phrase("has other writing in cell {cells}", "tem outro texto na célula {cells}")
_NOT_ASKED_FOR = Said("is a program, and this assignment takes none", "é um programa, e esta lista não pede nenhum")

_WEB_PAGE = re.compile(r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE)
_BARE_TEXT = re.compile(r"\.txt$|^[^.]+$", re.IGNORECASE)
_LABEL = re.compile(r"(?<![\w.,^*/+-])\d{1,3}[a-z](?![\w^*/+-])")
_PYTHON = re.compile(r"^(?:def|class|import|from) ", re.MULTILINE)
_RETURN = re.compile(rb'^[ \t"]*return\b', re.MULTILINE)  # in a file of code, or in a notebook's JSON
_COPY_NUMBER = re.compile(r"(?: ?\(\d+\)|-\d{1,2})+(?=\.(?:py|ipynb)$)", re.IGNORECASE)
_PERSONAL = re.compile(r"(?:name|nome|ra|id|matr[ií]cula|turma|class|date|data|e-?mail)\b[^:=]{0,20}[:=]", re.I)


class Contents(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that choosing an attempt needs to know of a file.

    An `unread` file may hold work that only a person can read. An `empty` one cannot, nor can a `starter`: a program
    as it was handed out, or its public examples. An issued notebook with answers in it may hold a program too.
    """

    kind: Literal["answers", "program", "starter", "unread", "empty"]
    description: Said = Said()  # of an unread file; it completes "The file ..."
    runs: tuple[str, ...] = ()  # what its header lines say
    students: tuple[str, ...] = ()
    answers: dict[str, str] = {}  # those that are not blank, by label
    rivals: dict[str, tuple[str, ...]] = {}  # by label: all the lines that may be the answer, if there are several
    strays: tuple[str, ...] = ()  # lines under no label, which may answer any part
    functions: tuple[str, ...] = ()  # those that are more than stubs
    transcript: Transcript | None = None
    holds_both: bool = False  # answers and a program
    partly_unread: bool = False  # a notebook with writing in other cells than ours. The description says which

    @property
    def needs_a_reader(self) -> bool:
        return self.kind == "unread" or self.partly_unread


def examine(file: ReceivedFile, content: bytes, essays: Collection[str], functions: Collection[str]) -> Contents:
    """`essays` are the labels of the open questions, and `functions` those that programs are asked to define."""
    if file.problem:
        return _unread(said_of(file.problem))
    if file.page:
        return Contents(kind="answers") if file.page.number else _unread(said_of(file.page.note))
    if file.form == "transcript":
        return _typed_in(msgspec.json.decode(content, type=Transcript))
    for signature, what in _SIGNATURES.items():
        if content.startswith(signature):
            return _unread(what)
    if is_notebook(file.name):  # its plots often take it past the limit for text
        return _notebook(file, content, functions)
    if len(content) > LARGEST_TEXT:
        return _unread(Said.of(_TOO_LONG, most=LARGEST_TEXT // MEGABYTE))

    text = text_of(file, content)
    if text is None:
        return _unread(_NO_TEXT)
    return _text(file, content, text, essays, functions)


def _text(
    file: ReceivedFile, content: bytes, text: str, essays: Collection[str], functions: Collection[str]
) -> Contents:
    if not text.strip():
        return Contents(kind="empty", description=_EMPTY)
    if _WEB_PAGE.match(text):
        return _unread(_A_WEB_PAGE)

    parsed = parse_answer_file(text, essays)
    if file.name.lower().endswith(".py"):
        is_misnamed = parsed.student and parsed.answers and not _PYTHON.search(text)
        return _answers(parsed) if is_misnamed else _program(file, content, functions)
    if parsed.answers or (parsed.run and parsed.student):
        return _answers(parsed)
    # Notepad adds .txt to any name.
    defined = re.findall(r"(?m)^def +(\w+) *\(", text)
    if _BARE_TEXT.search(file.name) and any(name in functions for name in defined):
        return _program(file, content, functions)
    remarks = tuple(line.strip() for line in text.splitlines() if labels_in(line))
    return Contents(kind="unread", description=_NO_ANSWERS, strays=remarks)


def text_of(file: ReceivedFile, content: bytes) -> str | None:
    """A file's text as its student saw it, or None if it is no text."""
    text = decode(content) if content else ""
    if text and file.form in ("text box", "titled text box"):
        return text_in(text, titled=file.form == "titled text box")
    return text


def labels_in(line: str) -> list[str]:
    """The parts that a line speaks of, as in "Sorry, 1a should be 12"."""
    return _LABEL.findall(line.lower())


def program_name(name: str) -> str:
    """The name under which a program is run, whatever an editor or a browser made of its ending."""
    if name.lower().endswith((".py", ".ipynb")):
        return name
    return re.sub(r"(?i)(?:\.py)?(?:\.txt)?$", ".py", name, count=1)


def unnumbered(name: str) -> str:
    """A program's name before an LMS or a browser numbered its copies, as in nb (2).py."""
    return _COPY_NUMBER.sub("", program_name(name))


def _unread(description: Said) -> Contents:
    return Contents(kind="unread", description=description)


def _notebook(file: ReceivedFile, content: bytes, functions: Collection[str]) -> Contents:
    """One that we issued is an answer file, a program or both. Any other is a program."""
    notebook = read_notebook(content)
    if notebook is None:
        return _program(file, content, functions)
    contents = _answers(notebook.answers)
    has_answers = bool(contents.answers or contents.strays)
    if notebook.other_cells:
        cells = listed([str(number) for number in notebook.other_cells], _MOST_CELLS_NAMED)
        contents = replace(contents, partly_unread=True, description=Said.of(_OTHER_CELLS, cells=cells))
    if notebook.has_code and functions:
        written = _functions_written(file, content)
        return replace(
            contents, kind="answers" if has_answers else "program", holds_both=has_answers, functions=written
        )
    return replace(contents, kind="unread") if notebook.other_cells and not has_answers else contents


def _functions_written(file: ReceivedFile, content: bytes) -> tuple[str, ...]:
    from bayesdrill.coding.sources import Sources

    return tuple(sorted(Sources({program_name(file.name): content}).written()))


def _program(file: ReceivedFile, content: bytes, functions: Collection[str]) -> Contents:
    if not functions:
        return _unread(_NOT_ASKED_FOR)
    from bayesdrill.coding.handout import EXAMPLES_MARK

    written = _functions_written(file, content)
    is_examples = f"\n{EXAMPLES_MARK} = ".encode() in content
    is_untouched = b"NotImplementedError" in content and not written and not _RETURN.search(content)
    if is_examples or is_untouched:
        return Contents(kind="starter")
    return Contents(kind="program", functions=written)


def _typed_in(transcript: Transcript) -> Contents:
    answers = {label: text for label, text in transcript.answers.items() if text}
    return Contents(kind="answers", answers=answers, transcript=transcript)


def _answers(parsed: AnswerFile) -> Contents:
    repeated = {label: tuple(typed.text for typed in given) for label, given in parsed.conflicts}
    runs = repeated.pop("run", (parsed.run,) if parsed.run else ())
    students = repeated.pop("student", (parsed.student,) if parsed.student else ())
    answers = {label: typed.text for label, typed in parsed.answers.items() if typed.text}

    rivals = {label: list(texts) for label, texts in repeated.items()}
    strays = []
    for stray in parsed.strays:
        if stray.rival and stray.under:
            rivals.setdefault(stray.under, [answers.get(stray.under, "")]).append(stray.text)
        elif _may_be_an_answer(stray):
            strays.append(stray.text)
    return Contents(
        kind="answers",
        runs=runs,
        students=students,
        answers=answers,
        rivals={label: tuple(lines) for label, lines in rivals.items()},
        strays=tuple(strays),
    )


def _may_be_an_answer(stray: Stray) -> bool:
    if _PERSONAL.match(stray.text) or COURTESY.match(stray.text):
        return False
    return any(map(str.isalnum, stray.text))
