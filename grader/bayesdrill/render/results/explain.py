"""Why a student got each mark, from what the run stored. For the instructor: it shows keys."""

from collections.abc import Iterator
from textwrap import indent

from bayesdrill.answers import Essay, Function
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.files import printable
from bayesdrill.course.results import Override, PartResult, rounded
from bayesdrill.course.review import find_part
from bayesdrill.course.run import Run
from bayesdrill.marking.diagnosis import explain_mistake, mistake_title
from bayesdrill.render.markup import to_text
from bayesdrill.render.results.review import unpack


def explanation(run: Run, student_id: str, label: str | None = None) -> str:
    run.require_graded()
    student = run.student(student_id)
    result = run.results[student.id]
    wanted = label and find_part(run, student.id, label)[1].label
    score = "no score" if result.score is None else f"{rounded(result.score, 2)} of {rounded(result.max_score, 2)}"
    lines = [f"{student.id} {student.name}".strip() + f": {result.status.replace('_', ' ')}, {score}"]
    if result.days_late:
        lines.append(f"{result.days_late} day(s) late, which cost {rounded(result.penalty, 2)}")
    lines += [*result.errors, *result.concerns, *_files(run, student.id)]
    history = [decision for decision in run.overrides.values() if decision.student == student.id]
    for problem, outcome in zip(run.sheet(student).problems, result.exercises, strict=False):
        for asked, part in zip(problem.variant.questions, outcome.parts, strict=True):
            if wanted in (None, part.label):
                heading = f"{part.label}  {part.mark.verdict.replace('_', ' ')}"
                lines.append(f"\n{heading}, {rounded(part.points, 2)} of {rounded(part.max_points, 2)}")
                details = [*_part(problem.variant, asked, part, in_full=bool(wanted))]
                details += [_decision(decision) for decision in history if decision.label == part.label]
                lines += [indent(detail, "    ") for detail in details]
    return printable("\n".join(lines))


def _files(run: Run, student: str) -> Iterator[str]:
    fates = [fate for fate in run.ledger.values() if fate.student == student]
    copies = unpack(run, fates)
    rulings = {ruling.file: ruling for ruling in run.rulings.values()}
    for fate in fates:
        yield f"{fate.outcome.replace('_', ' ')}: {fate.path} {fate.note}".rstrip()
        yield f"    sha256 {fate.sha256}" + (
            f"\n    as received: {copies[fate.sha256]}" if fate.sha256 in copies else ""
        )
        if ruling := rulings.get(fate.key):
            yield f"    ruled on {ruling.at:%Y-%m-%d}: {ruling.reason}"


def _part(variant: Variant, asked: Question, part: PartResult, *, in_full: bool) -> Iterator[str]:
    mark = part.mark
    if in_full:
        yield to_text(variant.statement())
    yield f"asked:    {to_text(variant.ask(asked))}"
    if not isinstance(asked.kind, Function):
        yield f"typed:    {mark.typed}"
    if mark.read_as:
        yield f"read as:  {mark.read_as}"
    if not isinstance(asked.kind, Essay | Function):
        yield f"key:      {variant.written_key(asked)}"
    if mark.follows:
        yield f"built on: the student's own {', '.join(part.label[:-1] + letter for letter in mark.follows)}"
    if mark.message:
        yield f"note:     {mark.message}"
    for name in mark.mistakes:
        yield f"mistake:  {mistake_title(variant, name)}. {to_text(explain_mistake(variant, name))}"
    if in_full:
        yield from filter(None, (to_text(mark.detail), to_text(variant.solution(asked))))


def _decision(decision: Override) -> str:
    if decision.is_withdrawal:
        what = "withdrawn"
    else:
        what = (
            f"read as {decision.read_as}" if decision.credit is None else f"{float(decision.credit):.0%} of the points"
        )
    return f"override: {what}, on {decision.at:%Y-%m-%d}: {decision.reason}"
