import json
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import pytest
from flask import Flask

from bayesdrill.rounds.sitting import Sitting
from bayesdrill.web.desk.blueprint import desk_blueprint
from bayesdrill.web.desk.server import create_app
from desks import Tab, desk_of, essay_round, picture
from rounds import Round, bayesdrill

ESSAYS = {"ana": "To avoid zeros.", "bia": "To  avoid zeros.", "caio": "<script>alert(1)</script>", "davi": None}


@pytest.fixture
def essays(tmp_path):
    round_ = essay_round(tmp_path, ESSAYS)
    with desk_of(round_) as (sitting, app):
        round_.sitting, round_.app = sitting, app
        yield round_


def outcomes(round_, *students):
    round_.sitting.write_files()
    return [round_.outcome(student) for student in students]


def test_like_essays_take_one_decision_by_the_rubric_with_names_hidden(essays):
    tab = Tab(essays.app).follow("Start")
    assert "2 students gave this answer" in tab.text
    assert not re.search(r"\b(ana|bia)\b", tab.html + tab.address)
    assert "Student ana" in tab.press("names").text
    tab.send(line=["1", "3"], half="3", comment="Say how.")
    assert "&lt;script&gt;alert(1)" in tab.html and "<script>alert" not in tab.html
    assert "Say how." in tab.text  # offered for reuse
    assert "Nothing waits" in tab.send(give="0").text
    assert outcomes(essays, "ana", "bia", "caio") == [("graded", "6"), ("graded", "6"), ("graded", "0")]
    assert "override: 60% of the points" in bayesdrill("explain", essays.run, "bia")
    assert "Gain" not in essays.grade() and essays.outcome("ana") == ("graded", "6")


def test_comments_and_lines_reach_the_feedback_only_with_the_keys(essays):
    Tab(essays.app).follow("Start").send(line=["1", "3"], half="3", comment="Say <how>.")
    essays.sitting.write_files()
    assert "Say &lt;how" not in essays.feedback("ana") and "Criteria met" not in essays.feedback("ana")
    essays.edit("\n", '\nfeedback = "full"\n')
    essays.grade()
    assert "Say &lt;how&gt;." in essays.feedback("ana")
    assert "1 (50%), half of 3 (10%)" in essays.feedback("ana")


def test_changing_a_line_marks_again_all_who_got_it_and_can_be_undone(essays):
    tab = Tab(essays.app).follow("Start").send(line=["1", "2"])
    assert "2 student(s) were marked again" in tab.send(**{"worth-1": "4", "worth-2": "3"}).text
    tab.send(line="1")
    assert outcomes(essays, "ana", "bia", "caio") == [("graded", "7"), ("graded", "7"), ("graded", "4")]
    tab.press("undo").press("undo")
    assert outcomes(essays, "ana", "caio") == [("graded", "8"), ("needs_review", "0")]
    tab.press("undo")
    assert outcomes(essays, "ana") == [("needs_review", "0")]
    assert "Nothing to undo" in tab.press("undo").text


def test_an_example_of_the_students_own_is_asked_for_and_gives_the_later_keys(tmp_path):
    round_ = Round(tmp_path, ["network-from-story"])
    round_.hand_in("007", {"1a": "see 1 or 2", "1b": "6"})
    round_.grade()
    with desk_of(round_) as (_, app):
        tab = Tab(app).follow("Start")
        assert "Many answers are right" in tab.text and "Each of these students" not in tab.text
        tab.send(read_as="V -> W").follow("Students", "007")
    assert re.search(r'>1b</a>.*\n.*\n.*"typed">6\b', tab.html)


def test_undoing_goes_on_past_an_excuse_that_was_withdrawn(essays):
    tab = Tab(essays.app).follow("Start").send(points="3").follow("Students", "davi")
    tab.send(do="excuse", excuse="Ill.").send(do="withdraw")
    assert tab.press("undo").press("undo").status == 200
    assert outcomes(essays, "ana", "davi") == [("needs_review", "0"), ("missing", "")]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"points": "11"}, "outside 0 to 10"), ({"points": "many"}, "no number"), ({}, "Nothing was ticked")],
)
def test_a_refused_form_comes_back_with_all_that_was_typed(essays, fields, cause):
    tab = Tab(essays.app).follow("Start").send(comment="A long comment.", **fields)
    assert tab.status == 422 and cause in tab.text and ">A long comment.</textarea>" in tab.html
    assert outcomes(essays, "ana") == [("needs_review", "0")]


