"""A student's feedback page: per part what was typed, how it was read, the verdict, the mistake and the solution."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from bayesdrill.answers import Essay, Function, Verdict
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.parallel import Progress, in_parallel, silently
from bayesdrill.course.policy import keys_are_held
from bayesdrill.course.results import PartResult, StudentResult
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import FrozenSheet, Plan, Sheet
from bayesdrill.marking.diagnosis import explain_mistake, mistake_title
from bayesdrill.marking.marker import Mark
from bayesdrill.render.pages import render_page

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


@dataclass
class PartFeedback:
    """All that the page may print of one part. While keys are held back, they never enter it."""

    result: PartResult
    ask: str
    is_typed: bool
    mistakes: list[tuple[str, str]] = field(default_factory=list)  # a title and an explanation
    key: str = ""
    solution: str = ""
    rubric: str = ""
    detail: str = ""


def feedback_page(sheet: Sheet, result: StudentResult, *, held: bool) -> str:
    """With `held`, the page names verdicts and mistakes but shows no key, explanation or solution."""
    exercises = [
        (
            problem,
            outcome,
            [
                part_feedback(problem.variant, *pair, held)
                for pair in zip(problem.variant.questions, outcome.parts, strict=True)
            ],
        )
        for problem, outcome in zip(sheet.problems, result.exercises, strict=False)
    ]
    lang = sheet.assignment.language
    context = {"sheet": sheet, "result": result, "exercises": exercises, "held": held}
    return render_page("feedback.html.j2", lang, verdicts=VERDICTS, shown_verdict=shown_verdict, **context)


def is_held(plan: Plan, result: StudentResult, now: datetime) -> bool:
    """Keys also wait while it is in doubt which work counts, since the student may be asked to send it again."""
    if keys_are_held(plan.assignment, result.student, now):
        return True
    return plan.assignment.feedback == "auto" and (bool(result.concerns) or not result.exercises)


def write_feedback(run: Run, progress: Progress = silently) -> list[str]:
    """A page for everyone who handed something in. Returns what went wrong, for the students whose page failed."""
    folder = run.results_folder / "feedback"
    statuses = {result.student: result.status for result in run.results.values()}
    present = [student for student in run.students.values() if statuses.get(student.id, "missing") != "missing"]
    for stale in set(folder.glob("*.html")) - {folder / f"{student.id}.html" for student in present}:
        stale.unlink()

    def jobs() -> Iterator[tuple[Student, FrozenSheet, StudentResult]]:
        return ((student, run.frozen_sheet(student.id), run.results[student.id]) for student in present)

    faults = in_parallel(
        partial(_write, run.plan, folder, datetime.now(UTC)),
        jobs(),
        len(present),
        per_worker=run.plan.sheets_per_worker,
    )
    return [fault for fault in progress(faults, len(present), "Writing feedback") if fault]


def _write(plan: Plan, folder: Path, now: datetime, job: tuple[Student, FrozenSheet, StudentResult]) -> str | None:
    student, frozen, result = job
    path = folder / f"{student.id}.html"
    try:
        write_whole(path, feedback_page(plan.sheet(student, frozen), result, held=is_held(plan, result, now)))
    except UserError as error:
        path.unlink(missing_ok=True)
        return f"no feedback for {student.id}: {error}"
    return None


def part_feedback(variant: Variant, asked: Question, result: PartResult, held: bool) -> PartFeedback:
    mark = result.mark
    feedback = PartFeedback(result, variant.ask(asked), is_typed=not isinstance(asked.kind, Function))
    if held or mark.verdict == Verdict.ERROR:
        feedback.mistakes = [(mistake_title(variant, name), "") for name in mark.mistakes]
        return feedback
    own_value = asked.kind.read(mark.typed, variant.lang).value if mark.mistakes and mark.follows else None
    feedback.mistakes = [
        (mistake_title(variant, name), explain_mistake(variant, name, own_value)) for name in mark.mistakes
    ]
    feedback.solution, feedback.rubric, feedback.detail = variant.solution(asked), variant.rubric(asked), mark.detail
    if not isinstance(asked.kind, Essay | Function) and mark.verdict != Verdict.RIGHT:
        feedback.key = variant.written_key(asked)
    return feedback
