"""Typst source into PDF."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from bayesdrill.authoring.templating import TEMPLATES
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.language import Lang
from bayesdrill.basics.parallel import usable_cores

if TYPE_CHECKING:
    import typst

T = TypeVar("T")
R = TypeVar("R")

_own = threading.local()


class Document(NamedTuple):
    source: str  # markup that may call what templates/pdf/exam.typ defines
    lang: Lang
    tagged: bool  # tells screen readers its structure, which takes time


def typeset(document: Document) -> bytes:
    """Not for a forked worker: Typst's own threads do not survive a fork."""
    import typst

    compilers: dict[Lang, typst.Compiler] = vars(_own).setdefault("compilers", {})
    if (lang := document.lang) not in compilers:
        compilers[lang] = typst.Compiler(root=TEMPLATES / "pdf", font_paths=_fonts(), sys_inputs={"lang": lang})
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


def in_threads(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` for a function that typesets. Typst releases the GIL, so threads use every core."""
    workers = usable_cores()
    with ThreadPoolExecutor(workers) as pool:
        running: deque[Future[R]] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def write_pdfs(documents: Mapping[Path, Document]) -> None:
    for path, document in documents.items():
        write_whole(path, typeset(document))


def bound(pdfs: Iterable[bytes], title: str, *, new_leaf: bool) -> bytes:
    """The PDFs as one. With `new_leaf`, each starts on the front of a leaf, also when both sides are printed.

    Typst could set a whole class as one document, but would need several megabytes for each sheet.
    """
    from pypdf import PdfReader, PdfWriter

    whole = PdfWriter()
    for pdf in pdfs:
        if new_leaf and len(whole.pages) % 2:
            whole.add_blank_page()
        for page in PdfReader(BytesIO(pdf)).pages:
            whole.add_page(page)
        whole.reset_translation()  # lets go of the reader
    whole.add_metadata({"/Title": title})
    whole.write(content := BytesIO())
    return content.getvalue()


@cache
def _fonts() -> "typst.Fonts":
    """Typst brings the fonts that the layout names. The system's serve for names in other scripts."""
    import typst

    return typst.Fonts()
