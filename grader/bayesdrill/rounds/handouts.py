"""Writing each student's folder of handouts, and the instructor's solutions."""

import shutil
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.parallel import Progress, in_parallel, in_threads, silently
from bayesdrill.course.issue.handouts import (
    ANSWER_FILE,
    files_in_handout,
    handout_of,
    printed_terms,
    with_files_on_disk,
)
from bayesdrill.course.issue.issuing import draw_sheets
from bayesdrill.course.sheet import FrozenSheet, Plan, Sheet
from bayesdrill.course.storage.run import Handout, Run
from bayesdrill.course.storage.store import decoder, encode
from bayesdrill.intake.students import Student
from bayesdrill.render.printing.pdf import sheet_document
from bayesdrill.render.printing.typesetting import Document, typeset, write_pdfs
from bayesdrill.render.sheets.answer_file import answer_file_text
from bayesdrill.render.sheets.sheet import sheet_page, solutions_page

FORMATS = ("html", "pdf", "ipynb")
_DRAWN_BY_TYPST = {"pdf", "ipynb"}  # which does not work in a forked worker


@dataclass(frozen=True)
class _Places:
    """Where a student's files lie under a run's folder."""

    folder: Path

    @cached_property
    def handouts(self) -> Path:
        return self.folder / "handouts"

    @cached_property
    def all_solutions(self) -> Path:
        return self.folder / "private" / "solutions"

    @cached_property
    def to_typeset(self) -> Path:
        """Where a worker leaves each PDF's source, since Typst cannot run in it."""
        return self.folder / "to-typeset"

    def handout(self, student: str) -> Path:
        return self.handouts / student

    def solutions(self, student: str) -> Path:
        return self.all_solutions / f"{student}.html"

    def is_complete(self, student: str, formats: Collection[str]) -> bool:
        names = (ANSWER_FILE, *(f"sheet.{form}" for form in formats))
        return self.solutions(student).exists() and all((self.handout(student) / name).exists() for name in names)


class NewPages:
    """New students' pages. They wait out of sight until their variants are stored."""

    def __init__(self, run: Run, formats: Collection[str]) -> None:
        self._run = run
        self._waiting = _Places(run.private / "unissued")
        self._formats = set(formats) - {"ipynb"}  # Typst draws a notebook's figures, so `write_handouts` adds it
        self._students: Sequence[Student] = ()

    def __enter__(self) -> "NewPages":
        shutil.rmtree(self._waiting.folder, ignore_errors=True)
        return self

    def draw(self, students: Sequence[Student], progress: Progress) -> None:
        self._waiting.all_solutions.mkdir(parents=True)
        self._waiting.to_typeset.mkdir()
        draw_sheets(self._run, students, progress, partial(_write_new, self._waiting, self._formats))
        if "pdf" in self._formats:
            self._add_pdfs([student.id for student in students], progress)
        self._students = students

    def _add_pdfs(self, students: Sequence[str], progress: Progress) -> None:
        hashes = in_threads(partial(_write_new_pdf, self._waiting), students)
        for student, pdf in zip(students, progress(hashes, len(students), "Typesetting sheets"), strict=True):
            record = self._run.handouts[student]
            self._run.handouts[student] = replace(record, files=record.files | {pdf})

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        issued = _Places(self._run.folder)
        if self._students and not failure:
            _move_into(self._waiting.handouts, issued.handouts)
            _move_into(self._waiting.all_solutions, issued.all_solutions)
        shutil.rmtree(self._waiting.folder, ignore_errors=True)


def _move_into(source: Path, target: Path) -> None:
    """What is in the way stays, and what it lacks is later written beside it."""
    moves = [(path, target / path.name) for path in source.iterdir()] if target.exists() else [(source, target)]
    for old, new in moves:
        with suppress(OSError):
            old.rename(new)


def write_handouts(
    run: Run, formats: Collection[str] = (), progress: Progress = silently, *, students: Iterable[str] = ()
) -> list[str]:
    """Write what is missing, and again what is out of date, in its formats and these. Returns the latter's students.

    It covers the whole class, unless `students` are named.
    """
    places, records = _Places(run.folder), dict(run.handouts.items())
    terms: dict[str, str] = {}
    due: dict[str, set[str]] = {}
    outdated = []
    for student in students or run.students:
        terms[student] = printed_terms(run.assignment, student, run.edition_of(student))
        if student in records and records[student].terms != terms[student]:
            outdated.append(student)
            due[student] = {*formats, *formats_of(run, student)}
            _remove_what_we_wrote(run, student, records[student])
        elif not places.is_complete(student, formats):
            due[student] = set(formats)
    _write_missing(run, due, progress)

    to_record = [student for student in terms if student in due or student not in records]
    run.handouts.update([(student, with_files_on_disk(run, student, terms[student])) for student in to_record])
    return outdated


def _remove_what_we_wrote(run: Run, student: str, record: Handout) -> None:
    """Anything else in a handout is the instructor's own."""
    _Places(run.folder).solutions(student).unlink(missing_ok=True)
    for path in files_in_handout(run, student):
        if sha256(path.read_bytes()).hexdigest() in record.files:
            path.unlink()


