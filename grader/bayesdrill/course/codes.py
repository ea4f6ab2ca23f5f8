"""The codes of sheets that belong to nobody in advance: spares, and versions that many students share."""

from collections.abc import Iterator
from itertools import count, islice, takewhile
from typing import Literal

from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.course.issuing import draw_sheets
from bayesdrill.course.roster import Student
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import keyed_hash

Series = Literal["S", "V"]
SPARES: Series = "S"
VERSIONS: Series = "V"

# No two look alike, and with so many codes unused a slip in typing one is noticed.
_SIGNS = "ACDEFHJKMNPRTUWXY3479"
_LENGTH = 5


def issue_codes(run: Run, series: Series, wanted: int, progress: Progress = silently) -> list[str]:
    """The first codes of a series, each with its frozen sheet. Asking again gives the same ones."""
    codes = list(islice(_codes(run, series), wanted))
    draw_sheets(run, [Student(code) for code in codes if run.sheets.get(code) is None], progress)
    return codes


def issued_codes(run: Run, series: Series) -> list[str]:
    return list(takewhile(run.sheets.get, _codes(run, series)))


def _codes(run: Run, series: Series) -> Iterator[str]:
    taken = {student.upper() for student in run.students.keys()}  # noqa: SIM118
    for serial in count():
        digest = keyed_hash(run.header.secret, "code", series, serial)
        code = f"{series}-" + "".join(_SIGNS[byte % len(_SIGNS)] for byte in digest[:_LENGTH])
        if code not in taken:
            taken.add(code)
            yield code
