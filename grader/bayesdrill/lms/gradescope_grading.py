"""What runs on Gradescope: one upload, graded in a run of its own that holds its sender alone."""

import shutil
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import msgspec

from bayesdrill.answers import Function
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.sources import Sources
from bayesdrill.course import store
from bayesdrill.course.grading import GradeOptions, attribution_of, grade
from bayesdrill.course.intake import Attempt, Concern, Parcel, Sender
from bayesdrill.course.intake.tree import files_under, on_disk
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Run, open_run
from bayesdrill.course.sheet import Sheet
from bayesdrill.lms.gradescope import COURSE_FILE, Course, Enrolled, address, shelves
from bayesdrill.lms.gradescope_results import Form, marked, unmarked
from bayesdrill.render.check import check_answers
from bayesdrill.render.results.feedback import is_held

Moment = Annotated[datetime, msgspec.Meta(tz=True)]

_STRANGER = Phrase(
    "The e-mail of your Gradescope account is not on the class list. Your files are stored. Tell your instructor.",
    "O e-mail da sua conta no Gradescope não está na lista da turma. Seus arquivos estão guardados. Avise o professor.",
)
_GROUP = Phrase(
    "Each student has their own numbers, so a group's submission cannot be marked. Hand in on your own.",
    "Cada estudante tem os próprios números, então uma entrega em grupo não pode ser corrigida. Entregue a sua.",
)
_NO_ANSWERS = Phrase(
    "No answer file could be taken. Upload your answers.txt, filled in, as plain text.",
    "Nenhum arquivo de respostas pôde ser aceito. Envie o seu answers.txt preenchido, em texto simples.",
)
_FOUND = Phrase("ok  {name}: found in your program", "ok  {name}: encontrada no seu programa")
_NOT_FOUND = Phrase("!!  {name}: no program of yours defines it", "!!  {name}: nenhum programa seu a define")
_SEVERAL = Phrase("there are different versions. Upload one.", "há versões diferentes. Envie só uma.")
_CONCERNS = {
    "unknown_student": Phrase(
        "its header does not name you. Fill in the file from your own handout.",
        "o cabeçalho não traz a sua identificação. Preencha o arquivo que você recebeu.",
    ),
    "other_run": Phrase("it is for another assignment.", "é de outra lista."),
    "unreadable_file": Phrase("it is no answer file or program.", "não é um arquivo de respostas nem um programa."),
    "no_answer_file": Phrase("it came without answers.txt.", "veio sem o answers.txt."),
    "several_attempts": _SEVERAL,
    "several_programs": _SEVERAL,
}
_UNCLEAR = Phrase(
    "some lines cannot be matched to one part each. Mend them, or your instructor must decide.",
    "há linhas que não correspondem a um único item. Conserte-as, ou o professor terá de decidir.",
)


class User(msgspec.Struct, frozen=True):
    email: str | None = None


class Dates(msgspec.Struct, frozen=True):
    due_date: Moment | None = None
    late_due_date: Moment | None = None

    def take_uploads(self, now: datetime) -> bool:
        return any(date and now <= date for date in (self.due_date, self.late_due_date))


class Metadata(msgspec.Struct, frozen=True):
    created_at: Moment
    users: tuple[User, ...] = ()
    assignment: Dates = Dates()


def autograde(root: Path) -> None:
    """`root` is Gradescope's /autograder. On any exception, the results that `run_autograder` wrote first stand."""
    write_whole(root / "results" / "results.json", _results(root))


def _results(root: Path) -> bytes:
    sent = msgspec.json.decode((root / "submission_metadata.json").read_bytes(), type=Metadata)
    emails = [address(user.email or "") for user in sent.users]
    with closing(store.connect(root / "source" / COURSE_FILE)) as connection:
        courses, students = shelves(connection)
        course, enrolled = courses["course"], students.get(emails[0]) if emails else None
    lang = course.header.assignment.language
    if len(emails) > 1:
        return unmarked(Form(_GROUP(lang), False), lang, [f"It was sent by a group: {', '.join(emails)}."])
    if enrolled is None:
        reason = f"The roster has no {emails[0]!r}." if emails else "It has no sender. Upload it in a student's name."
        return unmarked(Form(_STRANGER(lang), False), lang, [reason])
    with TemporaryDirectory() as scratch, open_run(Path(scratch), create=True) as run:
        _set_up(run, root, course, enrolled, sent.created_at)
        return _graded(run, course, enrolled.student, sent.assignment)


def _set_up(run: Run, root: Path, course: Course, enrolled: Enrolled, sent_at: datetime) -> None:
    student = enrolled.student
    if (exercises := root / "source" / "exercises").is_dir():
        shutil.copytree(exercises, run.private / "exercises")
    # One parcel, whatever it holds: no file may pass for an LMS's list of senders and times, or for an entry workbook.
    files = files_under(on_disk((root / "submission").resolve(), "submission", frozenset()), "")
    named = tuple(msgspec.structs.replace(file, path=file.path.removeprefix("/submission/")) for file in files)
    with run.transaction():
        run.create(course.header)
        run.students[student.id], run.sheets[student.id] = student, enrolled.sheet
        run.override(enrolled.overrides)
        run.receive([Parcel("", named, Sender("gradescope", student_id=student.id), sent_at)])
        for ruling in enrolled.rulings:
            run.rule(ruling.file, ruling.student, ruling.reason)


def _graded(run: Run, course: Course, student: Student, dates: Dates) -> bytes:
    sheet, attribution = run.sheet(student), attribution_of(run)
    lang = sheet.assignment.language
    # Before marking, so that no mark can have a say in it.
    form = _form(sheet, attribution.attempts.get(student.id), attribution.concerns.get(student.id, []), run.private)
    grade(run, options=GradeOptions(as_stored=True))
    result = run.results[student.id]
    if not result.exercises:
        return unmarked(form, lang, result.concerns or ["It holds no work."])
    now = datetime.now(UTC)  # not the time of sending: a regrade after the deadline releases the keys
    still_open = run.assignment.feedback == "auto" and dates.take_uploads(now)
    held = course.marks_shown == "visible" or still_open or is_held(run.plan, result, now)
    return marked(form, sheet, result, course.marks_shown, held=held)


def _form(sheet: Sheet, attempt: Attempt | None, concerns: list[Concern], scratch: Path) -> Form:
    lang = sheet.assignment.language
    findings = [
        Form(f"!!  {', '.join(concern.files)}: {_CONCERNS.get(concern.code, _UNCLEAR)(lang)}", False)
        for concern in concerns
    ]
    findings += _functions(sheet, attempt.programs if attempt else {}, lang)
    if any(problem.typed_questions for problem in sheet.problems):
        if attempt and attempt.answers:
            write_whole(scratch / "answers.txt", attempt.answer_text)
            findings.append(Form(*check_answers(scratch / "answers.txt", lang)))
        else:
            findings.append(Form(_NO_ANSWERS(lang), False))
    return Form("\n".join(finding.report for finding in findings), all(finding.sound for finding in findings))


def _functions(sheet: Sheet, programs: dict[str, bytes], lang: Lang) -> Iterator[Form]:
    questions = (asked for problem in sheet.problems for asked in problem.variant.questions)
    if names := [asked.name for asked in questions if isinstance(asked.kind, Function)]:
        defined = Sources(programs).defined(names)
        yield from (
            Form((_FOUND if name in defined else _NOT_FOUND)(lang, name=name), name in defined) for name in names
        )
