"""A simulated history, played through the real commands on downloads in each platform's own shape."""

import shutil
from fractions import Fraction

from msgspec.structs import replace

from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.storage.opening import open_run
from bayesdrill.rounds.grading import grade_as_stored
from bayesdrill.rounds.reviewing import choose
from downloads import gradescope, lay_out, worksheet
from rounds import Round, bayesdrill
from six_rules import MISSING, MOST_DAYS_LATE, PENALTY
from stories import DEADLINE, WAITS

_SETTINGS = f"""
time_zone = "UTC"
lms_time_zone = "UTC"
deadline = {DEADLINE:%Y-%m-%d %H:%M:%S}
late_penalty = {float(PENALTY)}
late_days = {MOST_DAYS_LATE}
extensions = {{}}
"""
_POINTS_OF_A_PART = Fraction(5, 2)


class Grader:
    """It has the methods of `in_memory.Grader`. The real clock is years past the story, so no keys are released."""

    def __init__(self, folder, habits):
        attempts = 'attempts = "best"' if habits.best_counts else ""
        self.round, self.platform = Round(folder, ["histogram-cells"], _SETTINGS + attempts), habits.platform
        self.extensions = "extensions = {}"
        self.sheets = {1: self._sheet()}
        self.round.command("grade", self.round.run)

    def result(self):
        status, score = self.round.outcome("007")
        if status == "graded":
            return Fraction(score) / _POINTS_OF_A_PART
        return {"needs_review": WAITS, "missing": MISSING}[status]

    def give(self, place, download, listed, *, now, accept):
        folder = self.round.folder / "downloads" / place.replace(" ", "-v").replace(".", "x")
        shutil.rmtree(folder, ignore_errors=True)
        options = ["--times", self._list(listed)] if listed else []
        lay_out(folder, self._download(download))
        said = bayesdrill("grade", self.round.run, folder, *options, *["--accept"] * accept, code=None)
        if "Error:" in said:
            assert "grading stopped" in said
            self.round.command("grade", self.round.run)  # without the list that was refused
        return "Error:" not in said

    def vouch(self, now):
        self.round.command("grade", self.round.run, "--on-time", "--accept")

    def choose(self, sent, now):
        typed = {label: text for label, text in self._answers(sent).items() if text}
        with open_run(self.round.run) as run:
            classwork = Classwork.of(run)
            attempts = [sending.attempt for sending in classwork.standing("007").sendings]
            offered = [it for it in attempts if it.answers == typed and it.edition == sent.edition]
            if offered:
                choose(classwork, "007", offered[:1], "Asked.")
                grade_as_stored(run)
        return bool(offered)

    def extend(self, due):
        extensions = f'extensions = {{ "007" = {due:%Y-%m-%d %H:%M:%S} }}'
        self.round.edit(self.extensions, extensions)
        self.extensions = extensions
        self.round.command("grade", self.round.run, "--accept")

    def release(self, now):
        return None

    def reissue(self, edition, now):
        self.round.command("reissue", self.round.run, "007", "--reason", "Asked.")
        self.sheets[edition] = self._sheet()

    def results(self):
        return _results_of(self.round.run)

    def results_from_scratch(self):
        """In a copy of the run that has forgotten all that it had worked out."""
        copy = self.round.folder / "copy"
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.round.run, copy, ignore=shutil.ignore_patterns("results"))
        with open_run(copy) as run, run.transaction():
            for cache in (run.contents, run.program_runs, run.extracts, run.pages, run.spare_keys):
                cache.clear()
            run.results.update([(student, replace(result, inputs="")) for student, result in run.results.items()])
        bayesdrill("grade", copy)
        return _results_of(copy)

    def _sheet(self):
        blank = (self.round.run / "handouts" / "007" / "answers.txt").read_text("utf-8")
        return [line for line in blank.splitlines() if line.startswith(("run:", "student:"))], self.round.answers("007")

    def _answers(self, sent):
        _, key = self.sheets[sent.edition]
        letters = sent.work + ("WW" if sent.work.strip("-") else "--")  # the last two parts never earn anything
        wrong = {label: str(987_651 + place**3) for place, label in enumerate(key)}
        typed = {"R": key, "W": wrong, "-": dict.fromkeys(key, "")}
        return {label: typed[letter][label] for label, letter in zip(key, letters, strict=True)}

    def _files(self, sent):
        header, _ = self.sheets[sent.edition]
        lines = [*header, *(f"{label}: {text}" for label, text in self._answers(sent).items())]
        return {"answers.txt": "\n".join(lines)} | ({"work.jpg": b"\xff\xd8\xff"} if sent.with_a_photo else {})

    def _download(self, download):
        own = self._files(download.sent) if download.sent else {}
        classmates = f"1a: {download.classmate}"
        if self.platform == "gradescope":
            submissions = [([("Student 008", "008")], f"2020-03-01 10:{download.classmate:02}:00 Z", {"a": classmates})]
            if own:
                submissions.append(([("Student 007", "007")], f"{download.sent.at:%Y-%m-%d %H:%M:%S} Z", own))
            return gradescope(*submissions)
        own_place, other_place = {
            "moodle": ("Student 007_101_assignsubmission_file/", "Student 008_102_assignsubmission_file/"),
            "canvas": (f"student007_{'LATE_' * download.is_late}501_{9000 + download.upload}_", "student008_502_8000_"),
            "folders": ("007/", "008/"),
        }[self.platform]
        return {own_place + name: content for name, content in own.items()} | {f"{other_place}a.txt": classmates}

    def _list(self, listed):
        table = f"id,time\n007,{listed.sent.at:%Y-%m-%d %H:%M}\n"
        if self.platform == "moodle":
            granted = (
                f" - Extension granted until: {listed.extension:%A, %d %B %Y, %I:%M %p}" if listed.extension else ""
            )
            own = (101, "Student 007", f"Submitted for grading{granted}", f"{listed.sent.at:%A, %d %B %Y, %I:%M %p}")
            table = worksheet(own, (102, "Student 008", "Submitted for grading", "Sunday, 1 March 2020, 10:00 AM"))
        return lay_out(self.round.folder, {"times.csv": table}) / "times.csv"


def _results_of(run):
    files = (path for path in (run / "results").rglob("*") if path.is_file())
    return {path.relative_to(run).as_posix(): path.read_bytes() for path in files}
