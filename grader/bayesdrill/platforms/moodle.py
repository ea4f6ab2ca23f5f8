"""Moodle: "Download all submissions", the grading worksheet, and the folders of a feedback zip."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from zipfile import ZipInfo

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import fold
from bayesdrill.basics.numbers import DecimalMark
from bayesdrill.basics.spreadsheets import Row, Table
from bayesdrill.intake.hand_ins import Sender
from bayesdrill.intake.terms import Zones, days_late
from bayesdrill.intake.tree import Node
from bayesdrill.platforms.class_lists import ID, Cells, GradeList, ListedTime, heading, headings
from bayesdrill.platforms.platform import Platform, Postmark
from bayesdrill.platforms.times import day_comes_first

NAME = "moodle"

_ENTRY = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?")
_PARTICIPANT = re.compile(r"participante?\s*(\d+)", re.IGNORECASE)
_ANONYMOUS = headings("participant, participante")

_STATUS = headings("status")
_SENT = headings("last modified (submission), última modificação (envio)")
_DUE = headings("due date, data de entrega")
_GROUP = headings("group, grupo")
_GRADE = headings("grade, nota")
_MAXIMUM = headings("maximum grade, nota máxima")
_GRADED = headings("last modified (grade), última modificação (nota)")
_COMMENTS = headings("feedback comments, comentários de feedback")
_ONLINE_TEXT = headings("online text, texto online")

# Status, folded: "submitted for grading - 7 hours 51 mins late - extension granted until: sunday, ... - -"
_SUBMITTED = re.compile("submitted for grading|enviado para avaliacao")
_DRAFT = re.compile("draft|rascunho")
_NOTHING_SENT = re.compile("no submission|nenhum envio|reopened|reaberto")  # its time is that of the reopening
_LATE = re.compile(r"(?P<duration>(?:\d+ [a-z]+ )+)(?:late|atrasad[oa]?)")
_OVERDUE = re.compile("overdue|atrasada ha")
_EXTENSION = re.compile(r"(?:extension granted until|prorrogacao concedida ate):?(?P<date>.*?)(?: - | -$|$)")
_UNITS = {
    timedelta(days=365): ("year", "ano"),
    timedelta(days=1): ("day", "dia"),
    timedelta(hours=1): ("hour", "hora"),
    timedelta(minutes=1): ("min",),
    timedelta(seconds=1): ("sec", "seg"),
}
_LONGEST_DOWNLOAD = timedelta(minutes=15)
_MINUTES_ROUNDED_AWAY = timedelta(minutes=2)
_WESTMOST_ZONE, _EASTMOST_ZONE = timedelta(hours=-12), timedelta(hours=14)

# The importer stores a comment as HTML, and the exporter has already flattened lines into three spaces.
_CHANGED_BY_IMPORT = re.compile(r"\S {3,}\S|[<&\\]|^'")
_BREAKS_THE_IMPORT = re.compile(r'\\"|\\$')  # it takes a backslash for an escape, and swallows the next row


class Moodle(Platform):
    name = NAME

    def postmarks(self, entries: Sequence[Node]) -> dict[str, Postmark]:
        matches = filter(None, (_ENTRY.fullmatch(entry.name) for entry in entries))
        return {match[0]: _postmark(match) for match in matches}

    def downloaded_at(self, members: Sequence[ZipInfo]) -> datetime | None:
        """Moodle dates every member by the download. Old versions, or zipping it again, may give other dates."""
        own = [member for member in members if _ENTRY.match(member.filename)]
        if not own or any(is_from_before_4_1(member.filename) for member in own):
            return None
        dates = [datetime(*member.date_time) for member in own]
        is_a_placeholder = max(dates).time() == datetime.min.time()
        return None if is_a_placeholder or max(dates) - min(dates) > _LONGEST_DOWNLOAD else max(dates)

    def grade_list(self, table: Table) -> "Worksheet | None":
        worksheet = Worksheet(table)
        return None if worksheet.participant_place is None else worksheet


def _postmark(match: re.Match[str]) -> Postmark:
    name = "" if heading(match["name"]) in _ANONYMOUS else match["name"]
    return Postmark(
        sender=Sender(platform=NAME, account=match["id"], name=name),
        name=match["file"] or "",
        form="text box" if match["plugin"] == "onlinetext" else "file",
    )


def feedback_folder(sender: Sender, *, as_before_4_1: bool) -> str:
    """Where a feedback zip must have a student's files. Moodle splits the name at its underscores."""
    harmless = " ".join(re.sub(r"[^\w '-]|_", " ", sender.name).split())
    ending = "_" if as_before_4_1 else ""
    return f"{harmless or 'Participant'}_{sender.account}_assignsubmission_file{ending}"


