"""The Jinja environment that writes HTML pages. Text is escaped unless it passes through a Markdown filter."""

from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bayesdrill.authoring.notation import Notation
from bayesdrill.authoring.texts.templating import compiled_templates
from bayesdrill.authoring.variant import Variant
from bayesdrill.basics.folders import TEMPLATES
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.numbers import write_number
from bayesdrill.render.markup import to_html, to_inline_html

_POINT, _POINTS = Phrase("point", "ponto"), Phrase("points", "pontos")
_remembered = lru_cache(2048)  # most questions, and many statements, are word for word those of another sheet


def render_page(template: str, lang: Lang, /, **context: Any) -> str:
    return page_environment(lang).get_template(template).render(context)


@cache
def page_environment(lang: Lang) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=compiled_templates(f"page-{lang}"),
    )
    environment.filters.update(
        markdown=_remembered(lambda text: Markup(to_html(text))),
        inline=_remembered(lambda text: Markup(to_inline_html(text))),
        score=_remembered(lambda points: write_score(points, lang)),
        points=_remembered(lambda points: write_points(points, lang)),
        remembered=_remembered(lambda macro, *arguments: macro(*arguments)),
        # These are asked for in every part of every sheet, and Jinja calls a filter much faster than a method.
        ask=Variant.ask,
        solution=Variant.solution,
        rubric=Variant.rubric,
        written_key=Variant.written_key,
    )
    environment.globals.update(lang=lang, say=Notation(lang).say, asset=_asset)
    return environment


def write_score(points: Fraction | float, lang: Lang) -> str:
    """Points to two places at most, with the language's decimal mark."""
    return write_number(float(points), lang).replace("-", "−")


def write_points(points: Fraction | float, lang: Lang) -> str:
    singular = 0 < points < 2 if lang == "pt" else points == 1
    return f"{write_score(points, lang)} {(_POINT if singular else _POINTS)(lang)}"


@cache
def _asset(name: str) -> Markup:
    """A style sheet or script of ours, to stand inside the page."""
    return Markup((TEMPLATES / name).read_text(encoding="utf-8"))
