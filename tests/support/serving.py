"""A served round: through Flask's test client, or as the command in a process of its own."""

import csv
import io
import logging
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from threading import Thread

from werkzeug.serving import make_server

from bayesdrill.rounds.serving.clerk import do_round
from bayesdrill.rounds.serving.served import ServedRun
from bayesdrill.web.classroom.access import Access
from bayesdrill.web.classroom.app import create_app
from bayesdrill.web.classroom.listening import ARRIVAL
from rounds import Round

URL = "http://localhost/"


def from_now(**span):
    return datetime.now(UTC).replace(microsecond=0) + timedelta(**span)


def due(**span):
    return f'time_zone = "UTC"\ndeadline = {from_now(**span):%Y-%m-%d %H:%M:%S}\n'


def links_of(run):
    with (run / "results" / "links.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row["link"] for row in csv.DictReader(file)}


class Served(Round):
    """The clerk's rounds are made by hand, with `mark`."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.told = []
        self.served = ServedRun(self.run)
        self.served.note_serving(URL)
        self.served.write_links()
        self.client = create_app(Access([self.served]), URL, self.told.append).test_client()

    def link(self, student):
        return links_of(self.run)[student]

    def get(self, student, page=""):
        return self.client.get(self.link(student) + page)

    def post(self, student, action, fields=(), *, files=(), at=None, **options):
        data = dict(fields) | ({"files": [(io.BytesIO(it), name) for name, it in files]} if files else {})
        arrival = {ARRIVAL: at} if at else {}
        return self.client.post(self.link(student) + action, data=data, environ_overrides=arrival, **options)

    def send(self, student, answers=None, **options):
        """Hand in; with the key unless `answers` are given."""
        reply = self.post(student, "hand-in", self.answers(student) if answers is None else answers, **options)
        assert reply.status_code == 303, reply.text
        return self.get(student, reply.location)

    def mark(self):
        return list(do_round(self.run))


@contextmanager
def running(*arguments, command="serve", **options):
    """The process, once it listens. What it had said by then is its `said`."""
    words = [sys.executable, "-m", "bayesdrill", command, *map(str, arguments)]
    words += [] if "--port" in words else ["--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options) as process:
        try:
            process.said = ""
            while "Serving at" not in process.said:
                line = process.stdout.readline()
                assert line, process.said
                process.said += line
            yield process
        finally:
            process.terminate()


def soon(condition, seconds=90):
    """What the condition gives, once that is true."""
    end = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < end
        time.sleep(0.1)
    return outcome


@contextmanager
def listening(app_for):
    """An application on a free port of this process, under a name that is another site than 127.0.0.1."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, None, threaded=True)
    url = f"http://localhost:{server.port}/"
    server.app = app_for(url)
    Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield url
    finally:
        server.shutdown()
        server.server_close()
