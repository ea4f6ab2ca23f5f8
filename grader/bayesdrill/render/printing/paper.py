"""What a paper exam needs: one file to print, a key for whoever marks, and the workbook for typing the results in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from math import ceil
from pathlib import Path

from bayesdrill.answers import Essay
from bayesdrill.answers.numerals import write_decimal
from bayesdrill.authoring.notation import SHOWN_DIGITS
from bayesdrill.authoring.variant import Question
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.parallel import Progress, in_threads, silently
from bayesdrill.course.changes import Changes
from bayesdrill.course.codes import SPARES, VERSIONS, issue_codes
from bayesdrill.course.entry_workbook import entry_workbook
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Run
from bayesdrill.course.scoring import drifts_in
from bayesdrill.course.sheet import Problem, Sheet
from bayesdrill.render.markup import to_typst
from bayesdrill.render.markup.tex.as_typst import string
from bayesdrill.render.pages import write_score
from bayesdrill.render.points import as_printed
from bayesdrill.render.printing import pdf
from bayesdrill.render.printing.typesetting import Document, bound, typeset

_KEYS_AT_ONCE = 100
_RUBRIC = Phrase("rubric {number}", "critérios {number}")


@dataclass(frozen=True)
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
    files["key.pdf"] = bound(
        typeset_all(_keys(sheets(), printing), ceil(len(owners) / _KEYS_AT_ONCE), "key"), title, new_leaf=False
    )
    if solutions:
        worked = (pdf.solutions_document(sheet, printing) for sheet in sheets())
        files["solutions.pdf"] = bound(typeset_all(worked, len(owners), "solutions"), title, new_leaf=True)
    (folder / "solutions.pdf").unlink(missing_ok=True)  # an earlier printing's would not match this one
    for name, content in files.items():
        write_whole(folder / name, content)
    workbook = folder / "entry.xlsx"
    if is_new := not workbook.exists():  # somebody may have typed into it
        write_whole(workbook, entry_workbook(run))
    return Printed(copies, [folder / name for name in files], workbook, is_new)


def _as_issued(run: Run, owner: Student) -> Sheet:
    frozen = run.sheets[owner.id]
    sheet = run.plan.sheet(owner, frozen)
    if drifts := [drift for pair in zip(sheet.problems, frozen, strict=True) for drift in drifts_in(owner.id, *pair)]:
        raise UserError(f"{Changes(drifts)}\nRun `bayesdrill grade` to accept today's keys before printing.")
    return sheet


def _keys(sheets: Iterator[Sheet], printing: pdf.Printing) -> Iterator[Document]:
    while some := list(islice(sheets, _KEYS_AT_ONCE)):
        yield pdf.document(some[0].assignment, _key_blocks(some), printing)


def _key_blocks(sheets: Sequence[Sheet]) -> Iterator[str]:
    """A few lines for each sheet, and then each different rubric once."""
    lang = sheets[0].assignment.language
    rubrics: dict[tuple[str, str], str] = {}

    def entry(problem: Problem, asked: Question) -> str:
        if isinstance(asked.kind, Essay):
            texts = problem.variant.solution(asked), problem.variant.rubric(asked)
            answer = rubrics.setdefault(texts, _RUBRIC(lang, number=len(rubrics) + 1))
        else:
            answer = asked.kind.write(asked.key, lang)
            if "/" in answer and getattr(asked.key, "is_number", False):
                answer += f" ≈ {write_decimal(asked.key, lang, SHOWN_DIGITS)}"
        points = write_score(as_printed(problem.points)[asked.letter], lang)
        return f'("{problem.label(asked)}", {string(answer)}, "{points}"),'

    yield f"#key-title({string(sheets[0].assignment.title)}, {string(sheets[0].run)})"
    for sheet in sheets:
        exercises = "".join(
            f"({''.join(entry(problem, asked) for asked in problem.typed_questions)})," for problem in sheet.problems
        )
        yield f"#key-block({string(sheet.student.name)}, {string(sheet.student.id)}, ({exercises}))"
    for (model, rubric), name in rubrics.items():
        yield f"#rubric-block({string(name.capitalize())}, [{to_typst(model)}], [{to_typst(rubric)}])"
