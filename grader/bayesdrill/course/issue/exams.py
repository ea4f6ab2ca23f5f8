"""A run as an exam on paper, with sheets that belong to nobody in advance: spares, and versions that many share."""

from base64 import b32encode
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import count, islice, takewhile
from typing import Literal

from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.course.issue.issuing import draw_sheets
from bayesdrill.course.sheet import keyed_hash, points_by_label
from bayesdrill.course.storage.run import Run
from bayesdrill.course.storage.store import encode
from bayesdrill.intake.students import Student
from bayesdrill.platforms.paper.workbook import Exam
from bayesdrill.platforms.scans.forms import BOOKLET, Form, PageCode

Series = Literal["S", "V"]
SPARES: Series = "S"
VERSIONS: Series = "V"

# No two look alike, and with so many codes unused a slip in typing one is noticed.
_SIGNS = "ACDEFHJKMNPRTUWXY3479"
_LENGTH = 5
_SIGNATURE_BYTES = 8
_FORM_BYTES = 5


def exam_of(run: Run) -> Exam:
    @cache
    def points(owner: str) -> dict[str, Fraction]:
        worth: dict[str, Fraction] = {}
        sheet, _ = run.own_sheet(run.seats.get(owner) or owner)
        for label, share in points_by_label(run.assignment, sheet).items():
            worth[label[:-1]] = worth.get(label[:-1], Fraction(0)) + share
            worth[label] = share
        return worth

    return Exam(
        run=run.header.id,
        students=list(run.students.values()),
        spares=issued_codes(run, SPARES),
        versions=issued_codes(run, VERSIONS),
        points=points,
        signature=lambda page: keyed_hash(run.header.link_secret, "entry", page)[:_SIGNATURE_BYTES].hex(),
    )


def issue_codes(run: Run, series: Series, wanted: int, progress: Progress = silently) -> list[str]:
    """The first codes of a series, each with its frozen sheet. Asking again gives the same ones."""
    codes = list(islice(_codes(run, series), wanted))
    draw_sheets(run, [Student(code) for code in codes if code not in run.sheets], progress)
    return codes


def code_of(run: Run, form: Form) -> PageCode:
    """That of a paper's booklet. Another layout gets another code, so papers that are printed already stay readable."""
    digest = keyed_hash(run.header.secret, "form", encode(form).hex())
    return PageCode(run=run.header.id, form=b32encode(digest[:_FORM_BYTES]).decode(), page=BOOKLET)


def issued_codes(run: Run, series: Series) -> list[str]:
    return list(takewhile(lambda code: code in run.sheets, _codes(run, series)))


def _codes(run: Run, series: Series) -> Iterator[str]:
    taken = {student.upper() for student in run.students}
    for serial in count():
        digest = keyed_hash(run.header.secret, "code", series, serial)
        code = f"{series}-" + "".join(_SIGNS[byte % len(_SIGNS)] for byte in digest[:_LENGTH])
        if code not in taken:
            taken.add(code)
            yield code
