"""Serving the practice pages on the loopback address."""

import logging
import webbrowser
from threading import Thread

import click
from waitress.server import create_server

from bayesdrill.basics.language import Phrase
from bayesdrill.practice.drill import Coach
from bayesdrill.web.app import LARGEST_REQUEST, create_app

_OPEN = Phrase("Practise at {url} (Ctrl+C stops).", "Pratique em {url} (Ctrl+C encerra).")


def serve(coach: Coach, port: int, *, open_browser: bool) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # One worker, so that requests never meet in a variant's state.
    server = create_server(
        create_app(coach), host="127.0.0.1", port=port, threads=1, max_request_body_size=LARGEST_REQUEST
    )
    url = f"http://127.0.0.1:{server.effective_port}/"  # type: ignore[union-attr]
    click.echo(_OPEN(coach.lang, url=url))
    if open_browser:
        Thread(target=webbrowser.open, args=[url], daemon=True).start()
    server.run()
