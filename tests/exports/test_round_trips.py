"""From the LMS's roster to grades back in the LMS, with the commands that docs/lms.md gives."""

import html
import re
from pathlib import Path

import pytest

from downloads import zipped
from guides import text_of
from lms_course import PAST, drill, gradebook, rows_of, solved, start, statuses, unzipped, worksheet, write

GUIDE = text_of("docs/lms.md")


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def commands_under(heading):
    section = GUIDE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"(?m)^ *bayesdrill (.*)$", section)


@pytest.mark.parametrize(("lang", "mark", "solution"), [("en", ".", "Worked solution"), ("pt", ",", "Resolução")])
def test_moodle(lang, mark, solution):
    generate, hand_out, grade, *hand_back = commands_under("Moodle")
    start(worksheet(lang), f'language = "{lang}"\n{PAST}')
    write("worksheet.csv", worksheet(lang, days=(14, 15, 14, 14, None)))
    drill(generate)
    drill(hand_out)
    sheets = unzipped("hw1/results/moodle-sheets.zip")
    assert len(sheets) == 10
    assert "Aluno b 4_104_assignsubmission_file/sheet.html" in sheets
    first = solved("001", sheets["Aluno Um_101_assignsubmission_file/answers.txt"].decode())
    pasted = "".join(f"<p>{html.escape(line)}</p>" for line in solved("002").splitlines())
    download = {
        "Aluno Um_101_assignsubmission_file/hw.zip": zipped({"hw/mine (1).txt": first, "__MACOSX/._x": b"\0"}),
        "Aluna Conceição_102_assignsubmission_onlinetext/onlinetext.html": pasted,
        "Aluno Três_103_assignsubmission_file/answers.txt": first,
        "=Aluno <b>4_104_assignsubmission_file/scan.pdf": b"%PDF-1.7",
    }
    write("submissions.zip", zipped(download))
    drill(grade)
    assert [status for _, status in statuses().values()] == [*["graded"] * 2, *["needs_review"] * 2, "missing"]
    for command in hand_back:
        drill(command)
    filled, original = rows_of("hw1/results/moodle-grades.csv"), rows_of("worksheet.csv")
    assert [row.pop(4) for row in filled][1:] == [f"100{mark}00", f"75{mark}00", "", "", ""]
    stamps = [row.pop(6) for row in filled][1:]
    assert [bool(re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}\+00:00", it)) for it in stamps] == [True] * 2 + [False] * 3
    assert filled == [row[:4] + row[5:7] + row[8:] for row in original]
    feedback = unzipped("hw1/results/moodle-feedback.zip")
    assert list(feedback) == [
        "Aluno Um_101_assignsubmission_file/feedback.html",
        "Aluna Conceição_102_assignsubmission_file/feedback.html",
    ]
    assert all(solution in page.decode() for page in feedback.values())


def test_canvas():
    generate, publish, grade, *hand_back = commands_under("Canvas")
    start(gradebook(), PAST)
    write("gradebook.csv", gradebook())
    drill(generate)
    drill(publish)
    links = {row[0]: row[3] for row in rows_of("hw1/results/links.csv")[1:]}
    own = Path("hw1/results/site", links["001"].removeprefix("https://example.edu/hw1/"), "answers.txt")
    download = {
        "umaluno_3141_501_answers-2.txt": solved("001", own.read_text(encoding="utf-8")),
        "conceiçãoaluna_LATE_3142_502_hw.zip": zipped({"answers.txt": solved("002")}),
        "trêsaluno_3143_text.html": f"<h1>Homework 1: A</h1><div>{solved('003').replace(chr(10), '<br>')}</div>",
        "b4aluno_3144_504_broken.zip": b"PK",
    }
    write("submissions.zip", zipped(download))
    write("times.csv", "id,time\n002,2020-03-16 08:00\n")
    drill(grade)
    output = "".join(map(drill, hand_back))
    filled, original = rows_of("hw1/results/canvas-grades.csv"), rows_of("gradebook.csv")
    assert [row[6] for row in filled[3:]] == ["10.00", "5.00", "10.00", "", "", ""]
    assert filled[:3] == original[:3]
    assert [row[:6] + row[7:] for row in filled] == [row[:6] + row[7:] for row in original]
    feedback = unzipped("hw1/results/canvas-feedback.zip")
    assert list(feedback) == list(download)[:2]
    text = feedback["umaluno_3141_501_answers-2.txt"].decode("utf-8-sig")
    assert text.startswith("Homework 1\nUm, Aluno - 001\n4 / 4")
    assert "Worked solution" in text
    assert list(unzipped(feedback["conceiçãoaluna_LATE_3142_502_hw.zip"])) == ["feedback.html"]
    assert "Uploaded no file to reply to (`publish` reaches them) (1): 003" in output
