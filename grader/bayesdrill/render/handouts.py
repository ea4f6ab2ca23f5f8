"""Writing each student's folder of handouts, and the instructor's solutions."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.parallel import Progress, in_parallel, silently
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import FrozenSheet, Plan, Sheet
from bayesdrill.render.answer_file import ANSWER_FILE, answer_file_text
from bayesdrill.render.pdf import sheet_document, solutions_document
from bayesdrill.render.sheet import sheet_page, solutions_page
from bayesdrill.render.typesetting import Document, in_threads, write_pdfs

FORMATS = ("html", "pdf")


def write_handouts(run: Run, formats: Collection[str] = ("html",), progress: Progress = silently) -> int:
    """Write the files that are not there, and touch no other. Returns for how many students."""
    students = [student for student in run.students.values() if not _complete(run.folder, student, formats)]
    jobs = ((student, run.sheets[student.id]) for student in students)
    write = partial(_write, run.plan, run.folder, tuple(formats))
    written = in_threads(write_pdfs, map(write, jobs)) if "pdf" in formats else in_parallel(write, jobs, len(students))
    return sum(1 for _ in progress(written, len(students), "Writing sheets"))


def rewrite_solutions(run: Run, progress: Progress = silently) -> None:
    """After a key was mended. `print` writes a paper exam's key again on request."""
    stale = list((run.private / "solutions").glob("*.*"))
    paper = run.private / "paper"
    for path in (*stale, paper / "key.pdf", paper / "solutions.pdf"):
        path.unlink(missing_ok=True)
    write_handouts(run, {path.suffix[1:] for path in stale} & set(FORMATS), progress)


def _complete(folder: Path, student: Student, formats: Collection[str]) -> bool:
    paths = (path for form in formats for path in _pages(folder, student, form))
    return all(path.exists() for path in (folder / "handouts" / student.id / ANSWER_FILE, *paths))


def _pages(folder: Path, student: Student, form: str) -> tuple[Path, Path]:
    return folder / "handouts" / student.id / f"sheet.{form}", folder / "private" / "solutions" / f"{student.id}.{form}"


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


def _write(
    plan: Plan, folder: Path, formats: Collection[str], job: tuple[Student, FrozenSheet]
) -> dict[Path, Document]:
    """Write a student's text files, and return the PDFs that are still to be typeset."""
    sheet = plan.sheet(*job)
    answer_file = answer_file_text(sheet)
    handouts = folder / "handouts" / sheet.student.id
    makers = {handouts / name: partial(str, text) for name, text in _starter_files(sheet).items()}
    if "html" in formats:
        page, solutions = _pages(folder, sheet.student, "html")
        makers |= {page: partial(sheet_page, sheet, answer_file), solutions: partial(solutions_page, sheet)}
    # Last, so that its presence says that the starter files are there too.
    makers[handouts / ANSWER_FILE] = partial(str, answer_file)
    for path, make in makers.items():
        if not path.exists():
            write_whole(path, make())
    if "pdf" not in formats:
        return {}
    documents = zip(
        _pages(folder, sheet.student, "pdf"), (sheet_document(sheet), solutions_document(sheet)), strict=True
    )
    return {path: document for path, document in documents if not path.exists()}
