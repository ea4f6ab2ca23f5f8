import zipfile

import pytest
import xlwt
from openpyxl import load_workbook

from bayesdrill.basics.spreadsheets import read_table, xlsx_bytes
from rounds import Round, bayesdrill

OPEN = """kind = "open"
title = "Why smooth?"
[[question]]
text = "Why smooth?"
rubric = "- 100%: zeros"
answer = "One zero wipes out the product."
"""


@pytest.fixture
def essays(tmp_path):
    (tmp_path / "why.toml").write_text(OPEN, encoding="utf-8")
    round_ = Round(tmp_path, ['path = "why.toml"'], students=["1", "2", "3", "4"])
    for student, text in {
        "1": "To avoid zeros.",
        "2": "To  avoid zeros.",
        "3": "=cmd() It looks\n  nicer.",
        "4": "",
    }.items():
        round_.hand_in(student, {"1a": text})
    round_.grade()
    return round_


def test_identical_essays_take_one_decision_and_it_survives_regrading(essays):
    assert [essays.outcome(it)[0] for it in "1234"] == ["needs_review"] * 4
    dialogue = bayesdrill("review", essays.run, stdin="\n11\n7,5\nGood, but short.\nq\n")
    assert all(text in dialogue for text in ("[1/2] 1a of 1, 2", "100%: zeros", "outside 0 to 10"))
    essays.grade()
    assert [essays.outcome(it) for it in "123"] == [("graded", "7.5"), ("graded", "7.5"), ("needs_review", "0")]
    assert "Good, but short." not in essays.feedback("2")  # the fourth student has not answered yet
    bayesdrill("override", essays.run, "4", "--excuse", "--reason", "Left.")
    assert "Good, but short." in essays.feedback("2")


def filled_in(path, **cells):
    table = read_table(path)
    rows = [
        [cells.get(name, cell) for name, cell in zip(table.header.cells, row.cells, strict=True)] for row in table.rows
    ]
    path.write_bytes(xlsx_bytes({"review": [table.header.cells, *rows]}))
    return path


def test_assistants_share_the_marking_through_workbooks(essays):
    bayesdrill("review", essays.run, "--share", 2)
    first, second = sorted((essays.run / "private" / "review").glob("*.xlsx"))
    assert "marker-2.xlsx:2: " in bayesdrill(
        "review", essays.run, filled_in(first, points="100%"), filled_in(second, points="x"), code=1
    )
    assert essays.outcome("1")[0] == "needs_review"
    bayesdrill("review", essays.run, first, filled_in(second, points=2, comment="Not the reason."))
    assert [essays.outcome(it) for it in "123"] == [("graded", "10"), ("graded", "10"), ("graded", "2")]
    assert "Took in 0 decisions" in bayesdrill("review", essays.run, first, second)
    assert "replaces the earlier" in bayesdrill("review", essays.run, filled_in(second, points=3))
    assert essays.outcome("3") == ("graded", "3")


def test_an_unreadable_answer_is_read_for_each_student_against_their_own_key(tmp_path):
    round_ = Round(
        tmp_path, ['id = "histogram-cells"\ngivens = { bins = 4, dimensions = 6, wanted = 10, points = 2000 }']
    )
    round_.hand_in("007", {"1a": "I count 24 of them", "1c": "240"})
    round_.grade()
    assert round_.outcome("007") == ("needs_review", "0")
    assert "1 distinct answer" in bayesdrill("review", round_.run, "--list")
    bayesdrill("review", round_.run, stdin="=two dozen\n=24\n\n")
    assert round_.outcome("007") == ("graded", "2.5")
    parts = round_.parts("007")
    assert (parts["1a"]["typed"], parts["1a"]["mistake"], parts["1c"]["verdict"]) == (
        "I count 24 of them",
        "bins_times_axes",
        "follow_through",
    )


