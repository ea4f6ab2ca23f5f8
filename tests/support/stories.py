"""Simulated histories of one student: what they really did, and the downloads and lists that an instructor took of it.

What no one could tell from the files is left out of the truth, or excuses the result:
- a sending that no download brought and no list named;
- the same files, sent again, in a folder that is otherwise as it was: they may just still lie there;
- a download with no time that repeats the one before it, since it may be that same sending;
- which sending a download with no time is, where the same files were sent twice;
- a download given with a list of another moment, until a pair that does belong together contradicts it. Till then it
  is just what a student would leave who had sent that work at that time.
"""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from random import Random

from six_rules import MISSING, Sent, Truth, days_late, deserved

DEADLINE = datetime(2020, 3, 10, 23, 59, tzinfo=UTC)
WAITS = "waits"
_WORKS = ("RRR", "RRW", "RWW", "WRR", "WWW", "RWR", "RRR", "RRW", "RR-", "-RW", "---")


@dataclass(frozen=True, kw_only=True)
class Habits:
    """A family of histories. Each number is the chance of that thing, at each opportunity."""

    platform: str  # moodle, canvas, gradescope or folders
    lists: float = 1  # a download comes with its list of times
    disorder: float = 0  # an old download is given again, or for the first time; or one lacks the student
    mix_ups: float = 0  # a list is of another moment than its download
    decisions: float = 0  # a person answers the question on a student who waits
    events: float = 0  # an extension, a release of keys or a reissue
    careless: bool = False  # the student may leave parts blank, attach a photo, or answer an old sheet
    best_counts: bool = False


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """What a platform held at one moment."""

    sent: Sent | None
    upload: int  # how many sendings there had been
    classmate: int  # and how many of a classmate, which make a download differ from the last
    is_late: bool
    extension: datetime | None


@dataclass(frozen=True, kw_only=True)
class Pair:
    """A hand-in, with the time that a list gave it."""

    download: object
    sent: Sent
    time: datetime


@dataclass(kw_only=True)
class Outcome:
    result: object
    deserved: object
    is_excused: bool
    steps: list[str] = field(default_factory=list)

    @property
    def is_fair(self):
        return self.is_excused or self.result in (WAITS, self.deserved)


