"""What a student has practised: a log of first tries, one JSON object to a line."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import click
import msgspec

FORMAT_VERSION = 1
_WEIGHT_OF_THE_LATEST = 0.2


class Try(msgspec.Struct, frozen=True):
    """The first try at one part: a line of the log."""

    format: int
    at: datetime
    exercise: str
    part: str
    right: bool
    mistakes: tuple[str, ...] = ()


@dataclass
class Standing:
    """The sum of a student's first tries at an exercise or a topic."""

    tried: int = 0
    right: int = 0
    mastery: float = 0.5  # the share of right first tries, with recent ones counting most
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)  # by exercise and name


def progress_file() -> Path:
    return Path(os.environ.get("BAYESDRILL_HOME") or click.get_app_dir("bayesdrill")) / "progress.jsonl"


class Progress:
    """The log and its standings. Lines are only ever added, so two sessions at once, or a crash, lose nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.unsaved: str | None = None  # why, when the file cannot be written
        self._standings: defaultdict[str, Standing] = defaultdict(Standing)
        self._bytes_read = 0

    def standings(self) -> defaultdict[str, Standing]:
        """By exercise, with all that was logged since the last look, by this session or another."""
        with suppress(OSError), self.path.open("rb") as lines:
            if self._bytes_read > os.fstat(lines.fileno()).st_size:  # the student has started afresh
                self._standings.clear()
                self._bytes_read = 0
            lines.seek(self._bytes_read)
            for line in lines:
                with suppress(msgspec.DecodeError):  # a line that a crash cut short
                    self._count(msgspec.json.decode(line, type=Try))
            self._bytes_read = lines.tell()
        return self._standings

    def record(self, exercise: str, part: str, right: bool, mistakes: tuple[str, ...] = ()) -> None:
        attempt = Try(
            format=FORMAT_VERSION, at=datetime.now(UTC), exercise=exercise, part=part, right=right, mistakes=mistakes
        )
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(b"\n" + msgspec.json.encode(attempt))
        except OSError as error:
            self.unsaved = f"{self.path}: {error.strerror}"
            self._count(attempt)

    def over(self, exercises: Iterable[str]) -> Standing:
        """The standing on several exercises together, such as a topic's."""
        by_exercise = self.standings()
        standings = [by_exercise[exercise] for exercise in exercises]
        tried = sum(standing.tried for standing in standings)
        return Standing(
            tried=tried,
            right=sum(standing.right for standing in standings),
            mastery=sum(standing.mastery * standing.tried for standing in standings) / (tried or 1),
            mistakes=sum((standing.mistakes for standing in standings), Counter()),
        )

    def _count(self, attempt: Try) -> None:
        standing = self._standings[attempt.exercise]
        standing.tried += 1
        standing.right += attempt.right
        standing.mastery += _WEIGHT_OF_THE_LATEST * (attempt.right - standing.mastery)
        standing.mistakes.update((attempt.exercise, name) for name in attempt.mistakes)
