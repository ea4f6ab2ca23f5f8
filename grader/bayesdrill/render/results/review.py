"""What waits for a person, as text. `copies` are the received files as a person can open them, by hash."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import indent

from bayesdrill.basics.files import decode, printable
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.listing import listed
from bayesdrill.basics.numbers import write_number
from bayesdrill.course.grades.ledger import LedgerLine
from bayesdrill.course.review.questions import AnswerQuestion, AttemptQuestion
from bayesdrill.intake.attempts import Attempt, paths_of
from bayesdrill.intake.terms import Zones
from bayesdrill.intake.timeline import Sending
from bayesdrill.render.markup import to_text
from bayesdrill.render.results.doubts import doubt_text, why_unowned

Copies = Mapping[str, Path]

_MOST_IDS_SHOWN = 8
_MOST_LINES_SHOWN = 12
_MOST_CHARACTERS = 100
_HEADING = Phrase("{label} of {students} ({points} points): {why}", "{label} de {students} (vale {points}): {why}")
_RUBRIC = Phrase("Rubric:\n{rubric}\n\nModel answer:\n{model}", "Critérios:\n{rubric}\n\nResposta-modelo:\n{model}")
_KEY = Phrase("Key: {key}", "Gabarito: {key}")
_OWN_KEYS = Phrase(
    "Each of these students has a key of their own: say how to read the answer, or give it 0.",
    "Cada um destes estudantes tem o seu gabarito: diga como ler a resposta, ou dê 0.",
)
_ALSO = Phrase("[also in the file] {text}", "[também no arquivo] {text}")
_OPEN_IT = Phrase("open it at {path}", "abra-o em {path}")
_BLANK = Phrase("(blank)", "(em branco)")
_SENT = Phrase("sent {when}", "enviado em {when}")
_FIRST_SEEN = Phrase("first seen {when}", "visto pela primeira vez em {when}")
_LATE = Phrase(", {days} day(s) late", ", com {days} dia(s) de atraso")
_DRAFT = Phrase(", as a draft", ", como rascunho")


def asked_text(question: AnswerQuestion) -> str:
    """The question; with its statement when a person has to judge the content."""
    variant, asked = question.variant, question.asked
    statement = [variant.statement()] if asked.kind.marked_by == "person" else []
    return "\n\n".join(to_text(text) for text in (*statement, variant.ask(asked)))


def guidance_text(question: AnswerQuestion) -> str:
    variant, asked = question.variant, question.asked
    if asked.kind.marked_by == "person":
        return _RUBRIC(question.lang, rubric=to_text(variant.rubric(asked)), model=to_text(variant.solution(asked)))
    if not question.can_be_read:
        return ""
    if len(question.typed) > 1:
        return _OWN_KEYS(question.lang)
    return _KEY(question.lang, key=variant.written_key(asked))


def students_text(question: AnswerQuestion) -> str:
    return listed(list(question.typed), _MOST_IDS_SHOWN, question.lang)


def handed_in_text(question: AnswerQuestion, copies: Copies) -> str:
    """The answer, and all that stands beside it."""
    lines, lang = [question.part.mark.typed], question.lang
    for unread in question.part.beside:
        if unread.sha256:
            lines += [f"[{unread.text_in(lang)}]", *_glance(copies.get(unread.sha256), lang)]
        elif unread.text != question.part.mark.typed:
            lines.append(_ALSO(lang, text=unread.text))
    return "\n".join(filter(None, lines))


def answer_text(question: AnswerQuestion, copies: Copies, *, in_full: bool = True) -> str:
    part, lang = question.part, question.lang
    points = write_number(part.max_points, lang)
    heading = _HEADING(lang, label=part.label, students=students_text(question), points=points, why=question.why)
    if not in_full:
        beside = [unread.text_in(lang) for unread in part.beside]
        texts = dict.fromkeys([part.mark.typed, *beside])
        shown = [f"  > {' '.join(text.split())[:_MOST_CHARACTERS]}" for text in texts if text]
        return printable("\n".join([heading, *shown[:_MOST_LINES_SHOWN]]))
    handed_in = indent(handed_in_text(question, copies), "> ", lambda _: True)
    return printable("\n\n".join(filter(None, (heading, asked_text(question), guidance_text(question), handed_in))))


def file_text(line: LedgerLine, copies: Copies, lang: Lang) -> str:
    glance = (f"  {text}" for text in _glance(copies.get(line.sha256), lang))
    return printable("\n".join([f"{line.path} ({line.sha256[:8]}) {why_unowned(line, lang)}", *glance]))


def attempts_text(question: AttemptQuestion, zones: Zones, copies: Copies, lang: Lang) -> str:
    """The doubts, and then each attempt with the answers in which it differs from the others."""
    files = [file for sendings in question.versions for sending in sendings for file in sending.attempt.files]
    lines = [f"{question.student}: {doubt_text(doubt, files, lang)}" for doubt in question.doubts]
    differing = differing_labels([sendings[0].attempt for sendings in question.versions])
    for number, sendings in enumerate(question.versions, 1):
        attempt, answers = sendings[0].attempt, sendings[0].attempt.answers
        lines.append(f"  [{number}] {paths_of(attempt.files, lang)}: {when_sent(sendings, zones, lang)}")
        details = [f"{label}: {' '.join(answers.get(label, _BLANK(lang)).split())}" for label in differing]
        details = [detail[:_MOST_CHARACTERS] for detail in details[:_MOST_LINES_SHOWN]]
        details += [_OPEN_IT(lang, path=copies[file.sha256]) for file in attempt.files if file.sha256 in copies]
        lines += [f"      {detail}" for detail in details]
    return printable("\n".join(lines))


def differing_labels(attempts: Sequence[Attempt]) -> list[str]:
    all_answers = [attempt.answers for attempt in attempts]
    labels = sorted({label for answers in all_answers for label in answers}, key=lambda it: (len(it), it))
    return [label for label in labels if len({answers.get(label) for answers in all_answers}) > 1]


def when_sent(sendings: Sequence[Sending], zones: Zones, lang: Lang) -> str:
    told = []
    for sending in sendings:
        when = (_SENT if sending.time else _FIRST_SEEN)(lang, when=zones.written(sending.time or sending.latest))
        if sending.days_late:
            when += _LATE(lang, days=sending.days_late)
        told.append(when + _DRAFT(lang) if sending.draft else when)
    return "; ".join(dict.fromkeys(told))


def _glance(copy: Path | None, lang: Lang) -> Iterator[str]:
    if copy is None:
        return
    yield _OPEN_IT(lang, path=copy)
    text = decode(copy.read_bytes()[:100_000]) if copy.suffix in (".txt", ".md") else None
    said = [line.strip() for line in (text or "").splitlines() if line.strip() and not line.startswith("#")]
    yield from (f"| {line[:_MOST_CHARACTERS]}" for line in said[:_MOST_LINES_SHOWN])
