"""Simulated students, for the demo, the tests and the benchmarks."""

from random import Random
from typing import Any, Literal

from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.course.sheet import Problem, Sheet

Habit = Literal["right", "careless", "late-rounding", "early-rounding", "lost"]
_CHANCE_OF_A_SLIP: dict[Habit, float] = {"careless": 0.2, "lost": 0.8}
_CHANCE_IT_HAS_A_NAME = 0.7


def simulate(sheet: Sheet, habit: Habit, rng: Random) -> dict[str, str]:
    """What a student of this habit types, by label. One who slips works on soundly from the slip."""
    return {label: text for problem in sheet.problems for label, text in _work(problem, habit, rng).items()}


def _work(problem: Problem, habit: Habit, rng: Random) -> dict[str, str]:
    variant = problem.variant
    carried: dict[str, Any] = {}
    typed = {}
    for asked in problem.keyed_questions:
        value = variant.exercise.recomputed(asked.name, carried)
        if value is None:
            continue
        if rng.random() < _CHANCE_OF_A_SLIP.get(habit, 0):
            value = _slip(variant, asked, value, carried, rng)
        # The late rounder keeps every digit until the end. The early one writes three, then works on with one.
        carried[asked.name] = asked.kind.rounded(value, 1) if habit == "early-rounding" else value
        typed[problem.label(asked)] = asked.kind.write(value, variant.lang, None if habit == "right" else 3)
    return typed


def _slip(variant: Variant, asked: Question, value: Any, carried: dict[str, Any], rng: Random) -> Any:
    if (known := list(variant.mistakes(asked))) and rng.random() < _CHANCE_IT_HAS_A_NAME:
        mistaken = variant.exercise.answer_if_mistaken(asked.name, rng.choice(known), carried)
        return value if mistaken is None else mistaken
    if not asked.kind.is_quantity:
        return asked.kind.slip(value, rng)
    entries = list(asked.kind.spread(value))
    place = rng.randrange(len(entries))
    entries[place] = asked.kind.entry_kind.slip(entries[place], rng)
    return asked.kind.gathered(entries)
