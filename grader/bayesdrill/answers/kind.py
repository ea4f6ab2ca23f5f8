"""What every kind of answer can do, and what it tells the rest of the toolkit about itself."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Number
from random import Random
from typing import Any, ClassVar, Literal, Self

from msgspec import Struct, structs, to_builtins

from bayesdrill.answers import prose, working
from bayesdrill.answers.bubbles import Bubbles
from bayesdrill.answers.causes import MESSAGES, UnreadableError
from bayesdrill.answers.limits import MOST_CHARACTERS
from bayesdrill.answers.quiz_forms import QuizForm
from bayesdrill.answers.rules import Rules
from bayesdrill.answers.spelling import INVISIBLE
from bayesdrill.answers.verdicts import NOTHING_TYPED, TOLERANCE, Judgement, Reading, Verdict
from bayesdrill.basics.language import Lang, Phrase


class Kind(Struct, frozen=True, tag_field="kind"):
    """A form of answer: how it is read, judged, written, asked for and stored.

    A subclass needs a `tag`, the same text as its `name`, a `description`, `_read` and `coerce`. Its fields are
    stored in runs, and its values must be hashable. `catalogue.py` registers it.

    The defaults suit a value that is a plain word. Otherwise write `dump` and `load` unless it is JSON data, `write`
    unless a student types `str(value)`, and `_fault` for a tolerance. A kind made of several numbers must be a list,
    with an `entry_kind` as `ListOf` has.
    """

    name: ClassVar[str]
    marked_by: ClassVar[Literal["key", "person", "tests"]] = "key"

    # What a student is told and given.
    description: ClassVar[Phrase]  # the form of the answer, in a few words
    advice: ClassVar[Phrase | None] = None  # Markdown, for the sheet's help on typing
    narrower_rule: ClassVar[Phrase | None] = None  # Markdown, where the general tolerance is not the whole rule
    blank_warning: ClassVar[Phrase | None] = None  # what `check` says of a blank that can cost points
    one_slip: ClassVar[Phrase | None] = None  # what is said of an answer that `is_one_slip_from` a right one
    messages: ClassVar[Mapping[str, Phrase]] = {}  # by cause, besides those that all kinds share
    # What the answer is given in: a box of one line or of several, one choice, ticks, or a choice for each item.
    control: ClassVar[Literal["line", "lines", "choice", "ticks", "items", "none"]] = "line"
    items: ClassVar[tuple[str, ...]] = ()  # the numerals by which the statement lists them
    is_lettered: ClassVar[bool] = False  # its options are sentences, which the question lists shuffled, under letters
    needs_working: ClassVar[bool] = True  # whether paper leaves room to work it out
    most_characters: ClassVar[int] = MOST_CHARACTERS

    # What its values are.
    numeric: ClassVar[bool] = False  # each is one number
    whole: ClassVar[bool] = False  # each is a whole number, which nobody rounds
    symbolic: ClassVar[bool] = False  # each is an expression in symbols
    certainties: ClassVar[tuple[int, ...]] = ()  # the values that leave a later part nothing to work out
    has_many_answers: ClassVar[bool] = False  # the key is one of them, and later parts build on the student's own
    justifies: ClassVar[bool] = False  # it is judged on the student's own answers to the parts that it reads

    # Entries

    @property
    def entry_kind(self) -> "Kind":
        """The kind of each entry. An answer that is no list is its own single entry."""
        return self

    @property
    def is_list(self) -> bool:
        return self.entry_kind is not self

    @property
    def is_quantity(self) -> bool:
        """Whether answers of this kind are numbers, alone or in a list."""
        return self.entry_kind.numeric

    @property
    def entry_count(self) -> int:
        """How many entries are asked for. It is 0 where the student is not told."""
        return 1

    def spread(self, value: Any) -> tuple[Any, ...]:
        """A value, entry by entry."""
        return (value,)

    def gathered(self, entries: Sequence[Any]) -> Any:
        """The value that has these entries: the inverse of `spread`."""
        return entries[0]

    # Reading and marking

    def read(self, text: str, lang: Lang) -> Reading:
        """Understand typed text. This never sees a key, and never raises."""
        if not text.isascii():
            text = text.translate(INVISIBLE)
        text = text.strip()
        if not text:
            return NOTHING_TYPED
        if len(text) > self.most_characters:
            return self._unreadable(UnreadableError("too_long", limit=self.most_characters), lang)
        reading = self._attempt(text, lang)
        if reading.content is not None or reading.blank:
            return reading
        if reading.cause == "hedge" and not self.is_list and len(steps := working.listed_steps(text)) > 1:
            as_working = self._read_working(steps, lang)
            if as_working.steps:
                return as_working
        return self._read_in_words(text, lang) or reading

    def _attempt(self, text: str, lang: Lang) -> Reading:
        try:
            return self._read(text, lang)
        except UnreadableError as error:
            return self._unreadable(error, lang)

    def _unreadable(self, error: UnreadableError, lang: Lang) -> Reading:
        return Reading(readable=False, cause=error.cause, message=self._explain(error.cause, lang, **error.details))

    def _read_in_words(self, text: str, lang: Lang) -> Reading | None:
        """The reading of the result in a sentence or in some working, if it has one beyond doubt."""
        steps = working.steps_of(text)
        return self._read_sentence(steps[0], lang) if len(steps) == 1 else self._read_working(steps, lang)

    def _read_working(self, steps: list[str], lang: Lang) -> Reading:
        result = working.result_of(steps)
        reading = self._read_sentence(result, lang) if result else None
        if reading and reading.content is not None:
            earlier = (self._read_sentence(step, lang) for step in steps[:-1])
            return structs.replace(reading, steps=tuple(filter(None, earlier)))
        if self.is_quantity and working.is_only_a_remark(steps[-1]):  # P = 0.7, so it is spam
            return self.read("\n".join(steps[:-1]), lang)
        return self._unreadable(UnreadableError("no_result"), lang)

    def _read_sentence(self, text: str, lang: Lang) -> Reading | None:
        sentence = prose.cut_down(text)
        reading = self._attempt(self._without_nouns(sentence.claim), lang)
        if reading.content is None:
            return None
        subject = self.read(sentence.subject, lang)
        if subject.cause == "no_result":  # it holds rival answers of its own, as `A so B` does in `A so B so C`
            return subject
        for other in (subject, self.read(sentence.reason, lang)):
            if other.content is not None and not other.blank and not self._agree(reading, other, lang):
                return self._unreadable(UnreadableError("no_result"), lang)
        return reading

    def _agree(self, one: Reading, other: Reading, lang: Lang) -> bool:
        judgements = (self.compare(one, other.value, lang), self.compare(other, one.value, lang))
        return any(judgement.verdict == Verdict.RIGHT for judgement in judgements)

    def _without_nouns(self, claim: str) -> str:
        """A claim without the words that only say what it counts, or what sort of thing it is."""
        return claim

    def _read(self, text: str, lang: Lang) -> Reading:
        """The reading of text that is not blank. Raises UnreadableError."""
        raise NotImplementedError

    def compare(
        self, reading: Reading, expected: Any, lang: Lang, tolerance: Fraction = TOLERANCE, recomputed: bool = False
    ) -> Judgement:
        """Judge a reading. Against a key `recomputed` from typed decimals, an exact form gets their tolerance."""
        cause, message = reading.cause, reading.message
        if reading.blank:
            verdict = Verdict.BLANK
        elif reading.content is None:
            verdict = Verdict.WRONG if reading.readable else Verdict.UNREADABLE
        else:
            cause = self._fault(reading, expected, tolerance, recomputed)
            verdict = Verdict.WRONG if cause else Verdict.RIGHT
            if cause and reading.steps and self._passes_through(reading, expected, lang):
                cause, verdict = "no_result", Verdict.UNREADABLE
            message = self._explain(cause, lang) if cause else ""
        return Judgement(verdict=verdict, cause=cause, message=message, read_as=reading.read_as)

    def _passes_through(self, reading: Reading, expected: Any, lang: Lang) -> bool:
        """Working that reaches the key and goes on may be an answer and an afterthought, which a person must tell."""
        return any(self.compare(step, expected, lang).verdict == Verdict.RIGHT for step in reading.steps)

    def _fault(self, reading: Reading, expected: Any, tolerance: Fraction, recomputed: bool) -> str | None:
        """Why a reading that has a value is wrong, or None if it is right."""
        return None if self.same(reading.value, expected) else "different"

    def _explain(self, cause: str, lang: Lang, **details: object) -> str:
        message = self.messages.get(cause) or MESSAGES[cause]
        return message(lang, **details)

    def may_hold_an_answer(self, text: str) -> bool:
        """Whether a person should look at this unreadable text: not if it plainly holds nothing of the right sort."""
        return any(character.isalpha() for character in text)

    def credit(self, reading: Reading, key: Any, rules: Rules) -> Fraction | None:
        """The share of its points that a reading earns under the kind's own rule. With None, the verdict decides."""
        return None

    # Values

    def coerce(self, value: Any) -> Any:
        """An author's value in its canonical form. Raises TypeError or ValueError if it does not fit."""
        raise NotImplementedError

    def require_markable(self, value: Any) -> None:
        """Raise TypeError for several numbers in a kind that is no list. They would be compared as one word is."""
        if not isinstance(value, tuple) or self.is_list or self.has_many_answers:
            return
        if any(isinstance(member, Number) for member in value):
            raise TypeError(f"the kind {self.name} holds several numbers, so it needs an `entry_kind`, as ListOf has")

    def in_range(self, value: Any) -> bool:
        """Whether a canonical value is one that this kind of quantity can have."""
        try:
            self.coerce(value)
        except (TypeError, ValueError):
            return False
        return True

    def same(self, a: Any, b: Any) -> bool:
        return bool(a == b)

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        """The value as a student would type it. It is always judged right against that value."""
        return str(value)

    def rounded(self, value: Any, digits: int) -> Any:
        """The value rounded to significant digits, for the kinds that may be rounded."""
        return value

    def accepts(
        self, value: Any, expected: Any, *, rounded: bool, tolerance: Fraction = TOLERANCE, recomputed: bool = False
    ) -> bool:
        """Whether this value would be right, typed as a decimal (`rounded`) or as an exact form."""
        return self.same(value, expected)

    def narrower_margin(self, key: Any) -> Fraction | None:
        """How far a decimal may be from this key under the `narrower_rule`, where that applies."""
        return None

    def slip(self, value: Any, rng: Random) -> Any:
        """What a careless simulated student gets in place of this value. In a list of numbers, one entry slips."""
        return value

    def as_key(self, answer: Any, key: Any) -> Any:
        """A student's answer in the place of a key that is one of many. It judges others as that key does."""
        return answer

    def is_trivial(self, value: Any) -> bool:
        """Whether an answer that is one of many took no thought, so that nothing is earned by building on it."""
        return False

    def comes_close(self, judgement: Judgement) -> bool:
        """Whether a wrong answer that is one of many got so far that it must have been meant for these conditions."""
        return False

    def is_one_slip_from(self, value: Any, key: Any) -> bool:
        """Whether a wrong answer that is one of many would be right if one slip in it were mended."""
        return False

    def trivial_answers(self, key: Any) -> list[Any]:
        """Some such answers, which `verify` tries."""
        return []

    def choosing(self, option: str, key: Any) -> Any:
        """The wrong answer of one who picks this lettered option. None if it is right, or is not on offer."""
        return None

    def dump(self, value: Any) -> Any:
        """The value as JSON data, for `load` to bring back."""
        try:
            return to_builtins(value)
        except TypeError:
            raise TypeError(f"the kind {self.name} needs `dump` and `load`, since {value!r} is no JSON data") from None

    def load(self, data: Any) -> Any:
        return self.coerce(data)

    # Asking

    def as_asked(self, key: Any, words: Mapping[str, object], unit: str) -> Self:
        """The kind as one variant asks for it, with the words for options and the unit that its template gives."""
        return self

    def shuffled(self, rng: Random) -> Self:
        """The kind with its lettered options in another order."""
        return self

    def listing(self, value: Any = None) -> str:
        """Markdown that lists its lettered options: all of them, or those of one answer."""
        return ""

    @property
    def boxes(self) -> tuple[str, ...]:
        """The names of its boxes, if it is one answer that is typed in several."""
        return ()

    def as_shown(self) -> Self:
        """The kind with only what the student sees of it. This goes into the answer file, so it must tell no key."""
        return self

    def describe(self, lang: Lang) -> str:
        """One short line that tells a student the form of the answer."""
        return self.description(lang)

    def offered(self, lang: Lang) -> dict[str, str]:
        """What its control offers to choose or tick: the text that each writes in the answer, and what it shows."""
        return {}

    def bubbles(self, lang: Lang) -> Bubbles | None:
        """How it is marked on an answer sheet. With None, it is written in a box."""
        return None

    def page_check(self, lang: Lang) -> dict[str, object]:
        """What lets a page warn of text that cannot be read; see `page_check.py`. It must tell no key."""
        return {} if self.most_characters == MOST_CHARACTERS else {"mostCharacters": self.most_characters}

    @property
    def shared_advice(self) -> tuple[Phrase, ...]:
        """The lines of `shared_advice.py` that apply to it."""
        return ()

    def scoring_note(self, rules: Rules, lang: Lang) -> str:
        """The rule by which `credit` works, for the sheet."""
        return ""

    def quiz_form(self, key: Any, mistakes: Iterable[Any], lang: Lang, rng: Random) -> QuizForm | None:
        """How an LMS's quiz can ask for it. With None, the part is shown but not marked."""
        return None

    def _hold_as_tuples(self, *fields: str) -> None:
        """Authors pass lists; a kind must be hashable."""
        for field in fields:
            names = getattr(self, field)
            if isinstance(names, str) or not all(isinstance(name, str) and name.strip() for name in names):
                raise TypeError(f"The {field} of a {self.name} must be a sequence of names, not {names!r}.")
            if len(set(names)) < len(names):
                raise ValueError(f"The {field} of a {self.name} must all differ: {names!r}.")
            structs.force_setattr(self, field, tuple(names))
