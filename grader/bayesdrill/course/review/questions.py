"""What waits for a person, as questions about what is really in doubt."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from hashlib import sha256
from typing import Any

from bayesdrill.answers import Verdict
from bayesdrill.answers.verdicts import LEFT_BLANK, NOTHING_TYPED
from bayesdrill.authoring.variant import FrozenVariant, Question, Variant
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.numbers import NumberError, read_number, write_number
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.results import Grade, PartResult, StudentResult
from bayesdrill.course.review.rubrics import Rubric
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.amendments import credit_for
from bayesdrill.intake.attempts import hashes_of, unread_among
from bayesdrill.intake.events import Override
from bayesdrill.intake.histories import Doubt
from bayesdrill.intake.papers import SCAN_DOUBTS
from bayesdrill.intake.timeline import Sending

_REPLACED = Phrase(
    "a new answer has replaced the one that was marked ({reason})",
    "uma nova resposta substituiu a que foi corrigida ({reason})",
)
_MORE_CAME = Phrase("more has come since it was marked ({reason})", "chegou mais material após a correção ({reason})")
_NOT_SEEN = Phrase(
    "{message} Scan it, or mark this from the paper: 0 if it is blank",
    "{message} Digitalize-a, ou corrija pelo papel: 0 se estiver em branco",
)
_KEY_WAS_OUT = Phrase("its key had gone out before this was sent", "o gabarito já tinha saído quando isto foi enviado")
_OPEN_QUESTION = Phrase("an open question", "questão discursiva")
_WHICH_VALUE = Phrase("which value answers {label}?", "qual valor responde ao item {label}?")
_WHAT_IT_EARNS = Phrase("what does the work earn?", "quanto vale o trabalho?")
_UNREADABLE = Phrase("unreadable: {message}", "ilegível: {message}")
_OTHER_NUMBERS = Phrase(
    "it misses the key, and its file may be for other numbers",
    "não confere com o gabarito, e o arquivo pode ser de outros números",
)
_ONE_OF_TWO = Phrase("give either the points or how to read the answer", "dê os pontos ou a leitura da resposta")
_NO_REASON = Phrase("a decision needs a reason", "a decisão precisa de um motivo")
_NO_KEY = Phrase(
    "this part has no key to read it against: give it points", "este item não tem gabarito a comparar: dê os pontos"
)
_UNREADABLE_TOO = Phrase("{text!r} cannot be read either. {message}", "{text!r} também é ilegível. {message}")
_NO_NUMBER = Phrase(
    "{points!r} is no number of points. Write 1.5, or a share such as 50%.",
    "{points!r} não é um número de pontos. Escreva 1,5, ou uma porcentagem como 50%.",
)
_TWO_READINGS = Phrase(
    "{points} may mean {whole} of {most} points, or {quotient} of {most}. Write one of these numbers, or a percentage.",
    "{points} pode ser {whole} de {most} pontos, ou {quotient} de {most}. Escreva um dos dois, ou uma porcentagem.",
)
_OUTSIDE = Phrase(
    "{points} is outside {least} to {most}, which this is worth",
    "{points} está fora do intervalo de {least} a {most}, que é o que isto vale",
)
IS_IN_DOUBT = Phrase(
    "no work of {student} has been marked yet. First settle which counts, in `bayesdrill review`.",
    "nenhum trabalho de {student} foi corrigido ainda. Decida antes qual vale, em `bayesdrill review`.",
)
_NOTHING_MARKED = Phrase(
    "no work of {student} has been marked. For work on paper, see `bayesdrill print --help`. "
    "To give a mark all the same, name the part `all`.",
    "nenhum trabalho de {student} foi corrigido. Para provas em papel, veja `bayesdrill print --help`. "
    "Para dar uma nota mesmo assim, indique o item `all`.",
)
_NO_PART = Phrase("this sheet has no part {label!r}.", "esta lista não tem o item {label!r}.")


@dataclass(kw_only=True)
class AnswerQuestion:
    """What a part is worth, or which value answers it. Identical answers take one decision."""

    id: str
    variant: Variant
    asked: Question
    lang: Lang  # the marker's
    part: PartResult  # the first student's
    typed: dict[str, str] = field(default_factory=dict)  # by student
    waits: bool = False  # if not, it is settled, or is unreadable and holds up no grade
    lowest_credit: Fraction = Fraction(0)  # a quad's rule may take points away
    without_work: bool = False

    @property
    def why(self) -> str:
        mark, earlier, lang = self.part.mark, self.part.override, self.lang
        if earlier and earlier.answer != mark.typed:
            return _REPLACED(lang, reason=earlier.reason)
        if earlier and mark.waits:
            return _MORE_CAME(lang, reason=earlier.reason)
        if self.asked.kind.marked_by == "person" and mark.typed:
            return _OPEN_QUESTION(lang)
        if self.part.hold == "page_missing":
            return _NOT_SEEN(lang, message=mark.message)
        if self.part.hold == "key_was_out":
            return _KEY_WAS_OUT(lang)
        if self.part.crops:
            return SCAN_DOUBTS[self.part.crops[0].doubt or "written"](lang)
        if self.part.beside:
            return _WHICH_VALUE(lang, label=self.part.label) if self.can_be_read else _WHAT_IT_EARNS(lang)
        if mark.verdict == Verdict.UNREADABLE:
            return _UNREADABLE(lang, message=mark.message)
        if self.asked.kind.marked_by == "tests" or not mark.waits:
            return mark.message
        return _OTHER_NUMBERS(lang)

    @property
    def can_be_read(self) -> bool:
        """Whether there is a key to read an answer against."""
        return self.asked.kind.marked_by == "key"

    def decide(self, reason: str, now: datetime, *, points: str = "", read_as: str = "") -> list[Override]:
        """The overrides for everyone who gave this answer. Raises `UserError` when the decision makes no sense."""
        points, read_as, lang = points.strip(), read_as.strip(), self.lang
        if bool(points) == bool(read_as):
            raise UserError(_ONE_OF_TWO(lang))
        if points:
            credit = read_credit(points, self.part.max_points, lang, lowest=self.lowest_credit)
            return self._overrides(reason, now, credit=credit)
        if not self.can_be_read:
            raise UserError(_NO_KEY(lang))
        reading = self.asked.kind.read(read_as, self.variant.lang)
        if reading.readable or reading.blank:
            return self._overrides(reason, now, read_as=read_as)
        if read_as in LEFT_BLANK:
            return self._overrides(reason, now, read_as="")
        raise UserError(_UNREADABLE_TOO(lang, text=read_as, message=reading.message))

    def decide_by(self, rubric: Rubric, halves: Mapping[int, bool], reason: str, now: datetime) -> list[Override]:
        """`halves` has the number of each line that is met, and whether only half of it is."""
        ticks = rubric.ticks(halves)
        return self._overrides(reason, now, credit=credit_for(ticks), rubric=rubric.id, ticks=ticks)

    def _overrides(self, reason: str, now: datetime, **decision: Any) -> list[Override]:
        reason = required_reason(reason, self.lang)
        label, without_work = self.part.label, self.without_work
        return [
            Override(
                student=student,
                seen=self.part.files_beside,
                label=label,
                answer=text,
                reason=reason,
                at=now,
                without_work=without_work,
                **decision,
            )
            for student, text in self.typed.items()
        ]


@dataclass(frozen=True, kw_only=True)
class AttemptQuestion:
    """Which of a student's attempts counts, when one was sent, or whether to wait for one."""

    student: str
    doubts: Sequence[Doubt]
    versions: Sequence[Sequence[Sending]]  # each different attempt, with every time that it was sent

    def has(self, *codes: str) -> bool:
        return any(doubt.code in codes for doubt in self.doubts)

    @property
    def first_undated(self) -> int | None:
        """The serial of the first hand-in that lacks a time."""
        return min((it.serial for sendings in self.versions for it in sendings if it.days_late is None), default=None)


