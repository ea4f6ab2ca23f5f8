import os
import shutil

import pytest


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
