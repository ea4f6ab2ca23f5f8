"""The key of a paper exam, for whoever marks: a few lines for each sheet, and then each rubric once."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bayesdrill.answers.numerals import write_decimal
from bayesdrill.authoring.notation import SHOWN_DIGITS
from bayesdrill.authoring.variant import Question
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.sheet import Problem, Sheet
from bayesdrill.intake.students import Student
from bayesdrill.render.markup import to_typst
from bayesdrill.render.markup.tex.as_typst import string
from bayesdrill.render.pages import write_score
from bayesdrill.render.points import as_printed
from bayesdrill.render.printing import pdf
from bayesdrill.render.printing.rubrics import Rubric, Rubrics
from bayesdrill.render.printing.typesetting import Document

KEYS_AT_ONCE = 100


class _Entry(NamedTuple):
    label: str
    points: str
    answer: str = ""
    rubric: Rubric | None = None
    numbers: tuple[str, ...] = ()  # this sheet's, in the rubric


def key_documents(
    assignment: Assignment, run: str, sheets: Iterable[Sheet], printing: pdf.Printing
) -> Iterator[Document]:
    rubrics = Rubrics(assignment.language)
    keys = []
    for sheet in sheets:
        keys.append((sheet.student, [list(_entries(problem, sheet.student, rubrics)) for problem in sheet.problems]))
    for start in range(0, len(keys), KEYS_AT_ONCE):
        blocks = [f"#key-title({string(assignment.title)}, {string(run)})"]
        blocks += [_key_block(*key) for key in keys[start : start + KEYS_AT_ONCE]]
        if start + KEYS_AT_ONCE >= len(keys):
            blocks += map(_rubric_block, rubrics)
        yield pdf.document(assignment, blocks, printing)


def _entries(problem: Problem, owner: Student, rubrics: Rubrics) -> Iterator[_Entry]:
    variant = problem.variant
    for asked in problem.typed_questions:
        label, points = problem.label(asked), write_score(as_printed(problem.points)[asked.letter], variant.lang)
        if asked.kind.marked_by == "person":
            rubric, numbers = rubrics.add(label, variant.rubric(asked), variant.solution(asked), owner.id)
            yield _Entry(label=label, points=points, rubric=rubric, numbers=numbers)
        else:
            yield _Entry(label=label, points=points, answer=_written_key(problem, asked))


def _written_key(problem: Problem, asked: Question) -> str:
    answer = asked.kind.write(asked.key, problem.variant.lang)
    if "/" in answer and getattr(asked.key, "is_number", False):
        answer += f" ≈ {write_decimal(asked.key, problem.variant.lang, SHOWN_DIGITS)}"
    return answer + problem.variant.caveat(asked)


def _key_block(owner: Student, exercises: list[list[_Entry]]) -> str:
    written = ""
    for entries in exercises:
        written += "("
        for entry in entries:
            answer = entry.rubric.reference(entry.numbers) if entry.rubric else entry.answer
            written += f'("{entry.label}", {string(answer)}, "{entry.points}"),'
        written += "),"
    return f"#key-block({string(owner.name)}, {string(owner.id)}, ({written}))"


def _rubric_block(rubric: Rubric) -> str:
    whose = string(rubric.owner) if len(rubric.models) > 1 else "none"
    name = string(rubric.name.capitalize())
    return f"#rubric-block({name}, [{to_typst(rubric.model)}], {whose}, [{to_typst(rubric.text)}])"
