"""What the pile of scans as a whole says of a page's owner, where the page itself does not settle it."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from bayesdrill.basics.language import Phrase, Said
from bayesdrill.intake.events import Excused, Received
from bayesdrill.intake.histories import Arrival, History, Mention, OwnFile, owner_in_doubt

_MOST_TO_CONFIRM = 3  # papers, for one student who has none. Among consecutive ids, a score are one slip from theirs
_SLIP = Phrase(
    "has the id {holder} marked, which may be a slip of {student}, who has no paper. "
    "Assign it by the name that is written on it",
    "tem marcada a matrícula {holder}, que pode ser um engano de {student}, que está sem prova. "
    "Identifique-a pelo nome escrito",
)


class Pile:
    """The pages with a code of this run in one scanned file or folder, in their order."""

    def __init__(self, received: Iterable[Received]) -> None:
        """`received` are the folder's scanned pages, as the log has them. Of two with one path, the later counts."""
        lying = {event.hand_in.files[0].path: event for event in received}
        self._pages = []
        for path, event in lying.items():
            page = event.hand_in.files[0].page
            if page and page.paper:
                self._pages.append((_place_of(path), event.serial))
        self._pages.sort()

    def around(self, path: str) -> list[int]:
        """The serials of the nearest page before this path, and of the nearest after it."""
        after = bisect_left(self._pages, (_place_of(path), 0))
        return [serial for _, serial in self._pages[max(after - 1, 0) : after + 1]]


def _place_of(path: str) -> str:
    """It sorts page 9 before page 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path)


def slips_of_id(histories: Mapping[str, History], assigned_papers: Collection[str]) -> Iterator[tuple[str, Mention]]:
    """Who marks an absent classmate's id on an unnamed paper is left with none. Both wait until a person has looked."""
    by_marked_id = {}
    for student, history in histories.items():
        for file in _used_files(history):
            page = file.file.page
            if page and page.number == 1 and page.edition is None and page.paper not in assigned_papers:
                by_marked_id[student] = file
    if not by_marked_id:
        return
    for student, history in histories.items():
        if _used_files(history) or any(isinstance(event, Excused) for event in history):
            continue
        holders = [holder for holder in by_marked_id if _is_one_slip_apart(student, holder)]
        if len(holders) > _MOST_TO_CONFIRM:
            continue
        for holder in holders:
            file = by_marked_id[holder]
            doubt = owner_in_doubt(file, Said.of(_SLIP, holder=holder, student=student))
            yield holder, Mention(doubt=doubt, matters="always")
            yield student, Mention(doubt=doubt, matters="without work")


def _used_files(history: History) -> Sequence[OwnFile]:
    files = [file for event in history if isinstance(event, Arrival) for file in event.files if not file.set_aside]
    return [file for file in files if not _is_unused_page(file)]


def _is_unused_page(file: OwnFile) -> bool:
    """A named paper is in the pile whether or not its student came."""
    page = file.file.page
    return bool(page and page.edition and (page.is_blank or not page.number))


def _is_one_slip_apart(one: str, other: str) -> bool:
    """One wrong sign, or two neighbours swapped. A shorter id is marked with zeros in front."""
    length = max(len(one), len(other))
    one, other = one.upper().zfill(length), other.upper().zfill(length)
    places = [place for place in range(length) if one[place] != other[place]]
    if len(places) != 2:
        return len(places) < 2
    first, second = places
    return second == first + 1 and (one[first], one[second]) == (other[second], other[first])
