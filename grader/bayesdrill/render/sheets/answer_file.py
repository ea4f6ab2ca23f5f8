"""The answers.txt that a student fills in."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from bayesdrill.answers.registry import token_of
from bayesdrill.basics.language import Phrase
from bayesdrill.course.sheet import Sheet
from bayesdrill.render.markup import to_text

ANSWER_FILE = "answers.txt"
_LINE = re.compile(r"\S.{0,93}(?<=\S)(?!\S)|\S+")  # as many whole words as fit
_INSTRUCTIONS = Phrase(
    "Type each answer after its label, save this file and hand it in. Keep the next two lines as they are. "
    "The questions are in full on your sheet.",
    "Digite cada resposta depois do rótulo, salve este arquivo e entregue-o. Não altere as duas linhas a seguir. "
    "Os enunciados completos estão na sua lista.",
)
_HEADER = Phrase("run: {run}\nstudent: {student}", "lista: {run}\naluno: {student}")
_FORM = Phrase("# Answer: {form}", "# Resposta: {form}")
_PROGRAM = Phrase(
    "Nothing to type here: hand in {files} with this file.",
    "Nada a digitar aqui: entregue {files} junto com este arquivo.",
)


def answer_file_text(sheet: Sheet, answers: Mapping[str, str] | None = None) -> str:
    """The file as it is handed out, or with these answers in it."""
    return "\n".join(_lines(sheet, answers or {})) + "\n"


def _lines(sheet: Sheet, answers: Mapping[str, str]) -> Iterator[str]:
    lang, rules = sheet.assignment.language, sheet.assignment.rules
    names = [_one_line(sheet.assignment.title), _one_line(sheet.student.name)]
    yield "# " + " - ".join(filter(None, names))
    yield _comment(_INSTRUCTIONS(lang))
    yield _HEADER(lang, run=sheet.run, student=sheet.student.id)
    for problem in sheet.problems:
        variant = problem.variant
        yield f"\n# ---- {problem.number}. {_one_line(to_text(variant.title()))} ----"
        programs = [name for name in variant.exercise.handout_files(lang) if not name.startswith("test_")]
        if programs:
            yield _comment(_PROGRAM(lang, files=programs[0]))
        for asked in problem.typed_questions:
            label = problem.label(asked)
            yield "\n" + _question(label, variant.ask(asked))
            if note := asked.kind.scoring_note(rules, lang):
                yield _comment(note, "#     ")
            yield f"# {token_of(asked.kind)}"
            yield _FORM(lang, form=asked.kind.describe(lang))
            yield f"{label}: " + answers.get(label, "").replace("\n", "\n  ")


def _one_line(text: str) -> str:
    return " ".join(text.split())


@lru_cache(maxsize=2048)
def _question(label: str, markdown: str) -> str:
    return _comment(f"{label}. {to_text(markdown)}")


def _comment(text: str, start: str = "# ") -> str:
    """Each line of the text as comment lines, so that a table in a question keeps its rows."""
    return start + "\n#     ".join(piece for line in text.splitlines() for piece in _LINE.findall(line))
