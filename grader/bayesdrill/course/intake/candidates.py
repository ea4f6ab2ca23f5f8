"""Putting one student's files together into whole attempts, and choosing among them."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from bayesdrill.course.intake.contents import program_name
from bayesdrill.course.intake.owners import Item
from bayesdrill.course.intake.records import Stamp
from bayesdrill.marking.program_sources import Sources

_COPY_NUMBER = re.compile(r"(?: ?\(\d+\)|-\d{1,2})+(?=\.(?:py|ipynb)$)", re.IGNORECASE)


@dataclass(eq=False)
class Candidate:
    """An answer file with the programs beside it. Either may be absent."""

    answer_file: Item | None
    programs: list[Item]
    stamps: list[Stamp] = field(default_factory=list)

    @cached_property
    def items(self) -> list[Item]:
        return [self.answer_file, *self.programs] if self.answer_file else self.programs

    @property
    def times(self) -> list[datetime]:
        """Each time at which it was sent."""
        return [time] if (time := self.items[0].sent_at) else [stamp.time for stamp in self.stamps]

    @property
    def sent_at(self) -> datetime | None:
        return max(self.times, default=None)

    @property
    def batch(self) -> int:
        return max(item.batch for item in self.items)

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
        """The functions that are more than stubs. An untouched starter and the public examples have none."""
        return {name for program in self.programs for name in _written_in(program)}

    @property
    def substance(self) -> tuple[object, ...]:
        return self.typed, self.code

    def covers(self, other: "Candidate") -> bool:
        """Whether the other adds nothing: it is the same, or still blank, or lacks a file."""
        return other.code <= self.code and (not other.typed or other.typed == self.typed)

    def programs_by_name(self) -> dict[str, list[Item]]:
        """Different programs by the names that they had before an LMS or a browser numbered them."""
        named: dict[str, dict[str, Item]] = {}
        for program in self.programs:
            named.setdefault(_COPY_NUMBER.sub("", program_name(program.name)), {}).setdefault(program.sha256, program)
        return {name: _contenders(list(versions.values())) for name, versions in named.items()}


def _written_in(item: Item) -> set[str]:
    return Sources({program_name(item.name): item.program}).written()


def _contenders(versions: list[Item]) -> list[Item]:
    if len(versions) == 1:
        return versions
    worked_on = [item for item in versions if _written_in(item) or b"NotImplementedError" not in item.program]
    return [item for item in versions if item.ruled] or worked_on or versions


def assemble(items: list[Item]) -> list[Candidate]:
    places: dict[tuple[int | str, str], list[Item]] = {}
    for item in items:
        if item.contents.kind in ("answers", "program"):
            places.setdefault((item.delivery, item.folder), []).append(item)
    candidates = []
    for together in places.values():
        programs = [item for item in together if item.contents.kind == "program"]
        answer_files = [item for item in together if item.contents.kind == "answers"]
        candidates += [Candidate(item, programs) for item in answer_files] or [Candidate(None, programs)]
    lone_programs = [candidate for candidate in candidates if candidate.answer_file is None]
    adopted = set()
    for place, candidate in enumerate(candidates):
        if candidate.answer_file and lone_programs:
            near = [lone for lone in lone_programs if _belongs(lone.programs[0], candidate)]
            ruled = [lone for lone in near if lone.programs[0].ruled]
            versions = {(program.name, program.sha256) for lone in near for program in lone.programs}
            is_one_whole = len({lone.code for lone in near}) == 1 or (
                candidate.programs and len(dict(versions)) == len(versions)
            )
            if taken := ruled or (near if is_one_whole else []):
                programs = [program for lone in taken for program in lone.programs]
                candidates[place] = Candidate(candidate.answer_file, candidate.programs + programs)
                adopted.update(taken)
    return [candidate for candidate in candidates if candidate not in adopted]


def _belongs(program: Item, candidate: Candidate) -> bool:
    """Whether a program in another folder is part of the same hand-in as an answer file."""
    answer_file = candidate.items[0]
    if program.ruled:
        return True
    if candidate.programs:  # then only a helper module in a subfolder, and no other version of one of them
        is_below = program.folder.startswith(f"{answer_file.folder}/") and program.batch == answer_file.batch
        return is_below and all(program.name != own.name for own in candidate.programs)
    if program.sender or answer_file.sender:
        return program.delivery == answer_file.delivery
    return f"{program.folder}/".startswith(f"{answer_file.folder}/")


def finalists(candidates: list[Candidate]) -> list[Candidate]:
    """The attempt that counts, or the different ones between which only a person can choose."""
    if len(candidates) < 2:
        return candidates
    best = max(map(_rulings, candidates))
    chosen = [candidate for candidate in candidates if _rulings(candidate) == best]
    if (known := settled_up_to(chosen[0].items)) >= 0:
        weighed = {candidate.substance for candidate in candidates if candidate.batch <= known}
        unseen = (new for new in candidates if new.substance not in weighed or _sent_again_since(chosen[0], new))
        candidates = chosen + [new for new in unseen if new not in chosen]
    times = [candidate.sent_at for candidate in candidates if candidate.sent_at]
    timed = {candidate.substance for candidate in candidates if candidate.sent_at}
    latest = max(times, default=None)
    standing = [
        candidate
        for candidate in candidates
        if candidate.sent_at == latest or (candidate.sent_at is None and candidate.substance not in timed)
    ]
    distinct: dict[tuple[object, ...], Candidate] = {}
    for candidate in sorted(standing, key=_preference):
        distinct.setdefault(candidate.substance, candidate)
    left = list(distinct.values())
    if len(left) > 50:  # comparing each pair would be slow, and a person has to look anyway
        return left
    return [one for one in left if not any(other is not one and other.covers(one) for other in left)]


def first_sent(winner: Candidate, candidates: list[Candidate]) -> tuple[datetime | None, bool]:
    """The time, and the LMS's late flag. Sending the same work again is no later, unless other work came in between."""
    others = [candidate for candidate in candidates if candidate.substance != winner.substance]
    copies = [candidate for candidate in candidates if candidate.substance == winner.substance]
    if not others and any(_is_on_time_by_canvas(copy) for copy in copies):
        return None, False
    own = [time for copy in copies for time in copy.times]
    last = max(own, default=None)
    between = [time for other in others for time in other.times if last and time <= last]
    since = [time for time in own if not between or time > max(between)]
    return min(since, default=last), winner.items[0].late


