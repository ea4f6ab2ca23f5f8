"""An attempt: the answers and programs that are marked together."""

from collections.abc import Hashable, Iterable, Sequence

from msgspec import Struct

from bayesdrill.basics.language import Lang
from bayesdrill.basics.listing import listed
from bayesdrill.intake.contents import program_name, unnumbered
from bayesdrill.intake.histories import Doubt, OwnFile
from bayesdrill.intake.papers import Crop, Paper
from bayesdrill.intake.terms import Terms, edition_code

_MOST_NAMED = 5


class Attempt(Struct, frozen=True, kw_only=True):
    answer_files: tuple[OwnFile, ...] = ()  # one, unless a person has put several together
    programs: tuple[OwnFile, ...] = ()
    others: tuple[OwnFile, ...] = ()  # what came with them, and holds no work that we can read
    edition: int = 1  # of the sheet that it answers
    fits_the_sheet: bool = True  # False if its header is not that sheet's
    paper: Paper | None = None  # what was read on its scanned pages, which are among the answer files

    @property
    def files(self) -> tuple[OwnFile, ...]:
        return (*self.answer_files, *self.programs, *self.others)

    @property
    def answers(self) -> dict[str, str]:
        answers = {label: text for label, text in self.paper.answers.items() if text} if self.paper else {}
        for file in self.answer_files:
            answers |= file.contents.answers
        return answers

    @property
    def typed_in(self) -> dict[str, str]:
        """What the workbook has for its parts, blanks included."""
        transcripts = [file.contents.transcript for file in self.answer_files if file.contents.transcript]
        return transcripts[-1].answers if transcripts else {}

    def crops_of(self, label: str) -> tuple[Crop, ...]:
        """What a person must read of a scanned part, unless they have typed it into the workbook."""
        return self.paper.crops.get(label, ()) if self.paper and label not in self.typed_in else ()

    @property
    def rivals(self) -> dict[str, tuple[str, ...]]:
        rivals: dict[str, tuple[str, ...]] = {}
        for file in self.answer_files:
            rivals = {label: lines for label, lines in rivals.items() if label not in file.contents.answers}
            rivals |= file.contents.rivals
        return rivals

    @property
    def code(self) -> frozenset[str]:
        return frozenset(program.sha256 for program in self.programs)

    @property
    def is_on_paper(self) -> bool:
        return bool(self.paper) or any(file.contents.transcript for file in self.answer_files)

    @property
    def is_readable(self) -> bool:
        return bool(self.programs) or any(file.contents.answers for file in self.answer_files)

    def answered(self, terms: Terms) -> set[str]:
        """The labels that have an answer, and the functions that are written."""
        written = {name for program in self.programs for name in program.contents.functions}
        return (self.answers.keys() & terms.labels) | (written & terms.functions)

    def work(self, terms: Terms) -> Hashable:
        """Equal for attempts that say the same, however they were saved."""
        answers = self.answers
        strays = [line for file in self.answer_files for line in file.contents.strays]
        unread = [] if self.is_readable else unread_among(self.others, terms)
        return (
            frozenset(answers.items()),
            frozenset(self.rivals.items()),
            frozenset(() if terms.labels <= answers.keys() else strays),
            self.code,
            frozenset(file.sha256 for file in unread),
            self.edition,
            self.fits_the_sheet,
        )

    def programs_by_name(self) -> dict[str, OwnFile]:
        """Under the names by which they import each other."""
        return {unnumbered(program.file.name): program for program in self.programs}

    def doubt_on_programs(self) -> Doubt | None:
        for name, versions in versions_by_name(self.programs).items():
            if len(versions) > 1:
                message = f"there are different versions of {name}: {paths_of(versions)}"
                return Doubt(code="several_programs", message=message, files=hashes_of(versions))
        return None


def attempt_of(
    answer_files: Sequence[OwnFile], rest: Sequence[OwnFile], terms: Terms, *, edition: int, newest_edition: int
) -> Attempt:
    """`edition` is the sheet that the student held when these files came."""
    codes = {edition_code(terms.run, each).casefold(): each for each in range(1, newest_edition + 1)}
    programs = {file.sha256: file for file in rest if file.contents.kind == "program"}
    headers = [value for file in (*answer_files, *programs.values()) for value in file.contents.runs]
    named = {_edition_named(value, codes) for value in headers}
    if len(named) == 1 and 0 not in named:
        edition, fits = named.pop(), True
    else:
        # With no header it is for the only sheet that there is, or for none that we can tell.
        fits = not headers and (edition == 1 or not answer_files)
    return Attempt(
        answer_files=tuple(answer_files),
        programs=tuple(programs.values()),
        others=tuple(file for file in rest if file.contents.kind != "program"),
        edition=edition,
        fits_the_sheet=fits,
    )


def holds_work(file: OwnFile) -> bool:
    return file.contents.kind == "program" or bool(file.contents.answers)


def unread_among(files: Iterable[OwnFile], terms: Terms) -> list[OwnFile]:
    """The files that may hold work which only a person can read. What we issued, byte for byte, does not."""
    return [file for file in files if file.contents.needs_a_reader and file.sha256 not in terms.issued]


def programs_among(files: Iterable[OwnFile]) -> list[OwnFile]:
    return [program for file in files if (program := file.program)]


def versions_by_name(programs: Iterable[OwnFile]) -> dict[str, list[OwnFile]]:
    versions: dict[str, list[OwnFile]] = {}
    for program in programs:
        versions.setdefault(unnumbered(program_name(program.file.name)), []).append(program)
    return versions


def paths_of(files: Iterable[OwnFile], lang: Lang = "en") -> str:
    return listed(list(dict.fromkeys(file.path for file in files)), _MOST_NAMED, lang)


def hashes_of(files: Iterable[OwnFile]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(file.sha256 for file in files))


def _edition_named(header: str, codes: dict[str, int]) -> int:
    """0 if the header is for another run."""
    words = (word.strip("\"'.,;") for word in header.casefold().split())
    return next((codes[word] for word in words if word in codes), 0)
