"""Reading a filled-in answers.txt: whose it is, what was typed for each part, and what else stands in it."""

import re
from collections.abc import Collection
from itertools import islice, takewhile
from typing import NamedTuple

import msgspec

from bayesdrill.answers import answer_lines as syntax
from bayesdrill.answers.answer_lines import LabelLine
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.registry import kind_of_token
from bayesdrill.answers.untokened import kind_described
from bayesdrill.answers.working import is_next_step
from bayesdrill.basics.language import Lang, Phrase

_GLANCE = 100  # how much of an answer is looked at again for each line under it
_OR = Phrase(" or ", " ou ")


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
    """All that an answer file holds. Parts are known by their labels, such as "2b"."""

    run: str | None = None
    student: str | None = None
    answers: dict[str, Typed] = {}  # blank ones too; conflicting ones are joined by "or", which is never right
    conflicts: tuple[Conflict, ...] = ()
    strays: tuple[Stray, ...] = ()
    tokens: dict[str, str] = {}  # each part's kind, for programs
    forms: dict[str, str] = {}  # the same in words, for the student
    lang: Lang = "en"

    def kinds(self) -> dict[str, Kind | None]:
        """The kind of each part that the file's own comments introduce. None where they were spoilt."""
        return {
            label: kind_of_token(self.tokens.get(label, "")) or kind_described(self.forms.get(label, ""))
            for label in self.tokens | self.forms
        }


def parse_answer_file(text: str, essays: Collection[str] = ()) -> AnswerFile:
    """Read an answer file. The parts labelled `essays` keep every line up to the next part."""
    return _Reader(text, essays).read()


class _Attempt(NamedTuple):
    """One place where a label stands, with the pieces of the answer that follow it."""

    pieces: list[str]
    line: int


