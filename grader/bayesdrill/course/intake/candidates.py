"""Putting one student's files together into whole attempts."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from bayesdrill.course.intake.contents import program_name
from bayesdrill.course.intake.owners import Item
from bayesdrill.course.intake.records import Stamp

_COPY_NUMBER = re.compile(r"(?: ?\(\d+\)|-\d{1,2})+(?=\.(?:py|ipynb)$)", re.IGNORECASE)

Arrival = tuple[int, bool]  # the batch, then the LMS's late flag: the greater came later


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
    def arrival(self) -> Arrival:
        return self.batch, self.late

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
        return frozenset(program.sha256 for program in self.programs if program.is_work)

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
    hand_ins, adopted = [], set[Candidate]()
    for candidate in (candidate for candidate in found if candidate.answer_file):
        near = _one_whole([lone for lone in lone_programs if _belongs(lone.programs[0], candidate)])
        hand_ins.append(Candidate(candidate.answer_file, candidate.programs + _programs_of(near)))
        adopted.update(near)
    sent_together: dict[object, list[Candidate]] = {}
    for lone in (lone for lone in lone_programs if lone not in adopted):
        first = lone.programs[0]
        sent_together.setdefault((first.sender and first.delivery, first.parcel_batch), []).append(lone)
    for lones in sent_together.values():
        hand_ins += [Candidate(None, _programs_of(lones))] if _one_whole(lones) else lones
    return _with_chosen_programs(hand_ins)


def _programs_of(folders: list[Candidate]) -> list[Item]:
    return [program for folder in folders for program in folder.programs]


def _one_whole(folders: list[Candidate]) -> list[Candidate]:
    """All of these folders, unless two hold different versions of a program: then none."""
    versions = {(program.name, program.sha256) for program in _programs_of(folders) if program.is_work}
    return folders if len(dict(versions)) == len(versions) else []


def _belongs(program: Item, candidate: Candidate) -> bool:
    """Whether a program in another folder is part of the same hand-in as an answer file."""
    answer_file = candidate.items[0]
    if candidate.code:  # then only one in a subfolder, and no other version of one of them
        is_below = program.folder.startswith(f"{answer_file.folder}/") and program.batch == answer_file.batch
        return is_below and all(program.name != own.name for own in candidate.programs if own.is_work)
    if program.sender or answer_file.sender:
        return program.delivery == answer_file.delivery
    return f"{program.folder}/".startswith(f"{answer_file.folder}/")


def _with_chosen_programs(hand_ins: list[Candidate]) -> list[Candidate]:
    chosen = [(program, source) for source in hand_ins for program in source.programs if program.ruled]
    attempts, absorbed = {}, set[Candidate]()
    for hand_in in hand_ins:
        joining = [(it, source) for it, source in chosen if _joins(it, source, hand_in)]
        added = [item for it, source in joining for item in ([it] if source.answer_file else source.programs)]
        attempts[hand_in] = Candidate.of(hand_in.answer_file, hand_in.programs, list(dict.fromkeys(added)))
        absorbed.update(source for _, source in joining if hand_in.answer_file and not source.answer_file)
    return [attempt for hand_in, attempt in attempts.items() if hand_in not in absorbed]


def _joins(program: Item, source: Candidate, candidate: Candidate) -> bool:
    """Whether a program that a person chose goes with work that it did not come with."""
    first = candidate.items[0]
    if first.barred or any(program.sha256 == own.sha256 for own in candidate.programs):
        return False
    if not candidate.code or program.written - candidate.written:
        return True
    was_weighed = candidate.answer_file is not None and first.parcel_batch <= program.settles
    return was_weighed and (not source.typed or 0 < first.ruled < program.ruled)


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
    worked_on = [item for item in versions if item.is_work]
    if (chosen := max(versions, key=lambda item: item.ruled)).ruled:
        return [chosen, *(item for item in worked_on if item.batch > chosen.settles)]
    return worked_on or versions
