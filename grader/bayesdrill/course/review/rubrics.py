"""An open question's rubric, as lines that a marker can tick."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.numbers import read_number
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.intake.amendments import Shares
from bayesdrill.intake.events import Tick

_BULLET = re.compile(r"^(?:[-*+]|\d+[.)]) +", re.MULTILINE)
_FIGURE = r"(?P<figure>\d{1,3}(?:[.,]\d{1,2})?) ?(?P<unit>\\?%|(?:pts?|points?|pontos?|marks?)\b)"
_OPENS_A_LINE = re.compile(rf"^[*(\[]*{_FIGURE}[*)\]:.]*\s*(?:[-–—]\s)?", re.IGNORECASE)
_ENDS_A_LINE = re.compile(rf"\s*\**[(\[]{_FIGURE}[)\]]\**\.?$", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Line:
    number: int  # from 1
    text: str  # Markdown
    share: Fraction  # of the part's points


@dataclass(frozen=True, kw_only=True)
class Rubric:
    id: str  # equal for the students whose lines ask the same, each with their own numbers
    preface: str  # what stands above the lines
    lines: tuple[Line, ...]

    def ticks(self, halves: Mapping[int, bool]) -> tuple[Tick, ...]:
        """`halves` has the number of each line that is met, and whether only half of it is."""
        met = [line for line in self.lines if line.number in halves]
        return tuple(Tick(line=line.number, share=line.share, half=halves[line.number]) for line in met)


def rubric_of(variant: Variant, asked: Question, label: str, shares: Shares) -> Rubric:
    """`shares` are those that the instructor has changed."""
    text = variant.rubric(asked)
    preface, *entries = (piece.strip() for piece in _BULLET.split(text))
    figures = [_OPENS_A_LINE.search(entry) or _ENDS_A_LINE.search(entry) for entry in entries]
    written = _shares_of(figures)
    # Each question of a TOML file has a rubric of its own. A template's is one, filled in with each student's numbers.
    wording = text if variant.entry.path.is_file() else ""
    rubric = fingerprint(label, variant.entry.id, written, wording)[:12]
    lines = []
    for number, (entry, figure, share) in enumerate(zip(entries, figures, written, strict=True), 1):
        words = entry[: figure.start()] + entry[figure.end() :] if figure else entry
        lines.append(Line(number=number, text=words, share=shares.get((rubric, number), share)))
    return Rubric(id=rubric, preface=preface, lines=tuple(lines))


def _shares_of(figures: list[re.Match[str] | None]) -> list[Fraction]:
    """Percentages stand as they are, and points are scaled to the part. Lines that all lack a figure share equally."""
    values = [read_number(figure["figure"], small=True) if figure else Fraction(0) for figure in figures]
    if not any(values):
        return [Fraction(1, len(values)) for _ in values]
    are_percentages = all(figure["unit"].endswith("%") for figure in figures if figure)
    whole = 100 if are_percentages else sum(values)
    return [value / whole for value in values]