def test_an_override_is_explained_withdrawn_and_never_applied_to_another_answer(tmp_path):
    round_ = Round(tmp_path)
    round_.hand_in("007", {"1a": "0.987"})
    round_.grade()
    bayesdrill("override", round_.run, "007", "1A", "--points", "50%", "--reason", "Right method.")
    assert round_.outcome("007") == ("graded", "1.5")
    told = bayesdrill("explain", round_.run, "007", "1a")
    assert all(
        text in told
        for text in ("typed:    0.987", "50% of the points", "Right method.", "sha256", round_.answers("007")["1a"])
    )
    round_.hand_in("007", {"1a": "0.789"}, name="second.txt")
    round_.grade()
    bayesdrill("assign", round_.run, "second.txt", "007", "--reason", "The later one.")
    assert round_.outcome("007") == ("needs_review", "0")
    bayesdrill("override", round_.run, "007", "1a", "--withdraw", "--reason", "Another answer now.")
    assert round_.outcome("007") == ("graded", "0")
    assert "Did you mean '007'" in bayesdrill("explain", round_.run, "07", code=1)


def test_doubtful_files_are_settled_in_the_same_dialogue(tmp_path):
    round_ = Round(tmp_path)
    answers = "\n".join(f"{label}: {text}" for label, text in round_.answers("007").items())
    (round_.inbox / "homework.txt").write_text(answers, encoding="utf-8")
    (round_.inbox / "008.pdf").write_bytes(b"%PDF-1.7\n\x00\x01")
    round_.grade()
    assert (round_.outcome("007")[0], round_.outcome("008")[0]) == ("missing", "needs_review")
    bayesdrill("review", round_.run, stdin="007\n\n" + "50%\n\n" * 5)
    assert (round_.outcome("007"), round_.outcome("008")) == (("graded", "10"), ("graded", "5"))


def test_a_label_given_twice_is_settled_as_an_answer(tmp_path):
    round_ = Round(tmp_path)
    with round_.hand_in("007").open("a", encoding="utf-8") as file:
        file.write("1a: 0.999\n")
    round_.grade()
    bayesdrill("review", round_.run, stdin=f"={round_.answers('007')['1a']}\n\n")
    assert round_.outcome("007") == ("graded", "10")


def test_a_ruling_settles_nothing_about_files_that_come_after_it(tmp_path):
    round_ = Round(tmp_path)
    (round_.inbox / "nameless.txt").write_text("1a: 0.987\n", encoding="utf-8")
    round_.grade()
    bayesdrill("assign", round_.run, "nameless.txt", "007", "--reason", "By e-mail.")
    assert round_.outcome("007") == ("graded", "0")
    round_.hand_in("007", name="better.txt")
    round_.grade()
    assert round_.outcome("007")[0] == "needs_review"
    bayesdrill("assign", round_.run, "better.txt", "007", "--reason", "The newer one.")
    assert round_.outcome("007") == ("graded", "10")
    (round_.inbox / "007-corrected.pdf").write_bytes(b"%PDF-1.7\n\x00")
    round_.grade()
    assert round_.outcome("007") == ("needs_review", "10")


def test_a_student_who_waits_for_a_classmates_file_is_asked_about(tmp_path):
    round_ = Round(tmp_path)
    sent = round_.inbox / "Student 008_12_assignsubmission_file"
    round_.hand_in("007", name=f"{sent.name}/a.txt")
    round_.grade()
    round_.hand_in("008", name=f"{sent.name}/a.txt")
    round_.grade()
    assert (round_.outcome("007")[0], round_.outcome("008")) == ("needs_review", ("graded", "10"))
    bayesdrill("review", round_.run, stdin="008\n\n2\n\n")
    assert (round_.outcome("007")[0], round_.outcome("008")) == ("missing", ("graded", "10"))


def test_a_files_ending_is_nobodys_id(tmp_path):
    round_ = Round(tmp_path, students=["007", "pdf"])
    (round_.inbox / "007 work.pdf").write_bytes(b"%PDF")
    round_.grade()
    assert [round_.outcome(student)[0] for student in ("007", "pdf")] == ["needs_review", "missing"]


@pytest.mark.parametrize(("typed", "readings"), [("10/10", "10 of 10 points, or 1 of"), ("7/10", "or 0.7 of 10")])
def test_points_over_the_maximum_have_two_readings_and_are_refused(essays, typed, readings):
    assert readings in bayesdrill("override", essays.run, 1, "1a", "--points", typed, "--reason", "So.", code=1)


