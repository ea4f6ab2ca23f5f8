"""A student's paper, put together from the pages that were scanned."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from bayesdrill.basics.language import Phrase, Said
from bayesdrill.intake.events import Assigned, Received
from bayesdrill.intake.hand_ins import Box, ScanDoubt, ScannedPage, ScannedPart, Sender
from bayesdrill.intake.histories import Doubt, OwnFile

SCAN_DOUBTS: dict[ScanDoubt, Phrase] = {
    "written": Phrase("written by hand", "escrito à mão"),
    "corrected": Phrase("there is writing beside its bubbles", "há algo escrito junto das bolhas"),
    "several_marks": Phrase("it has more marks than it may", "há mais marcas do que o permitido"),
    "unclear_mark": Phrase("a mark is faint, rubbed out or crossed out", "uma marca está fraca, apagada ou riscada"),
    "not_found": Phrase(
        "it is cut off, or could not be found on the scan", "está cortado, ou não foi localizado na digitalização"
    ),
    "written_elsewhere": Phrase(
        "it has a blank, and something is written outside the boxes",
        "há algo em branco, e algo escrito fora dos quadros",
    ),
    "scans_differ": Phrase("two scans of its page differ", "duas digitalizações da página diferem"),
}
_DIFFERENT_PAPERS = Said("there are pages of different papers", "há páginas de provas diferentes")
_OLD_PAPER = Said("this is a paper from before the reissue", "esta prova é de antes da reemissão")


class Crop(Struct, frozen=True, kw_only=True):
    """A part's place on a scanned page, which a person must read."""

    sha256: str  # of the page's picture
    path: str
    box: Box
    doubt: ScanDoubt
    since: int  # the serial from which this ink has been the student's, on whichever scan


class Paper(Struct, frozen=True, kw_only=True):
    sheet: str  # the name of the one that it answers
    edition: int  # of the student's sheet, when they sat it
    pages: tuple[OwnFile, ...]
    answers: dict[str, str]  # by label, for each part on these pages; empty if it is blank, or waits to be read
    crops: dict[str, tuple[Crop, ...]]
    missing: tuple[int, ...]  # the numbers of the pages that have not come

    @property
    def is_blank(self) -> bool:
        return not self.crops and not any(self.answers.values())

    @property
    def written(self) -> set[str]:
        """The labels of the boxes that have handwriting in them."""
        return {label for label, crops in self.crops.items() if all(crop.doubt == "written" for crop in crops)}


class Scan(NamedTuple):
    file: OwnFile
    page: ScannedPage


class Holders:
    """Whose each printed paper is. Its other pages go with its first, and all go with one that a person assigns."""

    def __init__(
        self,
        received: Iterable[Received],
        assigned: Iterable[Assigned],
        students_for: Callable[[Sender], tuple[str, ...]],
    ) -> None:
        self._students_for = students_for
        self._since: dict[str, dict[str, int]] = {}  # by paper, then student
        self.assigned_papers: set[str] = set()
        decisions = {decision.file.partition("@")[0]: decision for decision in assigned}
        for event in received:
            for file in event.hand_in.files:
                if not (file.page and file.page.paper):
                    continue
                holders = self._since.setdefault(file.page.paper, {})
                decision = decisions.get(file.sha256)
                if decision and decision.student:
                    holders.setdefault(decision.student, decision.serial)
                    self.assigned_papers.add(file.page.paper)
                elif not decision and file.page.number == 1:
                    for student in self._named_on(event):
                        holders.setdefault(student, event.serial)

    def of(self, page: ScannedPage, event: Received) -> dict[str, int]:
        """Those whose page it may be, each with the serial from which that is known."""
        named = dict.fromkeys(self._named_on(event), event.serial)
        holders = self._since.get(page.paper, {})
        if (named and page.number == 1) or not holders:
            return named
        return {student: named.get(student) or max(since, event.serial) for student, since in holders.items()}

    def _named_on(self, event: Received) -> tuple[str, ...]:
        return self._students_for(event.hand_in.sender) if event.hand_in.sender else ()


