"""Reading all the scans of one delivery, and making a hand-in of each page."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.parallel import Progress, in_parallel
from bayesdrill.intake.hand_ins import HandIn, InClass, ReceivedFile, Sender
from bayesdrill.intake.tree import Keep, RefusedError, receive
from bayesdrill.platforms.scans.finding import Candidate, Picture
from bayesdrill.platforms.scans.pages import PageReader, Sight
from bayesdrill.platforms.scans.pictures import RefusedPictureError, Source, count_pages

NAME = "scans"
_PAGES_PER_WORKER = 6
_NOT_READ = Phrase("{path} was not read as a scan: it {problem}", "{path} não foi lido como digitalização: {problem}")
_FOLLOWS = Phrase("{note} (it follows a page of {owner})", "{note} (vem depois de uma página de {owner})")

_BILEVEL = Phrase(
    "Black and white scans can lose a light mark without a trace. Scan them again in grey, if you can",
    "Em preto e branco, uma marca fraca pode sumir sem deixar rastro. Se puder, digitalize de novo em tons de cinza",
)
_BY_MARKED_ID = Phrase(
    "Unnamed papers go by their marked id. If a student with no paper sat the exam, theirs has a classmate's id",
    "Provas sem nome valem pela matrícula marcada. Se alguém sem prova esteve presente, marcou a de um colega",
)


@dataclass(kw_only=True)
class Scans:
    """What proved to be scans, and what they brought."""

    locations: set[Path] = field(default_factory=set)
    hand_ins: list[HandIn] = field(default_factory=list)
    zipped_with_them: list[ReceivedFile] = field(default_factory=list)  # ordinary files
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class _File:
    location: Path  # its own, or its zip's
    picture: Picture
    pages: int
    problem: str = ""

    @property
    def folder(self) -> Path:
        return self.location if self.picture.member else self.location.parent

    def path_of(self, number: int) -> str:
        """A PDF or a TIFF counts as a folder of pictures, as a zip does."""
        is_one_picture = not self.picture.path.lower().endswith((".pdf", ".tif", ".tiff")) and self.pages == 1
        return self.picture.path if is_one_picture else f"{self.picture.path}/page-{number}.jpg"


def read_scans(
    candidates: Sequence[Candidate], reader: PageReader, students: Collection[str], keep: Keep, progress: Progress
) -> Scans:
    """A file is a scan if a page of it has a code of ours, or if it is all blank and lies beside one that is."""
    files = [
        _counted(candidate.location, picture, reader.lang) for candidate in candidates for picture in candidate.pictures
    ]
    total = sum(file.pages for file in files)
    places = (place for file in files for place in _places(file))
    sights = iter(progress(in_parallel(reader, places, total, per_worker=_PAGES_PER_WORKER), total, "Reading scans"))
    by_marked_id = _by_marked_id(students)
    piles = []
    for file in files:
        piles.append(_Pile(file, by_marked_id, keep, reader.lang))
        piles[-1].take(islice(sights, file.pages))
    next(sights, None)  # ends the progress bar and the workers

    scans, others = Scans(), []
    folders = {pile.file.folder for pile in piles if pile.has_a_code}
    for pile in piles:
        if pile.has_a_code or (pile.is_blank and pile.file.folder in folders):
            scans.locations.add(pile.file.location)
            scans.hand_ins += pile.hand_ins()
        else:
            others.append(pile)
    for pile in others:
        picture = pile.file.picture
        if pile.problem:
            scans.notices.append(_NOT_READ(reader.lang, path=picture.path, problem=pile.problem))
        if picture.member and pile.file.location in scans.locations:
            scans.zipped_with_them += receive(picture.member, picture.path.rpartition("/")[0], keep)
    scans.notices += _account(scans.hand_ins)
    scans.notices += sorted({caution(reader.lang) for pile in piles for caution in pile.cautions})
    return scans


def _counted(location: Path, picture: Picture, lang: Lang) -> _File:
    try:
        return _File(location=location, picture=picture, pages=count_pages(picture.source()))
    except RefusedError as refusal:
        problem = refusal.why(lang) if isinstance(refusal, RefusedPictureError) else str(refusal)
        return _File(location=location, picture=picture, pages=0, problem=problem)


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

    def __init__(self, file: _File, by_marked_id: dict[str, str], keep: Keep, lang: Lang) -> None:
        self.file = file
        self.problem = file.problem
        self.has_a_code = False
        self.cautions: list[Phrase] = []
        self.is_blank = file.pages > 0
        self._by_marked_id = by_marked_id
        self._keep = keep
        self._lang = lang
        self._waiting: list[tuple[str, Sight]] = []
        self._hand_ins: list[HandIn] = []
        self._last_owner = ""

    def take(self, sights: Iterable[Sight]) -> None:
        for number, sight in enumerate(sights, 1):
            self._waiting.append((self.file.path_of(number), sight))
            self.has_a_code |= sight.has_a_code
            self.is_blank &= sight.is_litter
            if not sight.picture:
                self.problem = sight.page.note
            if self.has_a_code:
                self.hand_ins()
        if not self.is_blank:
            self._waiting.clear()  # with no code, the file is taken in like any other

    def hand_ins(self) -> list[HandIn]:
        self._hand_ins += [self._hand_in(path, sight) for path, sight in self._waiting]
        self._waiting.clear()
        return self._hand_ins

    def _hand_in(self, path: str, sight: Sight) -> HandIn:
        page, student = sight.page, sight.student
        if sight.is_bilevel:
            self.cautions.append(_BILEVEL)
        if sight.marked_id:
            self.cautions.append(_BY_MARKED_ID)
            student = self._by_marked_id.get(_bare(sight.marked_id), sight.marked_id)
        if page.paper:
            self._last_owner = student or page.sheet
        elif self._last_owner and not sight.is_litter:
            page = replace(page, note=_FOLLOWS(self._lang, note=page.note, owner=self._last_owner))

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
