"""An LMS's list of students or of times, set against a run: whom each row is about, and what it tells."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.spreadsheets import Row, read_table
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.intake.amendments import without_set_aside
from bayesdrill.intake.directory import Directory
from bayesdrill.intake.events import Event, Received, TimeTold
from bayesdrill.intake.hand_ins import Sender
from bayesdrill.intake.histories import Arrival
from bayesdrill.intake.news import new_times
from bayesdrill.intake.routing import Routing
from bayesdrill.intake.students import Student
from bayesdrill.platforms.class_lists import ClassList, GradeList, ListedTime, heads_a_list_of_times
from bayesdrill.platforms.registry import class_list, read_grade_list

NO_ROW = "No row of their own in the LMS's file"

_NEWS = "This file has news of them, so give it to `grade` with --times, and a new download, first"


@dataclass(frozen=True, kw_only=True)
class Gradebook:
    """A worksheet or gradebook that grades or files are to go back through."""

    table: GradeList
    rows: dict[str, Row]  # by student
    contradicted: dict[str, str]  # the students whose results it puts in doubt, and what to do


@dataclass(frozen=True, kw_only=True)
class Listing(Gradebook):
    """One for a run's own assignment."""

    classwork: Classwork  # as it would be with what the list tells


def read_times(
    path: Path,
    classwork: Classwork,
    given: Collection[int],
    download: str,
    now: datetime,
    downloaded: datetime | None = None,
) -> list[TimeTold]:
    """What a list of times adds to the log. `given` are the serials of the hand-ins that came with it."""
    table = class_list(read_table(path, heads_a_list_of_times))
    return _news_in(table, classwork, given, download, now, downloaded)


def read_listing(path: Path, classwork: Classwork, now: datetime) -> Listing:
    table = read_grade_list(path)
    table.require_individual_work()
    _require_this_assignments(table, classwork.log)
    told = _news_in(table, classwork, (), "", now) if table.has_times() else []
    informed = classwork
    if told:
        log = [*classwork.log, *classwork.issued.run.log.numbered(told)]
        informed = Classwork(classwork.issued, classwork.assignment, log)

    rows = _rows_by_student(table, informed.issued.directory, informed.routing)
    contradicted = {}
    for student in rows:
        before, after = classwork.standing(student), informed.standing(student)
        if before.contenders != after.contenders or not set(after.doubts) <= set(before.doubts):
            contradicted[student] = _NEWS
    return Listing(table=table, rows=rows, classwork=informed, contradicted=contradicted)


def read_gradebook(path: Path, students: Iterable[Student]) -> Gradebook:
    """For grades that no one run gives, so that the rosters alone say whose each row is."""
    table, directory = read_grade_list(path), Directory(students)
    table.require_individual_work()
    return Gradebook(table=table, rows=_rows_by_student(table, directory), contradicted={})


def own_arrivals(classwork: Classwork, platform: str) -> dict[str, list[Arrival]]:
    """What each student sent through a platform, if all of it came from one account and that is theirs."""
    found = {}
    for student, history in classwork.routing.histories.items():
        accounts: dict[str, list[Arrival]] = {}
        for arrival in history:
            if not isinstance(arrival, Arrival) or all(file.set_aside for file in arrival.files):
                continue
            sender = arrival.received.hand_in.sender
            if sender and sender.platform == platform and classwork.routing.student_of(sender).students == (student,):
                accounts.setdefault(sender.account, []).append(arrival)
        if len(accounts) == 1:
            (found[student],) = accounts.values()
    return found


def _rows_by_student(table: GradeList, directory: Directory, routing: Routing | None = None) -> dict[str, Row]:
    """A student whom two rows fit equally well gets neither, so that no grade or sheet goes to a namesake."""
    claims: dict[str, list[tuple[tuple[bool, bool], Row]]] = {}
    for row in table.student_rows:
        who = table.who(row)
        match = routing.student_of(who) if routing else directory.sent_by(who)
        if len(match.students) == 1:
            strength = (match.by_id, bool(routing and routing.has_sent_work(who)))
            claims.setdefault(match.students[0], []).append((strength, row))

    rows = {}
    for student, own in claims.items():
        strongest = max(strength for strength, _ in own)
        best = [row for strength, row in own if strength == strongest]
        if len(best) == 1:
            rows[student] = best[0]
    if not rows and not any(directory.with_name(table.name(row)) for row in table.student_rows):
        cause = "Is it another course's?"
        if not any(map(table.name, table.student_rows)):
            cause = "Under anonymous marking only a student's own work shows their row: settle what waits first."
        message = f"no row here has the id, e-mail address or name of a student of this run. {cause}"
        raise UserError(message, table.table.path)
    return rows


def _news_in(
    table: ClassList,
    classwork: Classwork,
    given: Collection[int],
    download: str,
    now: datetime,
    downloaded: datetime | None = None,
) -> list[TimeTold]:
    assignment, path = classwork.assignment, table.table.path
    if isinstance(table, GradeList):
        _require_this_assignments(table, [event for event in classwork.log if event.serial in given] or classwork.log)
    listed = table.times(assignment.zones, assignment.deadline)
    if not isinstance(table, GradeList):
        listed = list(_each_students_own(listed, classwork, path))

    rows = []
    for row in listed:
        _require_past(row, classwork, now, path)
        rows.append(TimeTold(who=row.who, time=row.time, draft=row.draft, extension=row.extension, at=now))
    return new_times(
        classwork.log,
        rows,
        given=given,
        download=download,
        downloaded=downloaded,
        routing=classwork.routing,
        standing_of=classwork.standing,
    )


def _each_students_own(listed: Iterable[ListedTime], classwork: Classwork, path: Path) -> Iterator[ListedTime]:
    """An LMS lists everyone in the course. In the instructor's own list, a row that fits nobody is a slip."""
    times: dict[str, datetime | None] = {}
    for row in listed:
        students = classwork.issued.directory.sent_by(row.who).students
        if len(students) != 1:
            who = f"could be about {' or '.join(students)}" if students else "is about nobody on the roster"
            raise UserError(f"this row {who}. Give the student's id in a column 'id'.", path, row.line)
        if times.setdefault(students[0], row.time) != row.time:
            raise UserError(f"{students[0]} has two different times. Keep the one that counts.", path, row.line)
        yield ListedTime(who=Sender(student_id=students[0]), line=row.line, time=row.time)


def _require_past(row: ListedTime, classwork: Classwork, now: datetime, path: Path) -> None:
    zones, by_platform = classwork.assignment.zones, bool(row.who.platform)
    if row.time and zones.instant(row.time, by_platform=by_platform) - zones.slack > now:
        cause = "If the LMS writes its times in another zone, name that in the assignment's lms_time_zone."
        advice = cause if by_platform else "Is the year right, and the assignment's time_zone?"
        raise UserError(f"{row.time:%Y-%m-%d %H:%M} is in the future. {advice}", path, row.line)


def _require_this_assignments(table: GradeList, log: Sequence[Event]) -> None:
    """Rule 5. Where an LMS numbers its students anew for each assignment, the numbers tell."""
    senders = [event.hand_in.sender for event in without_set_aside(log) if isinstance(event, Received)]
    accounts = {sender.account for sender in senders if sender and sender.platform == table.platform}
    if accounts and not table.accounts_are_for_life and accounts.isdisjoint(map(table.account, table.student_rows)):
        table.require_individual_work()
        message = "this worksheet is another assignment's: none of its participant numbers is in the download"
        raise UserError(message, table.table.path)
