"""No student of a quiz meets a question twice where there is a choice."""

from itertools import combinations

import pytest

from bayesdrill.course.assignment_file import read_assignment
from bayesdrill.exports.quizzes import canvas, moodle
from bayesdrill.exports.quizzes.drawing import draw_quiz
from rounds import assignment_text

VARIANTS = 8
each_target = pytest.mark.parametrize("target", [moodle.TARGET, canvas.TARGET], ids=["moodle", "canvas"])


def pools_of(folder, target, exercises, variants=VARIANTS):
    source = folder / "quiz.toml"
    source.write_text(assignment_text(exercises), encoding="utf-8")
    return [pool.items for pool in draw_quiz(read_assignment(source), source, target, variants, "seed").pools]


def own_pool(folder, kind, tables):
    name = "statement" if kind == "quad" else "question"
    text = f'kind = "{kind}"\ntitle = "Own"\n' + "".join(f"[[{name}]]\n{table}\n" for table in tables)
    (folder / "own.toml").write_text(text, encoding="utf-8")
    return 'path = "own.toml"'


def questions(folder, count):
    return own_pool(folder, "choice", [f'text = "Q{n}q?"\nright = "Yes"\nwrong = ["No"]' for n in range(count)])


def shown(item, count):
    text = item.statement + "".join(part.ask for part in item.parts)
    return {n for n in range(count) if f"Q{n}q" in text}


def met_together(pools, target):
    """Each two items that one student may get."""
    for first, second in combinations(pools, 2):
        if target.draws_each_alone:
            yield from ((one, other) for one in first for other in second)
        else:
            yield from zip(first, second, strict=True)


@each_target
@pytest.mark.parametrize("slots", [2, 7])
def test_a_pool_of_questions_is_shared_out_and_used_whole(target, slots, tmp_path):
    pools = pools_of(tmp_path, target, [questions(tmp_path, 7)] * slots, variants=20)
    assert not any(shown(one, 7) & shown(other, 7) for one, other in met_together(pools, target))
    assert set().union(*(shown(item, 7) for pool in pools for item in pool)) == set(range(7))


@each_target
def test_three_quads_show_a_pool_of_twelve_statements(target, tmp_path):
    quad = own_pool(tmp_path, "quad", [f'true = "Q{n}q holds."\nfalse = "Q{n}q fails."' for n in range(12)])
    pools = pools_of(tmp_path, target, [quad] * 3)
    assert all(len(shown(one, 12) | shown(other, 12)) == 8 for one, other in met_together(pools, target))
    assert all(len({item.statement + item.parts[0].ask for item in pool}) > 1 for pool in pools)


@each_target
def test_a_choice_avoids_the_exercise_that_another_slot_must_have(target, tmp_path):
    exercises = ['one_of = ["laplace", "histogram-cells"]', "code-metrics", "histogram-cells"]
    pools = pools_of(tmp_path, target, exercises)
    assert all(one.title != other.title for one, other in met_together(pools, target))


@each_target
def test_repeats_that_cannot_be_avoided_are_spread_evenly(target, tmp_path):
    pools = pools_of(tmp_path, target, [questions(tmp_path, 2)] * 4)
    for version in zip(*pools, strict=True):
        assert sorted(min(shown(item, 2)) for item in version) == [0, 0, 1, 1]


@each_target
def test_more_variants_leave_the_first_alone(target, tmp_path):
    few, many = (pools_of(tmp_path, target, ["true-false"] * 2, variants) for variants in (2, 4))
    assert [pool[:2] for pool in many] == few
