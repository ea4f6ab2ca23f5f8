"""A quiz marks what it can of the parts that ask for reasoning, and never against a key that is one of many."""

from itertools import permutations
from random import Random

import pytest

from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.course.assignment_file import read_assignment
from bayesdrill.exports.quizzes import drawing, moodle
from quiz_readers import read_moodle
from rounds import assignment_text


def quiz_of(exercise, folder):
    source = folder / "quiz.toml"
    source.write_text(assignment_text([exercise]), encoding="utf-8")
    return drawing.draw_quiz(read_assignment(source), source, moodle.TARGET, 1, "seed")


@pytest.mark.parametrize(("exercise", "marked"), [("invent-losses", "c"), ("network-from-story", "a")])
def test_what_builds_on_the_students_own_answer_is_not_marked(exercise, marked, tmp_path):
    quiz = quiz_of(exercise, tmp_path)
    assert [part.letter for part in quiz.pools[0].items[0].parts if part.boxes] == [marked]
    assert any("left unmarked" in remark for remark in quiz.remarks)


def test_each_right_order_of_a_derivation_is_accepted(tmp_path):
    quiz = quiz_of("derive-threshold", tmp_path)
    key = str(int(quiz.pools[0].items[0].parts[0].boxes[0].key))
    ((exercise,),) = read_moodle(moodle.write(quiz))
    orders = map("".join, permutations(key))
    # The two risks and the rule may come in any order. The other three steps follow them.
    assert {order for order in orders if exercise.boxes[0].mark(int(order))[0]} == {
        "".join(first) + key[3:] for first in permutations(key[:3])
    }


@pytest.mark.parametrize("exercise", ["network-from-story", "network-from-independences"])
def test_just_one_network_on_offer_is_right(exercise):
    for seed in range(8):
        variant = Recipe(find(exercise)).draw(Random(seed), "en")
        asked = variant.questions[0]
        texts = asked.kind.quiz_form(asked.key, variant.mistakes(asked).values(), "en", Random(seed)).texts
        verdicts = [asked.kind.compare(asked.kind.read(text, "en"), asked.key, "en").verdict for text in texts.values()]
        assert verdicts.count("right") == 1 and len(verdicts) >= 4
