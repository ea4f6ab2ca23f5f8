"""Sweeping an exercise's variants for defects, before any student meets one."""

import inspect
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Any, Protocol

import msgspec
from sympy import Rational

from bayesdrill.answers import Count, Essay, Formula, Function, Probability, Verdict
from bayesdrill.answers.numerals import is_infinite
from bayesdrill.answers.precision import ASKED_DIGITS, FEWEST_DIGITS
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.variant import FrozenVariant, Question, Recipe, Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang

MOST_FOR_A_CLASSMATE = Fraction(1, 4)
_NEARLY_ALWAYS = 0.9
_ENOUGH_TO_JUDGE = 50
_CONSTANTS = ("0", "1", "2", "0.5")
_AMBIGUOUS_NUMBER = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?!\d|[.,]\d)")
_UNFORMATTED = re.compile(r"\bNone\b(?! [a-z])|<\w+ object|<built-in|<bound method|\b(nan|zoo)\b|\d\.\d{12}")
_CODE_OR_FIGURE = re.compile(r'^`{3,}(?!\w+\n\{"type":"Table")\w.*?^`{3,}|`[^`\n]+`', re.DOTALL | re.MULTILINE)


class Marked(Protocol):
    @property
    def verdict(self) -> Verdict: ...
    @property
    def credit(self) -> Fraction: ...
    @property
    def mistakes(self) -> tuple[str, ...]: ...


# The grader and the typesetter that students will meet live on higher floors, so the caller hands them in.
Marker = Callable[[Variant, Mapping[str, str]], Mapping[str, Marked]]
Typesetter = Callable[[str], object]


@dataclass
class Sweep:
    """What a sweep found. Defects fail it; notes are for the author to weigh."""

    exercise: str
    variants: int = 0
    distinct: int = 0
    refusals: Counter[str] = field(default_factory=Counter)
    classmate: float | None = None  # the mean share of the points that another variant's key earns
    defects: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def refused(self) -> float:
        return self.refusals.total() / max(self.refusals.total() + self.variants, 1)


def verify(recipe: Recipe, variants: int, mark: Marker, typeset: Typesetter) -> Sweep:
    sweep = Sweep(recipe.entry.id)
    defects: dict[str, int] = {}
    keys: defaultdict[str, Counter[str]] = defaultdict(Counter)
    givens: set[bytes] = set()
    earned: list[Fraction] = []
    last: dict[Lang, dict[str, str]] = {}
    try:
        languages = recipe.entry.languages
        for seed in range(variants):
            variant = recipe.draw(Random(seed), languages[seed % len(languages)], sweep.refusals)
            sweep.variants += 1
            for defect in (*_storing(variant), *_marking(variant, mark), *_wording(variant, typeset)):
                defects.setdefault(defect, seed)
            givens.add(msgspec.json.encode({k: v for k, v in variant.exercise.dump().items() if k != "story"}))
            for asked in _typed(variant):
                if not isinstance(asked.kind, Formula):
                    keys[asked.name][repr(asked.kind.dump(asked.key))] += 1
            if _typed(variant) and variant.lang in last:
                earned.append(_share(variant, mark(variant, last[variant.lang])))
            last[variant.lang] = _key(variant)
    except UserError as error:
        defects[str(error)] = sweep.variants
    sweep.defects = [f"{defect} (seed {seed})" for defect, seed in defects.items()]
    sweep.defects += _forgotten_returns(recipe.entry.exercise)
    sweep.distinct = len(givens)
    sweep.classmate = float(sum(earned) / len(earned)) if earned else None
    if sweep.variants >= _ENOUGH_TO_JUDGE:
        sweep.notes = list(_notes(sweep, keys))
    return sweep


def _forgotten_returns(exercise: type[Exercise]) -> Iterator[str]:
    """None means "not asked" or "no mistake here", so nothing else would show that a `return` is missing."""
    for name, step in (exercise.parts | exercise.mistakes).items():
        _, is_method, body = inspect.getsource(step.function).partition("def ")
        if is_method and not re.search(r"\breturn\b", body):
            code = step.function.__code__
            yield str(UserError(f"{name} has no `return`, so it is never used", code.co_filename, code.co_firstlineno))


def _notes(sweep: Sweep, keys: Mapping[str, Counter[str]]) -> Iterator[str]:
    for name, counts in keys.items():
        if (share := counts.most_common(1)[0][1] / counts.total()) >= _NEARLY_ALWAYS:
            yield f"{name} has the same answer in {share:.0%} of variants"
    if sweep.classmate is not None and sweep.classmate > MOST_FOR_A_CLASSMATE:
        yield f"a classmate's key earns {sweep.classmate:.0%}; aim under {float(MOST_FOR_A_CLASSMATE):.0%}"


def _typed(variant: Variant) -> list[Question]:
    return [asked for asked in variant.questions if not isinstance(asked.kind, Essay | Function)]


def _key(variant: Variant, digits: int | None = None) -> dict[str, str]:
    return {asked.letter: asked.kind.write(asked.key, variant.lang, digits) for asked in _typed(variant)}


