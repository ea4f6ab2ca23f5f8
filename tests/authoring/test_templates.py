import inspect
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from bayesdrill.authoring import notation
from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.basics.errors import UserError
from rounds import bayesdrill
from toolkit_copy import ToolkitCopy

PRINT_A_CONSTANT = """
from bayesdrill.authoring.texts.templating import INLINE, markdown_environment
print(markdown_environment("en").get_template(INLINE + "{{ 0.25 }}").render())
"""


def test_compiled_templates_go_out_of_date_with_the_code_that_writes_their_constants(tmp_path):
    toolkit = ToolkitCopy(tmp_path)
    assert toolkit.run(PRINT_A_CONSTANT) == "0.25"
    assert list(tmp_path.glob("*/bayesdrill-en-*.cache"))
    toolkit.append(inspect.getfile(notation.write_exact), "def write_exact(*_): return 'a quarter'")
    assert toolkit.run(PRINT_A_CONSTANT) == "a quarter"


def test_a_file_imported_with_context_sees_the_set_up_and_no_key(tmp_path):
    bayesdrill("new", own := tmp_path / "own")
    (own / "words.j2").write_text("{% macro tell() %}{{ story }}, {{ faulty is defined }}{% endmacro %}", "utf-8")
    title, _, rest = (own / "en.md.j2").read_text("utf-8").partition("# Two machines\n")
    set_up = '{% set story = "A story" %}{% import "./words.j2" as words with context %}\n'
    (own / "en.md.j2").write_text(f"{title}{set_up}# Two machines\n{{{{ words.tell() }}}}\n{rest}", "utf-8")
    assert Recipe(find(str(own))).draw(Random(0), "en").statement().startswith("A story, False")


TWICE = """
from bayesdrill.authoring import Count, Exercise, between, part

class Twice(Exercise):
    number: int = between(2, 40)

    @part(Count)
    def double(self):
        return 2 * self.number
"""


def with_working(folder, working, hint="", set_up=""):
    """A variant whose solution calls the step `double`, and its one question."""
    (folder / "exercise.py").write_text(TWICE, "utf-8")
    (folder / "working.j2").write_text(working, "utf-8")
    sections = f"# Twice\n## part double\n### hint\n{hint}\n### solution\nSo {{{{ working.double() }}}}.\n"
    (folder / "en.md.j2").write_text(f'{{% set unit = "cm" %}}{set_up}\n{sections}', "utf-8")
    variant = Recipe(find(str(folder)), givens={"number": 21}).draw(Random(0), "en")
    return variant, variant.questions[0]


def test_a_step_sees_the_givens_the_set_up_other_steps_and_the_part_of_its_own_name(tmp_path):
    working = (
        "## double\n{# Why. #}\n{{ working.twice(number) }} = {{ double }} {{ unit }}\n\n## twice(n)\n2 × {{ n }}\n"
    )
    variant, question = with_working(tmp_path, working)
    assert variant.solution(question) == "So 2 × 21 = 42 cm."


@pytest.mark.parametrize("working", ["## double\n{{ double }}", "{% set key = double %}\n## double\n{{ key }}"])
def test_a_step_gives_a_hint_no_key_even_after_the_solution(tmp_path, working):
    variant, question = with_working(tmp_path, working, hint="{{ working.double() }}")
    with suppress(UserError):
        variant.solution(question)
    with pytest.raises(UserError, match="'double' is no given"):
        variant.hints(question)


@pytest.mark.parametrize(
    ("working", "line", "cause"),
    [
        ("## double\n\n{{ duble }}", 3, "'duble' is undefined"),
        ("## double\n{% if %}", 2, "Expected an expression"),
        ("## double\n1\n## double\n2", 3, "step double stands twice"),
        ("## the double\n1", 1, "a heading here is"),
    ],
)
def test_an_error_in_a_step_is_shown_at_its_line(tmp_path, working, line, cause):
    variant, question = with_working(tmp_path, working)
    with pytest.raises(UserError, match=cause) as caught:
        variant.solution(question)
    assert (Path(caught.value.file).name, caught.value.line) == ("working.j2", line)


def test_a_working_file_of_macros_may_be_imported_like_any_other(tmp_path):
    set_up = '{% import "./working.j2" as working %}'
    variant, question = with_working(tmp_path, "{% macro double() %}two{% endmacro %}", set_up=set_up)
    assert variant.solution(question) == "So two."
