"""A student's own check: the public examples, run as the grader would run them. It needs no key and tells none."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from bayesdrill.authoring.bank import built_in
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_bytes, read_text
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.notebooks import LARGEST_NOTEBOOK
from bayesdrill.coding.handout import EXAMPLES_MARK, NOTEBOOK_MARK, PublicExamples
from bayesdrill.coding.program import Program, public_examples
from bayesdrill.coding.sandbox.jobs import SandboxError
from bayesdrill.coding.sandbox.machine import run_job
from bayesdrill.coding.sandbox.sources import is_code
from bayesdrill.coding.sources import Sources
from bayesdrill.coding.standalone import NOT_COVERED, Checked, checked, report
from bayesdrill.coding.trial import job_for

_EMBEDDED = re.compile(rf"^(?:{EXAMPLES_MARK}|{NOTEBOOK_MARK}) = r'''(.*?)'''", re.MULTILINE | re.DOTALL)
_IMPORTED = re.compile(rb"(?:from|import|%run) +(\w+)")
_UNKNOWN = Phrase(
    "this file defines no function of an exercise. Keep the names of the starter file, and its test file beside it.",
    "este arquivo não define nenhuma função de um exercício. Mantenha os nomes do arquivo inicial, e o arquivo de "
    "testes ao lado dele.",
)


class Examples:
    """One exercise's public cases, in the sandbox. Test files of 0.1.0 use `read`, `run_in` and `not_covered`."""

    def __init__(self, public: PublicExamples) -> None:
        self._public = public
        self.functions = list(public.cases)
        self.not_covered = NOT_COVERED(public.lang)

    @classmethod
    def read(cls, text: str) -> Self:
        return cls(PublicExamples.from_text(text))

    def run_in(self, folder: Path) -> dict[str, Checked]:
        """Run them on whichever files of the folder the grader would choose."""
        sources = _sources_in(folder)
        return self.run(sources, self.homes(sources))

    def homes(self, sources: Sources) -> dict[str, str]:
        return sources.homes(self.functions, self._public.file)

    def run(self, sources: Sources, homes: Mapping[str, str]) -> dict[str, Checked]:
        """A result for each function, which is called in its file in `homes`."""
        public = self._public
        job = job_for(
            sources, homes, public.cases, cpu_seconds=public.cpu_seconds, allowed=public.allowed, unconfined=True
        )
        try:
            outcomes = dict(zip(homes, run_job(job).outcomes, strict=True))
        except SandboxError as error:
            raise UserError(str(error)) from error
        return {name: checked(name, cases, outcomes.get(name), public.lang) for name, cases in public.cases.items()}


def check_program(path: Path, lang: Lang | None = None) -> Checked:
    """Check a .py or .ipynb file, on the examples within it or in a test file beside it, or else on the bank's."""
    this_file = Sources({path.name: read_bytes(path, LARGEST_NOTEBOOK)})
    if this_file.unreadable:
        raise UserError(this_file.unreadable[0].message, path)
    exercises = (
        [examples for piece in this_file.pieces for examples in _embedded_in(piece.text, path, lang)]
        or _fitting(_beside(path, lang), this_file)
        or _fitting(_built_in(lang or "en"), this_file)
    )
    if not exercises:
        raise UserError(_UNKNOWN(lang or "en"), path)

    sources = _sources_in(path.parent)
    reports = []
    passed = True
    for examples in exercises:
        homes = examples.homes(sources) | dict.fromkeys(this_file.defined(examples.functions), path.name)
        for name, result in examples.run(sources, homes).items():
            home = homes.get(name, path.name)
            reports.append(report(name if home == path.name else f"{name} ({home})", result))
            passed = passed and result.passed
    return Checked(passed=passed, text="\n".join([*reports, "", exercises[0].not_covered]))


def _fitting(known: Iterable[Examples], this_file: Sources) -> list[Examples]:
    """The exercises of which the file defines half of the functions or, failing that, the largest share."""
    shares = {examples: len(this_file.defined(examples.functions)) / len(examples.functions) for examples in known}
    enough = min(0.5, max(shares.values(), default=0))
    return [examples for examples, share in shares.items() if share > 0 and share >= enough]


def _sources_in(folder: Path) -> Sources:
    files = _read_code_files(folder.glob("*"), folder)
    # A subfolder counts only if it is imported: the others may hold old versions, or another course.
    imported = set()
    for content in files.values():
        imported.update(_IMPORTED.findall(content))
    nested = [path for path in folder.glob("[!._]*/*.py") if path.parent.name.encode() in imported]
    return Sources(files | _read_code_files(nested, folder))


def _read_code_files(paths: Iterable[Path], folder: Path) -> dict[str, bytes]:
    files = {}
    for path in paths:
        if is_code(path.name) and path.is_file() and path.stat().st_size <= LARGEST_NOTEBOOK:
            files[path.relative_to(folder).as_posix()] = read_bytes(path, LARGEST_NOTEBOOK)
    return files


def _beside(path: Path, lang: Lang | None) -> Iterator[Examples]:
    """The examples in each of our test files in the same folder."""
    for tests in sorted(path.parent.glob("test_*.py")):
        yield from _embedded_in(read_text(tests), tests, lang)


def _embedded_in(code: str, path: Path, lang: Lang | None) -> Iterator[Examples]:
    for embedded in _EMBEDDED.findall(code):
        try:
            public = PublicExamples.from_text(embedded)
        except (ValueError, TypeError, LookupError) as error:
            raise UserError("the examples in this file were altered: take it from the handout again", path) from error
        yield Examples(replace(public, lang=lang or public.lang))


def _built_in(lang: Lang) -> Iterator[Examples]:
    for entry in built_in().values():
        if entry.topic == "programs" and issubclass(entry.exercise, Program):
            yield Examples(public_examples(entry.exercise(), lang))
