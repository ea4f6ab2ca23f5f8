import re

import pytest

from bayesdrill.practice.drill import Coach, pool
from bayesdrill.practice.progress import Progress
from bayesdrill.web.practice import DRILLS_KEPT, create_app


@pytest.fixture
def client(tmp_path):
    return create_app(Coach(pool("laplace"), "en", Progress(tmp_path / "log"))).test_client()


@pytest.fixture
def drill(client):
    return client.get("/").location


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.test"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "rebound.example.test"},
    ],
)
def test_other_pages_cannot_drive_it(client, drill, tmp_path, headers):
    assert client.post(f"{drill}/a/solution", headers=headers).status_code in (400, 403)
    assert not (tmp_path / "log").exists()


def test_another_page_may_link_to_it_but_not_fetch_it(client):
    linked = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert "Check" in client.get("/", headers=linked, follow_redirects=True).text
    fetched = client.get("/", headers=linked | {"Sec-Fetch-Dest": "empty"})
    assert fetched.status_code == 403 and "came from another site" in fetched.text


def test_requests_name_no_file_and_typed_text_stays_text(client, drill, tmp_path):
    assert client.post("/next", data={"choice": str(tmp_path)}).status_code == 400
    assert client.post(f"{drill}/z/answer").status_code == 404
    assert client.post(f"{drill}/a/answer", data={"text": "1" * 300_000}).status_code == 413
    reply = client.post(f"{drill}/a/answer", data={"text": '"></script><img src=x>'}).json["replies"]["a"]
    assert "<img" not in reply + client.get(drill).text
    assert "Answer:" not in client.get(drill).text


def test_a_tab_keeps_its_own_topic_and_language(client, drill):
    def next_after(url):
        fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', client.get(url).text))
        return client.post("/next", data=fields, follow_redirects=True).text

    other = client.post("/next", data={"choice": "loss-threshold", "lang": "pt"}).location
    assert re.search(r'lang="en".*value="laplace"', next_after(drill), re.S)
    assert re.search(r'html lang="pt-BR".*value="loss-threshold"', next_after(other), re.S)


def test_only_a_drill_that_was_long_unused_expires_and_says_so(client, drill, tmp_path):
    unused = client.post("/next").location
    for _ in range(DRILLS_KEPT):
        client.post(f"{drill}/translate", data={"lang": "pt"})
    assert client.post(f"{unused}/a/answer", data={"text": "1"}).status_code == 410
    assert "has expired" in client.get(unused).text
    assert not (tmp_path / "log").exists()
    assert client.get(drill).status_code == 200