class _Reader:
    """One pass down the file. A `place` counts lines from 0, and a `number` from 1."""

    def __init__(self, text: str, essays: Collection[str]) -> None:
        self.raw = syntax.split_lines(text)
        self.lines = [line.strip() for line in self.raw]
        self.essays = essays

        # What a first look at the whole file shows.
        self.labels: dict[int, LabelLine] = {}
        for place, line in enumerate(self.lines):
            if found := syntax.label_line(line):
                self.labels[place] = found
        self.punctuated = {found.label for found in self.labels.values() if found.punctuated}
        if essays:  # only an essay's end needs these
            self.introduced = {found.label for place, found in self.labels.items() if self._is_introduced(place)}
            self.plain = {found.label for found in self.labels.values() if found.plain}
            self.asked = set(filter(None, map(syntax.asked_label, self.lines)))

        # What has been read so far.
        self.header: dict[str, list[Typed]] = {}
        self.commented_header: dict[str, list[Typed]] = {}
        self.given: dict[str, list[_Attempt]] = {}
        self.strays: list[Stray] = []
        self.tokens: dict[str, str] = {}
        self.forms: dict[str, str] = {}
        self.lang: Lang = "en"
        self.token: str | None = None  # this and `form` wait for the next label
        self.form: str | None = None
        self.open: LabelLine | None = None  # the part that a bare line would belong to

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
        if self.open is None or not self.open.punctuated:
            return True
        is_answered = bool(self.given[self.open.label][-1].pieces)
        return is_answered or syntax.follows(self.open.label, found.label)

    def _start_answer(self, found: LabelLine, place: int) -> int:
        """Read the answer after a label. Returns the place of the next line to read."""
        if self.token is not None:
            self.tokens.setdefault(found.label, self.token)
        if self.form is not None:
            self.forms.setdefault(found.label, self.form)
        self.token = self.form = None
        if found.label in self.essays:
            self.open, end = None, self._essay_end(place)
            further_lines = [line.removeprefix("  ") for line in self.raw[place + 1 : end]]
            text = "\n".join([found.rest, *further_lines]).strip()
        else:
            self.open, end = found, place + 1
            text = syntax.answer_in(found.rest, found.label)
        attempts = self.given.setdefault(found.label, [])
        if len(attempts) > 1 and not attempts[-1].pieces:
            attempts.pop()  # blank repeats say nothing, and would all be looked through again
        attempts.append(_Attempt(pieces=[text] if text else [], line=place + 1))
        return end

    def _comment(self, line: str, number: int) -> None:
        if token := syntax.TOKEN.match(line):
            self.token, self.open = token["token"], None
        elif form := syntax.FORM.match(line):
            self.form, self.open = form["form"], None
            self.lang = "pt" if form["pt"] else "en"
        elif self.open and syntax.starts_a_part(line):
            self.open = None
        elif not self.given:
            self._header_field(line.lstrip("# \t"), number, self.commented_header)

    def _header_field(self, line: str, number: int, header: dict[str, list[Typed]]) -> bool:
        """Note the line in `header`, if it is a header field. Returns whether it is."""
        field = syntax.header_field(line)
        if field is None:
            return False
        self.open = None
        if field.portuguese:
            self.lang = "pt"
        if field.value:
            header.setdefault(field.name, []).append(Typed(field.value, number))
        return True

    def _bare_line(self, line: str, number: int) -> None:
        if self.open is None:
            self.strays.append(Stray(text=line, line=number))
            return
        label, text = self.open.label, syntax.without_comment(line)
        pieces = self.given[label][-1].pieces
        if not pieces:
            pieces.append(syntax.answer_in(text, label))
            return
        beginning, ending = pieces[0][:_GLANCE], pieces[-1][-_GLANCE:]
        if syntax.continues(ending, text):
            pieces.append(f" {text}")
            return
        if is_next_step(beginning, text):
            pieces.append(f"\n{text}")  # the part's kind finds the result, or leaves it to a person
            return
        self.strays.append(Stray(text=line, line=number, under=label, rival=syntax.could_replace(beginning, text)))
        if syntax.is_bare_value(text) and syntax.is_bare_value(beginning):
            # As a chain it is right only if both values agree, so that listing guesses earns nothing.
            pieces.append(f" = {text}")

    def _essay_end(self, start: int) -> int:
        """Where the next part or header field begins, with the comments that introduce it."""
        margin = syntax.indentation(self.raw[start]) + 2
        introduction = None  # where the comments begin that may introduce the next part
        for place in range(start + 1, len(self.lines)):
            line = self.lines[place]
            if not line:
                continue
            if syntax.indentation(self.raw[place]) >= margin:
                introduction = None
            elif line.startswith("#"):
                # A part's form is its last comment, so one that others follow is the essay's own "# Answer: ...".
                starts_anew = introduction is None or syntax.FORM.match(self.lines[introduction])
                if starts_anew and syntax.introduces(line):
                    introduction = place
            elif self._ends_an_essay(place, start):
                return place if introduction is None else introduction
            else:
                introduction = None
        if introduction is not None and syntax.HEADING.match(self.lines[introduction]):
            return introduction  # the file ends with an exercise that has nothing to type
        return len(self.lines)

    def _ends_an_essay(self, place: int, start: int) -> bool:
        """Whether a line is the next part's label or a header field, and no line of the essay that looks like one."""
        found = self.labels.get(place)
        if found is None:
            field = syntax.header_field(self.lines[place])
            return field is not None and field.name not in self.header and field.name not in self.commented_header
        if self._is_introduced(place):
            return True
        is_own_label = found.label == self.labels[start].label
        is_not_asked = bool(self.asked) and found.label not in self.asked
        if is_own_label or is_not_asked:
            return False
        if found.label in self.given:
            return found.plain and not any(attempt.pieces for attempt in self.given[found.label])
        has_its_own_line = found.label in self.introduced or (not found.plain and found.label in self.plain)
        return found.punctuated and not has_its_own_line

    def _is_introduced(self, place: int) -> bool:
        """Whether a label stands as it was issued: under its form, or under its token and one comment at most."""
        upwards = filter(None, (self.lines[above] for above in range(place - 1, -1, -1)))
        comments = list(takewhile(lambda line: line.startswith("#"), islice(upwards, 2)))
        if not comments:
            return False
        return bool(syntax.FORM.match(comments[0])) or any(map(syntax.TOKEN.match, comments))

    def _result(self) -> AnswerFile:
        header = {name: _distinct(given) for name, given in (self.commented_header | self.header).items()}
        conflicts = [Conflict(name, given) for name, given in header.items() if len(given) > 1]
        answers = {}
        for label, attempts in self.given.items():
            given = _distinct([Typed("".join(pieces), line) for pieces, line in attempts if any(pieces)])
            answers[label] = self._joined(label, given) if given else Typed("", attempts[0].line)
            if len(given) > 1:
                conflicts.append(Conflict(label, given))
        return AnswerFile(
            run=header["run"][0].text if "run" in header else None,
            student=header["student"][0].text if "student" in header else None,
            answers=answers,
            conflicts=tuple(conflicts),
            strays=tuple(self.strays),
            tokens=self.tokens,
            forms=self.forms,
            lang=self.lang,
        )

    def _joined(self, label: str, given: tuple[Typed, ...]) -> Typed:
        joint = "\n\n" if label in self.essays else _OR(self.lang)
        return Typed(joint.join(typed.text for typed in given), given[0].line)


def _distinct(given: list[Typed]) -> tuple[Typed, ...]:
    """The first of each text, whatever its case and spacing."""
    if len(given) < 2:
        return tuple(given)
    first: dict[str, Typed] = {}
    for typed in given:
        # Spaces count only between digits: 1 1/2 is not 11/2.
        spaced_evenly = " ".join(typed.text.casefold().split())
        first.setdefault(re.sub(r"(?<!\d) | (?!\d)", "", spaced_evenly), typed)
    return tuple(first.values())
