"""Finding which of a student's files holds each function, by what the files say and not by their names."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from keyword import iskeyword
from pathlib import Path, PurePosixPath

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_text
from bayesdrill.coding.handout import EXAMPLES_MARK
from bayesdrill.coding.sandbox.jobs import Piece
from bayesdrill.coding.sandbox.sources import is_code, read_code

_NOISE = re.compile(r'''#.*|"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|("[^"\n]*"|'[^'\n]*')''')
_DEFINITION = re.compile(r"^(?:def +(\w+) *\(|(\w+) *= *lambda\b)(.*(?:\n(?:[ \t)].*)?(?=\n|\Z))*)", re.MULTILINE)
_END_OF_SIGNATURE = re.compile(r"\) *(?:->[^:\n]*)?:")
_UNWRITTEN = re.compile(r"|raise +NotImplementedError\b.*|pass|\.\.\.")
_TOKEN = re.compile(r"\.?\w+|\S")
_COPIED_SHARE = 0.75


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
                self.pieces += [piece for piece in pieces if f"\n{EXAMPLES_MARK} = " not in piece.text]
        self._texts: dict[str, str] = {}
        for piece in self.pieces:
            self._texts[piece.file] = f"{self._texts.get(piece.file, '')}{piece.text}\n"
        self._written = {file: _written(text) for file, text in self._texts.items()}

    def homes(self, functions: Sequence[str], usual_name: str) -> dict[str, str]:
        """The file to call each function in. A function that no file mentions is left out."""
        ranked = sorted(self._texts, key=lambda file: self._rank(file, functions, usual_name), reverse=True)
        homes = {}
        for name in functions:
            imported = re.compile(rf"^from \S+ import .*\b{name}\b", re.MULTILINE)
            candidates = [file for file in ranked[:1] if imported.search(self._texts[file])]
            candidates += [file for file in ranked if name in self._written[file]]
            candidates += [file for file in ranked if re.search(rf"\b{name}\b", self._texts[file])]
            if candidates:
                homes[name] = candidates[0]
        return homes

    def defined(self, functions: Sequence[str]) -> list[str]:
        """Those that have a definition here, even one that is a stub or broken."""
        text = "\n".join(self._texts.values())
        return [name for name in functions if re.search(rf"^(def +{name}\b|{name} *= *lambda)", text, re.MULTILINE)]

    def written(self) -> set[str]:
        """The functions that are more than stubs."""
        return {name for functions in self._written.values() for name in functions}

    def called_by(self, home: str, name: str) -> set[str]:
        """The names that a function mentions, itself or through other functions of the student's."""
        written = {
            key: source for each in (*self._written.values(), self._written[home]) for key, source in each.items()
        }
        names = {name}
        while more := {word for each in names for word in re.findall(r"\w+", written.get(each, ""))} - names:
            names |= more
        return names

    def rivals(self, home: str, name: str, functions: Sequence[str], usual_name: str, *, failed: bool) -> list[str]:
        """Other files with as good a claim to be the answer, and another version of this function.

        When it `failed`, having the starter's name is no better claim: that file may be the draft.
        """
        weighed = slice(1 if failed else None)
        mine = self._written[home].get(name)
        return [
            file
            for file, written in self._written.items()
            if mine
            and file != home
            and _shape(written.get(name, mine)) != _shape(mine)
            and self._rank(file, functions, usual_name)[weighed] >= self._rank(home, functions, usual_name)[weighed]
        ]

    def copies(self, solution: Path, homes: Mapping[str, str]) -> bool:
        model = _model_shapes(solution)
        same = [
            shape
            for name, shape in model.items()
            if name in homes and _shape(self._written[homes[name]].get(name, "")) == shape
        ]
        return bool(same) and sum(map(len, same)) >= _COPIED_SHARE * sum(len(model[name]) for name in model)

    def _rank(self, file: str, functions: Sequence[str], usual_name: str) -> tuple[int, bool]:
        named_as_usual = PurePosixPath(file).stem == PurePosixPath(usual_name).stem
        return len(self._written[file].keys() & set(functions)), named_as_usual


def _written(text: str) -> dict[str, str]:
    """The body of each top-level function that is more than a stub. The last such definition counts."""
    found = _DEFINITION.findall(_NOISE.sub(lambda noise: noise[1] or "", text))
    bodies = [(name or other, _END_OF_SIGNATURE.split(rest, 1)[-1].strip()) for name, other, rest in found]
    return {name: body for name, body in bodies if not _UNWRITTEN.fullmatch(body)}


def _shape(body: str) -> tuple[str, ...]:
    """A function's body, with each name replaced by its order of appearance."""
    names: dict[str, str] = {}
    return tuple(
        names.setdefault(token, f"${len(names)}") if token.isidentifier() and not iskeyword(token) else token
        for token in _TOKEN.findall(body.replace("'", '"'))
    )


@cache
def _model_shapes(solution: Path) -> dict[str, tuple[str, ...]]:
    written = _written(read_text(solution)) if solution.is_file() else {}
    return {name: _shape(source) for name, source in written.items() if not name.startswith("_")}
