"""What a received file is, told from its content."""

import re
from collections.abc import Collection
from html.parser import HTMLParser
from typing import Literal, NamedTuple

from bayesdrill.answers.answer_file import AnswerFile, parse_answer_file
from bayesdrill.basics.files import MEGABYTE, decode
from bayesdrill.course.intake.downloads import is_text_entry
from bayesdrill.course.intake.records import ReceivedFile

LARGEST_TEXT = MEGABYTE

_SIGNATURES = {
    b"%PDF": "a PDF",
    b"{\\rtf": "a rich-text document",
    b"PK\x03\x04": "a Word file, a workbook or a renamed zip",
    b"\xd0\xcf\x11\xe0": "a Word file or a workbook",
    b"\xff\xd8\xff": "a photo",
    b"\x89PNG": "a picture",
    b"Rar!": "a RAR archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"\x1f\x8b": "a gzip archive",
}
_WEB_PAGE = re.compile(r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE)
_BARE_TEXT = re.compile(r"(?:\.txt|/[^/.]+)$", re.IGNORECASE)
_BLOCKS = frozenset(["p", "div", "li", "tr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"])


class Contents(NamedTuple):
    kind: Literal["answers", "program", "text", "opaque"]
    description: str = ""  # of a file that holds no answers we can read; it completes "The file ..."
    answers: AnswerFile | None = None
    text: str = ""


def examine(file: ReceivedFile, essays: Collection[str] = (), functions: Collection[str] = ()) -> Contents:
    if file.problem:
        return Contents("opaque", file.problem)
    if file.content.startswith(tuple(_SIGNATURES)):
        kind = next(kind for signature, kind in _SIGNATURES.items() if file.content.startswith(signature))
        return Contents("opaque", f"is {kind}")
    if file.path.lower().endswith(".ipynb"):  # its plots often take it past the limit for text
        return Contents("program", "is a program")
    if len(file.content) > LARGEST_TEXT:
        return Contents("opaque", f"is over the limit of {LARGEST_TEXT // MEGABYTE} MB for answers and programs")
    text = decode(file.content)
    if text is None:
        return Contents("opaque", "is not a text file")
    if is_text_entry(file.path):
        text = _PageText(titled=file.path.endswith("_text.html")).of(text)
    elif _WEB_PAGE.match(text):
        return Contents("opaque", "is a web page")
    answers = parse_answer_file(text, essays)
    if file.path.lower().endswith(".py") and not (answers.student and answers.answers and _is_not_python(text)):
        return Contents("program", "is a program")
    if answers.answers or (answers.run and answers.student):
        return Contents("answers", answers=answers, text=text)
    if defined := defined_in(text, functions):
        # Notepad adds .txt to any name. A notebook that has lost its ending is no Python.
        if _BARE_TEXT.search(file.path) and re.search(rf"^def +{defined[0]}\b", text, re.MULTILINE):
            return Contents("program", "is a program")
        return Contents("text", f"holds the code of {defined[0]}, but is no .py or .ipynb file", text=text)
    return Contents("text", "has no line such as '1a: ...'" if text.strip() else "is empty")


def defined_in(text: str, functions: Collection[str]) -> list[str]:
    return [name for name in re.findall(r"def +(\w+) *\(", text) if name in functions]


def program_name(name: str) -> str:
    """The name under which a program is run, whatever an editor or a browser made of its ending."""
    if name.lower().endswith((".py", ".ipynb")):
        return name
    return re.sub(r"(?i)(?:\.py)?(?:\.txt)?$", ".py", name, count=1)


def _is_not_python(text: str) -> bool:
    return not re.search(r"^(?:def|class|import|from) ", text, re.MULTILINE)


class _PageText(HTMLParser):
    """The lines of a text box, as the student saw them."""

    def __init__(self, *, titled: bool) -> None:
        super().__init__()
        self.pieces = ["\n"]
        self.hidden = {"title", "script", "style"} | ({"h1"} if titled else set())  # Canvas adds a heading of its own
        self.inside: str | None = None

    def of(self, page: str) -> str:
        self.feed(page.replace("<![", "&lt;!["))  # the parser asserts that it knows each marked section
        self.close()
        return "".join(self.pieces[1:]).replace("\xa0", " ")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in self.hidden:
            self.inside = tag
        elif tag == "br" or (tag in _BLOCKS and not self.pieces[-1].endswith("\n")):
            self.pieces.append("\n")
        elif tag in ("sup", "sub", "td"):
            self.pieces.append({"sup": "^(", "sub": "_", "td": " "}[tag])  # 8<sup>15</sup> is not 815
        elif tag in ("s", "del", "strike"):
            self.pieces.append("~~")  # struck-out text must not pass for an answer
        elif tag == "img":
            self.pieces.append(dict(attrs).get("data-equation-content") or "[picture]")

    def handle_endtag(self, tag: str) -> None:
        if tag == self.inside:
            self.inside = None
            self.hidden.discard("h1" if tag == "h1" else "")
        elif tag in _BLOCKS:
            self.handle_starttag(tag if tag not in self.hidden else "p", [])
        elif tag in ("sup", "s", "del", "strike"):
            self.pieces.append(")" if tag == "sup" else "~~")

    def handle_data(self, data: str) -> None:
        if self.inside is None:
            self.pieces.append(data.lstrip("\r\n") if self.pieces[-1].endswith("\n") and data.strip() else data)
