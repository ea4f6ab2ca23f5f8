"""The addresses that an LMS calls, or sends a browser to."""

import secrets
from collections.abc import Sequence
from hmac import compare_digest
from typing import Any
from urllib.parse import urlsplit

import msgspec
from flask import Blueprint, Response, abort, g, make_response, redirect, request
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeTimedSerializer
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE, printable
from bayesdrill.basics.language import Phrase
from bayesdrill.render.pages import render_page
from bayesdrill.rounds.serving.background import Tell
from bayesdrill.rounds.serving.served import ServedRun
from bayesdrill.web.classroom.access import new_pass
from bayesdrill.web.classroom.app import is_from_this_site, language, refuse_other_sites
from bayesdrill.web.classroom.instructor import desk_path
from bayesdrill.web.classroom.refusals import Refusal
from bayesdrill.web.lti import launches
from bayesdrill.web.lti.courier import Courier
from bayesdrill.web.lti.launches import Launch
from bayesdrill.web.lti.logins import LOGIN_SECONDS, LaunchError, Logins
from bayesdrill.web.lti.registering import register
from bayesdrill.web.lti.tool import Tool

_CHOOSING_SECONDS = 3600
_NO_ROLE = Phrase(
    "This is for the course's students and instructors.", "Isto é para os estudantes e os professores do curso."
)
_NOT_SET_UP = Phrase(
    "Your instructor has not set this assignment up yet.", "O professor ainda não configurou esta tarefa."
)


def lti_pages(tool: Tool, runs: Sequence[ServedRun], courier: Courier, tell: Tell) -> Blueprint:
    pages, blueprint = _Pages(tool, runs, courier, tell), Blueprint("lti", __name__, url_prefix="/lti")
    blueprint.before_request(_as_a_tool)
    blueprint.get("/keys")(tool.public_keys)
    blueprint.get("/register/<word>")(pages.register)
    blueprint.route("/login", methods=["GET", "POST"])(pages.login)
    blueprint.post("/launch")(pages.launch)
    blueprint.post("/choose")(pages.choose)
    blueprint.register_error_handler(LaunchError, _refused)
    blueprint.register_error_handler(UserError, pages.broken_settings)
    return blueprint


