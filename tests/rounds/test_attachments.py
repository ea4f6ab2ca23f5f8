"""Photos and PDFs: seen beside the parts that they may answer, and paid for under the same rules as typed answers."""

import itertools

import pytest

from downloads import lay_out
from rounds import Round, bayesdrill

SETTINGS = 'time_zone = "UTC"\ndeadline = 2020-03-31 23:59:00\nlate_penalty = 0.1\nlate_days = 4'
ON_TIME, THREE_DAYS_LATE, TOO_LATE = "2020-03-30 12:00", "2020-04-03 12:00", "2020-04-20 12:00"
PHOTO = b"\xff\xd8\xff a photo"


class Student(Round):
    """Their five parts are worth 2.5, 2.5, 2.5, 1.25 and 1.25."""

    def __init__(self, folder, settings=SETTINGS):
        super().__init__(folder, ["histogram-cells"], settings)
        self.uploads = itertools.count()

    def typed(self, parts=5):
        return self.filled("007", dict(list(self.answers("007").items())[:parts]))

    def send(self, files, time=None):
        download = self.folder / f"download{next(self.uploads)}x"
        lay_out(download, {f"Student 007_11_assignsubmission_file/{name}": it for name, it in files.items()})
        worksheet = f"Identifier,Full name,Last modified (submission)\nParticipant 11,Student 007,{time}\n"
        times = ["--times", lay_out(self.folder, {"w.csv": worksheet}) / "w.csv"] if time else []
        return bayesdrill("grade", self.run, download, *times)

    def give_full_marks(self, letters):
        for letter in letters:
            bayesdrill("override", self.run, "007", f"1{letter}", "--points", "100%", "--reason", "In the photo.")


@pytest.fixture
def student(tmp_path):
    return Student(tmp_path)


@pytest.mark.parametrize("time", [THREE_DAYS_LATE, TOO_LATE])
def test_a_photo_on_time_is_marked_before_a_late_typed_copy_can_replace_it(student, time):
    student.send({"work.jpg": PHOTO}, ON_TIME)
    student.send({"answers.txt": student.typed()}, time)
    assert student.outcome("007")[0] == "needs_review"
    student.give_full_marks("abcde")
    assert student.outcome("007") == ("graded", "10")


def test_a_late_typed_copy_does_not_harm_a_photo_that_was_marked(student):
    student.send({"work.jpg": PHOTO}, ON_TIME)
    student.give_full_marks("abcde")
    student.send({"answers.txt": student.typed()}, THREE_DAYS_LATE)
    assert student.outcome("007") == ("graded", "10")


@pytest.mark.parametrize(("typed_parts", "letters", "deserved"), [(2, "cde", "7"), (3, "", "7.5")])
def test_points_from_a_late_photo_bear_its_penalty_and_never_harm(student, typed_parts, letters, deserved):
    answers = student.typed(typed_parts)
    student.send({"answers.txt": answers}, ON_TIME)
    student.send({"answers.txt": answers, "rest.jpg": PHOTO}, THREE_DAYS_LATE)
    assert student.outcome("007")[0] == "needs_review"
    student.give_full_marks(letters)
    if not letters:  # at best it would earn 7, so the question is only whether it has been seen
        assert "came 3 day(s) late" in bayesdrill("review", student.run, stdin="1\n\n")
    assert student.outcome("007") == ("graded", deserved)


def test_a_photo_that_comes_after_the_keys_is_not_offered_for_points(tmp_path):
    student = Student(tmp_path, settings="")
    answers = student.typed(2)
    student.send({"answers.txt": answers})
    assert "after the keys went out" in student.send({"answers.txt": answers, "rest.jpg": PHOTO})
    assert student.outcome("007") == ("needs_review", "5")
    assert "0 distinct answer" in bayesdrill("review", student.run, "--list")
    bayesdrill("review", student.run, stdin="2\nIt was sent to me before.\n" + "100%\n\n" * 3)
    assert student.outcome("007") == ("graded", "10")


def test_a_stale_list_does_not_put_new_work_before_the_keys(tmp_path):
    student = Student(tmp_path, settings='attempts = "best"\ntime_zone = "UTC"')
    student.send({"answers.txt": student.typed(3)})
    student.send({"answers.txt": student.typed()}, ON_TIME)
    assert student.outcome("007") == ("needs_review", "7.5")
