"""Writing each student's folder of handouts, and the instructor's solutions."""

import shutil
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.parallel import Progress, in_parallel, in_threads, silently
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.issuing import issue
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import FrozenSheet, Plan, Sheet
from bayesdrill.render.printing.pdf import sheet_document
from bayesdrill.render.printing.typesetting import Document, write_pdfs
from bayesdrill.render.sheets.answer_file import ANSWER_FILE, answer_file_text
from bayesdrill.render.sheets.sheet import sheet_page, solutions_page


def hand_out(
    run: Run,
    assignment: Assignment,
    source: Path,
    students: Sequence[Student],
    seed: str | None = None,
    formats: Collection[str] = ("html",),
    progress: Progress = silently,
) -> list[Student]:
    """Issue sheets to the students who have none, and write every file that is not there. Returns the newcomers."""
    # New pages wait out of sight until their variants are stored, so no sheet is ever seen that the run does not know.
    waiting = Places(run.private / "unissued")
    shutil.rmtree(waiting.folder, ignore_errors=True)
    try:
        present = None if "pdf" in formats else partial(_write_new, waiting)
        newcomers = issue(run, assignment, source, students, seed, progress, present)
        for student in newcomers if present else ():
            waiting.move(student, Places(run.folder))
    finally:
        shutil.rmtree(waiting.folder, ignore_errors=True)
    write_missing(run, formats, progress)
    return newcomers


def write_missing(run: Run, formats: Collection[str], progress: Progress = silently) -> None:
    places = Places(run.folder)
    students = [student for student in run.students.values() if not places.complete(student, formats)]
    jobs = ((student, run.sheets[student.id]) for student in students)
    write = partial(_write_missing, run.plan, places, tuple(formats))
    written: Iterable[object]
    if "pdf" in formats:
        written = in_threads(write_pdfs, map(write, jobs))
    else:
        written = in_parallel(write, jobs, len(students), per_worker=run.plan.sheets_per_worker)
    for _ in progress(written, len(students), "Writing sheets"):
        pass


def rewrite_solutions(run: Run, progress: Progress = silently) -> None:
    """After a key was mended. `print` writes a paper exam's key again on request."""
    paper = run.private / "paper"
    for path in (*(run.private / "solutions").glob("*.html"), paper / "key.pdf", paper / "solutions.pdf"):
        path.unlink(missing_ok=True)
    write_missing(run, (), progress)


class Places:
    """Where a student's files lie under a run's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def handouts(self, student: Student) -> Path:
        return self.folder.joinpath("handouts", student.id)

    def solutions(self, student: Student) -> Path:
        return self.folder.joinpath("private", "solutions", f"{student.id}.html")

    def complete(self, student: Student, formats: Collection[str]) -> bool:
        names = (ANSWER_FILE, *(f"sheet.{form}" for form in formats))
        return self.solutions(student).exists() and all((self.handouts(student) / name).exists() for name in names)

    def move(self, student: Student, to: "Places") -> None:
        for place in (Places.handouts, Places.solutions):
            place(to, student).parent.mkdir(exist_ok=True)
            with suppress(OSError):  # something is in the way: what is missing is then written beside it
                place(self, student).rename(place(to, student))


def _texts(sheet: Sheet, places: Places, formats: Collection[str]) -> dict[Path, Callable[[], str]]:
    answer_file, handouts = answer_file_text(sheet), places.handouts(sheet.student)
    texts: dict[Path, Callable[[], str]] = {
        handouts / name: partial(str, text) for name, text in _starter_files(sheet).items()
    }
    if "html" in formats:
        texts[handouts / "sheet.html"] = partial(sheet_page, sheet, answer_file)
    texts[places.solutions(sheet.student)] = partial(solutions_page, sheet)
    # Last, so that its presence says that the starter files are there too.
    texts[handouts / ANSWER_FILE] = partial(str, answer_file)
    return texts


def _starter_files(sheet: Sheet) -> dict[str, str]:
    assignment = sheet.assignment
    files: dict[str, str] = {}
    for problem in sheet.problems:
        for name, text in problem.variant.exercise.handout_files(
            assignment.language, assignment.allow_libraries
        ).items():
            if files.setdefault(name, text) != text:
                raise UserError(f"two exercises hand out a file named {name}: change `file` in one")
    return files


def _write_new(places: Places, sheet: Sheet) -> None:
    places.handouts(sheet.student).mkdir(parents=True)
    places.solutions(sheet.student).parent.mkdir(parents=True, exist_ok=True)
    for path, make in _texts(sheet, places, ("html",)).items():
        path.write_bytes(make().encode())


def _write_missing(
    plan: Plan, places: Places, formats: Collection[str], job: tuple[Student, FrozenSheet]
) -> dict[Path, Document]:
    """Write a student's text files, and return the PDF if it is still to be typeset."""
    sheet = plan.sheet(*job)
    for path, make in _texts(sheet, places, formats).items():
        if not path.exists():
            write_whole(path, make())
    pdf = places.handouts(sheet.student) / "sheet.pdf"
    return {pdf: sheet_document(sheet)} if "pdf" in formats and not pdf.exists() else {}
