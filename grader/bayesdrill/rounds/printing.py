"""What a paper exam needs: one file to print, a key for whoever marks, and the workbook for typing the results in."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice
from math import ceil
from pathlib import Path

import msgspec

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.parallel import Progress, in_threads, silently
from bayesdrill.course.grades.changes import as_issued
from bayesdrill.course.grades.classwork import IssuedClass
from bayesdrill.course.issue.exams import SPARES, VERSIONS, code_of, exam_of, issue_codes
from bayesdrill.course.issue.sources import require_adopted
from bayesdrill.course.sheet import Sheet, sheet_name
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.students import Student
from bayesdrill.platforms.paper.workbook import empty_workbook
from bayesdrill.platforms.scans.forms import BOOKLET, Form, PageCode
from bayesdrill.render.printing import pdf
from bayesdrill.render.printing.answer_sheet import answer_sheet_document, listed_bubbles, trial_requests
from bayesdrill.render.printing.key import KEYS_AT_ONCE, key_documents
from bayesdrill.render.printing.layout import SIZES, id_bubbles, lay_out, lay_out_unnamed, requests_of
from bayesdrill.render.printing.typesetting import Bound, Document, bound, pages_in, typeset

_EXAM, _LAYOUT, _TEST_PAGE, _SOLUTIONS = "exam.pdf", "layout.json", "test-page.pdf", "solutions.pdf"
_TRY_THE_SCANNER = Phrase(
    "Test page: fill it in as it asks, and scan it", "Página de teste: preencha como se pede e digitalize"
)
_SHEET_CODE = Phrase("Sheet code {code}", "Código da prova {code}")


@dataclass(frozen=True, kw_only=True)
class Printout:
    copies: int
    pages: int
    blank_backs: int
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
) -> Printout:
    """Each student's own sheet and then the spares; or, with `versions`, as many copies of those by turns."""
    require_adopted(run, remedy="generate")
    codes = issue_codes(run, VERSIONS if versions else SPARES, versions or spares, progress)
    owners = [*([] if versions else run.students.values()), *map(Student, codes)]
    copies = max(len(run.students) + spares, len(owners))
    folder, title = run.paper_folder, run.assignment.title
    is_two_sided = not printing.one_sided

    def sheets() -> Iterator[Sheet]:
        return (_as_issued(run, owner) for owner in owners)

    def typeset_all(documents: Iterable[Document], total: int, what: str) -> Iterable[bytes]:
        return progress(in_threads(typeset, documents), total, f"Typesetting {what}")

    if printing.answer_sheet:
        if printing.compact and not printing.columns:
            printing = _in_fewest_pages(sheets(), printing)
        papers = _Papers(run, printing)
        documents = papers.documents(islice(cycle(sheets()), copies) if versions else sheets())
        exam = bound(typeset_all(documents, 2 * copies, "sheets"), title, new_leaf=is_two_sided)
        files = {_EXAM: exam.content, _TEST_PAGE: typeset(papers.test_page()), _LAYOUT: papers.layout(exam)}
        run.forms.update(papers.forms)
    else:
        exams = (pdf.sheet_document(sheet, printing, coded=sheet.student.id in codes) for sheet in sheets())
        booklets = typeset_all(exams, len(owners), "sheets")
        exam = bound(islice(cycle(booklets), copies) if versions else booklets, title, new_leaf=is_two_sided)
        files = {_EXAM: exam.content}
    key = key_documents(run.assignment, run.header.id, sheets(), printing)
    keys = typeset_all(key, ceil(len(owners) / KEYS_AT_ONCE), "key")
    files["key.pdf"] = bound(keys, title, new_leaf=False).content
    if solutions:
        worked = (pdf.solutions_document(sheet, printing) for sheet in sheets())
        files[_SOLUTIONS] = bound(typeset_all(worked, len(owners), "solutions"), title, new_leaf=is_two_sided).content

    for name in (_SOLUTIONS, _LAYOUT, _TEST_PAGE):
        (folder / name).unlink(missing_ok=True)  # an earlier printing's would not match this one
    for name, content in files.items():
        write_whole(folder / name, content)
    workbook = folder / "entry.xlsx"
    is_new = not workbook.exists()
    if is_new:  # somebody may have typed into it
        write_whole(workbook, entry_workbook(run))
    written = [folder / name for name in files]
    return Printout(
        copies=copies,
        pages=exam.pages,
        blank_backs=exam.blank_backs,
        files=written,
        workbook=workbook,
        workbook_is_new=is_new,
    )


