"""Running `bayesdrill solve` in tests."""

import json
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path

from click.testing import CliRunner

from bayesdrill.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples" / "solve"
NETWORKS = Path(find_spec("pgmpy").origin).parent / "utils" / "example_models"


def run(*arguments):
    return CliRunner().invoke(main, ["solve", *map(str, arguments)], catch_exceptions=False)


def printed(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def results(*arguments):
    """The JSON results, after checking that the same problem prints briefly in both languages."""
    for lang in ("en", "pt"):
        lines = printed(*arguments, "--lang", lang).splitlines()
        assert len(lines) < 250
        assert max(map(len, lines)) < 700
    return json.loads(printed(*arguments, "--json"), parse_float=Decimal)


def exact(numbers):
    return {name: number["exact"] for name, number in numbers.items()}


def decimals(numbers):
    return [float(numbers[name]["decimal"]) for name in sorted(numbers)]


def refusal(*arguments):
    result = run(*arguments)
    assert result.exit_code == 1, result.output
    return result.stderr


def saved(folder, text, name="data.csv", encoding="utf-8"):
    path = folder / name
    path.write_bytes(text.encode(encoding))
    return path
