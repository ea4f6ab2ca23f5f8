"""From an LMS's request to log in, to a launch that is known to be genuine, fresh, and for this very browser."""

import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from hmac import compare_digest
from threading import Lock
from typing import Any, Self
from urllib.parse import urlencode

from itsdangerous import BadData, URLSafeTimedSerializer
from pylti1p3.contrib.flask.message_launch import FlaskMessageLaunch
from pylti1p3.contrib.flask.request import FlaskRequest
from pylti1p3.exception import LtiException, LtiKeyException, ToolConfException
from pylti1p3.registration import TKeySet

from bayesdrill.course.sheet import keyed_hash
from bayesdrill.web.lti.services import Calls
from bayesdrill.web.lti.tool import Platform, Tool

LOGIN_SECONDS = 600
_KEYS_LAST_SECONDS = 3600
SECONDS_BETWEEN_FETCHES = 1  # of keys that are fetched again because a token names an unknown one


class LaunchError(Exception):
    """Why a launch is refused, for whoever administers the LMS."""


class Logins:
    """A login's state is signed, so only those that have ended take up memory."""

    def __init__(self, tool: Tool) -> None:
        self._tool = tool
        self._secret = secrets.token_hex(32)  # with a restart, all earlier logins lapse, and so cannot be replayed
        self._signer = URLSafeTimedSerializer(self._secret, salt="state")
        self._ended: dict[str, float] = {}
        self._keys: dict[str, tuple[TKeySet, float]] = {}
        self._lock = Lock()

    def begin(self, asked: Mapping[str, str]) -> tuple[str, str]:
        """A new state, and where the browser is to take it."""
        issuer, client_id = asked.get("iss", ""), asked.get("client_id")
        platforms = [it for it in self._tool.platforms().values() if it.issuer == issuer]
        platforms = [it for it in platforms if client_id in (None, it.client_id)]
        if len(platforms) != 1:
            raise LaunchError(f"platforms.toml has no single entry for the issuer {issuer!r}, client {client_id!r}")
        platform = platforms[0]
        state = self._signer.dumps([platform.key, secrets.token_hex(8), asked.get("lti_storage_target", "")[:100]])
        query = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": platform.client_id,
            "redirect_uri": self._tool.launch_url,
            "state": state,
            "nonce": self._derived("nonce", state),
        }
        query |= {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
        return state, f"{platform.login_url}{'&' if '?' in platform.login_url else '?'}{urlencode(query)}"

    def proof_of(self, state: str) -> str:
        """It is left with the browser that began the login, and never passes through the LMS's redirects."""
        return self._derived("proof", state)

    def place_of(self, state: str) -> str:
        """The name under which a browser keeps the proof."""
        return f"lti-{self._derived('place', state)[:16]}"

    def begun_with(self, state: str) -> tuple[Platform, str]:
        """The LMS, and the frame in which it offers to keep things for a tool, if it does."""
        try:
            key, _, storage_frame = self._signer.loads(state, max_age=LOGIN_SECONDS)
            return self._tool.platforms()[key], storage_frame
        except (BadData, KeyError):
            raise LaunchError("the state is unknown, or has expired") from None

    def finish(self, state: str, proof: str) -> tuple[Platform, Mapping[str, Any]]:
        """The claims of the request's token."""
        platform, _ = self.begun_with(state)
        if not compare_digest(proof.encode(), self.proof_of(state).encode()):
            raise LaunchError("this browser did not begin this login")
        claims = self._claims(platform)
        if claims.get("nonce") != self._derived("nonce", state):
            raise LaunchError("the token was made for another login")
        if claims.get("azp", platform.client_id) != platform.client_id:
            raise LaunchError("the token was made for another tool")
        self._end(state)
        return platform, claims

    def _claims(self, platform: Platform) -> Mapping[str, Any]:
        try:
            with suppress(LtiKeyException):  # the LMS may have changed its key
                return _Launch(self._tool, platform, self._keys, _KEYS_LAST_SECONDS).validate().get_launch_data()
            return _Launch(self._tool, platform, self._keys, SECONDS_BETWEEN_FETCHES).validate().get_launch_data()
        except (LtiException, ToolConfException) as error:
            raise LaunchError(str(error)[:300]) from error
        except (AttributeError, KeyError, TypeError) as error:  # the library reads claims before it checks them
            raise LaunchError("the token, or the LMS's set of keys, is malformed") from error

    def _end(self, state: str) -> None:
        now = time.monotonic()
        with self._lock:
            self._ended = {it: ended for it, ended in self._ended.items() if now - ended <= LOGIN_SECONDS + 1}
            if state in self._ended:
                raise LaunchError("this token has been used")
            self._ended[state] = now

    def _derived(self, purpose: str, state: str) -> str:
        return keyed_hash(self._secret, purpose, state).hex()


class _Launch(FlaskMessageLaunch):
    """The library checks signature, issuer, audience, expiry, deployment and message.

    It would check state and nonce by cookies, and takes a nonce twice, so `Logins` checks those.
    """

    def __init__(self, tool: Tool, platform: Platform, keys: dict[str, tuple[TKeySet, float]], oldest: int) -> None:
        super().__init__(FlaskRequest(session={}), tool.settings_for(platform), requests_session=Calls())  # type: ignore[no-untyped-call]
        # An LMS's clock may be a little ahead of ours.
        self.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "require": ["exp", "sub"]})
        self._known_keys = keys
        self._oldest = oldest

    def validate_state(self) -> Self:
        return self

    def validate_nonce(self) -> Self:
        return self

    def fetch_public_key(self, key_set_url: str) -> TKeySet:
        known = self._known_keys.get(key_set_url)
        if known and time.monotonic() - known[1] < self._oldest:
            return known[0]
        keys = super().fetch_public_key(key_set_url)
        if "keys" in keys:
            self._known_keys[key_set_url] = keys, time.monotonic()
        return keys
