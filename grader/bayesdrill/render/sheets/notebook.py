"""A student's sheet as a notebook, which needs nothing of ours to be filled in and run."""

import base64
import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape

from bayesdrill.answers.notebook import Stamp, answer_cell, stamped
from bayesdrill.answers.registry import token_of
from bayesdrill.authoring.variant import Question
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.notebooks import Cell, notebook_text
from bayesdrill.coding.handout import examples_cell, starter_cells
from bayesdrill.coding.program import Program, public_examples
from bayesdrill.course.sheet import Problem, Sheet
from bayesdrill.figures import embeds
from bayesdrill.render.markup import to_inline_jupyter, to_jupyter
from bayesdrill.render.pages import write_points
from bayesdrill.render.points import as_printed
from bayesdrill.render.printing.typesetting import as_png
from bayesdrill.render.sheets.notes import marking_notes, typing_notes

_ABOUT = Phrase("{points} · about {minutes} min · run {run}", "{points} · cerca de {minutes} min · lista {run}")
_HOW_TO_ANSWER = Phrase(
    "Under each question is a cell such as **Answer {label}:**. Double-click it and type after the colon. Only those "
    "cells are read as answers, and not what your code prints.",
    "Abaixo de cada pergunta há uma célula como **Resposta {label}:**. Clique duas vezes nela e digite depois dos "
    "dois-pontos. Só essas células são lidas como respostas, e não o que o seu código imprime.",
)
_HOW_TO_PROGRAM = Phrase(
    "Write each function in its cell here; you need no `.py` file. Run the cells in order: the one under a function "
    "tries its public examples. Your mark comes from hidden cases, with other numbers and every special case that the "
    "statement mentions.",
    "Escreva cada função na sua célula aqui; não é preciso um arquivo `.py`. Execute as células em ordem: a que vem "
    "depois de uma função testa os exemplos públicos. A nota vem de casos ocultos, com outros números e todos os casos "
    "especiais que o enunciado menciona.",
)
_HOW_TO_HAND_IN = Phrase(
    "Add cells as you like, but keep this one. Save the notebook and hand it in, under any name. In Colab, use "
    "File > Download > Download .ipynb.",
    "Acrescente as células que quiser, mas mantenha esta. Salve o notebook e entregue-o, com qualquer nome. No Colab, "
    "use Arquivo > Fazer download > Baixar o .ipynb.",
)
_HOW_TO_TYPE = Phrase("How to type answers", "Como digitar as respostas")
_HINT = Phrase("Hint", "Dica")
_FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab, and for Jupyter
_WIDTH = re.compile(r'width="(\d+)')


def sheet_notebook(sheet: Sheet) -> str:
    """Not for a forked worker, since Typst draws the figures."""
    stamp = _stamp(sheet)
    cells = [_opening(sheet, stamp)]
    for problem in sheet.problems:
        cells += _ProblemCells(sheet, problem).cells()
    return notebook_text(stamped(cells, stamp))


def _stamp(sheet: Sheet) -> Stamp:
    tokens = {}
    essays = set()
    functions = set()
    for problem in sheet.problems:
        for asked in problem.variant.questions:
            if asked.kind.marked_by == "person":
                essays.add(problem.label(asked))
            if asked.kind.marked_by != "tests":
                tokens[problem.label(asked)] = token_of(asked.kind)
            elif asked.name in functions:
                raise UserError(f"two exercises ask for a function named {asked.name}, and a notebook holds only one")
            else:
                functions.add(asked.name)
    return Stamp(
        run=sheet.run,
        student=sheet.student.id,
        lang=sheet.assignment.language,
        tokens=tokens,
        essays=frozenset(essays),
        functions=frozenset(functions),
    )


def _opening(sheet: Sheet, stamp: Stamp) -> Cell:
    assignment, lang = sheet.assignment, sheet.assignment.language
    notes = []
    if stamp.tokens:
        notes.append(_HOW_TO_ANSWER(lang, label=next(iter(stamp.tokens))))
    if stamp.functions:
        notes.append(_HOW_TO_PROGRAM(lang))
    notes += [_HOW_TO_HAND_IN(lang), *marking_notes(sheet)]
    typing = typing_notes(sheet)
    return _text_cell(
        f"# {_literal(assignment.title)}",
        _literal(" · ".join(filter(None, (sheet.student.name, sheet.student.id)))),
        _ABOUT(lang, points=write_points(sheet.points, lang), minutes=sheet.minutes, run=sheet.run),
        _markdown(assignment.introduction),
        _bullets(notes),
        _folded(_HOW_TO_TYPE(lang), _bullets(typing)) if typing else "",
    )


class _ProblemCells:
    def __init__(self, sheet: Sheet, problem: Problem) -> None:
        self._assignment = sheet.assignment
        self._lang = sheet.assignment.language
        self._problem = problem
        self._variant = problem.variant
        self._points = as_printed(problem.points)

    def cells(self) -> Iterator[Cell]:
        problem, variant = self._problem, self._variant
        points = write_points(problem.slot.points, self._lang)
        heading = f"## {problem.number}. {to_inline_jupyter(variant.title())} ({points})"
        yield _text_cell(heading, _markdown(variant.statement()))
        if isinstance(variant.exercise, Program):
            yield from self._functions(variant.exercise)
        for asked in problem.typed_questions:
            yield self._question(asked)
            yield answer_cell(problem.label(asked), self._lang)

    def _functions(self, program: Program) -> Iterator[Cell]:
        questions = self._variant.questions
        preamble, stubs = starter_cells(program.folder() / "starter.py", program.functions())
        tryer = f"try_examples_{self._problem.number}"
        examples = public_examples(program, self._lang, self._assignment.allow_libraries)
        yield Cell(cell_type="code", source=examples_cell(examples, tryer), metadata=_FOLDED)
        if preamble:
            yield Cell(cell_type="code", source=preamble)
        for asked in questions:
            yield self._question(asked)
            yield Cell(cell_type="code", source=stubs[asked.name])
            yield Cell(cell_type="code", source=f'{tryer}("{asked.name}")')

    def _question(self, asked: Question) -> Cell:
        points = self._points[asked.letter]
        hints = self._variant.hints(asked) if self._assignment.hints else []
        is_typed = asked.kind.marked_by != "tests"
        return _text_cell(
            f"### {self._problem.label(asked)} ({write_points(points, self._lang)})",
            _markdown(self._variant.ask(asked)),
            *(_folded(_HINT(self._lang), _markdown(hint)) for hint in hints),
            f"<i>{_literal(asked.kind.describe(self._lang))}</i>" if is_typed else "",
        )


def _text_cell(*blocks: str) -> Cell:
    return Cell(cell_type="markdown", source="\n\n".join(filter(None, blocks)))


def _markdown(text: str) -> str:
    return to_jupyter(text, _picture)


def _literal(text: str) -> str:
    return to_inline_jupyter(embeds.escape(" ".join(text.split())))


def _bullets(notes: list[str]) -> str:
    return "\n".join(f"- {to_inline_jupyter(note)}" for note in notes)


def _folded(summary: str, content: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{content}\n\n</details>"


@lru_cache(maxsize=64)
def _picture(figure: embeds.Figure) -> str:
    """As a PNG within the text, since not every viewer shows SVG or a cell's attachments."""
    encoded = base64.b64encode(as_png(figure.svg)).decode()
    width = _WIDTH.search(figure.svg)
    size = f' width="{width[1]}"' if width else ""
    alt = escape(figure.alt).replace("$", "&#36;")
    return f'<img alt="{alt}"{size} src="data:image/png;base64,{encoded}">'
