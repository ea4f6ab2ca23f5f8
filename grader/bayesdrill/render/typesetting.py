"""Typst source into PDF."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bayesdrill.authoring.templating import TEMPLATES
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.language import Lang
from bayesdrill.basics.parallel import usable_cores

if TYPE_CHECKING:
    import typst

_own = threading.local()


class Document(NamedTuple):
    source: str  # markup that may call what templates/pdf/exam.typ defines
    lang: Lang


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
        pdf = compilers[lang].compile(main.encode())
    except typst.TypstError as error:
        raise UserError(f"the PDF could not be typeset: {error.message}") from error
    assert isinstance(pdf, bytes)
    return pdf


def write_pdfs(batches: Iterable[Mapping[Path, Document]]) -> Iterator[None]:
    """Write documents to their paths, yielding after each batch. Typst releases the GIL, so threads will do."""
    workers = usable_cores()
    with ThreadPoolExecutor(workers) as pool:
        running: deque[Future[None]] = deque()
        for batch in batches:
            running.append(pool.submit(_write, batch))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def _write(batch: Mapping[Path, Document]) -> None:
    for path, document in batch.items():
        write_whole(path, typeset(document))


@cache
def _fonts() -> "typst.Fonts":
    """Typst brings the fonts that the layout names. The system's serve for names in other scripts."""
    import typst

    return typst.Fonts()
