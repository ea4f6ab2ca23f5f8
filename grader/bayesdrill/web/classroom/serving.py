"""`serve`: the application, the clerk and the port, put together."""

import signal
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from threading import Event, Thread

from bayesdrill.basics.errors import UserError
from bayesdrill.course.grades.sandboxing import Sandboxing
from bayesdrill.course.storage.mailbox import mailbox_in
from bayesdrill.course.storage.opening import faults_explained
from bayesdrill.course.term_file import read_course
from bayesdrill.render.sheets.sheet import sheet_page
from bayesdrill.rounds.serving.background import Clerk, Tell
from bayesdrill.rounds.serving.homework import Homework
from bayesdrill.rounds.serving.served import ServedRun
from bayesdrill.rounds.sitting import Sitting
from bayesdrill.web.classroom.access import Access
from bayesdrill.web.classroom.app import create_app
from bayesdrill.web.classroom.instructor import desk_address, mount_desks, write_for_the_instructor
from bayesdrill.web.classroom.listening import bind, listen

# A thread gives up the interpreter at each call to SQLite. At Python's own 5 ms, getting it back takes long.
_SECONDS_OF_A_TURN = 0.0005
_PRINTED = "It is printed as an exam, so it shows no sheet and takes no hand-in. Feedback appears as usual."
_MAY_BE_AN_EXAM = (
    "It stays closed, since its group is not called homework and so it may be an exam. "
    "To open it, set `opens` in its assignment and run `bayesdrill grade` on it."
)
_OPEN_NOW = "Its sheets can be read from now on. If it is an exam, stop, and `print` it or give it `opens` first."


@dataclass(frozen=True, kw_only=True)
class ServeOptions:
    host: str = "127.0.0.1"
    port: int = 8000
    url: str | None = None
    scheduler: str | None = None
    lti: Path | None = None  # the folder of the tool's key and of its LMSs


def serve(given: Sequence[Path], options: ServeOptions, tell: Tell, *, show: Mapping[str, str] = {}) -> None:
    """Until Ctrl+C. For a simulated class, `show` has a word on each student whose link is to be told."""
    bound, url = bind(options.host, options.port, options.url)
    runs, stopping = served_runs(given), Event()
    workers = [Clerk(runs, options.scheduler, tell).work]
    lti, registration = None, ""
    if options.lti:
        from bayesdrill.web.lti.courier import Courier
        from bayesdrill.web.lti.pages import lti_pages
        from bayesdrill.web.lti.tool import Tool

        tool = Tool(options.lti, url)
        courier = Courier(tool, runs, tell)
        workers.append(courier.work)
        lti, registration = lti_pages(tool, runs, courier, tell), f"{url}lti/register/{tool.registration_word}"
    for served in runs:
        with faults_explained(mailbox_in(served.private)):
            served.note_serving(url, registration, runs)
        tell(f"{served.assignment.title}\n  each student's own link: {served.write_links()}")
        tell(f"  for you alone:           {write_for_the_instructor(served)}")
        if served.is_printed:
            tell(f"  {_PRINTED}")
        elif served.is_closed:
            tell(f"  {_MAY_BE_AN_EXAM}")
        elif len(runs) > 1 and served.assignment.opens is None:
            tell(f"  {_OPEN_NOW}")
        for student, word in show.items():
            tell(f"  student {student}, {word}: {served.link_of(student)}")
        if show:
            tell(f"  your desk: {desk_address(served)}")

    access = Access(runs, are_one_course=len(given) == 1)
    app = create_app(access, url, tell, open_to_other_sites=lti)
    sittings = {served: Sitting(served.folder, Sandboxing(scheduler=options.scheduler)) for served in runs}
    mount_desks(app, sittings)
    for served in runs:
        _warm_up(served)
    sys.setswitchinterval(_SECONDS_OF_A_TURN)
    server = listen(app, bound, url)
    for work in workers:
        Thread(target=work, args=[stopping], daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tell(f"Serving at {url} (Ctrl+C stops).")
    try:
        server.run()
    finally:
        stopping.set()
        for sitting in sittings.values():
            sitting.close()


def _warm_up(served: ServedRun) -> None:
    """Loading the exercises takes a second, for which no student should wait."""
    with served.run() as run:
        student = next(iter(run.students))
    sheet = Homework(served, student, datetime.now(UTC)).sheet
    sheet_page(sheet, answer_file="")


def served_runs(given: Sequence[Path]) -> list[ServedRun]:
    """A file among them is a course's, and stands for its runs."""
    courses = [path for path in given if path.is_file()]
    folders = [path for path in given if not path.is_file()]
    named = {folder.resolve() for folder in folders}
    in_doubt: set[Path] = set()
    for path in courses:
        for group in read_course(path).groups:
            listed = [path.parent / run for run in group.runs]
            folders += listed
            if not group.is_homework:
                in_doubt.update(folder.resolve() for folder in listed)
    runs: dict[str, ServedRun] = {}
    for whole, folder in {folder.resolve(): folder for folder in folders}.items():
        served = ServedRun(folder, may_be_an_exam=whole in in_doubt - named)
        twin = runs.setdefault(served.secret("run"), served)
        if twin is not served:
            raise UserError(f"this is a copy of {twin.folder}, with the same links. Serve one of them.", folder)
    return list(runs.values())
