"""Calling an LMS: for a course's list of people, and with a grade."""

import time
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Final

import requests
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade
from pylti1p3.names_roles import NamesRolesProvisioningService
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector

from bayesdrill.basics.files import printable
from bayesdrill.platforms.lti import Member, Score
from bayesdrill.web.classroom.listening import is_safe_address

SCORES: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
ROSTERS = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

_IN_THE_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_PATIENCE_SECONDS = 10
_SECONDS_TO_SPARE = 30  # of a token's life
_LONGEST_FACT = 200


class Calls(requests.Session):
    """No call waits for ever, and none goes out unencrypted, wherever the LMS points it."""

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        if not is_safe_address(request.url or ""):
            raise requests.ConnectionError(f"{request.url} is no https address")
        return super().send(request, **{**options, "timeout": _PATIENCE_SECONDS})


class Services(ServiceConnector):
    """One LMS's services, with its access tokens kept for as long as they last."""

    def __init__(self, registration: Registration) -> None:
        super().__init__(registration, Calls())
        self._tokens: dict[str, tuple[str, float]] = {}

    def students(self, roster: str) -> list[Member]:
        people = NamesRolesProvisioningService(self, {"context_memberships_url": roster}).get_members()
        active = [person for person in people if person.get("status", "Active") == "Active"]
        students = [person for person in active if role_among(person.get("roles", ())) == "student"]
        return [member_of(person["user_id"], person, person.get("lis_person_sourcedid")) for person in students]

    def send(self, column: str, user: str, score: Score) -> None:
        grade = Grade().set_user_id(user).set_timestamp(datetime.now(UTC).isoformat(timespec="milliseconds"))
        if score.points is None or not score.out_of:
            grade.set_activity_progress("Submitted").set_grading_progress("PendingManual")
        else:
            grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")
            grade.set_score_given(float(score.points)).set_score_maximum(float(score.out_of))
        AssignmentsGradesService(self, {"scope": [SCORES], "lineitem": column}).put_grade(grade)

    # The library leaves these two to its users.

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, expires = self._tokens.get(scope_key, (None, 0))
        return token if time.monotonic() < expires else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.monotonic() + float(expires_in) - _SECONDS_TO_SPARE


def role_among(roles: Iterable[str]) -> str | None:
    """In this course. To teach elsewhere in the institution, or to administer it, is no role here."""
    in_the_course = {role.removeprefix(f"{_IN_THE_COURSE}#") for role in roles}
    if "Instructor" in in_the_course:
        return "instructor"
    return "student" if "Learner" in in_the_course else None


def member_of(user: object, person: Mapping[str, Any], student_id: object) -> Member:
    name, email, student_id = map(_fact, (person.get("name"), person.get("email"), student_id))
    return Member(user=str(user), name=name, email=email, student_id=student_id)


def _fact(told: object) -> str:
    text = printable(" ".join(str(told or "").split()))[:_LONGEST_FACT]
    return "" if text.startswith("$") else text  # a variable that the LMS did not fill in