def test_two_markers_get_different_answers_and_neither_overwrites_the_other_unseen(essays):
    first, second = Tab(essays.app).follow("Start"), Tab(essays.app).follow("Start")
    assert "avoid zeros" in first.text and "avoid zeros" not in second.text
    second.follow("Back")
    first.send(points="3")
    second.send(points="9", comment="Mine.")
    assert second.status == 422 and "3 / 10" in second.text and "Mine." in second.text
    assert outcomes(essays, "ana") == [("graded", "3")]
    second.send(points="9")
    first.press("undo")
    assert outcomes(essays, "ana") == [("graded", "9")]


def test_what_a_closed_window_held_can_be_taken(essays):
    Tab(essays.app).follow("Start")
    tab = Tab(essays.app).follow("Start").send(points="1")
    assert "opened in another window" in tab.text
    assert "avoid zeros" in tab.follow("Start").text


def test_other_commands_work_beside_an_open_desk_and_it_sees_what_they_did(essays):
    tab = Tab(essays.app).follow("Start")
    bayesdrill("override", essays.run, "ana", "1a", "--points", "1", "--reason", "By hand.")
    essays.hand_in("davi", {"1a": "Late, but mine."})
    essays.grade()
    assert tab.send(points="5").status == 422
    assert outcomes(essays, "ana", "bia") == [("graded", "1"), ("needs_review", "0")]
    assert "3 of 4 wait" in tab.text


def test_markers_at_two_desks_at_once_lose_nothing(tmp_path):
    round_ = essay_round(tmp_path, {f"s{n}": f"Worth {n} points." for n in range(1, 9)})

    def mark(app):
        tab = Tab(app)
        while found := re.search(r"Worth (\d)", tab.open("./next").text):
            tab.send(points=found[1])

    with desk_of(round_) as (_, one), desk_of(round_) as (_, other), ThreadPoolExecutor(3) as pool:
        list(pool.map(mark, [one, other]))
    assert [round_.outcome(f"s{n}") for n in range(1, 9)] == [("graded", str(n)) for n in range(1, 9)]


def test_any_run_of_decisions_and_undoing_gives_what_grading_from_the_log_gives(essays):
    rng, tab = Random(1), Tab(essays.app)
    for _ in range(25):
        tab.follow("Students", rng.choice(["ana", "bia", "caio"]))
        if "Withdraw the excuse" in tab.text or rng.random() < 0.2:
            tab.press("undo")
        elif rng.random() < 0.15:
            tab.send(do="excuse", excuse="Ill.")
        else:
            tab.follow("1a").send(**rng.choice([{"line": rng.sample("123", 2)}, {"worth-2": str(rng.randrange(5))}]))
        assert tab.status == 200
    essays.sitting.write_files()
    at_the_desk = essays.grades
    essays.edit("\n", "\nhints = true\n")  # has everyone marked again, and would stop if a grade moved
    essays.grade()
    assert essays.grades == at_the_desk


def test_a_students_page_settles_a_dispute_and_undoes_any_decision(essays):
    tab = Tab(essays.app).follow("Students", "ana", "1a").send(points="4")
    assert outcomes(essays, "ana", "bia") == [("graded", "4"), ("needs_review", "0")]
    assert "moved from 4 to 9" in tab.send(do="mark", label="all", points="9", reason="On appeal.").text
    assert "9 / 10" in Tab(essays.app, tab.link("Their feedback")).text
    tab.send(do="excuse", excuse="Ill.")
    assert outcomes(essays, "ana") == [("excused", "")]
    tab.send(do="undo", place=-1).send(do="undo", place=-1)
    assert outcomes(essays, "ana") == [("graded", "4")] and tab.html.count("<del>") == 2


