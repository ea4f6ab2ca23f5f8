"""A process loads an instructor's own exercise once. One that stays open must not go on with it after an edit."""

from pathlib import Path

from bayesdrill.basics.language import Phrase
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.course.storage.opening import open_run
from bayesdrill.course.storage.run import Run

START_AGAIN = Phrase(
    "an exercise has been edited since this was started. Stop it, and start it again.",
    "um exercício foi editado desde que isto foi iniciado. Encerre e inicie de novo.",
)


class LoadedExercises:
    """A run's own exercises, as they were when a desk or a server started."""

    def __init__(self, folder: Path) -> None:
        with open_run(folder) as run:
            self._at_the_start = fingerprint(run.own_exercises())

    def are_outdated_in(self, run: Run) -> bool:
        return fingerprint(run.own_exercises()) != self._at_the_start
