"""The setting `tries`: an exercise's verdicts and named mistakes before the deadline, and never a key."""

from threading import Lock

from bayesdrill.answers import Verdict
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Phrase
from bayesdrill.course.sheet import Problem
from bayesdrill.course.storage.mailbox import PartVerdict, Tried
from bayesdrill.marking.diagnosis import diagnosis_title
from bayesdrill.marking.marker import Mark, SheetMarker
from bayesdrill.render.results.feedback import shown_verdict
from bayesdrill.rounds.serving.homework import Declined, Homework

_NONE_LEFT = Phrase("This exercise cannot be checked any more.", "Este exercício não pode mais ser conferido.")
_NOTHING_TO_CHECK = Phrase(
    "There is no answer here that can be checked yet, so no try was used.",
    "Ainda não há aqui resposta que possa ser conferida, e por isso nenhuma tentativa foi gasta.",
)
_NOT_NOW = Phrase(
    "Nothing can be checked just now, and no try was used.",
    "No momento nada pode ser conferido, e nenhuma tentativa foi gasta.",
)
_marking = Lock()  # one at a time, so that tries cannot crowd out hand-ins


def checked_parts(variant: Variant) -> list[Question]:
    """A few options would fall to trial and error, so they get no verdict. Nor does what is judged on them."""
    checked: list[Question] = []
    for asked in variant.questions:
        kind = asked.kind
        is_hard_to_guess = kind.entry_kind.control == "line" or kind.has_many_answers
        if kind.marked_by == "key" and is_hard_to_guess and all(it in checked for it in variant.premises(asked)):
            checked.append(asked)
    return checked


def tried(homework: Homework) -> dict[int, Tried]:
    """By the exercise's number."""
    with homework.served.mailbox() as mailbox:
        return mailbox.tries.get(homework.sheet_name) or {}


def tries_left(homework: Homework, so_far: Tried) -> int:
    return 0 if homework.days_late(homework.now) else max(0, homework.assignment.tries - so_far.used)


def use_a_try(homework: Homework, number: int) -> None:
    """Check one exercise of the draft. The same answers again cost nothing."""
    problem, answers = homework.sheet.problems[number - 1], homework.draft().answers
    last = tried(homework).get(number, Tried())
    checked = {problem.label(asked): asked for asked in checked_parts(problem.variant)}
    typed = {label: answers.get(label, "") for label in checked}
    if typed == {part.label: part.typed for part in last.parts}:
        return
    if not tries_left(homework, last):
        raise Declined(_NONE_LEFT(homework.lang))
    if homework.served.needs_a_restart:
        raise Declined(_NOT_NOW(homework.lang))

    with _marking:
        marks = _marks(homework, problem, homework.as_marked(answers))
    parts = []
    for label, asked in checked.items():
        mark = marks[asked.letter]
        titles = tuple(diagnosis_title(problem.variant, asked, name) for name in mark.mistakes)
        verdict = shown_verdict(mark)
        parts.append(
            PartVerdict(label=label, typed=typed[label], verdict=verdict, message=mark.message, mistakes=titles)
        )
    if all(part.verdict == Verdict.BLANK for part in parts):
        raise Declined(_NOTHING_TO_CHECK(homework.lang))

    with homework.served.mailbox() as mailbox, mailbox.writing():
        so_far = tried(homework)  # again, since another request may have used one meanwhile
        last = so_far.get(number, Tried())
        if not tries_left(homework, last):
            raise Declined(_NONE_LEFT(homework.lang))
        mailbox.tries[homework.sheet_name] = so_far | {number: Tried(used=last.used + 1, parts=tuple(parts))}


def _marks(homework: Homework, problem: Problem, answers: dict[str, str]) -> dict[str, Mark]:
    """The exercise stands alone, without its options: a verdict that followed from either would tell of them."""
    typed = {asked.letter: answers.get(problem.label(asked), "") for asked in checked_parts(problem.variant)}
    marker = SheetMarker(homework.assignment.rules)
    marker.add(problem.number, problem.variant, typed)
    return marker.marks(problem.number)
