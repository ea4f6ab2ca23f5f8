"""Finding students on the roster from what a header, a path or a platform calls them."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from bayesdrill.basics.language import fold
from bayesdrill.intake.hand_ins import Sender
from bayesdrill.intake.students import Student, clean_id

Ids = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+")
# Numbers that count copies, exercises or days, and would otherwise be taken for ids such as 1 and 12.
_COUNTING = re.compile(
    r"\(\d{1,2}\)|(?<![^\W_])(?:19|20)\d\d(?:[-_]\d\d[-_]\d\d|[-.][12])(?![^\W_])|(?<![^\W_])"
    r"(?:hw|homework|assignment|exercise|ex|parte?|set|week|copy|version|v|answers|respostas"
    r"|lista|tarefa|atividade|exerc[ií]cio|prova|semana|c[oó]pia|vers[aã]o|turma)[ _.-]\d{1,2}(?![^\W_])"
)
_ENDING = re.compile(r"(?:\.(?:py|ipynb|txt|md|pdf|zip|html?|docx?|jpe?g|png|csv))+$")  # py may be somebody's id
_MOST_WORDS_IN_A_NAME = 12


class Match(NamedTuple):
    """The students whom a sender may be: several for namesakes, or where the platform's own facts disagree."""

    students: Ids
    by_id: bool = False  # by an id or an address, and not by the name alone


class Directory:
    def __init__(self, students: Iterable[Student]) -> None:
        self.students = {student.id: student for student in students}
        self._by_id = {student_id.casefold(): student_id for student_id in self.students}
        self._in_name: dict[str, Ids] = {}

    def with_id(self, text: str) -> Ids:
        found = self._by_id.get(clean_id(text).casefold())
        return (found,) if found else ()

    def with_name(self, name: str) -> Ids:
        return self._by_name.get(_letters(name), ())

    def in_header(self, value: str) -> Ids:
        """Whom a header names: students also write "007 (Ana)", or their name in place of the id."""
        return self.with_id(value) or self._in_text(value.casefold()) or self.with_name(value)

    def named_in(self, path: str) -> Ids:
        """The ids that stand as whole words in a path."""
        found: list[str] = []
        for name in path.split("/"):
            if name not in self._in_name:
                words = _COUNTING.sub("/", _ENDING.sub("", name.casefold()))
                self._in_name[name] = self.called(name) or self._in_text(words)
            found += self._in_name[name]
        return distinct(found)

    def spelt_out_in(self, path: str) -> Ids:
        """Those whose whole name stands in a path, as in "hw1 - Bia Reis.pdf"."""
        words = [_letters(word) for word in _WORD.findall(path)]
        found: list[str] = []
        for first in range(len(words)):
            for name in accumulate(words[first : first + _MOST_WORDS_IN_A_NAME]):
                found += self._by_name.get(name, ())
        return distinct(found)

    def called(self, name: str) -> Ids:
        """The student whose id is a file's or a folder's whole name, but for its ending."""
        return self.with_id(name) or self.with_id(name.rpartition(".")[0])

    def sent_by(self, sender: Sender) -> Match:
        """Rule 5: a name never outweighs an id or an address."""
        namesakes = self.with_name(sender.name)
        by_id = [*self._by_email.get(sender.email.casefold(), ())]
        for fact in filter(None, (sender.student_id, sender.login, sender.email)):
            by_id += self.with_id(fact)
        if by_id:
            return Match(distinct(by_id), by_id=True)

        by_account = self._by_account.get(sender.account, ())
        if sender.account_is_for_life and not by_account:  # a roster may be made by hand from the accounts' numbers
            by_account = tuple(student for student in self.with_id(sender.account) if student in namesakes)
        if by_account and namesakes and set(by_account).isdisjoint(namesakes):
            return Match(by_account + namesakes)  # the roster's numbers may be another system's
        if by_account:
            return Match(by_account, by_id=True)
        return Match(tuple(student for student in namesakes if not self._differs(sender, student)))

    def cannot_be_told_from(self, sender: Sender, student: str) -> bool:
        """Whether the platform and the roster have no fact to compare, as under anonymous marking."""
        both_have_names = sender.name and self.students[student].name
        return not both_have_names and not self._differs(sender, student)

    def _differs(self, sender: Sender, student_id: str) -> bool:
        """For a sender whose ids and address are not on the roster: whether the student has others."""
        student = self.students[student_id]
        has_an_address = student.email or "@" in student.id
        if sender.email and has_an_address:
            return True
        if sender.student_id and "@" not in student.id:
            return True
        return sender.account_is_for_life and bool(student.lms_id)

    def _in_text(self, text: str) -> Ids:
        """An id may hold several words, as ana.silva does, and then hides the shorter id ana."""
        words = [word.span() for word in _WORD.finditer(text)]
        found = []
        covered = 0
        for first, (start, _) in enumerate(words):
            for _, end in reversed(words[first : first + self._most_words_in_an_id]):
                if end > covered and text[start:end] in self._by_id:
                    found.append(self._by_id[text[start:end]])
                    covered = end
        return distinct(found)

    @cached_property
    def _most_words_in_an_id(self) -> int:
        return max((len(_WORD.findall(student_id)) for student_id in self.students), default=1)

    @cached_property
    def _by_email(self) -> dict[str, Ids]:
        return _index((student.email.casefold(), student.id) for student in self.students.values())

    @cached_property
    def _by_account(self) -> dict[str, Ids]:
        return _index((student.lms_id, student.id) for student in self.students.values())

    @cached_property
    def _by_name(self) -> dict[str, Ids]:
        """Each name from each of its words on, since an LMS may put the surname first and drop the spaces."""
        entries = []
        for student in self.students.values():
            without_accented_letters = student.name.encode("ascii", "ignore").decode()  # as some LMSs write it
            for spelling in {student.name, without_accented_letters}:
                words = [_letters(word) for word in re.split(r"[\s,]+", spelling, maxsplit=_MOST_WORDS_IN_A_NAME)]
                for turn in range(len(words)):
                    entries.append(("".join(words[turn:] + words[:turn]), student.id))
        return _index(entries)


def distinct(students: Iterable[str]) -> Ids:
    return tuple(dict.fromkeys(students))


def _letters(name: str) -> str:
    return "".join(_WORD.findall(name.lower() if name.isascii() else fold(name)))


def _index(entries: Iterable[tuple[str, str]]) -> dict[str, Ids]:
    index: dict[str, list[str]] = {}
    for key, student_id in entries:
        if key:
            index.setdefault(key, []).append(student_id)
    return {key: distinct(ids) for key, ids in index.items()}
