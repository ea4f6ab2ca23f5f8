"""A student's whole problem set, and the plan from which such sheets are drawn and restored."""

import hmac
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec

from bayesdrill.answers import AnyKind
from bayesdrill.authoring.bank import Entry, find
from bayesdrill.authoring.variant import FrozenQuestion, FrozenVariant, Question, Recipe, Variant
from bayesdrill.course.assignment import Assignment, Choice, Slot, exactly, letter, names_part
from bayesdrill.intake.students import Student
from bayesdrill.intake.terms import edition_code

_EXERCISES_PER_WORKER = 90
_CHOICES = ""  # the topic under which the choices of exercise are counted
FrozenSheet = tuple[FrozenVariant, ...]


class PartOutline(msgspec.Struct, frozen=True):
    name: str
    kind: AnyKind
    key: msgspec.Raw


class VariantOutline(msgspec.Struct, frozen=True):
    """A stored variant with its numbers left unread, which is enough to tell what it asks and whose it equals."""

    exercise: str
    givens: msgspec.Raw
    questions: tuple[PartOutline, ...]


SheetOutline = tuple[VariantOutline, ...]


def sheet_name(owner: str, edition: int) -> str:
    """What a sheet is stored under. No id has a slash."""
    return owner if edition == 1 else f"{owner}/{edition}"


def points_by_letter(slot: Slot, questions: Sequence[Question | FrozenQuestion]) -> dict[str, Fraction]:
    """A slot's points, spread by weight over the parts that were not dropped. A bonus part earns at that rate."""
    weights = {}
    for place, asked in enumerate(questions):
        weights[letter(place)] = 0 if names_part(slot.drop, place, asked.name) else asked.weight
    bonus = bonus_letters(slot, questions)
    whole = sum(weight for part, weight in weights.items() if part not in bonus) or sum(weights.values())
    return dict(zip(weights, _shares(slot.points, tuple(weights.values()), whole), strict=True))


def bonus_letters(slot: Slot, questions: Sequence[Question | FrozenQuestion]) -> list[str]:
    if not slot.bonus:
        return []
    return [letter(place) for place, asked in enumerate(questions) if names_part(slot.bonus, place, asked.name)]


@lru_cache(maxsize=1024)  # they are the same on nearly every sheet
def _shares(points: float, weights: tuple[int, ...], whole: int) -> tuple[Fraction, ...]:
    each = exactly(points) / (whole or 1)
    return tuple(weight * each for weight in weights)


def points_by_label(assignment: Assignment, sheet: FrozenSheet) -> dict[str, Fraction]:
    points: dict[str, Fraction] = {}
    for number, (slot, variant) in enumerate(zip(assignment.slots, sheet, strict=True), 1):
        points |= {f"{number}{part}": share for part, share in points_by_letter(slot, variant.questions).items()}
    return points


def most_points(assignment: Assignment, sheet: FrozenSheet) -> Fraction:
    """What a sheet is marked out of."""
    worth = map(_counts_for, assignment.slots, (variant.questions for variant in sheet))
    return sum(worth, Fraction(0))


def _counts_for(slot: Slot, questions: Sequence[Question | FrozenQuestion]) -> Fraction:
    for place, asked in enumerate(questions):
        is_left_out = names_part(slot.drop, place, asked.name) or names_part(slot.bonus, place, asked.name)
        if asked.weight and not is_left_out:
            return exactly(slot.points)
    return Fraction(0)


def labelled_parts(sheet: SheetOutline) -> Iterator[tuple[str, VariantOutline, PartOutline]]:
    for number, variant in enumerate(sheet, 1):
        for place, asked in enumerate(variant.questions):
            yield f"{number}{letter(place)}", variant, asked


@dataclass(frozen=True)
class Problem:
    """A variant at its place on a sheet."""

    number: int
    variant: Variant
    slot: Slot

    @cached_property
    def points(self) -> dict[str, Fraction]:
        return points_by_letter(self.slot, self.variant.questions)

    def label(self, question: Question) -> str:
        return f"{self.number}{question.letter}"

    @property
    def typed_questions(self) -> list[Question]:
        """The parts that are answered in the answer file, as against by a program."""
        return [asked for asked in self.variant.questions if asked.kind.marked_by != "tests"]

    @property
    def keyed_questions(self) -> list[Question]:
        return [asked for asked in self.variant.questions if asked.kind.marked_by == "key"]


