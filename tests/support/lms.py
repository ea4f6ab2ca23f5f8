"""A small LMS on loopback. Its tokens are made, and the tool's are checked, by an independent library."""

import logging
from contextlib import contextmanager
from functools import cache
from html import escape
from threading import Thread

from flask import Flask, abort, request
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from pylti1p3.dynamic_registration import generate_key_pair
from werkzeug.serving import make_server

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
# LTI's own storage for tools: the page that holds the frame keeps what it is given.
_KEEPS_DATA = """<script>const kept = {};
addEventListener("message", ({data, source, origin}) => {
  if (data.subject === "lti.put_data") kept[origin + data.key] = data.value;
  source.postMessage({...data, subject: data.subject + ".response", value: kept[origin + data.key]}, origin);
});</script>"""


@cache
def key_pair(name):
    return generate_key_pair(2048)


class _Settings(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **_):
        return self._registration


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Asked(Request):
    def build_metadata(self, query):
        return {"get_data": query}


class _Message(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Lms:
    def __init__(self, url, tool_url):
        self.url, self.tool_url = url, tool_url
        self.people = []  # its roster
        self.scores = []  # all that it took
        self.refuses = set()  # the users whose grades it does not take
        self.opened = {}  # what the launch in its frame is to say
        self.registration = (
            Registration()
            .set_iss(url)
            .set_client_id("tool")
            .set_deployment_id("1")
            .set_oidc_login_url(f"{tool_url}lti/login")
            .set_launch_url(f"{tool_url}lti/launch")
            .set_deeplink_launch_url(f"{tool_url}lti/launch")
            .set_tool_key_set_url(f"{tool_url}lti/keys")
        )
        self.use_key("first")
        self.settings = _Settings(registration=self.registration)

    def use_key(self, name):
        private, public = key_pair(name)
        self.registration.set_platform_private_key(private).set_platform_public_key(public)

    def login_url(self):
        login = _Login(None, self.settings)
        login.set_lti_message_hint("hint")
        return login.initiate_login("user")

    def message(
        self, query, user="u1", role=ROLE + "Learner", course="c1", run="", choosing=False, lasts=300, **claims
    ):
        """The form that the browser is to post to the tool."""
        message = _Message(_Asked(query), self.settings).set_id_token_expiration(lasts)
        message.set_user_data(user, [role], f"Person {user}")
        message.set_launch_context_claim(course, context_title=f"Course {course}")
        message.set_resource_link_claim("activity")
        message.set_custom_parameters_claim({"run": run})
        message.set_ags(f"{self.url}/columns", f"{self.url}/columns/{course}?type=1")
        message.set_nrps(f"{self.url}/people")
        if choosing:
            message.set_dl(f"{self.url}/chosen")
        message.set_extra_claims(claims)
        form = message.lti_launch()
        assert form.pop("launch_url") == f"{self.tool_url}lti/launch"
        return form

    def app(self):
        app = Flask(__name__)
        app.get("/keys")(self.settings.get_jwks)

        @app.get("/configuration")
        def configuration():
            return {
                "issuer": request.args.get("issuer", self.url),
                "authorization_endpoint": f"{self.url}/auth",
                "token_endpoint": f"{self.url}/token",
                "jwks_uri": f"{self.url}/keys",
                "registration_endpoint": f"{self.url}/register",
                "https://purl.imsglobal.org/spec/lti-platform-configuration": {},
            }

        @app.post("/register")
        def register():
            assert request.authorization.token == "once"
            assert request.json["redirect_uris"] == [f"{self.tool_url}lti/launch"]
            return {"client_id": "tool", "https://purl.imsglobal.org/spec/lti-tool-configuration": {"deployment_id": 1}}

        @app.post("/token")
        def token():
            return self.settings.get_access_token(request.form.to_dict())

        @app.get("/people")
        def people():
            assert self.settings.validate_token(request.authorization.token)
            return {"members": self.people}

        @app.post("/columns/<course>/scores")
        def scores(course):
            assert self.settings.validate_token(request.authorization.token, [SCORE])
            if request.json["userId"] in self.refuses:
                abort(503)
            self.scores.append(request.json | {"course": course})
            return ""

        @app.get("/course")
        def course():
            keeps_data = "keeps" in request.args
            source = self.login_url() + ("&lti_storage_target=_parent" if keeps_data else "")
            return f'{_KEEPS_DATA if keeps_data else ""}<iframe src="{escape(source)}" width=360 height=600></iframe>'

        @app.get("/auth")
        def auth():
            form = self.message(request.args.to_dict(), **self.opened)
            fields = "".join(f'<input type=hidden name={name} value="{value}">' for name, value in form.items())
            submit = "<script>document.forms[0].submit()</script>"
            return f'<form method=post action="{self.tool_url}lti/launch">{fields}</form>{submit}'

        return app


@contextmanager
def running_lms(tool_url):
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, None, threaded=True)
    lms = Lms(f"http://127.0.0.1:{server.port}", tool_url)
    server.app = lms.app()
    Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield lms
    finally:
        server.shutdown()
        server.server_close()
