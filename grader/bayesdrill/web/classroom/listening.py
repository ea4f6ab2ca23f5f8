"""Listening on a port, with each request stamped as it arrives."""

import logging
import socket
from datetime import UTC, datetime
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, request
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server
from waitress.task import WSGITask

from bayesdrill.basics.errors import UserError
from bayesdrill.web.classroom.limits import LARGEST_REQUEST, THREADS

ARRIVAL = "bayesdrill.arrival"  # in a request's environment
_MOST_CONNECTIONS = 4000


def bind(host: str, port: int, url: str | None) -> tuple[socket.socket, str]:
    """A socket that does not listen yet, and the address that students are to use, which ends in a slash."""
    if url:
        _require_safe(url)
    if not is_loopback(host) and not (url or "").startswith("https://"):
        raise UserError(
            "links and answers must not cross a network unencrypted. Put an https proxy in front, and give its "
            "address, as in --url https://homework.example.edu"
        )
    bound = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        bound.bind((host, port))
    except OSError as error:
        bound.close()
        raise UserError(f"cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from error
    own = f"http://{f'[{host}]' if ':' in host else host}:{bound.getsockname()[1]}"
    return bound, (url or own).rstrip("/") + "/"


def listen(app: Flask, bound: socket.socket, url: str) -> BaseWSGIServer:
    logging.getLogger("waitress").disabled = True  # its lines hold addresses, and those are the secret
    logging.getLogger("waitress.queue").disabled = True
    server = create_server(
        app,
        sockets=[bound],
        threads=THREADS,
        url_scheme=urlsplit(url).scheme,
        url_prefix=urlsplit(url).path.rstrip("/"),
        connection_limit=_connections_allowed(),
        asyncore_use_poll=True,
        max_request_body_size=2 * LARGEST_REQUEST,  # up to this, the refusal is a page of ours
    )
    assert isinstance(server, BaseWSGIServer)
    server.channel_class = _Channel
    return server


def arrival() -> datetime:
    """Of the present request, before it waited for a thread."""
    stamp: datetime | None = request.environ.get(ARRIVAL)
    return stamp or datetime.now(UTC)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_safe_address(url: str) -> bool:
    """Whether what is sent to it is encrypted, or stays on this machine."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    host = parts.hostname or ""
    return bool(host) and (parts.scheme == "https" or (parts.scheme == "http" and is_loopback(host)))


def _require_safe(url: str) -> None:
    if not is_safe_address(url) or "?" in url or "#" in url:
        raise UserError(f"--url must be an https address, as in https://homework.example.edu, and not {url!r}")


def _connections_allowed() -> int:
    """Each may need a file for its upload besides its socket."""
    try:
        import resource
    except ImportError:  # Windows, which can wait on 512 sockets
        return 500
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * _MOST_CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * _MOST_CONNECTIONS, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    return wanted // 2


class _Request(HTTPRequestParser):
    """It has arrived with its last byte, or else a request begun in time could be finished at leisure."""

    arrival: datetime

    def received(self, data: bytes) -> int:
        self.arrival = datetime.now(UTC)
        return super().received(data)


class _Task(WSGITask):
    request: Any  # a _Request, which waitress's type stubs take for something else

    def get_environment(self) -> Any:
        environment: Any = super().get_environment()
        environment[ARRIVAL] = self.request.arrival
        return environment

    def build_response_header(self) -> bytes:
        # waitress looks at every open connection for each request, so idle ones would cost more than all else.
        self.request.headers["CONNECTION"] = "close"
        return super().build_response_header()


class _Channel(HTTPChannel):
    parser_class = _Request
    task_class = _Task

    def writable(self) -> bool:
        """A thread sends its own reply. Were the main loop to offer help meanwhile, it would spin, and starve it."""
        is_in_a_threads_hands = bool(self.requests) and self.total_outbufs_len < self.adj.outbuf_high_watermark
        return self.will_close or (not is_in_a_threads_hands and bool(super().writable()))
