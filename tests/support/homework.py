"""One homework of two students, whose five parts are worth 2.5, 2.5, 2.5, 1.25 and 1.25 points."""

import csv
import re
import zipfile
from datetime import UTC, datetime

from downloads import lay_out
from rounds import Round

PAST = 'time_zone = "UTC"\ndeadline = 2020-03-10 23:59:00\nlate_penalty = 0.1\n'
ANA, BIA = "Ana Lima_11_assignsubmission_file", "Bia Reis_12_assignsubmission_file"
WAITS = "needs_review"
PDF, PHOTO = b"%PDF-1.4 work", b"\xff\xd8\xffwork"

_PEOPLE = {"001": "Ana Lima,ana@example.edu", "002": "Bia Reis,bia@example.edu", "003": "Caio Melo,caio@example.edu"}


def march(day, hour=10):
    """As Moodle writes a time. The deadline is the end of the 10th."""
    return moodle_time(datetime(2020, 3, day, hour, tzinfo=UTC))


def moodle_time(time):
    return f"{time:%A}, {time.day} {time:%B %Y}, {time.hour % 12 or 12}:{time:%M %p}"


class Homework(Round):
    def __init__(self, folder, settings="", exercises=("histogram-cells",), **options):
        super().__init__(folder, exercises, settings, students=("001", "002"), **options)

    def enrol(self, students):
        rows = "".join(f"{student},{_PEOPLE[student]}\n" for student in students)
        self.roster.write_text(f"id,name,email\n{rows}", encoding="utf-8")

    def add_setting(self, line):
        self.edit("\n[[exercise]]", f"\n{line}\n[[exercise]]")

    def right(self, count=5, student="001", changed=()):
        """An answer file with the first parts right, and the others blank."""
        return self.filled(student, dict(list(self.answers(student).items())[:count]) | dict(changed))

    def give(self, name, files, *options, code=0):
        return self.command("grade", self.run, lay_out(self.folder / name, files), *options, code=code)

    def from_moodle(self, name, text, time=None, *options, code=0):
        """A download with Ana's answer file, and its worksheet if there is a time."""
        times = ["--times", self.worksheet(time)] if time else []
        return self.give(name, {f"{ANA}/answers.txt": text}, *times, *options, code=code)

    def worksheet(self, anas, bias="-", status="Submitted for grading"):
        rows = [
            'Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Last modified (submission)"',
            f'"Participant 11",{_PEOPLE["001"]},"{status} -  - ",,10.00,"{anas}"',
            f'"Participant 12",{_PEOPLE["002"]},"{"No submission" if bias == "-" else status} -  - ",,10.00,"{bias}"',
        ]
        return self.table("\n".join(rows))

    def table(self, text):
        return lay_out(self.folder, {"table.csv": text + "\n"}) / "table.csv"

    def result(self, student="001"):
        """The final score, or else the status."""
        status, score = self.outcome(student)
        return score if status == "graded" else status

    def review(self, *replies):
        return self.command("review", self.run, stdin="".join(f"{reply}\n" for reply in replies))

    def assign(self, file, student="001"):
        return self.command("assign", self.run, file, student, "--reason", "Asked.")

    def fates(self):
        return {row["file"]: row["outcome"] for row in self.rows("files.csv")}

    def rows(self, name):
        with (self.run / "results" / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def packed_feedback(self, *options):
        """The pages that go to Moodle, by their folders."""
        self.command("pack", self.run, "feedback", "--for", "moodle", *options)
        with zipfile.ZipFile(self.run / "results" / "moodle-feedback.zip") as archive:
            return {name.partition("/")[0]: archive.read(name).decode() for name in archive.namelist()}

    def due_on_sheet(self, student):
        sheet = (self.run / "handouts" / student / "sheet.html").read_text("utf-8")
        return re.search(r"Due (\S+, \d\d:\d\d)", sheet)[1]


def has_keys(page):
    return "Worked solution" in page
