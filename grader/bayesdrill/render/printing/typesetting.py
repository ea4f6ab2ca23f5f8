"""Typst source into PDF."""

import threading
from collections.abc import Iterable, Mapping
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.folders import TEMPLATES
from bayesdrill.basics.language import Lang

if TYPE_CHECKING:
    import typst

_PNG_PPI = 144
_own = threading.local()  # each thread keeps its own compilers


class Document(NamedTuple):
    source: str  # markup that may call what templates/pdf/exam.typ defines
    lang: Lang
    tagged: bool  # tells screen readers its structure, which takes time


def typeset(document: Document) -> bytes:
    """Not for a forked worker: Typst's own threads do not survive a fork."""
    import typst

    compilers: dict[Lang, typst.Compiler] = vars(_own).setdefault("compilers", {})
    lang = document.lang
    if lang not in compilers:
        compilers[lang] = typst.Compiler(root=TEMPLATES / "pdf", font_paths=fonts(), sys_inputs={"lang": lang})
    # Typst reuses a layout only for content from the same place in its source. All that `eval` makes has one place, so
    # a paragraph that students share is laid out once.
    quoted = document.source.replace("\\", "\\\\").replace('"', '\\"')
    main = f'#import "/exam.typ"\n#eval("{quoted}", mode: "markup", scope: dictionary(exam))'
    try:
        pdf = compilers[lang].compile(main.encode(), pdf_tags=document.tagged)
    except typst.TypstError as error:
        raise UserError(f"the PDF could not be typeset: {error.message}") from error
    assert isinstance(pdf, bytes)
    return pdf


def as_png(svg: str) -> bytes:
    """A drawing at twice its size, so that it is sharp on any screen. Not for a forked worker either."""
    import typst

    page = b'#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes(sys.inputs.svg), format: "svg")'
    try:
        png = typst.compile(page, font_paths=fonts(), format="png", ppi=_PNG_PPI, sys_inputs={"svg": svg})
    except typst.TypstError as error:
        raise UserError(f"a figure could not be drawn: {error.message}") from error
    assert isinstance(png, bytes)
    return png


def write_pdfs(documents: Mapping[Path, Document]) -> None:
    for path, document in documents.items():
        write_whole(path, typeset(document))


class Bound(NamedTuple):
    content: bytes
    first_pages: list[int]  # of each PDF in it, from 1
    pages: int  # with something on them
    blank_backs: int


def bound(pdfs: Iterable[bytes], title: str, *, new_leaf: bool) -> Bound:
    """The PDFs as one. With `new_leaf`, each starts on the front of a leaf, also when both sides are printed.

    Typst could set a whole class as one document, but would need several megabytes for each sheet.
    """
    from pypdf import PdfReader, PdfWriter

    whole = PdfWriter()
    first_pages = []
    blank_backs = 0
    for pdf in pdfs:
        if new_leaf and len(whole.pages) % 2:
            whole.add_blank_page()
            blank_backs += 1
        first_pages.append(len(whole.pages) + 1)
        for page in PdfReader(BytesIO(pdf)).pages:
            whole.add_page(page)
        whole.reset_translation()  # lets go of the reader
    whole.add_metadata({"/Title": title})
    content = BytesIO()
    whole.write(content)
    pages = len(whole.pages) - blank_backs
    return Bound(content=content.getvalue(), first_pages=first_pages, pages=pages, blank_backs=blank_backs)


def pages_in(document: Document) -> int:
    from pypdf import PdfReader

    return len(PdfReader(BytesIO(typeset(document))).pages)


@cache
def fonts() -> "typst.Fonts":
    """Typst brings the fonts that the layout names. The system's serve for names in other scripts."""
    import typst

    return typst.Fonts()