def formats_of(run: Run, student: str) -> set[str]:
    return {form for form in FORMATS if (run.handouts_folder / student / f"sheet.{form}").exists()}


def put_away_handout(run: Run, student: str, edition: int) -> None:
    """Before a reissue: keep the old sheet and its solutions, out of the way of the new."""
    places, folder = _Places(run.folder), run.private / "earlier-sheets" / student / str(edition)
    if places.handout(student).exists():
        shutil.copytree(places.handout(student), folder, dirs_exist_ok=True)
        shutil.rmtree(places.handout(student))
    if places.solutions(student).exists():
        write_whole(folder / "solutions.html", places.solutions(student).read_bytes())
        places.solutions(student).unlink()


def rewrite_solutions(run: Run, progress: Progress = silently) -> None:
    """After a key was mended. `print` writes a paper exam's key again on request."""
    paper = run.private / "paper"
    for path in (*(run.private / "solutions").glob("*.html"), paper / "key.pdf", paper / "solutions.pdf"):
        path.unlink(missing_ok=True)
    _write_missing(run, {student: set() for student in run.students}, progress)


def _write_missing(run: Run, formats_by_student: dict[str, set[str]], progress: Progress) -> None:
    jobs = ((run.students[it], *run.own_sheet(it), formats) for it, formats in formats_by_student.items())
    write, total = partial(_write_texts, run.plan, _Places(run.folder)), len(formats_by_student)
    written: Iterable[object]
    if any(formats & _DRAWN_BY_TYPST for formats in formats_by_student.values()):
        written = in_threads(write_pdfs, map(write, jobs))
    else:
        written = in_parallel(write, jobs, total, per_worker=run.plan.sheets_per_worker)
    for _ in progress(written, total, "Writing sheets"):
        pass


def _texts(sheet: Sheet, answer_file: str, formats: Collection[str]) -> dict[str, Callable[[], str]]:
    """What makes each text file of a handout, by its name."""
    texts: dict[str, Callable[[], str]] = {}
    for name, text in _starter_files(sheet).items():
        texts[name] = partial(str, text)
    if "html" in formats:
        texts["sheet.html"] = partial(sheet_page, sheet, answer_file)
    if "ipynb" in formats:
        from bayesdrill.render.sheets.notebook import sheet_notebook

        texts["sheet.ipynb"] = partial(sheet_notebook, sheet)
    # Last, so that its presence says that the starter files are there too.
    texts[ANSWER_FILE] = partial(str, answer_file)
    return texts


def _starter_files(sheet: Sheet) -> dict[str, str]:
    assignment = sheet.assignment
    files: dict[str, str] = {}
    for problem in sheet.problems:
        own = problem.variant.exercise.handout_files(assignment.language, assignment.allow_libraries)
        for name, text in own.items():
            if files.setdefault(name, text) != text:
                raise UserError(f"two exercises hand out a file named {name}: change `file` in one")
    return files


def _write_new(places: _Places, formats: Collection[str], sheets: list[Sheet]) -> list[Handout]:
    """By exercise and then by kind of page, which is quicker than student by student."""
    for problems in zip(*(sheet.problems for sheet in sheets), strict=True):
        for problem in problems:
            problem.variant.render_ahead()
    answer_files = list(map(answer_file_text, sheets))
    handouts = list(map(partial(_write_new_handout, places, formats), sheets, answer_files))
    for sheet in sheets:
        places.solutions(sheet.student.id).write_bytes(solutions_page(sheet).encode())
    if "pdf" in formats:
        for sheet in sheets:
            (places.to_typeset / sheet.student.id).write_bytes(encode(sheet_document(sheet)))
    return handouts


def _write_new_handout(places: _Places, formats: Collection[str], sheet: Sheet, answer_file: str) -> Handout:
    student = sheet.student.id
    folder = places.handout(student)
    folder.mkdir(parents=True)
    files = {name: make().encode() for name, make in _texts(sheet, answer_file, formats).items()}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return handout_of(files.values(), answer_file, printed_terms(sheet.assignment, student, edition=1))


def _write_new_pdf(places: _Places, student: str) -> str:
    """Returns its hash."""
    pdf = typeset(decoder(Document).decode((places.to_typeset / student).read_bytes()))
    (places.handout(student) / "sheet.pdf").write_bytes(pdf)
    return sha256(pdf).hexdigest()


def _write_texts(plan: Plan, places: _Places, job: tuple[Student, FrozenSheet, int, set[str]]) -> dict[Path, Document]:
    """Write a student's text files, and return the PDF if it is still to be typeset."""
    student, frozen, edition, formats = job
    sheet = plan.sheet(student, frozen, edition)
    folder = places.handout(student.id)
    if not places.solutions(student.id).exists():
        write_whole(places.solutions(student.id), solutions_page(sheet))
    for name, make in _texts(sheet, answer_file_text(sheet), formats).items():
        if not (folder / name).exists():
            write_whole(folder / name, make())
    pdf = folder / "sheet.pdf"
    return {pdf: sheet_document(sheet)} if "pdf" in formats and not pdf.exists() else {}
