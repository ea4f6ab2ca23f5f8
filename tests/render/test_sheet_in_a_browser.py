import pytest

from rounds import SIX, Round

ESSAY = "Zeros are fatal.\n# Not a comment\n2a) nor a label, $& nor a pattern"


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_from_typing_to_the_saved_file_to_its_grade(page, tmp_path, lang):
    (tmp_path / "why.toml").write_text(
        'kind = "open"\ntitle = "Why?"\n[[question]]\ntext = "Why?"\nrubric = "All"\nanswer = "So."', encoding="utf-8"
    )
    round_ = Round(tmp_path, [*SIX, 'path = "why.toml"'], f'language = "{lang}"')
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((round_.run / "handouts" / "007" / "sheet.html").as_uri())
    assert fits_the_window(page)
    answers = round_.answers("007") | {"7a": ESSAY, "1e": ""}
    for label, text in answers.items():
        page.fill(f'[name="{label}"]', text)
    page.reload()
    assert page.input_value('[name="4b"]') == answers["4b"]
    with page.expect_download() as download:
        page.click("#save")
    assert download.value.suggested_filename == "answers.txt"
    assert page.inner_text("#status").endswith(": 1e")
    download.value.save_as(round_.inbox / "answers.txt")

    round_.grade()
    parts = round_.parts("007")
    assert {label: part["verdict"] for label, part in parts.items() if part["verdict"] != "right"} == {
        "1e": "blank",
        "7a": "needs_review",
    }
    assert parts["7a"]["typed"] == ESSAY
    for result in ("feedback/007.html", "report.html"):
        page.goto((round_.run / "results" / result).as_uri())
        assert fits_the_window(page)
    assert all(url.startswith(("file:", "blob:")) for url in requests)


def test_a_draft_stays_with_its_own_sheet(page, tmp_path):
    round_ = Round(tmp_path)
    page.goto((round_.run / "handouts" / "007" / "sheet.html").as_uri())
    page.fill('[name="1a"]', "0.25")
    page.goto((round_.run / "handouts" / "008" / "sheet.html").as_uri())
    assert page.input_value('[name="1a"]') == ""
