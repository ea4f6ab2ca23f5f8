"""How often one error is charged twice, how often a wrong answer is misnamed, and what copying and guessing earn.

Run: python benchmarks/marking.py [--variants N] [--each] [ID ...]
The students are simulated, on the bank's calculations. Each exercise is marked alone, so no other vouches for it.
"""

import argparse
import os
from collections import defaultdict
from fractions import Fraction
from random import Random
from statistics import mean

from sympy import Rational

from bayesdrill.answers.numerals import as_fraction
from bayesdrill.authoring.bank import built_in, find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.marking.defects import typed_key
from bayesdrill.marking.marker import mark_variant
from bayesdrill.marking.one_error import some_misreadings, with_each_misconception, with_misreading
from workloads import FIVE, bayesdrill, hand_in, scratch_folder, write_assignment, write_roster

MISREADINGS = 4  # tried in each variant
FIGURES = {
    "misread": "a misread given is charged more than once",
    "misconception": "a misconception is charged more than once",
    "unrelated": "an unrelated wrong number gets a name",
    "classmate": "a classmate's answers earn",
    "guess": "random numbers earn",
}


def unrelated_value(asked, rng):
    """The key with one entry up to twice as large or as small, for no reason."""
    entries = list(asked.kind.spread(asked.key))
    place = rng.randrange(len(entries))
    number = as_fraction(entries[place]) * Fraction(2 ** rng.uniform(-1, 1))
    entries[place] = Rational(round(number) if asked.kind.entry_kind.whole else number)
    return asked.kind.gathered(entries)


def guessed(asked, rng):
    entries = range(len(asked.kind.spread(asked.key)))
    if asked.kind.entry_kind.whole:
        return "; ".join(str(rng.randint(1, 100)) for _ in entries)
    return "; ".join(f"{rng.random():.3f}" for _ in entries)


def cases(variant, classmate, rng):
    """Each is a figure, and what its student types."""
    key = typed_key(variant, 3)
    for misreading in some_misreadings(variant, rng, MISREADINGS):
        yield "misread", with_misreading(variant, misreading)
    for _, typed in with_each_misconception(variant):
        yield "misconception", typed
    quantities = [asked for asked in variant.questions if asked.kind.is_quantity]
    for asked in quantities:
        value = unrelated_value(asked, rng)
        if asked.kind.in_range(value):
            yield "unrelated", key | {asked.letter: asked.kind.write(value, variant.lang, 3)}
    yield "classmate", typed_key(classmate, 3)
    yield "guess", {asked.letter: guessed(asked, rng) for asked in quantities}


def outcome(figure, variant, typed):
    """What a case adds to its figure. None if its error changed no answer."""
    marks = mark_variant(variant, typed)
    if figure in ("classmate", "guess"):
        earned = sum(marks[asked.letter].credit * asked.weight for asked in variant.questions)
        return float(earned / sum(asked.weight for asked in variant.questions))
    charged = [marks[letter] for letter in typed if marks[letter].credit < 1]
    if not charged:
        return None
    return any(mark.mistakes for mark in charged) if figure == "unrelated" else len(charged) > 1


def measure(exercise, variants):
    """The outcomes of one exercise, by figure."""
    recipe, rng = Recipe(find(exercise)), Random(exercise)
    outcomes = defaultdict(list)
    for seed in range(variants):
        lang = ("en", "pt")[seed % 2]
        variant, classmate = recipe.draw(Random(seed), lang), recipe.draw(Random(variants + seed), lang)
        for figure, typed in cases(variant, classmate, rng):
            result = outcome(figure, variant, typed)
            if result is not None:
                outcomes[figure].append(result)
    return outcomes


def grading_seconds(exercises, students):
    """The CPU time of `grade` on a class that is right, and on one that slips in four parts of five."""
    seconds = []
    with scratch_folder() as folder:
        assignment, roster = write_assignment(folder, exercises), write_roster(folder, students)
        for habit in ("right", "lost"):
            run = folder / habit
            bayesdrill("generate", assignment, "--roster", roster, "--seed", 1, "-o", run)
            inbox = hand_in(run, folder / f"{habit}-inbox", habits=(habit,))
            before = os.times()
            bayesdrill("grade", run, inbox)
            after = os.times()
            seconds.append(after.children_user + after.children_system - before.children_user - before.children_system)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*")
    parser.add_argument("--variants", type=int, default=20)
    parser.add_argument("--each", action="store_true", help="also a line for each exercise")
    arguments = parser.parse_args()
    calculations = [entry.id for entry in built_in().values() if entry.exercise.kind == "calculation"]

    overall = defaultdict(list)
    if arguments.each:
        print(" " * 24 + "".join(f"{figure:>15}" for figure in FIGURES))
    for exercise in arguments.exercises or calculations:
        outcomes = measure(exercise, arguments.variants)
        for figure, results in outcomes.items():
            overall[figure] += results
        if arguments.each:
            print(f"{exercise:24}" + "".join(f"{mean(outcomes[figure] or [0]):15.1%}" for figure in FIGURES))
    for figure, meaning in FIGURES.items():
        print(f"{meaning:45}{mean(overall[figure] or [0]):7.1%} of {len(overall[figure])} cases")
    if not arguments.exercises:
        for title, exercises, students in (("five exercises", FIVE, 200), ("every calculation", calculations, 20)):
            right, wrong = grading_seconds(exercises, students)
            print(
                f"{students} students, {title}: {right:.1f} s of CPU to grade if right, {wrong:.1f} s if mostly wrong"
            )


if __name__ == "__main__":
    main()
