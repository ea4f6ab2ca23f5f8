"""Rule 1: what a student sent and the grader could not use, set beside each part that it may answer."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from bayesdrill.answers import Kind, Verdict
from bayesdrill.answers.answer_lines import FORM, split_lines
from bayesdrill.basics.language import Said
from bayesdrill.basics.notebooks import is_notebook
from bayesdrill.course.results import Unread
from bayesdrill.intake.attempts import Attempt
from bayesdrill.intake.contents import labels_in
from bayesdrill.intake.histories import OwnFile

# On a line of its own, or where an answer should be. `# |` and `# {` begin lines that a program wrote.
_COMMENT = re.compile(r"\s*(?:\d+[a-z]\W*?)?#(?! [|{])(?P<text>.*)")
_LONGEST_LINE_SHOWN = 300
_OTHERS_HEADER = Said("has another student's header", "traz o cabeçalho de outro estudante")
_A_PROGRAM = Said("is a program", "é um programa")


class Sighting(NamedTuple):
    unread: Unread
    since: int  # a decision settles it only if it comes later in the log


class UnreadWork:
    def __init__(
        self, attempt: Attempt, files: Sequence[OwnFile], labels: Collection[str], comments: Mapping[str, list[str]]
    ) -> None:
        """`labels` are those of the sheet. `comments` are the student's own, by the hash of their answer file."""
        self._attempt = attempt
        self._rivals = attempt.rivals
        self._files: list[Sighting] = []
        self._booklet: list[Sighting] = []
        self._remarks: dict[str, list[Sighting]] = {}
        for file in (*attempt.answer_files, *files):
            for line in file.contents.strays:
                for label in labels_in(line):
                    self._remarks.setdefault(label, []).append(_line(file, line))
        for file in files:
            sighting = _whole(file, file.contents.description if file.contents.description.en else _OTHERS_HEADER)
            is_of_the_booklet = file.file.page and file.file.page.paper
            (self._booklet if is_of_the_booklet else self._files).append(sighting)
        self._lines = []
        for file in attempt.answer_files:
            unknown = [f"{label}: {text}" for label, text in file.contents.answers.items() if label not in labels]
            lines = [*unknown, *file.contents.strays, *comments.get(file.sha256, ())]
            self._lines += [_line(file, line) for line in lines]

    def beside(self, label: str, kind: Kind, verdict: Verdict) -> list[Sighting]:
        """A part that is answered and read needs nothing else, unless it loses points and the student speaks of it."""
        is_open = verdict in (Verdict.BLANK, Verdict.UNREADABLE)
        found = [_line(self._attempt.answer_files[-1], line) for line in self._rivals.get(label, ())]
        for crop in self._attempt.crops_of(label):
            unread = Unread(text=f"{label} in {crop.path}", sha256=crop.sha256, crop=crop.box, doubt=crop.doubt)
            found.append(Sighting(unread, since=crop.since))
        if is_open and not found:
            found += self._booklet  # working may hold what was never copied to the answer sheet
        if is_open or kind.marked_by == "person":
            found += self._files
        if is_open and kind.marked_by != "tests":
            found += self._lines
            found += [_whole(it, _A_PROGRAM) for it in self._attempt.programs if self._may_answer(it, kind)]
        if verdict in (Verdict.WRONG, Verdict.PARTIAL):
            found += self._remarks.get(label, ())
        return found

    def _may_answer(self, program: OwnFile, kind: Kind) -> bool:
        """Whether a program may hold a typed answer: when no other came, or for an essay, when it is not all code."""
        has_prose = is_notebook(program.file.name) or not program.contents.functions
        return not self._attempt.answers or (kind.marked_by == "person" and has_prose)


def comment_hashes(answer_file: str) -> frozenset[int]:
    """Of an answer file as it is handed out."""
    return frozenset(digest for digest in map(_comment_hash, split_lines(answer_file)) if digest is not None)


def own_comments(answer_file: str, issued: Collection[int]) -> list[str]:
    """The comments that the student wrote or changed, where they may hold an answer."""
    own = []
    for line in split_lines(answer_file):
        digest = _comment_hash(line)
        is_their_comment = digest is not None and digest not in issued
        if is_their_comment and (FORM.match(line.strip()) or re.search(r"#.*\d", line)):
            own.append(line.strip())
    return own


@lru_cache(maxsize=2048)  # most lines are the same in every student's file
def _comment_hash(line: str) -> int | None:
    """Blind to what an editor or another encoding does to a line. None if it is no comment."""
    comment = _COMMENT.match(line)
    if comment is None:
        return None
    return crc32(re.sub("[^a-z0-9]", "", unicodedata.normalize("NFC", comment["text"]).lower()).encode())


def _line(file: OwnFile, line: str) -> Sighting:
    return Sighting(Unread(text=line[:_LONGEST_LINE_SHOWN]), since=file.since)


def _whole(file: OwnFile, description: Said) -> Sighting:
    english, portuguese = (f"{file.path} {text}" for text in description)
    return Sighting(Unread(text=english, in_portuguese=portuguese, sha256=file.sha256), since=file.since)
