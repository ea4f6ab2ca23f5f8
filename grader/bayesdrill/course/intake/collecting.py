"""Walking what the instructor gives, and parting it into parcels."""

import os
from collections.abc import Collection, Iterable, Iterator
from hashlib import sha256
from pathlib import Path

import msgspec

from bayesdrill.basics.errors import UserError
from bayesdrill.course.intake.contents import LARGEST_TEXT, examine
from bayesdrill.course.intake.directory import Directory
from bayesdrill.course.intake.downloads import GRADESCOPE_INDEX, Postmark, gradescope_postmarks, postmark
from bayesdrill.course.intake.records import Parcel, ReceivedFile
from bayesdrill.course.intake.tree import File, Folder, Node, RefusedError, clean_name, files_under, on_disk, refused
from bayesdrill.course.roster import Student

_MOST_FILES_OF_ONE_STUDENT = 50


def collect(
    paths: Iterable[Path], skip: Collection[Path] = (), students: Iterable[Student] | None = None
) -> Iterator[Parcel]:
    """Everything in the given folders, files and zips, apart from the folders in `skip`.

    A folder's name can say whose work it holds, so it counts in the fingerprint. Given `students`, only the ids in it
    count, and a renamed folder gives the same fingerprints.
    """
    skipped = frozenset(path.resolve() for path in skip)
    by_parent: dict[Path, list[Node]] = {}
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises when a folder above is closed to us)
            raise UserError("there is no such file or folder", path)
        whole = Path(os.path.abspath(path))  # noqa: PTH100 (the name as given counts, not a link's target)
        by_parent.setdefault(whole.parent, []).append(on_disk(path.resolve(), whole.name, skipped))
    directory = None if students is None else Directory(students)
    parcels = (parcel for parent, nodes in by_parent.items() for parcel in _given(parent, nodes))
    return (_finished(parcel, directory) for parcel in parcels)


def _given(parent: Path, nodes: list[Node]) -> Iterator[Parcel]:
    """A file given by itself is known by its folder too, as in 007/answers.txt."""
    yield from _parcels([node for node in nodes if isinstance(node, Folder)], "")
    files: list[Node] = [node for node in nodes if isinstance(node, File)]
    yield from _parcels([Folder(clean_name(parent.name), 0, lambda: files)], "")


def _parcels(nodes: list[Node], folder: str) -> Iterator[Parcel]:
    nodes, listed = _read_gradescope_index(nodes)
    sent: dict[tuple[Postmark, str], list[Node]] = {}
    loose: list[File] = []
    for node in nodes:
        if isinstance(node, File) and node.clutter:
            yield Parcel(folder, (node.receive(folder),))
        elif mark := listed.get(node.name) or postmark(node.name):
            sent.setdefault((mark, node.name if node.name in listed else ""), []).append(node)
        elif isinstance(node, File):
            loose.append(node)
        else:
            try:
                children = node.children()
            except RefusedError as refusal:
                loose.append(refused(node.name, str(refusal), node.size))
            else:
                yield from _parcels(children, f"{folder}/{node.name}")
    for (mark, _), group in sent.items():
        if files := tuple(file for node in group for file in files_under(node, folder)):
            yield Parcel(folder, files, *mark)
    if len(loose) > 1 and _is_shared(loose, folder):
        yield from (Parcel(folder, (file.receive(folder),)) for file in loose)
    elif loose:
        yield Parcel(folder, tuple(file.receive(folder) for file in loose))


def _read_gradescope_index(nodes: list[Node]) -> tuple[list[Node], dict[str, Postmark]]:
    index = next((node for node in nodes if node.name == GRADESCOPE_INDEX and isinstance(node, File)), None)
    if index is None:
        return nodes, {}
    others = [node for node in nodes if node is not index]
    try:
        return [*others, index._replace(clutter=True)], gradescope_postmarks(index.read())
    except (RefusedError, ValueError) as error:
        return [*others, refused(index.name, f"gives no senders or times: {error}", index.size)], {}


def _is_shared(files: list[File], folder: str) -> bool:
    """Whether a folder holds the work of several students."""
    owners = set()
    for file in files:
        if file.size <= LARGEST_TEXT and (answers := examine(file.receive(folder)).answers):
            owners.add(answers.student or file.name)
            if len(owners) > 1:
                return True
    return len(files) > _MOST_FILES_OF_ONE_STUDENT


def _finished(parcel: Parcel, directory: Directory | None) -> Parcel:
    def identity(file: ReceivedFile) -> tuple[object, ...]:
        if parcel.sender:
            return file.path.removeprefix(parcel.origin), file.sha256
        where = parcel.origin if directory is None else directory.named_in(parcel.origin)
        return where, file.path.rpartition("/")[2], file.sha256

    facts = ([identity(file) for file in parcel.files], parcel.sender, parcel.sent_at, parcel.late)
    return msgspec.structs.replace(
        parcel,
        origin=parcel.origin.lstrip("/"),
        files=tuple(msgspec.structs.replace(file, path=file.path.lstrip("/")) for file in parcel.files),
        fingerprint=sha256(msgspec.json.encode(facts)).hexdigest(),
    )
