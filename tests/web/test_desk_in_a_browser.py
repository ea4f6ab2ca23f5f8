import pytest
from playwright.sync_api import expect

from browsing import barriers, sticking_out
from desks import essay_round, picture, served
from rounds import Round

pytestmark = pytest.mark.slow


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
        page.locator("body:not([aria-busy=true])").wait_for()


def test_essays_are_marked_in_three_keys_or_fewer(page, tmp_path):
    keys = {
        "10": "a",
        "7": "2 a",
        "5": "1 Enter",
        "0": "0",
        "8.5": "Shift+Digit2 a",
        "2": "1 2 a",
        "5.5": "Shift+Digit1 2 Enter",
    }
    round_ = essay_round(tmp_path, {f"s{n}": f"Worth {points}" for n, points in enumerate(keys)})
    with served(round_) as address:
        page.goto(address)
        press(page, "Enter")
        for _ in keys:
            press(page, keys[page.inner_text(".answer").split()[1]])
        expect(page.locator("main")).to_contain_text("Nothing waits")
    assert [round_.outcome(f"s{n}") for n in range(len(keys))] == [("graded", points) for points in keys]


def test_comments_undoing_and_a_desk_that_does_not_answer(page, tmp_path):
    round_ = essay_round(tmp_path, {"a": "One.", "b": "Two."}, 'feedback = "full"')
    with served(round_) as address:
        page.goto(address)
        press(page, "Enter c")
        page.keyboard.type("Say a 0 <b>too</b>.")
        press(page, "Enter 1")
        page.route("**/mark*", lambda route: route.abort())
        press(page, "Enter")
        expect(page.get_by_role("alert")).to_contain_text("may not have been saved")
        page.unroute("**/mark*")
        press(page, "Enter ArrowLeft")
        expect(page.locator("[name=line]:checked")).to_have_count(1)
        press(page, "a 0 u q 2 Enter")  # full marks this time, whatever was ticked before
    assert sorted(round_.outcome(it)[1] for it in "ab") == ["10", "3"]
    assert all("Say a 0 &lt;b&gt;too" in round_.feedback(it) for it in "ab")


def test_a_photo_stays_as_it_was_turned_while_its_parts_are_marked(page, tmp_path):
    round_ = Round(tmp_path)
    (round_.inbox / "007.jpg").write_bytes(picture("1a"))
    round_.grade()
    with served(round_) as address:
        page.goto(address)
        press(page, "Enter")
        expect(page.locator(".preview img")).to_have_js_property("naturalWidth", 600)
        press(page, "v a")
        expect(page.locator(".preview img")).to_have_js_property("naturalWidth", 800)
        press(page, "=")
        page.keyboard.type(round_.answers("007")["1b"])
        press(page, "Enter a a a")
    assert round_.outcome("007") == ("graded", "10")


def test_every_page_is_accessible_and_the_lists_sort(page, tmp_path):
    round_ = essay_round(tmp_path, {"s9": "One.", "s10": "Two.", "s11": None}, 'language = "pt"')
    round_.hand_in("s9", {"1a": "Another."}, name="s9-again.txt")
    (round_.inbox / "whose.jpg").write_bytes(picture("?"))
    round_.grade()
    page.set_viewport_size({"width": 1280, "height": 720})
    with served(round_) as address:
        for link in ("Pendências", "whose.jpg", "Student s9", "1a"):
            page.goto(address)
            page.get_by_role("link", name=link).first.click()
            page.locator("body[aria-busy=false]").wait_for()
            assert barriers(page) == sticking_out(page) == []
        press(page, "s /")
        page.keyboard.type("s10")
        press(page, "Enter")
        expect(page.locator("h1")).to_have_text("Student s10 (s10)")
        assert barriers(page) == []
    page.goto((round_.run / "results" / "report.html").as_uri())
    for order in (["s9", "s10", "s11"], ["s11", "s10", "s9"]):
        page.get_by_role("button", name="matrícula").click()
        assert page.locator("#students tbody td:first-child").all_inner_texts() == order
