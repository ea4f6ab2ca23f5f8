"""Rules 3 and 4: which of the attempts that a student sent may count, and what is in doubt about them."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from msgspec import Struct

from bayesdrill.basics.listing import listed
from bayesdrill.intake.attempts import (
    Attempt,
    attempt_of,
    hashes_of,
    holds_work,
    paths_of,
    programs_among,
    unread_among,
)
from bayesdrill.intake.events import Chosen
from bayesdrill.intake.facts import Facts
from bayesdrill.intake.histories import Doubt, DoubtCode, OwnFile
from bayesdrill.intake.terms import Terms
from bayesdrill.intake.timeline import Sending

_MOST_PARTS_NAMED = 8
_MOST_ATTEMPTS = 50  # comparing each pair of more would be slow, and a person has to look anyway


class Contender(Struct, frozen=True, kw_only=True):
    """An attempt that counts if it earns most after its penalty."""

    attempt: Attempt
    days_late: int = 0
    sent: datetime | None = None  # where it is late, for the student to check
    too_late: tuple[str, ...] = ()  # the hashes of the unread files that it may not draw on


class Weighing:
    """Which of the attempts that were sent may count, and what is in doubt about them."""

    def __init__(self, sendings: list[Sending], facts: Facts, terms: Terms) -> None:
        self._sendings = sendings
        self._facts = facts
        self._terms = terms
        self.doubts: list[Doubt] = []
        self.contenders: list[Contender] = []

        self._chosen = _chosen_among(sendings, facts, terms)
        if self._chosen and facts.choice:
            self._doubt_what_was_not_weighed(facts.choice)
            sendings = [self._chosen, *_news_since(facts.choice, sendings)]
        objections = [(sending, self._objection_to(sending)) for sending in sendings]
        counting = self._counting([sending for sending, objection in objections if objection is None])

        if len({sending.work for sending in counting}) > _MOST_ATTEMPTS:
            self._doubt("several_attempts", f"there are over {_MOST_ATTEMPTS} different attempts", counting)
            return
        finalists = self._finalists(counting)
        self.contenders = [
            Contender(attempt=it.attempt, days_late=it.days_late or 0, sent=it.time if it.days_late else None)
            for it in finalists
        ]
        self._doubt_the_senders(counting)
        self._doubt_the_times(counting, finalists)
        self._doubt_what_was_left_blank(counting, finalists)
        for sending, objection in objections:
            if sending not in counting:
                self._doubt_unless_outdone(sending, objection or self._holds_no_work(sending), counting, finalists)
        for sending in finalists:
            if sending is not self._chosen and not unread_among(sending.attempt.others, terms):
                self._doubt_if_blank(sending)

    def _objection_to(self, sending: Sending) -> Doubt | None:
        """Why a sending may not count until a person says so."""
        attempt = sending.attempt
        if sending is self._chosen:
            return attempt.doubt_on_programs()
        if sending.set_aside:
            return _about("several_attempts", "this was set aside, and has come again after other work", [sending])
        if attempt.edition != self._facts.edition:
            return _about("old_sheet", "this is work on the sheet from before the reissue", [sending])
        for file in (*attempt.answer_files, *attempt.programs):
            if file.doubt:
                return file.doubt
        if not attempt.fits_the_sheet:
            runs = list(dict.fromkeys(run[:100] for file in attempt.files for run in file.contents.runs))
            cause = f"this is for run {' and '.join(map(repr, runs))}" if runs else "this has no 'run:' line"
            return _about("other_run", f"{cause}, so it may answer other numbers", [sending])
        keys_out = self._facts.keys_out.get(attempt.edition)
        if keys_out and self._latest(sending) > keys_out and not self._was_all_there_by(keys_out):
            when = self._terms.zones.written(keys_out)
            return _about("keys_were_out", f"this may have been sent after its keys went out on {when}", [sending])
        if sending.draft:
            return _about("draft", "this is a draft that was never submitted", [sending])
        return attempt.doubt_on_programs()

    def _latest(self, sending: Sending) -> datetime:
        """Beside other work that has no time, a time may be that work's, from a stale list."""
        is_unsure = any(other.time is None and other.work != sending.work for other in self._sendings)
        return max(sending.latest, sending.received) if is_unsure else sending.latest

    def _was_all_there_by(self, moment: datetime) -> bool:
        """Whether the student has only ever sent one attempt, and had sent it by then."""
        is_one = len({sending.work for sending in self._sendings}) == 1
        return is_one and any(sending.latest <= moment for sending in self._sendings)

    def _counting(self, sendings: list[Sending]) -> list[Sending]:
        """Work that we can read, with any that a person can and that may be less late; else what is blank."""
        readable = [it for it in sendings if it.attempt.is_readable or it is self._chosen]
        unread = [it for it in sendings if it not in readable and unread_among(it.attempt.others, self._terms)]
        if readable:
            fewest_days = min(sending.days_late or 0 for sending in readable)
            unread = [sending for sending in unread if (sending.days_late or 0) < fewest_days]
        return [*unread, *readable] or sendings

    def _finalists(self, counting: list[Sending]) -> list[Sending]:
        """Rule 3: the last attempt on time, and each late one that could still earn more."""
        on_time = [sending for sending in counting if sending.days_late == 0]
        late = sorted((sending for sending in counting if sending.days_late), key=lambda it: it.days_late or 0)
        last = _one_of_each(reversed(on_time) if self._terms.best_counts else _last_of(on_time))
        everyone = _one_of_each([*last, *late]) or _one_of_each(counting)

        is_undated = not on_time and not late
        are_unordered = len(last) > 1 and not self._terms.best_counts
        if are_unordered or (len(everyone) > 1 and is_undated):
            self._doubt("several_attempts", "there are different attempts, and no times to choose by", everyone)
            return []
        return [sending for sending in everyone if self._can_earn(sending)] or everyone[:1]

    def _can_earn(self, sending: Sending) -> bool:
        limit = self._terms.most_days_late
        return limit is None or (sending.days_late or 0) <= limit

    def _doubt_the_senders(self, counting: list[Sending]) -> None:
        if len({sending.guessed_account for sending in counting} - {""}) > 1:
            self._doubt("several_senders", "these came from different accounts", counting)

    def _doubt_the_times(self, counting: list[Sending], finalists: list[Sending]) -> None:
        for sending in counting:
            if sending.days_late is None and not _is_dated_elsewhere(sending, counting, finalists):
                self.doubts.append(_lack_of_time(sending))

    def _doubt_what_was_left_blank(self, counting: list[Sending], finalists: list[Sending]) -> None:
        """Rule 3: such an attempt may be meant as an addition."""
        for finalist in finalists:
            for other in _one_of_each(it for it in counting if not finalist.is_before(it)):
                lost = other.attempt.answered(self._terms) - finalist.attempt.answered(self._terms)
                is_rival = any(
                    it.work == other.work and (it.days_late or 0) <= (other.days_late or 0) for it in finalists
                )
                if lost and not (is_rival and _adds_nothing(finalist.attempt, to=other.attempt)):
                    parts = listed(sorted(lost), _MOST_PARTS_NAMED)
                    cause = f"an attempt leaves {parts} blank, which an earlier one answered"
                    self._doubt("left_blank", cause, [finalist, other])

    def _doubt_what_was_not_weighed(self, choice: Chosen) -> None:
        weighed = {*choice.files, *choice.passed_over}
        left = [
            file
            for file in self._facts.files
            if file.since < choice.serial and holds_work(file) and not file.set_aside and file.sha256 not in weighed
        ]
        if left:
            message = f"the chosen attempt lacks this work. Assign it or set it aside: {paths_of(left)}"
            self.doubts.append(Doubt(code="left_blank", message=message, files=hashes_of(left)))

    def _holds_no_work(self, sending: Sending) -> Doubt:
        unread = unread_among(sending.attempt.others, self._terms)
        if unread:
            return _about("unread", f"a hand-in that may be the last {unread[0].contents.description.en}", [sending])
        return _about("nothing_filled_in", "a hand-in that may be the last has nothing filled in", [sending])

    def _doubt_unless_outdone(
        self, sending: Sending, doubt: Doubt, counting: list[Sending], finalists: list[Sending]
    ) -> None:
        """What may not count needs nobody if it says what counts anyway, or was plainly replaced."""
        if any(_is_covered_by(sending, finalist) for finalist in finalists):
            return
        if self._was_replaced(sending, doubt, counting):
            return
        self.doubts.append(doubt)
        if doubt.code == "keys_were_out" and sending.days_late is None:
            self.doubts.append(_lack_of_time(sending))  # its time may clear it

    def _was_replaced(self, sending: Sending, doubt: Doubt, counting: list[Sending]) -> bool:
        if doubt.code == "old_sheet" and counting and sending.serial < self._facts.reissued:
            return True
        could_earn = doubt.code not in ("draft", "nothing_filled_in")
        for other in counting:
            copies = [it for it in counting if it.work == other.work]
            came_first = all(sending.delivery < it.delivery and not it.is_before(sending) for it in copies)
            is_later = sending.is_before(other) or (came_first and doubt.code != "keys_were_out")
            replaces = not other.days_late and not self._terms.best_counts  # rule 3
            if is_later and (replaces or not could_earn):
                return True
        return False

    def _doubt_if_blank(self, sending: Sending) -> None:
        """Rule 1: it may well be the wrong file."""
        if not sending.attempt.is_readable:
            self._doubt("nothing_filled_in", "nothing is filled in", [sending])

    def _doubt(self, code: DoubtCode, cause: str, sendings: list[Sending]) -> None:
        self.doubts.append(_about(code, cause, sendings))


