"""A student's feedback page: per part what was typed, how it was read, the verdict, the mistake and the solution."""

from collections.abc import Collection
from dataclasses import dataclass, field

from bayesdrill.answers import Verdict
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.results import ExerciseResult, PartResult, StudentResult
from bayesdrill.course.sheet import FrozenSheet, Plan, Sheet
from bayesdrill.intake.students import Student
from bayesdrill.marking.diagnosis import diagnosis_title, explain_mistake
from bayesdrill.marking.marker import Mark
from bayesdrill.render.pages import render_page

_ALL_HELD = Phrase(
    "Answers and worked solutions are held back for now.", "O gabarito e as resoluções ainda não foram liberados."
)
_SOME_HELD = Phrase(
    "The answers to {labels} are held back for now, since classmates who may still hand in have the same.",
    "O gabarito de {labels} ainda não foi liberado, pois é o mesmo de colegas que ainda podem entregar.",
)
VERDICTS = {
    Verdict.RIGHT: Phrase("Right", "Certo"),
    Verdict.FOLLOW_THROUGH: Phrase("Right from your own numbers", "Certo a partir dos seus números"),
    Verdict.PARTIAL: Phrase("Partly right", "Parcialmente certo"),
    Verdict.WRONG: Phrase("Wrong", "Errado"),
    Verdict.UNREADABLE: Phrase("Could not be read", "Ilegível"),
    Verdict.BLANK: Phrase("Blank", "Em branco"),
    Verdict.NEEDS_REVIEW: Phrase("Waiting for your instructor", "Aguarda correção"),
    Verdict.ERROR: Phrase("Not marked: a fault of the grader", "Não corrigido: falha do corretor"),
}


def shown_verdict(mark: Mark) -> Verdict:
    """A wrong list or quad that still earns something reads better as partly right."""
    return Verdict.PARTIAL if mark.verdict == Verdict.WRONG and mark.credit > 0 else mark.verdict


def verdict_name(mark: Mark, lang: Lang) -> str:
    return VERDICTS[shown_verdict(mark)](lang)


@dataclass(frozen=True, kw_only=True)
class FeedbackJob:
    """All that one student's feedback is made from, in a form that travels to another process."""

    student: Student
    sheet: FrozenSheet
    result: StudentResult
    held: frozenset[str]

    def restored(self, plan: Plan) -> Sheet:
        return plan.sheet(self.student, self.sheet, self.result.edition)


@dataclass(kw_only=True)
class PartFeedback:
    """All that the page may print of one part. While keys are held back, they never enter it."""

    result: PartResult
    ask: str
    is_typed: bool
    held: bool
    mistakes: list[tuple[str, str]] = field(default_factory=list)  # a title and an explanation
    key: str = ""
    solution: str = ""
    rubric: str = ""
    detail: str = ""


def feedback_page(sheet: Sheet, result: StudentResult, held: Collection[str]) -> str:
    """For the parts whose labels are `held`, it names verdicts and mistakes but no key, explanation or solution."""
    exercises = [
        (problem, outcome, exercise_feedback(problem.variant, outcome, held))
        for problem, outcome in zip(sheet.problems, result.exercises, strict=False)
    ]
    return render_page(
        "feedback.html.j2",
        sheet.assignment.language,
        sheet=sheet,
        result=result,
        exercises=exercises,
        held_note=held_note(result, held, sheet.assignment.language),
        verdicts=VERDICTS,
        shown_verdict=shown_verdict,
    )


def held_note(result: StudentResult, held: Collection[str], lang: Lang) -> str:
    labels = [part.label for part in result.parts]
    kept_back = [label for label in labels if label in held]
    if not kept_back:
        return ""
    return _ALL_HELD(lang) if kept_back == labels else _SOME_HELD(lang, labels=", ".join(kept_back))


def exercise_feedback(variant: Variant, outcome: ExerciseResult, held: Collection[str]) -> list[PartFeedback]:
    parts = zip(variant.questions, outcome.parts, strict=True)
    return [_part_feedback(variant, asked, part, held=part.label in held) for asked, part in parts]


def _part_feedback(variant: Variant, asked: Question, result: PartResult, *, held: bool) -> PartFeedback:
    mark = result.mark
    feedback = PartFeedback(result=result, ask=variant.ask(asked), is_typed=asked.kind.marked_by != "tests", held=held)
    if held or mark.verdict == Verdict.ERROR:
        feedback.mistakes = [(diagnosis_title(variant, asked, name), "") for name in mark.mistakes]
        return feedback
    own_value = asked.kind.read(mark.typed, variant.lang).value if mark.mistakes and mark.follows else None
    feedback.mistakes = [
        (diagnosis_title(variant, asked, name), explain_mistake(variant, name, own_value, asked))
        for name in mark.mistakes
    ]
    feedback.solution, feedback.rubric, feedback.detail = variant.solution(asked), variant.rubric(asked), mark.detail
    if asked.kind.marked_by == "key" and mark.verdict != Verdict.RIGHT:
        feedback.key = variant.written_key(asked)
    return feedback
