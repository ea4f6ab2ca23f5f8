"""The manual's examples, pages, and numbers in cells."""

import re
import shlex
from fractions import Fraction

import pytest

from bayesdrill.basics.numbers import NumberError
from bayesdrill.solving.quantities import read_column
from guides import text_of
from solver import EXAMPLES, printed, refusal, saved

MANUAL = text_of("docs/solve.md")
SESSIONS = re.findall(r"^\$ bayesdrill solve (.*)\n((?:[^$`].*\n)*)", MANUAL, re.MULTILINE)


@pytest.mark.parametrize(("command", "shown"), SESSIONS)
def test_the_manual(monkeypatch, tmp_path, command, shown):
    monkeypatch.chdir(EXAMPLES)
    output = printed(*shlex.split(command))
    assert all(piece in output for piece in shown.split("...\n")), output
    printed(*shlex.split(command), "--html", tmp_path / "page.html", "--lang", "pt")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert 'lang="pt' in page
    assert "<math" in page


@pytest.mark.parametrize("name", ["<b>x</b>", "$a_1$ $", r"\frac *a* `b` [c](d)", "{7} # 5% & ~^", "1. - é"])
def test_names_stay_text(tmp_path, name):
    table = saved(tmp_path, f"{name},truth,prediction\n{name},{name},{name}\nother,b,b\n")
    bif = f'variable V {{ type discrete [2] {{ "{name}", b }}; }} probability (V) {{ table 0.5, 0.5; }}'
    problems = [
        ("table", table, "--target", "truth", "--query", f"{name}={name}"),
        ("text", table, "--text-column", name, "--label-column", "truth", "--query", name),
        ("metrics", table),
        ("decision", "--posterior", f"{name}=0.6", "--posterior", "b=0.4"),
    ]
    if "{" not in name:
        problems.append(("network", saved(tmp_path, bif, "net.bif"), "--query", "V"))
    for problem in problems:
        assert name in printed(*problem)
        printed(*problem, "--html", tmp_path / "page.html")
        assert not re.search('<b>|href="d"', (tmp_path / "page.html").read_text(encoding="utf-8"))


def test_a_page_never_replaces_the_input(tmp_path):
    path = saved(tmp_path, "truth,prediction\na,a\n")
    assert "overwrite" in refusal("metrics", path, "--html", path)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1.234", "2,5"], ["1234", "2.5"]),
        (["1,234", "2.5"], ["1234", "2.5"]),
        (["1.234,5", "1 000", "0,125"], ["1234.5", "1000", "0.125"]),
        (["12,5%", "3/8", "−2", "(R$ 4,00)", ",5", "1,5E-2"], ["1/8", "3/8", "-2", "-4", "1/2", "0.015"]),
    ],
)
def test_a_column_shows_its_decimal_mark(texts, expected):
    assert list(map(Fraction, read_column(texts, (), None, point_is_usual=False))) == list(map(Fraction, expected))


@pytest.mark.parametrize("text", ["1,234", "1.2.3", "", "%", "1/0", "1e99999", "12 34", "9" * 100])
def test_what_is_not_one_number(text):
    with pytest.raises(NumberError):
        read_column([text], (), None, point_is_usual=True)
