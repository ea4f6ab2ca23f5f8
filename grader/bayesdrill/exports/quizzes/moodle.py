"""Moodle XML: a category for each exercise, and a cloze or essay question for each variant."""

import re
from base64 import b64encode
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from html import escape
from math import gcd, isclose, lcm
from typing import NamedTuple

from bayesdrill.basics.language import Phrase
from bayesdrill.exports.quizzes.files import pictures, render_xml
from bayesdrill.exports.quizzes.model import Box, ChoiceBox, EssayBox, Item, NumberBox, Quiz, Target, Trap
from bayesdrill.exports.quizzes.numbers import WRITTEN_DIGITS

TARGET = Target(
    name="Moodle",
    smallest=1e-9,  # older versions add 1e-14 to every tolerance
    largest=1e99,
    places=None,
    large_counts=Phrase(
        "three right digits will do, as in `1.23e9`.", "bastam três algarismos certos, como em `1,23e9`."
    ),
    images="@@PLUGINFILE@@/",
    rich_feedback=False,  # it appears in a pop-over
    mixes_essays=False,
    draws_each_alone=True,
)

# A box is as wide as its longest answer. This wrong one is longer than any other, so that all boxes are alike.
_WIDEST = "%0%-1.23456789012e+123"
_LIKE_A_GAP = re.compile(r"\{(?=#|[0-9]*:[A-Z])")


class _Question(NamedTuple):
    name: str
    text: str
    solution: str
    points: float
    essay: EssayBox | None


def write(quiz: Quiz) -> bytes:
    images = pictures(item for pool in quiz.pools for item in pool.items)

    def files(html: str) -> dict[str, str]:
        names = re.findall(rf"{TARGET.images}(\w+\.png)", html) if images else ()
        return {name: b64encode(images[name]).decode() for name in names if name in images}

    def category(*levels: str) -> str:
        return "/".join(("$course$/top", *(level.replace("/", "//").strip("/ ") or "-" for level in levels)))

    return render_xml("moodle", quiz.assignment.language, quiz=quiz, question=_question, files=files, category=category)


def _question(item: Item, number: int) -> _Question:
    boxes = [box for part in item.parts for box in part.boxes]
    essay = boxes[0] if isinstance(boxes[0], EssayBox) else None
    text = item.statement + item.parts[0].ask if essay else _cloze(item)
    solution = "\n".join(part.solution for part in item.parts)
    return _Question(
        name=f"{item.title} {number:03}", text=text, solution=solution, points=float(item.points), essay=essay
    )


def _cloze(item: Item) -> str:
    weights = _weights(item.shares)
    pieces = [_outside_gaps(item.statement)]
    for part, weight in zip(item.parts, weights, strict=True):
        pieces.append(_outside_gaps(part.ask))
        if part.boxes:
            gaps = [_gap(box, weight) for box in part.boxes]
            if len(gaps) > 1:
                gaps = [f'<span style="white-space:nowrap">({n}) {gap}</span>' for n, gap in enumerate(gaps, 1)]
            pieces.append(f'<div style="margin-bottom:1em">{" ".join(gaps)}</div>')
    return "\n".join(pieces)


@cache
def _weights(parts: tuple[tuple[Fraction, int], ...]) -> list[int]:
    """A gap's weight is a whole number: its points where all are whole, and otherwise in the same proportion."""
    shares = [points / (gaps or 1) for points, gaps in parts]
    denominator = lcm(*(share.denominator for share in shares))
    common = 1 if denominator == 1 else gcd(*(share.numerator for share in shares))
    return [int(share * denominator / common) for share in shares]


def _gap(box: Box, weight: int) -> str:
    if isinstance(box, ChoiceBox):
        return _choice_gap(box, weight)
    assert isinstance(box, NumberBox)
    return _number_gap(box, weight)


def _choice_gap(box: ChoiceBox, weight: int) -> str:
    options = []
    for option in box.options:
        worth = "=" if option.right else "%0%"
        options.append(worth + _inside_gap(escape(option.text, quote=False)) + _note(option.feedback))
    layout = "MULTICHOICE_V" if box.long else "MULTICHOICE"
    return f"{{{weight}:{layout}:{'~'.join(options)}}}"


def _number_gap(box: NumberBox, weight: int) -> str:
    # The first answer that matches wins, and the first right one is shown as the key.
    right = [_answer(span.low, span.high) for span in box.accepted]
    if not isclose(box.accepted[0].low + box.accepted[0].high, 2 * box.key):
        right.insert(0, _answer(box.key, box.key))
    wrong = (f"~%0%{_answer(low, high)}{_note(feedback)}" for low, high, feedback in _joined(box.traps))
    unit = box.unit and f" {_outside_gaps(escape(box.unit))}"
    return f"{{{weight}:NUMERICAL:={'~='.join(right)}{''.join(wrong)}~{_WIDEST}}}{unit}"


def _joined(traps: Iterable[Trap]) -> list[tuple[float, float, str]]:
    """Mistakes whose intervals meet share one, or the first would hide the others."""
    joined: list[tuple[float, float, str]] = []
    intervals = [(trap.value - trap.reach, trap.value + trap.reach, trap.feedback) for trap in traps]
    for low, high, feedback in sorted(intervals):
        if joined and low <= joined[-1][1]:
            low, end, earlier = joined.pop()
            high, feedback = max(high, end), earlier + feedback
        joined.append((low, high, feedback))
    return joined


def _answer(low: float, high: float) -> str:
    return f"{(low + high) / 2:.{WRITTEN_DIGITS}g}:{(high - low) / 2:.{WRITTEN_DIGITS}g}"


def _note(feedback: str) -> str:
    return feedback and f"#{_inside_gap(feedback)}"


def _inside_gap(html: str) -> str:
    """Moodle decodes entities once here. It has no escape for a tilde, or for a backslash at the end."""
    text = html.replace("&", "&amp;").replace("}", "\\}").replace("#", "\\#").replace("~", "∼")
    return f"{text} " if text.endswith("\\") else text


def _outside_gaps(html: str) -> str:
    return _LIKE_A_GAP.sub("&#123;", html)
