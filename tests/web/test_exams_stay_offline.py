"""The class server gives away no exam, and no link that was revoked is published."""

import shutil

import pytest
import requests

from rounds import Round, bayesdrill
from serving import Served, due, links_of, running


@pytest.mark.parametrize("options", [(), ("--no-answer-sheet",)])
def test_printing_closes_a_run_that_is_being_served(tmp_path, options):
    round = Served(tmp_path, settings=due(days=1) + "tries = 1")
    assert round.get("007", "sheet.html").status_code == 200
    assert "class server shows no sheet" in bayesdrill("print", round.run, *options)
    for page in ("sheet.html", "answers.txt"):
        assert round.get("007", page).status_code == 403
    for action in ("hand-in", "draft", "save", "try-1"):
        assert round.post("007", action, {"1a": "0.5"}).status_code == 403
    home = round.get("007").text
    assert "done on paper" in home and "sheet.html" not in home
    round.grade()
    assert round.outcome("007")[0] == "missing"


def test_a_printed_run_gives_feedback_to_those_whose_grade_is_final(tmp_path):
    round = Served(tmp_path)
    bayesdrill("print", round.run)
    shutil.rmtree(round.run / "private" / "paper")
    round.hand_in("007")
    round.grade()
    round.mark()
    assert "feedback.html" in round.get("007").text
    assert [round.get(it, "feedback.html").status_code for it in ("007", "008")] == [200, 404]
    assert round.get("008", "sheet.html").status_code == 403


SENDING = [("publish",), ("pack", "sheets")]


def sheets_sent(round):
    results = round.run / "results"
    return len([*results.glob("site/*/sheet.html"), *results.glob("sheets-zips/*.zip")])


@pytest.mark.parametrize("words", SENDING)
def test_no_sheet_of_a_printed_exam_goes_to_a_student_who_has_not_sat_it_unasked(tmp_path, words):
    round = Round(tmp_path)
    bayesdrill("print", round.run)
    command = (words[0], round.run, *words[1:])
    assert "--send-exam" in bayesdrill(*command, code=1)
    assert sheets_sent(round) == 0
    bayesdrill(*command, "--send-exam")
    assert sheets_sent(round) == 2
    round.hand_in("007")
    round.grade()
    assert "--send-exam sends it (1): 008" in bayesdrill(*command)
    assert sheets_sent(round) == 1


def status_of(round, page):
    return requests.get(links_of(round.run)["007"] + page, timeout=30).status_code


def test_a_course_opens_only_its_homework_until_the_rest_has_a_date(tmp_path):
    homework, exam, named = (Round(tmp_path / name, seed=name) for name in ("hw", "exam", "named"))
    groups = {"Listas de exercícios": ["hw/run", "exam/run"], "P1": ["exam/run", "named/run"]}
    tables = "".join(f'[[group]]\nname = "{name}"\nruns = {runs}\nweight = 1\n' for name, runs in groups.items())
    (tmp_path / "course.toml").write_text(f'title = "ML"\n{tables}', encoding="utf-8")
    with running(tmp_path / "course.toml", named.run) as server:
        assert server.said.count("It stays closed") == 1
        assert [status_of(round, "sheet.html") for round in (homework, exam, named)] == [200, 403, 200]
        assert [status_of(exam, page) for page in ("", "answers.txt")] == [200, 403]
        exam.edit("\n[[exercise]]", 'time_zone = "UTC"\nopens = 2020-01-01\n[[exercise]]')
        bayesdrill("grade", exam.run)
        assert status_of(exam, "sheet.html") == 200


def test_serving_several_runs_says_which_are_open_at_once(tmp_path):
    homework, exam = Round(tmp_path / "hw"), Round(tmp_path / "exam", settings='time_zone = "UTC"\nopens = 2999-01-01')
    with running(homework.run, exam.run) as server:
        assert server.said.count("can be read from now on") == 1


def test_a_site_leaves_a_link_that_was_revoked(tmp_path):
    round = Round(tmp_path)
    round.hand_in("007")
    round.grade()
    bayesdrill("publish", round.run, "--feedback")
    site, before = round.run / "results" / "site", links_of(round.run)
    bayesdrill("serve", round.run, "--revoke", "007")
    revoked = links_of(round.run)
    bayesdrill("publish", round.run)
    assert links_of(round.run) == revoked != before
    assert not (site / before["007"]).exists()
    assert (site / revoked["007"] / "feedback.html").exists()
