"""The whole bank on a phone, and long formulas on a desktop and on paper."""

from itertools import pairwise
from random import Random

import pytest

from bayesdrill.authoring.bank import built_in
from bayesdrill.authoring.variant import Recipe
from bayesdrill.render.sheets.preview import preview_page
from browsing import sticking_out
from rounds import bayesdrill

pytestmark = pytest.mark.slow

# In each plot, the labels that its turned title touches.
TOUCHED_BY_A_TITLE = """() => [...document.querySelectorAll("svg text[transform]")].flatMap((title) => {
    const one = title.getBoundingClientRect();
    const touches = (label, other = label.getBoundingClientRect()) => label !== title && other.width
        && other.left < one.right && other.top < one.bottom && other.bottom > one.top;
    const labels = [...title.closest("svg").querySelectorAll("text")];
    return labels.filter((label) => touches(label)).map((label) => label.textContent);
})"""
CUT_OFF = """() => [...document.querySelectorAll("main *")]
    .filter((each) => each.scrollWidth > each.clientWidth + 3 && getComputedStyle(each).overflowX !== "visible")
    .map((each) => each.textContent.slice(0, 60))"""


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_every_exercise_and_solution_fits_a_phone_or_scrolls(page, lang):
    variants = [Recipe(entry).draw(Random(1), lang) for entry in built_in().values()]
    page.set_content(preview_page(variants, solution=True))
    assert not sticking_out(page)
    assert page.locator("svg text[transform]").count() > 3
    assert not page.evaluate(TOUCHED_BY_A_TITLE)


@pytest.mark.parametrize(("media", "width"), [("screen", 1280), ("print", 660)])
def test_the_terms_of_an_enumeration_wrap(page, tmp_path, media, width):
    names = [f"Variable{place}" for place in range(8)]
    lines = ["network chain { }", *(f"variable {name} {{ type discrete [ 2 ] {{ yes, no }}; }}" for name in names)]
    lines.append(f"probability ( {names[0]} ) {{ table 0.31, 0.69; }}")
    for parent, child in pairwise(names):
        lines.append(f"probability ( {child} | {parent} ) {{ (yes) 0.83, 0.17; (no) 0.29, 0.71; }}")
    network, working = tmp_path / "chain.bif", tmp_path / "working.html"
    network.write_text("\n".join(lines), encoding="utf-8")
    evidence = [word for name in names[-3:] for word in ("--given", f"{name}=yes")]
    bayesdrill(
        "solve", "network", network, "--query", names[0], *evidence, "--method", "enumeration", "--html", working
    )
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    page.goto(working.as_uri())
    assert page.locator("li").count() == 32
    assert not page.evaluate(CUT_OFF)
    assert page.evaluate("[...document.querySelectorAll('li')].every((each) => each.scrollWidth <= each.clientWidth)")
