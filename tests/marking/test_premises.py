"""Parts that are judged on the student's own example or conclusion. The exercise is the one in docs/reasoning.md."""

import re
from pathlib import Path
from random import Random

import pytest

from bayesdrill.answers.rules import Rules
from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.marking.defects import typed_key
from bayesdrill.marking.marker import SheetMarker, mark_variant
from bayesdrill.practice.drill import Drill
from bayesdrill.practice.progress import Progress
from bayesdrill.rounds.verifying import sweep

GUIDE = (Path(__file__).parents[2] / "docs" / "reasoning.md").read_text(encoding="utf-8")


def written_out(folder, without=""):
    for language, name in (("python", "exercise.py"), ("jinja", "en.md.j2")):
        source = re.search(f"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1]
        (folder / name).write_text(source.replace(without, "True") if without else source, encoding="utf-8")
    return str(folder)


@pytest.fixture(scope="module")
def variant(tmp_path_factory):
    """The solution's example is 0.5 and 0.18, in which A is likelier."""
    entry = find(written_out(tmp_path_factory.mktemp("events")))
    return Recipe(entry, givens={"both": "0.09"}).draw(Random(0), "en")


def letter(variant, name, option):
    return next(asked.kind for asked in variant.questions if asked.name == name).write(option, "en")


def test_the_guides_exercise_has_no_defect(variant):
    assert sweep(str(variant.entry.path), {}, variants=10).defects == []


def test_verify_finds_an_example_that_may_be_trivial(tmp_path):
    folder = written_out(tmp_path, without="a != b")
    source = tmp_path / "exercise.py"
    source.write_text(source.read_text().replace("a * b == self.both", "a * b >= self.both / 2"))
    assert "a trivial answer to chances is marked right" in sweep(folder, {}, variants=2).defects[0]


@pytest.mark.parametrize(
    ("chances", "likelier", "verdicts"),
    [
        ("0.1; 0.9", "B", "right right"),
        ("0.1; 0.9", "A", "right wrong"),  # it is the key for the solution's example
        ("0.2; 0.9", "B", "wrong follow_through"),
        ("0.9; 0.2", "A", "wrong follow_through"),
        ("0.2; 0.9", "A", "wrong wrong"),
        ("1; 0", "A", "wrong wrong"),  # trivial
        ("0.3; 0.3", "A", "wrong wrong"),  # a tie, which leaves no answer
        ("2; 0.1", "A", "wrong wrong"),
        ("", "A", "blank unreadable"),
        ("0.9 and so 0.1 maybe", "A", "unreadable unreadable"),
    ],
)
def test_a_later_part_is_judged_on_the_students_example(variant, chances, likelier, verdicts):
    marks = mark_variant(variant, {"a": chances, "b": likelier}, trusted=True)
    assert [marks["a"].verdict, marks["b"].verdict] == verdicts.split()
    assert marks["b"].waits == (marks["b"].verdict == "unreadable")
    assert marks["b"].credit == (marks["b"].verdict in ("right", "follow_through"))


@pytest.mark.parametrize(
    ("likelier", "reason", "verdict"),
    [
        ("B", "second_larger", "right"),
        ("B", "first_larger", "wrong"),
        ("B", "named_first", "wrong"),
        ("A", "first_larger", "follow_through"),
        ("A", "second_larger", "wrong"),  # the key, but not the reason for what they concluded
        ("", "second_larger", "wrong"),
    ],
)
def test_a_reason_is_judged_on_the_students_conclusion(variant, likelier, reason, verdict):
    typed = {"a": "0.1; 0.9", "b": likelier, "c": letter(variant, "why", reason)}
    mark = mark_variant(variant, typed, trusted=True)["c"]
    assert mark.verdict == verdict
    assert ("named_first" in mark.mistakes) == (reason == "named_first")


def test_a_false_step_is_named_wherever_it_stands(variant):
    for steps in (["added"], ["definition", "added", "substituted"], ["independent", "definition", "added"]):
        mark = mark_variant(variant, {"d": letter(variant, "proof", steps)})["d"]
        assert (mark.verdict, mark.mistakes) == ("wrong", ("added",))


def test_a_named_mistake_does_not_hide_the_condition_that_fails():
    variant = Recipe(find("invent-common-effect"), givens={"x_chance": "0.25", "y_chance": "0.2"}).draw(Random(0), "en")
    mark = mark_variant(variant, {"a": "0.025; 0.1; 0.075; 0.3; 0.025; 0.1; 0.075; 0.3"})["a"]
    assert mark.mistakes == ("effect_does_not_mix",)
    assert "the chance of X = 1 is 0.25" in mark.message


def test_a_classmates_example_earns_no_follow_through():
    own, theirs = (Recipe(find("invent-wrong-class")).draw(Random(seed), "en") for seed in (1, 2))
    theirs = Recipe(own.entry, givens=own.exercise.dump() | {"sizes": theirs.exercise.sizes}).draw(Random(0), "en")
    marker = SheetMarker(Rules())
    marker.add(1, own, typed_key(theirs))
    assert [marker.marks(1)[part].credit for part in "ab"] == [0, 0]


def test_practice_builds_on_the_solutions_example_once_it_is_seen(variant, tmp_path):
    drill = Drill(variant, Progress(tmp_path / "progress.json"))
    first, second = variant.questions[:2]
    drill.answer(first, "0.1; 0.9")
    assert drill.answer(second, "B").verdict == "right"
    drill.reveal(first)
    assert drill.answer(second, "A").verdict == "right"


def test_a_written_key_says_that_it_is_one_of_many(variant):
    first, second = variant.questions[:2]
    assert variant.written_key(first) == "0.5; 0.18 (others may be right too)"
    assert variant.written_key(second) == "A (for the answer shown in (a))"
