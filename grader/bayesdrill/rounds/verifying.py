"""`verify`: sweeping an exercise's variants for defects, before any student meets one."""

import inspect
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from random import Random

import msgspec

from bayesdrill.authoring.bank import built_in, find
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.variant import Recipe, Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang
from bayesdrill.basics.parallel import in_parallel
from bayesdrill.coding.defects import program_defects
from bayesdrill.marking.defects import (
    guessable_keys,
    marking_defects,
    misreading_costs,
    share_earned,
    storing_defects,
    typed_key,
)
from bayesdrill.render.defects import text_defects

MOST_FOR_A_CLASSMATE = Fraction(1, 4)
_MOST_MISREAD_TWICE = 0.1
_NEARLY_ALWAYS = 0.9
_ENOUGH_TO_JUDGE = 50


@dataclass(kw_only=True)
class Sweep:
    """What a sweep found. Defects fail it; notes are for the author to weigh."""

    exercise: str
    variants: int = 0
    distinct: int = 0
    refusals: Counter[str] = field(default_factory=Counter)  # the draws that were refused, by reason
    classmate: float | None = None  # the mean share of the points that another variant's key earns
    misread_twice: float | None = None  # the share of misread givens that cost more than one part
    defects: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def refused(self) -> float:
        """The share of draws that were refused."""
        return self.refusals.total() / max(self.refusals.total() + self.variants, 1)

    def describe(self, *, reasons: bool = False) -> str:
        summary = f"{self.distinct} distinct of {self.variants} variants, {self.refused:.0%} of draws refused"
        if self.classmate is not None:
            summary += f", a classmate's key earns {self.classmate:.0%}"
        if self.misread_twice is not None:
            summary += f", {self.misread_twice:.0%} of misread givens cost twice"
        lines = [f"{'FAIL' if self.defects else 'ok':<4}  {self.exercise:<24}  {summary}"]
        lines += [f"      defect: {defect}" for defect in self.defects]
        lines += [f"      note: {note}" for note in self.notes]
        if reasons:
            lines += [f"      refused {count} times: {reason}" for reason, count in self.refusals.most_common()]
        return "\n".join(lines)


def sweep_all(references: Sequence[str], options: Mapping[str, object], variants: int) -> Iterator[Sweep]:
    """A sweep of each exercise, named by its id or path; of the whole bank if none is named."""
    references = references or list(built_in())
    for reference in references:
        find(reference)  # a misspelt id stops the sweep before it starts
    return in_parallel(partial(sweep, options=options, variants=variants), references, len(references), per_worker=1)


def sweep(reference: str, options: Mapping[str, object], variants: int) -> Sweep:
    """Try the variants of seeds 0, 1, 2 and so on, in the exercise's languages by turns."""
    entry = find(reference)
    try:
        recipe = Recipe(entry, options)
        entry.require_pictures()
    except UserError as error:
        return Sweep(exercise=entry.id, defects=[str(error)])
    findings = _Findings(recipe)
    for seed in range(variants):
        try:
            findings.try_variant(seed)
        except UserError as error:  # the author's code or template fails, and would fail again
            findings.add_defects([str(error)], seed)
            break
    return findings.as_sweep()


class _Findings:
    """What the variants so far have shown."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._variants = 0
        self._refusals: Counter[str] = Counter()
        self._first_seed_of: dict[str, int] = {}  # by defect
        self._distinct_givens: set[bytes] = set()
        self._key_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by part
        self._last_key: dict[Lang, dict[str, str]] = {}
        self._earned_by_copying: list[Fraction] = []
        self._misreading_costs: list[int] = []  # in parts

    def try_variant(self, seed: int) -> None:
        entry = self._recipe.entry
        variant = self._recipe.draw(Random(seed), self._language_of(seed), self._refusals)
        with entry.blaming_author():
            self.add_defects(program_defects(variant, with_handout=seed < len(entry.languages)), seed)
        self._variants += 1
        self.add_defects(storing_defects(variant), seed)
        self.add_defects(marking_defects(variant), seed)
        self.add_defects(text_defects(variant), seed)
        self._misreading_costs += misreading_costs(variant, Random(seed))
        self._compare_with_others(variant)

    def add_defects(self, defects: Iterable[str], seed: int) -> None:
        for defect in defects:
            self._first_seed_of.setdefault(defect, seed)

    def as_sweep(self) -> Sweep:
        entry = self._recipe.entry
        defects = [f"{defect} ({self._place_of(seed)})" for defect, seed in self._first_seed_of.items()]
        return Sweep(
            exercise=entry.id,
            variants=self._variants,
            distinct=len(self._distinct_givens),
            refusals=self._refusals,
            classmate=self._classmate(),
            misread_twice=self._misread_twice(),
            defects=[*defects, *_forgotten_returns(entry.exercise)],
            notes=list(self._notes()) if self._variants >= _ENOUGH_TO_JUDGE else [],
        )

    def _language_of(self, seed: int) -> Lang:
        languages = self._recipe.entry.languages
        return languages[seed % len(languages)]

    def _place_of(self, seed: int) -> str:
        """As `show` takes it."""
        lang = self._language_of(seed)
        return f"seed {seed}" if lang == self._language_of(0) else f"seed {seed}, with --lang {lang}"

    def _compare_with_others(self, variant: Variant) -> None:
        numbers = {name: value for name, value in variant.exercise.dump().items() if name != "story"}
        self._distinct_givens.add(msgspec.json.encode(numbers))
        for name, key in guessable_keys(variant).items():
            self._key_counts[name][key] += 1
        own_key = typed_key(variant)
        if own_key and variant.lang in self._last_key:
            self._earned_by_copying.append(share_earned(variant, self._last_key[variant.lang]))
        self._last_key[variant.lang] = own_key

    def _classmate(self) -> float | None:
        shares = self._earned_by_copying
        return float(sum(shares) / len(shares)) if shares else None

    def _misread_twice(self) -> float | None:
        costs = self._misreading_costs
        return sum(cost > 1 for cost in costs) / len(costs) if costs else None

    def _notes(self) -> Iterator[str]:
        for name, counts in self._key_counts.items():
            share = max(counts.values()) / counts.total()
            if share >= _NEARLY_ALWAYS:
                yield f"{name} has the same answer in {share:.0%} of variants"
        classmate = self._classmate()
        if classmate is not None and classmate > MOST_FOR_A_CLASSMATE:
            yield f"a classmate's key earns {classmate:.0%}; aim under {float(MOST_FOR_A_CLASSMATE):.0%}"
        if (self._misread_twice() or 0) > _MOST_MISREAD_TWICE:
            yield "misread givens often cost twice: small whole numbers and simple fractions prove too little"


def _forgotten_returns(exercise: type[Exercise]) -> Iterator[str]:
    """None means "not asked" or "no mistake here", so nothing else would show that a `return` is missing."""
    for name, step in (exercise.parts | exercise.mistakes).items():
        _, is_method, body = inspect.getsource(step.function).partition("def ")
        if is_method and not re.search(r"\breturn\b", body):
            code = step.function.__code__
            yield str(UserError(f"{name} has no `return`, so it is never used", code.co_filename, code.co_firstlineno))
