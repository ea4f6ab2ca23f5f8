"""Reading all the scans of one delivery, and making a hand-in of each page."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from bayesdrill.basics.parallel import Progress, in_parallel
from bayesdrill.intake.hand_ins import HandIn, InClass, ReceivedFile, ScannedPage, Sender
from bayesdrill.intake.tree import Keep, RefusedError
from bayesdrill.platforms.scans.finding import Candidate, Picture
from bayesdrill.platforms.scans.pages import PageReader, Sight
from bayesdrill.platforms.scans.pictures import Source, count_pages

NAME = "scans"
_PAGES_PER_WORKER = 6


@dataclass(kw_only=True)
class Scans:
    """What proved to be scans, and what they brought."""

    locations: list[Path] = field(default_factory=list)
    hand_ins: list[HandIn] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class _File:
    picture: Picture
    pages: int
    problem: str = ""

    def path_of(self, number: int) -> str:
        """A PDF or a TIFF counts as a folder of pictures, as a zip does."""
        is_one_picture = not self.picture.path.lower().endswith((".pdf", ".tif", ".tiff")) and self.pages == 1
        return self.picture.path if is_one_picture else f"{self.picture.path}/page-{number}.jpg"


def read_scans(
    candidates: Sequence[Candidate], reader: PageReader, students: Collection[str], keep: Keep, progress: Progress
) -> Scans:
    """A file is a scan if a page of it has a code of ours, or if it is all blank and lies beside one that is."""
    files = [[_counted(picture) for picture in candidate.pictures] for candidate in candidates]
    total = sum(file.pages for each in files for file in each)
    places = (place for each in files for file in each for place in _places(file))
    sights = iter(progress(in_parallel(reader, places, total, per_worker=_PAGES_PER_WORKER), total, "Reading scans"))

    by_marked_id = _by_marked_id(students)
    scans, blank = Scans(), {}
    for candidate, each in zip(candidates, files, strict=True):
        pile = _Pile(by_marked_id, keep)
        for file in each:
            if file.problem:
                pile.add(file.picture.path, Sight(page=ScannedPage(note=file.problem)))
            for number, sight in enumerate(islice(sights, file.pages), 1):
                pile.add(file.path_of(number), sight)
        if pile.has_a_code:
            scans.locations.append(candidate.location)
            scans.hand_ins += pile.hand_ins()
        elif pile.is_blank:
            blank[candidate.location] = pile
        elif problems := [file for file in each if file.problem] or pile.refused:
            scans.notices.append(f"{each[0].picture.path} was not read as a scan: it {problems[0].problem}")
    next(sights, None)  # ends the progress bar and the workers

    folders = {location.parent for location in scans.locations}
    for location, pile in blank.items():
        if location.parent in folders:
            scans.locations.append(location)
            scans.hand_ins += pile.hand_ins()
    scans.notices += _account(scans.hand_ins)
    return scans


def _counted(picture: Picture) -> _File:
    try:
        return _File(picture=picture, pages=count_pages(picture.source()))
    except RefusedError as refusal:
        return _File(picture=picture, pages=0, problem=str(refusal))


def _places(file: _File) -> Iterator[tuple[Source, int]]:
    if file.pages:
        source = file.picture.source()
        yield from ((source, index) for index in range(file.pages))


def _by_marked_id(students: Collection[str]) -> dict[str, str]:
    """Each student under their id without zeros in front, unless that is a classmate's too."""
    counts = Counter(map(_bare, students))
    return {_bare(student): student if counts[_bare(student)] == 1 else "" for student in students}


def _bare(student: str) -> str:
    return student.upper().lstrip("0")


class _Pile:
    """The pages of one file. Their pictures are stored as they come, from the first code on."""

    def __init__(self, by_marked_id: dict[str, str], keep: Keep) -> None:
        self._by_marked_id = by_marked_id
        self._keep = keep
        self._waiting: list[tuple[str, Sight]] = []
        self._hand_ins: list[HandIn] = []
        self._last_owner = ""
        self.has_a_code = False

    @property
    def is_blank(self) -> bool:
        return bool(self._waiting) and all(sight.is_litter for _, sight in self._waiting)

    @property
    def refused(self) -> list[ReceivedFile]:
        return [_refused(path, sight) for path, sight in self._waiting if not sight.picture]

    def add(self, path: str, sight: Sight) -> None:
        self._waiting.append((path, sight))
        self.has_a_code |= sight.has_a_code
        if self.has_a_code:
            self.hand_ins()

    def hand_ins(self) -> list[HandIn]:
        self._hand_ins += [self._hand_in(path, sight) for path, sight in self._waiting]
        self._waiting.clear()
        return self._hand_ins

    def _hand_in(self, path: str, sight: Sight) -> HandIn:
        page, student = sight.page, sight.student
        if sight.marked_id:
            student = self._by_marked_id.get(_bare(sight.marked_id), sight.marked_id)
        if page.paper:
            self._last_owner = student or page.sheet
        elif self._last_owner and not sight.is_litter:
            page = replace(page, note=f"{page.note} (it follows a page of {self._last_owner})")

        if sight.picture:
            file = ReceivedFile(
                path=path,
                name=path.rpartition("/")[2],
                sha256=self._keep(sight.picture),
                problem=page.note if sight.is_litter else "",
                litter=sight.is_litter,
                page=page,
            )
        else:
            file = _refused(path, sight)
        sender = Sender(platform=NAME, student_id=student) if student else None
        return HandIn(sender=sender, files=(file,), timing=InClass(), place=f"{NAME}/{path}/{file.sha256}")


def _refused(path: str, sight: Sight) -> ReceivedFile:
    digest = sha256(f"{path}\0{sight.page.note}".encode()).hexdigest()
    name = path.rpartition("/")[2]
    return ReceivedFile(path=path, name=name, sha256=digest, problem=sight.page.note, page=sight.page)


def _account(hand_ins: Sequence[HandIn]) -> Iterator[str]:
    """Every page, in one line."""
    counts: Counter[str] = Counter()
    seen = set()
    for file in (hand_in.files[0] for hand_in in hand_ins):
        page = file.page
        assert page
        if page.number:
            counts["scanned twice" if (page.paper, page.number) in seen else "of answer sheets"] += 1
            seen.add((page.paper, page.number))
        elif page.paper:
            counts["of questions"] += 1
        elif page.is_blank:
            counts["blank"] += 1
        else:
            counts["other"] += 1
            if file.litter:
                yield f"{file.path} {page.note}"
    if counts:
        each = ", ".join(f"{count} {what}" for what, count in counts.most_common())
        yield f"{counts.total()} page(s) scanned: {each}"
