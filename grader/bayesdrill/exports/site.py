"""A static site with an unguessable folder per student, and the list of links for a mail merge."""

from collections.abc import Iterable, Mapping

from bayesdrill.basics.spreadsheets import csv_text
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.results import Grade
from bayesdrill.course.sheet import keyed_hash
from bayesdrill.course.storage.run import Header
from bayesdrill.intake.students import Student
from bayesdrill.render.pages import render_page
from bayesdrill.render.sheets.notes import deadline_note

FEEDBACK_PAGE = "feedback.html"
FRONT_PAGE = "<!doctype html><title>.</title>\n"  # without one, a server may list the folders

_TOKEN_BYTES = 16


def folder_of(header: Header, student: str, times_revoked: int = 0) -> str:
    """A student's link is the same every time, until the class server revokes it."""
    purpose = f"site {times_revoked}" if times_revoked else "site"
    return keyed_hash(header.link_secret, purpose, header.id, student)[:_TOKEN_BYTES].hex()


def index_page(
    assignment: Assignment, student: Student, names: Iterable[str], *, grade: Grade | None, has_feedback: bool
) -> str:
    """It says whether work has come, but no score. Until the run is graded there is no `grade`."""
    deadline = assignment.deadline_for(student.id)
    return render_page(
        "published.html.j2",
        assignment.language,
        title=assignment.title,
        student=student,
        names=list(names),
        feedback=has_feedback,
        status=grade.status if grade else None,
        deadline=deadline_note(assignment, deadline) if deadline else "",
    )


def links_csv(header: Header, students: Iterable[Student], url: str, times_revoked: Mapping[str, int] = {}) -> bytes:
    base = url.rstrip("/") + "/" if url else ""
    rows = [["id", "name", "email", "link"]]
    for student in students:
        folder = folder_of(header, student.id, times_revoked.get(student.id, 0))
        rows.append([student.id, student.name, student.email, f"{base}{folder}/"])
    return csv_text(rows).encode()
