"""The served sheet in Chromium: on two devices, without a connection, without scripts, and in an LMS's frame."""

import pytest
from playwright.sync_api import expect
from werkzeug.exceptions import BadGateway

from bayesdrill.web.classroom.access import Access
from bayesdrill.web.classroom.app import create_app
from bayesdrill.web.lti.courier import Courier
from bayesdrill.web.lti.pages import lti_pages
from bayesdrill.web.lti.tool import Platform, Tool
from browsing import barriers, controls, give, sticking_out
from lms import CLAIM, running_lms
from serving import Served, due, listening

pytestmark = pytest.mark.slow

# A browser that gives a frame from another site no cookie and no storage of any sort.
_STRICT = """if (window !== top)
  for (const [owner, name] of [[document, "cookie"], [window, "sessionStorage"], [window, "localStorage"]])
    Object.defineProperty(owner, name, { get() { throw new DOMException("denied", "SecurityError"); } });"""


@pytest.fixture
def round(tmp_path):
    round = Served(tmp_path, ("posterior-table", "true-false"), due(days=1) + "tries = 2")
    round.is_cut_off = False

    def behind_a_proxy(environ, start):
        is_lost = round.is_cut_off and environ["REQUEST_METHOD"] == "POST"
        return (BadGateway() if is_lost else round.client.application)(environ, start)

    with listening(lambda _: behind_a_proxy) as url:
        round.sheet = f"{url}{round.served.token_of('007')}/sheet.html"
        yield round


def test_a_draft_crosses_devices_and_a_dropped_connection_and_is_handed_in(round, page, browser):
    key = round.answers("007")
    page.goto(round.sheet)
    for label, answer in key.items():
        give(page, label, answer)
    expect(page.locator("#state")).to_have_text("Draft saved")
    expect(page.locator("#reading-1a")).to_contain_text("Read as")
    page.get_by_text("Check exercise 1").click()
    expect(page.locator("#try-1")).to_contain_text("Tries left: 1")
    assert sticking_out(page) == barriers(page) == []

    with browser.new_context() as other_device:
        other = other_device.new_page()
        other.goto(round.sheet)
        box = controls(other, "1a").first
        first_entry = box.input_value()
        assert key["1a"].startswith(first_entry) and first_entry
        round.is_cut_off = True
        box.fill("0.987")
        expect(other.locator("#state")).to_contain_text("No connection")
        other.click("#send")
        expect(other.locator("#refused")).to_contain_text("may NOT have been handed in")
        other.reload()
        expect(box).to_have_value("0.987")
        assert "0.987" not in round.get("007", "sheet.html").text
        round.is_cut_off = False
        other.evaluate("dispatchEvent(new Event('online'))")
        expect(other.locator("#state")).to_have_text("Draft saved")

    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(controls(page, "1a").first).to_have_value("0.987")
    controls(page, "1a").first.fill(first_entry)
    page.set_input_files("[name=files]", {"name": "page.jpg", "mimeType": "image/jpeg", "buffer": b"\xff\xd8\xff"})
    page.click("#send")
    expect(page.locator("main")).to_contain_text("page.jpg")
    expect(page.locator(".done")).to_contain_text("Handed in")
    round.grade()
    assert round.outcome("007") == ("graded", "20")


def test_it_works_without_scripts(round, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(round.sheet)
        for label, answer in round.answers("007").items():
            page.fill(f'[form=work][name="{label}"]', answer)
        page.locator('[form=work][name="1a"]').press("Enter")  # saves, and neither uses a try nor hands in
        expect(page.locator("#reading-1a")).to_contain_text("Read as")
        page.get_by_role("button", name="Check exercise 1").click()
        expect(page.locator("#try-1")).to_contain_text("Tries left: 1")
        page.click("#send")
        expect(page.locator(".done")).to_contain_text("Handed in")
    round.grade()
    assert round.outcome("007") == ("graded", "20")


def test_a_launch_in_a_frame_works_whatever_the_browser_blocks(tmp_path, browser):
    round, made = Served(tmp_path), {}

    def app_for(url):
        tool = made["tool"] = Tool(tmp_path / "lti", url)
        pages = lti_pages(tool, [round.served], Courier(tool, [round.served], print), print)
        app = create_app(Access([round.served]), url, print, open_to_other_sites=pages)
        app.after_request(without_cookies_if_strict)
        return app

    def without_cookies_if_strict(response):
        if "strict" in made:
            del response.headers["Set-Cookie"]
        return response

    with listening(app_for) as url, running_lms(url) as lms:
        addresses = {name: f"{lms.url}/{page}" for name, page in (("login_url", "auth"), ("keys_url", "keys"))}
        made["tool"].add(Platform(issuer=lms.url, client_id="tool", deployments=("1",), token_url=lms.url, **addresses))
        page = browser.new_page()
        lms.opened = {"role": "Instructor"}
        page.goto(f"{lms.url}/course")
        frame = page.frame_locator("iframe")
        frame.locator("[name=code]").fill(round.served.desk_secret("code"))
        with page.expect_response("**/desk/**"):
            frame.get_by_text("Add it").click()

        lms.opened = {CLAIM + "lis": {"person_sourcedid": "007"}}
        made["strict"] = page.add_init_script(_STRICT)
        page.goto(f"{lms.url}/course?keeps")
        expect(frame.locator("h1")).to_contain_text("being prepared")
        round.mark()
        frame.get_by_text("Open your sheet").click()
        frame.locator('.answer [name="1a"]').fill("0.5")
        frame.locator("#send").click()
        expect(frame.locator(".done")).to_contain_text("Handed in")

        page.goto(f"{lms.url}/course")
        with page.context.expect_page() as tab:
            frame.get_by_text("Open it in a new tab").click()
        expect(tab.value.locator(".done")).to_contain_text("Handed in")
        page.context.close()
