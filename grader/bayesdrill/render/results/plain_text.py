"""A sheet and its feedback as plain text, for an LMS that can carry nothing else."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from textwrap import indent

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.results import StudentResult
from bayesdrill.course.sheet import Sheet
from bayesdrill.render.markup import to_text
from bayesdrill.render.pages import write_score
from bayesdrill.render.results.feedback import PartFeedback, exercises_feedback, held_note, late_note, verdict_name
from bayesdrill.render.sheets.answer_file import answer_file_text
from bayesdrill.render.sheets.notes import marking_notes
from bayesdrill.render.sheets.text import variant_text

_TYPED = Phrase("You typed", "Você digitou")
_READ_AS = Phrase("Read as", "Lido como")
_KEY = Phrase("Answer", "Gabarito")
_GRADER = Phrase("At first", "Antes")
_INSTRUCTOR = Phrase("Instructor", "Professor")
_SOLUTION = Phrase("Worked solution", "Resolução")


def sheet_text(sheet: Sheet) -> str:
    """The answer file, with the questions in full above it as comments."""
    blocks = [sheet.assignment.title, *map(to_text, (sheet.assignment.introduction, *marking_notes(sheet)))]
    blocks += [f"[{problem.number}]\n{variant_text(problem.variant)}" for problem in sheet.problems]
    questions = "\n\n".join(filter(None, blocks))
    return "".join(f"# | {line}".rstrip() + "\n" for line in questions.splitlines()) + "\n" + answer_file_text(sheet)


def feedback_text(sheet: Sheet, result: StudentResult, held: Collection[str]) -> str:
    lang = sheet.assignment.language
    who = " - ".join(filter(None, (sheet.student.name, sheet.student.id)))
    blocks = [f"{sheet.assignment.title}\n{who}\n{_out_of(result.score or Fraction(0), result.max_score, lang)}"]
    if late := late_note(sheet.assignment, result):
        blocks.append(to_text(late))
    if note := held_note(result, held, lang):
        blocks.append(note)
    for problem, score, parts in exercises_feedback(sheet, result, held):
        variant = problem.variant
        title = f"{problem.number}. {to_text(variant.title())} ({_out_of(*score, lang)})"
        blocks += [f"{title}\n{'=' * len(title)}", to_text(variant.statement())]
        for part in parts:
            remarks = "\n".join(filter(None, _remarks(part, lang)))
            blocks.append(f"{part.result.label}. {to_text(part.ask)}\n{indent(remarks, '    ')}")
    return "\n\n".join(blocks) + "\n"


def _remarks(part: PartFeedback, lang: Lang) -> Iterator[str]:
    marked, mark = part.result, part.result.mark
    yield f"{verdict_name(mark, lang)} ({_out_of(*part.score, lang)})"
    reason = marked.override.reason if marked.override and not part.held else ""
    typed = mark.typed if part.is_typed else ""
    facts = {_TYPED: typed, _READ_AS: mark.read_as, _KEY: part.key, _GRADER: part.overruled, _INSTRUCTOR: reason}
    yield from (f"{name(lang)}: {value}" for name, value in facts.items() if value)
    yield mark.message
    yield part.rule
    yield from (f"{title}. {to_text(explanation)}".rstrip() for title, explanation in part.mistakes)
    yield to_text(part.detail)
    if part.solution:
        yield f"{_SOLUTION(lang)}:\n{indent(to_text(part.solution), '  ')}"
    yield to_text(part.rubric)


def _out_of(points: Fraction, most: Fraction, lang: Lang) -> str:
    return f"{write_score(points, lang)} / {write_score(most, lang)}"
