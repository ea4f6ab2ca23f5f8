"""Plain folders, files and zips: nothing vouches for a sender or a time, so files are grouped by what they say."""

from collections.abc import Iterator, Sequence

from bayesdrill.intake.directory import Directory, distinct
from bayesdrill.intake.hand_ins import HandIn, ReceivedFile, Unknown
from bayesdrill.intake.routing import Examine

Owner = tuple[str, ...]  # the ids that a file points to, or else what sets it apart from the rest


def plain_hand_ins(files: Sequence[ReceivedFile], directory: Directory, examine: Examine) -> Iterator[HandIn]:
    """One hand-in for all the files that seem to be one student's."""
    of_answers = {}
    in_folder: dict[str, set[Owner]] = {}
    for file in files:
        if not file.litter and (examine(file).kind == "answers" or examine(file).students):
            of_answers[file] = owner = _owner_of_answers(file, examine(file).students, directory)
            in_folder.setdefault(file.folder, set()).add(owner)

    groups: dict[Owner, list[ReceivedFile]] = {}
    for file in files:
        owner = of_answers.get(file) or _owner_of_other(file, in_folder, directory)
        groups.setdefault(owner, []).append(file)
    for owner, group in groups.items():
        roots = distinct(file.path.partition("/")[0] for file in group)
        yield HandIn(sender=None, files=tuple(group), timing=Unknown(), place="/".join([*roots, *owner]))


def _owner_of_answers(file: ReceivedFile, headers: Sequence[str], directory: Directory) -> Owner:
    named = distinct(student for header in headers for student in directory.in_header(header))
    return named or directory.named_in(file.path) or ("/", *(headers or [file.path]))


def _owner_of_other(file: ReceivedFile, in_folder: dict[str, set[Owner]], directory: Directory) -> Owner:
    """An id in its name; else the one student whose answers lie beside it; else its path; else the answers above."""
    alone = ("/", file.path, file.sha256)
    if file.litter:
        return alone
    beside = in_folder.get(file.folder, set())
    companion = next(iter(beside)) if len(beside) == 1 else ()
    if found := directory.named_in(file.name) or companion or directory.named_in(file.path):
        return found

    folder = file.folder
    while folder and folder not in in_folder:
        folder = folder.rpartition("/")[0]
    above = in_folder.get(folder, set())
    return next(iter(above)) if len(above) == 1 else alone