def is_from_before_4_1(path: str) -> bool:
    """Such a Moodle ends its folders with an underscore, and reads no others."""
    return "_assignsubmission_file_/" in path


class Worksheet(GradeList):
    platform = NAME
    accounts_are_for_life = False
    upload_step = 'In Moodle, choose "Upload grading worksheet" and give it {path}'

    @cached_property
    def participant_place(self) -> int | None:
        for place in self.places(ID):
            if any(_PARTICIPANT.fullmatch(row.cells[place]) for row in self.table.rows[:5]):
                return place
        return None

    @cached_property
    def id_places(self) -> list[int]:
        return [place for place in self.places(ID) if place != self.participant_place]

    def why_no_id(self, place: int | None) -> str:
        if place in (None, self.participant_place):
            return "Moodle's participant number changes with each assignment, so it cannot serve."
        return ""

    def account(self, row: Row) -> str:
        match = _PARTICIPANT.fullmatch(row.cells[self.participant_place or 0])
        return match[1] if match else ""

    def require_individual_work(self) -> None:
        if self.places(_GROUP):
            raise UserError(
                "this assignment is set up for groups, so Moodle gives each file to a whole group, and each student "
                'has numbers of their own. Set "Students submit in groups" to No, and download the worksheet again.',
                self.table.path,
                self.table.header.line,
            )

    def has_times(self) -> bool:
        return bool(self.places(_SENT))

    def times(self, zones: Zones, deadline: datetime | None) -> list[ListedTime]:
        if not self.has_times():
            message = "this worksheet has no column 'Last modified (submission)'. Give it as it was downloaded."
            raise UserError(message, self.table.path, self.table.header.line)
        self.require_individual_work()
        day_first = day_comes_first(self.cell(row, _SENT) for row in self.student_rows)
        listed = [self._listed(row, zones, day_first) for row in self.student_rows]
        if deadline and zones.platform is None:
            self._require_agreement(listed, zones, deadline)
        return listed

    def grade_column(self, wanted: str | None, title: str) -> int:
        place = self.table.column(wanted) if wanted else self.place(_GRADE)
        if place is None:
            raise UserError("no column is called Grade or Nota. Name it with --column.", self.table.path)
        return place

    def stated_maximum(self, row: Row, column: int) -> str:
        return self.cell(row, _MAXIMUM)

    def usual_decimal_mark(self) -> DecimalMark:
        return "," if "identificador" in self.titles else "."

    def filled_in(self, column: int, grades: Mapping[int, str | None], now: datetime) -> bytes:
        cells = self._spared_from_the_importer()
        for line, grade in grades.items():
            cells[line, column] = grade or ""  # Moodle skips an empty cell
            # Moodle skips a row that it takes for older than its own record. It reads this date in the server's
            # zone and in English alone, so the one that it wrote itself will not do.
            for place in self.places(_GRADED) if grade else ():
                cells[line, place] = now.isoformat(timespec="seconds")
        return self.table.with_cells(cells)

    def _spared_from_the_importer(self) -> Cells:
        cells: Cells = {}
        for place in self.places(_COMMENTS):
            if any(_CHANGED_BY_IMPORT.search(row.cells[place]) for row in self.student_rows):
                # Under another heading, Moodle leaves every comment as it has it.
                cells[self.table.header.line, place] = f"{self.table.header.cells[place]} (not imported)"
        for place in self.places(_COMMENTS | _ONLINE_TEXT):
            cells |= {(row.line, place): "" for row in self.student_rows if _BREAKS_THE_IMPORT.search(row.cells[place])}
        return cells

    def _status(self, row: Row) -> str:
        return fold(self.cell(row, _STATUS))

    def _listed(self, row: Row, zones: Zones, day_first: bool | None) -> ListedTime:
        status = self._status(row)
        sent = "" if _NOTHING_SENT.match(status) else self.cell(row, _SENT)
        granted = _EXTENSION.search(status)
        due = granted["date"] if granted else self.cell(row, _DUE)  # as in Moodle, an extension outranks an override
        return ListedTime(
            who=self.who(row),
            line=row.line,
            time=self.read_time(row, sent, zones, day_first),
            draft=bool(_DRAFT.match(status)),
            extension=self.read_time(row, due, zones, day_first),
        )

    def _require_agreement(self, listed: list[ListedTime], zones: Zones, deadline: datetime) -> None:
        """The times are in the zone of the teacher's profile, which the file does not name. Status gives it away."""
        statuses = [self._status(row) for row in self.student_rows]
        has_a_due_date = any(_LATE.search(status) or _OVERDUE.search(status) for status in statuses)
        has_extensions = any(map(_EXTENSION.search, statuses)) or bool(self.places(_DUE))
        for row, status in zip(listed, statuses, strict=True):
            if row.time is None or not _SUBMITTED.match(status):
                continue
            sent = zones.instant(row.time, by_platform=True)
            due = max(deadline, zones.instant(row.extension, by_platform=True)) if row.extension else deadline
            stated = _lateness_in(status)
            if stated is None:
                disagree = _is_late_only_for_us(sent, due, has_a_due_date=has_a_due_date)
            else:
                # A student's own date is read by the same clock as their time.
                disagree = due == deadline and _clocks_differ(sent, due, stated, has_extensions=has_extensions)
            if disagree:
                said = _LATE.search(status)
                raise UserError(
                    f"this row says {zones.written(sent)} and the deadline is {zones.written(due)}, but Moodle "
                    f"{'calls it ' + said[0] if said else 'does not call it late'}. The worksheet's times are in the "
                    "time zone of your Moodle profile. Name that zone in the assignment, as in "
                    "lms_time_zone = \"UTC\", even if it is the course's. See also that Moodle's due date is the "
                    "assignment's deadline.",
                    self.table.path,
                    row.line,
                )


