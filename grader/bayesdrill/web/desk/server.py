"""`review --web`: the desk on the loopback address, behind an address that nobody can guess."""

import hmac
import secrets
import signal
import sys
from pathlib import Path

from flask import Flask, abort, request
from werkzeug.exceptions import HTTPException

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.rounds.sitting import Sitting
from bayesdrill.web.desk.blueprint import LARGEST_FORM, desk_blueprint, refusal_page
from bayesdrill.web.languages import browsers_language
from bayesdrill.web.loopback import loopback_app, serve_on_loopback

_OPEN = Phrase(
    "The desk is at {url}\nWhoever has this address on this machine sees the keys. Ctrl+C stops.",
    "A mesa de correção está em {url}\nQuem tiver este endereço nesta máquina vê os gabaritos. Ctrl+C encerra.",
)


def create_app(sitting: Sitting, secret: str) -> Flask:
    app = loopback_app()

    @app.before_request
    def require_the_secret() -> None:
        given = (request.view_args or {}).get("secret", "")
        if request.view_args and not hmac.compare_digest(given.encode(), secret.encode()):
            abort(404)

    app.register_error_handler(HTTPException, lambda error: refusal_page(error, browsers_language()))
    app.register_blueprint(desk_blueprint(sitting), url_prefix="/<secret>")
    return app


def serve(folder: Path, port: int, *, open_browser: bool, lang: Lang | None = None) -> None:
    """Until it is stopped. Then it writes the class's files."""
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
    sitting, secret = Sitting(folder, lang=lang), secrets.token_hex(16)
    try:
        with sitting.visit() as at_hand:
            spoken = at_hand.run.review_language
            at_hand.files_are_stale = True  # the last sitting may have been killed before it wrote them
        serve_on_loopback(
            create_app(sitting, secret),
            home=f"/{secret}/",
            port=port,
            largest_request=4 * LARGEST_FORM,  # up to this, the refusal is a page of ours
            announcement=lambda url: _OPEN(spoken, url=url),
            open_browser=open_browser,
        )
    finally:
        sitting.close()
