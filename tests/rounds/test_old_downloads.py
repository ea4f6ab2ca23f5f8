"""Rule 5 in a first grading: the dates in Moodle's zip tell that it is older than the worksheet."""

import zipfile

import pytest

from homework import ANA, BIA, PAST, WAITS, Homework, march


@pytest.fixture
def homework(tmp_path):
    return Homework(tmp_path, PAST)


def download(homework, anas, *dates, folder=ANA):
    """Ana's first parts right and all of Bia's, in a zip whose members have these dates."""
    path = homework.folder / "submissions.zip"
    files = {f"{folder}/answers.txt": homework.right(anas), f"{BIA}/answers.txt": homework.right(5, "002")}
    with zipfile.ZipFile(path, "w") as archive:
        for (name, text), date in zip(files.items(), (dates[0], dates[-1]), strict=True):
            archive.writestr(zipfile.ZipInfo(name, date), text)
    return path


def on(day, hour=12):
    return (2020, 3, day, hour, 30, 0)


def graded(homework, *arguments):
    said = homework.command("grade", homework.run, *arguments)
    return said, (homework.result("001"), homework.result("002"))


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(("anas", "score"), [(5, "10"), (2, "5")])
def test_who_sent_work_after_the_download_waits_for_a_new_one(homework, together, anas, score):
    old, times = download(homework, 2, on(8)), ("--times", homework.worksheet(march(10), march(7)))
    if not together:
        graded(homework, old)
    said, results = graded(homework, *([old] if together else []), *times)
    assert results == (WAITS, "10")
    assert "work sent on 2020-03-10 10:00, which no download has brought" in said
    assert graded(homework, *times)[1] == (WAITS, "10")
    assert graded(homework, download(homework, anas, on(11)), *times)[1] == (score, "10")
    assert "news of them" not in homework.command("grades", homework.run, "--into", times[1])


def test_the_instructor_may_go_on_without_the_newer_work(homework):
    graded(homework, download(homework, 2, on(8)), "--times", homework.worksheet(march(10), march(7)))
    homework.review("y", "")
    assert homework.result() == "5"


@pytest.mark.parametrize(
    ("dates", "folder"),
    [([on(10)], ANA), ([(1980, 1, 1, 0, 0, 0)], ANA), ([on(9), on(7)], ANA), ([on(8)], f"{ANA}_")],
    ids=["fresh", "no dates", "the files' own dates", "an old Moodle"],
)
def test_other_dates_hold_nobody(homework, dates, folder):
    given = download(homework, 2, *dates, folder=folder)
    assert graded(homework, given, "--times", homework.worksheet(march(10), march(7)))[1] == ("5", "10")


@pytest.mark.parametrize(("zone", "stamped"), [("Asia/Tokyo", 1), ("Asia/Tokyo", 10), ("America/Sao_Paulo", 10)])
def test_the_server_may_keep_utc_or_the_courses_zone(tmp_path, zone, stamped):
    homework = Homework(tmp_path, PAST.replace("UTC", zone))
    given = download(homework, 2, on(10, stamped))
    assert graded(homework, given, "--times", homework.worksheet(march(10), march(7)))[1] == ("5", "10")
