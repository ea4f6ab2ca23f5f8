from pathlib import Path

import pytest

from bayesdrill.basics.spreadsheets import read_table
from downloads import lay_out, zipped
from lms_course import ASSIGNMENT, PAST, drill, gradebook, rows_of, solved, start, statuses, unzipped, worksheet, write

EXTENDED = f'{PAST}[extensions]\n"002" = 2999-01-01T23:59:00\n'
SOLUTION = b"Worked solution"


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def graded(settings="", names=("a.txt", "b.txt")):
    """001 and 002 are right, 003 waits for review, and the others are missing."""
    start(settings=settings)
    lay_out(Path("in"), {names[0]: solved("001"), names[1]: solved("002"), "003.pdf": b"%PDF"})
    drill("grade hw1 in --on-time")


def column(name, place, separator=","):
    return [row[place] for row in rows_of(f"hw1/results/{name}-grades.csv", separator)]


def test_missing_is_zero_only_on_request_and_review_never():
    graded()
    write("w.csv", worksheet(days=(14, 14, 14, None, None)))
    assert "Waiting for review (1): 003" in drill("grades hw1 --into w.csv --missing-as-zero")
    assert column("moodle", 4)[1:] == ["100.00", "100.00", "", "0.00", "0.00"]


def test_canvas_keeps_exemptions_and_grades_given_by_hand():
    graded()
    write("g.csv", gradebook(earlier=("1.00", "EX", "", "6.00", "")))
    drill("grades hw1 --into g.csv --missing-as-zero")
    assert column("canvas", 6)[3:] == ["10.00", "EX", "", "6.00", "0.00", ""]


def test_canvas_in_a_decimal_comma_locale_and_under_another_title():
    graded()
    write("g.csv", gradebook().replace(",", ";").replace(".00", ",00").replace("Homework 1", "Lista A"))
    assert "'Quiz (9000)', 'Lista A (9001)'" in drill("grades hw1 --into g.csv", fails=True)
    drill("grades hw1 --into g.csv --column 9001")
    assert column("canvas", 6, ";")[3:5] == ["10,00", "10,00"]


def test_namesakes_get_no_grade_unless_their_upload_tells_them_apart():
    graded(names=("Aluno Um_7_assignsubmission_file/a.txt", "b.txt"))
    rows = ["6,Aluno Um", "7,Aluno Um", "8,Aluna Conceição", "9,Aluna Conceição"]
    write("w.csv", "Identifier,Full name,Grade,Maximum Grade\n" + "".join(f"Participant {r},,10.00\n" for r in rows))
    drill("grades hw1 --into w.csv")
    assert column("moodle", 2)[1:] == ["", "10.00", "", ""]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n001,A\n", "neither a grading worksheet"),
        ("Identifier,Full name,Grade\nParticipant 1,Nobody Known,\n", "another course"),
        ("Identifier,Full name,Grade,Scale\nParticipant 1,Aluno Um,,Good\n", "no maximum"),
    ],
)
def test_files_that_cannot_be_filled_in(content, message):
    graded()
    write("w.csv", content)
    assert message in drill("grades hw1 --into w.csv", fails=True)


def test_the_workbook_agrees_with_grades_csv_and_holds_no_formula():
    graded()
    drill("grades hw1 --out-of 10")
    rows = [row.cells[:5] for row in read_table(Path("hw1/results/grades.xlsx")).rows]
    assert [row[2] for row in rows] == ["10", "10", "", "", ""]
    assert [row[4] for row in rows] == [status for _, status in statuses().values()]
    assert rows[3][:2] == ["004", "=Aluno <b>4"]
    assert b"<f>" not in unzipped("hw1/results/grades.xlsx")["xl/worksheets/sheet1.xml"]


def test_no_key_reaches_a_student_who_may_still_hand_in():
    graded(EXTENDED, names=("umaluno_1_5_a.txt", "conceiçãoaluna_2_6_a.txt"))
    write("w.csv", worksheet())
    for command in ("--for moodle --worksheet w.csv", "--for canvas", "--for students"):
        assert "held back (1): 002" in drill(f"pack hw1 feedback {command}")
    drill("publish hw1 --feedback")
    results = Path("hw1/results")
    for pages in (
        unzipped(results / "moodle-feedback.zip").values(),
        unzipped(results / "canvas-feedback.zip").values(),
        [unzipped(path)["feedback.html"] for path in sorted((results / "feedback-zips").iterdir())],
        [(results / "site" / row[3] / "feedback.html").read_bytes() for row in rows_of(results / "links.csv")[1:3]],
    ):
        assert [SOLUTION in page for page in pages] == [True, False]


def test_nothing_goes_out_before_grading_or_after_an_unapplied_extension():
    start(settings=PAST)
    assert "not up to date" in drill("pack hw1 feedback", fails=True)
    graded(PAST)
    write("hw1.toml", ASSIGNMENT.format(settings=EXTENDED))
    for command in ("pack hw1 feedback", "publish hw1 --feedback", "grades hw1"):
        assert "changed since the last grading" in drill(command, fails=True)


def test_nothing_goes_out_after_a_grading_that_stopped_half_way():
    graded()
    lay_out(Path("more"), {"a.txt": solved("005")})
    write("times.csv", "no times here")
    drill("grade hw1 more --times times.csv", fails=True)
    assert "not up to date" in drill("grades hw1", fails=True)


def test_feedback_does_not_go_to_a_classmate_who_sent_a_copy():
    start()
    mine = solved("001")
    lay_out(
        Path("in"),
        {f"{name}_assignsubmission_file_/a.txt": mine for name in ("A Stranger_9", "Aluno Um_1", "Aluno Três_3")},
    )
    drill("grade hw1 in")
    drill("pack hw1 feedback --for moodle")
    assert list(unzipped("hw1/results/moodle-feedback.zip")) == ["Aluno Um_1_assignsubmission_file_/feedback.html"]


def test_sheets_go_through_canvas_in_the_type_that_each_student_uploaded():
    start()
    assert "--download" in drill("pack hw1 sheets --for canvas", fails=True)
    names = ["umaluno_1_5_hello.txt", "conceiçãoaluna_2_6_a.zip", "trêsaluno_3_7_a.html", "cincoaluno_5_8_a.pdf"]
    write("earlier.zip", zipped(dict.fromkeys(names, zipped({"a": "b"}))))
    drill("pack hw1 sheets --for canvas --download earlier.zip")
    sheets = unzipped("hw1/results/canvas-sheets.zip")
    assert list(sheets) == names[:3]
    assert list(unzipped(sheets[names[1]])) == ["answers.txt", "sheet.html"]
    assert sheets[names[2]] == Path("hw1/handouts/003/sheet.html").read_bytes()
    write("back.txt", solved("001", sheets[names[0]].decode()))
    drill("grade hw1 back.txt")
    assert statuses()["001"] == ("4", "graded")


def test_the_site_holds_handouts_alone_under_stable_secret_names():
    graded()
    drill("publish hw1 -o site --feedback")
    links = rows_of("hw1/results/links.csv")
    drill("publish hw1 -o site")
    assert rows_of("hw1/results/links.csv") == links
    assert len({row[3] for row in links[1:] if len(row[3]) == 33}) == 5
    assert {path.name for path in Path("site").rglob("*.*")} == {
        ".gitignore",
        "index.html",
        "sheet.html",
        "answers.txt",
        "feedback.html",
    }
    assert "&lt;b&gt;4" in Path("site", links[4][3], "index.html").read_text(encoding="utf-8")
    assert "give away" in drill("publish hw1 -o .", fails=True)