def paper_among(files: Sequence[OwnFile], *, edition: int, reissued: int) -> tuple[Paper | None, list[Doubt]]:
    """`reissued` is the serial from which the student has had this `edition`."""
    papers: dict[str, dict[str, Scan]] = {}
    for file in files:
        page = file.file.page
        if page and page.number and not file.set_aside:
            papers.setdefault(page.paper, {}).setdefault(file.sha256, Scan(file, page))
    each = [list(scans.values()) for scans in papers.values()]

    def edition_of(scans: list[Scan]) -> int:
        printed = min(scans[0].page.edition or edition, edition)
        came_before = any(scan.file.since < reissued for scan in scans)
        return min(printed, edition - 1) if came_before else printed

    def may_count(scans: list[Scan]) -> bool:
        """A person chooses a paper from before the reissue by saying again whose it is."""
        return edition_of(scans) == edition or any(scan.file.assigned > reissued for scan in scans)

    # Somebody who took a spare has left their own paper blank, and it may be in the pile too.
    used = [scans for scans in each if not all(scan.page.is_blank for scan in scans)] or each[:1]
    counting = list(filter(may_count, used))
    if len(counting) > 1:
        return None, [_doubt(_DIFFERENT_PAPERS, counting, "Say whose each is, or set it aside")]
    if used and not counting:
        remedy = "Assign it to this student to mark it on the old numbers, or set it aside"
        return None, [_doubt(_OLD_PAPER, used, remedy)]
    return (_assembled(counting[0], edition_of(counting[0])) if counting else None), []


def _assembled(scans: list[Scan], edition: int) -> Paper:
    aligned = {scan.page.number for scan in scans if scan.page.is_aligned}
    scans = [scan for scan in scans if scan.page.is_aligned or scan.page.number not in aligned]
    scans.sort(key=lambda scan: scan.page.number)
    readings: dict[str, list[tuple[OwnFile, ScannedPart]]] = {}
    for file, page in scans:
        for part in page.parts:
            readings.setdefault(part.label, []).append((file, part))

    since = {scan.file.sha256: scan.file.since for scan in scans}
    # What is written outside the fields of one page may answer a blank part of another.
    other_ink = tuple(
        Crop(sha256=file.sha256, path=file.path, box=(0, 0, *page.size), doubt="written_elsewhere", since=file.since)
        for file, page in scans
        if page.has_other_ink
    )
    answers, crops = {}, {}
    for label, seen in readings.items():
        texts = {part.text for _, part in seen}
        if len(texts) == 1 and not any(part.doubt for _, part in seen):
            answers[label] = texts.pop()
        else:
            answers[label] = ""
            crops[label] = tuple(_crop(file, part, since) for file, part in seen)
    for label, text in answers.items():
        if not text and label not in crops and other_ink:
            crops[label] = other_ink
    first, numbers = scans[0].page, {scan.page.number for scan in scans}
    return Paper(
        sheet=first.sheet,
        edition=edition,
        pages=tuple(scan.file for scan in scans),
        answers=answers,
        crops=crops,
        missing=tuple(number for number in range(1, first.out_of + 1) if number not in numbers),
    )


def _crop(file: OwnFile, part: ScannedPart, since: Mapping[str, int]) -> Crop:
    """`since` is that of each picture of the paper, by its hash."""
    return Crop(
        sha256=file.sha256,
        path=file.path,
        box=part.box,
        doubt=part.doubt or "scans_differ",
        since=since.get(part.same_as, file.since),
    )


def _doubt(cause: Said, papers: list[list[Scan]], remedy: str) -> Doubt:
    listing = "; ".join(", ".join(scan.file.path for scan in scans) for scans in papers)
    files = tuple(scan.file.sha256 for scans in papers for scan in scans)
    return Doubt(code="other_paper", message=f"{cause.en}: {listing}. {remedy}", files=files, cause=cause)
