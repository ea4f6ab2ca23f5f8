"""Serving pages to this machine alone, and opening a browser on them."""

import logging
import secrets
import webbrowser
from collections.abc import Callable
from threading import Thread

import click
from flask import Flask, abort, redirect
from flask.typing import ResponseReturnValue
from waitress.server import BaseWSGIServer, create_server

from bayesdrill.basics.errors import UserError

_HOST = "127.0.0.1"


def loopback_app() -> Flask:
    app = Flask(__name__, static_folder=None)
    # The names guard against a stranger's domain that is made to point at this machine.
    app.config.update(TRUSTED_HOSTS=[_HOST, "localhost"])
    return app


def serve_on_loopback(
    app: Flask,
    *,
    home: str = "/",
    port: int = 0,
    threads: int = 4,
    largest_request: int,
    announcement: Callable[[str], str],
    open_browser: bool,
) -> None:
    """Until Ctrl+C. `announcement` is given the address of `home`."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(app, host=_HOST, port=port, threads=threads, max_request_body_size=largest_request)
    except OSError as error:
        raise UserError(f"cannot listen on port {port}: {error.strerror}. Try another --port.") from error
    assert isinstance(server, BaseWSGIServer)
    origin = f"http://{_HOST}:{server.getsockname()[1]}"
    click.echo(announcement(origin + home))
    if open_browser:
        Thread(target=webbrowser.open, args=[origin + _way_in(app, home)], daemon=True).start()
    server.run()


def _way_in(app: Flask, home: str) -> str:
    """A path that leads to `home` once. Every user of the machine can read what a browser was started with."""
    path, unused = f"/open/{secrets.token_hex(16)}", iter([home])

    @app.get(path)
    def lead_in() -> ResponseReturnValue:
        return redirect(next(unused, None) or abort(404), 303)

    return path
