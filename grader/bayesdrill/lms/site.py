"""A static site with an unguessable folder per student, and the list of links for a mail merge."""

from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.basics.spreadsheets import csv_text
from bayesdrill.course.run import Run
from bayesdrill.course.sheet import keyed_hash
from bayesdrill.lms.deliveries import FEEDBACK_PAGE, deliveries, handout, recipients
from bayesdrill.lms.outgoing import Export
from bayesdrill.render.pages import render_page

_TOKEN_BYTES = 16


def publish(run: Run, site: Path, url: str = "", *, feedback: bool = False, progress: Progress = silently) -> Export:
    """Write the site and return the links, which stay out of it. A student's link is the same every time."""
    where = site.resolve()
    if run.results_folder.resolve().is_relative_to(where) or run.private.resolve().is_relative_to(where):
        raise UserError("serving this folder would give away the run's keys and grades. Choose another.", site)
    export = Export("links.csv")
    students = list(run.students.values())
    tokens = {
        student.id: keyed_hash(run.header.secret, "site", run.header.id, student.id)[:_TOKEN_BYTES].hex()
        for student in students
    }
    graded = dict.fromkeys(recipients(run, "feedback", export), False) if feedback else {}
    for student, files in deliveries(run, "feedback", graded, export, progress):
        write_whole(site / tokens[student.id] / FEEDBACK_PAGE, files[FEEDBACK_PAGE])
    for student in progress(students, len(students), "Publishing sheets"):
        folder, files = site / tokens[student.id], handout(run, student)
        context = {
            "title": run.assignment.title,
            "student": student,
            "names": list(files),
            "feedback": student in graded,
        }
        files["index.html"] = render_page("published.html.j2", run.assignment.language, **context).encode()
        for name, content in files.items():
            write_whole(folder / name, content)
        if student not in graded:
            (folder / FEEDBACK_PAGE).unlink(missing_ok=True)
    if not (site / "index.html").exists():
        write_whole(site / "index.html", "<!doctype html><title>.</title>\n")  # or a server may list the folders
    base = url.rstrip("/") + "/" if url else ""
    links = ([student.id, student.name, student.email, f"{base}{tokens[student.id]}/"] for student in students)
    export.content = csv_text([["id", "name", "email", "link"], *links]).encode()
    export.written = len(students)
    return export
