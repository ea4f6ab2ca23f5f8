"""A student's own scanned pages, with our reading of each part, for their feedback."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.results import PartResult, StudentResult
from bayesdrill.render.pages import data_address

_BLANK = Phrase("blank", "em branco")
_WAITS = Phrase("waits for your instructor", "aguarda o professor")
_BY_HAND = Phrase("marked by hand", "corrigido à mão")
_LONGEST = 44  # characters; the whole reading is with its part


class Note(NamedTuple):
    """It ends at this point of the picture."""

    x: float
    y: float
    text: str


class OwnPage(NamedTuple):
    number: int
    address: str
    size: tuple[int, int]
    notes: list[Note]


def own_pages(result: StudentResult, pictures: Mapping[str, bytes], lang: Lang) -> Iterator[OwnPage]:
    """`pictures` are by hash."""
    parts = {part.label: part for part in result.parts} if result.pages else {}
    for digest, page in result.pages:
        if digest in pictures:
            placed = [it for it in page.parts if it.box != (0, 0, *page.size)]
            notes = [Note(it.box[2], it.box[3], _reading(parts[it.label], lang)) for it in placed]
            yield OwnPage(
                number=page.number, address=data_address(pictures[digest], "jpeg"), size=page.size, notes=notes
            )


def _reading(part: PartResult, lang: Lang) -> str:
    text = part.mark.read_as or part.mark.typed
    if not text:
        text = (_WAITS if part.waits else _BY_HAND if part.overruled else _BLANK)(lang)
    return f"{part.label}: {text if len(text) <= _LONGEST else text[:_LONGEST] + '…'}"