def answer_questions(run: Run, *, settled_too: bool = False) -> list[AnswerQuestion]:
    """The answers that wait or could not be read, part by part, the commonest first."""
    questions: dict[str, AnswerQuestion] = {}
    for result in run.results.values():
        for part in result.parts:
            if is_open(part) or (settled_too and part.override):
                new = question_on(run, result, part)
                question = questions.setdefault(new.id, new)
                question.typed |= new.typed
                question.waits |= part.waits
    return sorted(questions.values(), key=lambda it: (len(it.part.label), it.part.label, -len(it.typed)))


def question_on(run: Run, result: StudentResult, part: PartResult) -> AnswerQuestion:
    number = int(part.label[:-1])
    frozen = run.sheets[result.sheet][number - 1]
    variant = run.plan.problem(number, frozen).variant
    asked = next(asked for asked in variant.questions if asked.name == part.name)
    for_a_blank = asked.kind.credit(NOTHING_TYPED, asked.key, run.assignment.rules) or Fraction(0)
    return AnswerQuestion(
        id=question_id(run.header.id, result.student, part, frozen),
        variant=variant,
        asked=asked,
        lang=run.review_language,
        part=part,
        typed={result.student: part.mark.typed},
        lowest_credit=Fraction(0) if part.is_bonus else min(for_a_blank, Fraction(0)),
        without_work=not result.used,
    )


