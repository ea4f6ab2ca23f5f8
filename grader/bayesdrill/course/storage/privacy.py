"""Keeping keys and grades from other users of the machine, and out of git."""

import re
from pathlib import Path

from bayesdrill.basics.files import write_whole


def make_private(folder: Path) -> None:
    """Make a folder that only its owner can read and that git ignores."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    if folder.stat().st_mode & 0o077:  # as after unpacking a zip
        folder.chmod(0o700)
    if not (folder / ".gitignore").exists():
        write_whole(folder / ".gitignore", "*\n")


def keep_out_of_git(path: Path) -> None:
    """If a file or folder that the instructor has named lies in a repository, have git ignore it."""
    path = path.resolve()
    if not any((folder / ".git").exists() for folder in path.parents):
        return
    pattern = b"/" + re.sub(rb"[][*?\\ ]", rb"\\\g<0>", path.name.encode(errors="surrogateescape"))
    listing = path.with_name(".gitignore")
    lines = listing.read_bytes().splitlines() if listing.exists() else []
    if pattern not in lines and lines != [b"*"]:
        write_whole(listing, b"\n".join([*lines, pattern, b""]))