class Story:
    """Plays one history to a grader, which is `in_memory.Grader` or anything with the same methods."""

    def __init__(self, seed, habits, grader):
        self.random, self.habits, self.grader = Random(seed), habits, grader
        self.now = DEADLINE - timedelta(hours=self.random.choice((20, 50, 90)))
        self.truth = Truth(due=DEADLINE, best_counts=habits.best_counts)
        self.sent, self.snapshots, self.pairs, self.steps = [], [], [], []
        self.classmate, self.extension = 0, None
        self.given = []  # the files of each download that differed from the one before
        self.is_blurred = False
        self.in_the_usual_place, self.classmates_there = None, set()
        self.undated = set()  # what came with no list, and so may take its time from any
        self.is_stopped = False

    def outcomes(self):
        """One after each thing that the instructor does."""
        for _ in range(self.random.randint(1, 4)):
            self._send()
            self._look()
            for act in self._acts():
                act()
                yield self._outcome()
        self._look()
        self._give(self.snapshots[-1], self._list_for(self.snapshots[-1]))
        yield self._outcome()

    def _acts(self):
        habits = self.habits
        if self._chance(0.6):
            yield lambda: self._give(self.snapshots[-1], self._list_for(self.snapshots[-1]))
        while self._chance(habits.disorder):
            yield self._give_any
        if self._chance(habits.decisions) and self.grader.result() == WAITS:
            yield self._decide
        while self._chance(habits.events):
            yield self.random.choice((self._extend, self._release, self._release, self._reissue))

    def _outcome(self):
        is_excused = self.is_stopped or self.is_blurred or any(map(self._passes_for_true, self.pairs))
        result = self.grader.result()
        return Outcome(result=result, deserved=deserved(self.truth), is_excused=is_excused, steps=list(self.steps))

    def _chance(self, chance):
        return self.random.random() < chance

    def _pass_time(self):
        self.now += timedelta(hours=self.random.choice((1, 3, 8, 20)), minutes=7)

    def _note(self, step):
        self.steps.append(f"{self.now:%d %H:%M} {step}")
        self.is_stopped = False

    def _send(self):
        self._pass_time()
        careless = self.habits.careless
        work = self.random.choice(_WORKS if careless else [work for work in _WORKS if "-" not in work])
        edition = self.random.randint(1, self.truth.edition) if careless and self._chance(0.3) else self.truth.edition
        sent = Sent(at=self.now, work=work, edition=edition, with_a_photo=careless and self._chance(0.1))
        if self.sent and self._chance(0.3):
            sent = replace(self.random.choice(self.sent), at=self.now)
        self.sent.append(sent)
        self.steps.append(f"sends {_short(sent)}")

    def _look(self):
        self._pass_time()
        self.classmate += self._chance(0.5)
        last = self.sent[-1]
        snapshot = Snapshot(
            sent=last,
            upload=len(self.sent),
            classmate=self.classmate,
            is_late=last.at > (self.extension or DEADLINE),
            extension=self.extension,
        )
        self.snapshots.append(snapshot)

    def _list_for(self, snapshot):
        """Gradescope's download has its times. Canvas has no list, so its instructor writes one, as for folders."""
        if self.habits.platform == "gradescope" or not self._chance(self.habits.lists):
            return None
        others = [other for other in self.snapshots if _files(other.sent) != _files(snapshot.sent)]
        return self.random.choice(others) if others and self._chance(self.habits.mix_ups) else snapshot

    def _give_any(self):
        snapshot = self.random.choice(self.snapshots)
        if self._chance(0.2):
            self._give(replace(snapshot, sent=None), snapshot if self.habits.platform == "moodle" else None)
        else:
            self._give(snapshot, self._list_for(snapshot))

    def _give(self, download, listed):
        self.now += timedelta(minutes=2)
        place = self._place_for(download)
        self._note(f"gives {place!r} with {_short(download.sent)}, listed as {_short(listed and listed.sent)}")
        # Where rule 2 asks, the instructor accepts a list that is the download's own.
        is_true = listed is None or download.sent in (None, listed.sent)
        self.is_stopped = not self.grader.give(place, download, listed, now=self.now, accept=is_true)
        if self.is_stopped:
            listed = None
            self.steps.append("grading stops")
        if download.sent:
            self._learn_from_download(place, download, listed)
        if listed and self.habits.platform == "moodle":
            self._learn_from_worksheet(download, listed)

    def _learn_from_download(self, place, download, listed):
        sent, platform = download.sent, self.habits.platform
        has_its_time = platform == "gradescope" or (listed and listed.sent == sent)
        repeats = bool(self.given) and _files(sent) == self.given[-1]
        if not repeats:
            self.given.append(_files(sent))
        if has_its_time or platform == "canvas" or not repeats:
            self._learn(sent, was_fetched=True)
        if listed:
            identity = (place, download.classmate, len(self.given))
            self.pairs.append(Pair(download=identity, sent=sent, time=listed.sent.at))
        if not has_its_time:
            self.undated.add(sent)
            was_sent_again = any(later.at > sent.at and _files(later) == _files(sent) for later in self.sent)
            self.is_blurred |= was_sent_again and platform != "canvas"
        if sent.work != "---":  # with no times to go by, it takes the place of what had nothing filled in
            blank = {it for it in self.truth.sent if it.work == "---" and not {it, sent}.isdisjoint(self.undated)}
            self.truth.passed_over |= blank - self.truth.never_fetched - self.truth.chosen

    def _learn_from_worksheet(self, download, listed):
        self.truth.due = max(self.truth.due, listed.extension or DEADLINE)
        if download.sent is None:
            self.pairs += [Pair(download=None, sent=sent, time=listed.sent.at) for sent in self.undated]
            self.is_blurred |= any(_files(sent) == _files(listed.sent) for sent in self.undated - {listed.sent})
        if download.sent is None or listed.sent.at > download.sent.at:
            self._learn(listed.sent, was_fetched=False)

    def _place_for(self, download):
        """Often the same folder, but not where a new sending would leave no trace in it."""
        lying = self.in_the_usual_place
        leaves_no_trace = False
        if lying and download.sent and lying.sent != download.sent and _files(lying.sent) == _files(download.sent):
            is_the_same_download = download.classmate in self.classmates_there
            leaves_no_trace = self.habits.platform == "folders" or is_the_same_download
        if leaves_no_trace or self._chance(0.5):
            return f"download {download.upload}.{download.classmate}"
        if download.sent:
            self.in_the_usual_place = download
            self.classmates_there.add(download.classmate)
        return "download"

    def _learn(self, sent, *, was_fetched):
        if sent not in self.truth.sent:
            self.truth.sent = sorted([*self.truth.sent, sent], key=lambda it: it.at)
            self.truth.never_fetched.add(sent)
        if was_fetched:
            self.truth.never_fetched.discard(sent)

    def _passes_for_true(self, pair):
        if any(sent.at == pair.time and _files(sent) == _files(pair.sent) for sent in self.sent):
            return False
        for other in self.pairs:
            if other.download is None or other.time != other.sent.at:
                continue
            if other.time == pair.time and _files(other.sent)[:2] != _files(pair.sent)[:2]:
                return False
            if other.download == pair.download:
                return False
        return True

    def _decide(self):
        truth = self.truth
        fetched = [sent for sent in truth.sent if sent not in truth.never_fetched]
        if fetched and not any(days_late(sent, truth) for sent in self.sent) and self._chance(0.5):
            self._note("vouches")
            self.grader.vouch(self.now)
        elif fetched:
            chosen = self.random.choice(fetched)
            self._note(f"chooses {_short(chosen)}")
            if self.grader.choose(chosen, self.now):
                truth.chosen = {sent for sent in (*fetched, *self.undated) if _files(sent)[:2] == _files(chosen)[:2]}
                truth.passed_over = {*fetched, *self.undated} - truth.chosen

    def _extend(self):
        self.extension = (self.extension or DEADLINE) + timedelta(days=1)
        if self.habits.platform == "moodle" and self._chance(0.6):
            self.steps.append("extends on Moodle")
            return
        self._note("extends in the assignment")
        self.truth.due = self.extension
        self.grader.extend(self.extension)

    def _release(self):
        if self.grader.result() not in (WAITS, MISSING):
            self._pass_time()
            if edition := self.grader.release(self.now):
                self._note(f"releases the keys of edition {edition}")
                self.truth.keys_out.setdefault(edition, self.now)

    def _reissue(self):
        self._note("reissues")
        self.truth.edition += 1
        self.truth.chosen, self.truth.passed_over = set(), set()
        self.truth.before_the_reissue = set(self.truth.sent) - self.truth.never_fetched | self.undated
        self.grader.reissue(self.truth.edition, self.now)


def _files(sent):
    return sent.work, sent.edition, sent.with_a_photo


def _short(sent):
    return sent and f"{sent.work}/{sent.edition}{'+photo' * sent.with_a_photo}@{sent.at:%d %H:%M}"


def _families():
    hard = {"disorder": 0.4, "decisions": 0.4, "events": 0.25, "careless": True}
    for platform in ("moodle", "canvas", "gradescope", "folders"):
        yield f"{platform}: in order, with times", Habits(platform=platform)
        yield f"{platform}: repeated, partial and out of order", Habits(platform=platform, disorder=0.5)
        if platform != "gradescope":
            yield f"{platform}: half the lists left out", Habits(platform=platform, lists=0.5, disorder=0.3)
        if platform == "moodle":
            yield "moodle: stale worksheets and downloads", Habits(platform=platform, disorder=0.4, mix_ups=0.3)
        mix_ups = 0.15 if platform == "moodle" else 0
        everything = Habits(platform=platform, lists=0.8, mix_ups=mix_ups, **hard)
        yield f"{platform}: all at once", everything
        yield f"{platform}: all at once, and the best counts", replace(everything, best_counts=True)


FAMILIES = dict(_families())
