import re
from xml.etree import ElementTree

import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.render.markup import to_html, to_inline_html, to_tex_html, to_text, to_typst


def tokens(tex):
    page = to_inline_html(f"${tex}$").replace("<wbr>", "")
    return [(node.tag, node.text) for node in ElementTree.fromstring(f"<p>{page}</p>").iter() if node.text]


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"P(\text{yes} \mid x)", "P(yes | x)"),
        ("P(a|b)", "P(a | b)"),
        (r"\alpha|V| + P(a|b)", "α|V| + P(a | b)"),
        (r"\frac{3}{7}", "3/7"),
        (r"\frac12", "1/2"),
        (r"\frac{n+1}{2n}", "(n + 1)/(2n)"),
        (r"\frac{1}{2}x", "(1/2)x"),
        (r"\frac{\frac{1}{2}}{3}", "(1/2)/3"),
        (r"1 / \frac{2}{3}", "1/(2/3)"),
        (r"\frac{2}{3}^2", "(2/3)^2"),
        (r"\frac{(a)(b)}{P(x)}", "((a)(b))/P(x)"),
        (r"\ln \frac{a}{b}", "ln (a/b)"),
        (r"\log_2\,\frac{a}{b}", "log_2 (a/b)"),
        (r"\frac{1}{2}\,x", "(1/2) x"),
        ("M^d", "M^d"),
        ("10^12", "10^12"),
        (r"2^{d+1}-1", "2^(d+1) - 1"),
        (r"x^2y", "x^2 y"),
        (r"-0,5 \times (-2)", "-0,5 × (-2)"),
        (r"P(+ \mid D)", "P(+ | D)"),
        (r"\sqrt{2\pi}", "√(2π)"),
        (r"2\log x + \ln(3)", "2 log x + ln(3)"),
        (r"\text{R\$ 5} + 12\%", "R$ 5 + 12%"),
        (r"\begin{pmatrix} 0 & 10 \\ 1 & 0 \end{pmatrix}", "(0, 10; 1, 0)"),
        (r"\begin{pmatrix} 0,5 & 0,1 \\ 1 & 0 \end{pmatrix}", "(0,5\u00a0 0,1; 1\u00a0 0)"),
        (r"a \not= b", "a ≠ b"),
    ],
)
def test_text_reads_as_the_formula_means(tex, text):
    assert to_text(f"${tex}$") == text


@pytest.mark.parametrize("number", ["0,43", "0.43", "12\u202f500", "1\u202f234,5"])
def test_a_number_is_one_token(number):
    assert tokens(f"x = {number}")[-1] == ("mn", number)


def test_mathjax_gets_no_gap_in_a_number_but_keeps_a_list():
    assert to_tex_html("$0,43 + 0{,}5 + 12\u202f500$") == r"<p>\(0{,}43 + 0{,}5 + 12\,500\)</p>"
    assert to_tex_html("$N(0, 1)$") == r"<p>\(N ( 0 , 1 )\)</p>"


def test_mathjax_gets_escapes_outside_text():
    assert to_tex_html(r"$\text{5\% é} < 1$") == r"<p>\(\text{5}\%\text{ é} &lt; 1\)</p>"


def test_brackets_stretch_only_when_asked():
    assert 'stretchy="true"' not in to_html(r"$P(\frac{1}{2} | x) [a]$")
    assert to_html(r"$\left(\frac{1}{2}\right)$").count('stretchy="true"') == 2


def test_a_bar_is_given_when_alone_and_a_bracket_in_pairs():
    assert ("mo", "∣") in tokens("P(a|b) P(c|d)")
    assert ("mo", "∣") not in tokens("|V|^2 + |W|")


def test_styled_letters_are_their_own_characters():
    assert [text for _, text in tokens(r"\mathbf{x} \mathcal{N} \mathcal{L} \mathbb{R} \boldsymbol\mu")] == [*"𝐱𝒩ℒℝ𝝁"]


def test_a_long_formula_may_break_only_outside_brackets():
    page = to_html(r"$$P(y = 1 \mid x) = a + b + c \approx 0.5$$")
    assert len(re.findall("<math", page)) == 3


@pytest.mark.parametrize("convert", [to_html, to_text, to_tex_html, to_typst])
@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\alhpa + 17", "Did you mean 'alpha'"),
        (r"\frac{17}{2", "} is missing"),
        (r"17}", "closes nothing"),
        (r"\frac{17}", "lacks an argument"),
        ("x^17^2", "needs braces"),
        (r"\left( 17", r"\right is missing"),
        (r"\begin{cases} 17 \end{aligned}", "is missing"),
        (r"\begin{tabular} 17 \end{tabular}", "unknown environment"),
        ("17 & 2", "outside an environment"),
        (r"\text{17 \alpha}", "inside text"),
        ("{" * 500 + "17" + "}" * 500, "nesting"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_tex_is_refused_and_quoted_with_its_own_numbers(convert, tex, cause):
    with pytest.raises(UserError) as refusal:
        convert(f"So ${tex}$ holds.")
    assert cause in str(refusal.value)
    assert f"${tex}$" in str(refusal.value)


@pytest.mark.parametrize("markdown", [r"So $\alpha = 1.", "$$x = 1\n\nand on"])
def test_an_unclosed_formula_is_refused(markdown):
    with pytest.raises(UserError, match="never closed"):
        to_html(markdown)


def test_a_closing_sign_stays_with_its_formula():
    kept = '<span style="white-space:nowrap"><math><mi>b</mi></math>?</span>'
    assert to_inline_html("$a$ or $b$?") == f"<math><mi>a</mi></math> or {kept}"
    assert to_inline_html("($b$?") == kept.replace("<math>", "(<math>")
