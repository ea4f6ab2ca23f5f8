"""Fetching rosters and sending grades, in the background, again and again until the LMS has taken them."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event

from msgspec.structs import replace
from pylti1p3.exception import LtiException, LtiServiceException
from requests import RequestException

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.listing import listed
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.course.storage.outlooks import Round
from bayesdrill.platforms.lti import Placement, Score
from bayesdrill.rounds.serving.background import Tell
from bayesdrill.rounds.serving.served import ServedRun
from bayesdrill.web.lti.launches import Launch, account_of, note_members
from bayesdrill.web.lti.services import Services
from bayesdrill.web.lti.tool import Platform, Tool

_SECONDS_BETWEEN_LOOKS = 0.5
_FIRST_PAUSE, _LONGEST_PAUSE = 2, 600  # seconds before a retry
_MOST_NAMED = 20
# The library lets the last three through when a reply is not what the standard says.
_FAILURES = (LtiException, RequestException, UserError, sqlite3.Error, AttributeError, KeyError, TypeError)


@dataclass(kw_only=True)
class _Errands:
    """Those of one run."""

    rosters: set[str] = field(default_factory=set)  # the places whose people are to be fetched
    has_news: bool = True
    round: Round | None = None  # the clerk's last, when grades were last looked through
    failures: list[str] = field(default_factory=list)
    pause: float = 0
    retry_at: float = 0


@dataclass(frozen=True, kw_only=True)
class _Cell:
    """One student's cell in a gradebook, and what it is to show."""

    key: str
    student: str
    user: str
    column: str
    score: Score


class Courier:
    def __init__(self, tool: Tool, runs: Sequence[ServedRun], tell: Tell) -> None:
        self._tool = tool
        self._tell = tell
        self._errands = {served: _Errands() for served in runs}
        for served, errands in self._errands.items():
            with served.mailbox() as mailbox:
                errands.rosters.update(mailbox.placements)

    def fetch_roster(self, served: ServedRun, place: str) -> None:
        self._errands[served].rosters.add(place)
        self.look_again(served)

    def meet_the_class(self, served: ServedRun, launch: Launch) -> None:
        """Fetch the roster before a stranger is noted, so that coming first with a classmate's id wins nothing."""
        with served.mailbox() as mailbox:
            if launch.account in mailbox.members or not launch.placement.roster:
                return
        with suppress(*_FAILURES):  # an LMS that gives no roster keeps no student out
            platform = self._tool.platforms()[launch.placement.platform]
            services = Services(self._tool.registration_with(platform))
            _fetch_roster(served, services, platform, launch.place, launch.placement)
        self.look_again(served)

    def look_again(self, served: ServedRun) -> None:
        self._errands[served].has_news = True

    def work(self, stopping: Event) -> None:
        while not stopping.wait(_SECONDS_BETWEEN_LOOKS):
            self.do_errands(time.monotonic())

    def do_errands(self, now: float) -> None:
        for served, errands in self._errands.items():
            try:
                with served.run() as run:
                    last_round = run.rounds.get("run")
                is_time_to_retry = bool(errands.failures) and now >= errands.retry_at
                if not (errands.has_news or last_round != errands.round or is_time_to_retry):
                    continue
                errands.has_news, errands.round = False, last_round
                failures = list(self._visit_all(served, errands))
            except _FAILURES as error:
                failures = [str(error)]
            for failure in failures:
                if failure not in errands.failures:
                    self._tell(f"{served.folder}: {failure}. This is tried again until it works.")
            errands.failures = failures
            errands.pause = min(max(2 * errands.pause, _FIRST_PAUSE), _LONGEST_PAUSE) if failures else 0
            errands.retry_at = now + errands.pause

    def _visit_all(self, served: ServedRun, errands: _Errands) -> Iterator[str]:
        """Yields what failed. One LMS that is down stops no other, and a roster that is refused stops no grade."""
        with served.mailbox() as mailbox:
            placements = dict(mailbox.placements.items())
        platforms = self._tool.platforms()
        for place, placement in placements.items():
            platform = platforms.get(placement.platform)
            if platform is None:
                continue
            services = Services(self._tool.registration_with(platform))
            try:
                if place in errands.rosters and placement.roster:
                    _fetch_roster(served, services, platform, place, placement)
                errands.rosters.discard(place)
            except _FAILURES as error:
                yield f"{platform.issuer} did not give its roster: {_cause(error)}"
            try:
                yield from self._send_grades(served, services, _cells_to_fill(served, place, placement))
            except _FAILURES as error:
                yield f"{platform.issuer} did not take grades: {_cause(error)}"

    def _send_grades(self, served: ServedRun, services: Services, cells: Iterator[_Cell]) -> Iterator[str]:
        refused: dict[str, list[str]] = {}
        taken = 0
        for cell in cells:
            # Should no reply come, nobody knows what the cell shows.
            with served.mailbox() as mailbox, mailbox.writing(through_a_power_cut=False):
                mailbox.scores[cell.key] = replace(cell.score, is_confirmed=False)
            try:
                services.send(cell.column, cell.user, cell.score)
            except LtiServiceException as error:
                if "/scores" not in error.response.url:  # no token, so no other student would fare better
                    raise
                refused.setdefault(_cause(error), []).append(cell.student)
                continue
            with served.mailbox() as mailbox, mailbox.writing(through_a_power_cut=False):
                mailbox.scores[cell.key] = cell.score
            taken += cell.score.points is not None
        if taken:
            self._tell(f"{served.folder}: the LMS took {taken} grade(s)")
        for cause, students in refused.items():
            yield f"the LMS refused the grade of {listed(students, _MOST_NAMED)}: {cause}"


def _fetch_roster(served: ServedRun, services: Services, platform: Platform, place: str, placement: Placement) -> None:
    students = services.students(placement.roster)
    note_members(served, place, ((account_of(platform, member.user), member) for member in students))


def _cells_to_fill(served: ServedRun, place: str, placement: Placement) -> Iterator[_Cell]:
    """Each is worked out just before it is sent."""
    if not placement.column:
        return
    with served.run() as run:
        accounts = dict(run.accounts.items())
    for account, student in accounts.items():
        key, outlook = fingerprint(placement.column, account), served.outlook(student)
        with served.mailbox() as mailbox:
            member, sent = mailbox.members.get(account), mailbox.scores.get(key)
        if not outlook or not member or place not in member.placements:
            continue
        # Work that was set aside takes its grade with it.
        score = outlook.score or (sent and Score(points=None, out_of=sent.out_of))
        if score and score != sent:
            yield _Cell(key=key, student=student, user=member.user, column=placement.column, score=score)


def _cause(error: Exception) -> str:
    if isinstance(error, LtiServiceException):
        return f"it answered {error.response.status_code}"
    return "it cannot be reached" if isinstance(error, RequestException) else repr(error)
