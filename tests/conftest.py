import os
import shutil

import pytest

# Tests that run whole commands, other processes or sweeps. Elsewhere a slow test carries the marker itself.
_SLOW = (
    "analysis/test_copying.py",
    "answers/test_files_as_sent.py",
    "answers/test_judge_properties.py",
    "answers/test_words.py",
    "authoring/test_guide.py",
    "authoring/test_own_exercises.py",
    "coding/",
    "exercises/test_bank.py",
    "exercises/test_programs.py",
    "exercises/test_quad_themes.py",
    "exercises/test_reasoning_keys.py",
    "exports/",
    "intake/test_histories.py",
    "platforms/scans/",
    "render/test_pdf.py",
    "rounds/",
    "solving/test_solve_networks.py",
    "test_docs.py",
    "test_pytest_plugin.py",
    "web/",
)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.removeprefix("tests/").startswith(_SLOW) or "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True, scope="session")
def no_real_progress(tmp_path_factory):
    os.environ["BAYESDRILL_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium. CI installs it, so only a developer's machine may lack it."""
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A phone-sized page on which any script error fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 375, "height": 700}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors
