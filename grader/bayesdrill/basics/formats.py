"""What a file seems to be, by how it opens, so that a message can say so when it is not what was needed."""

import io
import re
from enum import StrEnum

_OPENING = 100_000  # characters; comments may come first


class Format(StrEnum):
    """Each value completes "it seems to be ..."."""

    ARFF = "an ARFF table"
    BIF = "a BIF network"
    BINARY = "binary data"
    DOCUMENT = "a word processor's document"
    GZIP = "a gzip archive"
    HTML = "a web page"
    HUGIN = "a Hugin network"
    IMAGE = "an image"
    JSON = "JSON"
    LFS_POINTER = "a Git LFS pointer to a file that was not downloaded"
    NUMBERS = "a file of Apple's Numbers or Pages"
    PARQUET = "a Parquet file"
    PDF = "a PDF"
    SQLITE = "an SQLite database"
    WORKBOOK = "a workbook"
    XML = "XML"
    ZIP = "a zip archive"


_SIGNATURES = {
    b"%PDF-": Format.PDF,
    b"\x1f\x8b": Format.GZIP,
    b"\x89PNG": Format.IMAGE,
    b"\xff\xd8\xff": Format.IMAGE,
    b"\xd0\xcf\x11\xe0": Format.WORKBOOK,
    b"PAR1\x15": Format.PARQUET,
    b"SQLite format 3\0": Format.SQLITE,
    b"{\\rtf": Format.DOCUMENT,
}
_MEMBERS_OF_A_ZIP = {
    "xl/workbook.xml": Format.WORKBOOK,
    "xl/workbook.bin": Format.WORKBOOK,
    "content.xml": Format.WORKBOOK,
    "word/document.xml": Format.DOCUMENT,
    "Index/Document.iwa": Format.NUMBERS,
}
_OPENINGS = {
    r"(?:\s|%[^\r\n]*+)*+@relation\s": Format.ARFF,
    r"(?:\s|//[^\r\n]*+)*+(?:network|variable)\s[^{},;\t]*+\{": Format.BIF,
    r"(?:\s|%[^\r\n]*+)*+net\s*+\{": Format.HUGIN,
    r"\s*+<(?:!doctype html|html|table)\b": Format.HTML,
    r"\s*+<(?:\?xml|bif)\b": Format.XML,
    r"""\s*+(?:\[\s*+)?\{\s*+"[^"]*+"\s*+:""": Format.JSON,
    r"version https://git-lfs": Format.LFS_POINTER,
}


def format_of_bytes(content: bytes) -> Format | None:
    """The format of a file that is not plain text, if it is a well-known one."""
    if content.startswith(b"PK\x03\x04"):
        return _format_of_zip(content)
    for signature, seeming in _SIGNATURES.items():
        if content.startswith(signature):
            return seeming
    return None


def format_of_text(text: str) -> Format | None:
    """The format of a text file, if it opens as a well-known one does. CSV and TOML open in no particular way."""
    for opening, seeming in _OPENINGS.items():
        if re.match(opening, text[:_OPENING], re.IGNORECASE):
            return seeming
    return None


def _format_of_zip(content: bytes) -> Format:
    import zipfile

    try:
        members = zipfile.ZipFile(io.BytesIO(content)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return Format.WORKBOOK  # most likely one that was cut short, as its reader will say
    for member, seeming in _MEMBERS_OF_A_ZIP.items():
        if member in members:
            return seeming
    return Format.ZIP
