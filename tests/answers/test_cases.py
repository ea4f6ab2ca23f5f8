import json
from pathlib import Path

import pytest
import sympy

from bayesdrill.answers import judge

LINES = (Path(__file__).parents[1] / "cases" / "typed-answers.jsonl").read_text(encoding="utf-8").strip().split("\n")


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda case: case["typed"])
def test_case(case):
    symbols, expected = case.get("symbols", ()), case["expected"]
    if case["kind"] not in ("label", "quad"):
        expected = sympy.sympify(expected, {name: sympy.Symbol(name, positive=True) for name in symbols})
    result = judge(
        case["typed"],
        expected,
        kind=case["kind"],
        lang=case["lang"],
        options=case.get("options", ()),
        symbols=symbols,
        entry=case.get("entry", ""),
    )
    assert result.verdict == case["verdict"], case["why"]
    assert bool(result.message) == (result.verdict != "right" and case["typed"] != "")
