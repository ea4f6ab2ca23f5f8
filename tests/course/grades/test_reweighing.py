"""A rubric's new weights are applied without judging any answer again. Marking from scratch is the oracle."""

from datetime import UTC, datetime
from fractions import Fraction
from random import Random

import pytest
from msgspec.structs import replace

from bayesdrill.basics.parallel import silently
from bayesdrill.course.grades.class_marking import ClassMarker
from bayesdrill.course.grades.sandboxing import Sandboxing
from bayesdrill.course.results import StudentResult
from bayesdrill.course.review.questions import find_part, question_on
from bayesdrill.course.review.rubrics import rubric_of
from bayesdrill.course.storage.store import decoder
from bayesdrill.intake.amendments import shares_in
from bayesdrill.rounds import reviewing
from bayesdrill.rounds.sitting import Sitting
from desks import ESSAY
from serving import Served, due, from_now

STUDENTS = ("on-time", "late", "twice", "replaced", "unreadable", "excused", "negative")


@pytest.mark.parametrize("essay", ["", "bonus = true"])
def test_it_stores_what_marking_from_scratch_would(tmp_path, essay):
    (tmp_path / "why.toml").write_text(ESSAY, encoding="utf-8")
    exercises = (f'path = "why.toml"\n{essay}', "loss-threshold", "true-false")
    settings = due(days=-3) + 'late_penalty = 0.1\nfeedback = "verdicts"\nquad_scoring = "strict"'
    round_, rng, in_time = Served(tmp_path, exercises, settings, students=STUDENTS), Random(0), from_now(days=-4)
    for student in STUDENTS:
        answers = {} if student == "negative" else round_.answers(student)
        answers |= {"1a": f"The essay of {student}."} | ({"2a": "3 or 4"} if student == "unreadable" else {})
        round_.send(student, answers, at=from_now() if student == "late" else in_time)
    round_.send("twice", round_.answers("twice") | {"1a": "The essay of twice.", "2a": "0.987"})

    def essay_of(run, student):
        question = question_on(run, *find_part(run, student, "1a"))
        return question, rubric_of(question.variant, question.asked, "1a", shares_in(run.log.events))

    sitting = Sitting(round_.run, stillness=3600)
    with sitting.visit() as at_hand:
        for student in STUDENTS:
            question, rubric = essay_of(at_hand.run, student)
            halves = {1: rng.random() < 0.5, rng.choice([2, 3]): rng.random() < 0.5}
            at_hand.run.log.append(question.decide_by(rubric, halves, "Seen.", datetime.now(UTC)))
        reviewing.excuse(at_hand.run, "excused", "Ill.")
        at_hand.apply_decisions()
    round_.send("replaced", round_.answers("replaced") | {"1a": "Another essay."}, at=from_now(days=-3.5))

    with sitting.visit() as at_hand:
        run, scores = at_hand.run, set()
        oracle = ClassMarker(at_hand.classwork.issued, run.plan, Sandboxing(), silently)
        for _ in range(12):
            worths = {line: str(Fraction(rng.choice([0, 1, 7, 20]), 2)) for line in (1, rng.choice([2, 3]))}
            before = {student: grade.last_final for student, grade in at_hand.grades.items()}
            reviewing.reweigh(run, *essay_of(run, "on-time"), worths)
            at_hand.apply_decisions()
            for student, marked in oracle.mark(at_hand.classwork, STUDENTS, {}).items():
                assert replace(run.results[student], last_final=None) == decoder(StudentResult).decode(marked.encoded)
                assert at_hand.grades[student].last_final == before[student]
            scores.add(at_hand.grades["late"].score)
        assert len(scores) > 3 and at_hand.grades["late"].penalty and at_hand.grades["replaced"].waiting
    sitting.close()