def _share(variant: Variant, marks: Mapping[str, Marked]) -> Fraction:
    total = sum(marks[asked.letter].credit * asked.weight for asked in variant.questions)
    return max(Fraction(total), Fraction(0)) / sum(asked.weight for asked in variant.questions)


def _storing(variant: Variant) -> Iterator[str]:
    frozen = msgspec.json.decode(msgspec.json.encode(variant.freeze()), type=FrozenVariant)
    thawed = Variant.thaw(frozen, variant.entry, variant.lang)
    for asked, stored in zip(thawed.questions, frozen.questions, strict=True):
        if not asked.kind.same(asked.key, asked.kind.load(stored.key)):
            yield f"{asked.name} changes when the givens are stored and read back: a part may depend on nothing else"


def _marking(variant: Variant, mark: Marker) -> Iterator[str]:
    if any(marked.credit > 0 for marked in mark(variant, {}).values()):
        yield "a blank answer earns points"
    for digits in (None, ASKED_DIGITS):
        marks = mark(variant, _key(variant, digits))
        for asked in _typed(variant):
            if marks[asked.letter].verdict != Verdict.RIGHT:
                yield f"the key of {asked.name} is marked {marks[asked.letter].verdict}"
    for constant in _CONSTANTS:
        sheet = {asked.letter: "; ".join([constant] * getattr(asked.kind, "length", 1)) for asked in _typed(variant)}
        if any(marked.verdict == Verdict.FOLLOW_THROUGH for marked in mark(variant, sheet).values()):
            yield f"typing {constant} everywhere earns follow-through"
    for asked in _typed(variant):
        yield from _mistakes(variant, asked, mark)
        yield from _one_slip(variant, asked, mark)


def _mistakes(variant: Variant, asked: Question, mark: Marker) -> Iterator[str]:
    key = _key(variant)
    for name, value in variant.mistakes(asked).items():
        for digits in (None, FEWEST_DIGITS) if asked.kind.is_quantity else (None,):
            marked = mark(variant, key | {asked.letter: asked.kind.write(value, variant.lang, digits)})[asked.letter]
            if marked.verdict != Verdict.WRONG:
                yield f"the mistake {name} is marked {marked.verdict}"
            elif digits is None and name not in marked.mistakes:
                yield f"the mistake {name} is not named"


def _one_slip(variant: Variant, slipped: Question, mark: Marker) -> Iterator[str]:
    """One number a little off, and all later parts worked soundly from it, must cost that part alone."""
    if not slipped.kind.is_quantity:
        return
    kind = slipped.kind.entry_kind
    first, *rest = slipped.kind.spread(slipped.key)
    if first == 0 or is_infinite(first):
        return
    slip = first + 1 if isinstance(kind, Count) else kind.rounded(first * Rational(83, 100), 6)
    answers: dict[str, Any] = {slipped.name: slipped.kind.gathered([slip, *rest])}
    sheet = {}
    for asked in _typed(variant):
        value = answers.setdefault(asked.name, variant.exercise.recomputed(asked.name, answers))
        if value is None or not asked.kind.in_range(value) or _is_degenerate(asked, value):
            break
        sheet[asked.letter] = asked.kind.write(value, variant.lang)
    marks = mark(variant, sheet)
    for asked in _typed(variant):
        if asked is not slipped and asked.letter in sheet and marks[asked.letter].credit < 1:
            yield f"a slip in {slipped.name} also costs {asked.name}"


def _is_degenerate(asked: Question, value: Any) -> bool:
    if not asked.kind.is_quantity or value == asked.key:
        return False
    certain = (0, 1) if isinstance(asked.kind.entry_kind, Probability) else (0,)
    pairs = zip(asked.kind.spread(value), asked.kind.spread(asked.key), strict=False)
    return any(entry in certain and entry != key for entry, key in pairs)


def _wording(variant: Variant, typeset: Typesetter) -> Iterator[str]:
    on_the_sheet = {"the statement": f"{variant.title()}\n\n{variant.statement()}"}
    afterwards = {}
    for asked in variant.questions:
        on_the_sheet[f"the question of {asked.name}"] = variant.ask(asked)
        afterwards[f"the solution of {asked.name}"] = variant.solution(asked)
        afterwards |= {f"hint {n} of {asked.name}": hint for n, hint in enumerate(variant.hints(asked), 1)}
        afterwards |= {f"the mistake {name}": variant.explain(name) for name in variant.mistakes(asked)}
        if isinstance(asked.kind, Essay):
            afterwards[f"the rubric of {asked.name}"] = variant.rubric(asked)
    for section, markdown in (on_the_sheet | afterwards).items():
        where = f"{section} ({variant.lang})"
        prose = _CODE_OR_FIGURE.sub("", markdown)
        if not markdown:
            yield f"{where} is empty"
        if section in on_the_sheet and _AMBIGUOUS_NUMBER.search(prose):
            yield f"{where} prints a number like 1.234, which may be read as a decimal or as thousands"
        if _UNFORMATTED.search(prose):
            yield f"{where} prints a raw Python value"
        try:
            typeset(markdown)
        except UserError as error:
            yield f"{where}: {error.message}"
