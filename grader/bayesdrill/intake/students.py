"""A student on the roster."""

import re
import unicodedata

from msgspec import Struct


class Student(Struct, frozen=True):
    id: str
    name: str = ""
    email: str = ""
    lms_id: str = ""  # their account's number, when the roster was an LMS's own list


def clean_id(cell: str) -> str:
    """An id without the invisible marks of copying and pasting, or the ".0" of a column once read as numbers."""
    if not cell.isascii():
        visible = "".join(letter for letter in cell if unicodedata.category(letter) != "Cf")
        cell = unicodedata.normalize("NFC", visible).replace("\xa0", " ").strip()
    return cell[:-2] if re.fullmatch(r"\d+\.0", cell) else cell