def _in_fewest_pages(sheets: Iterable[Sheet], printing: pdf.Printing) -> pdf.Printing:
    """A third column, with its smaller type, only if it saves the first few sheets pages. All get the same."""
    sample = list(islice(sheets, 3))

    def pages_with(choice: pdf.Printing) -> int:
        code = PageCode(run=sample[0].run, form="", page=BOOKLET)
        return sum(pages_in(pdf.questions_document(sheet, choice, code)) for sheet in sample)

    return min((replace(printing, columns=columns) for columns in (2, 3)), key=pages_with)


class _Papers:
    """Booklets with their answer sheets, and the forms by which those are read."""

    def __init__(self, run: Run, printing: pdf.Printing) -> None:
        self._run = run
        self._printing = printing
        self._size = SIZES[printing.paper]
        self._answers_first = printing.compact  # or the top page would show the whole exam while papers are dealt
        self._id_bubbles = id_bubbles(list(run.students))
        self._in_the_exam: list[Form] = []
        self.forms: dict[str, Form] = {}

    def documents(self, sheets: Iterable[Sheet]) -> Iterator[Document]:
        """Two for each sheet: its questions, and its answer sheet."""
        copies: Counter[str] = Counter()
        for sheet in sheets:
            student, requests = sheet.student, list(requests_of(sheet))
            if not requests:
                raise UserError("this exam has only programs, so it has no answer sheet. Print with --no-answer-sheet.")
            if student.id in self._run.students:
                edition, pages = self._run.edition_of(student.id), lay_out(requests, self._size)
                name = sheet_name(student.id, edition)
                form = Form(sheet=name, student=student.id, edition=edition, size=self._size, pages=pages)
                owner = " · ".join(filter(None, (student.name, student.id)))
            else:
                copies[student.id] += 1
                pages = lay_out_unnamed(requests, self._size, self._id_bubbles)
                form = Form(sheet=student.id, copy=copies[student.id], size=self._size, pages=pages)
                owner = _SHEET_CODE(sheet.assignment.language, code=student.id)
            self._in_the_exam.append(form)
            code = self._enter(form)
            questions = pdf.questions_document(sheet, self._printing, code)
            answers = answer_sheet_document(sheet.assignment, form, code, requests, self._printing, owner)
            yield from (answers, questions) if self._answers_first else (questions, answers)

    def test_page(self) -> Document:
        assignment = self._run.assignment
        requests = trial_requests(assignment.language)
        form = Form(sheet="", size=self._size, pages=lay_out(requests, self._size))
        heading = _TRY_THE_SCANNER(assignment.language)
        return answer_sheet_document(assignment, form, self._enter(form), requests, self._printing, heading)

    def layout(self, exam: Bound) -> bytes:
        bubbles: list[dict[str, object]] = []
        first_pages = exam.first_pages[::2] if self._answers_first else exam.first_pages[1::2]
        for form, first_page in zip(self._in_the_exam, first_pages, strict=True):
            bubbles += listed_bubbles(form, _EXAM, first_page)
        return msgspec.json.encode({"bubbles": bubbles})

    def _enter(self, form: Form) -> PageCode:
        code = code_of(self._run, form)
        self.forms[code.form] = form
        return code


def entry_workbook(run: Run) -> bytes:
    issued = IssuedClass(run)
    typed = {label for sheet in issued.encoded_sheets for label in issued.asked_by(sheet).labels}
    return empty_workbook(exam_of(run), typed, run.assignment.language)


def _as_issued(run: Run, owner: Student) -> Sheet:
    frozen, edition = run.own_sheet(owner.id)
    return as_issued(run.plan.sheet(owner, frozen, edition), frozen)
