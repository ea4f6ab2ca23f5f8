import pytest

from browsing import barriers, controls, give, save, sticking_out
from rounds import Round

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def round_(tmp_path_factory):
    """1a is an example, 1c a reason, 2a a derivation and 3a a network."""
    exercises = ["invent-losses", "derive-threshold", "network-from-story"]
    return Round(tmp_path_factory.mktemp("round"), exercises, 'language = "pt"', students=["007"])


@pytest.fixture
def sheet(page, round_):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((round_.run / "handouts" / "007" / "sheet.html").as_uri())
    return page


def part(sheet, label):
    return sheet.locator(f'.answer[data-name="{label}"]')


def test_from_the_controls_to_full_marks(sheet, round_):
    answers = round_.answers("007")
    steps = answers.pop("2a").split(", ")
    for label, text in answers.items():
        give(sheet, label, text)
    for letter in [steps[-1], steps[-1], *steps]:  # a second press takes a step out
        part(sheet, "2a").locator(f'button[value="{letter}"]').click()
    sheet.reload()
    assert [text[0] for text in part(sheet, "2a").locator(".chosen li").all_inner_texts()] == steps
    assert sheet.locator(".said .is-fault, .said .is-warning").all_inner_texts() == []
    assert (barriers(sheet), sticking_out(sheet)) == ([], [])
    save(sheet).save_as(round_.inbox / "007.txt")
    round_.grade()
    assert round_.outcome("007") == ("graded", "30")


def test_each_control_warns(sheet):
    controls(sheet, "1a").first.fill("3/")
    give(sheet, "2a", "A, B, A")
    give(sheet, "3a", "{V→W, W→X, X→V, X→Y}")
    part(sheet, "3a").get_by_text("ciclo").wait_for()
    part(sheet, "2a").get_by_text("O passo A aparece duas vezes").wait_for()
    assert controls(sheet, "1a").first.get_attribute("aria-invalid") == "true"
    give(sheet, "2a", "A, Q")
    part(sheet, "3a").locator('[value="X→V"]').uncheck()
    part(sheet, "3a").get_by_text("ciclo").wait_for(state="detached")
    assert controls(sheet, "2a").get_attribute("aria-invalid") == "true"