def _about(code: DoubtCode, cause: str, sendings: list[Sending]) -> Doubt:
    files: list[OwnFile] = []
    for sending in sendings:
        attempt = sending.attempt
        files += (*attempt.answer_files, *attempt.programs) if attempt.is_readable else attempt.files
    return Doubt(code=code, message=f"{cause}: {paths_of(files)}", files=hashes_of(files))


def _is_covered_by(sending: Sending, finalist: Sending) -> bool:
    """Whether it says the same, and would not lessen the penalty."""
    would_cost_less = sending.days_late is not None and sending.days_late < (finalist.days_late or 0)
    return sending.work == finalist.work and (sending.draft or not would_cost_less)


def _lack_of_time(sending: Sending) -> Doubt:
    if sending.disputed:
        cause = "different work has the same time, so one list of times is stale: give the newest"
    elif sending.flagged_late:
        cause = "the LMS says it is late, but not by how much: grade with --times FILE"
    else:
        cause = "the download gives no time: grade with --times FILE, or with --on-time"
    return _about("no_time", cause, [sending])


def _one_of_each(sendings: Iterable[Sending]) -> list[Sending]:
    first: dict[Hashable, Sending] = {}
    for sending in sendings:
        first.setdefault(sending.work, sending)
    return list(first.values())


