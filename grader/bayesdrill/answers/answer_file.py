"""Reading a filled-in answers.txt: whose it is, what was typed for each part, and what else stands in it."""

import re
from collections.abc import Collection
from typing import NamedTuple

import msgspec

from bayesdrill.answers import answer_lines as syntax
from bayesdrill.answers.answer_lines import LabelLine
from bayesdrill.basics.language import Lang

_GLANCE = 100  # how much of an answer is looked at again for each line under it


class Typed(NamedTuple):
    text: str
    line: int


class Conflict(NamedTuple):
    """A label, or the header field "run" or "student", that is given with different values."""

    label: str
    given: tuple[Typed, ...]


class Stray(NamedTuple):
    """A line that is no comment, header or plain continuation of an answer."""

    text: str
    line: int
    under: str | None = None  # the label whose answer it follows
    rival: bool = False  # whether it could be a second answer to that part


class AnswerFile(msgspec.Struct, frozen=True):
    run: str | None = None
    student: str | None = None
    answers: dict[str, Typed] = {}  # blank ones too; conflicting ones are joined by "or", which is never right
    conflicts: tuple[Conflict, ...] = ()
    strays: tuple[Stray, ...] = ()
    forms: dict[str, str] = {}
    lang: Lang = "en"


def parse_answer_file(text: str, essays: Collection[str] = ()) -> AnswerFile:
    """Read an answer file. The parts labelled `essays` keep every line up to the next part."""
    return _Reader(text, essays).read()


