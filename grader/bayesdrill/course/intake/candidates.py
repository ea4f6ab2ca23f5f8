"""Putting one student's files together into whole attempts."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from bayesdrill.course.intake.contents import program_name
from bayesdrill.course.intake.owners import Item
from bayesdrill.course.intake.records import Stamp

_COPY_NUMBER = re.compile(r"(?: ?\(\d+\)|-\d{1,2})+(?=\.(?:py|ipynb)$)", re.IGNORECASE)


@dataclass(eq=False)
class Candidate:
    """An answer file with the programs beside it. Either may be absent."""

    answer_file: Item | None
    programs: list[Item]
    added: list[Item] = field(default_factory=list)  # those of them that a person took from another hand-in
    passed_over: list[Item] = field(default_factory=list)  # other versions of them
    stamps: list[Stamp] = field(default_factory=list)
    times: list[datetime] = field(default_factory=list)  # each at which it was sent

    @classmethod
    def of(cls, answer_file: Item | None, programs: list[Item], added: list[Item]) -> "Candidate":
        standing = {it.sha256 for versions in _by_name(programs + added).values() for it in _contenders(versions)}
        lost = [item for item in programs + added if item.sha256 not in standing]
        programs, added = ([item for item in items if item.sha256 in standing] for items in (programs, added))
        return cls(answer_file, programs + added, added, lost)

    @cached_property
    def items(self) -> list[Item]:
        return [self.answer_file, *self.programs] if self.answer_file else self.programs

    @property
    def sent_at(self) -> datetime | None:
        return max(self.times, default=None)

    @cached_property
    def batch(self) -> int:
        return max(item.batch for item in self.items)

    @cached_property
    def late(self) -> bool:
        return any(item.late for item in self.items)

    @property
    def received_at(self) -> datetime | None:
        return max(self.items, key=lambda item: item.batch).received_at

    @cached_property
    def typed(self) -> frozenset[tuple[str, str]]:
        """What the answer file says, however it was saved."""
        answers = self.answer_file and self.answer_file.contents.answers
        if not answers:
            return frozenset()
        given = [(label, typed.text) for label, typed in answers.answers.items() if typed.text]
        return frozenset(given + [("", stray.text) for stray in answers.strays if stray.rival or not given])

    @cached_property
    def code(self) -> frozenset[str]:
        return frozenset(program.sha256 for program in self.programs)

    @cached_property
    def written(self) -> set[str]:
        return {name for program in self.programs for name in program.written}

    @property
    def substance(self) -> tuple[object, ...]:
        return self.typed, self.code

    def covers(self, other: "Candidate") -> bool:
        """Whether the other adds nothing: it is the same, or still blank, or lacks a file."""
        return other.code <= self.code and (not other.typed or other.typed == self.typed)

    def programs_by_name(self) -> dict[str, list[Item]]:
        return _by_name(self.programs)


def assemble(items: list[Item]) -> list[Candidate]:
    places: dict[tuple[int | str, str], list[Item]] = {}
    for item in items:
        if item.contents.kind in ("answers", "program"):
            places.setdefault((item.delivery, item.folder), []).append(item)
    found = []
    for together in places.values():
        programs = [item for item in together if item.contents.kind == "program"]
        answer_files = [item for item in together if item.contents.kind == "answers"]
        found += [Candidate(item, programs) for item in answer_files] or [Candidate(None, programs)]
    lone_programs = [candidate for candidate in found if candidate.answer_file is None]
    chosen = [(program, source) for source in found for program in source.programs if program.ruled]
    whole = []
    adopted: set[Candidate] = set()
    for candidate in (candidate for candidate in found if candidate.answer_file):
        near = _near(candidate, lone_programs)
        programs = candidate.programs + [program for lone in near for program in lone.programs]
        present = {program.sha256 for program in programs}
        joining = [(it, source) for it, source in chosen if it.sha256 not in present and _joins(it, source, candidate)]
        added = [item for it, source in joining for item in ([it] if source.answer_file else source.programs)]
        whole.append(Candidate.of(candidate.answer_file, programs, added))
        adopted.update(near, (source for _, source in joining))
    return whole + [Candidate.of(None, lone.programs, []) for lone in lone_programs if lone not in adopted]


def _near(candidate: Candidate, lone_programs: list[Candidate]) -> list[Candidate]:
    """The programs in other folders that are part of the same hand-in as an answer file."""
    near = [lone for lone in lone_programs if _belongs(lone.programs[0], candidate)]
    versions = {(program.name, program.sha256) for lone in near for program in lone.programs}
    is_one_whole = len({lone.code for lone in near}) == 1 or (
        candidate.programs and len(dict(versions)) == len(versions)
    )
    return near if is_one_whole else []


def _belongs(program: Item, candidate: Candidate) -> bool:
    answer_file = candidate.items[0]
    if candidate.programs:  # then only a helper module in a subfolder, and no other version of one of them
        is_below = program.folder.startswith(f"{answer_file.folder}/") and program.batch == answer_file.batch
        return is_below and all(program.name != own.name for own in candidate.programs)
    if program.sender or answer_file.sender:
        return program.delivery == answer_file.delivery
    return f"{program.folder}/".startswith(f"{answer_file.folder}/")


def _joins(program: Item, source: Candidate, candidate: Candidate) -> bool:
    """Whether a program that a person chose goes with an answer file that it did not come with."""
    answer_file = candidate.items[0]
    if answer_file.barred:
        return False
    if not candidate.programs or program.written - candidate.written:
        return True
    was_weighed = candidate.batch <= program.settles
    return was_weighed and (not source.typed or 0 < answer_file.ruled < program.ruled)


def _by_name(programs: list[Item]) -> dict[str, list[Item]]:
    """Different programs by the names that they had before an LMS or a browser numbered them."""
    named: dict[str, dict[str, Item]] = {}
    for program in programs:
        named.setdefault(_COPY_NUMBER.sub("", program_name(program.name)), {}).setdefault(program.sha256, program)
    return {name: list(versions.values()) for name, versions in named.items()}


def _contenders(versions: list[Item]) -> list[Item]:
    """Of a program's versions: the last that a person chose and any newer, or else all but an untouched starter."""
    if len(versions) == 1:
        return versions
    worked_on = [item for item in versions if item.written or b"NotImplementedError" not in item.program]
    if (chosen := max(versions, key=lambda item: item.ruled)).ruled:
        return [chosen, *(item for item in worked_on if item.batch > chosen.settles)]
    return worked_on or versions