class _Pages:
    def __init__(self, tool: Tool, runs: Sequence[ServedRun], courier: Courier, tell: Tell) -> None:
        self._tool = tool
        self._runs = runs
        self._courier = courier
        self._tell = tell
        self._logins = Logins(tool)
        self._tickets = URLSafeTimedSerializer(secrets.token_hex(32))  # carry an instructor's launch through a form

    def register(self, word: str) -> str:
        if not compare_digest(word.encode(), self._tool.registration_word.encode()):
            abort(404)
        if "openid_configuration" not in request.args:
            raise LaunchError("paste this address into the LMS, where it adds an LTI Advantage tool")
        platform = register(
            self._tool, request.args["openid_configuration"], request.args.get("registration_token", "")
        )
        self._tell(printable(f"{platform.issuer} has registered, in {self._tool.platforms_file}"))
        return _page("registered")

    def login(self) -> Response:
        state, onward = self._logins.begin(request.values)
        proof = self._logins.proof_of(state)
        again = {name: value for name, value in request.values.items() if name != "lti_storage_target"}
        response = make_response(
            _page("login", login=self._login(state) | {"proof": proof, "onward": onward}, again=again)
        )
        response.set_cookie(
            self._logins.place_of(state),
            proof,
            max_age=LOGIN_SECONDS,
            path=urlsplit(self._tool.url).path + "lti/",
            samesite="None",
            partitioned=True,  # such a cookie is allowed in a frame even where others are blocked
        )
        return response

    def launch(self) -> ResponseReturnValue:
        state = request.form.get("state", "")
        proof = request.cookies.get(self._logins.place_of(state))
        if "error" in request.form:
            raise LaunchError(f"the LMS answered {request.form['error'][:100]}")
        # Whoever began a login knows its proof, so one that another site posts proves nothing.
        if proof is None and "proof" in request.form and request.origin and is_from_this_site():
            proof = request.form["proof"]
        if proof is None:
            return _page("launch", login=self._login(state), token=request.form.get("id_token", ""), state=state)

        launch = launches.launch_of(*self._logins.finish(state, proof))
        if launch.role is None or (launch.deep_linking and launch.role != "instructor"):
            raise Refusal(403, _NO_ROLE(language()), language())
        served = None if launch.deep_linking else launches.run_of(launch, self._runs)
        if served:
            return self._enter(launch, served)
        if launch.role == "instructor":
            return self._choices(launch)
        raise Refusal(403, _NOT_SET_UP(language()), language())

    def choose(self) -> ResponseReturnValue:
        refuse_other_sites()
        try:
            ticket = self._tickets.loads(request.form.get("ticket", ""), max_age=_CHOOSING_SECONDS)
        except BadData:
            raise LaunchError("this page has expired") from None
        launch = msgspec.json.decode(ticket, type=Launch)
        joined = {served.secret("run"): served for served in launches.runs_of_the_course(launch, self._runs)}
        served = joined.get(request.form.get("run", "")) or launches.join(
            launch, request.form.get("code", ""), self._runs
        )
        if served is None:
            return self._choices(launch, wrong_code=True), 400
        return self._deep_link(launch, served) if launch.deep_linking else self._enter(launch, served)

    def broken_settings(self, error: UserError) -> ResponseReturnValue:
        self._tell(str(error))
        return _refused(LaunchError("the server's platforms.toml cannot be read"))

    def _login(self, state: str) -> dict[str, str]:
        """What a page needs in order to keep a proof, or to find it again."""
        platform, frame = self._logins.begun_with(state)
        lms = urlsplit(platform.login_url)
        return {"place": self._logins.place_of(state), "frame": frame, "origin": f"{lms.scheme}://{lms.netloc}"}

    def _choices(self, launch: Launch, *, wrong_code: bool = False) -> str:
        joined = launches.runs_of_the_course(launch, self._runs)
        return _page(
            "choose",
            course=launch.course_title,
            titles={served.secret("run"): served.assignment.title for served in joined},
            ticket=self._tickets.dumps(msgspec.json.encode(launch).decode()),
            wrong_code=wrong_code,
        )

    def _deep_link(self, launch: Launch, served: ServedRun) -> str:
        assignment = served.assignment
        settings: Any = launch.deep_linking
        back = str(settings.get("deep_link_return_url"))
        if not back.startswith(("https://", "http://")):
            raise LaunchError("the LMS gave no address to return to")
        points = sum(slot.points for slot in assignment.slots)
        link = DeepLinkResource().set_title(assignment.title).set_url(self._tool.launch_url)
        link.set_custom_params({"run": served.secret("run")})
        if points:
            link.set_lineitem(LineItem().set_score_maximum(points).set_label(assignment.title))
        registration = self._tool.registration_with(self._tool.platforms()[launch.placement.platform])
        return _page(
            "chosen", back=back, token=DeepLink(registration, launch.deployment, settings).get_response_jwt([link])
        )

    def _enter(self, launch: Launch, served: ServedRun) -> ResponseReturnValue:
        is_new_place = launches.place(launch, served, self._runs)
        if is_new_place and not launch.placement.column:
            self._tell(printable(f"{served.folder}: the activity in {launch.course_title} takes no grades"))
        if is_new_place or launch.role == "instructor":
            self._courier.fetch_roster(served, launch.place)
        if launch.role == "instructor":
            return redirect(self._tool.url + desk_path(served, new_pass(served, "instructor", launch.account)), 303)
        self._courier.meet_the_class(served, launch)
        if launches.note_members(served, launch.place, [(launch.account, launch.member)]):
            self._courier.look_again(served)
        return redirect(f"{self._tool.url}{new_pass(served, 'student', launch.account)}/", 303)


def _as_a_tool() -> None:
    g.may_be_framed = True
    request.max_content_length = MEGABYTE


def _refused(error: LaunchError) -> ResponseReturnValue:
    return _page("refused", cause=str(error)), 400


def _page(name: str, **context: Any) -> str:
    return render_page(f"lti/{name}.html.j2", language(), **context)
