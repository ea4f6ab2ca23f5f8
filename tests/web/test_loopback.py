"""The pages that are served to this machine alone, as their commands start them."""

import os
import re
import socket
import subprocess
import sys

import pytest
import requests

from rounds import bayesdrill
from serving import soon


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="the browser is a shell script")
def test_what_the_browser_is_started_with_leads_in_only_once(tmp_path):
    browser, given = tmp_path / "browser", tmp_path / "given"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{given}"\n', encoding="utf-8")
    browser.chmod(0o700)
    command = [sys.executable, "-m", "bayesdrill", "show", "laplace", "--solution", "--watch"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"BROWSER": str(browser)}
    ) as show:
        try:
            home = re.search(r"http\S+", show.stdout.readline())[0]
            way_in = soon(lambda: given.exists() and given.read_text(encoding="utf-8").strip())
            assert home not in way_in
            assert requests.get(way_in, timeout=30).url == home
            assert requests.get(way_in, timeout=30).status_code == 404
        finally:
            show.terminate()


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # waitress leaves its socket open
def test_a_port_that_is_taken_is_told(tmp_path, monkeypatch):
    monkeypatch.setenv("BAYESDRILL_HOME", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = bayesdrill("practice", "--web", "--no-browser", "--port", taken.getsockname()[1], code=1)
    assert "Try another --port" in said