def _lateness_in(status: str) -> timedelta | None:
    said = _LATE.search(status)
    if said is None:
        return None
    lateness = timedelta(0)
    for count, word in re.findall(r"(\d{1,4}) ([a-z]+)", said["duration"]):
        lateness += int(count) * next((unit for unit, names in _UNITS.items() if word.startswith(names)), timedelta(0))
    return lateness


def _is_late_only_for_us(sent: datetime, due: datetime, *, has_a_due_date: bool) -> bool:
    """Unless Moodle is known to have a due date, its silence counts only where another clock could explain it."""
    farthest_ahead = _EASTMOST_ZONE - (sent.utcoffset() or timedelta(0))
    return days_late(sent, due) > 0 and (has_a_due_date or sent - due <= farthest_ahead)


def _clocks_differ(sent: datetime, due: datetime, stated: timedelta, *, has_extensions: bool) -> bool:
    """Whether the lateness that Moodle states shows another clock, in a way that could wrong anybody."""
    if stated >= timedelta(days=365):
        return False  # years are too coarse to tell
    ahead = sent - stated - due
    if ahead < _WESTMOST_ZONE - (sent.utcoffset() or timedelta(0)):
        return False  # the instructor has moved the deadline by days, which harms nobody
    if has_extensions and ahead < -_MINUTES_ROUNDED_AWAY:
        return True  # they would seem to end early, and keys would go out
    # Moodle cuts the duration short: "1 day" lasts for an hour.
    cut = timedelta(hours=1) if stated.days else _MINUTES_ROUNDED_AWAY
    fewest, most = days_late(due + stated - _MINUTES_ROUNDED_AWAY, due), days_late(due + stated + cut, due)
    return not fewest <= days_late(sent, due) <= most
