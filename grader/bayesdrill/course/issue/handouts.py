"""Rule 6: what each student was given, and whether it still says what is in force."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from bayesdrill.basics.files import decode
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.grades.unread import comment_hashes
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.course.storage.run import Handout, Run

ANSWER_FILE = "answers.txt"
_PRINTED = (
    "introduction",
    "duration",
    "hints",
    "tolerance",
    "follow_through",
    "quad_scoring",
    "program_scoring",
    "late_penalty",
    "late_days",
    "allow_libraries",
)


def printed_terms(assignment: Assignment, student: str, edition: int) -> str:
    """A hash of all that a student's sheet says and the instructor may change."""
    deadline = assignment.deadline_for(student)
    when = deadline and (deadline.timestamp(), assignment.time_zone)
    points = [(slot.points, slot.drop, slot.bonus) for slot in assignment.slots]
    return fingerprint([getattr(assignment, name) for name in _PRINTED], when, points, edition)


def outdated_by(old: Assignment, new: Assignment, students: Iterable[str]) -> list[str]:
    """The students whose sheets a change of settings puts out of date."""
    if old == new:
        return []
    return [student for student in students if printed_terms(old, student, 1) != printed_terms(new, student, 1)]


def files_in_handout(run: Run, student: str) -> list[Path]:
    folder = run.handouts_folder / student
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [path for path in paths if path.is_file() and not path.is_symlink() and not path.name.startswith(".")]


def with_files_on_disk(run: Run, student: str, terms: str) -> Handout:
    """The record of a student's handout, with what their folder now holds added to it."""
    earlier = run.handouts.get(student) or Handout()
    contents = {path.name: path.read_bytes() for path in files_in_handout(run, student)}
    now = handout_of(contents.values(), decode(contents.get(ANSWER_FILE, b"")) or "", terms)
    return Handout(terms=terms, files=earlier.files | now.files, comments=earlier.comments | now.comments)


def handout_of(files: Iterable[bytes], answer_file: str, terms: str) -> Handout:
    hashes = frozenset(sha256(content).hexdigest() for content in files)
    return Handout(terms=terms, files=hashes, comments=comment_hashes(answer_file))
