"""Finding which of a student's files holds each function, by what the files say and not by their names."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from keyword import iskeyword
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_text
from bayesdrill.coding.handout import EXAMPLES_MARK
from bayesdrill.coding.sandbox.jobs import Piece
from bayesdrill.coding.sandbox.sources import is_code, read_code

_NOISE = re.compile(r'''#.*|"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|("[^"\n]*"|'[^'\n]*')''')
_DEFINITION = re.compile(r"^(?:def +(\w+) *\(|(\w+) *= *lambda\b)(.*(?:\n(?:[ \t)].*)?(?=\n|\Z))*)", re.MULTILINE)
_END_OF_SIGNATURE = re.compile(r"\) *+(?:->[^:\n]{0,300}+)?:")
_UNWRITTEN = re.compile(r"|raise +NotImplementedError\b.*|pass|\.\.\.")
_TOKEN = re.compile(r"\.?\w+|\S")
_COPIED_SHARE = 0.75


class _Claim(NamedTuple):
    """How good a claim a file has to be the student's answer. The greater is the better."""

    functions_written: int
    has_usual_name: bool


class Sources:
    """A student's code files. Those that cannot be read are in `unreadable`."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.pieces: list[Piece] = []
        self.unreadable: list[UserError] = []
        for name in sorted(filter(is_code, files)):
            try:
                pieces = read_code(name, files[name])
            except UserError as error:
                self.unreadable.append(error)
            else:
                self.pieces += [piece for piece in pieces if not _is_our_test_file(piece)]
        by_file = defaultdict(list)
        for piece in self.pieces:
            by_file[piece.file].append(f"{piece.text}\n")
        self._texts = {file: "".join(texts) for file, texts in by_file.items()}
        self._bodies = {file: _written_bodies(text) for file, text in self._texts.items()}

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", "".join(self._texts.values())))

    def homes(self, functions: Sequence[str], usual_name: str) -> dict[str, str]:
        """The file to call each function in. A function that no file mentions is left out."""
        ranked = sorted(self._texts, key=lambda file: self._claim(file, functions, usual_name), reverse=True)
        homes = {}
        for name in functions:
            if home := self._home(name, ranked):
                homes[name] = home
        return homes

    def defined(self, functions: Sequence[str]) -> list[str]:
        """Those that have a definition here, even one that is a stub or broken."""
        text = "\n".join(self._texts.values())
        return [name for name in functions if re.search(rf"^(def +{name}\b|{name} *= *lambda)", text, re.MULTILINE)]

    def written(self) -> set[str]:
        """The functions that are more than stubs."""
        return set().union(*self._bodies.values())

    def called_by(self, home: str, name: str) -> set[str]:
        """The names that a function mentions, itself or through other functions of the student's."""
        bodies: dict[str, str] = {}
        for file in (*self._bodies, home):  # the function's own file has the last word
            bodies |= self._bodies[file]
        names = {name}
        waiting = [name]
        while waiting:
            mentioned = set(re.findall(r"\w+", bodies.get(waiting.pop(), "")))
            waiting += mentioned - names
            names |= mentioned
        return names

    def rivals(self, home: str, name: str, functions: Sequence[str], usual_name: str, *, failed: bool) -> list[str]:
        """Other files with as good a claim to be the answer, and another version of this function.

        When it `failed`, any other version is a rival: that file may hold nothing but the correction.
        """
        body = self._bodies[home].get(name)
        if body is None:
            return []
        to_match = self._claim(home, functions, usual_name)
        rivals = []
        for file, bodies in self._bodies.items():
            differs = file != home and name in bodies and _shape(bodies[name]) != _shape(body)
            if differs and (failed or self._claim(file, functions, usual_name) >= to_match):
                rivals.append(file)
        return rivals

    def copies(self, solution: Path, homes: Mapping[str, str]) -> bool:
        """Whether most of the solution's code is here, function for function."""
        model = _model_shapes(solution)
        copied = 0
        for name, shape in model.items():
            if name in homes and _shape(self._bodies[homes[name]].get(name, "")) == shape:
                copied += len(shape)
        return copied > 0 and copied >= _COPIED_SHARE * sum(map(len, model.values()))

    def _home(self, name: str, ranked: list[str]) -> str | None:
        """The best file if it imports the function; or else the best that writes it, or at least mentions it."""
        if ranked and re.search(rf"^from \S+ import .*\b{name}\b", self._texts[ranked[0]], re.MULTILINE):
            return ranked[0]
        writing = (file for file in ranked if name in self._bodies[file])
        mentioning = (file for file in ranked if re.search(rf"\b{name}\b", self._texts[file]))
        return next(chain(writing, mentioning), None)

    def _claim(self, file: str, functions: Sequence[str], usual_name: str) -> _Claim:
        return _Claim(
            functions_written=len(self._bodies[file].keys() & set(functions)),
            has_usual_name=PurePosixPath(file).stem == PurePosixPath(usual_name).stem,
        )


def _is_our_test_file(piece: Piece) -> bool:
    return f"\n{EXAMPLES_MARK} = " in piece.text


def _written_bodies(text: str) -> dict[str, str]:
    """The body of each top-level function that is more than a stub. The last such definition counts."""
    code = _NOISE.sub(lambda noise: noise[1] or "", text)  # comments and docstrings go, and other strings stay
    bodies = {}
    for def_name, lambda_name, rest in _DEFINITION.findall(code):
        body = _END_OF_SIGNATURE.split(rest, 1)[-1].strip()
        if not _UNWRITTEN.fullmatch(body):
            bodies[def_name or lambda_name] = body
    return bodies


def _shape(body: str) -> tuple[str, ...]:
    """A function's body, with each name replaced by its order of appearance."""
    numbers: dict[str, int] = {}
    shape = []
    for token in _TOKEN.findall(body.replace("'", '"')):
        if token.isidentifier() and not iskeyword(token):
            shape.append(f"${numbers.setdefault(token, len(numbers))}")
        else:
            shape.append(token)
    return tuple(shape)


@cache
def _model_shapes(solution: Path) -> dict[str, tuple[str, ...]]:
    bodies = _written_bodies(read_text(solution)) if solution.is_file() else {}
    return {name: _shape(body) for name, body in bodies.items() if not name.startswith("_")}
