"""The answers.txt that a student fills in."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from bayesdrill.answers import Kind
from bayesdrill.answers.registry import token_of
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.sheet import Sheet
from bayesdrill.render.markup import to_text

_LINE = re.compile(r"\S.{0,93}(?<=\S)(?!\S)|\S+")  # as many whole words as fit
_INSTRUCTIONS = Phrase(
    "BLANK FORM, for a text editor. If you answered on the sheet, hand in the file that it saves, not this one.\n"
    "Otherwise type each answer after its label, save this file and hand it in. Keep the next two lines as they are. "
    "The questions are in full on your sheet.",
    "FORMULÁRIO EM BRANCO, para editor de texto. Se você respondeu na lista, entregue o arquivo que ela salva.\n"
    "Senão, digite cada resposta depois do rótulo, salve este arquivo e entregue-o. Não altere as duas linhas a "
    "seguir. Os enunciados completos estão na sua lista.",
)
_SAVED = Phrase(
    "# Your answers, saved from the sheet. Hand in this file.",
    "# Suas respostas, salvas a partir da lista. Entregue este arquivo.",
)
_SAVED_NAME = Phrase("my-answers-{student}.txt", "minhas-respostas-{student}.txt")
_HEADER = Phrase("run: {run}\nstudent: {student}", "lista: {run}\naluno: {student}")
_FORM = Phrase("# Answer: {form}", "# Resposta: {form}")
_PROGRAM = Phrase(
    "Nothing to type here: hand in {files} with this file.",
    "Nada a digitar aqui: entregue {files} junto com este arquivo.",
)


class SavedFile(NamedTuple):
    """What a sheet saves, before the answers are put in. Its name and its opening tell it from the blank form."""

    name: str
    text: str


def saved_file(sheet: Sheet, blank: str) -> SavedFile:
    lang = sheet.assignment.language
    text = blank.replace(_comment(_INSTRUCTIONS(lang)), _SAVED(lang), 1)
    return SavedFile(name=_SAVED_NAME(lang, student=sheet.student.id), text=text)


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
        yield _heading(problem.number, variant.title())
        programs = [name for name in variant.exercise.handout_files(lang) if not name.startswith("test_")]
        if programs:
            yield _comment(_PROGRAM(lang, files=programs[0]))
        for asked in problem.typed_questions:
            label = problem.label(asked)
            yield "\n" + _question(label, variant.ask(asked))
            if note := asked.kind.scoring_note(rules, lang):
                yield _comment(note, "#     ")
            yield _form(asked.kind, lang)
            yield f"{label}: " + answers.get(label, "").replace("\n", "\n  ")


def _one_line(text: str) -> str:
    return " ".join(text.split())


@lru_cache(maxsize=256)
def _heading(number: int, title: str) -> str:
    return f"\n# ---- {number}. {_one_line(to_text(title))} ----"


@lru_cache(maxsize=1024)
def _form(kind: Kind, lang: Lang) -> str:
    """The kind for programs, and then in words."""
    return f"# {token_of(kind)}\n{_FORM(lang, form=kind.describe(lang))}"


@lru_cache(maxsize=2048)
def _question(label: str, markdown: str) -> str:
    return _comment(f"{label}. {to_text(markdown)}")


@lru_cache(maxsize=64)
def _comment(text: str, start: str = "# ") -> str:
    """Each line of the text as comment lines, so that a table in a question keeps its rows."""
    return start + "\n#     ".join(piece for line in text.splitlines() for piece in _LINE.findall(line))
