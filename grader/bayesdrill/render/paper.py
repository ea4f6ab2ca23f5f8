"""What a paper exam needs: one file to print, a key for whoever marks, and the workbook for typing the results in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from bayesdrill.answers import Essay
from bayesdrill.answers.numerals import write_decimal
from bayesdrill.authoring.notation import SHOWN_DIGITS
from bayesdrill.authoring.variant import Question
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.course.changes import Changes
from bayesdrill.course.codes import SPARES, VERSIONS, issue_codes
from bayesdrill.course.entry_workbook import entry_workbook
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Run
from bayesdrill.course.scoring import drifts_in
from bayesdrill.course.sheet import Problem, Sheet
from bayesdrill.render import pdf
from bayesdrill.render.markup import to_typst
from bayesdrill.render.markup.tex.as_typst import string
from bayesdrill.render.pages import write_score
from bayesdrill.render.typesetting import Document, typeset

# Typst holds a whole document in memory, so a larger class gets several files.
SHEETS_PER_FILE = 300
_RUBRIC = Phrase("rubric {number}", "critérios {number}")


@dataclass(frozen=True)
class Printed:
    copies: int
    codes: list[str]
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
    copies = list(islice(cycle(owners), max(len(run.students) + spares, len(owners))))
    kinds = [("exam", partial(_exam, printing, set(codes)), copies), ("key", partial(_key, printing), owners)]
    if solutions:
        kinds.append(("solutions", partial(pdf.solutions_document, paper=printing.paper), owners))
    folder = run.private / "paper"
    volumes = [
        (folder / _file_name(name, start, len(people)), make, people[start : start + SHEETS_PER_FILE])
        for name, make, people in kinds
        for start in range(0, len(people), SHEETS_PER_FILE)
    ]
    for path, make, people in progress(volumes, len(volumes), "Typesetting"):
        sheets = {owner.id: _as_issued(run, owner) for owner in set(people)}
        write_whole(path, typeset(make([sheets[owner.id] for owner in people])))
    files = [path for path, _, _ in volumes]
    for name in ("exam", "key", "solutions"):  # what an earlier printing left would not match this one
        for stale in {folder / f"{name}.pdf", *folder.glob(f"{name}-[0-9]*.pdf")} - set(files):
            stale.unlink(missing_ok=True)
    workbook = folder / "entry.xlsx"
    if is_new := not workbook.exists():  # somebody may have typed into it
        write_whole(workbook, entry_workbook(run))
    return Printed(len(copies), codes, files, workbook, is_new)


def _as_issued(run: Run, owner: Student) -> Sheet:
    frozen = run.sheets[owner.id]
    sheet = run.plan.sheet(owner, frozen)
    if drifts := [drift for pair in zip(sheet.problems, frozen, strict=True) for drift in drifts_in(owner.id, *pair)]:
        raise UserError(f"{Changes(drifts)}\nRun `bayesdrill grade` to accept today's keys before printing.")
    return sheet


def _file_name(name: str, start: int, total: int) -> str:
    return f"{name}.pdf" if total <= SHEETS_PER_FILE else f"{name}-{start // SHEETS_PER_FILE + 1}.pdf"


def _exam(printing: pdf.Printing, codes: set[str], sheets: Sequence[Sheet]) -> Document:
    booklets = (
        pdf.questions(sheet, printing, coded=sheet.student.id in codes, copy=copy) for copy, sheet in enumerate(sheets)
    )
    return pdf.document(sheets[0].assignment, ["\n#new-leaf\n".join(booklets)], printing.paper)


def _key(printing: pdf.Printing, sheets: Sequence[Sheet]) -> Document:
    return pdf.document(sheets[0].assignment, _key_blocks(sheets), printing.paper)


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
        return f'("{problem.label(asked)}", {string(answer)}, "{write_score(problem.points[asked.letter], lang)}"),'

    yield f"#key-title({string(sheets[0].assignment.title)}, {string(sheets[0].run)})"
    for sheet in sheets:
        exercises = "".join(
            f"({''.join(entry(problem, asked) for asked in problem.typed_questions)})," for problem in sheet.problems
        )
        yield f"#key-block({string(sheet.student.name)}, {string(sheet.student.id)}, ({exercises}))"
    for (model, rubric), name in rubrics.items():
        yield f"#rubric-block({string(name.capitalize())}, [{to_typst(model)}], [{to_typst(rubric)}])"
