"""Sending the clerk on a round of each served run whenever it has something new."""

import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event

from bayesdrill.rounds.serving.served import Chores, ServedRun

Tell = Callable[[str], None]  # says a line to the instructor

_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_BEFORE_A_RETRY = 60
_REST_FOR_EACH_SECOND_OF_WORK = 2  # so that other commands get their turn, and a rush takes few rounds
_LONGEST_REST = 30
_SECONDS_OF_STILLNESS = 6  # after a decision, so that marking at the desk is not held up by a round for each


@dataclass(kw_only=True)
class _LastRound:
    chores: Chores | None = None
    has_failed: bool = False
    said: str = ""
    has_asked_for_a_restart: bool = False
    rests_until: float = 0
    events: int = 0  # at the last look since
    last_event_at: float = 0


class Clerk:
    def __init__(self, runs: Sequence[ServedRun], scheduler: str | None, tell: Tell) -> None:
        self._last = {served: _LastRound() for served in runs}
        self._scheduler = scheduler
        self._tell = tell

    def work(self, stopping: Event) -> None:
        while not stopping.wait(_SECONDS_BETWEEN_LOOKS):
            for served, last in self._last.items():
                try:
                    self._look_at(served, last)
                except (OSError, sqlite3.Error) as error:
                    self._tell(f"{served.folder}: {error}")
                    stopping.wait(_SECONDS_BEFORE_A_RETRY)

    def _look_at(self, served: ServedRun, last: _LastRound) -> None:
        chores, started = served.chores(), time.monotonic()
        if served.needs_a_restart and not last.has_asked_for_a_restart:
            last.has_asked_for_a_restart = True
            self._tell(f"{served.folder}: an exercise was edited. No feedback or grade goes out until a restart.")
        if chores.events != last.events:
            last.events, last.last_event_at = chores.events, started
        if not _is_due(chores, last, started):
            return
        command = [sys.executable, "-P", "-X", "utf8", "-m", __package__, str(served.folder), self._scheduler or ""]
        # In a group of its own, Ctrl+C at the server lets a round come to its end.
        done = subprocess.run(command, input="", capture_output=True, encoding="utf-8", process_group=0)
        said = (done.stdout + done.stderr if done.returncode else done.stdout).strip()
        if said and not (last.has_failed and said == last.said):
            self._tell(f"{served.folder}: {said}")
        ended = time.monotonic()
        last.rests_until = ended + min(_REST_FOR_EACH_SECOND_OF_WORK * (ended - started), _LONGEST_REST)
        last.chores, last.has_failed, last.said = chores, done.returncode != 0, said
        served.update_links()


def _is_due(chores: Chores, last: _LastRound, now: float) -> bool:
    if last.chores is None:
        return True
    if last.has_failed and chores == last.chores:
        return now > last.rests_until + _SECONDS_BEFORE_A_RETRY
    if chores.newcomers:  # somebody is looking at a page that says to wait
        return True
    if now < last.rests_until:
        return False
    has_decisions = chores.events > 0 and now > last.last_event_at + _SECONDS_OF_STILLNESS
    return has_decisions or chores.post != last.chores.post or bool(chores.outdated) or last.has_failed
