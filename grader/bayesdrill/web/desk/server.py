"""`review --web`: the desk on the loopback address, behind an address that nobody can guess."""

import hmac
import logging
import secrets
import signal
import sys
import webbrowser
from pathlib import Path
from threading import Thread

import click
from flask import Flask, abort, request
from waitress.server import create_server

from bayesdrill.basics.language import Phrase
from bayesdrill.rounds.sitting import Sitting
from bayesdrill.web.desk.blueprint import LARGEST_FORM, desk_blueprint

_OPEN = Phrase(
    "The desk is at {url}\nWhoever has this address on this machine sees the keys. Ctrl+C stops.",
    "A mesa de correção está em {url}\nQuem tiver este endereço nesta máquina vê os gabaritos. Ctrl+C encerra.",
)


def create_app(sitting: Sitting, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    # The names guard against a stranger's domain that is made to point at this machine.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"])

    @app.before_request
    def require_the_secret() -> None:
        given = (request.view_args or {}).get("secret", "")
        if request.view_args and not hmac.compare_digest(given.encode(), secret.encode()):
            abort(404)

    app.register_blueprint(desk_blueprint(sitting), url_prefix="/<secret>")
    return app


def serve(folder: Path, port: int, *, open_browser: bool) -> None:
    """Until it is stopped. Then it writes the class's files."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
    sitting, secret = Sitting(folder), secrets.token_hex(16)
    try:
        with sitting.visit() as at_hand:
            lang = at_hand.run.assignment.language
            at_hand.files_are_stale = True  # the last sitting may have been killed before it wrote them
        app = create_app(sitting, secret)
        server = create_server(app, host="127.0.0.1", port=port, threads=4, max_request_body_size=4 * LARGEST_FORM)
        url = f"http://127.0.0.1:{server.effective_port}/{secret}/"  # type: ignore[union-attr]
        click.echo(_OPEN(lang, url=url))
        if open_browser:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.run()
    finally:
        sitting.close()
