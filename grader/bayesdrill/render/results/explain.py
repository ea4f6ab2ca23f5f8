"""Why a student got each mark, from what the run stored. For the instructor: it shows keys."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.files import printable
from bayesdrill.course.grades.classwork import DAMAGED
from bayesdrill.course.grades.ledger import LedgerLine
from bayesdrill.course.results import PartResult, StudentResult, rounded
from bayesdrill.course.sheet import Sheet
from bayesdrill.intake.attempts import paths_of
from bayesdrill.intake.events import (
    Assigned,
    Chosen,
    Excused,
    KeysReleased,
    Override,
    Reissued,
    TimeTold,
    Vouched,
    Waived,
)
from bayesdrill.intake.hand_ins import Late, OnTime, SentAt
from bayesdrill.intake.histories import Arrival, History, Mention
from bayesdrill.intake.terms import Zones
from bayesdrill.marking.diagnosis import diagnosis_title, explain_mistake
from bayesdrill.render.markup import to_text
from bayesdrill.render.results.feedback import mistaken_value
from bayesdrill.render.results.review import Copies


def explanation(
    sheet: Sheet,
    result: StudentResult,
    *,
    history: History,
    assignments: Sequence[Assigned],
    files: Sequence[LedgerLine],
    copies: Copies,
    label: str | None,
) -> str:
    """With a `label`, that part alone, with its statement and worked solution."""
    student = sheet.student
    score = "no score" if result.score is None else f"{rounded(result.score, 2)} of {rounded(result.max_score, 2)}"
    lines = [f"{student.id} {student.name}".strip() + f": {result.status.replace('_', ' ')}, {score}"]
    if result.days_late:
        lines.append(f"{result.days_late} day(s) late, which cost {rounded(result.penalty, 2)}")
    lines += [*result.errors, *result.concerns, *_files(files, assignments, copies)]
    lines += _history(history, sheet.assignment.zones)

    overrides = [event for event in history if isinstance(event, Override)]
    for problem, outcome in zip(sheet.problems, result.exercises, strict=False):
        for asked, part in zip(problem.variant.questions, outcome.parts, strict=True):
            if label not in (None, part.label):
                continue
            verdict = part.mark.verdict.replace("_", " ")
            lines.append(f"\n{part.label}  {verdict}, {rounded(part.points, 2)} of {rounded(part.max_points, 2)}")
            details = list(_part(problem.variant, asked, part, in_full=bool(label)))
            details += [_override(decision) for decision in overrides if decision.label == part.label]
            lines += [indent(detail, "    ") for detail in details]
    return printable("\n".join(lines))


def _files(files: Sequence[LedgerLine], assignments: Sequence[Assigned], copies: Copies) -> Iterator[str]:
    for line in files:
        yield f"{line.outcome.replace('_', ' ')}: {line.path} {line.note.en}".rstrip()
        yield f"    sha256 {line.sha256}"
        if line.sha256 in copies:
            yield f"    as received: {copies[line.sha256]}"
        elif line.outcome in ("used", "superseded"):
            yield f"    it {DAMAGED.en}"
        for decision in assignments:
            if decision.file in (line.key, line.sha256):
                yield f"    ruled on {decision.at:%Y-%m-%d}: {decision.reason}"


def _history(history: History, zones: Zones) -> Iterator[str]:
    yield "history:"
    for event in history:
        if isinstance(event, Arrival):
            yield f"    {zones.written(event.received.at)}  received {paths_of(event.files)}{_postmark(event, zones)}"
        elif not isinstance(event, Mention | Override):
            yield f"    {zones.written(event.at)}  {_happened(event, zones)}".rstrip(": ")


def _postmark(arrival: Arrival, zones: Zones) -> str:
    match arrival.received.hand_in.timing:
        case SentAt(time):
            return f", sent {zones.written(time)}"
        case Late():
            return ", which the LMS calls late"
        case OnTime():
            return ", which the LMS does not call late"
    return ""


def _happened(event: TimeTold | KeysReleased | Reissued | Chosen | Vouched | Waived | Excused, zones: Zones) -> str:
    match event:
        case TimeTold():
            return f"{'the LMS' if event.by_platform else 'your list'} says: {', '.join(_told(event, zones))}"
        case KeysReleased():
            return f"keys went into {event.into}"
        case Reissued():
            return f"reissued with new numbers: {event.reason}"
        case Chosen():
            return f"chosen {', '.join(digest[:8] for digest in event.files)}: {event.reason}"
        case Vouched():
            return f"work with no time was taken as on time: {event.reason}"
        case Waived():
            return f"not waiting for the work that is missing: {event.reason}"
        case Excused():
            return f"excused: {event.reason}"


def _told(event: TimeTold, zones: Zones) -> Iterator[str]:
    if event.time is None:
        yield "nothing sent"
    else:
        time = zones.instant(event.time, by_platform=event.by_platform)
        yield f"{'a draft saved' if event.draft else 'sent'} {zones.written(time)}"
    if event.extension:
        yield f"due {zones.written(zones.instant(event.extension, by_platform=True))}"


def _part(variant: Variant, asked: Question, part: PartResult, *, in_full: bool) -> Iterator[str]:
    mark = part.mark
    if in_full:
        yield to_text(variant.statement())
    yield f"asked:    {to_text(variant.ask(asked))}"
    if asked.kind.marked_by != "tests":
        yield f"typed:    {mark.typed}"
    yield from (f"beside:   {unread.text}" for unread in part.beside)
    if mark.read_as:
        yield f"read as:  {mark.read_as}"
    if asked.kind.marked_by == "key":
        yield f"key:      {variant.written_key(asked)}"
    if mark.follows:
        yield f"built on: the student's own {', '.join(part.label[:-1] + letter for letter in mark.follows)}"
    if mark.message:
        yield f"note:     {mark.message}"
    for name in mark.mistakes:
        explanation = to_text(explain_mistake(variant, name, mistaken_value(variant, asked, part), asked))
        yield f"mistake:  {diagnosis_title(variant, asked, name)}. {explanation}"
    if in_full:
        yield from filter(None, (to_text(mark.detail), to_text(variant.solution(asked))))


def _override(decision: Override) -> str:
    if decision.credit is not None:
        what = f"{float(decision.credit):.0%} of the points"
    else:
        what = "withdrawn" if decision.is_withdrawal else f"read as {decision.read_as or 'blank'}"
    return f"override: {what}, on {decision.at:%Y-%m-%d}: {decision.reason}"
