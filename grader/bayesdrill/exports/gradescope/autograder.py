"""What runs on Gradescope: one upload, graded in a scratch run that is thrown away."""

import shutil
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesdrill.basics.files import write_whole
from bayesdrill.basics.parallel import silently
from bayesdrill.course.grades.classwork import IssuedClass
from bayesdrill.course.grades.grading import grade_class
from bayesdrill.course.grades.keys import KeyPolicy
from bayesdrill.course.grades.sandboxing import Sandboxing
from bayesdrill.course.issue.sources import Source
from bayesdrill.course.sheet import sheet_name
from bayesdrill.course.storage import store
from bayesdrill.course.storage.opening import open_run
from bayesdrill.course.storage.run import Run
from bayesdrill.exports.gradescope.bundle import COURSE_FILE, Course, Enrolled, address, tables
from bayesdrill.exports.gradescope.form import GROUP, STRANGER, form_of
from bayesdrill.exports.gradescope.results import Form, marked, unmarked
from bayesdrill.intake.events import Decided, Received, TimeTold
from bayesdrill.platforms.gradescope import Upload, read_upload


def autograde(root: Path) -> None:
    """`root` is Gradescope's /autograder. On any exception, the results that `run_autograder` wrote first stand."""
    write_whole(root / "results" / "results.json", _results(root))


def _results(root: Path) -> bytes:
    upload = read_upload(root)
    emails = [address(user.email or "") for user in upload.users]
    with closing(store.connect(root / "source" / COURSE_FILE)) as connection:
        courses, students = tables(connection)
        course = courses["course"]
        sender = students.get(emails[0]) if emails else None
        with_extensions = [students[email] for email in course.with_extensions]
    lang = course.header.assignment.language
    if len(emails) > 1:
        return unmarked(Form(GROUP(lang), sound=False), lang, [f"It was sent by a group: {', '.join(emails)}."])
    if sender is None:
        reason = f"The roster has no {emails[0]!r}." if emails else "It has no sender. Upload it in a student's name."
        return unmarked(Form(STRANGER(lang), sound=False), lang, [reason])

    with TemporaryDirectory() as scratch, open_run(Path(scratch), create=True) as run:
        if (root / "source" / "exercises").is_dir():
            shutil.copytree(root / "source" / "exercises", run.private / "exercises")
        with run.transaction():
            _set_up(run, course, [sender, *with_extensions])
            _receive(run, root, upload, sender)
        return _graded(run, course, sender.student.id, upload)


def _set_up(run: Run, course: Course, students: Sequence[Enrolled]) -> None:
    run.create(course.header)
    for enrolled in students:
        student = enrolled.student
        run.students[student.id] = student
        run.handouts[student.id] = enrolled.handout
        run.sheets.update((sheet_name(student.id, it), sheet) for it, sheet in enumerate(enrolled.sheets, 1))


def _receive(run: Run, root: Path, upload: Upload, sender: Enrolled) -> None:
    """The instructor's decisions come after an upload that they were made on, and before any other."""
    now = datetime.now(UTC)
    hand_in = upload.hand_in(root, sender.student.id, run.files.keep)
    was_seen = all(file.litter or file.sha256 in sender.files for file in hand_in.files)
    later = [event for event in sender.events if was_seen and isinstance(event, Decided)]
    earlier = [event for event in sender.events if event not in later]
    run.log.append([*earlier, Received(hand_in=hand_in, delivery=1, at=now), *later])
    if upload.extension and hand_in.sender:
        run.log.append([TimeTold(who=hand_in.sender, time=None, extension=upload.extension, at=now)])


def _graded(run: Run, course: Course, student: str, upload: Upload) -> bytes:
    issued, source = IssuedClass(run), Source(plan=run.plan)
    grading = grade_class(issued, source, consent=lambda _: False, sandboxing=Sandboxing(), progress=silently)
    form, result = form_of(grading.classwork, student), run.results[student]
    if not result.exercises:
        return unmarked(form, run.assignment.language, result.concerns or ["It holds no work."])

    now = datetime.now(UTC)  # not the time of sending: a regrade after the deadline releases the keys
    held = KeyPolicy(grading.classwork, grading.grades, now).held(student)
    is_still_open = run.assignment.feedback == "auto" and upload.may_upload_again(now)
    if course.marks_shown == "visible" or is_still_open:
        held = frozenset(part.label for part in result.parts)
    return marked(form, run.marked_sheet(result), result, course.marks_shown, held)
