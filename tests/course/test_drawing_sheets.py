"""What is set as written, and what may not repeat on a sheet."""

import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.course.assignment_file import read_assignment
from bayesdrill.course.sheet import Plan
from rounds import Round, assignment_text

BLOCK = [{"true": "Alpha."}, {"false": "Beta."}, {"false": "Gamma."}, {"true": "Delta."}]
OWN = 'path = "own.toml"'
HUGE = 'id = "histogram-cells"\ngivens = { bins = 8, dimensions = 15 }'


def write_own(folder, kind, tables, settings=""):
    name = "statement" if kind == "quad" else "question"
    text = f'kind = "{kind}"\ntitle = "Own"\n{settings}\n'
    for table in tables:
        text += f"[[{name}]]\n" + "".join(f"{key} = {value!r}\n" for key, value in table.items())
    (folder / "own.toml").write_text(text, encoding="utf-8")


def sheets(folder, exercises, count=5):
    (folder / "hw.toml").write_text(assignment_text(exercises), encoding="utf-8")
    plan = Plan(read_assignment(folder / "hw.toml"), folder)
    return [plan.draw("secret", str(student)) for student in range(count)]


def test_a_sheet_does_not_depend_on_who_is_drawn_beside_it(tmp_path):
    alone = sheets(tmp_path, ["true-false", "laplace", "true-false", "laplace"])
    plan = Plan(read_assignment(tmp_path / "hw.toml"), tmp_path)
    together = plan.draw_for_each("secret", ["3", "0", "4"])
    for own, shared in zip((alone[3], alone[0], alone[4]), together, strict=True):
        assert [variant.freeze() for variant in own] == [variant.freeze() for variant in shared]


def test_a_block_as_written_keeps_its_order_and_its_key(tmp_path):
    write_own(tmp_path, "quad", BLOCK, "as_written = true")
    for (quad,) in sheets(tmp_path, [OWN]):
        assert [item.text for item in quad.exercise.items] == ["Alpha.", "Beta.", "Gamma.", "Delta."]
        assert quad.questions[0].key == "TFFT"


@pytest.mark.parametrize(
    ("statements", "settings", "message"),
    [
        (BLOCK, "", "write as_written = true"),
        (BLOCK[:3], "as_written = true", "exactly four statements, and this file has 3"),
        ([*BLOCK[:3], {"true": "Yes.", "false": "No."}], "as_written = true", "has one wording"),
    ],
)
def test_a_block_that_cannot_be_set_says_why(tmp_path, statements, settings, message):
    write_own(tmp_path, "quad", statements, settings)
    with pytest.raises(UserError, match=message):
        sheets(tmp_path, [OWN])


def test_unfair_givens_are_issued_as_written_with_a_note(tmp_path):
    with pytest.raises(UserError, match="as_written = true"):
        sheets(tmp_path, [HUGE])
    round_ = Round(tmp_path, [f"{HUGE}\nas_written = true"])
    assert round_.answers("007")["1a"] == str(8**15)
    round_.hand_in("007")
    round_.grade()
    assert round_.outcome("007") == ("graded", "10")
    round_.enrol(["007", "008", "009"])
    assert "exercise 1, histogram-cells, is set as written, although the cells would be" in round_.generate()


def test_as_written_keeps_the_drawn_givens_fair(tmp_path):
    exercise = 'id = "histogram-cells"\ngivens = { bins = 10 }\nas_written = true'
    assert all(1000 < variant.exercise.cells < 10**8 for (variant,) in sheets(tmp_path, [exercise], count=30))


@pytest.mark.parametrize("wordings", [[("true", "false")] * 48, [("true",), ("false",)] * 24])
def test_twelve_quads_print_a_whole_pool_with_the_right_keys(tmp_path, wordings):
    write_own(tmp_path, "quad", [{truth: f"{truth} {n}" for truth in own} for n, own in enumerate(wordings)])
    for sheet in sheets(tmp_path, [OWN] * 12, count=2):
        assert len({item.statement for quad in sheet for item in quad.exercise.items}) == 48
        for quad in sheet:
            assert quad.questions[0].key == "".join(item.text[0].upper() for item in quad.exercise.items)


@pytest.mark.parametrize(
    ("kind", "rest"), [("choice", {"right": "Yes", "wrong": ["No"]}), ("open", {"rubric": "R", "answer": "A"})]
)
def test_a_question_returns_only_after_all_the_others(tmp_path, kind, rest):
    write_own(tmp_path, kind, [{"text": f"Question {n}?", **rest} for n in range(20)])
    for sheet in sheets(tmp_path, [OWN] * 21, count=2):
        assert len({variant.statement().split("?")[0] for variant in sheet[:20]}) == 20


@pytest.mark.parametrize("exercises", [["screening"] * 4, ["enumeration", "explaining-away", "gibbs-step"]])
def test_no_story_is_told_twice_wherever_its_exercise_stands(tmp_path, exercises):
    for sheet, turned in zip(sheets(tmp_path, exercises), sheets(tmp_path, exercises[::-1]), strict=True):
        assert len({variant.exercise.story for variant in sheet}) == len(exercises)
        assert {repr(variant.freeze()) for variant in sheet} == {repr(variant.freeze()) for variant in turned}


def test_a_choice_of_exercises_gives_each_once(tmp_path):
    for sheet in sheets(tmp_path, ['one_of = ["screening", "histogram-cells"]'] * 2):
        assert {variant.entry.id for variant in sheet} == {"screening", "histogram-cells"}


def test_a_key_that_a_mistake_also_gives_is_right(tmp_path):
    round_ = Round(tmp_path, ['id = "histogram-cells"\ngivens = { bins = 2, dimensions = 2 }\nas_written = true'])
    round_.hand_in("007")
    round_.grade()
    assert round_.outcome("007") == ("graded", "10")
