"""What waits for a person, as text. `copies` are the received files as a person can open them, by hash."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import indent

from bayesdrill.basics.files import decode, printable
from bayesdrill.basics.listing import listed
from bayesdrill.course.ledger import LedgerLine
from bayesdrill.course.questions import AnswerQuestion, AttemptQuestion
from bayesdrill.course.results import rounded
from bayesdrill.intake.attempts import paths_of
from bayesdrill.intake.terms import Zones
from bayesdrill.intake.timeline import Sending
from bayesdrill.render.markup import to_text

Copies = Mapping[str, Path]

_MOST_IDS_SHOWN = 8
_MOST_LINES_SHOWN = 12
_MOST_CHARACTERS = 100


def asked_text(question: AnswerQuestion) -> str:
    """The question; with its statement when a person has to judge the content."""
    variant, asked = question.variant, question.asked
    statement = [variant.statement()] if asked.kind.marked_by == "person" else []
    return "\n\n".join(to_text(text) for text in (*statement, variant.ask(asked)))


def guidance_text(question: AnswerQuestion) -> str:
    variant, asked = question.variant, question.asked
    if asked.kind.marked_by == "person":
        return f"Rubric:\n{to_text(variant.rubric(asked))}\n\nModel answer:\n{to_text(variant.solution(asked))}"
    if not question.can_be_read:
        return ""
    if len(question.typed) > 1:
        return "Each of these students has a key of their own: say how to read the answer, or give it 0."
    return f"Key: {variant.written_key(asked)}"


def students_text(question: AnswerQuestion) -> str:
    return listed(list(question.typed), _MOST_IDS_SHOWN)


def handed_in_text(question: AnswerQuestion, copies: Copies) -> str:
    """The answer, and all that stands beside it."""
    lines = [question.part.mark.typed]
    for unread in question.part.beside:
        if unread.sha256:
            lines += [f"[{unread.text}]", *_glance(copies.get(unread.sha256))]
        elif unread.text != question.part.mark.typed:
            lines.append(f"[also in the file] {unread.text}")
    return "\n".join(filter(None, lines))


def answer_text(question: AnswerQuestion, copies: Copies, *, in_full: bool = True) -> str:
    part = question.part
    heading = f"{part.label} of {students_text(question)} ({rounded(part.max_points, 2)} points): {question.why}"
    if not in_full:
        texts = dict.fromkeys([part.mark.typed, *(unread.text for unread in part.beside)])
        shown = [f"  > {' '.join(text.split())[:_MOST_CHARACTERS]}" for text in texts if text]
        return printable("\n".join([heading, *shown[:_MOST_LINES_SHOWN]]))
    handed_in = indent(handed_in_text(question, copies), "> ", lambda _: True)
    return printable("\n\n".join(filter(None, (heading, asked_text(question), guidance_text(question), handed_in))))


def file_text(line: LedgerLine, copies: Copies) -> str:
    glance = (f"  {text}" for text in _glance(copies.get(line.sha256)))
    return printable("\n".join([f"{line.path} ({line.sha256[:8]}) {line.note}", *glance]))


def attempts_text(question: AttemptQuestion, zones: Zones, copies: Copies) -> str:
    """The doubts, and then each attempt with the answers in which it differs from the others."""
    lines = [f"{question.student}: {doubt.message}" for doubt in question.doubts]
    all_answers = [sendings[0].attempt.answers for sendings in question.versions]
    labels = sorted({label for answers in all_answers for label in answers}, key=lambda it: (len(it), it))
    differing = [label for label in labels if len({answers.get(label) for answers in all_answers}) > 1]
    for number, (sendings, answers) in enumerate(zip(question.versions, all_answers, strict=True), 1):
        attempt = sendings[0].attempt
        lines.append(f"  [{number}] {paths_of(attempt.files)}: {_when(sendings, zones)}")
        details = [f"{label}: {' '.join(answers.get(label, '(blank)').split())}" for label in differing]
        details = [detail[:_MOST_CHARACTERS] for detail in details[:_MOST_LINES_SHOWN]]
        details += [f"open it at {copies[file.sha256]}" for file in attempt.files if file.sha256 in copies]
        lines += [f"      {detail}" for detail in details]
    return printable("\n".join(lines))


def _when(sendings: Sequence[Sending], zones: Zones) -> str:
    told = []
    for sending in sendings:
        when = f"sent {zones.written(sending.time)}" if sending.time else f"first seen {zones.written(sending.latest)}"
        if sending.days_late:
            when += f", {sending.days_late} day(s) late"
        told.append(f"{when}, as a draft" if sending.draft else when)
    return "; ".join(dict.fromkeys(told))


def _glance(copy: Path | None) -> Iterator[str]:
    if copy is None:
        return
    yield f"open it at {copy}"
    text = decode(copy.read_bytes()[:100_000]) if copy.suffix in (".txt", ".md") else None
    said = [line.strip() for line in (text or "").splitlines() if line.strip() and not line.startswith("#")]
    yield from (f"| {line[:_MOST_CHARACTERS]}" for line in said[:_MOST_LINES_SHOWN])
