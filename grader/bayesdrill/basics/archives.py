"""Zips of our own files, which come out the same whenever their content is."""

import io
import stat
import zipfile
from collections.abc import Collection, Iterable
from pathlib import Path


def files_in(folder: Path, prefix: str) -> dict[str, bytes]:
    """A folder's files by their names in a zip, without hidden ones and Python's caches."""
    places = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        f"{prefix}/{place.as_posix()}": (folder / place).read_bytes()
        for place in places
        if not any(part.startswith(".") or part == "__pycache__" for part in place.parts)
    }


def zipped(files: Iterable[tuple[str, bytes]], executable: Collection[str] = ()) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files:
            member = zipfile.ZipInfo(name)  # undated
            member.create_system = 3  # Unix, or the mode would be ignored in a zip made on Windows
            member.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
