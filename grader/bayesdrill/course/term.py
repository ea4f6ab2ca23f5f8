"""The term: each student's runs, weighted by groups. Nothing of it is stored."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.language import fold
from bayesdrill.course.assignment import exactly
from bayesdrill.course.results import Grade, Status
from bayesdrill.course.term_file import Course, Group
from bayesdrill.intake.students import Student

WEAK = 0.6  # a topic is weak below this share of its points


class Points(NamedTuple):
    earned: float
    most: float


@dataclass(frozen=True, kw_only=True)
class RunGrades:
    """What the term needs of one run. Each mapping is by the id on that run's roster."""

    name: str  # as course.toml has it
    students: Mapping[str, Student]
    grades: Mapping[str, Grade]
    topics: Mapping[str, Mapping[str, Points]]  # of those whose grade is final


@dataclass(frozen=True, kw_only=True)
class RunShare:
    run: str
    grade: Grade | None  # None for a student who is not on its roster
    share: Fraction | None  # None when they were excused
    is_dropped: bool = False

    @property
    def waits(self) -> bool:
        return self.grade is not None and self.grade.status in ("needs_review", "error")


@dataclass(frozen=True, kw_only=True)
class GroupShare:
    group: Group
    runs: Sequence[RunShare]
    share: Fraction | None  # None when they were excused from all of it


@dataclass(frozen=True, kw_only=True)
class StudentTerm:
    student: Student
    grade: Grade
    groups: Sequence[GroupShare]
    weak_topics: Mapping[str, float]  # each with their share of it over the term, the weakest first
    may_also_be: Sequence[str]  # other ids that may be this student's

    @property
    def runs(self) -> list[RunShare]:
        return [run for group in self.groups for run in group.runs]


@dataclass(frozen=True, kw_only=True)
class Term:
    course: Course
    runs: Sequence[RunGrades]  # in the order of time
    students: Sequence[StudentTerm]


def close_term(course: Course, runs: Sequence[RunGrades]) -> Term:
    """`runs` are in the order of time."""
    own_ids = _ids_by_run(course, runs)
    by_name = {run.name: run for run in runs}
    students = {
        student: _as_one(student, [by_name[run].students[it] for run, it in ids.items()])
        for student, ids in own_ids.items()
    }
    doubles = _possible_doubles(students, own_ids, len(runs), settled=course.ids.keys())
    terms = []
    for student, ids in own_ids.items():
        grades = {run: by_name[run].grades[own] for run, own in ids.items()}
        groups = [_group_share(group, grades) for group in course.groups]
        terms.append(
            StudentTerm(
                student=students[student],
                grade=_grade(course, student, groups, is_in_doubt=student in doubles),
                groups=groups,
                weak_topics=weak_topics([by_name[run].topics.get(own, {}) for run, own in ids.items()]),
                may_also_be=doubles.get(student, []),
            )
        )
    return Term(course=course, runs=runs, students=terms)


def weak_topics(by_run: Sequence[Mapping[str, Points]]) -> dict[str, float]:
    """A topic stays weak if it is so over the term, and still was the last time that it was asked."""
    weak = {}
    for topic in dict.fromkeys(topic for topics in by_run for topic in topics):
        asked = [topics[topic] for topics in by_run if topic in topics]
        if share_of(asked) < WEAK and share_of(asked[-1:]) < WEAK:
            weak[topic] = share_of(asked)
    return dict(sorted(weak.items(), key=lambda pair: pair[1]))


def share_of(points: Sequence[Points]) -> float:
    return max(sum(each.earned for each in points), 0) / sum(each.most for each in points)


