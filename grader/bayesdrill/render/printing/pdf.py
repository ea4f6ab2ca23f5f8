"""Sheets and solutions as Typst source. Their look is in `templates/pdf/`."""

from collections.abc import Iterable
from dataclasses import dataclass

from bayesdrill.authoring.variant import Question
from bayesdrill.basics.language import Phrase
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.sheet import Problem, Sheet
from bayesdrill.render.markup import to_inline_typst, to_text, to_typst
from bayesdrill.render.markup.tex.as_typst import string
from bayesdrill.render.pages import write_points, write_score
from bayesdrill.render.points import as_printed
from bayesdrill.render.printing.typesetting import Document
from bayesdrill.render.sheets.notes import marking_notes

_HAND_IN = Phrase(
    "Type your answers into `answers.txt`, each after its label, and hand in that file.",
    "Digite suas respostas em `answers.txt`, cada uma depois do seu rótulo, e entregue esse arquivo.",
)
_IN_THE_BOXES = Phrase(
    "Work in the space under each part, and write its final answer in the box.",
    "Faça as contas no espaço abaixo de cada item e escreva a resposta final no quadro.",
)

# Room to work in, in centimetres.
_ROOM_PER_MINUTE = 1.2
_LEAST_ROOM = 1.6
_MOST_ROOM = 6.0

# What is kept on one page, in lines.
_LONGEST_WHOLE_STATEMENT = 36
_LONGEST_WHOLE_PART = 12
_LINES_OF_A_FIGURE = 16
_LINE_LENGTH = 80  # characters


@dataclass(frozen=True)
class Printing:
    """How an exam is laid out for paper."""

    paper: str = "a4"
    room: float = 1.0  # times the usual space to work in


def document(assignment: Assignment, blocks: Iterable[str], printing: Printing, *, tagged: bool = False) -> Document:
    opening = f'#show: paper.with({string(assignment.title)}, "{printing.paper}")'
    return Document("\n\n".join([opening, *blocks]), assignment.language, tagged)


def sheet_document(sheet: Sheet, printing: Printing | None = None, *, coded: bool = False) -> Document:
    """An exam for `printing`, or else a handout. A `coded` sheet is nobody's yet: its student's id is the code."""
    assignment, lang = sheet.assignment, sheet.assignment.language
    notes = [(_IN_THE_BOXES if printing else _HAND_IN)(lang), *marking_notes(sheet)]
    scores = [write_score(problem.slot.points, lang) for problem in sheet.problems] + [write_score(sheet.points, lang)]
    body = [
        f"#name-box({_owner(sheet)}, coded: {_truth(coded)}, signed: {_truth(printing is not None)})",
        f"#score-table({', '.join(map(string, scores))})" if printing else "",
        to_typst(assignment.introduction),
        f"#instructions({', '.join(f'[{to_inline_typst(note)}]' for note in notes)})",
    ]
    for problem in sheet.problems:
        together = printing and _lines(problem.variant.statement()) <= _LONGEST_WHOLE_STATEMENT
        body.append(f"#together[{_opening(problem)}]" if together else _opening(problem))
        room = _room_to_work(problem) * (printing or Printing()).room
        body += [_to_answer(problem, asked, room, hints=assignment.hints) for asked in problem.variant.questions]
    return _booklet(sheet, body, printing, solutions=False)


def solutions_document(sheet: Sheet, printing: Printing) -> Document:
    body = []
    for problem in sheet.problems:
        variant = problem.variant
        body.append(_opening(problem))
        for asked in variant.questions:
            key = string(asked.kind.write(asked.key, variant.lang)) if asked.kind.marked_by == "key" else "none"
            worked = f"[{to_typst(variant.solution(asked))}], [{to_typst(variant.rubric(asked))}], {key}"
            body.append(f"#solved({_part(problem, asked)}, {worked})")
    return _booklet(sheet, body, printing, solutions=True)


def _booklet(sheet: Sheet, body: list[str], printing: Printing | None, *, solutions: bool) -> Document:
    assignment = sheet.assignment
    facts = f"{string(write_points(sheet.points, assignment.language))}, {sheet.minutes}, {string(sheet.run)}"
    kind = f"solutions: {_truth(solutions)}, numbered: {_truth(printing is not None)}"
    opening = f"#show: booklet.with({string(assignment.title)}, {_owner(sheet)}, {facts}, {kind})"
    return document(assignment, [opening, *body], printing or Printing(), tagged=printing is None)


def _heading(problem: Problem) -> str:
    points = string(write_points(problem.slot.points, problem.variant.lang))
    return f"#exercise({problem.number}, [{to_inline_typst(problem.variant.title())}], {points})"


def _opening(problem: Problem) -> str:
    return f"{_heading(problem)}\n\n{to_typst(problem.variant.statement())}"


def _room_to_work(problem: Problem) -> float:
    """The usual space under each part, in centimetres, by the time that the exercise takes."""
    room = _ROOM_PER_MINUTE * problem.variant.exercise.minutes / len(problem.variant.questions)
    return min(max(room, _LEAST_ROOM), _MOST_ROOM)


def _lines(markdown: str) -> int:
    """A generous guess, to tell what surely fits on one page. Having Typst measure it would double the work."""
    lines = sum(1 + len(line) // _LINE_LENGTH for line in to_text(markdown).split("\n"))
    return lines + _LINES_OF_A_FIGURE * markdown.count("<svg")


def _part(problem: Problem, asked: Question) -> str:
    variant = problem.variant
    points = write_score(as_printed(problem.points)[asked.letter], variant.lang)
    return f'"{problem.label(asked)}", "{points}", [{to_typst(variant.ask(asked))}]'


def _to_answer(problem: Problem, asked: Question, room: float, *, hints: bool) -> str:
    given = problem.variant.hints(asked) if hints else []
    shown = "".join(f"[{to_typst(hint)}]," for hint in given)
    long = sum(map(_lines, [problem.variant.ask(asked), *given])) > _LONGEST_WHOLE_PART
    if asked.kind.control == "none":
        space = "none"
    elif asked.kind.control == "lines":
        space = "writing-lines"
    else:
        room = room if asked.kind.needs_working else 0
        space = f"answer-box({string(asked.kind.describe(problem.variant.lang))}, {room:.1f}cm)"
    return f"#part({_part(problem, asked)}, ({shown}), {space}, {_truth(long)})"


def _owner(sheet: Sheet) -> str:
    return f"{string(sheet.student.name)}, {string(sheet.student.id)}"


def _truth(value: bool) -> str:
    return "true" if value else "false"
