"""A student's own check: the public examples, run as the grader would run them. It needs no key and tells none."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple, Self

from bayesdrill.authoring.bank import built_in
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import MEGABYTE, read_bytes, read_text
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.handout import EXAMPLES_FORMAT, EXAMPLES_MARK, public_examples
from bayesdrill.coding.judging import UNWRITTEN, failures, is_unwritten, unwritten
from bayesdrill.coding.messages import cause, comparison
from bayesdrill.coding.program import Program
from bayesdrill.coding.sandbox.jobs import SandboxError
from bayesdrill.coding.sandbox.machine import run_job
from bayesdrill.coding.sandbox.sources import is_code
from bayesdrill.coding.sources import Sources
from bayesdrill.coding.trial import job_for
from bayesdrill.coding.values import Case, unpack

_LARGEST_FILE = 50 * MEGABYTE  # a notebook, with its pictures
_EMBEDDED = re.compile(rf"^{EXAMPLES_MARK} = r'''(.*?)'''", re.MULTILINE | re.DOTALL)
_PASSED = Phrase("{passed} of {count} examples pass.", "{passed} de {count} exemplos passam.")
_NO_EXAMPLES = Phrase("It has no public example, so it was not run.", "Não há exemplo público; não foi executada.")
_NOT_COVERED = Phrase(
    "Only the public examples were run. Your mark comes from hidden cases, with other numbers, other sizes and every "
    "special case that the statement mentions. Passing here does not mean passing those.",
    "Só os exemplos públicos foram executados. A nota vem de casos ocultos, com outros números, outros tamanhos e "
    "todos os casos especiais que o enunciado menciona. Passar aqui não garante passar neles.",
)
_UNKNOWN = Phrase(
    "this file defines no function of an exercise. Keep the names of the starter file, and its test file beside it.",
    "este arquivo não define nenhuma função de um exercício. Mantenha os nomes do arquivo inicial, e o arquivo de "
    "testes ao lado dele.",
)


class Checked(NamedTuple):
    passed: bool
    text: str


class Examples:
    """The public cases of one exercise."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        if stored["format"] > EXAMPLES_FORMAT:
            raise UserError("these examples come from a newer bayesdrill: upgrade to run them")
        self.file: str = stored["file"]
        self.lang: Lang = stored["lang"]
        self.cases = {name: [Case(*case) for case in cases] for name, cases in stored["cases"].items()}
        self.not_covered = _NOT_COVERED(self.lang)
        self._stored = stored

    @classmethod
    def read(cls, text: str) -> Self:
        return cls(unpack(text))

    def run_in(self, folder: Path) -> dict[str, Checked]:
        """On whichever files of the folder the grader would choose."""
        sources = _sources_in(folder)
        return self.run(sources, sources.homes(list(self.cases), self.file))

    def run(self, sources: Sources, homes: Mapping[str, str]) -> dict[str, Checked]:
        job = job_for(sources, homes, self.cases, self._stored["cpu_seconds"], self._stored["allowed"], unconfined=True)
        try:
            reported = dict(zip(homes, run_job(job).outcomes, strict=True))
        except SandboxError as error:
            raise UserError(str(error)) from error
        checked = {}
        for name, cases in self.cases.items():
            if not cases:
                checked[name] = Checked(True, _NO_EXAMPLES(self.lang))
            elif name not in reported:
                checked[name] = Checked(False, UNWRITTEN(self.lang))
            elif is_unwritten(reported[name]):
                checked[name] = Checked(False, unwritten(reported[name][0], self.lang))
            else:
                failed = failures(cases, outcomes := reported[name])
                lines = [_PASSED(self.lang, passed=len(cases) - len(failed), count=len(cases))]
                for place in failed[:1]:
                    lines += [
                        cause(outcomes[place], self.lang),
                        comparison(name, cases[place], outcomes[place], self.lang),
                    ]
                checked[name] = Checked(not failed, "\n".join(filter(None, lines)))
        return checked


def check_program(path: Path, lang: Lang | None = None) -> Checked:
    """For a .py or .ipynb file. The examples come from the handout's test file beside it, or else from the bank."""
    alone = Sources({path.name: read_bytes(path, _LARGEST_FILE)})
    if alone.unreadable:
        raise UserError(alone.unreadable[0].message, path)
    chosen = _fitting(list(_beside(path, lang)), alone) or _fitting(list(_built_in(lang or "en")), alone)
    if not chosen:
        raise UserError(_UNKNOWN(lang or "en"), path)
    sources = _sources_in(path.parent)
    lines, passed = [], True
    for examples in chosen:
        names = list(examples.cases)
        homes = sources.homes(names, examples.file) | dict.fromkeys(alone.defined(names), path.name)
        for name, checked in examples.run(sources, homes).items():
            first, _, rest = checked.text.partition("\n")
            where = f" ({homes[name]})" if homes.get(name, path.name) != path.name else ""
            lines.append(f"{'ok' if checked.passed else '--'}  {name}{where}: {first}")
            if rest:
                lines.append(indent(rest, " " * 4))
            passed &= checked.passed
    return Checked(passed, "\n".join([*lines, "", chosen[0].not_covered]))


def _fitting(known: list[Examples], alone: Sources) -> list[Examples]:
    """The exercises of which the file defines half of the functions or, failing that, any."""
    shares = [(len(alone.defined(list(each.cases))) / len(each.cases), each) for each in known]
    enough = min(0.5, max((share for share, _ in shares), default=0))
    return [each for share, each in shares if share and share >= enough]


def _sources_in(folder: Path) -> Sources:
    paths = [path for pattern in ("*", "[!._]*/*.py") for path in folder.glob(pattern) if is_code(path.name)]
    small = [path for path in paths if path.is_file() and path.stat().st_size <= _LARGEST_FILE]
    loose = {path.name: read_bytes(path, _LARGEST_FILE) for path in small if path.parent == folder}
    # A subfolder counts only if it is imported: the others may hold old versions, or another course.
    imported = {name for content in loose.values() for name in re.findall(rb"(?:from|import) +(\w+)", content)}
    nested = [path for path in small if path.parent != folder and path.parent.name.encode() in imported]
    return Sources(loose | {path.relative_to(folder).as_posix(): read_bytes(path, _LARGEST_FILE) for path in nested})


def _beside(path: Path, lang: Lang | None) -> Iterator[Examples]:
    for tests in sorted(path.parent.glob("test_*.py")):
        if found := _EMBEDDED.search(read_text(tests)):
            try:
                stored = unpack(found[1])
                yield Examples(stored | {"lang": lang or stored["lang"]})
            except (ValueError, TypeError, LookupError) as error:
                raise UserError(
                    "the examples in this file were altered: take it from the handout again", tests
                ) from error


def _built_in(lang: Lang) -> Iterator[Examples]:
    for entry in built_in().values():
        if entry.topic == "programs" and issubclass(entry.exercise, Program):
            yield Examples(public_examples(entry.exercise(), lang))
