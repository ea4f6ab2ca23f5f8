"""Every example in docs/answers.md is true, and so are further cases at the edges of its rules."""

import doctest
import json
import re
from pathlib import Path

import pytest
import sympy

from bayesdrill.answers import judge

PAGE = Path(__file__).parents[2] / "docs" / "answers.md"
EDGES = Path(__file__).parents[1] / "cases" / "edges-of-the-manual.jsonl"


def rows():
    for table in re.findall(r"(?:^\|.*\n)+", PAGE.read_text(encoding="utf-8"), re.M):
        heading, _, *lines = (
            [cell.strip().strip("`").replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
            for line in table.splitlines()
        )
        if "typed" in heading:
            yield from (dict(zip(heading, line, strict=True)) for line in lines)


def edges():
    return [json.loads(line) for line in EDGES.read_text(encoding="utf-8").splitlines()]


def spellings():
    table = PAGE.read_text(encoding="utf-8").partition("| for | type |")[2].partition("\n\n")[0]
    return re.findall("`(.+?)`", table)


def key_of(kind, text, names):
    if kind in ("label", "quad"):
        return text
    if kind in ("set", "order"):
        return text.split()
    if kind == "factorisation":
        return {factor[0]: set(factor[1:]) for factor in text.split()}
    if kind == "list":
        return [sympy.Rational(entry) for entry in text.split()]
    known = {"e": sympy.E} | {name: sympy.Symbol(name, positive=True) for name in names}
    return sympy.sympify(text, known, rational=True)


@pytest.mark.parametrize("row", [*rows(), *edges()], ids=lambda row: row["typed"])
def test_row(row):
    names = row["names"].split(", ") if row.get("names") else []
    key = key_of(row["kind"], row["key"], names)
    for lang in [row["language"]] if row.get("language") else ["en", "pt"]:
        result = judge(row["typed"], key, kind=row["kind"], lang=lang, options=names, symbols=names)
        assert result.verdict == row["verdict"], result


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_every_spelling_is_read(lang):
    verdicts = {typed: judge(typed, sympy.Integer(77), kind="real", lang=lang).verdict for typed in spellings()}
    assert set(verdicts.values()) == {"wrong"}, verdicts


def test_python_examples():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert attempted and not failed
