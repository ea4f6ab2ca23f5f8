"""Folders and zips as one kind of tree, read lazily and within limits. Nothing is ever unpacked to disk."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from bayesdrill.basics.files import MEGABYTE
from bayesdrill.basics.language import Phrase, Said
from bayesdrill.intake.hand_ins import ReceivedFile

LARGEST_FILE = 25 * MEGABYTE
LARGEST_INNER_ZIP = 200 * MEGABYTE
DEEPEST_ZIP = 5
DEEPEST_FOLDER = 40
# A zip may unpack to an allowance plus a multiple of its size. Text shrinks about fivefold, and a bomb a thousandfold.
OUTER_ALLOWANCE = 100 * MEGABYTE
INNER_ALLOWANCE = 20 * MEGABYTE
MOST_GROWTH = 100
_MOST_GROWTH_OF_AN_UPLOAD = 20
_COST_OF_AN_ENTRY = 4096
_BOMB = f"unpacks to over {MOST_GROWTH} times its size, like a zip bomb"
_OVER_THE_LIMIT = Phrase("is over the limit of {most} MB", "passa do limite de {most} MB")
_LARGE_FILE = Said.of(_OVER_THE_LIMIT, most=LARGEST_FILE // MEGABYTE)
_LARGE_ZIP = Said.of(_OVER_THE_LIMIT, most=LARGEST_INNER_ZIP // MEGABYTE)
_LOCKED = Said("is locked with a password", "está protegido por senha")
_BROKEN = Said("is a broken zip, or no zip at all", "é um zip danificado, ou não é um zip")

_LITTER = re.compile(
    r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|~\$.*|\.~lock\..*|\..*\.sw[op]|\.git(ignore|keep|attributes|hub)?"
    r"|__pycache__|\.?venv|\.idea|\.vscode|\.ipynb_checkpoints|\.(pytest|mypy|ruff)_cache"
)
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, OverflowError)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


class RefusedError(Exception):
    """Why a file, a folder or a zip is not read."""


class File(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]  # may raise RefusedError
    litter: bool = False


class Folder(NamedTuple):
    name: str
    size: int
    children: Callable[[], "list[Node]"]  # may raise RefusedError


Node = File | Folder
Keep = Callable[[bytes], str]  # stores a file's bytes, and returns their hash


def refused(name: str, problem: str, size: int = 0, *, litter: bool = False) -> File:
    def read() -> bytes:
        raise RefusedError(problem)

    return File(name, size, read, litter)


def said_of(problem: str) -> Said:
    """A refusal as the log has it, which is in one language. The common ones are known in both."""
    known = (said for said in (_LARGE_FILE, _LARGE_ZIP, _LOCKED, _BROKEN) if said.en == problem)
    return next(known, Said(problem, problem))


def children_of(folder: Folder) -> list[Node] | File:
    """What a folder or a zip holds. One that cannot be listed stands for itself, as a refused file."""
    try:
        return folder.children()
    except RefusedError as refusal:
        return refused(folder.name, str(refusal), folder.size)


def receive(node: Node, folder: str, keep: Keep) -> Iterator[ReceivedFile]:
    """Every file in or under a node of `folder`, with its bytes handed to `keep`."""
    found = children_of(node) if isinstance(node, Folder) else node
    path = f"{folder}/{node.name}".lstrip("/")
    if isinstance(found, list):
        for child in found:
            yield from receive(child, path, keep)
        return
    try:
        content = found.read()
    except RefusedError as refusal:
        digest = sha256(f"{found.name}\0{found.size}\0{refusal}".encode()).hexdigest()
        yield ReceivedFile(path=path, name=found.name, sha256=digest, problem=str(refusal), litter=found.litter)
    else:
        yield ReceivedFile(path=path, name=found.name, sha256=keep(content), litter=found.litter)


def clean_name(name: str) -> str:
    """A file's name as it is stored: on one line, encodable, and with its accents composed."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("\ufffd", name))


def on_disk(path: Path, name: str, skip: frozenset[Path], depth: int = 0) -> Node:
    name = clean_name(os.fsencode(name).decode(errors="replace"))  # UTF-8, whatever the locale says
    if depth and _LITTER.fullmatch(name):
        return _litter(name)
    try:
        status = path.lstat()
    except OSError as error:
        return refused(name, f"cannot be read: {error.strerror}")
    if stat.S_ISDIR(status.st_mode):
        return Folder(name, 0, partial(_list_folder, path, skip, depth + 1))
    if not stat.S_ISREG(status.st_mode):
        return refused(name, "is a link or a device, and those are not followed")
    size = status.st_size
    if _is_zip(name):
        return Folder(name, size, partial(_list_zip, lambda: path, _Budget(OUTER_ALLOWANCE, size, None)))
    if size > LARGEST_FILE:
        return refused(name, _LARGE_FILE.en, size)
    return File(name, size, partial(_read_file, path))


def in_memory(name: str, content: bytes) -> Node:
    """One student's upload."""
    if _is_zip(name):
        # A student may upload many, so each gets far less room than a class's download.
        budget = _Budget(MEGABYTE + _MOST_GROWTH_OF_AN_UPLOAD * len(content), 0, None)
        return Folder(name, len(content), partial(_list_zip, lambda: io.BytesIO(content), budget))
    return File(name, len(content), lambda: content)


