import pytest

from bayesdrill.intake.hand_ins import HandIn, InClass, ReceivedFile, ScannedPage, Sender
from bayesdrill.intake.news import new_hand_ins
from bayesdrill.intake.students import Student
from receiving import NOW, Reception


def waiting(folder, *, sat, absent, edition=None, code="unclear_owner"):
    """Those in doubt after a page for each who sat. It is an unnamed paper's unless it has an edition."""
    reception = Reception(folder, students=[Student(it) for it in (*sat, absent)])
    hand_ins = []
    for student in sat:
        page = ScannedPage(paper=f"P{student}", sheet="V", edition=edition, number=1, out_of=1)
        file = ReceivedFile(path=f"scans/{student}.jpg", name=f"{student}.jpg", sha256=student, page=page)
        reception.kept[student] = b""
        hand_ins.append(HandIn(sender=Sender(platform="scans", student_id=student), files=(file,), timing=InClass()))
    reception.log += new_hand_ins([], hand_ins, "", NOW)[0]
    return {student for student, codes in reception.doubts().items() if code in codes}


@pytest.mark.parametrize(
    ("marked", "is_a_slip"), [("1834", True), ("1324", True), ("234", True), ("3214", False), ("1256", False)]
)
def test_an_id_one_slip_from_that_of_a_student_with_no_paper_waits(tmp_path, marked, is_a_slip):
    assert waiting(tmp_path, sat=[marked, "9999"], absent="1234") == ({marked, "1234"} if is_a_slip else set())


def test_a_printed_id_is_no_slip(tmp_path):
    assert not waiting(tmp_path, sat=["1235"], absent="1234", edition=1)


@pytest.mark.parametrize(
    ("code", "expected"),
    [("unclear_owner", []), ("no_paper", [1200]), ("close_id", [*range(1201, 1210), 1210, 1220, 1230])],
)
def test_among_consecutive_ids_the_question_is_about_the_student_with_no_paper(tmp_path, code, expected):
    sat = [str(it) for it in range(1201, 1240)]
    assert waiting(tmp_path, sat=sat, absent="1200", code=code) == set(map(str, expected))
