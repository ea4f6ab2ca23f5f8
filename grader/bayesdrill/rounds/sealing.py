"""An encrypted copy of a run, which may lie in a repository: a first line, a nonce, and a zip under AES-256-GCM."""

import io
import re
import secrets
import zipfile
from contextlib import closing
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from bayesdrill.basics.archives import zipped
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE, read_bytes, read_text, write_whole
from bayesdrill.course.issue.sources import require_adopted
from bayesdrill.course.storage import store
from bayesdrill.course.storage.copies import note_copy
from bayesdrill.course.storage.opening import open_run
from bayesdrill.course.storage.privacy import make_private
from bayesdrill.course.storage.run import Run, database_of

FORMAT_VERSION = 2
LARGEST_RUN = 500 * MEGABYTE
_FIRST_LINE = re.compile(rb"bayesdrill sealed run (\d{1,9})\n\0")  # the NUL keeps git from changing line ends
_KEY_BYTES, _NONCE_BYTES, _TAG_BYTES = 32, 12, 16


def key_file(run: Run) -> Path:
    return run.private / "seal.key"


def seal(run: Run, output: Path, *, new_key: bool = False) -> bool:
    """Returns whether the key is new. The run keeps it, so that sealing again needs no new secret."""
    require_adopted(run)  # the copy grades by what the run has stored
    if output.exists():
        with output.open("rb") as old:
            if not _FIRST_LINE.match(old.read(64)):
                raise UserError("this file exists and is no sealed run. Choose another with -o.", output)
    database = database_of(run.folder)
    if database.stat().st_size > LARGEST_RUN:
        raise UserError(f"a run of over {LARGEST_RUN // MEGABYTE} MB cannot be sealed", database)
    with closing(store.connect(database)) as connection:
        content = zipped([(database.name, connection.serialize()), *run.own_exercises().items()])
    is_new = new_key or not key_file(run).exists()
    if is_new:
        write_whole(key_file(run), secrets.token_hex(_KEY_BYTES) + "\n")
    cipher = _cipher(read_text(key_file(run)), key_file(run))
    first_line, nonce = b"bayesdrill sealed run %d\n\0" % FORMAT_VERSION, secrets.token_bytes(_NONCE_BYTES)
    write_whole(output, first_line + nonce + cipher.encrypt(nonce, content, first_line))
    note_copy(run, output)
    return is_new


def unseal(sealed: Path, key: str, folder: Path) -> None:
    """Make `folder` a run again. Nothing is written unless the whole file is authentic."""
    database = database_of(folder)
    if database.exists():
        raise UserError("there is a run here already, and it is never replaced. Choose a new folder with -o.", folder)
    with zipfile.ZipFile(io.BytesIO(_opened(sealed, _cipher(key)))) as archive:
        make_private(database.parent)
        archive.extractall(database.parent, [name for name in archive.namelist() if name != database.name])
        write_whole(database, archive.read(database.name))  # last, since it is what makes the folder a run
    with open_run(folder) as run:
        run.amend_header(copies={})  # they are the original's to keep up to date


def _cipher(key: str, source: Path | None = None) -> AESGCM:
    if not re.fullmatch(f"[0-9a-fA-F]{{{2 * _KEY_BYTES}}}", key.strip()):
        raise UserError(f"the key is not the {2 * _KEY_BYTES} characters that `seal` wrote to private/seal.key", source)
    return AESGCM(bytes.fromhex(key.strip()))


def _opened(sealed: Path, cipher: AESGCM) -> bytes:
    content = read_bytes(sealed, 2 * LARGEST_RUN)
    first_line = _FIRST_LINE.match(content)
    if not first_line or len(content) < first_line.end() + _NONCE_BYTES + _TAG_BYTES:
        raise UserError("this is not a file that `bayesdrill seal` wrote", sealed)
    if (version := int(first_line[1])) > FORMAT_VERSION:
        raise UserError(f"this file has format {version}, from a newer bayesdrill: upgrade to open it", sealed)
    start = first_line.end() + _NONCE_BYTES
    try:
        return cipher.decrypt(content[first_line.end() : start], content[start:], first_line[0])
    except InvalidTag:
        raise UserError("this was sealed with another key, or has been altered since", sealed) from None
