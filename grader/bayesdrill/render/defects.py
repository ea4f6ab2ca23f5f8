"""What `verify` checks of a variant's texts, with the real typesetter."""

import re
from collections.abc import Iterator

from bayesdrill.authoring.variant import Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.figures.pictures import pictures_in
from bayesdrill.render.markup import to_html

_AMBIGUOUS_NUMBER = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?!\d|[.,]\d)")
_UNFORMATTED = re.compile(r"\bNone\b(?! [a-z])|<\w+ object|<built-in|<bound method|\b(nan|zoo)\b|\d\.\d{12}")
_CODE_OR_FIGURE = re.compile(r'^`{3,}(?!\w+\n\{"type":"Table")\w.*?^`{3,}|`[^`\n]+`', re.DOTALL | re.MULTILINE)


def text_defects(variant: Variant) -> Iterator[str]:
    on_the_sheet = _texts_on_the_sheet(variant)
    for section, markdown in (on_the_sheet | _later_texts(variant)).items():
        where = f"{section} ({variant.lang})"
        prose = _CODE_OR_FIGURE.sub("", markdown)
        if not markdown:
            yield f"{where} is empty"
        if section in on_the_sheet and _AMBIGUOUS_NUMBER.search(prose):
            yield f"{where} prints a number like 1.234, which may be read as a decimal or as thousands"
        if _UNFORMATTED.search(prose):
            yield f"{where} prints a raw Python value"
        try:
            to_html(markdown)
            for picture in pictures_in(markdown):  # those that could be shown are figures by now
                picture.figure(variant.entry.folder)
        except UserError as error:
            yield f"{where}: {error.message}"


def _texts_on_the_sheet(variant: Variant) -> dict[str, str]:
    texts = {"the statement": f"{variant.title()}\n\n{variant.statement()}"}
    for asked in variant.questions:
        texts[f"the question of {asked.name}"] = variant.ask(asked)
    return texts


def _later_texts(variant: Variant) -> dict[str, str]:
    texts = {}
    for asked in variant.questions:
        texts[f"the solution of {asked.name}"] = variant.solution(asked)
        for number, hint in enumerate(variant.hints(asked), 1):
            texts[f"hint {number} of {asked.name}"] = hint
        for name, value in variant.mistakes(asked).items():
            texts[f"the mistake {name} of {asked.name}"] = variant.explain(name, value)
        if asked.kind.marked_by == "person":
            texts[f"the rubric of {asked.name}"] = variant.rubric(asked)
    return texts
