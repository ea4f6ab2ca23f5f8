"""One student's result, from their attempts, the instructor's decisions and the late policy."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from bayesdrill.answers import Verdict
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.listing import listed
from bayesdrill.course.assignment import letter, names_part
from bayesdrill.course.grades.case import Case, Job, ProgramMarks
from bayesdrill.course.grades.drift import Drift, drifts_in
from bayesdrill.course.grades.unread import Sighting, UnreadWork
from bayesdrill.course.policy import penalty
from bayesdrill.course.results import ExerciseResult, Grade, Hold, PartResult, StudentResult
from bayesdrill.course.sheet import FrozenSheet, Plan, Problem, most_points, points_by_label
from bayesdrill.intake.attempts import Attempt, hashes_of
from bayesdrill.intake.events import Override
from bayesdrill.intake.histories import Doubt
from bayesdrill.intake.weighing import Contender
from bayesdrill.marking.marker import Mark, SheetMarker

_MOST_NAMED = 5
_ANSWERED_IN_PLACE = ("written", "corrected", "several_marks")
_GIVEN_AWAY = Phrase(
    "The answer to this part had already gone out in feedback when this was handed in.",
    "O gabarito deste item já tinha saído em uma correção quando ele foi entregue.",
)
_NOT_SCANNED = Phrase(
    "Page {pages} of the answer sheet has not been scanned.",
    "Falta digitalizar a página {pages} da folha de respostas.",
)
_GIVEN = Phrase("Everyone gets the points of this part.", "Todos recebem os pontos deste item.")


def score(plan: Plan, job: Job) -> tuple[StudentResult, list[Drift]]:
    if _is_marked_without_work(job.case):
        job = _with_a_blank_attempt(job)
    case = job.case
    if case.is_excused or not case.contenders:
        return _unmarked(plan, job), []
    markings = [_Marking(plan, job, place) for place in range(len(case.contenders))]
    typed = {(label, mark.typed) for marking in markings for label, mark in marking.marks.items()}
    outcomes = [marking.outcome(typed) for marking in markings]
    # Rule 3. An attempt with parts still to be marked is taken at its best, so it is marked before it can lose.
    best = max(outcomes, key=lambda outcome: outcome.at_best)
    drifts = dict.fromkeys(drift for marking in markings for drift in marking.drifts)
    return best.result, list(drifts)


def blank_result(plan: Plan, grade: Grade, sheet: FrozenSheet) -> StudentResult:
    """What a student would have if they had handed in their sheet with nothing on it."""
    case = Case(
        student=grade.student,
        edition=grade.edition,
        sheet=grade.sheet,
        contenders=(),
        sheets=(),
        doubts=(),
        unread=(),
        overrides=(),
    )
    job = Job(case=case, sheets={grade.sheet: sheet}, program_marks=[], comments={})
    return score(plan, _with_a_blank_attempt(job))[0]


def is_only_reweighed(earlier: Case, later: Case) -> bool:
    """Whether nothing has changed but what ticks are worth. Between several attempts, that might choose another."""

    def unweighed(case: Case) -> Case:
        decisions = (replace(it, credit=Fraction(0), ticks=()) if it.ticks else it for it in case.overrides)
        return replace(case, overrides=tuple(decisions))

    has_one_attempt = len(later.contenders) == 1 and not later.is_excused
    return has_one_attempt and earlier != later and unweighed(earlier) == unweighed(later)


def reweighed(plan: Plan, result: StudentResult, case: Case) -> StudentResult:
    """What `score` gives for a case that is only reweighed, from the earlier result and with no answer judged again."""
    by_ticks = {decision.serial: decision for decision in case.overrides if decision.ticks}

    def weighed(part: PartResult) -> PartResult:
        decision = by_ticks.get(part.override.serial) if part.override else None
        if decision is None or decision.credit is None:
            return part
        mark = _with_credit(part.overruled, decision.credit) if part.overruled else part.mark
        return replace(part, mark=mark, override=decision)

    exercises = tuple(replace(exercise, parts=tuple(map(weighed, exercise.parts))) for exercise in result.exercises)
    points = sum((exercise.points for exercise in exercises), Fraction(0))
    return _with_score(replace(result, exercises=exercises), points, plan)


def _with_score(result: StudentResult, points: Fraction, plan: Plan) -> StudentResult:
    """A total never falls below 0, and lateness takes its share of the rest."""
    earned = max(points, Fraction(0))
    lost = penalty(plan.assignment, result.days_late) or Fraction(0)
    return replace(result, score=earned * (1 - lost), penalty=earned * lost)


def _with_a_blank_attempt(job: Job) -> Job:
    case = replace(job.case, contenders=(Contender(attempt=Attempt()),), sheets=(job.case.sheet,))
    return replace(job, case=case, program_marks=[{}])


def _is_marked_without_work(case: Case) -> bool:
    """As for an exam that was taken orally."""
    if case.contenders or case.doubts:
        return False
    return any(decisions[-1].without_work for decisions in _standing_decisions(case.overrides).values())


def _unmarked(plan: Plan, job: Job) -> StudentResult:
    case = job.case
    doubts = () if case.is_excused else case.doubts
    return StudentResult(
        student=case.student,
        status="excused" if case.is_excused else "needs_review" if doubts else "missing",
        max_score=most_points(plan.assignment, job.sheets[case.sheet]),
        score=Fraction(0) if doubts else None,
        concerns=tuple(doubt.message for doubt in doubts),
        doubts=doubts,
        sheet=case.sheet,
        edition=case.edition,
        to_see=tuple(digest for doubt in doubts for digest in doubt.files),
    )


@dataclass(frozen=True, kw_only=True)
class _Outcome:
    result: StudentResult
    at_best: Fraction


class _Marking:
    """One attempt against its sheet."""

    def __init__(self, plan: Plan, job: Job, place: int) -> None:
        self._plan = plan
        self._case = job.case
        self._contender = job.case.contenders[place]
        self._attempt = self._contender.attempt
        self._answers = self._attempt.answers
        self._sheet_name = job.case.sheets[place]
        self._sheet = job.sheets[self._sheet_name]
        self._points = points_by_label(plan.assignment, self._sheet)
        self._given_away = job.case.given_away[place] if job.case.given_away else ()
        too_late = set(self._contender.too_late)
        unread = [file for file in job.case.unread if file.sha256 not in too_late]
        self._unread = UnreadWork(self._attempt, unread, self._points, job.comments)
        self._decisions = _standing_decisions([it for it in job.case.overrides if too_late.isdisjoint(it.seen)])

        self.marks: dict[str, Mark] = {}  # by label, before any points that a person gave
        self.drifts: list[Drift] = []
        self._beside: dict[str, list[Sighting]] = {}
        self._errors: list[str] = []
        self._mark(job.program_marks[place])

    def outcome(self, typed_in_any: set[tuple[str, str]]) -> _Outcome:
        """`typed_in_any` has the labels and answers of all of this student's contenders."""
        exercises = []
        for number, frozen in enumerate(self._sheet, 1):
            slot, parts = self._plan.assignment.slots[number - 1], []
            for place, asked in enumerate(frozen.questions):
                part = self._part(f"{number}{letter(place)}", asked.name, typed_in_any)
                if names_part(slot.full_credit, place, asked.name):
                    part = _given(part, _GIVEN(self._plan.assignment.language))
                if names_part(slot.bonus, place, asked.name):
                    part = _as_bonus(part)
                parts.append(part)
            exercises.append(ExerciseResult(number=number, exercise=frozen.exercise, parts=tuple(parts)))
        return self._total(tuple(exercises))

    def _mark(self, program_marks: ProgramMarks) -> None:
        marker = SheetMarker(self._plan.assignment.rules)
        problems = []
        for number, frozen in enumerate(self._sheet, 1):
            with self._containing_faults(number):
                problem = self._plan.problem(number, frozen)
                self.drifts += drifts_in(self._case.student, problem, frozen)
                self._add_answers(marker, problem, program_marks.get(number, {}))
                problems.append(problem)
        for problem in problems:
            with self._containing_faults(problem.number):
                marks = marker.marks(problem.number)
                for part, typed in self._typed(problem).items():  # not what a person had it read as
                    marks[part] = replace(marks[part], typed=typed)
                marks |= program_marks.get(problem.number, {})
                self.marks |= {problem.label(asked): marks[asked.letter] for asked in problem.variant.questions}

    @contextmanager
    def _containing_faults(self, number: int) -> Iterator[None]:
        """A fault of ours in one exercise is no zero, and stops nobody else."""
        try:
            yield
        except Exception as error:
            self._errors.append(f"exercise {number}: {error or type(error).__name__}")
            for place in range(len(self._sheet[number - 1].questions)):
                label = f"{number}{letter(place)}"
                self.marks[label] = Mark(verdict=Verdict.ERROR, credit=Fraction(0), typed=self._answers.get(label, ""))

    def _typed(self, problem: Problem) -> dict[str, str]:
        return {asked.letter: self._answers.get(problem.label(asked), "") for asked in problem.typed_questions}

    def _add_answers(self, marker: SheetMarker, problem: Problem, program_marks: Mapping[str, Mark]) -> None:
        """Give the marker an exercise's answers, each as a person has decided that it is to be read."""
        typed = self._typed(problem)
        verdicts = marker.add(problem.number, problem.variant, typed)
        read_as = {}
        for asked in problem.variant.questions:
            label, ran = problem.label(asked), program_marks.get(asked.letter)
            self._beside[label] = self._unread.beside(label, asked.kind, ran.verdict if ran else verdicts[asked.letter])
            decision = self._decision_on(label, ran.typed if ran else typed.get(asked.letter, ""))
            if decision and decision.read_as is not None:
                read_as[asked.letter] = decision.read_as
        if read_as:
            marker.add(problem.number, problem.variant, typed | read_as)

    def _decision_on(self, label: str, typed: str) -> Override | None:
        """A decision holds for the answer that it was made on, and for what then stood beside it."""
        sightings = self._beside.get(label, ())
        in_its_box = [sighting for sighting in sightings if sighting.unread.doubt in _ANSWERED_IN_PLACE]
        crops = [sighting for sighting in sightings if sighting.unread.crop]
        for decision in reversed(self._decisions.get(label, ())):
            if decision.answer == typed and decision.without_work == (not self._attempt.files):
                # An answer that was read in its own box rests on that ink alone, whatever sheet turns up later.
                grounds = crops if decision.read_as is not None and in_its_box else sightings
                return decision if all(decision.serial > sighting.since for sighting in grounds) else None
        return None

    def _part(self, label: str, name: str, typed_in_any: set[tuple[str, str]]) -> PartResult:
        mark, sightings = self.marks[label], self._beside.get(label, [])
        decision = self._decision_on(label, mark.typed)
        last = self._decisions[label][-1] if label in self._decisions else None
        overruled = hold = None
        if decision and decision.credit is not None:
            overruled, mark = mark, _with_credit(mark, decision.credit)
        elif not decision:
            # One made on an answer that has since been replaced is neither applied nor forgotten.
            is_outdated = last and (last.answer == mark.typed or (label, last.answer) not in typed_in_any)
            decision = last if is_outdated else None
            hold = self._hold(label, mark)
            mark = self._undecided(label, mark, hold, is_outdated=bool(is_outdated))
        beside = tuple(sighting.unread for sighting in sightings)
        return PartResult(
            label=label,
            name=name,
            mark=mark,
            max_points=self._points[label],
            override=decision,
            overruled=overruled,
            beside=beside,
            hold=hold,
        )

    def _hold(self, label: str, mark: Mark) -> Hold | None:
        if self._missing_pages_with(label):
            return "page_missing"
        return "key_was_out" if label in self._given_away and mark.credit > 0 else None

    def _undecided(self, label: str, mark: Mark, hold: Hold | None, *, is_outdated: bool) -> Mark:
        """The grader's own mark, which waits wherever a person should see it first."""
        sightings = self._beside.get(label)
        if mark.verdict == Verdict.ERROR:
            return mark
        if hold == "page_missing":
            pages = ", ".join(map(str, self._missing_pages_with(label)))
            message = _NOT_SCANNED(self._plan.assignment.language, pages=pages)
            return Mark(verdict=Verdict.NEEDS_REVIEW, credit=Fraction(0), typed=mark.typed, waits=True, message=message)
        if label in self._attempt.rivals or (sightings and mark.verdict == Verdict.BLANK):
            return Mark(verdict=Verdict.NEEDS_REVIEW, credit=Fraction(0), typed=mark.typed, waits=True)
        if hold == "key_was_out":
            return replace(mark, waits=True, message=_GIVEN_AWAY(self._plan.assignment.language))
        if sightings or is_outdated or self._may_answer_other_numbers(mark):
            return replace(mark, waits=True)
        return mark

    def _missing_pages_with(self, label: str) -> tuple[int, ...]:
        """Those on which a part may stand that was neither scanned nor typed in."""
        paper = self._attempt.paper
        if paper is None or label in paper.answers or label in self._attempt.typed_in:
            return ()
        return paper.missing

    def _may_answer_other_numbers(self, mark: Mark) -> bool:
        """A file for another run may be counted, but only its right answers show that it is for this sheet."""
        return not self._attempt.fits_the_sheet and mark.verdict not in (Verdict.RIGHT, Verdict.BLANK)

    def _total(self, exercises: tuple[ExerciseResult, ...]) -> _Outcome:
        parts = [part for exercise in exercises for part in exercise.parts if part.max_points]
        faults = [part for part in parts if part.mark.verdict == Verdict.ERROR]
        waiting = [part for part in parts if part.waits]
        points = sum((part.points for part in parts), Fraction(0))
        still_open = sum((part.max_points - part.points for part in (*waiting, *faults)), Fraction(0))

        result = _with_score(self._result(exercises, waiting, list(self._doubts(parts))), points, self._plan)
        at_best = _with_score(result, points + still_open, self._plan).score or Fraction(0)
        if faults:
            errors = self._errors or [f"part {part.label}: {part.mark.message}" for part in faults]
            result = replace(result, status="error", score=None, errors=tuple(errors))
        return _Outcome(result=result, at_best=at_best)

    def _result(
        self, exercises: tuple[ExerciseResult, ...], waiting: list[PartResult], doubts: list[Doubt]
    ) -> StudentResult:
        """All but the score."""
        attempt = self._attempt
        concerns = [doubt.message for doubt in doubts]
        concerns += _where_answers_may_be(waiting)
        concerns += self._known(waiting)
        return StudentResult(
            student=self._case.student,
            status="needs_review" if doubts or waiting else "graded",
            max_score=most_points(self._plan.assignment, self._sheet),
            exercises=exercises,
            pages=tuple((file.sha256, file.file.page) for file in attempt.answer_files if file.file.page),
            days_late=self._contender.days_late,
            sent=self._contender.sent,
            due=self._case.due,
            concerns=tuple(concerns),
            doubts=tuple(doubts),
            waiting=tuple(part.label for part in waiting),
            sheet=self._sheet_name,
            edition=self._case.edition if attempt.is_on_paper and not attempt.paper else attempt.edition,
            used=hashes_of((*attempt.answer_files, *attempt.programs) or attempt.files),
            to_see=_files_to_see(doubts, waiting),
        )

    def _known(self, waiting: list[PartResult]) -> Iterator[str]:
        if labels := [part.label for part in waiting if part.hold == "key_was_out"]:
            yield f"the keys of {listed(labels, _MOST_NAMED)} had gone out before this was sent"

    def _doubts(self, parts: list[PartResult]) -> Iterator[Doubt]:
        undecided = [part.label for part in parts if part.override is None and not part.is_given]
        shown = {unread.sha256 for part in parts for unread in part.beside}
        shown.update(digest for decision in self._case.overrides for digest in decision.seen)
        for doubt in self._case.doubts:
            # A person who marks the parts sees what these doubts are about.
            is_marked_by_hand = doubt.code in ("nothing_filled_in", "blank_paper") and not undecided
            is_shown = doubt.code == "came_later" and shown.issuperset(doubt.files)
            if not is_marked_by_hand and not is_shown:
                yield doubt
        days = self._contender.days_late
        if penalty(self._plan.assignment, days) is None:
            message = f"{days} day(s) late: set late_penalty (0 is allowed) or give an extension"
            yield Doubt(code="no_late_policy", message=message)
        yield from self._gaps_on_paper(undecided)

    def _gaps_on_paper(self, undecided: list[str]) -> Iterator[Doubt]:
        """Parts that were neither scanned nor typed in, and so are not known to be blank."""
        if paper := self._attempt.paper:
            if any(map(self._missing_pages_with, undecided)):
                pages = " and ".join(map(str, paper.missing))
                yield Doubt(code="page_missing", message=f"page {pages} of the answer sheet has not been scanned")
            return
        for file in self._attempt.answer_files:
            transcript = file.contents.transcript
            missing = [label for label in undecided if transcript and label not in transcript.answers]
            if missing:
                message = f"the workbook has no answer or mark for {', '.join(missing)}: type - for a blank part"
                yield Doubt(code="paper_incomplete", message=message)