def test_a_time_is_corrected_on_the_students_page(tmp_path):
    round_ = Round(tmp_path, settings='time_zone = "UTC"\ndeadline = 2020-03-01 12:00:00\nlate_penalty = 0.1')
    round_.hand_in("007")
    round_.grade()
    with desk_of(round_) as (_, app):
        tab = Tab(app).follow("Start")
        assert "cannot read this time" in tab.send(do="time", time="soon").text
        tab.send(do="time", time="2020-03-02 18:00")
        assert "8 / 10" in tab.follow("Students", "007").text
        assert "10 / 10" in tab.send(do="time", time="2020-03-01 11:00").text
        tab.press("undo")
    assert round_.outcome("007") == ("graded", "8")


def test_attempts_stand_side_by_side_with_what_each_would_earn(tmp_path):
    round_ = Round(tmp_path)
    round_.hand_in("007", name="first.txt")
    round_.hand_in("007", round_.answers("007") | {"1a": "0.987"}, name="second.txt")
    round_.grade()
    with desk_of(round_) as (_, app):
        tab = Tab(app).follow("Start")
        earned = re.findall(r"<b>([\d.]+) / 10</b>", tab.text)
        assert earned[0] == "10" != earned[1] and re.findall(r"(\w+) differs", tab.text.replace('"differs', "")) == [
            "1a"
        ]
        round_.hand_in("007", {"1a": "0.5"}, name="third.txt")
        round_.grade()
        assert "has changed" in tab.send(do="choose 2").text and "third.txt" in tab.text
        tab.send(do="choose 2")
    assert round_.outcome("007") == ("graded", earned[1])


@pytest.mark.slow
def test_one_of_two_versions_of_a_program_can_be_set_aside(tmp_path):
    round_ = Round(tmp_path, ["code-bernoulli-nb"])
    starter = (round_.run / "handouts" / "007" / "bernoulli_nb.py").read_text(encoding="utf-8")
    for version in "12":
        (round_.inbox / "007" / version).mkdir(parents=True)
        code = starter.replace("raise NotImplementedError", f"return {version}")
        (round_.inbox / "007" / version / "bernoulli_nb.py").write_text(code, encoding="utf-8")
    assert "different versions of bernoulli_nb.py" in round_.grade()
    with desk_of(round_) as (_, app):
        tab = Tab(app).follow("Start")
        tab.send(file=re.findall(r'name="file" value="(\w+)"', tab.html)[-1])
    assert round_.outcome("007") == ("graded", "0")


def test_the_files_follow_by_themselves_when_the_desk_is_still(tmp_path):
    round_ = essay_round(tmp_path, {"a": "One."})
    with closing(Sitting(round_.run, stillness=0)) as sitting:
        Tab(create_app(sitting, "secret")).follow("Start").send(points="2")
        give_up = time.monotonic() + 30
        while round_.outcome("a")[0] != "graded" and time.monotonic() < give_up:
            time.sleep(0.02)
        assert round_.outcome("a") == ("graded", "2")


def test_a_file_that_fits_nobody_is_given_to_its_owner(tmp_path):
    round_ = Round(tmp_path)
    answers = "\n".join(f"{label}: {text}" for label, text in round_.answers("007").items())
    (round_.inbox / "homework.txt").write_text(answers, encoding="utf-8")
    round_.grade()
    with desk_of(round_) as (_, app):
        tab = Tab(app).follow("Start")
        assert "Did you mean '007'" in tab.send(student="07").text
        assert "homework.txt" in tab.send(student="008").press("undo").text
        tab.send(student="007")
    assert (round_.outcome("007"), round_.outcome("008")) == (("graded", "10"), ("missing", ""))


def test_a_photo_is_one_item_whose_readings_are_marked_with_follow_through(tmp_path):
    exercise = 'id = "histogram-cells"\ngivens = { bins = 4, dimensions = 6, wanted = 10, points = 2000 }'
    round_ = Round(tmp_path, [exercise])
    (round_.inbox / "007.jpg").write_bytes(picture("24"))
    round_.grade()
    with desk_of(round_) as (_, app):
        tab = Tab(app).follow("Start")
        assert "1 of 1 wait" in tab.text and len(tab.page.previews) == 1 and "007.jpg" not in tab.text
        assert 'value="4096" data-key="a"' in tab.html and 'value="24"' in tab.html
        tab.send(reading="24").send(give="0")
        assert re.search(r'value="240".*follows from their earlier', tab.text)
        tab.send(reading="240")
        while "What waits</h1>" not in tab.html:
            tab.send(give="0")
    parts = round_.parts("007")
    assert (parts["1a"]["mistake"], parts["1c"]["verdict"]) == ("bins_times_axes", "follow_through")
    assert round_.outcome("007") == ("graded", "2.5")


