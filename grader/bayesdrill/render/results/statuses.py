"""A grade's status in words, for the instructor's pages."""

from bayesdrill.basics.language import Phrase
from bayesdrill.course.results import Status

STATUSES: dict[Status, Phrase] = {
    "needs_review": Phrase("to review", "a revisar"),
    "error": Phrase("a fault of the grader", "falha do corretor"),
    "graded": Phrase("final", "nota final"),
    "missing": Phrase("missing", "sem entrega"),
    "excused": Phrase("excused", "dispensa"),
}
