"""One mark for a whole exercise or sheet. It is kept as an override on each part, so the parts still add up to it."""

from datetime import datetime
from fractions import Fraction

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.numbers import write_number
from bayesdrill.course.grades.scoring import blank_result
from bayesdrill.course.results import PartResult, StudentResult
from bayesdrill.course.review.questions import IS_IN_DOUBT, read_credit
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.events import Override

WHOLE_SHEET = "all"

_NO_EXERCISE = Phrase("this sheet has no exercise {number}", "esta lista não tem a questão {number}")
_IS_EXCUSED = Phrase("{student} is excused: withdraw that first", "{student} tem dispensa: desfaça-a antes")
_NOTHING_CAME = Phrase(
    "{student} has handed in nothing: mark the whole sheet first",
    "{student} nada entregou: dê antes a nota da lista toda",
)
_NOTHING_TO_MARK = Phrase("nothing here is left to mark", "não resta nada a corrigir aqui")
_BELOW_THE_GIVEN = Phrase(
    "everyone has {given} here already, by full_credit", "todos já têm {given} aqui, por full_credit"
)


def names_a_whole(label: str) -> bool:
    return label.strip().lower() == WHOLE_SHEET or label.strip().isdecimal()


def parts_named(run: Run, student: str, label: str) -> list[PartResult]:
    """`label` is an exercise's number, or WHOLE_SHEET."""
    result, lang = _result_to_mark(run, student, label), run.review_language
    if not label.strip().isdecimal():
        return list(result.parts)
    for exercise in result.exercises:
        if str(exercise.number) == label.strip():
            return list(exercise.parts)
    raise UserError(_NO_EXERCISE(lang, number=label.strip()))


def whole_mark(run: Run, student: str, label: str, points: str, reason: str, now: datetime) -> list[Override]:
    """Each part gets the same share. A bonus part gets none, and one that everyone is given stays whole."""
    lang, result = run.review_language, run.results[run.student(student).id]
    parts = parts_named(run, student, label)
    counting = [part for part in parts if not part.is_bonus] or parts
    most = sum((part.max_points for part in counting), Fraction(0))
    given = sum((part.max_points for part in parts if part.is_given), Fraction(0))
    to_share = sum((part.max_points for part in counting if not part.is_given), Fraction(0))
    wanted = read_credit(points, most, lang) * most
    if not to_share:
        raise UserError(_NOTHING_TO_MARK(lang))
    if wanted < given:
        raise UserError(_BELOW_THE_GIVEN(lang, given=write_number(given, lang)))
    return [
        Override(
            seen=part.files_beside,
            student=result.student,
            label=part.label,
            answer=part.mark.typed,
            credit=(wanted - given) / to_share if part in counting else Fraction(0),
            without_work=not result.used,
            reason=reason,
            at=now,
        )
        for part in parts
        if not part.is_given
    ]


def _result_to_mark(run: Run, student: str, label: str) -> StudentResult:
    result, lang = run.results[run.student(student).id], run.review_language
    if result.exercises:
        return result
    if result.status != "missing":
        raise UserError((_IS_EXCUSED if result.status == "excused" else IS_IN_DOUBT)(lang, student=student))
    if label.strip().isdecimal():
        raise UserError(_NOTHING_CAME(lang, student=student))
    return blank_result(run.plan, result, run.sheets[result.sheet])