@dataclass(frozen=True)
class Sheet:
    assignment: Assignment
    run: str  # as the answer file names it
    student: Student
    problems: tuple[Problem, ...]

    @property
    def points(self) -> Fraction:
        return sum((_counts_for(problem.slot, problem.variant.questions) for problem in self.problems), Fraction(0))

    @property
    def minutes(self) -> int:
        """The duration that the instructor has set, or else our estimate."""
        return self.assignment.duration or sum(problem.variant.exercise.minutes for problem in self.problems)


class Content(NamedTuple):
    """Something that a sheet should print only once: a choice of exercise, a story, a question or a statement."""

    topic: str
    what: Hashable


class Printed:
    """How often each content has been printed, which a later draw avoids."""

    def __init__(self, contents: Iterable[Content] = ()) -> None:
        self.by_topic: defaultdict[str, Counter[Hashable]] = defaultdict(Counter)
        self.add(contents)

    def add(self, contents: Iterable[Content]) -> None:
        for topic, what in contents:
            self.by_topic[topic][what] += 1

    def count(self, contents: Iterable[Content]) -> int:
        return sum(self.by_topic[topic][what] for topic, what in contents)


def topic_of(entry: Entry) -> str:
    """Only exercises of one topic can repeat each other."""
    return entry.exercise.shares_stories or entry.id


