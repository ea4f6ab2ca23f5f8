"""The zips from which Moodle and Canvas hand each student their own files, and a zip per student."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from bayesdrill.basics.archives import zipped
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.course.intake import collect
from bayesdrill.course.intake.directory import Directory
from bayesdrill.course.intake.downloads import is_text_entry, postmark
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Run
from bayesdrill.lms.class_lists import NO_ROW, match_rows, read_class_list, uploads
from bayesdrill.lms.deliveries import Files, What, deliveries, handout, recipients
from bayesdrill.lms.outgoing import Export
from bayesdrill.render.sheets.answer_file import ANSWER_FILE

_PAGES = (".html", ".htm")
_NOT_TEXT = re.compile(r"\.(pdf|docx?|odt|rtf|pages|xlsx?|ods|jpe?g|png|heic|rar|7z|gz|tar|ipynb)")


def for_moodle(run: Run, what: What, worksheet: Path | None = None, progress: Progress = silently) -> Export:
    """Moodle goes by the participant number, which only this assignment's worksheet and downloads give."""
    export = Export(f"moodle-{what}.zip")
    students = recipients(run, what, export)
    sent = uploads(run, "moodle")
    if worksheet:
        columns = read_class_list(worksheet)
        if columns.participant is None:
            raise UserError("this is Canvas's gradebook, and not Moodle's grading worksheet", worksheet)
        rows = match_rows(run, columns)
        folders = {student: _folder(columns.name(row), columns.lms_id(row)) for student, row in rows.items()}
    elif what == "feedback" and sent:
        folders = {student: _folder(upload.name.partition("_")[0], upload.lms_id) for student, upload in sent.items()}
    else:
        raise UserError("Moodle's participant numbers are needed: give the assignment's worksheet with --worksheet")
    # Before 4.1 the folders end with an underscore, and Moodle reads no others.
    ending = "_" if any(upload.name.endswith("_") for upload in sent.values()) else ""
    reason = NO_ROW if worksheet else "Did not hand in through Moodle (--worksheet reaches them)"
    reached = dict.fromkeys(_reached(students, folders, export, reason), False)
    export.content = zipped(
        (f"{folders[student.id]}{ending}/{name}", content)
        for student, files in deliveries(run, what, reached, export, progress)
        for name, content in files.items()
    )
    return export


def for_canvas(run: Run, what: What, download: Path | None = None, progress: Progress = silently) -> Export:
    """Canvas returns a file only in reply to one that the student uploaded, and under that one's name."""
    export = Export(f"canvas-{what}.zip")
    students = recipients(run, what, export)
    if download:
        names = _uploaded(run, download)
    elif what == "feedback":
        names = {student: upload.name for student, upload in uploads(run, "canvas").items() if _is_upload(upload.name)}
    else:
        raise UserError(
            "Canvas sends a file only in reply to an upload. Give an earlier assignment's submissions.zip with "
            "--download, or hand the sheets out with `bayesdrill publish`."
        )
    if not names:
        raise UserError("no file here was uploaded to Canvas by a student of this run", download or run.folder)
    as_text = {}
    for student in _reached(students, names, export, "Uploaded no file to reply to (`publish` reaches them)"):
        kind = _kind(names[student.id])
        starters = what == "sheets" and any(
            not name.startswith(("sheet.", ANSWER_FILE)) for name in handout(run, student)
        )
        if _NOT_TEXT.fullmatch(kind) or (starters and kind != ".zip"):
            export.leave_out(student.id, "Uploaded a type of file that cannot carry this (`publish` reaches them)")
        else:
            as_text[student] = kind not in (".zip", *_PAGES)
    export.content = zipped(
        (names[student.id], _as_one(files, _kind(names[student.id])))
        for student, files in deliveries(run, what, as_text, export, progress)
    )
    return export


def for_students(run: Run, what: What, folder: Path, progress: Progress = silently) -> Export:
    """Write <id>.zip for each student."""
    export = Export(what)
    students = dict.fromkeys(recipients(run, what, export), False)
    for student, files in deliveries(run, what, students, export, progress):
        write_whole(folder / f"{student.id}.zip", zipped(files.items()))
    for student in run.students.values():
        if student not in students:  # an earlier zip would tell a grade that no longer stands
            (folder / f"{student.id}.zip").unlink(missing_ok=True)
    return export


def _reached(students: list[Student], addresses: dict[str, str], export: Export, reason: str) -> Iterator[Student]:
    for student in students:
        if student.id in addresses:
            yield student
        else:
            export.leave_out(student.id, reason)


def _folder(name: str, number: str) -> str:
    """Moodle splits this at its underscores."""
    harmless = " ".join(re.sub(r"[^\w '-]|_", " ", name).split())
    return f"{harmless or 'Participant'}_{number}_assignsubmission_file"


def _uploaded(run: Run, download: Path) -> dict[str, str]:
    directory, names = Directory(run.students.values()), dict[str, dict[str, str]]()
    for parcel in collect([download]):
        if parcel.sender and parcel.sender.lms == "canvas":
            senders, contradictory = directory.sent_by(parcel.sender)
            sent = [
                name for file in parcel.files for name in file.path.split("/") if postmark(name) and _is_upload(name)
            ]
            if len(senders) == 1 and not contradictory and sent:
                best = min(sent, key=lambda name: (_kind(name) != ".zip", bool(_NOT_TEXT.fullmatch(_kind(name)))))
                names.setdefault(senders[0], {})[parcel.sender.lms_id] = best
    return {student: next(iter(by_sender.values())) for student, by_sender in names.items() if len(by_sender) == 1}


def _is_upload(name: str) -> bool:
    """Whether a name in Canvas's download is that of an uploaded file, and not of typed text or a link."""
    return not is_text_entry(name) and not re.fullmatch(r"[^_]+(_LATE)?_\d+_link\.html", name)


def _kind(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _as_one(files: Files, kind: str) -> bytes:
    if kind == ".zip":
        return zipped(files.items())
    if kind not in _PAGES:
        return b"\xef\xbb\xbf" + next(iter(files.values()))  # the mark tells any viewer that this is UTF-8
    page = next((content for name, content in files.items() if name.endswith(".html")), None)
    if page is None:
        raise UserError("the sheets are needed as HTML: run `bayesdrill generate` again with --format html")
    return page
