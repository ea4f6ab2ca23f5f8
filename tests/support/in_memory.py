"""The product's log, routing and fold for one student, with no run and a toy scoring: a point for each right part."""

from dataclasses import replace
from datetime import UTC
from functools import cache
from hashlib import sha256

from msgspec import structs

from bayesdrill.intake.choices import choose_attempts
from bayesdrill.intake.contents import examine
from bayesdrill.intake.directory import Directory
from bayesdrill.intake.events import KeysReleased, Reissued, TimeTold, Vouched
from bayesdrill.intake.fold import fold
from bayesdrill.intake.hand_ins import HandIn, Late, OnTime, ReceivedFile, Sender, SentAt, Unknown
from bayesdrill.intake.news import new_hand_ins, new_times
from bayesdrill.intake.routing import Routing
from bayesdrill.intake.students import Student
from bayesdrill.intake.terms import Terms, Zones, edition_code
from six_rules import MISSING, MOST_DAYS_LATE, earned
from stories import DEADLINE, WAITS

STUDENT, RUN, LABELS = "007", "3f9a1c2e", ("1a", "1b", "1c")

_DIRECTORY = Directory([Student(STUDENT, "Ana Lima", "ana@example.edu"), Student("008", "Bia Reis")])
_SENDERS = {
    "moodle": Sender(platform="moodle", account="11", name="Ana Lima"),
    "canvas": Sender(platform="canvas", account="501", account_is_for_life=True, name="limaana"),
    "gradescope": Sender(platform="gradescope", name="Ana Lima", email="ana@example.edu"),
    "folders": None,
}
_CLASSMATE = HandIn(
    sender=Sender(platform="moodle", account="12", name="Bia Reis"), files=(), timing=Unknown(), place="Bia"
)
_BYTES = {}


class Grader:
    def __init__(self, habits):
        self.platform, self.log = habits.platform, []
        self.terms = Terms(
            run=RUN,
            labels=frozenset(LABELS),
            deadline=DEADLINE,
            most_days_late=MOST_DAYS_LATE,
            best_counts=habits.best_counts,
            zones=Zones(course=UTC),
        )
        self.standing = self._fold(self.log)

    def result(self):
        return _scored(self.standing)

    def give(self, place, download, listed, *, now, accept):
        """Returns False if grading stopped under rule 2."""
        hand_ins = [_CLASSMATE, self._hand_in(place, download)] if download.sent else [_CLASSMATE]
        name = repr((place, download.classmate, [file.sha256 for it in hand_ins for file in it.files]))
        news, given = new_hand_ins(self.log, hand_ins, name, now)
        before, known = self.result(), len(self.log)
        self.log += news
        told = self._times(listed, given, name, now) if listed else []
        if told and not accept and all(serial <= known for serial in told[0].about):
            standing = self._fold([*self.log[:known], *told])
            moves = before not in (WAITS, MISSING) and _scored(standing) not in (WAITS, before)
            if moves or standing.retimed > known:
                self._add()
                return False
        self._add(*told)
        return True

    def vouch(self, now):
        self._add(Vouched(student=STUDENT, at=now))

    def choose(self, sent, now):
        """Returns False if `review` would not offer that attempt."""
        digest = _files_of(sent)["answers.txt"]
        offered = [it.attempt for it in self.standing.sendings if it.attempt.answer_files[0].sha256 == digest]
        if offered:
            self._add(choose_attempts(STUDENT, self.standing, offered[:1], reason="Asked.", at=now))
        return bool(offered)

    def extend(self, due):
        self.terms = replace(self.terms, deadline=due)
        self._add()

    def release(self, now):
        """Returns the edition whose keys went out."""
        edition = _best(self.standing).attempt.edition
        self._add(KeysReleased(student=STUDENT, edition=edition, into="feedback", at=now))
        return edition

    def reissue(self, edition, now):
        self._add(Reissued(student=STUDENT, edition=edition, reason="Asked.", at=now))

    def _add(self, *events):
        for event in events:
            self.log.append(structs.replace(event, serial=len(self.log) + 1))
        self.standing = self._fold(self.log)

    def _fold(self, log):
        return fold(Routing(log, _DIRECTORY, _examine).histories[STUDENT], self.terms)

    def _hand_in(self, place, download):
        timing, prefix = Unknown(), ""
        if self.platform == "gradescope":
            timing = SentAt(download.sent.at)
        if self.platform == "canvas":
            timing, prefix = Late() if download.is_late else OnTime(), f"limaana_501_{download.upload}_"
        files = [
            ReceivedFile(path=f"{place}/{STUDENT}/{prefix}{name}", name=name, sha256=digest)
            for name, digest in _files_of(download.sent).items()
        ]
        return HandIn(sender=_SENDERS[self.platform], files=tuple(files), timing=timing, place=f"{place}/{timing!r}")

    def _times(self, listed, given, download, now):
        row = TimeTold(who=Sender(student_id=STUDENT), time=listed.sent.at, at=now, serial=len(self.log) + 1)
        if self.platform == "moodle":
            who = structs.replace(_SENDERS["moodle"], email="ana@example.edu")
            row = structs.replace(row, who=who, extension=listed.extension)
        routing = Routing(self.log, _DIRECTORY, _examine)
        return new_times(
            self.log, [row], given=given, download=download, routing=routing, standing_of=lambda _: self._fold(self.log)
        )


def _files_of(sent):
    answers = _kept(_answer_file(sent.work, sent.edition))
    return {"answers.txt": answers} | ({"work.jpg": _kept(b"\xff\xd8\xff")} if sent.with_a_photo else {})


@cache
def _answer_file(work, edition):
    lines = [f"{label}: {letter.strip('-')}" for label, letter in zip(LABELS, work, strict=True)]
    return "\n".join([f"run: {edition_code(RUN, edition)}", f"student: {STUDENT}", *lines]).encode()


def _kept(content):
    digest = sha256(content).hexdigest()
    _BYTES[digest] = content
    return digest


@cache
def _examine(file):
    return examine(file, _BYTES[file.sha256], (), ())


def _work(contender):
    return "".join(contender.attempt.answers.get(label, "-") for label in LABELS)


def _has_unread(contender, standing):
    return any(file.sha256 not in contender.too_late for file in standing.unread)


def _best(standing):
    def at_best(contender):
        """A blank part beside an unread file may yet earn its point."""
        work = _work(contender)
        return earned(work.replace("-", "R") if _has_unread(contender, standing) else work, contender.days_late)

    return max(standing.contenders, key=at_best)


def _scored(standing):
    if standing.doubts:
        return WAITS
    if not standing.contenders:
        return MISSING
    best = _best(standing)
    return WAITS if _has_unread(best, standing) and "-" in _work(best) else earned(_work(best), best.days_late)
