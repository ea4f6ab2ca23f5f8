"""Which ink is a clear mark. It is judged by the page's other marks: one hand made them, and one scanner saw them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

# A shade is fainter than any pencil, as a mark is that was well rubbed out.
State = Literal["empty", "shaded", "marked", "unclear_mark", "not_found"]

# As `Mark.boldness` has it.
_FAINT = 0.33  # no mark, whatever the others are like
_LIGHT = 0.38  # too light to judge others by
_PLAIN = 0.46  # more than a rubbed-out mark leaves

_DARK = 0.55  # the strength of a soft pencil
_FEWEST_TO_COMPARE = 4
_SHARE_FOR_A_STROKE = 0.6  # of what the page's lighter marks have, which a plain mark must have
_SHARE_FOR_A_FILL = 0.79
_SHARE_OF_THE_USUAL = 0.75  # which a pale mark must have

# As `Mark.cover` has it.
_STROKE = 0.3
_FILL = 0.5
_FAR_FULLER = 0.17  # a clear mark is seldom over 0.15 fuller than its page's fuller ones

# In black and white, or where compression has left specks.
GRAINY = 0.62
_SOLID = 0.88  # an amount
_LIKE_AMOUNT = 0.18  # more or less
_LIKE_GRAIN = 0.25
_LEAST_ALIKE = 0.07  # of a page's marks
_FAR_GRAINIER = 0.15
_DITHERED = 1  # where the marks have this grain, it tells nothing about any one of them
_SHARE_FOR_SPECKS = 0.9


class Mark(NamedTuple):
    """Ink that may be meant as a mark."""

    amount: float  # the mean darkness of its bubble
    strength: float  # the darkness of its darkest tenth
    contrast: float  # between that and its lightest tenth
    grain: float  # its unevenness from pixel to pixel, over what is left of that after smoothing

    @property
    def boldness(self) -> float:
        """A stroke stands out more than an even smudge that is as dark."""
        return self.strength + self.contrast / 2

    @property
    def cover(self) -> float:
        """About the share of its bubble that it fills, however pale it is."""
        return self.amount / self.strength

    def darkened(self, gain: float) -> "Mark":
        return self._replace(amount=gain * self.amount, strength=gain * self.strength, contrast=gain * self.contrast)


class _Hand(NamedTuple):
    """How this student marks, as this scanner shows it."""

    lighter_strength: float  # they may have used both a pen and a pencil
    lighter_boldness: float
    strength: float
    boldness: float
    fuller_cover: float
    coarser_grain: float


def states_of(contents: Sequence[State | Mark], *, is_bilevel: bool, only_plain_marks: bool) -> list[State]:
    """Of all the bubbles of a page."""
    marks = [content for content in contents if isinstance(content, Mark) and content.boldness >= _LIGHT]
    hand = _hand_of(marks)

    def state_of(content: State | Mark) -> State:
        if not isinstance(content, Mark):
            return content
        is_clear = _is_plain(content, hand) or (not only_plain_marks and _is_usual(content, hand))
        if not is_clear:
            return "unclear_mark"
        if hand and (_is_a_fill_among_strokes(content, hand) or _is_a_speckled_smudge(content, hand)):
            return "unclear_mark"
        # Black and white makes a faint mark either black or white. One that is like no other may have been faint.
        # Its specks also show where such a scan was saved in grey.
        may_be_blackened = is_bilevel or content.grain > GRAINY
        return "unclear_mark" if may_be_blackened and _is_odd_among(marks, content) else "marked"

    states = list(map(state_of, contents))
    if is_bilevel and "unclear_mark" in states:
        return [_distrusted(content, state, hand) for content, state in zip(contents, states, strict=True)]
    return states


def _distrusted(content: State | Mark, state: State, hand: _Hand | None) -> State:
    """Where the threshold has eaten into some marks, it may have taken others whole, or blackened a smudge."""
    if hand and isinstance(content, Mark) and _is_coarser(content, hand):
        return "unclear_mark"
    return "shaded" if state == "empty" else state


def _hand_of(marks: Sequence[Mark]) -> _Hand | None:
    if len(marks) < _FEWEST_TO_COMPARE:
        return None
    lighter_strength, strength = np.quantile([mark.strength for mark in marks], (0.25, 0.5))
    lighter_boldness, boldness = np.quantile([mark.boldness for mark in marks], (0.25, 0.5))
    return _Hand(
        lighter_strength=lighter_strength,
        lighter_boldness=lighter_boldness,
        strength=strength,
        boldness=boldness,
        fuller_cover=np.quantile([mark.cover for mark in marks], 0.8, method="lower"),
        coarser_grain=np.quantile([mark.grain for mark in marks], 0.75, method="lower"),
    )


def _is_plain(mark: Mark, hand: _Hand | None) -> bool:
    return mark.boldness >= _PLAIN and not (hand and _is_far_lighter(mark, hand))


def _is_far_lighter(mark: Mark, hand: _Hand) -> bool:
    """A thin stroke pales wherever the picture is blurred. A fill does not, so it is held closer to the others."""
    if mark.strength >= _DARK:
        return False
    strength, boldness = mark.strength / hand.lighter_strength, mark.boldness / hand.lighter_boldness
    least = np.interp(mark.cover, (_STROKE, _FILL), (_SHARE_FOR_A_STROKE, _SHARE_FOR_A_FILL))
    return bool(min(strength, boldness) < least)


def _is_usual(mark: Mark, hand: _Hand | None) -> bool:
    """A pale mark counts on a page where the others are hardly darker. Alone, it may have been rubbed out."""
    if hand is None:
        return False
    is_as_strong = mark.strength >= _SHARE_OF_THE_USUAL * hand.strength
    return is_as_strong and mark.boldness >= max(_FAINT, _SHARE_OF_THE_USUAL * hand.boldness)


def _is_a_fill_among_strokes(mark: Mark, hand: _Hand) -> bool:
    """One who crosses or ticks leaves a full bubble by blotting a mark out, or by smearing it with a rubber."""
    return mark.cover > hand.fuller_cover + _FAR_FULLER


def _is_a_speckled_smudge(mark: Mark, hand: _Hand) -> bool:
    """Several of them on a page are like each other, but coarser and lighter than its marks."""
    return _is_coarser(mark, hand) and mark.strength < _SHARE_FOR_SPECKS * hand.lighter_strength


def _is_coarser(mark: Mark, hand: _Hand) -> bool:
    return hand.coarser_grain < _DITHERED and mark.grain > hand.coarser_grain + _FAR_GRAINIER


def _is_odd_among(marks: Sequence[Mark], mark: Mark) -> bool:
    grain = mark.grain if mark.amount < _SOLID else 0
    if len(marks) < _FEWEST_TO_COMPARE:
        return grain > GRAINY
    as_full = [it for it in marks if abs(it.amount - mark.amount) < _LIKE_AMOUNT]
    alike = [it for it in as_full if it.grain > GRAINY or grain < it.grain + _LIKE_GRAIN]
    return len(alike) < max(2, _LEAST_ALIKE * len(marks))