LIVE = "<script>alert(1)</script>"
NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": [LIVE]},
        {"cell_type": "code", "source": "", "outputs": [{"data": {"text/html": LIVE, "image/png": f'">{LIVE}'}}]},
    ]
}


@pytest.mark.parametrize(
    ("name", "content", "shown"),
    [
        ("007.html", f"<!doctype html>{LIVE}".encode(), "&lt;script&gt;"),
        ("007.jpg", f"<?xml version='1.0'?><svg>{LIVE}</svg>".encode(), "&lt;svg&gt;"),
        ("007.ipynb", json.dumps(NOTEBOOK).encode(), '<pre class="prose">&lt;script&gt;'),
        ("007.png", picture("x", "PNG"), "data:image/png;base64,"),
        ("007.pdf", picture("x", "PDF"), "data:image/jpeg;base64,"),
        ("007.pdf", b"%PDF-1.7\n\x00broken", "cannot be shown here"),
    ],
    ids=["page", "drawing", "notebook", "picture", "pdf", "broken pdf"],
)
def test_a_students_file_is_never_live_content(tmp_path, name, content, shown):
    round_ = Round(tmp_path)
    (round_.inbox / name).write_bytes(content)
    round_.grade()
    with desk_of(round_) as (_, app):
        tab = Tab(app).follow("Start")
        preview = tab.client.get(urljoin(tab.address, tab.page.previews[0]))
        download = tab.client.get(tab.link("download"))
    assert shown in preview.text and "<script" not in preview.text
    assert "default-src 'none'" in preview.headers["Content-Security-Policy"]
    assert (download.data, download.mimetype) == (content, "application/octet-stream")
    assert re.fullmatch(r"attachment; filename=.*(?<!html)", download.headers["Content-Disposition"])


def test_the_desk_needs_its_address_its_host_and_its_own_forms(essays):
    client = essays.app.test_client()
    for address in ("/", "/wrong/", "/wrong/students", "/wrong/desk.js", "/sécret/"):
        reply = client.get(address)
        assert reply.status_code == 404 and "Homework" not in reply.text
    assert client.get("/secret/", headers={"Host": "elsewhere.test"}).status_code == 400
    tab = Tab(essays.app).follow("Start")
    assert tab.send(token="", give="0").status == 403
    assert Tab(essays.app).follow("Start").send(comment="x" * 300_000, give="0").status == 413
    assert [tab.open(it).status for it in ("./student?of=ana", "./mark", "./preview?file=0")] == [404, 400, 404]
    assert outcomes(essays, "ana", "caio") == [("needs_review", "0")] * 2


def test_it_can_be_mounted_under_any_prefix(essays):
    app, sitting = Flask(__name__), Sitting(essays.run)
    app.register_blueprint(desk_blueprint(sitting), url_prefix="/course/<token>/desk", name="hw1")
    assert Tab(app, "/course/x/desk/").follow("Start").send(points="2").address.startswith("/course/x/desk/mark?")
    sitting.close()
    assert essays.outcome("ana") == ("graded", "2")


@pytest.mark.slow
def test_the_command_serves_and_a_killed_desk_has_lost_nothing(essays):
    Tab(essays.app).follow("Start").send(points="2")  # and its files are not written
    assert essays.outcome("ana")[0] == "needs_review"
    command = [sys.executable, "-m", "bayesdrill", "review", essays.run, "--web", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as desk:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", desk.stdout.readline())[0]
            with build_opener(ProxyHandler({})).open(address) as reply:
                assert b"Why smooth?" in reply.read()
        finally:
            desk.send_signal(signal.SIGTERM)
    assert essays.outcome("ana") == ("graded", "2")
