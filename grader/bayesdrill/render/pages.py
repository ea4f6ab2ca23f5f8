"""The Jinja environment that writes HTML pages. Text is escaped unless it passes through a Markdown filter."""

import re
from base64 import b64encode
from fractions import Fraction
from functools import cache, lru_cache
from html import escape
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bayesdrill.answers.page_check import as_json, page_tables
from bayesdrill.authoring.notation import Notation
from bayesdrill.authoring.texts.templating import compiled_templates
from bayesdrill.authoring.variant import Variant
from bayesdrill.basics.folders import TEMPLATES
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.numbers import write_number
from bayesdrill.render.markup import to_html, to_inline_html
from bayesdrill.render.points import as_printed

_POINT, _POINTS = Phrase("point", "ponto"), Phrase("points", "pontos")
_MARGINS_AND_COMMENT_LINES = re.compile(r"(?m)^ *(?://.*\n|\n)?")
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
        markdown=_markdown,
        inline=_remembered(lambda text: Markup(to_inline_html(text))),
        score=_remembered(lambda points: write_score(points, lang)),
        points=_remembered(lambda points: write_points(points, lang)),
        remembered=_remembered(lambda macro, *arguments: macro(*arguments)),
        as_printed=as_printed,
        json=lambda data: _embedded(as_json(data)),
        statement_and_items=_statement_and_items,
        # These are asked for in every part of every sheet, and Jinja calls a filter much faster than a method.
        ask=Variant.ask,
        solution=Variant.solution,
        rubric=Variant.rubric,
        written_key=Variant.written_key,
    )
    environment.globals.update(
        lang=lang,
        say=Notation(lang).say,
        asset=asset,
        page_tables=lambda: _embedded(as_json(page_tables(lang))),
        page_check=_remembered(lambda kind: _in_single_quotes(as_json(kind.page_check(lang)))),
    )
    return environment


def data_address(picture: bytes, format: str) -> str:
    """By which a page carries a picture within itself."""
    return f"data:image/{format};base64,{b64encode(picture).decode()}"


def write_score(points: Fraction | float, lang: Lang) -> str:
    """Points to two places at most, with the language's decimal mark."""
    return write_number(points, lang).replace("-", "−")


def write_points(points: Fraction | float, lang: Lang) -> str:
    singular = 0 < points < 2 if lang == "pt" else points == 1
    return f"{write_score(points, lang)} {(_POINT if singular else _POINTS)(lang)}"


def _statement_and_items(variant: Variant) -> tuple[str, tuple[Markup, ...]]:
    """The statement without the items that it lists for its one part, and these, to stand beside their controls."""
    statement, questions = variant.statement(), variant.questions
    numerals = questions[0].kind.items if len(questions) == 1 else ()
    if not numerals:
        return statement, ()
    opening, *items = re.split(rf"(?m)^(?=\*\*(?:{'|'.join(numerals)})\.\*\* )", statement)
    if tuple(item.split(".")[0].strip("*") for item in items) != numerals:
        return statement, ()
    return opening, tuple(map(_markdown, items))


@_remembered
def _markdown(text: str) -> Markup:
    return Markup(to_html(text))


def _embedded(json: str) -> Markup:
    """JSON that cannot end the script element in which it stands."""
    return Markup(json.replace("<", r"\u003c"))


def _in_single_quotes(json: str) -> Markup:
    """JSON as an attribute's value. Escaping its many double quotes would double its length."""
    return Markup(escape(json, quote=False).replace("'", "&#39;"))


@cache
def asset(*names: str) -> Markup:
    """Style sheets or scripts of ours, to stand inside the page. Every sheet carries them, so without their margins."""
    source = "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in names)
    return Markup(_MARGINS_AND_COMMENT_LINES.sub("", source))
