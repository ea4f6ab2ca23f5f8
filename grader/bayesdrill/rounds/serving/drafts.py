"""Showing the instructor what students have typed on the server and not handed in."""

from collections.abc import Iterator

from bayesdrill.basics.files import write_whole
from bayesdrill.basics.listing import listed
from bayesdrill.basics.spreadsheets import csv_text
from bayesdrill.course.storage.collection import is_handed_in
from bayesdrill.course.storage.mailbox import reading_mailbox
from bayesdrill.course.storage.run import Run

_MOST_NAMED = 20


def write_drafts(run: Run) -> Iterator[str]:
    """Yields a notice if there are any."""
    path = run.results_folder / "drafts.csv"
    with reading_mailbox(run.private) as mailbox:
        drafts = [it for it in mailbox.drafts.values() if not is_handed_in(it, mailbox)] if mailbox else []
    if not drafts:
        path.unlink(missing_ok=True)
        return
    rows = [["id", "saved", "part", "answer"]]
    for draft in drafts:
        saved = run.assignment.zones.written(draft.at) if draft.at else ""
        rows += [[draft.student, saved, label, text] for label, text in draft.answers.items()]
    write_whole(path, csv_text(rows))
    students = list(dict.fromkeys(draft.student for draft in drafts))
    yield f"typed on the server and not handed in: {listed(students, _MOST_NAMED)}. See {path}"
