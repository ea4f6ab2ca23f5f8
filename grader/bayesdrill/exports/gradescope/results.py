"""Gradescope's results.json.

What a student sees at once comes from their files alone, never from a mark. Gradescope demands a number for a score,
but shows no total while any test is hidden: so a result that is not final has a hidden test, which tells staff why.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import msgspec

from bayesdrill.answers import Verdict
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.results import StudentResult, rounded
from bayesdrill.course.sheet import Sheet
from bayesdrill.render.markup import to_text
from bayesdrill.render.pages import write_score
from bayesdrill.render.results.plain_text import feedback_text

Visibility = Literal["after_published", "after_due_date", "visible"]
Test = dict[str, Any]

_FORM = Phrase("Could your work be read? (This is no mark.)", "Foi possível ler a sua entrega? (Isto não é nota.)")
_TOTAL = Phrase("Total: {score} of {most}", "Total: {score} de {most}")
_LATE = Phrase("Days late: {days}. Taken off: {points}.", "Dias de atraso: {days}. Desconto: {points}.")
_NO_GRADE = Phrase("No grade yet", "Ainda sem nota")
_PENDING = Phrase("{name} (no mark yet)", "{name} (ainda sem nota)")
_WAITS = Phrase(
    "This submission waits for your instructor. Any number shown for it is not your grade.",
    "Esta entrega aguarda o professor. Nenhum número mostrado para ela é a sua nota.",
)
_FAULT = Phrase(
    "The grader failed, by no fault of yours. Your files are stored, and any number shown for them is not your grade. "
    "Please tell your instructor.",
    "O corretor falhou, e a culpa não é sua. Seus arquivos estão guardados, e nenhum número mostrado para eles é a sua "
    "nota. Avise o professor.",
)
_FOR_STAFF = "Gradescope's score is a placeholder. Export the submissions and run `bayesdrill grade` on them."


class Form(NamedTuple):
    """How a submission could be read."""

    report: str
    sound: bool


def fault(lang: Lang) -> bytes:
    """What stands when grading does not finish."""
    told = _note(_NO_GRADE(lang), _FAULT(lang), "visible")
    return _document([told, _for_staff("error", ["The autograder did not finish: see its output."])])


def unmarked(form: Form, lang: Lang, reasons: Sequence[str]) -> bytes:
    told = _note(_NO_GRADE(lang), _WAITS(lang), "visible")
    return _document([_form_test(form, lang), told, _for_staff("needs_review", reasons)])


def marked(form: Form, sheet: Sheet, result: StudentResult, shown: Visibility, held: Collection[str]) -> bytes:
    lang = sheet.assignment.language
    tests = [_form_test(form, lang), *_exercise_tests(sheet, result, shown, held)]
    if (score := result.final_score) is not None:
        name = _TOTAL(lang, score=write_score(score, lang), most=write_score(result.max_score, lang))
        late = _LATE(lang, days=result.days_late, points=write_score(result.penalty, lang)) if result.days_late else ""
        tests.append(_note(name, late, shown, passed=score == result.max_score))
    else:
        waiting = [f"{part.label} is to be marked by you" for part in result.parts if part.waits]
        who = f"Marked against the sheet of {result.student}, the sender, with nobody else on the roster."
        tests.append(_note(_NO_GRADE(lang), (_FAULT if result.status == "error" else _WAITS)(lang), shown))
        tests.append(_for_staff(result.status, [who, *result.errors, *result.concerns, *waiting]))
    return _document(tests, result.score or Fraction(0))


def _exercise_tests(sheet: Sheet, result: StudentResult, shown: Visibility, held: Collection[str]) -> Iterator[Test]:
    for problem, exercise in zip(sheet.problems, result.exercises, strict=True):
        name = f"{problem.number}. {to_text(problem.variant.title())}"
        alone = msgspec.structs.replace(result, exercises=(exercise,), penalty=Fraction(0))
        _, _, feedback = feedback_text(replace(sheet, problems=(problem,)), alone, held).partition("\n\n")
        open_parts = [
            part for part in exercise.parts if part.waits or (part.max_points and part.mark.verdict == Verdict.ERROR)
        ]
        if open_parts or result.concerns:
            name = _PENDING(sheet.assignment.language, name=name)
            yield _note(name, "" if result.concerns or result.errors else feedback, shown)
        else:
            points = {"score": rounded(exercise.points), "max_score": rounded(exercise.max_points)}
            yield _note(name, feedback, shown, passed=exercise.points >= exercise.max_points) | points


def _form_test(form: Form, lang: Lang) -> Test:
    return _note(_FORM(lang), form.report, "visible", passed=form.sound)


def _for_staff(status: str, reasons: Sequence[str]) -> Test:
    return _note(f"NOT A GRADE: {status}", "\n".join([*reasons, _FOR_STAFF]), "hidden")


def _note(name: str, output: str, visibility: str, *, passed: bool = False) -> Test:
    return {"name": name, "status": "passed" if passed else "failed", "output": output, "visibility": visibility}


def _document(tests: list[Test], score: Fraction = Fraction(0)) -> bytes:
    formats = {"test_output_format": "text", "test_name_format": "text"}
    return msgspec.json.encode({"score": rounded(score), "stdout_visibility": "hidden", **formats, "tests": tests})
