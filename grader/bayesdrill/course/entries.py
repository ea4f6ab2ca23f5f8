"""What a person typed in from paper, as a run stores it."""

from datetime import datetime
from fractions import Fraction

import msgspec


class Entry(msgspec.Struct, frozen=True):
    """One student's paper. An answer of "" is a part that they left blank."""

    code: str = ""  # of the sheet that they took, which for their own is their id
    answers: dict[str, str] = {}
    credits: dict[str, Fraction] = {}


class Workbook(msgspec.Struct, frozen=True):
    source: str  # its path from the run's folder: a later workbook from there replaces this one
    content: bytes
    at: datetime
    entries: dict[str, Entry]
