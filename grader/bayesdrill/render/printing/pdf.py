"""Sheets and solutions as Typst source. Their look is in `templates/pdf/`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bayesdrill.authoring.variant import Question
from bayesdrill.basics.language import Phrase
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.sheet import Problem, Sheet
from bayesdrill.platforms.scans.forms import PageCode
from bayesdrill.render.markup import to_inline_typst, to_text, to_typst
from bayesdrill.render.markup.tex.as_typst import string
from bayesdrill.render.pages import write_points, write_score
from bayesdrill.render.points import as_printed
from bayesdrill.render.printing.codes import code_drawing
from bayesdrill.render.printing.typesetting import Document
from bayesdrill.render.sheets.notes import duration_note, marking_notes

_HAND_IN = Phrase(
    "Type your answers into `answers.txt`, each after its label, and hand in that file.",
    "Digite suas respostas em `answers.txt`, cada uma depois do seu rótulo, e entregue esse arquivo.",
)
_IN_THE_BOXES = Phrase(
    "Work in the space under each part, and write its final answer in the box.",
    "Faça as contas no espaço abaixo de cada item e escreva a resposta final no quadro.",
)
_ON_THE_ANSWER_SHEET = Phrase(
    "Give every final answer on the answer sheet. Only that is marked.",
    "Dê todas as respostas finais na folha de respostas. Só ela é corrigida.",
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


@dataclass(frozen=True, kw_only=True)
class Printing:
    """How an exam is laid out for paper."""

    paper: str = "a4"
    room: float = 1.0  # times the usual space to work in
    compact: bool = False  # in columns, with no space to work in
    columns: int | None = None  # if it is compact: 2, or 3 with smaller type. None is for whichever takes fewer pages
    one_sided: bool = False  # so no blank backs are put in
    answer_sheet: bool = True  # without one, each answer has its box under its question
    institution: str = ""
    logo: str = ""  # as SVG


def letterhead(printing: Printing) -> str:
    return f"letterhead({string(printing.institution)}, {string(printing.logo)})"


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
        _instructions(notes),
    ]
    for problem in sheet.problems:
        body.append(_opening_kept_whole(problem) if printing else _opening(problem))
        room = _room_to_work(problem) * (printing or Printing()).room
        for asked in problem.variant.questions:
            body.append(_to_answer(problem, asked, _answer_space(problem, asked, room), hints=assignment.hints))
    return _booklet(sheet, body, printing, solutions=False)


def questions_document(sheet: Sheet, printing: Printing, code: PageCode) -> Document:
    """The booklet that goes with an answer sheet."""
    assignment = sheet.assignment
    notes = [_ON_THE_ANSWER_SHEET(assignment.language), *marking_notes(sheet)]
    body = [to_typst(assignment.introduction), _instructions(notes)]
    for problem in sheet.problems:
        if printing.compact:
            body += _compactly(problem, hints=assignment.hints)
        else:
            body += _with_room(problem, _room_to_work(problem) * printing.room, hints=assignment.hints)
    return _booklet(sheet, body, printing, solutions=False, code=code)


def _compactly(problem: Problem, *, hints: bool) -> Iterator[str]:
    yield f"#compact-exercise({_heading(problem)})\n\n{to_typst(problem.variant.statement())}"
    for asked in problem.variant.questions:
        yield f"#compact-part({_part(problem, asked)}, {_array(problem.variant.hints(asked) if hints else [])})"


def _with_room(problem: Problem, room: float, *, hints: bool) -> Iterator[str]:
    yield _opening_kept_whole(problem)
    for asked in problem.variant.questions:
        is_worked_here = room and asked.kind.needs_working and asked.kind.control == "line"
        yield _to_answer(problem, asked, f"working-room({room:.1f}cm)" if is_worked_here else "none", hints=hints)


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


def _booklet(
    sheet: Sheet, body: list[str], printing: Printing | None, *, solutions: bool, code: PageCode | None = None
) -> Document:
    assignment = sheet.assignment
    facts = ", ".join(map(string, (write_points(sheet.points, assignment.language), duration_note(sheet), sheet.run)))
    kind = f"solutions: {_truth(solutions)}, numbered: {_truth(printing is not None)}"
    if printing:
        kind += f", letterhead: {letterhead(printing)}"
    if printing and code:
        columns = (printing.columns or 2) if printing.compact else 1
        kind += f", columns: {columns}, code: {code_drawing(code, corner=2)}"
    opening = f"#show: booklet.with({string(assignment.title)}, {_owner(sheet)}, {facts}, {kind})"
    return document(assignment, [opening, *body], printing or Printing(), tagged=printing is None)


def _heading(problem: Problem) -> str:
    points = string(write_points(problem.slot.points, problem.variant.lang))
    return f"{problem.number}, [{to_inline_typst(problem.variant.title())}], {points}"


def _opening(problem: Problem) -> str:
    return f"#exercise({_heading(problem)})\n\n{to_typst(problem.variant.statement())}"


def _opening_kept_whole(problem: Problem) -> str:
    fits_a_page = _lines(problem.variant.statement()) <= _LONGEST_WHOLE_STATEMENT
    return f"#together[{_opening(problem)}]" if fits_a_page else _opening(problem)


def _instructions(notes: list[str]) -> str:
    return f"#instructions({', '.join(f'[{to_inline_typst(note)}]' for note in notes)})"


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


def _answer_space(problem: Problem, asked: Question, room: float) -> str:
    if asked.kind.control == "none":
        return "none"
    if asked.kind.control == "lines":
        return "writing-lines"
    room = room if asked.kind.needs_working else 0
    return f"answer-box({string(asked.kind.describe(problem.variant.lang))}, {room:.1f}cm)"


def _to_answer(problem: Problem, asked: Question, space: str, *, hints: bool) -> str:
    given = problem.variant.hints(asked) if hints else []
    long = sum(map(_lines, [problem.variant.ask(asked), *given])) > _LONGEST_WHOLE_PART
    return f"#part({_part(problem, asked)}, {_array(given)}, {space}, {_truth(long)})"


def _array(texts: Iterable[str]) -> str:
    return "(" + "".join(f"[{to_typst(text)}]," for text in texts) + ")"


def _owner(sheet: Sheet) -> str:
    return f"{string(sheet.student.name)}, {string(sheet.student.id)}"


def _truth(value: bool) -> str:
    return "true" if value else "false"
