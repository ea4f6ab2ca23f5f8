"""Who a request is from. Its address says so, and no cookie, so pages work in a frame where cookies are blocked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from hmac import compare_digest
from typing import Literal

from itsdangerous import BadData, URLSafeTimedSerializer
from werkzeug.exceptions import NotFound

from bayesdrill.basics.language import fold
from bayesdrill.intake.students import Student
from bayesdrill.rounds.serving.served import ServedRun
from bayesdrill.web.classroom.listening import arrival
from bayesdrill.web.classroom.refusals import PASS_EXPIRED, Refusal

Role = Literal["student", "instructor"]

PASS_LASTS = timedelta(hours=12)


@dataclass(frozen=True, kw_only=True)
class Visitor:
    served: ServedRun
    student: str | None  # None for one who has come from an LMS, and has no sheet yet
    by_link: bool


class Access:
    """A link is a student's until it is revoked. A pass is given at a launch from an LMS, and expires."""

    def __init__(self, runs: Sequence[ServedRun], *, are_one_course: bool = False) -> None:
        self.runs = runs
        self._are_one_course = are_one_course

    def student_at(self, token: str) -> Visitor:
        if "." not in token:
            for served in self.runs:
                if student := served.owner_of(token):
                    return Visitor(served=served, student=student, by_link=True)
            raise NotFound
        served, account, given_at = _read_pass(self.runs, token, "student")
        with served.run() as run, served.mailbox() as mailbox:
            student = run.accounts.get(account)
            revoked = mailbox.revoked.get(student or "")
        if revoked and given_at < revoked.at:
            raise NotFound
        return Visitor(served=served, student=student, by_link=False)

    def others_of(self, visitor: Visitor, student: Student) -> list[ServedRun]:
        """The other runs that a link leads to. An id alone may be somebody else's in another class."""
        if not visitor.by_link:
            return []
        others = []
        for served in self.runs:
            with served.run() as run:
                namesake = run.students.get(student.id)
            # Whoever had a link that was revoked may have this one too, and must not find the new one by it.
            is_newer = served.times_revoked(student.id) > visitor.served.times_revoked(student.id)
            if served is visitor.served or namesake is None or is_newer:
                continue
            if are_the_same(student, namesake, if_unknown=self._are_one_course):
                others.append(served)
        return others


def are_the_same(one: Student, other: Student, *, if_unknown: bool) -> bool:
    """Of two students who have the same id in different runs."""
    if one.email and other.email:
        return one.email.casefold() == other.email.casefold()
    if one.name and other.name:
        return fold(one.name) == fold(other.name)
    return if_unknown


def require_an_instructor(served: ServedRun, token: str) -> None:
    if not compare_digest(token.encode(), served.desk_secret("desk").encode()):
        _read_pass([served], token, "instructor")


def new_pass(served: ServedRun, role: Role, account: str) -> str:
    return _signer(served, role).dumps(account)


def _read_pass(runs: Sequence[ServedRun], token: str, role: Role) -> tuple[ServedRun, str, datetime]:
    """The run that gave it, to which account, and when."""
    for served in runs:
        try:
            account, given_at = _signer(served, role).loads(token, return_timestamp=True)
        except BadData:
            continue
        if arrival() - given_at > PASS_LASTS:
            lang = served.assignment.language
            raise Refusal(410, PASS_EXPIRED(lang), lang)
        return served, account, given_at
    raise NotFound


def _signer(served: ServedRun, role: Role) -> URLSafeTimedSerializer:
    secret = served.desk_secret("passes") if role == "instructor" else served.secret("passes")
    return URLSafeTimedSerializer(secret, salt=role)
