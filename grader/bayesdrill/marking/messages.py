"""What a student is told of one marked answer. It tells no key."""

from bayesdrill.answers import Verdict
from bayesdrill.basics.language import Phrase
from bayesdrill.marking.diagnosis import diagnosis_title
from bayesdrill.marking.work import CREDITED, Answer, Entry, Work

_PAID_ONCE = Phrase(
    "This repeats the error of {letters}, which costs only there.",
    "Isto repete o erro de {letters}, que só é descontado lá.",
)
_ONE_ENTRY = Phrase("Entry {places}: {message}", "Posição {places}: {message}")
_SEVERAL_ENTRIES = Phrase("Entries {places}: {message}", "Posições {places}: {message}")
_HALF = Phrase("It earns half of its points.", "Vale metade dos pontos.")
_LEFT_OPEN = Phrase("It was left blank.", "Ficou em branco.")


def message_on(work: Work, answer: Answer) -> str:
    sentences = []
    if answer.repeats:
        letters = ", ".join(f"({first.question.letter})" for first in answer.repeats)
        sentences.append(_PAID_ONCE(work.variant.lang, letters=letters))
    if answer.is_misread and work.misread and work.misread.message:
        sentences.append(work.misread.message)
    if not answer.credited:
        sentences += _faults(work, answer)
    return " ".join(sentences)


def _faults(work: Work, answer: Answer) -> list[str]:
    """What is wrong, besides what a named mistake says of all of it. In a list, each wrong entry is spoken of."""
    lang = work.variant.lang
    faulty = [entry for entry in answer.entries if entry.verdict not in CREDITED]
    if answer.question.kind.has_many_answers and not answer.unpaid:
        return _faults_of_an_example(work, answer)
    if all(_is_misread(answer, entry) for entry in faulty):
        return []
    if len({entry.mistake for entry in faulty}) == 1 and faulty[0].mistake:
        return []
    if answer.unpaid and not answer.mistakes:
        return [answer.unpaid(lang)]
    if not answer.question.kind.is_list or not answer.judgement.entries:
        return [answer.judgement.message] if answer.judgement.message else []
    return _faults_by_entry(work, answer)


def _faults_of_an_example(work: Work, answer: Answer) -> list[str]:
    """The condition that fails is always told."""
    lang = work.variant.lang
    sentences = [answer.judgement.message] if answer.judgement.message else []
    if answer.has_one_slip and answer.question.kind.one_slip:
        sentences.append(answer.question.kind.one_slip(lang))
    return [*sentences, _HALF(lang)] if answer.is_a_near_miss and work.is_vouched_for else sentences


def _faults_by_entry(work: Work, answer: Answer) -> list[str]:
    lang = work.variant.lang
    places: dict[str, list[str]] = {}  # by what is said of them
    for place, (entry, judged) in enumerate(zip(answer.entries, answer.judgement.entries, strict=True), start=1):
        if entry.verdict in CREDITED or _is_misread(answer, entry):
            continue
        said = f"{diagnosis_title(work.variant, answer.question, entry.mistake)}." if entry.mistake else judged.message
        places.setdefault(said or _LEFT_OPEN(lang), []).append(str(place))
    return [
        (_ONE_ENTRY if len(these) == 1 else _SEVERAL_ENTRIES)(lang, places=", ".join(these), message=said)
        for said, these in places.items()
    ]


def _is_misread(answer: Answer, entry: Entry) -> bool:
    return answer.is_misread and entry.verdict == Verdict.WRONG and entry.meant is not None
