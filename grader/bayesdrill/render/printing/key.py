"""The key of a paper exam, for whoever marks: a few lines for each sheet, and then each different rubric once."""

from collections.abc import Iterator, Sequence
from itertools import islice

from bayesdrill.answers.numerals import write_decimal
from bayesdrill.authoring.notation import SHOWN_DIGITS
from bayesdrill.authoring.variant import Question
from bayesdrill.basics.language import Phrase
from bayesdrill.course.sheet import Problem, Sheet
from bayesdrill.render.markup import to_typst
from bayesdrill.render.markup.tex.as_typst import string
from bayesdrill.render.pages import write_score
from bayesdrill.render.points import as_printed
from bayesdrill.render.printing import pdf
from bayesdrill.render.printing.typesetting import Document

KEYS_AT_ONCE = 100
_RUBRIC = Phrase("rubric {number}", "critérios {number}")


def key_documents(sheets: Iterator[Sheet], printing: pdf.Printing) -> Iterator[Document]:
    while some := list(islice(sheets, KEYS_AT_ONCE)):
        yield pdf.document(some[0].assignment, _key_blocks(some), printing)


def _key_blocks(sheets: Sequence[Sheet]) -> Iterator[str]:
    lang = sheets[0].assignment.language
    rubrics: dict[tuple[str, str], str] = {}

    def entry(problem: Problem, asked: Question) -> str:
        if asked.kind.marked_by == "person":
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
        exercises = ""
        for problem in sheet.problems:
            entries = "".join(entry(problem, asked) for asked in problem.typed_questions)
            exercises += f"({entries}),"
        yield f"#key-block({string(sheet.student.name)}, {string(sheet.student.id)}, ({exercises}))"
    for (model, rubric), name in rubrics.items():
        yield f"#rubric-block({string(name.capitalize())}, [{to_typst(model)}], [{to_typst(rubric)}])"
