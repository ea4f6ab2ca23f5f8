"""Parts that are judged on what the student chose before: on their own example, or on their own conclusion."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from bayesdrill.answers import Verdict
from bayesdrill.authoring.exercise import DEAD_ENDS
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Phrase
from bayesdrill.marking.work import CREDITED, Answer, Work, as_typed

_NO_PREMISE = Phrase(
    "This is judged on your answer to ({letter}), which gives nothing to judge it on.",
    "Este item é corrigido com base na sua resposta ao item ({letter}), e ela não permite corrigi-lo.",
)
_NOT_A_REAL_TRY = Phrase(
    "This agrees with your answer to ({letter}), but that one is trivial, or does not seem meant for your sheet.",
    "Isto condiz com a sua resposta ao item ({letter}), mas ela é trivial ou não parece feita para a sua lista.",
)
_ANOTHER_CONCLUSION = Phrase(
    "This is not the reason for what you concluded in ({letter}).",
    "Essa não é a justificativa do que você concluiu no item ({letter}).",
)


def on_own_examples(variant: Variant, typed: Mapping[str, str]) -> Variant:
    """The variant with the student's examples in place of the solution's, and the keys that follow from them.

    An example from which some key cannot be worked out is left out, and so differs from its key there.
    """
    own: dict[str, Any] = {}
    original = variant
    for asked in original.questions:
        if not _is_built_on(original, asked):
            continue
        value = asked.kind.read(typed.get(asked.letter, ""), variant.lang).value
        if value is None:
            continue
        key = asked.kind.as_key(value, getattr(variant.exercise, asked.name))
        try:
            variant = _assuming(original, own | {asked.name: key})
        except DEAD_ENDS:
            continue
        own[asked.name] = key
    return variant


def as_marked(variant: Variant, asked: Question, texts: Iterable[str]) -> tuple[Variant, Question]:
    """A part with the key that it was marked against, and its variant. `texts` has what was typed for each part."""
    if asked.kind.has_many_answers or not variant.premises(asked):
        return variant, asked
    own = on_own_examples(variant, {each.letter: text for each, text in zip(variant.questions, texts, strict=True)})
    return own, next(each for each in own.questions if each.name == asked.name)


def _is_built_on(variant: Variant, asked: Question) -> bool:
    return asked.kind.has_many_answers and any(asked in variant.premises(later) for later in variant.questions)


def _assuming(variant: Variant, examples: Mapping[str, Any]) -> Variant:
    exercise = variant.exercise.assuming(examples)
    questions = []
    for asked in variant.questions:
        key = getattr(exercise, asked.name)
        if key is None or not asked.kind.in_range(key):
            raise ValueError(f"{asked.name} has no answer")
        exercise.wrong_answers(asked.name)  # these must not fail later, when it would stop the grading
        questions.append(replace(asked, key=key))
    own = Variant(variant.entry, exercise, variant.lang)
    own.questions, own.has_students_examples = tuple(questions), True
    return own


def lacks_a_premise(work: Work, answer: Answer) -> bool:
    """Withhold the verdict on an answer that has nothing to be judged on. Returns whether it did."""
    if not answer.given:
        return False
    for premise in _premises(work, answer):
        if _can_be_built_on(premise):
            continue
        # An example that is missing here may be on paper, or have been marked by hand. So a person looks.
        is_left_open = premise.having(Verdict.BLANK) and not premise.question.kind.has_many_answers
        is_settled = is_left_open or premise.having(Verdict.WRONG)
        _withhold(answer, Verdict.WRONG if is_settled else Verdict.UNREADABLE, _NO_PREMISE, premise, work)
        return True
    return False


def has_one_slip(work: Work, answer: Answer) -> bool:
    """Whether a wrong example or network would be right but for one slip."""
    kind = answer.question.kind
    if not (kind.has_many_answers and answer.given) or answer.is_misread or answer.unpaid:
        return False
    value = answer.reading.value
    return not kind.is_trivial(value) and kind.is_one_slip_from(value, work.issued_key(answer))


def hold_to_premises(work: Work, answer: Answer) -> None:
    """The key's reason does not justify another conclusion. What is right on a wrong example is follow-through."""
    if not answer.given:
        return
    slips = [premise for premise in _premises(work, answer) if premise.slipped]
    examples = [slip for slip in slips if slip.question.kind.has_many_answers]
    for conclusion in (slip for slip in slips if slip not in examples):
        _hold_to_conclusion(work, answer, conclusion)
    for example in examples:
        _hold_to_example(work, answer, example)


def _hold_to_example(work: Work, answer: Answer, example: Answer) -> None:
    if example.question.kind.is_trivial(example.reading.value) or not _seems_their_own(work, example):
        if any(entry.verdict in CREDITED for entry in answer.entries):
            _withhold(answer, Verdict.WRONG, _NOT_A_REAL_TRY, example, work)
        return
    right = answer.having(Verdict.RIGHT)
    answer.is_on_a_wrong_example |= bool(right)
    if answer.question.kind.same(answer.question.key, work.issued_key(answer)):  # the error made no difference here
        return
    for entry in right:
        entry.verdict, answer.follows = Verdict.FOLLOW_THROUGH, [example]


def _seems_their_own(work: Work, example: Answer) -> bool:
    return work.is_own or bool(example.mistakes) or example.question.kind.comes_close(example.judgement)


def _hold_to_conclusion(work: Work, answer: Answer, conclusion: Answer) -> None:
    if not answer.having(Verdict.RIGHT):
        return
    name = answer.question.name
    if work.variant.exercise.recomputed(name, as_typed(work.sources(name))) != answer.question.key:
        _withhold(answer, Verdict.WRONG, _ANOTHER_CONCLUSION, conclusion, work)


def _premises(work: Work, answer: Answer) -> list[Answer]:
    return [work.answers[premise.name] for premise in work.variant.premises(answer.question)]


def _can_be_built_on(premise: Answer) -> bool:
    if not premise.question.kind.has_many_answers:
        return premise.given
    return premise.given and premise.reading.value == premise.question.key and not premise.having(Verdict.UNREADABLE)


def _withhold(answer: Answer, verdict: Verdict, why: Phrase, premise: Answer, work: Work) -> None:
    for entry in answer.entries:
        if entry.given:
            entry.verdict, entry.meant = verdict, None
    said = why(work.variant.lang, letter=premise.question.letter)
    answer.unpaid = Phrase(said, said)
