"""The author's guide, followed step by step, and the examples that it points to."""

import re
from pathlib import Path
from random import Random
from textwrap import dedent, indent

import numpy as np
import pytest
from scipy.stats import entropy

from bayesdrill.authoring.bank import find
from bayesdrill.authoring.texts.templating import markdown_environment
from bayesdrill.authoring.variant import Recipe
from bayesdrill.render.markup import to_html
from guides import ROOT, commands_in, run_as_written, text_of
from rounds import bayesdrill

GUIDE = text_of("docs/authoring.md")
STEPS = re.findall(r"(?ms)^## \d\. .*?(?=^## (?!part))", GUIDE)
FILES = {"python": "machines/exercise.py", "jinja": "machines/en.md.j2", "toml": "quiz.toml", "csv": "class.csv"}


def blocks_in(text):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text)


def drawn_example(name, seed):
    return Recipe(find(str(ROOT / "examples" / name))).draw(Random(seed), "en").exercise


@pytest.mark.parametrize("step", range(1, 6))
def test_each_step_leaves_a_sound_exercise_and_its_commands_run(step, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("machines").mkdir()
    for language, code in blocks_in("".join(STEPS[:step])):
        if language in FILES:
            with Path(FILES[language]).open("a", encoding="utf-8") as file:
                is_a_method = language == "python" and "class " not in code
                file.write(indent(dedent(code), "    ") if is_a_method else code)
    assert "No defect" in bayesdrill("verify", "./machines", "--variants", 4)
    for command in commands_in(STEPS[step - 1]):
        assert run_as_written(command)


def test_the_block_as_written_has_its_key(tmp_path):
    (block,) = (code for _, code in blocks_in(GUIDE) if "as_written" in code)
    (tmp_path / "block.toml").write_text(block, encoding="utf-8")
    assert Recipe(find("block.toml", tmp_path)).draw(Random(0), "en").questions[0].key == "TFFT"


def test_every_figure_in_the_table_is_drawn():
    table = text_of("docs/authoring-reference.md").partition("| `figures.` |")[2].partition("\n\n")[0]
    calls = re.findall(r"(?m)^\| `(\w+\(.*?)\)` \|", table)
    assert len(calls) == 8
    for call in calls:
        lang = "" if call.startswith("network") else ", lang=lang"
        template = markdown_environment("en").from_string(f'{{{{ figures.{call}, alt="A figure"{lang}) }}}}')
        assert "<svg" in to_html(template.render())


@pytest.mark.parametrize("name", ["entropy", "nearest-neighbours"])
def test_an_example_verifies(name):
    assert "No defect" in bayesdrill("verify", ROOT / "examples" / name, "--variants", 2)


@pytest.mark.parametrize("seed", range(3))
def test_the_gain_is_the_mutual_information(seed):
    it = drawn_example("entropy", seed)
    counts = np.array([[it.sunny_late, it.sunny_on_time], [it.rainy_late, it.rainy_on_time]])
    independent = np.outer(counts.sum(axis=1), counts.sum(axis=0))
    assert float(it.gain) == pytest.approx(entropy(counts.ravel(), independent.ravel(), base=2))


@pytest.mark.parametrize("seed", range(10))
def test_the_vote_is_that_of_the_three_nearest(seed):
    it = drawn_example("nearest-neighbours", seed)
    gaps = np.array([(fruit.width - it.width, fruit.height - it.height) for fruit in it.known], dtype=float)
    nearest = np.linalg.norm(gaps, axis=1).argsort()[:3]
    assert sum(it.known[place].kind == it.vote for place in nearest) >= 2