def _last_of(sendings: list[Sending]) -> Iterator[Sending]:
    """Those that no other work is known to have replaced."""
    for sending in sendings:
        others = [other for other in sendings if other.work != sending.work]
        if not any(sending.is_before(other) or _is_completed_by(sending, other) for other in others):
            yield sending


def _is_completed_by(sending: Sending, other: Sending) -> bool:
    """Whether the other has the same answers, and a program that was missing."""
    same_answers = sending.attempt.answers == other.attempt.answers
    return same_answers and sending.attempt.code < other.attempt.code and not other.is_before(sending)


def _adds_nothing(attempt: Attempt, *, to: Attempt) -> bool:
    return attempt.answers.items() <= to.answers.items() and attempt.code <= to.code


def _is_dated_elsewhere(sending: Sending, counting: list[Sending], finalists: list[Sending]) -> bool:
    """Whether a copy with no time can make no difference, since its work counts in any case."""
    if finalists and finalists[0].work == sending.work and finalists[0].days_late == 0:
        return True
    is_alone = all(other.work == sending.work for other in counting)
    return is_alone and sending.repeats and any(other.time and other.time <= sending.latest for other in counting)


def _chosen_among(sendings: list[Sending], facts: Facts, terms: Terms) -> Sending | None:
    """The attempt that a person chose. It is as late as its last part."""
    if facts.choice is None:
        return None
    parts: list[Sending] = []
    files: list[OwnFile] = []
    for digest in facts.choice.files:
        carriers = [it for it in sendings if digest in hashes_of(it.attempt.files) and not it.set_aside]
        if carriers:
            parts.append(_earliest_of(carriers))
            files.append(_whole_file(digest, parts[-1], facts))
    if not parts:
        return None

    last = max(parts, key=lambda it: (it.days_late is None, it.days_late, it.latest))
    answer_files, rest = _by_their_use(files, facts.choice)
    attempt = attempt_of(answer_files, rest, terms, edition=last.attempt.edition, newest_edition=facts.edition)
    return replace(last, attempt=attempt, work=attempt.work(terms), draft=False, guessed_account="")


def _whole_file(digest: str, sending: Sending, facts: Facts) -> OwnFile:
    """As it came. The sending's attempt may have only a notebook's code, where a choice wants its answers too."""
    held = next(file for file in sending.attempt.files if file.sha256 == digest)
    return next(file for file in facts.files if file.file == held.file and file.since == held.since)


def _by_their_use(files: list[OwnFile], choice: Chosen) -> tuple[list[OwnFile], list[OwnFile]]:
    """The answer files, and the programs and attachments."""
    answer_files = [it for it in files if it.contents.kind == "answers" and it.sha256 not in choice.for_code_only]
    programs = programs_among(it for it in files if it.sha256 not in choice.for_answers_only)
    attachments = [it for it in files if it.contents.kind not in ("answers", "program")]
    return answer_files, programs + attachments


def _earliest_of(sendings: list[Sending]) -> Sending:
    """Where times leave it open: no draft, then the least late, then one that has a time."""
    first = [it for it in sendings if not any(other.is_before(it) and not other.draft for other in sendings)]
    return min(first, key=lambda it: (it.draft, it.days_late is None, it.days_late, it.time is None))


def _news_since(choice: Chosen, sendings: list[Sending]) -> list[Sending]:
    """A choice settles nothing about what is sent after it, be it work that was passed over."""
    weighed = [sending for sending in sendings if sending.serial < choice.serial]
    later = [sending for sending in sendings if sending.serial > choice.serial]
    return [sending for sending in later if not any(_may_be_the_same(sending, old) for old in weighed)]


def _may_be_the_same(sending: Sending, old: Sending) -> bool:
    if sending.work != old.work:
        return False
    if sending.time is None:
        return sending.repeats
    return old.time is None and sending.time <= old.latest
