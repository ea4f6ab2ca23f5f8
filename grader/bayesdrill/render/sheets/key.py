"""A run's answer key, with each value as a student would type it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.parallel import in_parallel
from bayesdrill.course.changes import Changes
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Run
from bayesdrill.course.scoring import drifts_in
from bayesdrill.course.sheet import FrozenSheet, Plan

Key = dict[str, dict[str, Any]]


def keys(run: Run, ids: Sequence[str] = ()) -> Iterator[tuple[str, Key]]:
    """Each student's key by label: the kind, the answer, and what each known mistake gives."""
    students = [run.student(wanted) for wanted in ids] or list(run.students.values())
    jobs = ((student, run.frozen_sheet(student.id)) for student in students)
    return zip(
        (student.id for student in students), in_parallel(partial(_key, run.plan), jobs, len(students)), strict=True
    )


def key_text(student: str, key: Key) -> str:
    return "\n".join([student, *(f"  {label}: {part['answer']}" for label, part in key.items() if part["answer"])])


def _key(plan: Plan, job: tuple[Student, FrozenSheet]) -> Key:
    student, frozen = job
    lang = plan.assignment.language
    key: Key = {}
    for problem, stored in zip(plan.sheet(student, frozen).problems, frozen, strict=True):
        if drifts := drifts_in(student.id, problem, stored):
            raise UserError(f"{Changes(drifts)}\nRun `bayesdrill grade` to see who gains or loses, and to accept it.")
        for asked in problem.variant.questions:
            keyed = asked in problem.keyed_questions
            mistakes = problem.variant.mistakes(asked) if keyed else {}
            key[problem.label(asked)] = {
                "kind": asked.kind.name,
                "answer": asked.kind.write(asked.key, lang) if keyed else "",
                "mistakes": {name: asked.kind.write(value, lang) for name, value in mistakes.items()},
            }
    return key
