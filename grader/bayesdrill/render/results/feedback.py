"""A student's feedback page: per part what was typed, how it was read, the verdict, the mistake and the solution."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bayesdrill.answers import Verdict
from bayesdrill.answers.rules import Rules
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.numbers import write_number
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.results import PartResult, StudentResult
from bayesdrill.course.sheet import FrozenSheet, Plan, Problem, Sheet
from bayesdrill.intake.amendments import credit_for
from bayesdrill.intake.events import Tick
from bayesdrill.intake.students import Student
from bayesdrill.marking.diagnosis import diagnosis_title, explain_mistake
from bayesdrill.marking.marker import Mark
from bayesdrill.marking.premises import as_marked
from bayesdrill.render.pages import render_page, write_points
from bayesdrill.render.points import OutOf, scores_as_printed
from bayesdrill.render.results.own_pages import own_pages
from bayesdrill.render.sheets.notes import course_time, deadline_note

_ALL_HELD = Phrase(
    "Answers and worked solutions are held back for now.", "O gabarito e as resoluções ainda não foram liberados."
)
_SOME_HELD = Phrase(
    "The answers to {labels} are held back for now, since classmates who may still hand in have the same.",
    "O gabarito de {labels} ainda não foi liberado, pois é o mesmo de colegas que ainda podem entregar.",
)
_SENT = Phrase("Handed in {moment}.", "Entrega: {moment}.")
_LATE = Phrase("Days late: {days}. Taken off: {points}.", "Dias de atraso: {days}. Desconto: {points}.")
_HALF = Phrase("half of {line}", "metade do {line}")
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
    pictures: Mapping[str, bytes]  # of their scanned pages, by hash

    def restored(self, plan: Plan) -> Sheet:
        return plan.sheet(self.student, self.sheet, self.result.edition)


@dataclass(kw_only=True)
class PartFeedback:
    """All that the page may print of one part. While keys are held back, they never enter it."""

    result: PartResult
    ask: str
    is_typed: bool
    held: bool
    score: OutOf
    rule: str = ""  # the kind's own rule of scoring, where that cost points
    overruled: str = ""  # what the grader had said, where a person gave other points
    met: str = ""  # the lines of the rubric that a person ticked
    mistakes: list[tuple[str, str]] = field(default_factory=list)  # a title and an explanation
    key: str = ""
    solution: str = ""
    rubric: str = ""
    detail: str = ""


class ExerciseFeedback(NamedTuple):
    problem: Problem
    score: OutOf
    parts: list[PartFeedback]

    @property
    def adds_up(self) -> bool:
        """It may not: a third of 10 points is 3.33, also where the sheet prints 3.34 for that part."""
        return sum(part.score.earned for part in self.parts) == self.score.earned


def feedback_page(
    sheet: Sheet, result: StudentResult, held: Collection[str], pictures: Mapping[str, bytes] | None = None
) -> str:
    """For the parts whose labels are `held`, it names verdicts and mistakes but no key, explanation or solution."""
    return render_page(
        "feedback.html.j2",
        sheet.assignment.language,
        sheet=sheet,
        result=result,
        exercises=exercises_feedback(sheet, result, held),
        own_pages=list(own_pages(result, pictures or {}, sheet.assignment.language)),
        late_note=late_note(sheet.assignment, result),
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


def late_note(assignment: Assignment, result: StudentResult) -> str:
    """For late work: the rule, both times and the cost, as Markdown."""
    if not result.days_late:
        return ""
    lang = assignment.language
    sentences = [deadline_note(assignment, result.due)] if result.due else []
    if result.sent:
        sentences.append(_SENT(lang, moment=course_time(assignment, result.sent)))
    sentences.append(_LATE(lang, days=result.days_late, points=write_points(result.penalty, lang)))
    return " ".join(sentences)


def exercises_feedback(sheet: Sheet, result: StudentResult, held: Collection[str]) -> list[ExerciseFeedback]:
    """There are none where nothing could be marked."""
    totals = scores_as_printed({each.number: OutOf(each.points, each.max_points) for each in result.exercises})
    exercises = []
    for problem, outcome in zip(sheet.problems, result.exercises, strict=False):
        variant, total = problem.variant, totals[outcome.number]
        exact = {part.label: OutOf(part.points, part.max_points) for part in outcome.parts}
        scores = scores_as_printed(exact, total.earned)
        parts = [
            _part_feedback(variant, asked, part, scores[part.label], sheet.assignment.rules, held=part.label in held)
            for asked, part in zip(variant.questions, outcome.parts, strict=True)
        ]
        for asked, part in zip(variant.questions, parts, strict=True):
            if part.key and variant.premises(asked):
                part.key = Variant.written_key(*as_marked(variant, asked, [each.text for each in outcome.parts]))
        exercises.append(ExerciseFeedback(problem=problem, score=total, parts=parts))
    return exercises


def _tick(tick: Tick, lang: Lang) -> str:
    line = _HALF(lang, line=tick.line) if tick.half else tick.line
    return f"{line} ({write_number(100 * credit_for([tick]), lang)}%)"


def _overruled(mark: Mark | None, lang: Lang) -> str:
    """A blank is no verdict to tell of: the answer was on paper or in a file, or the student knows."""
    if mark is None or mark.verdict in (Verdict.NEEDS_REVIEW, Verdict.ERROR, Verdict.BLANK):
        return ""
    return f"{verdict_name(mark, lang)}. {mark.message}".rstrip()


def _part_feedback(
    variant: Variant, asked: Question, result: PartResult, score: OutOf, rules: Rules, *, held: bool
) -> PartFeedback:
    mark = result.mark
    feedback = PartFeedback(
        result=result,
        ask=variant.ask(asked),
        is_typed=asked.kind.marked_by != "tests",
        held=held,
        score=score,
        rule=asked.kind.scoring_note(rules, variant.lang) if mark.verdict in (Verdict.BLANK, Verdict.WRONG) else "",
        overruled=_overruled(result.overruled, variant.lang),
    )
    if held or mark.verdict == Verdict.ERROR:
        feedback.mistakes = [(diagnosis_title(variant, asked, name), "") for name in mark.mistakes]
        return feedback
    if result.override and not mark.waits:
        feedback.met = ", ".join(_tick(tick, variant.lang) for tick in result.override.ticks)
    own_value = mistaken_value(variant, asked, result)
    feedback.mistakes = [
        (diagnosis_title(variant, asked, name), explain_mistake(variant, name, own_value, asked))
        for name in mark.mistakes
    ]
    feedback.solution, feedback.rubric, feedback.detail = variant.solution(asked), variant.rubric(asked), mark.detail
    if asked.kind.marked_by == "key" and mark.verdict != Verdict.RIGHT:
        feedback.key = variant.written_key(asked)
    return feedback


def mistaken_value(variant: Variant, asked: Question, result: PartResult) -> Any:
    """The value that a mistake's words speak of, where it was made on the student's own earlier numbers."""
    is_their_own = result.mark.mistakes and result.mark.follows
    return asked.kind.read(result.text, variant.lang).value if is_their_own else None