class _Reader:
    def __init__(self, text: str, essays: Collection[str]) -> None:
        self.raw = syntax.split_lines(text)
        self.lines = [line.strip() for line in self.raw]
        self.essays = essays
        self.labels = {
            place: found for place, line in enumerate(self.lines) if (found := syntax.label_line(line)) is not None
        }
        self.punctuated = {found.label for found in self.labels.values() if found.punctuated}
        self.header: dict[str, list[Typed]] = {}
        self.commented_header: dict[str, list[Typed]] = {}
        self.given: dict[str, list[tuple[list[str], int]]] = {}
        self.strays: list[Stray] = []
        self.forms: dict[str, str] = {}
        self.lang: Lang = "en"
        self.form: str | None = None
        self.open: LabelLine | None = None  # the part that a bare line would belong to
        if essays:
            self.introduced = {found.label for place, found in self.labels.items() if self._is_introduced(place)}
            self.last_plain = {found.label: place for place, found in self.labels.items() if found.plain}
            self.asked = set(filter(None, map(syntax.asked_label, self.lines)))

    def read(self) -> AnswerFile:
        place = 0
        while place < len(self.lines):
            line = self.lines[place]
            found = self.labels.get(place)
            if found and self._is_label(found):
                place = self._start_answer(found, place)
                continue
            if line.startswith("#"):
                self._comment(line, place + 1)
            elif line and not self._header_field(line, place + 1, self.header):
                self._bare_line(line, place + 1)
            place += 1
        return self._result()

    def _is_label(self, found: LabelLine) -> bool:
        """Without punctuation, "2d" may as well be a formula on the line under its label."""
        if found.punctuated:
            return True
        if found.label in self.punctuated:
            return False
        awaited = self.open and self.open.punctuated and not self.given[self.open.label][-1][0]
        return not (self.open and awaited) or syntax.follows(self.open.label, found.label)

    def _start_answer(self, found: LabelLine, place: int) -> int:
        if self.form is not None:
            self.forms.setdefault(found.label, self.form)
        self.form, self.open, end = None, found, place + 1
        if found.label in self.essays:
            self.open, end = None, self._essay_end(place)
            text = "\n".join([found.rest, *(line.removeprefix("  ") for line in self.raw[place + 1 : end])]).strip()
        else:
            text = syntax.answer_in(found.rest, found.label)
        attempts = self.given.setdefault(found.label, [])
        if len(attempts) > 1 and not attempts[-1][0]:
            attempts.pop()  # blank repeats say nothing, and would all be looked through again
        attempts.append(([text] if text else [], place + 1))
        return end

    def _comment(self, line: str, number: int) -> None:
        if form := syntax.FORM.match(line):
            self.form, self.open = form["form"], None
            self.lang = "pt" if form["pt"] else "en"
        elif self.open and syntax.starts_a_part(line):
            self.open = None
        elif not self.given:
            self._header_field(line.lstrip("# \t"), number, self.commented_header)

    def _header_field(self, line: str, number: int, header: dict[str, list[Typed]]) -> bool:
        field = syntax.header_field(line)
        if field:
            self.open = None
            self.lang = "pt" if field.portuguese else self.lang
            if field.value:
                header.setdefault(field.name, []).append(Typed(field.value, number))
        return field is not None

    def _bare_line(self, line: str, number: int) -> None:
        if self.open is None:
            self.strays.append(Stray(line, number))
            return
        pieces, text = self.given[self.open.label][-1][0], syntax.without_comment(line)
        first, last = (pieces[0][:_GLANCE], pieces[-1][-_GLANCE:]) if pieces else ("", "")
        if not pieces:
            pieces.append(syntax.answer_in(text, self.open.label))
        elif syntax.continues(last, text):
            pieces.append(text)
        else:
            self.strays.append(Stray(line, number, self.open.label, syntax.could_replace(first, text)))
            if syntax.is_bare_value(text) and syntax.is_bare_value(first):
                # As a chain it is right only if both values agree, so that listing guesses earns nothing.
                pieces.append(f"= {text}")

    def _essay_end(self, start: int) -> int:
        """Where the next part or header field begins, with the comments that introduce it."""
        margin = syntax.indentation(self.raw[start]) + 2
        introduction = None
        for place in range(start + 1, len(self.lines)):
            line = self.lines[place]
            if not line:
                continue
            if syntax.indentation(self.raw[place]) >= margin:
                introduction = None
            elif line.startswith("#"):
                if syntax.introduces(line) and (introduction is None or syntax.FORM.match(self.lines[introduction])):
                    introduction = place
            elif self._ends_an_essay(place, start):
                return place if introduction is None else introduction
            else:
                introduction = None
        ends_with_a_heading = introduction is not None and syntax.HEADING.match(self.lines[introduction])
        return introduction if introduction and ends_with_a_heading else len(self.lines)

    def _ends_an_essay(self, place: int, start: int) -> bool:
        found = self.labels.get(place)
        if found is None:
            field = syntax.header_field(self.lines[place])
            return field is not None and field.name not in self.header and field.name not in self.commented_header
        if self._is_introduced(place):
            return True
        if found.label == self.labels[start].label or (self.asked and found.label not in self.asked):
            return False
        if found.label in self.given:
            return found.plain and not any(pieces for pieces, _ in self.given[found.label])
        has_its_own_line = found.label in self.introduced or (not found.plain and found.label in self.last_plain)
        return found.punctuated and not has_its_own_line

    def _is_introduced(self, place: int) -> bool:
        above = (self.lines[index] for index in range(place - 1, -1, -1))
        return syntax.FORM.match(next(filter(None, above), "")) is not None

    def _result(self) -> AnswerFile:
        header = {name: _distinct(given) for name, given in (self.commented_header | self.header).items()}
        conflicts = [Conflict(name, given) for name, given in header.items() if len(given) > 1]
        answers = {}
        for label, attempts in self.given.items():
            given = _distinct([Typed(" ".join(pieces), line) for pieces, line in attempts if any(pieces)])
            joint = "\n\n" if label in self.essays else " ou " if self.lang == "pt" else " or "
            answers[label] = Typed(
                joint.join(typed.text for typed in given), given[0].line if given else attempts[0][1]
            )
            if len(given) > 1:
                conflicts.append(Conflict(label, given))
        run, student = (header[name][0].text if name in header else None for name in ("run", "student"))
        return AnswerFile(run, student, answers, tuple(conflicts), tuple(self.strays), self.forms, self.lang)


def _distinct(given: list[Typed]) -> tuple[Typed, ...]:
    if len(given) < 2:
        return tuple(given)
    first: dict[str, Typed] = {}
    for typed in given:
        # Spaces count only between digits: 1 1/2 is not 11/2.
        first.setdefault(re.sub(r"(?<!\d) | (?!\d)", "", " ".join(typed.text.casefold().split())), typed)
    return tuple(first.values())
