import html
import re
from random import Random

import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.figures.embeds import Figure, escape, escape_math, table
from bayesdrill.render.markup import source, to_html, to_inline_html, to_tex_html, to_text
from bayesdrill.render.markup.html import HtmlWriter, MathJaxWriter
from bayesdrill.render.markup.text import TextWriter
from bayesdrill.render.markup.typst import TypstWriter

DOT = Figure('<svg viewBox="0 0 9 9"><circle cx="4" cy="4" r="3"/></svg>', 'A "dot" of 3 mm')
# Each § becomes a random number.
PROSE = [
    "Of § cases, **§** are *§*: x§, §y, &#6§; and #§.",
    "§. first §\n§. second\n\n   more §\n\n§. third",
    "Then\n§. may start a list",
    "- §) nested\n- § plain\n\n- loose",
    "> §. quoted\n> §",
    "[link §](https://example.org/§) and <https://example.org/§>",
    "`code §` and\n\n```\n§\n\n§\n```",
    "[later][§]\n\n[1]: https://example.org",
    "## Step §",
]
MATHEMATICS = [
    r"$\frac{§}{§} \times § \approx §$ and $x_§^§ + \sqrt[§]{§} + \sqrt §$",
    r"$\frac § § + \frac§§$",
    "$$\n\\begin{aligned} a &= § \\\\\n\n+ § &= \\text{§ é} \\end{aligned}\n$$",
    "| a | $P(a|§)$ |\n|--|--:|\n| § | § |\n| § | § | § |",
    table(["§", "$x_§$"], [["§", r"$\frac{§}{§}$"]], caption="Table §"),
    str(DOT),
]


def random_document(rng, forms):
    def number(_):
        whole = rng.choice(["0", "1", "1", "7", "12", "007", "864200001", str(rng.randrange(10**6))])
        return whole + rng.choice(["", "", "", ",5", ".25", "\u202f500"])

    return re.sub("§", number, "\n\n".join(rng.choices(forms, k=3)))


def outcome(writer, markdown):
    try:
        return writer.document(markdown)
    except UserError as error:
        return str(error)


@pytest.mark.parametrize("kind", [HtmlWriter, MathJaxWriter, TextWriter, TypstWriter])
def test_caching_changes_nothing(kind):
    rng, cached, plain = Random(1), kind(), kind(cached=False)
    for _ in range(250):
        markdown = random_document(rng, PROSE + MATHEMATICS)
        assert outcome(cached, markdown) == outcome(plain, markdown), markdown


def test_prose_comes_out_as_the_reference_renderer_writes_it():
    rng = Random(2)
    for _ in range(200):
        markdown = random_document(rng, PROSE)
        ours = to_html(markdown).replace(' rel="noreferrer"', "")
        assert ours.replace("\n", "") == source.parser().render(markdown).replace("\n", ""), markdown


def test_new_numbers_need_no_new_conversion(monkeypatch):
    writer = HtmlWriter()
    writer.document(r"Of 14 days, $\frac{9}{14} \approx 0,643$ were dry.")
    monkeypatch.setattr(source, "lift_formulas", None)
    assert "<mn>0,25</mn>" in writer.document(r"Of 120 days, $\frac{30}{120} \approx 0,25$ were dry.")


def test_escaped_text_stays_text():
    rng = Random(3)
    signs = [*"\\`*_[]()<>|$&#~!-+=:.{}^%\"' aé1", "$$", "```", "1. ", "&amp;", "<b>", "](https://a.b)", "---"]
    for _ in range(500):
        text = "".join(rng.choices(signs, k=rng.randint(1, 8))).strip() or "a"
        assert to_text(escape(text)) == text
        assert to_html(escape(text)) == f"<p>{html.escape(text, quote=False)}</p>"
        assert to_text(rf"$\text{{{escape_math(text)}}}$") == " ".join(text.split())


@pytest.mark.parametrize(
    "markdown",
    ["<script>x</script>", "![a](https://example.org/a.png)", "[a](javascript:alert(1))", "[a](//example.org)"],
)
def test_nothing_runs_or_loads(markdown):
    assert not re.search('<script|<img|href="(?!https:)', to_html(markdown))


@pytest.mark.parametrize(
    "svg", ["<svg><script>x</script></svg>", '<svg onload="x"></svg>', '<svg><image href="a"/></svg>', "<p>"]
)
def test_a_figure_holds_only_shapes(svg):
    with pytest.raises(UserError, match="may hold only"):
        to_html(str(Figure(svg, "")))


@pytest.mark.parametrize("text", ["It costs $5 or $6.", "Custa R$ 5 ou R$ 6.", "Only US$5."])
def test_money_is_no_formula(text):
    assert to_text(text) == text


def test_a_formula_hides_its_signs_from_markdown():
    assert to_text("| $P(a|b)$ | $a*b*c$ |\n|-|-|\n| 1 | 2 |").splitlines()[0] == "P(a | b)  a * b * c"
    assert to_text("So\n$$\na\n- b\n$$\nholds.") == "So\n    a - b\nholds."


def test_a_table_has_headers_and_scrolls():
    page = to_html(table(["", "$x$"], [["dry", "*0,5*"]], row_headers=True, caption="Days"))
    assert page.startswith('<div class="table" tabindex="0" style="overflow:auto')
    assert "<caption>Days</caption>" in page
    assert '<tr><th scope="row">dry</th><td><em>0,5</em></td></tr>' in page


def test_a_text_table_is_aligned():
    rows = [["não", "1250"], [r"$\hat{p}$", "3"]]
    assert to_text(table(["a", "n"], rows)) == "a    n\n---  ----\nnão  1250\np\u0302    3"


def test_a_ragged_table_is_the_authors_slip():
    with pytest.raises(ValueError, match="row 2 of the table has 1 cells"):
        table(["a", "b"], [["1", "2"], ["3"]])


def test_a_figure_in_each_output():
    markdown = f"See:{DOT}".strip()
    assert '<svg role="img" aria-label="A &quot;dot&quot; of 3 mm"' in to_html(markdown)
    assert to_text(markdown) == 'See:\n\n[A "dot" of 3 mm]'
    assert to_tex_html(markdown, figure=lambda figure: f"<img {len(figure.alt)}>") == "<p>See:</p>\n<img 15>"


def test_a_phrase_has_no_paragraph():
    assert to_inline_html("1. *a*") == "1. <em>a</em>"


def test_windows_line_ends_and_indentation_change_nothing():
    markdown = f"One\n\n    two $x$\n{DOT}"
    assert to_html(markdown.replace("\n", "\r\n")) == to_html(markdown.replace("    ", ""))


def test_text_cannot_steer_a_terminal():
    assert "\x1b" not in to_text("a\x1b[2J $\\text{\x1b}$")
