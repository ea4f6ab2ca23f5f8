import re
import subprocess
import sys

import pytest

from bayesdrill.practice.drill import Coach, pool
from bayesdrill.practice.progress import Progress
from bayesdrill.web.app import create_app


@pytest.fixture
def url(tmp_path, monkeypatch):
    monkeypatch.setenv("BAYESDRILL_HOME", str(tmp_path))
    command = [sys.executable, "-m", "bayesdrill", "practice", "loss-threshold", "--web", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        server.kill()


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
    first.fill(f"{false_alarm}/({miss} + {false_alarm})")
    first.press("Enter")
    page.locator(".mark.right").wait_for()
    assert page.evaluate("document.activeElement.form.dataset.url").endswith("/b")
    page.reload()
    assert page.locator(".mark.right").count() == 1
    assert page.locator("math").count() > 3
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("button", name="Português").click()
    page.get_by_role("link", name="Tópicos e progresso").click()
    page.get_by_text("0 de 1 certos de primeira").wait_for()
    page.get_by_role("button", name="Praticar redes").click()
    page.get_by_role("button", name="Conferir").first.wait_for()
    assert all(request.startswith(url) for request in requests)


@pytest.fixture
def client(tmp_path):
    return create_app(Coach(pool("laplace"), "en", Progress(tmp_path / "log"))).test_client()


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.test"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "rebound.example.test"},
    ],
)
def test_other_pages_cannot_drive_it(client, tmp_path, headers):
    assert client.post("/drill/1/a/solution", headers=headers).status_code in (400, 403)
    assert not (tmp_path / "log").exists()


def test_requests_name_no_file_and_typed_text_stays_text(client, tmp_path):
    assert client.post("/next", data={"choice": str(tmp_path)}).status_code == 400
    assert client.post("/drill/1/z/answer").status_code == 404
    assert client.post("/drill/1/a/answer", data={"text": "1" * 300_000}).status_code == 413
    reply = client.post("/drill/1/a/answer", data={"text": '"><img src=x>'}).json["html"]
    assert "<img" not in reply + client.get("/drill/1").text
    assert "Answer:" not in client.get("/drill/1").text
