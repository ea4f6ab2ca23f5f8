import re
import shutil

import pytest

from browsing import barriers, controls, give, save, sticking_out
from rounds import SIX, Round

pytestmark = pytest.mark.slow

ESSAY = "Zeros are fatal.\n# Not a comment\n2a) nor a label, $& nor a pattern"


def sheet_of(round_, student="007"):
    return round_.run / "handouts" / student / "sheet.html"


@pytest.fixture(scope="module", params=["en", "pt"])
def every_control(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("round")
    (folder / "why.toml").write_text(
        'kind = "open"\ntitle = "Why?"\n[[question]]\ntext = "Why?"\nrubric = "All"\nanswer = "So."', encoding="utf-8"
    )
    exercises = [*SIX, 'path = "why.toml"', "d-separation", "network-parameters"]
    return Round(folder, exercises, f'language = "{request.param}"')


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """1a is a number, 2a a list of two, 3a a quad, and 4b a set."""
    return Round(tmp_path_factory.mktemp("small"), ["loss-threshold", "posterior-table", "true-false", "d-separation"])


@pytest.fixture
def sheet(page, small):
    page.goto(sheet_of(small).as_uri())
    return page


def saved_answer(page, label):
    return re.search(rf"(?m)^{label}: (.*)", save(page).path().read_text(encoding="utf-8"))[1]


def test_from_the_controls_to_the_saved_file_to_its_grade(page, every_control):
    round_, requests = every_control, []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(sheet_of(round_).as_uri())
    answers = round_.answers("007") | {"7a": ESSAY}
    del answers["1e"]
    for label, text in answers.items():
        give(page, label, text)
    page.reload()
    assert not page.locator("[aria-invalid], .is-warning").count()
    download = save(page)
    assert download.suggested_filename in ("my-answers-007.txt", "minhas-respostas-007.txt")
    assert page.inner_text("#status").endswith(": 1e")
    download.save_as(round_.inbox / download.suggested_filename)

    round_.grade()
    parts = round_.parts("007")
    assert {label: part["verdict"] for label, part in parts.items() if part["verdict"] != "right"} == {
        "1e": "blank",
        "7a": "needs_review",
    }
    assert parts["7a"]["typed"] == ESSAY
    for result in ("report.html", "feedback/007.html"):
        page.goto((round_.run / "results" / result).as_uri())
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        assert not sticking_out(page)
    assert all(url.startswith(("file:", "blob:")) for url in requests)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_sheet_fits_a_phone_and_has_no_barriers(sheet, theme):
    sheet.emulate_media(color_scheme=theme)
    give(sheet, "1a", "3/")
    give(sheet, "1b", "0.3 or 0.7")
    give(sheet, "3a", "TF?T")
    save(sheet)
    assert not sticking_out(sheet)
    assert not barriers(sheet)


def test_unreadable_text_is_marked_at_its_box_and_again_on_saving(sheet):
    box = controls(sheet, "1a")
    box.fill("0.3.4")
    box.blur()
    assert box.get_attribute("aria-invalid") == "true"
    sheet.locator("#said-1a", has_text="is not a number").wait_for()
    assert saved_answer(sheet, "1a") == "0.3.4"
    assert sheet.inner_text("#to-mend").endswith(": 1a")
    box.fill("0.34")
    sheet.locator('[name="1a"]:not([aria-invalid])').wait_for()
    assert sheet.is_visible("#outdated") and not sheet.is_visible("#saved")


def test_a_list_may_be_typed_into_its_first_box(sheet):
    boxes = controls(sheet, "2a")
    boxes.first.press_sequentially("1/4")
    assert saved_answer(sheet, "2a") == "1/4;"
    assert "2a" in sheet.inner_text("#incomplete")
    boxes.first.press("End")
    sheet.keyboard.type(";3/4")
    assert [box.input_value() for box in boxes.all()] == ["1/4", "3/4"]
    boxes.first.press("End")
    sheet.keyboard.type(";")  # which must not wipe out the next box
    assert saved_answer(sheet, "2a") == "1/4;; 3/4"
    assert boxes.first.get_attribute("aria-invalid") == "true"


def test_a_quad_by_keyboard_beside_its_statements(sheet):
    assert sheet.get_by_role("radiogroup", name=re.compile(r"^III\. \S+ \S+")).count() == 1
    controls(sheet, "3a").first.focus()
    for key in ("Space", "Tab", "ArrowRight", "Tab", "Tab", "Space"):
        sheet.keyboard.press(key)
    assert saved_answer(sheet, "3a") == "TF?T"


def test_the_empty_set_is_not_a_blank(sheet):
    assert saved_answer(sheet, "4b") == ""
    controls(sheet, "4b").first.check()
    controls(sheet, "4b").last.check()
    assert saved_answer(sheet, "4b") == "{}"


def test_a_second_tab_changes_what_the_first_saves(sheet):
    give(sheet, "1a", "0.25")
    second = sheet.context.new_page()
    second.goto(sheet.url)
    give(second, "1a", "0.75")
    give(second, "3a", "FFTT")
    sheet.locator('[name="3a"]:checked').nth(3).wait_for()
    assert (saved_answer(sheet, "1a"), saved_answer(sheet, "3a")) == ("0.75", "FFTT")


def test_a_draft_stays_with_its_own_sheet(sheet, small):
    give(sheet, "1a", "0.25")
    sheet.goto(sheet_of(small, "008").as_uri())
    assert sheet.input_value('[name="1a"]') == ""


def test_a_draft_that_the_controls_cannot_show_is_kept(sheet):
    give(sheet, "3a", "T")
    sheet.evaluate("localStorage.setItem(localStorage.key(0), 'true, false, true, false')")
    sheet.reload()
    sheet.get_by_text("Kept as you typed it: true, false").wait_for()
    assert saved_answer(sheet, "3a") == "true, false, true, false"


def is_at_the_top(notice):
    return notice.is_visible() and notice.bounding_box()["y"] < 100


def test_without_scripts_a_notice_says_what_to_do(browser, small, sheet):
    assert not sheet.locator(".notice:visible").count()
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(sheet_of(small).as_uri())
        assert is_at_the_top(page.locator("#no-script"))


def test_without_storage_a_notice_says_so_and_saving_works(page, small):
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked'); } })")
    page.goto(sheet_of(small).as_uri())
    assert is_at_the_top(page.locator("#no-draft"))
    give(page, "1a", "0.25")
    assert saved_answer(page, "1a") == "0.25"


def test_a_phone_gets_digits_and_the_signs_that_they_lack(browser, small):
    with browser.new_context(viewport={"width": 375, "height": 700}, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        page.goto(sheet_of(small).as_uri())
        box = controls(page, "1a")
        box.tap()
        page.keyboard.type("3")
        page.get_by_role("button", name="divided by").tap()
        page.keyboard.type("7")
        assert (box.get_attribute("inputmode"), box.input_value()) == ("decimal", "3/7")
        page.get_by_role("button", name="abc").tap()
        assert box.get_attribute("inputmode") == "text"


@pytest.fixture
def firefox(tmp_path):
    """The system's Firefox, which saves its downloads in `tmp_path`."""
    from marionette_driver.marionette import Marionette

    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        pytest.skip("Firefox is not installed")
    preferences = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    log = str(tmp_path / "firefox.log")
    driver = Marionette(bin=path, port=0, headless=True, prefs=preferences, gecko_log=log, workspace=str(tmp_path))
    driver.start_session()
    yield driver
    driver.cleanup()


def test_firefox_sets_mathematics_warns_keeps_a_draft_and_saves(firefox, small, tmp_path):
    from marionette_driver import Wait

    def find(selector):
        return firefox.find_element("css selector", selector)

    firefox.navigate(small.run.joinpath("private", "solutions", "007.html").as_uri())
    top, bottom = (find(f"mfrac > :{place}-child").rect for place in ("first", "last"))
    assert top["y"] + top["height"] <= bottom["y"]

    firefox.navigate(sheet_of(small).as_uri())
    find('[name="1a"]').send_keys("0.3.4")
    find('[name="2a"]').send_keys("1/4;3/4")
    find('[name="3a"][value="F"]').click()
    assert find('[name="1a"]').get_attribute("aria-invalid") == "true"
    firefox.refresh()
    find("#save").click()
    saved = tmp_path / "my-answers-007.txt"
    text = Wait(firefox, timeout=20).until(lambda _: saved.exists() and saved.read_text(encoding="utf-8"))
    assert re.findall(r"(?m)^\d[a-z]: (.+)", text) == ["0.3.4", "1/4; 3/4", "F???"]