def _list_folder(path: Path, skip: frozenset[Path], depth: int) -> list[Node]:
    if depth > DEEPEST_FOLDER:
        raise RefusedError(f"lies over {DEEPEST_FOLDER} folders deep")
    try:
        children = sorted(path.iterdir(), key=os.fspath)
    except OSError as error:
        raise RefusedError(f"cannot be read: {error.strerror}") from error
    return [on_disk(child, child.name, skip, depth) for child in children if child not in skip]


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise RefusedError(f"cannot be read: {error.strerror}") from error


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _litter(name: str) -> File:
    return refused(name, "was left by a system or a tool", litter=True)


class _Budget:
    """What a zip and those inside it may still unpack. Each has its own, so one student's bomb stops nobody else."""

    def __init__(self, allowance: int, packed: int, outer: "_Budget | None") -> None:
        self.left = allowance + MOST_GROWTH * packed
        self.chain: list[_Budget] = [self, *outer.chain] if outer else [self]

    def spend(self, cost: int) -> None:
        if any(cost > budget.left for budget in self.chain):
            raise RefusedError(_BOMB)
        for budget in self.chain:
            budget.left -= cost


def _list_zip(source: Callable[[], Path | io.BytesIO], budget: _Budget) -> list[Node]:
    if len(budget.chain) > DEEPEST_ZIP:
        raise RefusedError(f"lies inside {DEEPEST_ZIP} other zips")
    try:
        archive = zipfile.ZipFile(source())  # it closes when the last of its nodes is dropped
    except ZIP_DAMAGE as error:
        raise RefusedError(_BROKEN.en) from error
    names = {member: _member_name(member) for member in archive.infolist()}
    members = {member: name for member, name in names.items() if not name.endswith("/")}
    readable = {member for member, name in members.items() if not _member_problem(member, name)}
    overhead = _COST_OF_AN_ENTRY * len(members)
    swollen: set[zipfile.ZipInfo] = set()
    # The outermost zip may be the whole class's, so only the files that are to blame are refused.
    if len(budget.chain) == 1 and overhead + sum(member.file_size for member in readable) > budget.left:
        swollen = {member for member in readable if member.file_size > MOST_GROWTH * member.compress_size}
    budget.spend(overhead + sum(member.file_size for member in readable - swollen))
    entries = []
    for member, name in members.items():
        folders, node = _member(archive, member, name, budget)
        entries.append((folders, refused(node.name, _BOMB, node.size) if member in swollen else node))
    if not entries:
        raise RefusedError("is an empty zip")
    return _nested(entries)


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):  # macOS writes UTF-8 without setting the flag that says so
            name = name.encode("cp437").decode()
    return clean_name(name).replace("\\", "/")


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str, budget: _Budget) -> tuple[list[str], Node]:
    *folders, name = [part for part in path.split("/") if part not in ("", ".")] or ["(no name)"]
    if ".." in (*folders, name) or re.match(r"/|[A-Za-z]:/", path):
        inside = folders[: folders.index("..")] if ".." in folders else []
        return inside[:DEEPEST_FOLDER], refused(name, f"has a path that climbs out of its zip ({path[:200]})")
    if len(folders) > DEEPEST_FOLDER:
        return folders[:DEEPEST_FOLDER], refused(name, f"lies over {DEEPEST_FOLDER} folders deep")
    if _LITTER.fullmatch(name):
        return folders, _litter(name)
    if problem := _member_problem(member, name):
        return folders, refused(name, problem, member.file_size)
    read = partial(_read_member, archive, member)
    if _is_zip(name):
        inner = _Budget(INNER_ALLOWANCE, member.compress_size, budget)
        return folders, Folder(name, member.file_size, partial(_list_zip, lambda: io.BytesIO(read()), inner))
    return folders, File(name, member.file_size, read)


def _member_problem(member: zipfile.ZipInfo, name: str) -> str | None:
    if stat.S_ISLNK(member.external_attr >> 16):
        return "is a link, and those are not followed"
    if member.flag_bits & 1:
        return _LOCKED.en
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed by an unusual method; unpack its zip and give the folder"
    limit, too_large = (LARGEST_INNER_ZIP, _LARGE_ZIP) if _is_zip(name) else (LARGEST_FILE, _LARGE_FILE)
    if member.file_size > limit:
        return too_large.en
    if member.file_size > MEGABYTE + MOST_GROWTH * member.compress_size:
        return _BOMB
    return None


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)  # without a size, a member that lies about its own is unpacked whole
    except ZIP_DAMAGE as error:
        raise RefusedError("is damaged inside its zip") from error


def _nested(entries: list[tuple[list[str], Node]]) -> list[Node]:
    nodes: list[Node] = []
    deeper: dict[str, list[tuple[list[str], Node]]] = {}
    for folders, node in entries:
        if folders:
            deeper.setdefault(folders[0], []).append((folders[1:], node))
        else:
            nodes.append(node)
    for name, inside in deeper.items():
        nodes.append(_litter(name) if _LITTER.fullmatch(name) else Folder(name, 0, partial(_nested, inside)))
    return sorted(nodes, key=lambda node: node.name)
