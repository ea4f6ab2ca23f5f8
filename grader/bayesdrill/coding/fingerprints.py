"""Hashes of the code that stored answers and marks rest on, which tell when they must be worked out again."""

from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

_ENGINE = Path(str(files("exactbayes")))
_CODING = Path(__file__).parent
_MARKING = _CODING.with_name("marking")


@cache
def answers_fingerprint(exercise_folder: Path) -> str:
    """Changes with any code that gives a program's expected values: the exercise's, the engine's and ours."""
    return _hash_of([*exercise_folder.glob("*.py"), *_ENGINE.glob("*.py"), *_CODING.glob("*.py")])


@cache
def code_fingerprint(exercise_folder: Path) -> str:
    """Changes with any code that a program's marks depend on: the same, and that which runs and marks it."""
    marking = [*(_CODING / "sandbox").rglob("*.py"), *_MARKING.glob("*.py")]
    return answers_fingerprint(exercise_folder) + _hash_of(marking)


def _hash_of(sources: list[Path]) -> str:
    digests = sorted(sha256(path.read_bytes()).digest() for path in sources)
    return sha256(b"".join(digests)).hexdigest()
