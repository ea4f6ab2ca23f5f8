"""The titles and explanations of the mistakes that a mark names: an exercise's own, and two that any may have."""

from typing import Any

from bayesdrill.authoring.bank import Entry
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Lang, Phrase

ROUNDED_TOO_EARLY = "rounded_too_early"
MISREAD_GIVEN = "misread_given"

_TITLES = {
    ROUNDED_TOO_EARLY: Phrase("Rounded too early", "Arredondou cedo demais"),
    MISREAD_GIVEN: Phrase("A given was misread", "Um dado do enunciado foi lido errado"),
}
_EXPLANATIONS = {
    ROUNDED_TOO_EARLY: Phrase(
        "The right method gives this when too few digits are kept along the way. Carry fractions, or at least three "
        "significant digits, through every step and into the answer.",
        "O método certo dá esse valor quando se mantêm poucos algarismos pelo caminho. Use frações, ou pelo menos três "
        "algarismos significativos, em todos os passos e também na resposta.",
    ),
    MISREAD_GIVEN: Phrase(
        "The right method gives this if a given is miscopied, or taken for another. It costs only here.",
        "O método certo dá esse valor se um dado for copiado errado ou trocado por outro. O desconto é só aqui.",
    ),
}
_LIKELY = Phrase("Likely: {title}", "Causa provável: {title}")
_POSSIBLE = Phrase("Possibly: {title}", "Causa possível: {title}")


def title_in(entry: Entry, name: str, lang: Lang) -> str:
    """A mistake's title, also under a name from an earlier release. One that is gone is known by its name alone."""
    if name in _TITLES:
        return _TITLES[name](lang)
    today = entry.exercise.mistake_now_called(name)
    return entry.outline(lang).mistakes[today].title if today else name.replace("_", " ")


def mistake_title(variant: Variant, name: str) -> str:
    return title_in(variant.entry, name, variant.lang)


def diagnosis_title(variant: Variant, asked: Question, name: str) -> str:
    """A title as the student is told it. Only the answer was seen, and among a few options a guess gives it too."""
    title = mistake_title(variant, name)
    if asked.kind.marked_by != "key":
        return title
    is_worked_out = asked.kind.is_quantity or asked.kind.symbolic or asked.kind.has_many_answers
    return (_LIKELY if is_worked_out else _POSSIBLE)(variant.lang, title=title)


def explain_mistake(variant: Variant, name: str, value: Any = None, asked: Question | None = None) -> str:
    """Why a mistake is wrong. `value` is what it gave the student; by default, what it gives in the part `asked`."""
    if name in _EXPLANATIONS:
        return _EXPLANATIONS[name](variant.lang)
    today = variant.exercise.mistake_now_called(name)
    if today is None:
        return ""
    if asked is not None and today not in variant.wrong_answers(asked):  # it was made in an earlier part, left blank
        value = None
    elif asked is not None and value is None:
        value = variant.wrong_answers(asked)[today]
    return variant.explain(today, value)
