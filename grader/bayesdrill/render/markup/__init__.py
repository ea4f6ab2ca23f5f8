r"""Markdown with mathematics, into every output.

The dialect is CommonMark with pipe tables, `$...$` and `$$...$$`, and without raw HTML or indented code. Pictures
are figures. In a formula `0,43` is one number, so a list of numbers needs a space after each comma; and `10^12`
raises to the twelfth. Bad TeX raises a `UserError` that quotes the formula.
"""

from collections.abc import Callable

from bayesdrill.figures.embeds import Figure
from bayesdrill.render.markup.html import HtmlWriter, MathJaxWriter
from bayesdrill.render.markup.jupyter import JupyterWriter
from bayesdrill.render.markup.text import TextWriter
from bayesdrill.render.markup.typst import TypstWriter

_HTML, _MATHJAX, _TEXT, _TYPST = HtmlWriter(), MathJaxWriter(), TextWriter(), TypstWriter()
_JUPYTER = JupyterWriter()


def to_html(markdown: str) -> str:
    """HTML with MathML and inline SVG."""
    return _HTML.document(markdown)


def to_inline_html(markdown: str) -> str:
    """The same for a phrase, with no paragraph around it."""
    return _HTML.inline(markdown)


def to_text(markdown: str) -> str:
    """Plain text, one line to a paragraph. A figure becomes its text alternative."""
    return _TEXT.document(markdown)


def to_tex_html(markdown: str, figure: Callable[[Figure], str] | None = None) -> str:
    r"""HTML with TeX between `\( \)` and `\[ \]`, for an LMS. `figure` gives the HTML of each figure."""
    return _MATHJAX.document(markdown, figure)


def to_jupyter(markdown: str, figure: Callable[[Figure], str] | None = None) -> str:
    """Markdown for a notebook's cell. `figure` gives what shows each figure, in place of its text alternative."""
    return _JUPYTER.document(markdown, figure)


def to_inline_jupyter(markdown: str) -> str:
    """The same for a phrase."""
    return _JUPYTER.inline(markdown)


def to_typst(markdown: str) -> str:
    """Typst markup, which needs `templates/pdf/markup.typ` imported."""
    return _TYPST.document(markdown)


def to_inline_typst(markdown: str) -> str:
    """The same for a phrase."""
    return _TYPST.inline(markdown)
