"""The server as an LTI tool: its key, and the LMSs that may launch it. Both lie in the folder given with --lti."""

import json
from pathlib import Path
from threading import Lock

import msgspec
from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration
from pylti1p3.tool_config.dict import ToolConfDict

from bayesdrill.basics.files import read_text, write_whole
from bayesdrill.basics.settings import TomlFile
from bayesdrill.course.sheet import keyed_hash
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.course.storage.privacy import make_private
from bayesdrill.web.classroom.listening import is_safe_address

_KEY_BITS = 2048
_OPENING = """\
# The LMSs that may launch this server. Registration adds to this file. To add one by hand, fill in:
#
# [[platform]]
# issuer = "https://moodle.example.edu"
# client_id = "..."
# deployments = ["1"]
# login_url = "https://moodle.example.edu/mod/lti/auth.php"
# token_url = "https://moodle.example.edu/mod/lti/token.php"
# keys_url = "https://moodle.example.edu/mod/lti/certs.php"
"""


class Platform(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """One registration with an LMS."""

    issuer: str
    client_id: str
    deployments: tuple[str, ...]
    login_url: str
    token_url: str
    keys_url: str
    token_audience: str = ""  # where the LMS wants another than `token_url`

    @property
    def key(self) -> str:
        return fingerprint(self.issuer, self.client_id)

    @property
    def unsafe_settings(self) -> list[str]:
        return [name for name in ("login_url", "token_url", "keys_url") if not is_safe_address(getattr(self, name))]


class _File(msgspec.Struct, forbid_unknown_fields=True):
    platform: list[Platform] = []


class Tool:
    def __init__(self, folder: Path, url: str) -> None:
        self.url = url
        self.login_url, self.launch_url, self.keys_url = (f"{url}lti/{name}" for name in ("login", "launch", "keys"))
        self.platforms_file = folder / "platforms.toml"
        self._writing = Lock()

        # A folder of its own, since whatever else lay there would become private too.
        private, public = folder / "private" / "key.pem", folder / "private" / "public.pem"
        make_private(private.parent)
        if not private.exists():
            private_key, public_key = generate_key_pair(_KEY_BITS)
            write_whole(public, public_key)
            write_whole(private, private_key)
        self._private_key, self._public_key = read_text(private), read_text(public)
        if not self.platforms_file.exists():
            write_whole(self.platforms_file, _OPENING)
        self.platforms()  # a slip in the file stops the server at its start

    @property
    def registration_word(self) -> str:
        """Whoever knows it may register an LMS."""
        return keyed_hash(self._private_key, "registration")[:16].hex()

    def public_keys(self) -> dict[str, object]:
        return {"keys": [Registration.get_jwk(self._public_key)]}

    def platforms(self) -> dict[str, Platform]:
        """By their keys, as the file has them now."""
        file = TomlFile(self.platforms_file)
        platforms = file.convert(_File).platform
        for place, platform in enumerate(platforms):
            for name in platform.unsafe_settings:
                raise file.error(f"{name} must be an https address", "platform", place, name)
        return {platform.key: platform for platform in platforms}

    def add(self, platform: Platform) -> None:
        lines = [f"{name} = {json.dumps(it, ensure_ascii=False)}" for name, it in msgspec.to_builtins(platform).items()]
        with self._writing:
            write_whole(self.platforms_file, "\n".join([read_text(self.platforms_file), "[[platform]]", *lines, ""]))

    def settings_for(self, platform: Platform) -> ToolConfDict:
        """For the library, which then takes no token from any other."""
        settings = ToolConfDict(
            {
                platform.issuer: {
                    "client_id": platform.client_id,
                    "deployment_ids": list(platform.deployments),
                    "auth_login_url": platform.login_url,
                    "auth_token_url": platform.token_url,
                    "auth_audience": platform.token_audience,
                    "key_set_url": platform.keys_url,
                }
            }
        )
        settings.set_private_key(platform.issuer, self._private_key)
        settings.set_public_key(platform.issuer, self._public_key)
        return settings

    def registration_with(self, platform: Platform) -> Registration:
        registration: Registration = self.settings_for(platform).find_registration(platform.issuer)
        return registration
