"""Who marks an absent classmate's id on an unnamed paper is left with none. Both wait until a person has looked."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from bayesdrill.basics.language import Phrase, Said
from bayesdrill.intake.events import Excused, Waived
from bayesdrill.intake.histories import Arrival, Doubt, History, Mention, OwnFile, owner_in_doubt

_MOST_TO_LOOK_AT = 3  # papers, for one student who has none. Among consecutive ids, a score are one slip from theirs
_SLIP = Phrase(
    "has the id {holder} marked, which may be a slip of {student}, who has no paper. "
    "Assign it by the name that is written on it",
    "tem marcada a matrícula {holder}, que pode ser um engano de {student}, que está sem prova. "
    "Identifique-a pelo nome escrito",
)
_NO_PAPER = "has no paper. If they sat the exam, they marked a classmate's id: assign them the paper with their name"
_CLOSE_ID = "their marked id is close to that of a student with no paper. Say in `review` whether that one was absent"


def slips_of_id(histories: Mapping[str, History], assigned_papers: Collection[str]) -> Iterator[tuple[str, Mention]]:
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
        # One who was absent may yet sit the exam on another day.
        found_absent = max((event.serial for event in history if isinstance(event, Waived)), default=0)
        papers = {
            holder: file
            for holder, file in by_marked_id.items()
            if file.since > found_absent and _is_one_slip_apart(student, holder)
        }
        ask = _ask_whose_they_are if len(papers) <= _MOST_TO_LOOK_AT else _ask_whether_absent
        yield from ask(student, papers)


def _ask_whose_they_are(student: str, papers: Mapping[str, OwnFile]) -> Iterator[tuple[str, Mention]]:
    for holder, file in papers.items():
        doubt = owner_in_doubt(file, Said.of(_SLIP, holder=holder, student=student))
        yield holder, Mention(doubt=doubt, matters="always")
        yield student, Mention(doubt=doubt, matters="without work")


def _ask_whether_absent(student: str, papers: Mapping[str, OwnFile]) -> Iterator[tuple[str, Mention]]:
    """One answer settles all the papers."""
    listed = ", ".join(f"{holder} ({file.path})" for holder, file in papers.items())
    doubt = Doubt(code="no_paper", message=f"{_NO_PAPER}: {listed}", cause=Said(listed, listed))
    yield student, Mention(doubt=doubt, matters="always")
    for holder in papers:
        yield holder, Mention(doubt=Doubt(code="close_id", message=_CLOSE_ID), matters="always")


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
