"""Giving 0 for missing work, which is wrong where the work may yet come or is here under nobody's name."""

from collections.abc import Mapping
from datetime import datetime

from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.results import Grade
from bayesdrill.intake.terms import last_moment
from bayesdrill.rounds.reviewing import unowned_files


def missing_among(grades: Mapping[str, Grade]) -> list[str]:
    return [student for student, grade in grades.items() if grade.status == "missing"]


def with_a_running_extension(classwork: Classwork, grades: Mapping[str, Grade], now: datetime) -> list[str]:
    """Of those who have handed in nothing."""
    students = []
    for student in missing_among(grades):
        standing = classwork.standing(student)
        due = standing.due or standing.extension
        if due and due != classwork.assignment.deadline and now <= last_moment(due):
            students.append(student)
    return students


def files_that_may_be_missed(classwork: Classwork, grades: Mapping[str, Grade]) -> list[str]:
    """The paths of those that fit nobody, if anybody has handed in nothing."""
    return [line.path for line in unowned_files(classwork)] if missing_among(grades) else []
