"""A student's attempt, as a pure fold over their history. Rules 1, 3 and 4 begin here.

Where the fold would have to guess, it gives a doubt. What needs marks to decide, it leaves to scoring: which of the
contenders earns most, and whether an unread file can matter.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from msgspec import structs

from bayesdrill.basics.language import Said
from bayesdrill.basics.listing import listed
from bayesdrill.intake.attachments import Attachments
from bayesdrill.intake.attempts import Attempt, hashes_of, holds_work, paths_of, unread_among
from bayesdrill.intake.events import Chosen, Excused, Override, TimeTold
from bayesdrill.intake.facts import Facts, facts_of
from bayesdrill.intake.histories import Doubt, History, Mention, OwnFile
from bayesdrill.intake.papers import Paper, paper_among
from bayesdrill.intake.terms import Terms
from bayesdrill.intake.timeline import Sending, Timeline
from bayesdrill.intake.weighing import Contender, Weighing

_MOST_PARTS_NAMED = 8
_FILE_AND_PAPER = Said("there is work both in a file and on paper", "há trabalho em arquivo e em papel")
_BLANK_PAPER = Said("nothing is filled in, as if they were absent", "nada está preenchido, como se tivesse faltado")


@dataclass(frozen=True, kw_only=True)
class Standing:
    """Where a student stands before anything is marked."""

    contenders: tuple[Contender, ...] = ()  # of two that earn the same, the first counts
    doubts: tuple[Doubt, ...] = ()
    unread: tuple[OwnFile, ...] = ()  # each must be seen beside every part that is blank or unreadable
    overrides: tuple[Override, ...] = ()
    files: tuple[OwnFile, ...] = ()  # all that ever came
    sendings: tuple[Sending, ...] = ()
    choice: Chosen | None = None
    excuse: Excused | None = None
    edition: int = 1
    extension: datetime | None = None  # on the platform
    due: datetime | None = None
    keys_out: datetime | None = None  # when those of the present sheet first went out
    retimed: int = 0  # the serial of the last list that made work later. It needs consent, even if no grade moves


def fold(history: History, terms: Terms) -> Standing:
    extension = _extension_in(history, terms)
    due = terms.deadline and max(terms.deadline, extension or terms.deadline)
    facts = facts_of(history, terms, due)
    sendings = facts.timeline.sendings()

    scanned, doubts = paper_among(facts.files, edition=facts.edition, reissued=facts.reissued)
    # Beside a scanned paper, a photo of an extra sheet is an attachment, and no attempt.
    only_attachments = scanned and not scanned.is_blank and not any(it.attempt.is_readable for it in sendings)
    weighing = Weighing([] if only_attachments else sendings, facts, terms)
    contenders, conflicts = _with_paper(weighing.contenders, facts.paper, facts.edition, terms)
    doubts += conflicts
    if not doubts:
        contenders, doubts = _with_scans(contenders, scanned, facts)
    doubts += weighing.doubts
    unread = _unread(facts, contenders, terms)
    # An extra sheet has no code, so only a person can say that it is of the paper. Then it is never late.
    sent = [file for file in unread if not (file.file.page or (only_attachments and file.assigned))]
    attachments = Attachments(
        sent, sendings, facts.keys_out.get(facts.edition), facts.choice.files if facts.choice else ()
    )
    contenders = _with_attachments(contenders, attachments, terms)
    doubts += _attachments_that_came_later(sent, attachments, contenders, facts, doubts)
    doubts += _contradictions(facts.timeline, terms)
    doubts += _mentions_that_matter(facts.mentions, contenders, terms)
    excuse, doubts_on_it = _excuse_in_force(facts)
    doubts += doubts_on_it

    on_this_sheet = all(contender.attempt.edition == facts.edition for contender in contenders)
    overrides = [decision for decision in facts.overrides if decision.serial > facts.reissued or not on_this_sheet]
    return Standing(
        contenders=tuple(contenders),
        doubts=tuple(dict.fromkeys(doubts)),
        unread=tuple(unread),
        overrides=tuple(overrides),
        files=tuple(facts.files),
        sendings=tuple(sendings),
        choice=facts.choice,
        excuse=excuse,
        edition=facts.edition,
        extension=extension,
        due=due,
        keys_out=facts.keys_out.get(facts.edition),
        retimed=facts.timeline.retimed,
    )


def _extension_in(history: History, terms: Terms) -> datetime | None:
    """The latest that any list has given, so that a stale one takes none away."""
    told = [event.extension for event in history if isinstance(event, TimeTold) and event.extension]
    return max((terms.zones.instant(time, by_platform=True) for time in told), default=None)


def _with_paper(
    contenders: list[Contender], paper: OwnFile | None, edition: int, terms: Terms
) -> tuple[list[Contender], list[Doubt]]:
    transcript = paper and paper.contents.transcript
    if not paper or not transcript or not (transcript.answers or transcript.marked):
        return contenders, []
    if contenders:
        # Marks for a file's open questions are no second attempt. Any other may have been typed on the wrong row.
        typed = {label for contender in contenders for label in contender.attempt.answers} - terms.essays
        if paper.contents.answers or typed.intersection(transcript.marked):
            message = "there is work both in a file and on paper: set the file aside, or empty the workbook's row"
            return contenders, [Doubt(code="paper_and_file", message=message)]
        return contenders, []
    # After a reissue nothing says which of the sheets was sat.
    return [Contender(attempt=Attempt(answer_files=(paper,), fits_the_sheet=edition == 1))], []


def _with_attachments(contenders: list[Contender], attachments: Attachments, terms: Terms) -> list[Contender]:
    """Each attempt as it was sent, and again with what followed it, which makes it as late as that."""
    # What came with an attempt that is weighed anyway is seen beside that one's parts.
    weighed = hashes_of(file for contender in contenders for file in contender.attempt.others)
    found = []
    for contender in contenders:
        found.append(structs.replace(contender, too_late=attachments.too_late_for(contender.days_late)))
        for days in attachments.later_than(contender.days_late, without=weighed):
            if terms.most_days_late is None or days <= terms.most_days_late:
                too_late = attachments.too_late_for(days)
                found.append(Contender(attempt=contender.attempt, days_late=days, too_late=too_late))
    return found


def _with_scans(contenders: list[Contender], paper: Paper | None, facts: Facts) -> tuple[list[Contender], list[Doubt]]:
    """The workbook may add to a scanned paper. Neither outranks the other, nor does a file."""
    if paper is None:
        loose = [file for file in facts.files if file.file.page and not file.set_aside and file.since > facts.reissued]
        if loose and not contenders:
            return [Contender(attempt=Attempt(others=tuple(loose), edition=facts.edition))], []
        return contenders, []
    if paper.is_blank and contenders:
        return contenders, []

    other = contenders[0].attempt if contenders else Attempt()
    pages = hashes_of(paper.pages)
    if contenders and not other.is_on_paper:
        message = f"{_FILE_AND_PAPER.en}. Set one aside: {paths_of([*other.files, *paper.pages])}"
        return contenders, [Doubt(code="other_paper", message=message, files=pages, cause=_FILE_AND_PAPER)]
    doubts = []
    marked = {label: text for label, text in paper.answers.items() if text}
    differing = [label for label, text in other.typed_in.items() if marked.get(label, text) != text]
    if differing:
        message = f"the workbook and the scan differ on {listed(differing, _MOST_PARTS_NAMED)}: empty those cells"
        doubts.append(Doubt(code="scan_and_workbook", message=message))
    if paper.is_blank:
        message = f"nothing is filled in. If the student was absent, set these aside: {paths_of(paper.pages)}"
        doubts.append(Doubt(code="blank_paper", message=message, files=pages, cause=_BLANK_PAPER))
    attempt = Attempt(answer_files=(*paper.pages, *other.answer_files), edition=paper.edition, paper=paper)
    return [Contender(attempt=attempt)], doubts


def _attachments_that_came_later(
    unread: list[OwnFile], attachments: Attachments, contenders: list[Contender], facts: Facts, raised: list[Doubt]
) -> Iterator[Doubt]:
    """Such a file may be meant to complete or to correct the work that is marked."""
    if not contenders:
        return
    work = [file for it in contenders for file in it.attempt.files if holds_work(file)]
    settled = max([file.since for file in work or unread] + [facts.choice.serial if facts.choice else 0])
    in_doubt = {digest for doubt in raised for digest in doubt.files}
    for file in unread:
        is_weighed = any(file in it.attempt.others and file.sha256 not in it.too_late for it in contenders)
        is_later = file.since > settled or (file.sha256 in contenders[0].too_late and not is_weighed)
        if is_later and file.sha256 not in in_doubt:
            message = f"{file.path} {attachments.when(file.sha256)}, and may add to the work that is marked"
            yield Doubt(code="came_later", message=message, files=(file.sha256,))


def _contradictions(timeline: Timeline, terms: Terms) -> Iterator[Doubt]:
    """Rule 5: the platform's list and its download must tell the same story."""
    advice = "Download both again, and give them together"
    if missing := timeline.missing_time():
        when = terms.zones.written(missing)
        message = f"the LMS's list shows work sent on {when}, which no download has brought. {advice}"
        yield Doubt(code="not_in_the_download", message=message)
    if timeline.unlisted:
        files = [file for arrival in timeline.unlisted for file in arrival.files if not file.set_aside]
        if files:
            message = f"the LMS's list shows no submission, but the download has {paths_of(files)}. {advice}"
            yield Doubt(code="not_in_the_download", message=message, files=hashes_of(files))