@dataclass(frozen=True)
class Plan:
    """An assignment and where its exercises are. It holds no secret, and travels to worker processes."""

    assignment: Assignment
    folder: Path  # where the paths of the instructor's own exercises start
    copies: Path | None = None  # the run's copies of those, for when the originals are out of reach
    run: str = ""

    def entry(self, number: int, exercise: str) -> Entry:
        choice = next(choice for choice in self.assignment.slots[number - 1].choices if choice.id == exercise)
        return self._entry(number, choice)

    def entries(self) -> Iterator[Entry]:
        for number, slot in enumerate(self.assignment.slots, 1):
            yield from (self._entry(number, choice) for choice in slot.choices)

    def own_entries(self) -> Iterator[tuple[int, Entry]]:
        for number, slot in enumerate(self.assignment.slots, 1):
            yield from ((number, self._entry(number, choice)) for choice in slot.choices if choice.path)

    @cached_property
    def recipes(self) -> list[list[Recipe]]:
        """For each exercise of the sheet, those among which it is chosen."""
        return [
            [self._recipe(number, choice) for choice in slot.choices]
            for number, slot in enumerate(self.assignment.slots, 1)
        ]

    def notes(self) -> Iterator[str]:
        """What an instructor should know before the sheets go out."""
        language = self.assignment.language
        for number, recipes in enumerate(self.recipes, 1):
            for recipe in recipes:
                if language not in recipe.entry.languages:
                    yield f"Note: exercise {number}, {recipe.entry.id}, has no {language}.md.j2 and is untranslated."
                if recipe.waived:
                    reasons = "; ".join(recipe.waived)
                    yield f"Note: exercise {number}, {recipe.entry.id}, is set as written, although {reasons}."

    def draw(self, secret: str, owner: str) -> list[Variant]:
        """The variants of a student, or of a spare sheet's code. Nothing repeats among them where there is a choice."""
        (variants,) = self.draw_for_each(secret, [owner])
        return variants

    def draw_for_each(self, secret: str, owners: Sequence[str]) -> list[list[Variant]]:
        """What `draw` gives each owner. Slot by slot is quicker, as an exercise stays in the processor's cache."""
        by_place: dict[int, list[Variant]] = {}
        names: Counter[str] = Counter()
        printed_by_owner = [Printed() for _ in owners]
        for place, name in self.drawing_order:
            names[name] += 1
            by_place[place] = []
            for owner, printed in zip(owners, printed_by_owner, strict=True):
                rng = Random(keyed_hash(secret, self.assignment.title, owner, name, names[name]))
                variant, contents = self.draw_slot(place, printed, rng)
                printed.add(contents)
                by_place[place].append(variant)
        in_order = [by_place[place] for place in sorted(by_place)]
        return [list(variants) for variants in zip(*in_order, strict=True)]

    def draw_slot(self, place: int, printed: Printed, rng: Random) -> tuple[Variant, list[Content]]:
        """A variant that repeats as little as it can of what is `printed`, and its own contents."""
        choices = [Content(topic=_CHOICES, what=choice.identity) for choice in self.assignment.slots[place].choices]
        times = [printed.count([choice]) for choice in choices]
        index = rng.choice([index for index in range(len(choices)) if times[index] == min(times)])
        recipe = self.recipes[place][index]
        topic = topic_of(recipe.entry)
        variant = recipe.draw_unlike(printed.by_topic[topic], rng, self.assignment.language)
        contents = [Content(topic=topic, what=what) for what in variant.exercise.unrepeatable()]
        return variant, [choices[index], *contents]

    @cached_property
    def drawing_order(self) -> list[tuple[int, str]]:
        """Each slot's place, and a name for its seed. Neither the names nor their order change when slots move.

        Those with the least choice draw first, so that the others can avoid them.
        """
        ranked = []
        for place, slot in enumerate(self.assignment.slots):
            name = b"|".join(choice.identity for choice in slot.choices).decode()
            settings = len(slot.choices[0].givens) + len(slot.choices[0].options)
            ranked.append((len(slot.choices), -settings, name, place))
        return [(place, name) for _, _, name, place in sorted(ranked)]

    def _recipe(self, number: int, choice: Choice) -> Recipe:
        entry, tolerance = self._entry(number, choice), self.assignment.rules.tolerance
        return Recipe(entry, choice.options, choice.givens, tolerance, as_written=choice.as_written)

    def problem(self, number: int, frozen: FrozenVariant) -> Problem:
        variant = Variant.thaw(frozen, self.entry(number, frozen.exercise), self.assignment.language)
        return Problem(number, variant, self.assignment.slots[number - 1])

    def sheet(self, student: Student, frozen: FrozenSheet, edition: int = 1) -> Sheet:
        variants = [self.problem(number, stored).variant for number, stored in enumerate(frozen, 1)]
        return self.sheet_of(student, variants, edition)

    def sheet_of(self, student: Student, variants: Sequence[Variant], edition: int = 1) -> Sheet:
        problems = tuple(map(Problem, count(1), variants, self.assignment.slots))
        run = edition_code(self.run, edition)
        return Sheet(assignment=self.assignment, run=run, student=student, problems=problems)

    @cached_property
    def has_programs(self) -> bool:
        return any(entry.exercise.kind == "program" for entry in self.entries())

    @property
    def sheets_per_worker(self) -> int:
        """The longer a sheet is, the fewer it takes to repay the start of a process."""
        return max(2, _EXERCISES_PER_WORKER // len(self.assignment.slots))

    def __reduce__(self) -> tuple[type["Plan"], tuple[object, ...]]:
        return Plan, (self.assignment, self.folder, self.copies, self.run)

    @cached_property
    def _found(self) -> dict[tuple[int, str], Entry]:
        return {}

    def _entry(self, number: int, choice: Choice) -> Entry:
        if (place := (number, choice.id)) not in self._found:
            self._found[place] = find(self._location(number, choice), self.folder)
        return self._found[place]

    def _location(self, number: int, choice: Choice) -> str:
        if not choice.path or self.copies is None:
            return choice.path or choice.id
        copy = self.copies.resolve() / str(number) / choice.id
        return str(copy if copy.is_dir() else copy.with_name(f"{choice.id}.toml"))


def keyed_hash(secret: str, *names: str | int) -> bytes:
    """Unguessable without the secret, and different for every list of names."""
    return hmac.digest(secret.encode(), msgspec.json.encode(names), "sha256")
