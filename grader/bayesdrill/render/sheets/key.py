"""A run's answer key, with each value as a student would type it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from bayesdrill.basics.parallel import in_parallel
from bayesdrill.course.grades.changes import as_issued
from bayesdrill.course.sheet import FrozenSheet, Plan
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.students import Student

Key = dict[str, dict[str, Any]]


def keys(run: Run, ids: Sequence[str] = ()) -> Iterator[tuple[str, Key]]:
    """Each student's key by label: the kind, the answer, and what each known mistake gives."""
    students = [run.student(wanted) for wanted in ids] or list(run.students.values())
    jobs = ((student, run.own_sheet(run.seats.get(student.id) or student.id)[0]) for student in students)
    found = in_parallel(partial(_key, run.plan), jobs, len(students))
    return zip((student.id for student in students), found, strict=True)


def key_text(student: str, key: Key) -> str:
    return "\n".join([student, *(f"  {label}: {part['answer']}" for label, part in key.items() if part["answer"])])


def _key(plan: Plan, job: tuple[Student, FrozenSheet]) -> Key:
    student, frozen = job
    lang = plan.assignment.language
    key: Key = {}
    for problem in as_issued(plan.sheet(student, frozen), frozen).problems:
        for asked in problem.variant.questions:
            keyed = asked.kind.marked_by == "key"
            mistakes = problem.variant.mistakes(asked) if keyed else {}
            key[problem.label(asked)] = {
                "kind": asked.kind.name,
                "answer": asked.kind.write(asked.key, lang) if keyed else "",
                "mistakes": {name: asked.kind.write(value, lang) for name, value in mistakes.items()},
            }
    return key
