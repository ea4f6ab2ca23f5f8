"""Marking the students whose work, decisions or sheet have changed, and only those."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from bayesdrill.basics.notebooks import is_notebook
from bayesdrill.basics.parallel import Progress, in_parallel
from bayesdrill.course.grades.case import Case, Job
from bayesdrill.course.grades.classwork import Classwork, IssuedClass
from bayesdrill.course.grades.drift import Drift
from bayesdrill.course.grades.programs import ClassPrograms
from bayesdrill.course.grades.sandboxing import Sandboxing
from bayesdrill.course.grades.scoring import is_only_reweighed, reweighed, score
from bayesdrill.course.grades.shared_keys import SharedKeys
from bayesdrill.course.grades.unread import own_comments
from bayesdrill.course.results import Grade, StudentResult
from bayesdrill.course.sheet import FrozenSheet, Plan
from bayesdrill.course.storage.fingerprints import fingerprint, marking_fingerprint
from bayesdrill.course.storage.store import decoder, encode
from bayesdrill.intake.contents import text_of


@dataclass(frozen=True, kw_only=True)
class Marked:
    grade: Grade
    encoded: bytes  # the whole result, as the run stores it
    drifts: list[Drift]


class ClassMarker:
    def __init__(self, issued: IssuedClass, plan: Plan, sandboxing: Sandboxing, progress: Progress) -> None:
        self._issued = issued
        self._plan = plan
        self._sandboxing = sandboxing
        self._progress = progress
        self.grounds = marking_fingerprint(issued.run, plan)

    def mark(self, classwork: Classwork, students: Sequence[str], before: Mapping[str, Grade]) -> dict[str, Marked]:
        """The results of those students whose grade in `before` was worked out from anything else."""
        cases, shared_keys = {}, SharedKeys(classwork)
        for student in students:
            case = self._case(classwork, student, shared_keys)
            inputs = self._inputs(case)
            if student not in before or before[student].inputs != inputs:
                cases[inputs] = case

        programs = ClassPrograms(self._issued, self._plan)
        programs.mark(list(cases.values()), self._sandboxing, self._progress)
        jobs = self._jobs(cases, programs, before)
        marked = in_parallel(partial(_mark, self._plan), jobs, len(cases), per_worker=self._plan.sheets_per_worker)
        return {each.grade.student: each for each in self._progress(marked, len(cases), "Marking")}

    def mark_news(self, earlier: Classwork, later: Classwork, before: Mapping[str, Grade]) -> dict[str, Marked]:
        """As `mark`, for those whose histories have changed. A rubric's new weights need no answer judged again."""
        marked, others = {}, []
        keys_earlier, keys_later = SharedKeys(earlier), SharedKeys(later)
        for student in later.changed_since(earlier):
            old, new = self._case(earlier, student, keys_earlier), self._case(later, student, keys_later)
            if is_only_reweighed(old, new) and before[student].inputs == self._inputs(old):
                result = reweighed(self._plan, self._issued.run.results[student], new)
                marked[student] = _as_stored(replace(result, inputs=self._inputs(new)), drifts=[])
            else:
                others.append(student)
        return marked | self.mark(later, others, before)

    def _inputs(self, case: Case) -> str:
        sheets = [self._issued.encoded_sheets[name] for name in (case.sheet, *case.sheets)]
        return fingerprint(self.grounds, case, sheets)

    def _case(self, classwork: Classwork, student: str, shared_keys: SharedKeys) -> Case:
        standing = classwork.standing(student)
        return Case(
            student=student,
            edition=standing.edition,
            sheet=self._issued.sheet_for(student),
            contenders=standing.contenders,
            sheets=tuple(self._issued.sheet_for(student, contender.attempt) for contender in standing.contenders),
            given_away=tuple(shared_keys.known_before(student, it.attempt) for it in standing.contenders),
            doubts=standing.doubts,
            unread=standing.unread,
            overrides=standing.overrides,
            is_excused=standing.excuse is not None,
            due=standing.due if any(contender.days_late for contender in standing.contenders) else None,
        )

    def _jobs(
        self, cases: Mapping[str, Case], programs: ClassPrograms, before: Mapping[str, Grade]
    ) -> Iterator[tuple[Job, str, Fraction | None]]:
        for inputs, case in cases.items():
            encoded = self._issued.encoded_sheets
            job = Job(
                case=case,
                sheets={name: decoder(FrozenSheet).decode(encoded[name]) for name in {case.sheet, *case.sheets}},
                program_marks=programs.marks_of(case),
                comments=self._comments(case),
            )
            yield job, inputs if programs.are_lasting(case) else "", _last_final(before.get(case.student))

    def _comments(self, case: Case) -> dict[str, list[str]]:
        """They can matter only in a file that leaves a part blank."""
        handout = self._issued.handouts.get(case.student)
        comments = {}
        for contender, sheet in zip(case.contenders, case.sheets, strict=True):
            if (
                not handout
                or contender.attempt.is_on_paper
                or not handout.comments
                or self._issued.asked_by(sheet).labels <= contender.attempt.answers.keys()
            ):
                continue
            for file in contender.attempt.answer_files:
                if is_notebook(file.file.name):
                    continue  # what else it holds is known from its cells
                text = text_of(file.file, self._issued.run.files.get(file.sha256) or b"")
                comments[file.sha256] = own_comments(text or "", handout.comments)
        return comments


def _last_final(grade: Grade | None) -> Fraction | None:
    if grade is None:
        return None
    return grade.score if grade.status == "graded" else grade.last_final


def _mark(plan: Plan, task: tuple[Job, str, Fraction | None]) -> Marked:
    job, inputs, last_final = task
    result, drifts = score(plan, job)
    result = replace(
        result,
        inputs="" if result.status == "error" else inputs,
        last_final=None if result.status == "graded" else last_final,
    )
    return _as_stored(result, drifts)


def _as_stored(result: StudentResult, drifts: list[Drift]) -> Marked:
    encoded = encode(result)
    return Marked(grade=decoder(Grade).decode(encoded), encoded=encoded, drifts=drifts)
