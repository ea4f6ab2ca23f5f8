"""Choosing what to practise next, and working through one variant."""

from dataclasses import dataclass, field
from random import Random

from bayesdrill.answers import Verdict
from bayesdrill.authoring.bank import Entry, built_in, find
from bayesdrill.authoring.topics import topics
from bayesdrill.authoring.variant import Question, Recipe, Variant
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.language import Lang
from bayesdrill.marking.marker import Mark, mark_variant
from bayesdrill.marking.work import CREDITED
from bayesdrill.practice.progress import Progress

# Neither gives a verdict at once, so they come up only when they are asked for.
_ON_REQUEST = ("discussion", "programs")
_LEAST_WEIGHT = 0.03


def pool(choice: str | None) -> list[Entry]:
    """The exercises that an id, a topic or a path stands for; with no choice, all that give instant feedback."""
    entries = built_in().values()
    if not choice:
        return [entry for entry in entries if entry.topic not in _ON_REQUEST]
    if chosen := [entry for entry in entries if choice.lower() in (entry.id, entry.topic)]:
        return chosen
    try:
        return [find(choice)]
    except UserError:
        raise UserError(f"unknown exercise or topic {choice!r}.{suggest(choice, [*topics(), *built_in()])}") from None


@dataclass
class PartState:
    """How far the student has come with one part."""

    mark: Mark | None = None
    hints: int = 0
    revealed: bool = False
    counted: bool = False

    @property
    def solved(self) -> bool:
        return self.mark is not None and self.mark.verdict in CREDITED


@dataclass
class Drill:
    """One variant being worked. Only the first real try at each part counts towards progress."""

    variant: Variant
    progress: Progress
    states: dict[str, PartState] = field(init=False)

    def __post_init__(self) -> None:
        self.states = {asked.letter: PartState() for asked in self.variant.questions}

    def answer(self, asked: Question, text: str) -> Mark:
        """Mark one part, following through from the student's own answers to the others."""
        typed = {letter: state.mark.typed for letter, state in self.states.items() if state.mark and not state.revealed}
        typed[asked.letter] = text
        mark = mark_variant(self.variant, typed, trusted=True)[asked.letter]
        state = self.states[asked.letter]
        state.mark = mark
        if mark.verdict == Verdict.NEEDS_REVIEW:
            state.revealed = True  # nobody marks an essay here: the student compares it with the model answer
        elif mark.verdict in (*CREDITED, Verdict.WRONG):
            self._count(asked, state.solved, mark.mistakes)
        return mark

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
        state = self.states[asked.letter]
        if not state.counted and asked.kind.marked_by != "person":
            state.counted = True
            self.progress.record(self.variant.entry.id, asked.name, right, mistakes)


class Coach:
    """Deals fresh variants, and most often those of the exercises that the student gets wrong."""

    def __init__(self, entries: list[Entry], lang: Lang, progress: Progress, rng: Random | None = None) -> None:
        self.entries = entries
        self.lang = lang
        self.progress = progress
        self._rng = rng or Random()
        self._last: Entry | None = None

    def deal(self, entry: Entry | None = None) -> Drill:
        self._last = entry or self._choose()
        drill = Drill(Recipe(self._last).draw(self._rng, self.lang), self.progress)
        mark_variant(drill.variant, {"a": "1"})  # loads the grammar now, and not while the student waits for a verdict
        return drill

    def _choose(self) -> Entry:
        entries = [entry for entry in self.entries if entry is not self._last] or self.entries
        weights = [_LEAST_WEIGHT + (1 - self.progress.standings[entry.id].mastery) ** 3 for entry in entries]
        return self._rng.choices(entries, weights)[0]
