"""The zips from which Moodle and Canvas hand each student their own files."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from bayesdrill.basics.archives import zipped
from bayesdrill.basics.errors import UserError
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.grades.listings import NO_ROW, Listing, own_arrivals
from bayesdrill.course.issue.handouts import ANSWER_FILE, files_in_handout
from bayesdrill.course.results import Grade
from bayesdrill.exports.outgoing import Export
from bayesdrill.intake.events import Received
from bayesdrill.intake.hand_ins import HandIn, ReceivedFile
from bayesdrill.platforms import canvas, moodle

Files = dict[str, bytes]

_PAGES = (".html", ".htm")
_NOT_TEXT = re.compile(r"\.(pdf|docx?|odt|rtf|pages|xlsx?|ods|jpe?g|png|heic|rar|7z|gz|tar|ipynb)")


class Pack(ABC):
    """Says whom an LMS can reach, and then lays their files out as it wants them."""

    export: Export

    @abstractmethod
    def reaches(self, student: str) -> bool:
        """Where it does not, the export says why."""

    def needs_plain_text(self, student: str) -> bool:
        return False

    @abstractmethod
    def members(self, student: str, files: Files) -> Iterable[tuple[str, bytes]]:
        """What the zip holds for a student, by name."""


class MoodlePack(Pack):
    """Moodle goes by the participant number, which only this assignment's worksheet and downloads give."""

    def __init__(self, what: str, classwork: Classwork, listing: Listing | None) -> None:
        step = 'In Moodle, choose "Upload feedback files in a zip" and give it {path}'
        self.export = Export(name=f"moodle-{what}.zip", next_step=step)
        sent = own_arrivals(classwork, moodle.NAME)
        if listing and listing.table.platform != moodle.NAME:
            raise UserError("this is not Moodle's grading worksheet", listing.table.table.path)
        if listing:
            self._senders = {student: listing.table.who(row) for student, row in listing.rows.items()}
        elif what == "feedback" and _has_come_through(classwork, moodle.NAME):
            hand_ins = {student: arrivals[-1].received.hand_in for student, arrivals in sent.items()}
            self._senders = {student: hand_in.sender for student, hand_in in hand_ins.items() if hand_in.sender}
        else:
            raise UserError("Moodle's participant numbers are needed: give the assignment's worksheet with --worksheet")
        self._unreached = NO_ROW if listing else "Did not hand in through Moodle (--worksheet reaches them)"
        paths = [file.path for arrivals in sent.values() for file in arrivals[-1].files]
        self._as_before_4_1 = any(map(moodle.is_from_before_4_1, paths))

    def reaches(self, student: str) -> bool:
        if student not in self._senders:
            self.export.leave_out(student, self._unreached)
        return student in self._senders

    def members(self, student: str, files: Files) -> Iterable[tuple[str, bytes]]:
        folder = moodle.feedback_folder(self._senders[student], as_before_4_1=self._as_before_4_1)
        return ((f"{folder}/{name}", content) for name, content in files.items())


class CanvasPack(Pack):
    """Canvas returns a file only in reply to one that the student uploaded, and under that one's name."""

    def __init__(
        self, what: str, classwork: Classwork, grades: Mapping[str, Grade], download: list[HandIn] | None
    ) -> None:
        step = 'In Canvas, choose "Re-Upload Submissions" and give it {path}'
        self.export = Export(name=f"canvas-{what}.zip", next_step=step)
        self._run = classwork.issued.run
        self._carries_handouts = what == "sheets"
        if download is not None:
            self._uploads = _uploads_in(download, classwork)
        elif what == "feedback":
            self._uploads = _uploads_of_marked_work(classwork, grades)
        else:
            raise UserError(
                "Canvas sends a file only in reply to an upload. Give an earlier assignment's submissions.zip with "
                "--download, or hand the sheets out with `bayesdrill publish`."
            )
        if not self._uploads:
            raise UserError("no student of this run has a Canvas upload to reply to. Feedback needs a final grade")

    def reaches(self, student: str) -> bool:
        if student not in self._uploads:
            self.export.leave_out(student, "Uploaded no file to reply to (`publish` reaches them)")
            return False
        ending = _ending(self._uploads[student])
        if _NOT_TEXT.fullmatch(ending) or (ending != ".zip" and self._has_starters(student)):
            self.export.leave_out(student, "Uploaded a type of file that cannot carry this (`publish` reaches them)")
            return False
        return True

    def needs_plain_text(self, student: str) -> bool:
        return _ending(self._uploads[student]) not in (".zip", *_PAGES)

    def members(self, student: str, files: Files) -> Iterable[tuple[str, bytes]]:
        name = self._uploads[student]
        if _ending(name) == ".zip":
            return [(name, zipped(files.items()))]
        if self.needs_plain_text(student):
            return [(name, b"\xef\xbb\xbf" + next(iter(files.values())))]  # tells any viewer that this is UTF-8
        pages = [content for own_name, content in files.items() if own_name.endswith(".html")]
        if not pages:
            raise UserError("the sheets are needed as HTML: run `bayesdrill generate` again with --format html")
        return [(name, pages[0])]

    def _has_starters(self, student: str) -> bool:
        names = [path.name for path in files_in_handout(self._run, student)] if self._carries_handouts else []
        return any(not name.startswith(("sheet.", ANSWER_FILE)) for name in names)


def _has_come_through(classwork: Classwork, platform: str) -> bool:
    senders = (event.hand_in.sender for event in classwork.log if isinstance(event, Received))
    return any(sender and sender.platform == platform for sender in senders)


def _uploads_of_marked_work(classwork: Classwork, grades: Mapping[str, Grade]) -> dict[str, str]:
    uploads = {}
    for student, arrivals in own_arrivals(classwork, canvas.NAME).items():
        files = [file.file for arrival in reversed(arrivals) for file in arrival.files]
        files.sort(key=lambda file: file.sha256 not in grades[student].used)
        if names := _names_of_uploads(files):
            uploads[student] = names[0]
    return uploads


def _uploads_in(download: list[HandIn], classwork: Classwork) -> dict[str, str]:
    """For each student who is one sender alone, the upload that can carry most."""
    by_account: dict[str, dict[str, str]] = {}
    for hand_in in download:
        names = _names_of_uploads(hand_in.files)
        if not names or hand_in.sender is None or hand_in.sender.platform != canvas.NAME:
            continue
        students = classwork.issued.directory.sent_by(hand_in.sender).students
        if len(students) == 1:
            by_account.setdefault(students[0], {})[hand_in.sender.account] = max(names, key=_capacity)
    return {student: next(iter(names.values())) for student, names in by_account.items() if len(names) == 1}


def _capacity(name: str) -> int:
    """A reply under the name of a zip can carry any files, and under that of a text file one text."""
    if _ending(name) == ".zip":
        return 2
    return 0 if _NOT_TEXT.fullmatch(_ending(name)) else 1


def _names_of_uploads(files: Iterable[ReceivedFile]) -> list[str]:
    return list(filter(None, map(canvas.upload_in, files)))


def _ending(name: str) -> str:
    return PurePosixPath(name).suffix.lower()