def _is_on_time_by_canvas(candidate: Candidate) -> bool:
    first = candidate.items[0]
    return first.sender is not None and first.sender.lms == "canvas" and not first.late and not candidate.times


def _sent_again_since(chosen: Candidate, other: Candidate) -> bool:
    """Whether work that a person passed over was handed in once more after that."""
    first, place = other.items[0], max(item.ruled for item in chosen.items)
    if first.sender and first.sender.lms != "moodle" and other.batch > settled_up_to(chosen.items):
        return True
    return any(stamp.rulings >= place and stamp.time > min(other.times) for stamp in other.stamps)


def settled_up_to(items: list[Item]) -> int:
    """The last batch that a person had before them when they chose any of these files; -1 if they chose none."""
    return max((item.settles for item in items), default=-1)


def _rulings(candidate: Candidate) -> tuple[int, ...]:
    """Of two choices of an answer file the newer holds; then the attempt with more chosen files."""
    ruled = {item.sha256: item.ruled for item in candidate.items if item.ruled}
    return candidate.answer_file.ruled if candidate.answer_file else 0, len(ruled), max(ruled.values(), default=0)


def _preference(candidate: Candidate) -> tuple[object, ...]:
    """Of copies, the one that the LMS vouches for."""
    first = candidate.items[0]
    return candidate.answer_file is None, not first.vouched, first.sender is None, bool(first.doubts), first.late