def _files_to_see(doubts: list[Doubt], waiting: list[PartResult]) -> tuple[str, ...]:
    in_doubt = [digest for doubt in doubts for digest in doubt.files]
    beside = [unread.sha256 for part in waiting for unread in part.beside if unread.sha256]
    return tuple(dict.fromkeys(in_doubt + beside))


def _standing_decisions(overrides: Sequence[Override]) -> dict[str, list[Override]]:
    """By label: those since the last withdrawal. Each attempt's answer may have its own."""
    standing: dict[str, list[Override]] = {}
    for decision in overrides:
        if decision.is_withdrawal:
            standing.pop(decision.label, None)
        else:
            standing.setdefault(decision.label, []).append(decision)
    return standing


def _with_credit(mark: Mark, credit: Fraction) -> Mark:
    verdict = Verdict.RIGHT if credit == 1 else Verdict.PARTIAL if credit > 0 else Verdict.WRONG
    mistakes = mark.mistakes if credit < 1 else ()
    return replace(mark, verdict=verdict, credit=credit, waits=False, message="", mistakes=mistakes, entries=())


def _given(part: PartResult, note: str) -> PartResult:
    mark = replace(_with_credit(part.mark, Fraction(1)), message=note, follows=(), missed=())
    return replace(part, mark=mark, override=None, overruled=None, beside=(), hold=None, is_given=True)


def _as_bonus(part: PartResult) -> PartResult:
    """Leaving it blank costs nothing, even if it is a quad."""
    return replace(part, mark=replace(part.mark, credit=max(part.mark.credit, Fraction(0))), is_bonus=True)


def _where_answers_may_be(waiting: list[PartResult]) -> Iterator[str]:
    """A sentence for each group of parts that have the same things beside them."""
    groups: dict[str, list[str]] = {}
    for part in waiting:
        if elsewhere := [unread for unread in part.beside if not unread.crop]:
            places = [unread.text if unread.sha256 else f"the line {unread.text[:60]!r}" for unread in elsewhere]
            groups.setdefault(listed(places, _MOST_NAMED), []).append(part.label)
    for where, labels in groups.items():
        yield f"what answers {listed(labels, _MOST_NAMED)}? Perhaps this: {where}"