@pytest.mark.parametrize(("typed", "score"), [("1/2", "0.5"), ("0/10", "0")])
def test_other_fractions_are_points(essays, typed, score):
    bayesdrill("override", essays.run, 1, "1a", "--points", typed, "--reason", "So.")
    assert essays.outcome("1") == ("graded", score)


def one_workbook(essays):
    bayesdrill("review", essays.run, "--share", 1)
    return essays.run / "private" / "review" / "marker-1.xlsx"


def test_a_workbook_never_undoes_a_newer_decision(essays):
    workbook = filled_in(one_workbook(essays), points=4)
    bayesdrill("review", essays.run, workbook)
    bayesdrill("override", essays.run, 1, "1a", "--points", 9, "--reason", "On appeal.")
    bayesdrill("override", essays.run, 3, "1a", "--withdraw", "--reason", "To be seen again.")
    workbook = workbook.rename(essays.folder / "Tom's.xlsx")
    assert "Took in 0 decisions" in bayesdrill("review", essays.run, workbook)
    assert [essays.outcome(it) for it in "123"] == [("graded", "9"), ("graded", "4"), ("needs_review", "0")]

    said = bayesdrill("review", essays.run, filled_in(workbook, points=5))
    assert "Tom's.xlsx:2: NOT applied, since 1a of 1 was decided elsewhere (On appeal.)" in said
    assert [essays.outcome(it)[1] for it in "123"] == ["9", "5", "5"]


def test_all_the_slips_of_a_workbook_are_told_at_once(essays):
    said = bayesdrill("review", essays.run, filled_in(one_workbook(essays), points=11), code=1)
    assert "marker-1.xlsx:2: 11 is outside" in said and "marker-1.xlsx:3: 11 is outside" in said


@pytest.mark.parametrize(("shown_as", "score"), [("0%", "5"), ("0.0%", "5"), ('0.0"%"', "0.5"), ("0.00", "0.5")])
def test_a_cell_that_shows_a_percentage_is_a_share(essays, shown_as, score):
    path = one_workbook(essays)
    book = load_workbook(path)
    book.active["G2"].value, book.active["G2"].number_format = 0.5, shown_as
    book.save(path)
    bayesdrill("review", essays.run, path)
    assert essays.outcome("1") == ("graded", score)


@pytest.mark.parametrize(("shown_as", "score"), [("0%", "5"), ("0.0%", "5"), ("General", "0.5"), ('0.0"%"', "0.5")])
def test_so_is_one_in_an_xls_file(essays, shown_as, score):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for column, heading in enumerate(("case", "points", "read as", "comment"), 2):
        sheet.write(1, column, heading)
    sheet.write(3, 2, read_table(one_workbook(essays)).rows[0].cells[-1])
    sheet.write(3, 3, 0.5, xlwt.easyxf(num_format_str=shown_as))
    book.save(str(essays.folder / "marks.xls"))
    bayesdrill("review", essays.run, essays.folder / "marks.xls")
    assert essays.outcome("1") == ("graded", score)


def test_marks_in_a_format_that_hides_its_percentages_are_refused(essays):
    with zipfile.ZipFile(essays.folder / "marks.xlsb", "w") as book:
        book.writestr("xl/workbook.bin", "")
    assert "50% cannot be told from 0.5" in bayesdrill("review", essays.run, essays.folder / "marks.xlsb", code=1)


def test_a_percentage_in_an_ods_file_is_a_share(essays):
    case = read_table(one_workbook(essays)).rows[0].cells[-1]
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    half = '<table:table-cell office:value="0.5" office:value-type="percentage"><text:p>50%</text:p></table:table-cell>'
    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [margin, margin + "".join(map(text, ("case", "points", "read as", "comment"))), margin + text(case) + half]
    spaces = " ".join(
        f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("office", "table", "text")
    )
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(essays.folder / "marks.ods", "w") as ods:
        ods.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        ods.writestr("META-INF/manifest.xml", "<manifest/>")
        ods.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="a">{table}</table:table>'
            "</office:document-content>",
        )
    bayesdrill("review", essays.run, essays.folder / "marks.ods")
    assert essays.outcome("1") == ("graded", "5")
