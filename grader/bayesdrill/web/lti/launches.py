"""What a launch says, and which run it leads to. A course reaches only the runs whose codes were given in it."""

from collections.abc import Iterable, Mapping, Sequence
from hmac import compare_digest
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.platforms.lti import Member, Placement
from bayesdrill.rounds.serving.served import ServedRun
from bayesdrill.web.lti.logins import LaunchError
from bayesdrill.web.lti.services import SCORES, member_of, role_among
from bayesdrill.web.lti.tool import Platform

_CORE = "https://purl.imsglobal.org/spec/lti/claim/"
_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
_DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"


class Launch(Struct, frozen=True, kw_only=True):
    role: str | None
    account: str
    member: Member
    deployment: str
    course_title: str
    placement: Placement
    place: str  # the key of the activity that was opened
    run: str  # the one that the activity names
    deep_linking: dict[str, Any] | None  # where the LMS asks for an assignment to be chosen


def launch_of(platform: Platform, claims: Mapping[str, Any]) -> Launch:
    def claim(name: str) -> Mapping[str, Any]:
        return claims.get(name) or {}

    kind, context = claims[f"{_CORE}message_type"], claim(f"{_CORE}context")
    if kind not in ("LtiResourceLinkRequest", "LtiDeepLinkingRequest"):
        raise LaunchError(f"this tool takes no {kind}")
    if not context.get("id"):
        raise LaunchError("this tool must be opened from a course")
    deployment = claims[f"{_CORE}deployment_id"]
    course = fingerprint(platform.key, deployment, context["id"])
    takes_grades = SCORES in claim(_GRADES).get("scope", ())
    return Launch(
        role=role_among(claims.get(f"{_CORE}roles") or ()),
        account=account_of(platform, claims["sub"]),
        member=member_of(claims["sub"], claims, claim(f"{_CORE}lis").get("person_sourcedid")),
        deployment=deployment,
        course_title=str(context.get("title") or context["id"]),
        placement=Placement(
            platform=platform.key,
            course=course,
            column=claim(_GRADES).get("lineitem") or "" if takes_grades else "",
            roster=claim(_ROSTER).get("context_memberships_url") or "",
        ),
        place=fingerprint(platform.issuer, context["id"], claim(f"{_CORE}resource_link").get("id")),
        run=str(claim(f"{_CORE}custom").get("run", "")),
        deep_linking=claims[_DEEP_LINKING] if kind == "LtiDeepLinkingRequest" else None,
    )


def account_of(platform: Platform, user: str) -> str:
    return fingerprint(platform.issuer, user)


def runs_of_the_course(launch: Launch, runs: Sequence[ServedRun]) -> list[ServedRun]:
    joined = []
    for served in runs:
        with served.mailbox() as mailbox:
            if launch.placement.course in mailbox.courses:
                joined.append(served)
    return joined


def run_of(launch: Launch, runs: Sequence[ServedRun]) -> ServedRun | None:
    """The run that the activity names, or else the one that it led to before."""
    joined = runs_of_the_course(launch, runs)
    for served in joined:
        if served.secret("run") == launch.run:
            return served
    for served in joined:
        with served.mailbox() as mailbox:
            if launch.place in mailbox.placements:
                return served
    return None


def join(launch: Launch, code: str, runs: Sequence[ServedRun]) -> ServedRun | None:
    """Let the launch's course use the run that has this code."""
    for served in runs:
        if compare_digest(code.strip().lower().encode(), served.desk_secret("code").encode()):
            with served.mailbox() as mailbox, mailbox.writing():
                mailbox.courses[launch.placement.course] = launch.course_title
            return served
    return None


def place(launch: Launch, chosen: ServedRun, runs: Sequence[ServedRun]) -> bool:
    """Give an activity to one run, so that no other writes in its column. Returns whether that is news."""
    is_news = False
    for served in runs:
        with served.mailbox() as mailbox, mailbox.writing():
            known = mailbox.placements.get(launch.place)
            if served is chosen and known != launch.placement:
                mailbox.placements[launch.place] = launch.placement
                is_news = True
            elif served is not chosen and known:
                mailbox.placements.remove([launch.place])
    return is_news


def note_members(served: ServedRun, place: str, members: Iterable[tuple[str, Member]]) -> bool:
    """For the clerk to admit, by account. Returns whether any is new to this activity."""
    is_news = False
    with served.mailbox() as mailbox, mailbox.writing():
        for account, member in members:
            known = mailbox.members.get(account) or member
            if place not in known.placements:
                mailbox.members[account] = replace(known, placements=known.placements | {place})
                is_news = True
    return is_news
