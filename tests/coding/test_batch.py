import dataclasses
from fractions import Fraction
from random import Random

import pytest
from msgspec.structs import replace

from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.coding.batch import ProgramRules, Work, mark_work
from rounds import bayesdrill

RULES = ProgramRules(lang="en", allowed=(), follow_through=Fraction(1))


@pytest.fixture
def entry(tmp_path):
    """The scaffold's exercise, with a short time limit."""
    bayesdrill("new", tmp_path / "own", "--kind", "program")
    source = tmp_path / "own" / "exercise.py"
    source.write_text(source.read_text("utf-8").replace("minutes = 15", "cpu_seconds = 0.2"), "utf-8")
    return find(str(tmp_path / "own"))


def work_of(entry, name, code, variant=None):
    variant = variant or Recipe(entry).draw(Random(0), "en").freeze()
    return Work(id=name, entry=entry, variant=variant, files={"work.py": code.encode()})


def test_only_marks_that_another_try_would_give_again_are_lasting(entry):
    solution = entry.exercise.model_solution().read_text("utf-8")
    right = work_of(entry, "right", solution)
    works = [
        right,
        work_of(entry, "wrong", "def m_estimate(*_): return 1"),
        work_of(entry, "endless", "def m_estimate(*_):\n    while True: pass"),
        work_of(entry, "endless set-up", "while True: K = 1\ndef m_estimate(*_): return K"),
        work_of(entry, "right after an endless set-up", f"while True: m_estimate = 1\n{solution}"),
        work_of(entry, "our fault", solution, replace(right.variant, givens={"unknown": 1})),
    ]
    found = {each.id: (each.marks["a"].verdict, each.lasting) for each in mark_work(works, RULES, unconfined=True)}
    assert found == {
        "right": ("right", True),
        "wrong": ("wrong", True),
        "endless": ("wrong", False),
        "endless set-up": ("wrong", False),
        "right after an endless set-up": ("right", True),
        "our fault": ("error", False),
    }


def marked_again(work, earlier):
    (marked,) = mark_work([dataclasses.replace(work, earlier_try=earlier)], RULES, unconfined=True)
    return marked


def test_a_mark_at_a_time_limit_lasts_once_another_try_does_no_better(entry):
    solution = entry.exercise.model_solution().read_text("utf-8")
    slow_on_errors = work_of(entry, "", solution.replace('raise ValueError("p is a probability")', "while True: pass"))
    first = marked_again(slow_on_errors, None)
    assert (first.marks["a"].credit, first.lasting) == (Fraction(4, 5), False)
    assert marked_again(slow_on_errors, first.marks).lasting

    after_an_unlucky_try = marked_again(slow_on_errors, {"a": replace(first.marks["a"], credit=Fraction(0))})
    assert (after_an_unlucky_try.marks, after_an_unlucky_try.lasting) == (first.marks, False)
    unlucky = marked_again(work_of(entry, "", "def m_estimate(*_):\n    while True: pass"), first.marks)
    assert (unlucky.marks, unlucky.lasting) == (first.marks, True)


def test_the_fingerprint_follows_the_files_the_variant_and_the_rules_but_not_the_id(entry):
    work = work_of(entry, "a", "x = 1")
    assert work.fingerprint(RULES) == work_of(entry, "b", "x = 1").fingerprint(RULES)
    fingerprints = [
        work.fingerprint(RULES),
        work_of(entry, "a", "x = 2").fingerprint(RULES),
        work_of(entry, "a", "x = 1", Recipe(entry).draw(Random(1), "en").freeze()).fingerprint(RULES),
        work.fingerprint(ProgramRules(lang="pt", allowed=(), follow_through=Fraction(1))),
        work.fingerprint(ProgramRules(lang="en", allowed=("mpmath",), follow_through=Fraction(1))),
        work.fingerprint(ProgramRules(lang="en", allowed=(), follow_through=Fraction(1, 2))),
    ]
    assert len(set(fingerprints)) == len(fingerprints)


def test_no_cluster_is_asked_when_there_is_no_work():
    assert list(mark_work([], RULES, scheduler="nonsense://")) == []
