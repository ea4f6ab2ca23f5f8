"""What a paper exam needs: one file to print, a key for whoever marks, and the workbook for typing the results in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from math import ceil
from pathlib import Path

from bayesdrill.basics.files import write_whole
from bayesdrill.basics.parallel import Progress, in_threads, silently
from bayesdrill.course.changes import as_issued
from bayesdrill.course.classwork import IssuedClass
from bayesdrill.course.exams import SPARES, VERSIONS, exam_of, issue_codes
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import Sheet
from bayesdrill.course.sources import require_adopted
from bayesdrill.intake.students import Student
from bayesdrill.platforms.paper.workbook import empty_workbook
from bayesdrill.render.printing import pdf
from bayesdrill.render.printing.key import KEYS_AT_ONCE, key_documents
from bayesdrill.render.printing.typesetting import Document, bound, typeset


@dataclass(frozen=True, kw_only=True)
class Printed:
    copies: int
    files: list[Path]
    workbook: Path
    workbook_is_new: bool


def print_exam(
    run: Run,
    printing: pdf.Printing,
    *,
    spares: int = 0,
    versions: int = 0,
    solutions: bool = False,
    progress: Progress = silently,
) -> Printed:
    """Each student's own sheet and then the spares; or, with `versions`, as many copies of those by turns."""
    require_adopted(run, remedy="generate")
    codes = issue_codes(run, VERSIONS if versions else SPARES, versions or spares, progress)
    owners = [*([] if versions else run.students.values()), *map(Student, codes)]
    copies = max(len(run.students) + spares, len(owners))
    folder, title = run.private / "paper", run.assignment.title

    def sheets() -> Iterator[Sheet]:
        return (_as_issued(run, owner) for owner in owners)

    def typeset_all(documents: Iterable[Document], total: int, what: str) -> Iterable[bytes]:
        return progress(in_threads(typeset, documents), total, f"Typesetting {what}")

    exams = (pdf.sheet_document(sheet, printing, coded=sheet.student.id in codes) for sheet in sheets())
    booklets = typeset_all(exams, len(owners), "sheets")
    files = {"exam.pdf": bound(islice(cycle(list(booklets)), copies) if versions else booklets, title, new_leaf=True)}
    keys = typeset_all(key_documents(sheets(), printing), ceil(len(owners) / KEYS_AT_ONCE), "key")
    files["key.pdf"] = bound(keys, title, new_leaf=False)
    if solutions:
        worked = (pdf.solutions_document(sheet, printing) for sheet in sheets())
        files["solutions.pdf"] = bound(typeset_all(worked, len(owners), "solutions"), title, new_leaf=True)
    (folder / "solutions.pdf").unlink(missing_ok=True)  # an earlier printing's would not match this one
    for name, content in files.items():
        write_whole(folder / name, content)
    workbook = folder / "entry.xlsx"
    is_new = not workbook.exists()
    if is_new:  # somebody may have typed into it
        write_whole(workbook, entry_workbook(run))
    return Printed(copies=copies, files=[folder / name for name in files], workbook=workbook, workbook_is_new=is_new)


def entry_workbook(run: Run) -> bytes:
    issued = IssuedClass(run)
    typed = {label for sheet in issued.outlines for label in issued.asked_by(sheet).labels}
    return empty_workbook(exam_of(run), typed, run.assignment.language)


def _as_issued(run: Run, owner: Student) -> Sheet:
    frozen, edition = run.own_sheet(owner.id)
    return as_issued(run.plan.sheet(owner, frozen, edition), frozen)