def _mentions_that_matter(mentions: list[Mention], contenders: list[Contender], terms: Terms) -> Iterator[Doubt]:
    lacks = {
        "always": True,
        "without work": not contenders,
        "without programs": not any(contender.attempt.programs for contender in contenders),
        "with blanks": not any(terms.labels <= contender.attempt.answers.keys() for contender in contenders),
        "with blanks or essays": bool(terms.essays) or not any(_is_filled_in(it.attempt, terms) for it in contenders),
    }
    return (mention.doubt for mention in mentions if lacks[mention.matters])


def _is_filled_in(attempt: Attempt, terms: Terms) -> bool:
    """Whether every part has an answer, be it one that a person has yet to read."""
    written = attempt.paper.written if attempt.paper else set()
    return terms.labels <= attempt.answers.keys() | written


def _excuse_in_force(facts: Facts) -> tuple[Excused | None, list[Doubt]]:
    """An excuse settles nothing about work that comes after it. Choosing that work ends the excuse."""
    if facts.excuse is None:
        return None, []
    files = [file for file in facts.files if not file.set_aside]
    transcript = facts.paper and facts.paper.contents.transcript
    if facts.paper and transcript and (transcript.answers or transcript.marked):
        files.append(facts.paper)
    known = {file.sha256 for file in files if file.since < facts.excuse.serial}
    later = [file for file in files if file.sha256 not in known]
    if not later:
        return facts.excuse, []
    if facts.choice and facts.choice.serial > min(file.since for file in later):
        return None, []
    message = f"this came after the student was excused. Withdraw the excuse, or give it again: {paths_of(later)}"
    return None, [Doubt(code="was_excused", message=message, files=hashes_of(later))]


def _unread(facts: Facts, contenders: list[Contender], terms: Terms) -> list[OwnFile]:
    """All that came for the sheet that is marked, and that neither we nor a person has dealt with."""
    on_this_sheet = all(contender.attempt.edition == facts.edition for contender in contenders)
    seen = {*facts.choice.passed_over} if facts.choice else set()
    marked = [file for it in contenders for file in (*it.attempt.answer_files, *it.attempt.programs)]
    seen.update(file.sha256 for file in marked if not file.contents.partly_unread)
    files = [file for file in facts.files if not file.set_aside and (file.since > facts.reissued or not on_this_sheet)]
    first: dict[str, OwnFile] = {}
    for file in (*unread_among(files, terms), *(file for file in files if file.doubt)):
        if file.sha256 not in seen:
            first.setdefault(file.sha256, file)
    return list(first.values())
