"""A receipt means that the hand-in is on disk: with the real command, killed, short of room, and kept waiting."""

import re
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from hashlib import sha256
from itertools import count
from random import Random
from urllib.parse import urlsplit

import pytest
import requests

from bayesdrill.course.storage.opening import open_run
from bayesdrill.intake.events import Received
from rounds import Round
from serving import due, links_of, running, soon

pytestmark = pytest.mark.slow


def hand_in(link, content):
    return requests.post(link + "hand-in", files={"files": ("work.txt", content)}, timeout=30)


def contents_in(round):
    with open_run(round.run) as run:
        received = [event for event in run.log.events if isinstance(event, Received)]
        return [run.files.get(file.sha256) for event in received for file in event.hand_in.files]


def test_every_receipt_outlasts_a_kill_under_load(tmp_path):
    round, confirmed = Round(tmp_path, students=[f"{number:03}" for number in range(8)]), []

    def keep_sending(link):
        for number in count():
            content = f"{link} {number}".encode() * 500
            try:
                if hand_in(link, content).status_code == 200:
                    confirmed.append(content)
            except requests.RequestException:
                return

    course = tmp_path / "course.toml"
    course.write_text('title = "ML"\n[[group]]\nname = "Homework"\nruns = ["run"]\nweight = 1\n', encoding="utf-8")
    with running(course) as server, ThreadPoolExecutor(8) as pool:
        pool.map(keep_sending, links_of(round.run).values())
        try:
            soon(lambda: len(confirmed) > 40)
        finally:
            server.kill()
    stored = contents_in(round)
    assert set(confirmed) <= set(stored)
    assert len(stored) == len(set(stored))


@pytest.mark.skipif(sys.platform != "linux", reason="the limit of another process is set")
def test_a_full_disk_confirms_nothing_and_the_server_goes_on_afterwards(tmp_path):
    import resource

    round = Round(tmp_path)
    with running(round.run) as server:
        link = links_of(round.run)["007"]
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (600_000, resource.RLIM_INFINITY))
        replies = {content: hand_in(link, content) for content in (bytes([letter]) * 150_000 for letter in b"abcdef")}
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
        replies[b"later"] = hand_in(link, b"later")
        server.terminate()
        said = server.stdout.read()
    assert {reply.status_code for reply in replies.values()} == {200, 507}
    assert all("NOT received" in reply.text for reply in replies.values() if not reply.ok)
    assert contents_in(round) == [content for content, reply in replies.items() if reply.ok]
    assert replies[b"later"].ok
    assert "a request failed" in said and urlsplit(link).path not in server.said + said


def test_a_command_that_holds_the_run_delays_no_student_and_marking_follows_by_itself(tmp_path):
    round = Round(tmp_path, settings=due(hours=-1) + "late_penalty = 0\nlate_days = 0")
    key = round.answers("007")
    with running(round.run), ThreadPoolExecutor(16) as pool:
        link = links_of(round.run)["007"]
        desk = re.search(r"http\S+", (round.run / "results" / "instructor.txt").read_text(encoding="utf-8"))[0]
        with open_run(round.run) as run, run.transaction():
            run.files.keep(bytes(5 << 20))  # more than SQLite holds back in memory
            at_the_desk = [pool.submit(requests.get, desk + "students", timeout=60) for _ in range(16)]
            soon(lambda: sum(visit.done() for visit in at_the_desk) == 8)
            assert requests.get(link + "sheet.html", timeout=30).ok
            assert requests.post(link + "draft", data=key, timeout=30).ok

            # The hand-in is as late as its last byte.
            address, body = urlsplit(link), b"1a=0.987"
            with socket.create_connection((address.hostname, address.port)) as slow:
                head = (
                    f"POST {address.path}hand-in HTTP/1.0\r\nHost: {address.netloc}\r\nContent-Length: {len(body)}\r\n"
                )
                slow.sendall(f"{head}Content-Type: application/x-www-form-urlencoded\r\n\r\n".encode())
                time.sleep(0.2)
                before_the_end = datetime.now(UTC)
                slow.sendall(body)
                assert b" 303 " in slow.recv(100)
            receipt = requests.get(link + "receipt-1", timeout=30).text
            assert datetime.fromisoformat(re.search(r'datetime="(.*?)"', receipt)[1]) >= before_the_end
        assert sorted(visit.result().status_code for visit in at_the_desk) == [200] * 8 + [503] * 8
        soon(lambda: "See your feedback" in requests.get(link, timeout=30).text)

        large = Random(0).randbytes(20 << 20)  # a reply that a thread cannot send at one go
        assert hand_in(link, large).ok
        assert requests.get(desk + "download", {"file": sha256(large).hexdigest()}, timeout=60).content == large


def test_the_demo_opens_its_class(tmp_path):
    with running(tmp_path, "--serve", "--students", 8, command="demo") as server:
        with_feedback, absent, desk = re.findall(r"http\S+", server.said)[:3]
        assert 'name="1a"' in requests.get(absent + "sheet.html", timeout=30).text
        assert "Simulated student 8" in requests.get(desk + "students", timeout=30).text
        soon(lambda: requests.get(with_feedback + "feedback.html", timeout=30).ok)