def _ids_by_run(course: Course, runs: Sequence[RunGrades]) -> dict[str, dict[str, str]]:
    """For each student, their id in each run whose roster has them."""
    known = {student for run in runs for student in run.students}
    for old in course.ids.keys() - known:
        raise UserError(f"ids names {old!r}, who is on no roster.{suggest(old, known)}")
    ids: dict[str, dict[str, str]] = {}
    for run in runs:
        for own in run.students:
            theirs = ids.setdefault(course.ids.get(own, own), {})
            if theirs.setdefault(run.name, own) != own:
                raise UserError(f"ids makes one student of {theirs[run.name]!r} and {own!r}, but {run.name} has both")
    return ids


def _as_one(student_id: str, records: Sequence[Student]) -> Student:
    """Each fact from the latest roster that has it."""
    student = Student(id=student_id)
    for record in records:
        name, email, lms_id = (
            record.name or student.name,
            record.email or student.email,
            record.lms_id or student.lms_id,
        )
        student = replace(student, name=name, email=email, lms_id=lms_id)
    return student


def _possible_doubles(
    students: Mapping[str, Student], ids: Mapping[str, Mapping[str, str]], runs: int, settled: Iterable[str]
) -> dict[str, list[str]]:
    """Ids that no roster has together, and that nothing shows to be two people. Each would lack the other's runs."""
    its_own = set(settled)
    partial = [student for student in students.values() if len(ids[student.id]) < runs and student.id not in its_own]
    signs = {student.id: _signs(student) for student in partial}
    doubles: dict[str, list[str]] = {}
    for one, other in combinations(signs, 2):
        if ids[one].keys().isdisjoint(ids[other]) and _may_be_one(signs[one], signs[other]):
            doubles.setdefault(one, []).append(other)
            doubles.setdefault(other, []).append(one)
    return doubles


class _Signs(NamedTuple):
    facts: frozenset[str]
    name: frozenset[str]  # its words


def _signs(student: Student) -> _Signs:
    bare_id = re.sub(r"[\W_]", "", fold(student.id)).lstrip("0")
    facts = frozenset(filter(None, (bare_id, fold(student.id), fold(student.email), student.lms_id)))
    return _Signs(facts=facts, name=frozenset(re.findall(r"\w\w+", fold(student.name))))


def _may_be_one(one: _Signs, other: _Signs) -> bool:
    """A name may have lost a word or gained one, and with no name nothing tells two students apart."""
    return bool(one.facts & other.facts) or one.name <= other.name or other.name <= one.name


def _group_share(group: Group, grades: Mapping[str, Grade]) -> GroupShare:
    shares = {run: _share(grades.get(run)) for run in group.runs}
    counting = {run: share for run, share in shares.items() if share is not None}
    lowest_first = sorted(counting, key=counting.__getitem__)
    dropped = lowest_first[: min(group.drop_lowest, len(counting) - 1)]  # one always stays
    kept = [share for run, share in counting.items() if run not in dropped]
    return GroupShare(
        group=group,
        runs=[RunShare(run=run, grade=grades.get(run), share=shares[run], is_dropped=run in dropped) for run in shares],
        share=sum(kept, Fraction(0)) / len(kept) if kept else None,
    )


def _share(grade: Grade | None) -> Fraction | None:
    """What waits counts with its points so far."""
    if grade and grade.status == "excused":
        return None
    return grade.score / grade.max_score if grade and grade.score else Fraction(0)


def _grade(course: Course, student: str, groups: Sequence[GroupShare], *, is_in_doubt: bool) -> Grade:
    out_of = exactly(float(course.out_of))
    weighted = [(exactly(it.group.weight), it.share) for it in groups if it.share is not None and it.group.weight]
    if not weighted:
        return Grade(student=student, status="excused", max_score=out_of)
    mean = sum(weight * share for weight, share in weighted) / sum(weight for weight, _ in weighted)
    waits = any(run.waits for group in groups if group.group.weight for run in group.runs)
    status: Status = "needs_review" if waits or is_in_doubt else "graded"
    return Grade(student=student, status=status, max_score=out_of, score=min(Fraction(mean), Fraction(1)) * out_of)
