"""What an LMS tells by LTI of its courses and people, and what it is told of their grades."""

from fractions import Fraction

from msgspec import Struct


class Placement(Struct, frozen=True, kw_only=True):
    """An assignment's place in a course of an LMS."""

    platform: str  # the key of its registration
    course: str  # the key of that course
    column: str = ""  # the address of its column in the gradebook
    roster: str = ""  # the address of the course's list of people


class Member(Struct, frozen=True, kw_only=True):
    """A student, in the LMS's words."""

    user: str  # the LMS's own number for them
    name: str = ""
    email: str = ""
    student_id: str = ""  # the institution's id
    placements: frozenset[str] = frozenset()


class Score(Struct, frozen=True, kw_only=True):
    """What a gradebook is to show. Work that waits has no points."""

    points: Fraction | None
    out_of: Fraction
    is_confirmed: bool = True  # False for one that was sent, and that the LMS has not said it took
