"""What both writers put in their files: XML from a template, and figures as PNG."""

from collections.abc import Iterable
from typing import Any

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang
from bayesdrill.basics.parallel import in_threads
from bayesdrill.exports.quizzes.model import Item
from bayesdrill.render.pages import render_page
from bayesdrill.render.printing.typesetting import fonts

_NOT_IN_XML = bytes(set(range(32)) - set(b"\t\n\r"))
_PIXELS_PER_INCH = 192  # two to each of a page's, for sharp screens


def render_xml(template: str, lang: Lang, /, **context: Any) -> bytes:
    return render_page(f"quizzes/{template}.xml.j2", lang, **context).encode().translate(None, _NOT_IN_XML)


def pictures(items: Iterable[Item]) -> dict[str, bytes]:
    """Each figure by its file name. Neither LMS keeps an SVG that stands in a question's text."""
    drawings = {name: figure.svg for item in items for name, figure in item.figures.items()}
    if not drawings:
        return {}
    return dict(zip(drawings, in_threads(_png, drawings.values()), strict=True))


def _png(svg: str) -> bytes:
    import typst

    page = b"#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes(sys.inputs.svg))"
    try:
        png = typst.compile(page, format="png", ppi=_PIXELS_PER_INCH, font_paths=fonts(), sys_inputs={"svg": svg})
    except typst.TypstError as error:
        raise UserError(f"a figure could not be drawn: {error.message}") from error
    assert isinstance(png, bytes)
    return png
