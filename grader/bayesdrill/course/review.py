"""What waits for a person, and the decisions that settle it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fractions import Fraction
from hashlib import sha256

from bayesdrill.answers import Essay, Function, Real, Verdict
from bayesdrill.answers.numerals import as_fraction
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.course.grading import attribution_of
from bayesdrill.course.intake import Fate
from bayesdrill.course.results import Override, PartResult, StudentResult, rounded
from bayesdrill.course.run import Run

SET_ASIDE = "-"


@dataclass
class AnswerCase:
    """Identical answers to one part, which take one decision."""

    id: str
    variant: Variant
    question: Question
    part: PartResult  # the first student's
    typed: dict[str, str] = field(default_factory=dict)  # by student
    settled: bool = True

    @property
    def why(self) -> str:
        mark, earlier = self.part.mark, self.part.override
        if earlier and earlier.answer != mark.typed:
            return f"a new answer has replaced the one that was marked ({earlier.reason})"
        if mark.verdict == Verdict.UNREADABLE:
            return f"unreadable: {mark.message}"
        if isinstance(self.question.kind, Function) and mark.message:
            return mark.message
        if not mark.typed:
            return "the work is in a file that only a person can read"
        return "an open question" if isinstance(self.question.kind, Essay) else "answered twice, differently"

    def decide(self, reason: str, *, points: str = "", read_as: str = "") -> list[Override]:
        """The overrides for everyone in this case. Raises `UserError` when the decision makes no sense."""
        if bool(points.strip()) == bool(read_as.strip()):
            raise UserError("give either the points or how to read the answer")
        if not reason.strip():
            raise UserError("an override needs a reason")
        credit = _credit(points, self.part.max_points) if points.strip() else None
        if credit is None:
            self._require_readable(read_as)
        now = datetime.now(UTC)
        return [
            Override(student, self.part.label, text, reason.strip(), now, credit, read_as.strip() or None)
            for student, text in self.typed.items()
        ]

    def _require_readable(self, text: str) -> None:
        if isinstance(self.question.kind, Essay | Function):
            raise UserError("this part has no key to read it against: give it points")
        reading = self.question.kind.read(text, self.variant.lang)
        if not (reading.readable or reading.blank):
            raise UserError(f"{text!r} cannot be read either. {reading.message}")


@dataclass(frozen=True)
class FileCase:
    """A file of which it is not sure whose it is, or whether it counts."""

    fate: Fate
    reasons: tuple[str, ...]

    @property
    def id(self) -> str:
        return self.fate.key


def answer_cases(run: Run, *, settled_too: bool = False) -> list[AnswerCase]:
    """The answers that wait or could not be read, part by part, the commonest first."""
    cases: dict[str, AnswerCase] = {}
    for result in run.results.values():
        for part in result.parts:
            pending = part.waits or (part.mark.verdict == Verdict.UNREADABLE and part.max_points > 0)
            if pending or (settled_too and part.override):
                new = case_of(run, result, part)
                case = cases.setdefault(new.id, new)
                case.typed |= new.typed
                case.settled &= not pending
    return sorted(cases.values(), key=lambda case: (len(case.part.label), case.part.label, -len(case.typed)))


def case_of(run: Run, result: StudentResult, part: PartResult) -> AnswerCase:
    number = int(part.label[:-1])
    frozen = run.frozen_sheet(result.student)[number - 1]
    variant = run.plan.problem(number, frozen).variant
    question = next(asked for asked in variant.questions if asked.name == part.name)
    # The same words are the same answer only to the same question: an essay's is its variant, a number's its form.
    asked = frozen.givens if isinstance(question.kind, Essay) else (frozen.exercise, question.name, question.kind)
    text = " ".join(part.mark.typed.split())
    identity = repr((run.header.id, part.label, part.max_points, asked, text, "" if text else result.student))
    return AnswerCase(
        sha256(identity.encode()).hexdigest()[:12], variant, question, part, {result.student: part.mark.typed}
    )


def find_part(run: Run, student: str, label: str) -> tuple[StudentResult, PartResult]:
    result = run.results[run.student(student).id]
    parts = {part.label: part for part in result.parts}
    if not parts:
        raise UserError(f"no work of {student} has been marked. For work on paper, see `bayesdrill print --help`.")
    if (part := parts.get(label.strip().lower())) is None:
        raise UserError(f"this sheet has no part {label!r}.{suggest(label, parts)}")
    return result, part


def withdrawal(student: str, part: PartResult, reason: str) -> Override:
    if part.override is None:
        raise UserError(f"{part.label} of {student} has no override")
    return Override(student, part.label, part.mark.typed, reason, datetime.now(UTC))


def file_cases(run: Run) -> list[FileCase]:
    attribution = attribution_of(run)
    reasons: dict[str, list[str]] = {}
    for student, concerns in attribution.concerns.items():
        for concern in concerns:
            # A label that is given twice is settled as an answer.
            for key in () if concern.code == "conflicting_label" else concern.keys:
                reasons.setdefault(key, []).append(f"{student}: {concern.message}")
    cases = {
        fate.key: FileCase(fate, tuple(reasons.get(fate.key, [fate.note])))
        for fate in reversed(attribution.ledger)
        if fate.key in reasons or fate.outcome == "unmatched"
    }
    return list(reversed(cases.values()))


def find_file(run: Run, name: str) -> Fate:
    """A received file by the end of its path, or by the start of its hash."""
    ending = "/" + name.replace("\\", "/").strip("/")
    ledger = list(run.ledger.values())
    by_hash = re.fullmatch("[0-9a-f]{6,}", name)
    found = {it.key: it for it in ledger if f"/{it.path}".endswith(ending) or (by_hash and it.sha256.startswith(name))}
    if len(found) == 1:
        return next(iter(found.values()))
    if found:
        several = ", ".join(f"{fate.path} ({fate.sha256[:8]})" for fate in list(found.values())[:8])
        raise UserError(f"several files fit {name!r}; give more of the path, or the hash: {several}")
    raise UserError(f"no file {name!r} was received.{suggest(name, [fate.path for fate in ledger[:2000]])}")


def rule_on(run: Run, key: str, student: str, reason: str) -> None:
    """File a ruling: `student` is an id, or SET_ASIDE."""
    run.rule(key, "" if student.strip() == SET_ASIDE else run.student(student.strip()).id, reason)


def received_contents(run: Run, fates: Iterable[Fate]) -> dict[str, bytes]:
    """The stored bytes of these files, by hash."""
    wanted = {fate.sha256 for fate in fates}
    return {it.sha256: it.content for parcel in run.parcels.values() for it in parcel.files if it.sha256 in wanted}


def _credit(points: str, most: Fraction) -> Fraction:
    """Points such as "1,5" or "2/3", or a share such as "50%", as a share of the part."""
    reading = Real().read(re.sub(r"(?<=\d),(?=\d)", ".", points), "en")
    if reading.value is None or not reading.value.is_Rational:
        raise UserError(f"{points!r} is no number of points. Write 1.5, or a share such as 50%.")
    given = as_fraction(reading.value)
    credit = given if "%" in points or not given else given / (most or 1)
    if "%" not in points and given in (round(most, 2), round(most, 4)):  # the maximum as it is displayed
        return Fraction(1)
    if not 0 <= credit <= 1:
        raise UserError(f"{points} is outside 0 to {rounded(most, 2)}, which this part is worth")
    return credit
