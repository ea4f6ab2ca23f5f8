"""The door: walking what the instructor gives, and letting each platform make hand-ins of what it recognises."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

from msgspec.structs import replace

from bayesdrill.basics.errors import UserError
from bayesdrill.intake.directory import Directory
from bayesdrill.intake.hand_ins import HandIn, ReceivedFile
from bayesdrill.intake.routing import Examine
from bayesdrill.intake.tree import ZIP_DAMAGE, File, Folder, Keep, Node, children_of, clean_name, on_disk, receive
from bayesdrill.platforms.folders import plain_hand_ins
from bayesdrill.platforms.platform import Postmark
from bayesdrill.platforms.registry import PLATFORMS


def collect(
    paths: Iterable[Path], directory: Directory, keep: Keep, examine: Examine, skip: Collection[Path] = ()
) -> list[HandIn]:
    """Everything in the given folders, files and zips, apart from what is in `skip`."""
    skipped = frozenset(path.resolve() for path in skip)
    walk = _Walk(directory, keep)
    given_alone: dict[Path, list[Node]] = {}
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises when a folder above is closed to us)
            raise UserError("there is no such file or folder", path)
        whole = Path(os.path.abspath(path))  # noqa: PTH100 (the name as given counts, not a link's target)
        node = on_disk(path.resolve(), whole.name, skipped)
        if path.is_dir():
            walk.folder(node, "", is_a_students=False)
        elif isinstance(node, Folder) and not any(platform.postmarks([node]) for platform in PLATFORMS):
            walk.folder(node, "", is_a_students=bool(directory.called(node.name)))
        else:
            given_alone.setdefault(whole.parent, []).append(node)
    for parent, nodes in given_alone.items():
        walk.entries(nodes, clean_name(parent.name))  # such a file is known by its folder too, as in 007/answers.txt
    return [*walk.hand_ins, *plain_hand_ins(walk.plain_files, directory, examine)]


def downloaded_at(paths: Iterable[Path], hand_ins: Iterable[HandIn]) -> datetime | None:
    """When the last of an LMS's zips among the paths was made. None unless all that came through an LMS tells that."""
    dates = {clean_name(path.name): _date_of_zip(path) for path in paths if path.suffix.lower() == ".zip"}
    sources = {hand_in.files[0].path.partition("/")[0] for hand_in in hand_ins if hand_in.sender}
    known = [date for source in sources if (date := dates.get(source))]
    return max(known) if known and len(known) == len(sources) else None


def _date_of_zip(path: Path) -> datetime | None:
    with suppress(*ZIP_DAMAGE), ZipFile(path) as archive:  # damage is told where the zip is read
        dates = (platform.downloaded_at(archive.infolist()) for platform in PLATFORMS)
        return next(filter(None, dates), None)
    return None


def postmarked(file: ReceivedFile, entry: str, mark: Postmark) -> ReceivedFile:
    """A file in or under a download's `entry`, with its own name and form."""
    name = mark.name if file.name == entry and mark.name else file.name
    return replace(file, name=name, form=mark.form if name.endswith(".html") else "file")


class _Walk:
    def __init__(self, directory: Directory, keep: Keep) -> None:
        self._directory = directory
        self._keep = keep
        self.hand_ins: list[HandIn] = []
        self.plain_files: list[ReceivedFile] = []

    def folder(self, node: Node, parent: str, *, is_a_students: bool) -> None:
        """Rule 5: in a student's own folder or zip, nothing passes for an LMS's download."""
        children = children_of(node) if isinstance(node, Folder) and not is_a_students else None
        if isinstance(children, list):
            self.entries(children, f"{parent}/{node.name}".lstrip("/"))
        else:
            self.plain_files += receive(node, parent, self._keep)

    def entries(self, nodes: list[Node], folder: str) -> None:
        marks, own_files = _recognised(nodes)
        sent: dict[str, tuple[Postmark, list[ReceivedFile]]] = {}
        for node in nodes:
            if node.name in marks:
                mark = marks[node.name]
                _, files = sent.setdefault(mark.place_in(folder), (mark, []))
                files += self._files_of(node, folder, mark)
            elif node.name in own_files and isinstance(node, File):
                self.plain_files += receive(node._replace(litter=True), folder, self._keep)
            else:
                is_a_students = isinstance(node, Folder) and bool(self._directory.called(node.name))
                self.folder(node, folder, is_a_students=is_a_students)
        for place, (mark, files) in sent.items():
            if files:
                self.hand_ins.append(HandIn(sender=mark.sender, files=tuple(files), timing=mark.timing, place=place))

    def _files_of(self, node: Node, folder: str, mark: Postmark) -> Iterator[ReceivedFile]:
        return (postmarked(file, node.name, mark) for file in receive(node, folder, self._keep))


def _recognised(nodes: list[Node]) -> tuple[dict[str, Postmark], tuple[str, ...]]:
    """The postmarks in a folder that is some LMS's download, and the names of that LMS's own files."""
    entries = [node for node in nodes if not (isinstance(node, File) and node.litter)]
    marks: dict[str, Postmark] = {}
    own_files: tuple[str, ...] = ()
    for platform in PLATFORMS:
        found = platform.postmarks([entry for entry in entries if entry.name not in marks])
        if found:
            marks |= found
            own_files += platform.own_files
    return marks, own_files
