"""Work that is handed in more than once, with each download's own times."""

import itertools
from hashlib import sha256

import pytest

from downloads import lay_out
from rounds import Round

SETTINGS = 'time_zone = "UTC"\ndeadline = 2020-03-31 23:59:00\nlate_penalty = 0.2'
ON_TIME, LATE, LATER = "2020-03-30 12:00", "2020-04-01 12:00", "2020-04-02 12:00"
PLACES = {
    "moodle": "Student 007_101_assignsubmission_file/answers.txt",
    "folder": "007/answers.txt",
    "canvas": "student007_{late}55_{upload}_answers.txt",
}


class Course:
    """Student 007 has a best version, worth 10, and a worse one, worth 9."""

    def __init__(self, folder, lms, settings=SETTINGS):
        self.round, self.lms, self.uploads = Round(folder, settings=settings), lms, itertools.count()
        key = self.round.answers("007")
        self.best, self.worse = (self.round.filled("007", key | changed) for changed in ({}, {"1e": "1"}))

    def take(self, text, time, *options):
        upload = next(self.uploads)
        name = PLACES[self.lms].format(late="LATE_" * (time != ON_TIME), upload=upload)
        # Every Moodle download of an assignment has the same name.
        download = self.round.folder / str(upload) / ("in" if self.lms == "moodle" else f"in{'x' * upload}")
        moodle = f"Identifier,Full name,Last modified (submission)\nParticipant 101,Student 007,{time}\n"
        own = f"id,time\n007,{time}\n"
        lay_out(self.round.folder, {"times.csv": moodle if self.lms == "moodle" else own})
        timed = ["--times", self.round.folder / "times.csv"] * bool(time and (self.lms, time) != ("canvas", ON_TIME))
        for _ in range(2):  # the same command again changes nothing
            self.round.command("grade", self.round.run, lay_out(download, {name: text}), *timed, *options)
        return self.round.outcome("007")

    def choose(self, text):
        self.round.command("assign", self.round.run, sha256(text.encode()).hexdigest(), "007", "--reason", "Asked.")
        return self.round.outcome("007")


@pytest.mark.parametrize("lms", PLACES)
def test_the_same_work_sent_again_is_no_later(tmp_path, lms):
    course = Course(tmp_path, lms)
    course.take(course.best, ON_TIME)
    assert course.take(course.best, LATE) == ("graded", "10")


@pytest.mark.parametrize("lms", PLACES)
def test_nor_when_the_downloads_are_graded_out_of_order(tmp_path, lms):
    course = Course(tmp_path, lms)
    assert course.take(course.best, LATE) == ("graded", "8")
    assert course.take(course.best, ON_TIME, "--accept") == ("graded", "10")


@pytest.mark.parametrize("lms", ["moodle", "folder"])
def test_going_back_to_the_first_version_counts(tmp_path, lms):
    course = Course(tmp_path, lms)
    course.take(course.best, "2020-03-28 12:00")
    assert course.take(course.worse, "2020-03-29 12:00") == ("graded", "9")
    assert course.take(course.best, ON_TIME) == ("graded", "10")
    assert course.take(course.worse, LATE) == ("graded", "10")


@pytest.mark.parametrize("lms", ["moodle", "folder"])
def test_a_version_that_was_passed_over_can_be_handed_in_again(tmp_path, lms):
    course = Course(tmp_path, lms)
    course.take(course.worse, "2020-03-28 12:00")
    course.take(course.best, "2020-03-29 12:00")
    assert course.choose(course.worse) == ("graded", "9")
    assert course.take(course.best, "2020-03-29 12:00") == ("graded", "9")
    assert course.take(course.best, ON_TIME, "--accept") == ("graded", "10")


def test_canvas_tells_by_its_numbers_that_it_was_handed_in_again(tmp_path):
    course = Course(tmp_path, "canvas")
    course.take(course.worse, ON_TIME)
    course.take(course.best, ON_TIME)
    assert course.choose(course.worse) == ("graded", "9")
    assert course.take(course.best, ON_TIME)[0] == "needs_review"


def test_a_stale_worksheet_does_not_make_late_work_punctual(tmp_path):
    course = Course(tmp_path, "moodle")
    course.take(course.worse, ON_TIME)
    assert course.take(course.best, ON_TIME)[0] == "needs_review"
    assert course.take(course.best, LATE) == ("graded", "9")  # on time it would have earned 10


def test_a_worksheet_is_read_again_when_the_zone_is_mended(tmp_path):
    course = Course(tmp_path, "moodle")
    assert course.take(course.best, "2020-04-01 01:00") == ("graded", "8")
    course.round.edit('"UTC"', '"America/Sao_Paulo"')
    assert course.take(course.best, "2020-04-01 01:00") == ("graded", "8")


def test_vouching_holds_for_whichever_attempt_is_chosen_later(tmp_path):
    course = Course(tmp_path, "folder")
    course.take(course.worse, None)
    assert course.take(course.best, None, "--on-time")[0] == "needs_review"
    assert course.choose(course.best) == ("graded", "10")
    assert course.choose(course.worse) == ("graded", "9")


def test_a_time_given_after_a_choice_is_that_of_the_chosen_work(tmp_path):
    course = Course(tmp_path, "folder")
    course.take(course.worse, None)
    course.take(course.best, LATER)
    assert course.choose(course.worse)[0] == "needs_review"
    lay_out(tmp_path, {"times.csv": f"id,time\n007,{LATE}\n"})
    course.round.command("grade", course.round.run, "--times", tmp_path / "times.csv")
    assert course.round.outcome("007") == ("graded", "7.2")
