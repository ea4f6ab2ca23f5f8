"""Parts that are judged on the student's own example or conclusion. The exercise is the one in docs/reasoning.md."""

import re
from fractions import Fraction
from itertools import permutations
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
        ("0.9; 0.2", "A", "wrong right"),  # as for the solution's example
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


def drawn(exercise, lang="en", seed=0, **givens):
    return Recipe(find(exercise), givens=givens).draw(Random(seed), lang)


@pytest.fixture(scope="module")
def common_cause():
    return drawn("invent-common-cause", cause="0.35", x_with_cause="0.8", y_without_cause="0.3", together=True)


def joint_table(cause=0.35):
    """With P(X | not Z) = 0.2 and P(Y | Z) = 0.7, in floats."""
    rows = ((cause, 0.8, 0.7), (1 - cause, 0.2, 0.3))
    return [round(z * px * py, 6) for z, x, y in rows for px in (x, 1 - x) for py in (y, 1 - y)]


def with_conditionals(cells):
    conditionals = [(cells[y] + cells[4 + y]) / sum(cells[y::2]) for y in (0, 1)]
    return {"a": "; ".join(map(str, cells)), "b": "; ".join(f"{chance:.3f}" for chance in conditionals)}


def credits(variant, typed, **how):
    marks = mark_variant(variant, typed, **how)
    return [marks[part].credit for part in typed]


def test_an_example_for_a_misread_given_is_named_and_earns_half(common_cause):
    typed = with_conditionals(joint_table(cause=0.53))
    marks = mark_variant(common_cause, typed, trusted=True)
    assert (marks["a"].credit, marks["a"].mistakes, marks["b"].credit) == (0.5, ("misread_given",), 1)
    assert marks["a"].message == (
        "You seem to have used 0.53 in place of 0.35. P(Z = 1) must be 0.35. In your table it is 0.53. "
        "It earns half of its points."
    )
    assert credits(common_cause, typed) == [0, 1]


@pytest.mark.parametrize(("place", "cell"), [(1, 0.048), (1, 0.094), (0, 0.0196), (7, 0.3)])
def test_one_wrong_cell_earns_half_and_the_later_part(common_cause, place, cell):
    cells = joint_table()
    assert credits(common_cause, with_conditionals(cells)) == [1, 1]
    cells[place] = cell
    assert credits(common_cause, with_conditionals(cells), trusted=True) == [0.5, 1]
    assert credits(common_cause, with_conditionals(cells)) == [0, 1]
    cells[4] += 0.01
    assert credits(common_cause, with_conditionals(cells), trusted=True)[0] == 0


def test_a_right_example_elsewhere_vouches_for_a_slip(common_cause):
    other = drawn("invent-wrong-class")
    classmates = typed_key(drawn("invent-wrong-class", seed=1))
    for elsewhere, credit in ((typed_key(other), 0.5), (classmates, 0)):
        marker = SheetMarker(Rules())
        marker.add(1, common_cause, with_conditionals([0.169, *joint_table()[1:]]))
        marker.add(2, other, elsewhere)
        assert marker.marks(1)["a"].credit == credit


@pytest.fixture(scope="module")
def losses():
    return drawn("invent-losses", posterior=["0.1", "0.35", "0.55"], best=2, likeliest_risk="6.6")


def test_a_misread_given_that_a_later_part_reads_too_is_charged_once(losses):
    """0.53 is used for 0.35."""
    marks = mark_variant(losses, {"a": "10; 10; 1; 2; 13; 10", "b": "10.8; 1.2; 6.6"})
    assert (marks["a"].mistakes, marks["b"].verdict) == (("misread_given",), "follow_through")


def test_an_inequality_that_is_missed_is_no_slip(losses):
    assert credits(losses, {"a": "10; 10; 1; 2; 17; 14"}, trusted=True) == [1]
    assert credits(losses, {"a": "10; 10; 1; 2; 71; 14"}, trusted=True) == [0.5]
    assert credits(losses, {"a": "10; 10; 1; 20; 17; 14"}, trusted=True) == [0]


@pytest.mark.parametrize("exercise", ["invent-common-effect", "invent-losses", "network-from-independences"])
def test_no_copied_or_trivial_example_earns_half(exercise):
    variants = [drawn(exercise, seed=seed) for seed in range(8)]
    for own, theirs in permutations(variants, 2):
        assert mark_variant(own, typed_key(theirs))["a"].credit in (0, 1)
    for own in variants:
        first = own.questions[0]
        for trivial in first.kind.trivial_answers(first.key):
            assert credits(own, {"a": first.kind.write(trivial, "en")}, trusted=True) == [0]


@pytest.fixture(scope="module")
def story():
    """V → X ← W, X → Y → Z, which has 10 parameters. It asks whether X separates V from Z."""
    edges = [["V", "X"], ["W", "X"], ["X", "Y"], ["Y", "Z"]]
    givens = {"phrasings": [0] * 4, "associated": ["X", "Z"], "claim": ["V", "Z", ["X"]]}
    return drawn("network-from-story", letters=list("VWXYZ"), edges=edges, **givens)


@pytest.mark.parametrize(
    ("edges", "credit"),
    [
        ("V->X, W->X, X->Y, Y->Z", 1),
        ("V->X, W->X, X->Y", 0.5),
        ("V->X, W->X, X->Y, Z->Y", 0.5),
        ("V->X, W->X, X->Y, Y->Z, V->W", 0.5),
        ("V->X, W->X", 0),
    ],
)
def test_a_network_with_one_wrong_edge_earns_half(story, edges, credit):
    assert credits(story, {"a": edges}, trusted=True) == [credit]


def test_an_answer_that_a_wrong_network_does_not_move_is_plainly_right(story):
    typed = {"a": "V->X, W->X, X->Y", "b": "9", "c": "yes", "d": letter(story, "why", "all_blocked")}
    marks = mark_variant(story, typed, Rules(follow_through=Fraction(1, 2)))
    assert [(marks[part].verdict, marks[part].credit) for part in "bcd"] == [
        ("follow_through", 0.5),
        ("right", 1),
        ("right", 1),
    ]
    assert credits(story, typed | {"a": "V->X, W->X", "b": "8"}) == [0, 0, 0, 0]  # it may be a classmate's


def test_a_wrong_network_does_not_excuse_the_reason_for_another_conclusion(story):
    typed = {"a": "V->X, W->X, X->Y", "c": "no", "d": letter(story, "why", "all_blocked")}
    assert credits(story, typed, trusted=True)[1:] == [0, 0]
