"""Zips of our own files, which come out the same whenever their content is."""

import io
import stat
import zipfile
from collections.abc import Collection, Iterable
from pathlib import Path

_COMPRESSION = 4  # a third faster than the usual 6, for a twelfth more bytes


def files_in(folder: Path, prefix: str) -> dict[str, bytes]:
    """A folder's files by their names in a zip, without hidden ones and Python's caches."""
    files = {}
    for path in sorted(folder.rglob("*")):
        place = path.relative_to(folder)
        is_litter = any(part.startswith(".") or part == "__pycache__" for part in place.parts)
        if path.is_file() and not is_litter:
            files[f"{prefix}/{place.as_posix()}"] = path.read_bytes()
    return files


def zipped(files: Iterable[tuple[str, bytes]], executable: Collection[str] = ()) -> bytes:
    """A zip of (name, content) pairs, in which those named as `executable` may be run."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files:
            member = zipfile.ZipInfo(name)  # undated
            member.create_system = 3  # Unix, or the mode would be ignored in a zip made on Windows
            mode = 0o755 if name in executable else 0o644
            member.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, _COMPRESSION)
    return content.getvalue()
