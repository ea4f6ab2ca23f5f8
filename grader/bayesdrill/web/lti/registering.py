"""Dynamic registration: an LMS's administrator pastes one address, and the two sides exchange all the rest."""

from typing import Any
from urllib.parse import urlsplit

import msgspec
from pylti1p3.dynamic_registration import DynamicRegistration
from pylti1p3.exception import LtiException
from requests import RequestException

from bayesdrill.web.lti.logins import LaunchError
from bayesdrill.web.lti.services import ROSTERS, SCORES, Calls
from bayesdrill.web.lti.tool import Platform, Tool

_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


def register(tool: Tool, configuration_url: str, token: str) -> Platform:
    try:
        platform: Any = _Registration(tool, configuration_url, token).register()
    except (LtiException, RequestException, AssertionError, KeyError, TypeError, msgspec.ValidationError) as error:
        raise LaunchError(f"the registration failed: {str(error)[:300]}") from error
    assert isinstance(platform, Platform)
    tool.add(platform)
    return platform


class _Registration(DynamicRegistration):
    client_name = "bayesdrill"
    description = "Exercises with each student's own numbers"

    def __init__(self, tool: Tool, configuration_url: str, token: str) -> None:
        self._tool = tool
        self._configuration_url = configuration_url
        self._token = token

    def get_request_session(self) -> Calls:
        return Calls()

    def get_openid_configuration_endpoint(self) -> str:
        return self._configuration_url

    def get_registration_token(self) -> str:
        return self._token

    def get_openid_configuration(self) -> dict[str, Any]:
        configuration = super().get_openid_configuration()
        if urlsplit(configuration["issuer"])[:2] != urlsplit(self._configuration_url)[:2]:
            raise LtiException("the configuration does not come from the issuer that it names")
        return configuration

    def get_initiate_login_uri(self) -> str:
        return self._tool.login_url

    def get_jwks_uri(self) -> str:
        return self._tool.keys_url

    def get_redirect_uris(self) -> list[str]:
        return [self._tool.launch_url]

    def get_target_link_uri(self) -> str:
        return self._tool.launch_url

    def get_domain(self) -> str:
        return urlsplit(self._tool.url).netloc

    def get_scopes(self) -> list[str]:
        return [SCORES, ROSTERS]

    def get_claims(self) -> list[str]:
        return ["iss", "sub", "name", "email"]

    def get_messages(self) -> list[dict[str, str]]:
        return [{"type": "LtiDeepLinkingRequest", "target_link_uri": self._tool.launch_url}]

    def get_logo_uri(self) -> str:
        return ""

    def lti_registration_data(self) -> dict[str, Any]:
        return {name: value for name, value in super().lti_registration_data().items() if value}

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> Platform:
        deployment = openid_registration[_TOOL].get("deployment_id")
        settings = {
            "issuer": openid_configuration["issuer"],
            "client_id": openid_registration["client_id"],
            "deployments": [str(deployment)] if deployment else [],
            "login_url": openid_configuration["authorization_endpoint"],
            "token_url": openid_configuration["token_endpoint"],
            "keys_url": openid_configuration["jwks_uri"],
        }
        platform = msgspec.convert(settings, Platform)
        if platform.unsafe_settings:
            raise LtiException(f"the LMS's {platform.unsafe_settings[0]} is no https address")
        return platform
