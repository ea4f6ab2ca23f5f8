import re

import pytest

from bayesdrill.render.markup import to_html
from browsing import barriers

TABLE = "| $x_1$ | $\\frac{a+1}{2}$ | $P(x) = 1$ | size $n$ |\n|---|---|---|---|\n| $y$ | 2 | 3 | 4 |"


def test_a_heading_that_is_only_a_formula_has_a_name():
    page = to_html(TABLE)
    assert 'aria-label="x_1"' in page and 'aria-label="(a + 1)/2"' in page
    assert " ".join(re.findall('aria-label="([^"]*)', page)[2:]) == "P ( x ) = 1"


@pytest.mark.slow
def test_axe_finds_no_empty_heading(page):
    page.set_content(to_html(TABLE))
    assert "empty-table-header" not in dict(barriers(page))
