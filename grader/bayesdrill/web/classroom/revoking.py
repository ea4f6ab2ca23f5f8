"""Replacing an address that got out, also while the server runs. Each function gives what to tell the instructor."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import printable
from bayesdrill.course.storage.run import database_of
from bayesdrill.intake.students import Student
from bayesdrill.rounds.serving.served import ServedRun
from bayesdrill.web.classroom.access import are_the_same
from bayesdrill.web.classroom.instructor import write_for_the_instructor
from bayesdrill.web.classroom.serving import served_runs


def revoke_links(given: Sequence[Path], student: str) -> str:
    """A link shows its student's others, so those are replaced too, in all the runs that were served together."""
    with _opened(given) as named:
        known = [found for served in named if (found := _roster(served).get(student))]
        if not known:
            everyone = {name for served in named for name in _roster(served)}
            raise UserError(f"no student has the id {student!r}.{suggest(student, everyone)}")
        lines = [f"The old links of {student} no longer work. Send them the new:"]
        lines += [_new_link(served, student) for served in named if student in _roster(served)]
        others = {Path(folder) for served in named for folder in served.serving.companions}
        others -= {served.folder.resolve() for served in named}

    moved = {folder for folder in others if not database_of(folder).exists()}
    with _opened(sorted(others - moved)) as companions:
        for served in companions:
            namesake = _roster(served).get(student)
            if namesake and any(are_the_same(it, namesake, if_unknown=True) for it in known):
                lines.append(_new_link(served, student))
    lines += [f"{folder} was served too, and is gone. If you have moved it, revoke there." for folder in sorted(moved)]
    return "\n".join(lines)


def revoke_desks(given: Sequence[Path]) -> str:
    lines = []
    with _opened(given) as runs:
        for served in runs:
            courses = served.revoke_the_desk()
            path = write_for_the_instructor(served)
            lines.append(f"{served.assignment.title}: the desk's old address no longer works. The new one is in {path}")
            for course in courses:
                lines.append(
                    f"  Open the activity in {printable(course)} and give the new code, to let its students in."
                )
    return "\n".join(lines)


@contextmanager
def _opened(given: Sequence[Path]) -> Iterator[list[ServedRun]]:
    with ExitStack() as stack:
        yield [stack.enter_context(closing(served)) for served in served_runs(given)]


def _roster(served: ServedRun) -> dict[str, Student]:
    with served.run() as run:
        return dict(run.students.items())


def _new_link(served: ServedRun, student: str) -> str:
    served.revoke(student)
    served.write_links()
    return f"{served.assignment.title}: {served.link_of(student)}"
