"""Reading users' text files, and writing ours whole or not at all."""

import os
import re
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.formats import Format, format_of_bytes

MEGABYTE = 1 << 20
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def decode(content: bytes) -> str | None:
    """The text in a file's bytes (UTF-8, UTF-16 or Windows-1252), or None when it is binary."""
    from charset_normalizer import from_bytes

    # Formulas look like noise to the library, so it samples no prose and asks only which encoding fits every byte.
    match = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        return None
    return str(match)


def printable(text: str) -> str:
    """Text without the control characters by which a student's file could steer a terminal."""
    return _CONTROL.sub("?", text)


def read_bytes(path: Path, limit: int) -> bytes:
    """A user's file, refused unread when it holds over `limit` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise UserError(f"cannot read this file: {error.strerror}", path) from error
    if len(content) > limit:
        raise UserError(f"this file is over the limit of {limit / MEGABYTE:g} MB", path)
    return content


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    """A user's text file, in whichever encoding their editor chose."""
    content = read_bytes(path, limit)
    text = decode(content)
    if text is None:
        seeming = format_of_bytes(content) or Format.BINARY
        raise UserError(f"this is not a text file: it seems to be {seeming}. Save it as plain text.", path)
    return text


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def relative_path(path: Path, folder: Path) -> str | None:
    """The way from a folder to a path, spelt alike on every system. There is none to another drive."""
    try:
        return Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:
        return None
