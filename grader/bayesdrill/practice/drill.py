"""Choosing what to practise next, and working through one variant."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from random import Random

from bayesdrill.answers import Kind, Verdict
from bayesdrill.authoring.bank import Entry, built_in, find
from bayesdrill.authoring.topics import topics
from bayesdrill.authoring.variant import Question, Recipe, Variant
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.language import Lang, Phrase, fold
from bayesdrill.marking.marker import Mark, mark_variant
from bayesdrill.marking.work import CREDITED
from bayesdrill.practice.progress import Progress

# Neither gives a verdict at once, so they come up only when they are asked for.
_ON_REQUEST = ("discussion", "programs")
_LEAST_WEIGHT = 0.03
_UNKNOWN = Phrase("unknown exercise or topic {choice!r}.", "exercício ou tópico desconhecido: {choice!r}.")


def pool(choice: str | None, lang: Lang = "en") -> list[Entry]:
    """The exercises that an id, a topic's name or a path stands for; with none, all that give instant feedback."""
    entries = built_in().values()
    if not choice:
        return [entry for entry in entries if entry.topic not in _ON_REQUEST]
    by_name = {fold(name): topic for topic, about in topics().items() for name in about.name}
    wanted = by_name.get(fold(choice), choice.lower())
    if chosen := [entry for entry in entries if wanted in (entry.id, entry.topic)]:
        return chosen
    try:
        return [find(choice)]
    except UserError:
        known = [*topics(), *(topic.name(lang) for topic in topics().values()), *built_in()]
        raise UserError(_UNKNOWN(lang, choice=choice) + suggest(choice, known, lang)) from None


@dataclass
class PartState:
    """How far the student has come with one part."""

    mark: Mark | None = None
    text: str = ""  # what its box opens with
    hints: int = 0
    revealed: bool = False

    @property
    def solved(self) -> bool:
        return self.mark is not None and self.mark.verdict in CREDITED


@dataclass
class Drill:
    """One variant being worked. Only the first real try at each part counts towards progress."""

    variant: Variant
    progress: Progress
    counted: set[str] = field(default_factory=set)  # the parts' letters; a translation shares this very set
    states: dict[str, PartState] = field(init=False)

    def __post_init__(self) -> None:
        self.states = {asked.letter: PartState() for asked in self.variant.questions}

    def answer(self, asked: Question, text: str) -> Mark:
        """Mark one part, following through from the student's own answers, and judge again those that rest on it."""
        marks = self._mark(self._standing_answers() | {asked.letter: text})
        mark, state = marks[asked.letter], self.states[asked.letter]
        state.text = text
        if mark.verdict == Verdict.NEEDS_REVIEW:
            state.revealed = True  # nobody marks an essay here: the student compares it with the model answer
        elif mark.verdict in (*CREDITED, Verdict.WRONG):
            # A slip that was carried on earns points on a sheet, but the exercise still needs practice.
            self._count(asked, mark.verdict == Verdict.RIGHT, mark.mistakes)
        return mark

    def translated(self, lang: Lang, texts: Mapping[str, str]) -> "Drill":
        """The same problem in another language, with the work done so far and with these `texts` in its boxes."""
        twin = Drill(Variant(self.variant.entry, self.variant.exercise, lang), self.progress, self.counted)
        checked = {}
        for old, new in zip(self.variant.questions, twin.variant.questions, strict=True):
            state = self.states[old.letter]
            retyped = partial(_retyped, old=old.kind, old_lang=self.variant.lang, new=new.kind, new_lang=lang)
            text = retyped(texts.get(old.letter, state.text))
            twin.states[new.letter] = PartState(text=text, hints=state.hints, revealed=state.revealed)
            if state.mark and not state.revealed:
                checked[new.letter] = retyped(state.mark.typed)
        twin._mark(checked)
        return twin

    def _standing_answers(self) -> dict[str, str]:
        """What was checked, by letter. An answer whose solution was seen is no longer followed."""
        return {letter: state.mark.typed for letter, state in self.states.items() if state.mark and not state.revealed}

    def _premises_seen(self) -> dict[str, str]:
        """Once the solution's example or conclusion has been seen, later parts are judged on that."""
        variant = self.variant
        premises = [premise for asked in variant.questions for premise in variant.premises(asked)]
        seen = [premise for premise in premises if self.states[premise.letter].revealed]
        return {premise.letter: premise.kind.write(premise.key, variant.lang) for premise in seen}

    def _mark(self, typed: Mapping[str, str]) -> dict[str, Mark]:
        marks = mark_variant(self.variant, self._premises_seen() | dict(typed), trusted=True)
        for letter in typed:
            self.states[letter].mark = marks[letter]
        return marks

    def hint(self, asked: Question) -> str | None:
        """The next hint, if there is one left."""
        state, hints = self.states[asked.letter], self.variant.hints(asked)
        if state.hints >= len(hints):
            return None
        state.hints += 1
        return hints[state.hints - 1]

    def reveal(self, asked: Question) -> None:
        self.states[asked.letter].revealed = True
        self._count(asked, right=False)

    def _count(self, asked: Question, right: bool, mistakes: tuple[str, ...] = ()) -> None:
        if asked.letter not in self.counted and asked.kind.marked_by != "person":
            self.counted.add(asked.letter)
            self.progress.record(self.variant.entry.id, asked.name, right, mistakes)


def _retyped(text: str, *, old: Kind, old_lang: Lang, new: Kind, new_lang: Lang) -> str:
    """The same answer in another language. An entry is rewritten only where it would be read differently."""

    def retyped(entry: str) -> str:
        meant = old.entry_kind.read(entry, old_lang).value
        is_chosen = bool(new.entry_kind.offered(new_lang))  # a control shows only its own language's words
        if meant is None or (not is_chosen and new.entry_kind.read(entry, new_lang).value == meant):
            return entry.strip()
        return new.entry_kind.write(meant, new_lang)

    return "; ".join(map(retyped, text.split(";"))) if old.is_list else retyped(text)


class Coach:
    """Deals fresh variants, and most often those of the exercises that the student gets wrong."""

    def __init__(
        self, entries: list[Entry], lang: Lang, progress: Progress, rng: Random | None = None, last: Entry | None = None
    ) -> None:
        self.entries = entries
        self.lang = lang
        self.progress = progress
        self._rng = rng or Random()
        self._last = last

    def deal(self, entry: Entry | None = None) -> Drill:
        self._last = entry or self._choose()
        drill = Drill(Recipe(self._last).draw(self._rng, self.lang), self.progress)
        mark_variant(drill.variant, {"a": "1"})  # loads the grammar now, and not while the student waits for a verdict
        return drill

    def _choose(self) -> Entry:
        entries = [entry for entry in self.entries if entry is not self._last] or self.entries
        standings = self.progress.standings()
        weights = [_LEAST_WEIGHT + (1 - standings[entry.id].mastery) ** 3 for entry in entries]
        return self._rng.choices(entries, weights)[0]
