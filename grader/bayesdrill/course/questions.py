"""What waits for a person, as questions about what is really in doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from hashlib import sha256

from bayesdrill.answers import Verdict
from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.numbers import NumberError, read_number
from bayesdrill.course.classwork import Classwork
from bayesdrill.course.results import Grade, PartResult, StudentResult, rounded
from bayesdrill.course.run import Run
from bayesdrill.intake.events import Override
from bayesdrill.intake.histories import Doubt
from bayesdrill.intake.timeline import Sending


@dataclass(kw_only=True)
class AnswerQuestion:
    """What a part is worth, or which value answers it. Identical answers take one decision."""

    id: str
    variant: Variant
    asked: Question
    part: PartResult  # the first student's
    typed: dict[str, str] = field(default_factory=dict)  # by student
    settled: bool = True

    @property
    def why(self) -> str:
        mark, earlier = self.part.mark, self.part.override
        if earlier and earlier.answer != mark.typed:
            return f"a new answer has replaced the one that was marked ({earlier.reason})"
        if earlier and mark.waits:
            return f"more has come since it was marked ({earlier.reason})"
        if self.asked.kind.marked_by == "person" and mark.typed:
            return "an open question"
        if self.part.beside:
            return f"which value answers {self.part.label}?" if self.can_be_read else "what does the work earn?"
        if mark.verdict == Verdict.UNREADABLE:
            return f"unreadable: {mark.message}"
        if self.asked.kind.marked_by == "tests":
            return mark.message
        return "it misses the key, and its file may be for other numbers"

    @property
    def can_be_read(self) -> bool:
        """Whether there is a key to read an answer against."""
        return self.asked.kind.marked_by == "key"

    def decide(self, reason: str, now: datetime, *, points: str = "", read_as: str = "") -> list[Override]:
        """The overrides for everyone who gave this answer. Raises `UserError` when the decision makes no sense."""
        points, read_as, reason = points.strip(), read_as.strip(), reason.strip()
        if bool(points) == bool(read_as):
            raise UserError("give either the points or how to read the answer")
        if not reason:
            raise UserError("an override needs a reason")
        if read_as:
            self._require_readable(read_as)
        credit = _credit(points, self.part.max_points) if points else None
        return [
            Override(
                student=student,
                label=self.part.label,
                answer=text,
                credit=credit,
                read_as=read_as or None,
                reason=reason,
                at=now,
            )
            for student, text in self.typed.items()
        ]

    def _require_readable(self, text: str) -> None:
        if not self.can_be_read:
            raise UserError("this part has no key to read it against: give it points")
        reading = self.asked.kind.read(text, self.variant.lang)
        if not (reading.readable or reading.blank):
            raise UserError(f"{text!r} cannot be read either. {reading.message}")


@dataclass(frozen=True, kw_only=True)
class AttemptQuestion:
    """Which of a student's attempts counts, or when one was sent."""

    student: str
    doubts: Sequence[Doubt]
    versions: Sequence[Sequence[Sending]]  # each different attempt, with every time that it was sent

    def has(self, *codes: str) -> bool:
        return any(doubt.code in codes for doubt in self.doubts)


def answer_questions(run: Run, *, settled_too: bool = False) -> list[AnswerQuestion]:
    """The answers that wait or could not be read, part by part, the commonest first."""
    questions: dict[str, AnswerQuestion] = {}
    for result in run.results.values():
        for part in result.parts:
            is_open = part.waits or (part.mark.verdict == Verdict.UNREADABLE and part.max_points > 0)
            if is_open or (settled_too and part.override):
                new = question_on(run, result, part)
                question = questions.setdefault(new.id, new)
                question.typed |= new.typed
                question.settled &= not is_open
    return sorted(questions.values(), key=lambda it: (len(it.part.label), it.part.label, -len(it.typed)))


def question_on(run: Run, result: StudentResult, part: PartResult) -> AnswerQuestion:
    number = int(part.label[:-1])
    frozen = run.sheets[result.sheet][number - 1]
    variant = run.plan.problem(number, frozen).variant
    asked = next(asked for asked in variant.questions if asked.name == part.name)
    # The same words are the same answer only to the same question: an essay's is its variant, a number's its form.
    subject = frozen.givens if asked.kind.marked_by == "person" else (frozen.exercise, asked.name, asked.kind)
    text = " ".join(part.mark.typed.split())
    is_alike_for_all = text and not part.beside and (part.mark.verdict != Verdict.WRONG or part.override)
    own = "" if is_alike_for_all else result.student
    identity = (run.header.id, part.label, part.max_points, subject, text, own, *part.beside)
    return AnswerQuestion(
        id=sha256(repr(identity).encode()).hexdigest()[:12],
        variant=variant,
        asked=asked,
        part=part,
        typed={result.student: part.mark.typed},
    )


def attempt_questions(classwork: Classwork, grades: Sequence[Grade]) -> Iterator[AttemptQuestion]:
    for grade in grades:
        standing = classwork.standing(grade.student)
        # A file of unclear owner is asked about as a file.
        doubts = [it for it in standing.doubts if it.code != "unclear_owner" and it.message in grade.concerns]
        if doubts:
            versions: dict[object, list[Sending]] = {}
            for sending in standing.sendings:
                versions.setdefault(sending.work, []).append(sending)
            yield AttemptQuestion(student=grade.student, doubts=doubts, versions=list(versions.values()))


def find_part(run: Run, student: str, label: str) -> tuple[StudentResult, PartResult]:
    result = run.results[run.student(student).id]
    parts = {part.label: part for part in result.parts}
    if not parts and result.concerns:
        raise UserError(f"no work of {student} has been marked yet: {result.concerns[0]}. See `bayesdrill review`.")
    if not parts:
        raise UserError(f"no work of {student} has been marked. For work on paper, see `bayesdrill print --help`.")
    part = parts.get(label.strip().lower())
    if part is None:
        raise UserError(f"this sheet has no part {label!r}.{suggest(label, parts)}")
    return result, part


def _credit(points: str, most: Fraction) -> Fraction:
    """Points such as "1,5" or "2/3", or a share such as "50%", as a share of the part."""
    numerator, _, denominator = points.removesuffix("%").partition("/")
    try:
        given = read_number(numerator, small=True) / read_number(denominator or "1", small=True)
    except (NumberError, ZeroDivisionError):
        raise UserError(f"{points!r} is no number of points. Write 1.5, or a share such as 50%.") from None
    if points.endswith("%"):
        credit = given / 100
    elif given and given in (round(most, 2), round(most, 4)):  # the maximum as it is displayed
        credit = Fraction(1)
    else:
        credit = given / (most or 1)
    if not 0 <= credit <= 1:
        raise UserError(f"{points} is outside 0 to {rounded(most, 2)}, which this part is worth")
    return credit