def is_open(part: PartResult) -> bool:
    """Whether a person should look at it."""
    return part.waits or (part.mark.verdict == Verdict.UNREADABLE and part.max_points > 0)


def question_id(run: str, student: str, part: PartResult, frozen: FrozenVariant) -> str:
    """Equal for the answers that take one decision."""
    asked = next(asked for asked in frozen.questions if asked.name == part.name)
    # The same words are the same answer only to the same question: an essay's is its variant, a number's its form.
    subject = frozen.givens if asked.kind.marked_by == "person" else (frozen.exercise, asked.name, asked.kind)
    text = " ".join(part.mark.typed.split())
    is_alike_for_all = text and not part.beside and (part.mark.verdict != Verdict.WRONG or part.override)
    own = "" if is_alike_for_all else student
    identity = (run, part.label, part.max_points, subject, text, own, *part.beside)
    return sha256(repr(identity).encode()).hexdigest()[:12]


def attempt_questions(classwork: Classwork, grades: Iterable[Grade]) -> Iterator[AttemptQuestion]:
    questions = (attempts_of(classwork, grade) for grade in grades if grade.concerns)
    return (question for question in questions if question.doubts)


def attempts_of(classwork: Classwork, grade: Grade) -> AttemptQuestion:
    standing = classwork.standing(grade.student)
    # These are settled file by file, or by a question about another student.
    elsewhere = ("unclear_owner", "other_paper", "blank_paper", "close_id")
    doubts = [it for it in standing.doubts if it.code not in elsewhere and it.message in grade.concerns]
    versions: dict[object, list[Sending]] = {}
    for sending in standing.sendings:
        attachments = unread_among(sending.attempt.others, classwork.terms(grade.student))
        versions.setdefault((sending.work, frozenset(hashes_of(attachments))), []).append(sending)
    return AttemptQuestion(student=grade.student, doubts=doubts, versions=list(versions.values()))


def find_part(run: Run, student: str, label: str) -> tuple[StudentResult, PartResult]:
    result = run.results[run.student(student).id]
    parts = {part.label: part for part in result.parts}
    lang = run.review_language
    if not parts and result.doubts:
        raise UserError(IS_IN_DOUBT(lang, student=student))
    if not parts:
        raise UserError(_NOTHING_MARKED(lang, student=student))
    part = parts.get(label.strip().lower())
    if part is None:
        raise UserError(_NO_PART(lang, label=label) + suggest(label, parts, lang))
    return result, part


def required_reason(reason: str, lang: Lang) -> str:
    if not reason.strip():
        raise UserError(_NO_REASON(lang))
    return reason.strip()


def read_credit(points: str, most: Fraction, lang: Lang, *, lowest: Fraction = Fraction(0)) -> Fraction:
    """Points such as "1,5" or "2/3", or a share such as "50%", as a share of `most`."""
    points = points.strip()
    numerator, _, denominator = points.removesuffix("%").partition("/")
    try:
        above, below = read_number(numerator, small=True), read_number(denominator or "1", small=True)
        given = above / below
    except (NumberError, ZeroDivisionError):
        raise UserError(_NO_NUMBER(lang, points=points)) from None
    if points.endswith("%"):
        credit = given / 100
    elif given != above and below in (most, round(most, 2), round(most, 4)):
        whole, quotient = write_number(above, lang), write_number(given, lang)
        raise UserError(_TWO_READINGS(lang, points=points, whole=whole, quotient=quotient, most=denominator.strip()))
    else:
        credit = given / (most or 1)
        for end in (lowest, Fraction(1)):
            if given and given in (round(end * most, 2), round(end * most, 4)):  # as it is displayed
                credit = end
    if not lowest <= credit <= 1:
        raise UserError(
            _OUTSIDE(lang, points=points, least=write_number(lowest * most, lang), most=write_number(most, lang))
        )
    return credit
