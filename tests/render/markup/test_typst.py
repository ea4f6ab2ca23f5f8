from importlib.resources import files
from random import Random

import msgspec
import typst

from bayesdrill.authoring import figures
from bayesdrill.figures.embeds import escape, escape_math, table
from bayesdrill.render.markup import to_typst
from bayesdrill.render.markup.tex import symbols

PRELUDE = (files("bayesdrill.templates") / "pdf" / "markup.typ").read_text(encoding="utf-8")
WORDS = """
#let words(it) = if it.has("text") { it.text } else if it.has("children") { it.children.map(words).join() } else {
  repr(it.func()).replace("space", " ")
}
"""


def compiler(source):
    return typst.Compiler((PRELUDE + source).encode(), ignore_system_fonts=True)


def test_every_command_typesets_in_any_company():
    leaves = [f"\\{name} " for name in (*symbols.COMMANDS, *symbols.SPACES)] + [*"xyé12+-=()[],;.!?/|<>:'*\"@`"]
    leaves += ["0,5", "12\u202f500", r"\text{a b}", r"\text{}", "{}", r"\not\perp ", r"\operatorname{odds}"] * 5
    forms = [f"\\{name}{{§}}" for name in (*symbols.MARKS, *symbols.FONTS, "sqrt")]
    forms += [f"\\{name}{{§}}{{§}}" for name in (*symbols.FRACTIONS, "overset", "underset")]
    forms += [rf"\begin{{{name}}}{{cc}} § & § \\ § \end{{{name}}}" for name in symbols.ENVIRONMENTS]
    forms += ["{§}_{§}^{§}", r"\left(§\right.", r"\left\{§\right|", r"\sqrt[3]{§}"] + ["§ § §"] * 20
    rng = Random(4)

    def formula(depth):
        first, *rest = rng.choice(forms if depth else leaves).split("§")
        return first + "".join(formula(depth - 1) + piece for piece in rest)

    formulas = [*leaves, *(formula(2) for _ in range(300))]
    markdown = "\n\n".join(f"a ${tex} $ b $$ {tex} $$" for tex in formulas)
    assert compiler(to_typst(markdown)).compile().startswith(b"%PDF")


def test_every_element_typesets():
    markdown = '# A\n\n> *b*(c) **d**.e `f`\\\ng\n\n---\n\n3. [h](https://example.org)\n   - i\n\n```\nj\n"k\n```'
    embeds = table([], [["1"] * 30], caption="l") + table(["m"], []) + str(figures.network({'"\\': []}))
    assert compiler(to_typst(markdown + embeds)).compile().startswith(b"%PDF")


def test_users_text_is_never_typst_markup():
    rng = Random(5)
    signs = [*"\\#$*_`<>@[]~/=+-.:;(){}a1", "#panic()", "// ", "/*", "= ", "1. ", "--", "https://a.b", "-?"]
    texts = ["".join(rng.choices(signs, k=6)).strip().replace("...", ".") for _ in range(200)]
    listed = "".join(f"words([{to_typst(escape(text))}])," for text in texts)
    formulas = to_typst("\n\n".join(rf'$\text{{"{escape_math(text)}}}$' for text in texts))
    found = compiler(f"{WORDS}#metadata(({listed})) <texts>\n{formulas}").query("<texts>", field="value", one=True)
    assert msgspec.json.decode(found) == texts
