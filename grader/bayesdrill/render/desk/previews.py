"""A received file as pictures and plain text. Nothing of it reaches the browser as a page or a script."""

import re
from base64 import b64encode
from collections.abc import Iterator
from typing import Literal, NamedTuple

import msgspec

from bayesdrill.basics.files import MEGABYTE, decode
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.render.desk.pdf_pictures import draw_pdf

_PICTURES = {
    rb"\xff\xd8\xff": "image/jpeg",
    rb"\x89PNG": "image/png",
    rb"GIF8[79]a": "image/gif",
    rb"(?s)RIFF....WEBP": "image/webp",
}
_MOST_CHARACTERS = 100_000
_CANNOT_BE_SHOWN = Phrase(
    "This file cannot be shown here. Download it to see it.",
    "Este arquivo não pode ser exibido aqui. Baixe-o para vê-lo.",
)
_MORE_PAGES = Phrase(
    "It has {count} more page(s). Download it to see them.", "Há mais {count} página(s). Baixe o arquivo para vê-las."
)
_MORE_TEXT = Phrase("It goes on. Download it to see the rest.", "O texto continua. Baixe o arquivo para ver o resto.")


class Piece(NamedTuple):
    kind: Literal["picture", "prose", "code", "output", "notice"]
    content: str  # of a picture, its data address


Text = str | list[str]  # a notebook may split a text into its lines


class _Output(msgspec.Struct):
    text: Text = ""
    evalue: str = ""
    data: dict[str, object] = {}


class _Cell(msgspec.Struct):
    cell_type: str
    source: Text = ""
    outputs: list[_Output] = []
    attachments: dict[str, dict[str, object]] = {}


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def preview(content: bytes, lang: Lang) -> list[Piece]:
    """The kind of file is told from its bytes, never from its name."""
    for signature, media_type in _PICTURES.items():
        if re.match(signature, content):
            return [_picture(media_type, b64encode(content).decode())]
    pieces = _pdf(content, lang) if content.startswith(b"%PDF") else _notebook(content, lang) or _text(content, lang)
    return pieces or [Piece("notice", _CANNOT_BE_SHOWN(lang))]


def _picture(media_type: str, encoded: str) -> Piece:
    return Piece("picture", f"data:{media_type};base64,{encoded}")


def _pdf(content: bytes, lang: Lang) -> list[Piece]:
    drawn = draw_pdf(content)
    if drawn is None:
        return []
    pieces = [_picture("image/jpeg", b64encode(picture).decode()) for picture in drawn.pictures]
    if drawn.pages > len(pieces):
        pieces.append(Piece("notice", _MORE_PAGES(lang, count=drawn.pages - len(pieces))))
    return pieces


def _text(content: bytes, lang: Lang) -> list[Piece]:
    text = decode(content) if len(content) <= MEGABYTE else None
    return list(_abridged(Piece("code", text or ""), lang))


def _abridged(piece: Piece, lang: Lang) -> Iterator[Piece]:
    if piece.content.strip():
        yield Piece(piece.kind, piece.content[:_MOST_CHARACTERS])
    if len(piece.content) > _MOST_CHARACTERS:
        yield Piece("notice", _MORE_TEXT(lang))


def _notebook(content: bytes, lang: Lang) -> list[Piece]:
    try:
        cells = msgspec.json.decode(content, type=_Notebook).cells
    except (ValueError, msgspec.DecodeError, RecursionError):
        return []
    pieces: list[Piece] = []
    for cell in cells:
        pieces += _abridged(Piece("code" if cell.cell_type == "code" else "prose", _joined(cell.source)), lang)
        for bundle in cell.attachments.values():
            pieces += _pictures_in(bundle)
        for output in cell.outputs:
            text = _joined(output.text or output.evalue or output.data.get("text/plain"))
            pieces += _pictures_in(output.data) or _abridged(Piece("output", text), lang)
    return pieces


def _pictures_in(bundle: dict[str, object]) -> list[Piece]:
    return [_picture(kind, _joined(bundle[kind])) for kind in _PICTURES.values() if kind in bundle]


def _joined(text: object) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")
