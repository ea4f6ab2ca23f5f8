"""`show --watch`."""

import pytest

from bayesdrill.authoring.bank import find
from bayesdrill.web.watching import create_app
from rounds import bayesdrill


@pytest.mark.slow
def test_the_page_follows_an_edit_and_shows_an_error_with_its_line(tmp_path):
    folder = tmp_path / "mine"
    bayesdrill("new", folder)
    client = create_app(find(str(folder)), [str(folder)], "token").test_client()
    assert client.get("/other/page").status_code == 404
    assert "<iframe" in client.get("/token/").text
    version = client.get("/token/version").text
    assert "An old machine" in client.get("/token/page").text
    assert client.get("/token/version").text == version

    (folder / "exercise.py").write_text("import math\nmath.tua\n", encoding="utf-8")
    assert client.get("/token/version").text != version
    assert "exercise.py:2: AttributeError" in client.get("/token/page").text
