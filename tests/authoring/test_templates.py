import inspect
from random import Random

from bayesdrill.authoring import notation
from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe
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
