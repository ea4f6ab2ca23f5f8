"""Which of the things that the instructor gives may be scans. Nothing is opened as a picture here."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bayesdrill.intake.tree import DEEPEST_FOLDER, File, Folder, Node, children_of, clean_name, on_disk
from bayesdrill.platforms.registry import PLATFORMS

_SUFFIXES = (".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".bmp")


class Picture(NamedTuple):
    """A PDF or a picture file."""

    path: str  # as it is shown
    source: Callable[[], Path | bytes]  # may raise RefusedError
    member: File | None = None  # if it is in a zip


class Candidate(NamedTuple):
    """A file on the disk: a picture, or a zip of nothing else."""

    location: Path
    pictures: list[Picture]


def candidates(paths: Sequence[Path], skip: Collection[Path]) -> list[Candidate]:
    """Rule 5: what is in an LMS's download was sent by a student at a time, whatever it shows, and is left alone."""
    skipped = frozenset(path.resolve() for path in skip)
    found: dict[Path, Candidate] = {}
    for path in paths:
        node = on_disk(path.resolve(), path.resolve().name, skipped)
        if not _postmarked([node]):
            found |= {it.location: it for it in _under(path.resolve(), node, "", 0)}
    return list(found.values())


def _under(location: Path, node: Node, parent: str, depth: int) -> Iterator[Candidate]:
    path = f"{parent}/{node.name}".lstrip("/")
    if isinstance(node, File):
        if _is_a_picture(node) and location.is_file() and not location.is_symlink():
            yield Candidate(location=location, pictures=[Picture(path=path, source=lambda: location)])
    elif location.is_dir():
        children = children_of(node)
        if isinstance(children, list) and depth < DEEPEST_FOLDER:
            sent = _postmarked(children)
            locations = {clean_name(child.name): child for child in location.iterdir()}
            for child in children:
                if child.name not in sent and child.name in locations:
                    yield from _under(locations[child.name], child, path, depth + 1)
    elif pictures := _in_zip(node, path):
        yield Candidate(location=location, pictures=pictures)


def _in_zip(folder: Folder, path: str) -> list[Picture] | None:
    """None if it holds anything else."""
    children = children_of(folder)
    if not isinstance(children, list) or _postmarked(children):
        return None
    pictures = []
    for child in children:
        if isinstance(child, Folder):
            inner = _in_zip(child, f"{path}/{child.name}")
            if inner is None:
                return None
            pictures += inner
        elif _is_a_picture(child):
            pictures.append(Picture(path=f"{path}/{child.name}", source=child.read, member=child))
        elif not child.litter:
            return None
    return pictures


def _is_a_picture(file: File) -> bool:
    return not file.litter and file.name.lower().endswith(_SUFFIXES)


def _postmarked(nodes: list[Node]) -> set[str]:
    entries = [node for node in nodes if not (isinstance(node, File) and node.litter)]
    return {name for platform in PLATFORMS for name in platform.postmarks(entries)}
