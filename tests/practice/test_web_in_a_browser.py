import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from random import Random

import pytest
from werkzeug.serving import make_server

from bayesdrill.practice.drill import Coach, pool
from bayesdrill.practice.progress import Progress
from bayesdrill.web.practice import create_app
from browsing import barriers, controls, give, sticking_out

pytestmark = pytest.mark.slow


@contextmanager
def practice(choice, log, port=0):
    app = create_app(Coach(pool(choice), "en", Progress(log), Random(0)))
    server = make_server("127.0.0.1", port, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    try:
        yield f"http://127.0.0.1:{server.port}/"
    finally:
        server.shutdown()


@pytest.fixture
def url(tmp_path, monkeypatch):
    monkeypatch.setenv("BAYESDRILL_HOME", str(tmp_path))
    command = [sys.executable, "-m", "bayesdrill", "practice", "loss-threshold", "--web", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        server.kill()


def check(page, letter, answer):
    give(page, letter, answer)
    page.locator(f".part:has(#label-{letter})").get_by_role("button", name="Check").click()


def test_a_whole_exercise_with_the_keyboard_alone(page, url):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(url)
    miss, false_alarm = re.findall(r"costs\s+\$(\d+)", page.inner_text("main"))
    first = page.get_by_role("textbox", name="Above which value").first
    first.press_sequentially("1/2")
    page.get_by_text("Will be read as 1/2").wait_for()
    first.press("Enter")
    page.get_by_text("The costs were ignored").wait_for()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.get_by_text("Write the expected loss of each action").wait_for()
    page.emulate_media(color_scheme="dark")
    assert not barriers(page)
    first.fill(f"{false_alarm}/({miss} + {false_alarm})")
    first.press("Enter")
    page.locator(".mark.right").wait_for()
    assert page.evaluate("document.activeElement.name") == "b"
    page.reload()
    assert page.locator(".mark.right").count() == 1
    assert page.locator("math").count() > 3
    assert not sticking_out(page)
    page.get_by_role("button", name="Português").click()
    page.get_by_role("link", name="Tópicos e progresso").click()
    page.get_by_text("0 de 1 certos de primeira").wait_for()
    assert not barriers(page)
    page.get_by_role("button", name="Praticar redes").click()
    page.get_by_role("button", name="Conferir").first.wait_for()
    assert all(request.startswith(url) for request in requests)


def test_unchecked_text_outlives_a_reload_and_going_back(page, tmp_path):
    with practice("discussion", tmp_path / "log") as url:
        page.goto(url)
        give(page, "a", "Two\nlines")
        page.reload()
        page.get_by_role("button", name="Next exercise").click()
        assert controls(page, "a").input_value() == ""
        page.go_back()
        assert controls(page, "a").input_value() == "Two\nlines"


def test_another_language_keeps_the_problem_and_the_answers(page, tmp_path):
    with practice("posterior-table", tmp_path / "log") as url:
        page.goto(url)
        rows = page.locator("tbody tr").count()
        check(page, "a", "1/97; 2/97")
        page.locator(".mark.wrong").wait_for()
        give(page, "b", "0.25")
        page.get_by_role("radio").last.check()
        page.get_by_role("button", name="Português").click()
        page.get_by_text("Errado.").wait_for()
        assert page.locator("tbody tr").count() == rows
        assert [controls(page, letter).first.input_value() for letter in "ab"] == ["1/97", "0.25"]
        assert page.get_by_role("radio").last.is_checked()


def test_correcting_a_slip_judges_what_followed_again(page, tmp_path):
    exercise = Coach(pool("histogram-cells"), "en", Progress(tmp_path / "log"), Random(0)).deal().variant
    with practice("histogram-cells", tmp_path / "log") as url:
        page.goto(url)
        check(page, "a", "77")
        check(page, "c", f"77 * {exercise.exercise.wanted}")
        page.locator(".mark.follow_through").wait_for()
        check(page, "a", exercise.written_key(exercise.questions[0]))
        page.locator(".part:has(#label-c) .mark.wrong").wait_for()


def test_a_link_from_another_page_opens_it_and_tabs_keep_apart(page, tmp_path):
    with practice("histogram-cells", tmp_path / "log") as url:
        (tmp_path / "course.html").write_text(f'<a href="{url}">Practise</a>', encoding="utf-8")
        page.goto((tmp_path / "course.html").as_uri())
        page.get_by_role("link").click()
        title = page.inner_text("h1")
        second = page.context.new_page()
        second.goto(url)
        second.get_by_role("button", name="Português").click()
        second.get_by_role("link", name="Tópicos e progresso").click()
        second.get_by_role("button", name="Praticar redes").click()
        second.get_by_role("button", name="Conferir").first.wait_for()
        with page.expect_navigation():
            page.get_by_role("button", name="Next exercise").click()
        assert page.inner_text("h1") == title


def test_a_tab_that_outlives_its_server_is_told_the_truth(page, tmp_path):
    log = tmp_path / "log"
    with practice("histogram-cells", log) as url:
        page.goto(url)
    check(page, "a", "77")
    page.get_by_text("Practice has stopped").wait_for()
    with practice("histogram-cells", log, port=int(re.search(r":(\d+)/", url)[1])):
        check(page, "a", "77")
        page.get_by_text("This exercise has expired").wait_for()
        assert not log.exists()
        page.get_by_role("button", name="This one with new numbers").click()
        check(page, "a", "77")
        page.locator(".mark").wait_for()


def test_a_derivation_and_the_part_after_it(page, tmp_path):
    exercise = "derive-threshold"
    variant = Coach(pool(exercise), "en", Progress(tmp_path / "twin"), Random(0)).deal().variant
    with practice(exercise, tmp_path / "log") as url:
        page.goto(url)
        for asked in variant.questions[:2]:
            check(page, asked.letter, asked.kind.write(asked.key, "en"))
            page.locator(f".part:has(#label-{asked.letter}) .mark.right").wait_for()
