"""Finding students on the roster from what a header, a path, an LMS or a row of a table calls them."""

import re
from collections.abc import Iterable
from functools import cached_property

from bayesdrill.basics.language import fold
from bayesdrill.basics.spreadsheets import Row
from bayesdrill.course.columns import Columns
from bayesdrill.course.intake.downloads import own_name
from bayesdrill.course.intake.records import Sender
from bayesdrill.course.roster import Student, clean_id

Ids = tuple[str, ...]

_TOKEN = re.compile(r"[^\W_]+")
# Numbers that count copies, exercises or days, and would otherwise be taken for ids such as 1 and 12.
_COUNTING = re.compile(
    r"\(\d{1,2}\)|\b\d{4}-\d\d-\d\d\b|\b(?:19|20)\d\d[-.][12]\b|(?<![^\W_])"
    r"(?:hw|homework|assignment|exercise|ex|parte?|set|week|copy|version|v|answers|respostas"
    r"|lista|tarefa|atividade|exerc[ií]cio|prova|semana|c[oó]pia|vers[aã]o|turma)[ _.-]\d{1,2}(?![^\W_])"
)
_MOST_WORDS_IN_A_NAME = 12


class Directory:
    def __init__(self, students: Iterable[Student]) -> None:
        self.students = {student.id: student for student in students}
        self._by_id = {student_id.casefold(): student_id for student_id in self.students}
        self._longest_id = max((len(_TOKEN.findall(student_id)) for student_id in self.students), default=1)
        self._in_name: dict[str, Ids] = {}

    def with_id(self, text: str) -> Ids:
        found = self._by_id.get(clean_id(text).casefold())
        return (found,) if found else ()

    def in_header(self, value: str) -> Ids:
        """Whom a header names: students also write "007 (Ana)", or their name in place of the id."""
        return self.with_id(value) or self._in_text(value.casefold()) or self._by_name.get(_letters(value), ())

    def named_in(self, path: str) -> Ids:
        """The ids that stand as whole words in a path."""
        found: dict[str, None] = {}
        for name in path.split("/"):
            if name not in self._in_name:
                own = own_name(name).casefold()
                whole = self.with_id(name) or self.with_id(own.rpartition(".")[0])
                self._in_name[name] = whole or self._in_text(_COUNTING.sub("/", own))
            found.update(dict.fromkeys(self._in_name[name]))
        return tuple(found)

    def sent_by(self, sender: Sender) -> tuple[Ids, bool]:
        """Who a sender may be, and whether the LMS's own facts contradict each other."""
        by_name = self._by_name.get(_letters(sender.name), ())
        by_id = self.with_id(sender.student_id) or self._by_fact.get(sender.email.casefold(), ())
        by_id = by_id or self._by_fact.get(sender.lms_id, ())
        if sender.lms == "canvas" and sender.lms_id.isdigit() and not by_id:
            # Canvas's ids are for life, so a namesake with another id is somebody else.
            return tuple(found for found in by_name if not self.students[found].lms_id) or by_name, False
        if by_id and by_name and set(by_id).isdisjoint(by_name):
            return by_id + by_name, True
        return by_id or by_name, False

    def in_row(self, columns: Columns, row: Row) -> Ids:
        """Who a row of a worksheet, a gradebook or a list of times is about."""
        cells = [row.cells[place] for places in columns.id_candidates() for place in places]
        name, lms_id = columns.name(row), columns.lms_id(row)
        own_ids = [cell for cell in cells if cell != lms_id or cells.count(cell) > 1]
        by_id = tuple(dict.fromkeys(found for cell in own_ids for found in self.with_id(cell)))
        by_name = self._by_name.get(_letters(name), ())
        if len(by_id) > 1:
            by_id = tuple(found for found in by_id if found in by_name) or by_id
        known = by_id or self._by_fact.get(columns.email(row).casefold(), ())
        if known:
            return known
        senders, _ = self.sent_by(Sender("", lms_id, name))
        return senders or self.with_id(name) or (self.with_id(lms_id) if columns.canvas_id is not None else ())

    def _in_text(self, text: str) -> Ids:
        """An id may hold several words, as ana.silva does, and then hides the shorter id ana."""
        words = [word.span() for word in _TOKEN.finditer(text)]
        found: dict[str, None] = {}
        covered = 0
        for first, (start, _) in enumerate(words):
            for _, end in reversed(words[first : first + self._longest_id]):
                if end > covered and text[start:end] in self._by_id:
                    found[self._by_id[text[start:end]]] = None
                    covered = end
        return tuple(found)

    @cached_property
    def _by_fact(self) -> dict[str, Ids]:
        students = self.students.values()
        return _index((fact.casefold(), student.id) for student in students for fact in (student.lms_id, student.email))

    @cached_property
    def _by_name(self) -> dict[str, Ids]:
        """Each name from each of its words on, since an LMS may put the surname first and drop the spaces."""
        entries = []
        for student in self.students.values():
            # Some versions of Canvas drop accented letters.
            for spelling in {student.name, student.name.encode("ascii", "ignore").decode()}:
                words = [_letters(word) for word in re.split(r"[\s,]+", spelling, maxsplit=_MOST_WORDS_IN_A_NAME)]
                entries += [("".join(words[turn:] + words[:turn]), student.id) for turn in range(len(words))]
        return _index(entries)


def _letters(name: str) -> str:
    return "".join(_TOKEN.findall(name.lower() if name.isascii() else fold(name)))


def _index(entries: Iterable[tuple[str, str]]) -> dict[str, Ids]:
    index: dict[str, dict[str, None]] = {}
    for key, student_id in entries:
        if key:
            index.setdefault(key, {})[student_id] = None
    return {key: tuple(ids) for key, ids in index.items()}
