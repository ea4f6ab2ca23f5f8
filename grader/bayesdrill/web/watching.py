"""`show --watch`: a page on this machine that follows an exercise while it is edited."""

import secrets
import subprocess
import sys
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Flask, Response

from bayesdrill.authoring.bank import Entry
from bayesdrill.basics.errors import UserError
from bayesdrill.render.pages import asset
from bayesdrill.web.loopback import loopback_app, serve_on_loopback

_MOST_SECONDS = 60
_LARGEST_REQUEST = 1024  # it takes no form


def watch(entry: Entry, arguments: Sequence[str], *, open_browser: bool) -> None:
    """Serve until Ctrl+C. `arguments` are those of `show`."""
    token = secrets.token_urlsafe(16)  # the page may hold keys, and others may use this machine
    serve_on_loopback(
        create_app(entry, arguments, token),
        home=f"/{token}/",
        largest_request=_LARGEST_REQUEST,
        announcement=lambda url: f"Watching {entry.path} at {url} (Ctrl+C stops).",
        open_browser=open_browser,
    )


def create_app(entry: Entry, arguments: Sequence[str], token: str) -> Flask:
    app = loopback_app()
    app.get(f"/{token}/", endpoint="frame")(lambda: asset("watch.html"))
    app.get(f"/{token}/version", endpoint="version")(lambda: _version(entry))
    app.get(f"/{token}/page", endpoint="page")(lambda: _page(arguments))
    return app


def _version(entry: Entry) -> str:
    """Changes whenever a file of the exercise is saved."""
    try:
        if entry.folder == entry.path:
            files = [file for file in sorted(entry.path.rglob("*")) if "__pycache__" not in file.parts]
        else:
            files = [entry.path, *(entry.folder / picture.name for picture in entry.pictures())]
        times = [(file, file.stat().st_mtime_ns) for file in files if file.is_file()]
    except (OSError, UserError) as error:  # a file that is half written
        return str(error)
    return sha256(repr(times).encode()).hexdigest()


def _page(arguments: Sequence[str]) -> Response:
    """The exercise, or what is wrong with it. A new process loads all the author's files afresh."""
    with TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        command = [sys.executable, "-X", "utf8", "-m", "bayesdrill", "show", *arguments, "--html", str(page)]
        try:
            done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=_MOST_SECONDS)
        except subprocess.TimeoutExpired:
            return Response(f"The exercise was stopped after {_MOST_SECONDS} seconds.", mimetype="text/plain")
        if done.returncode:
            return Response(done.stderr, mimetype="text/plain")
        return Response(page.read_bytes(), mimetype="text/html")
