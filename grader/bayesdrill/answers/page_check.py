"""What a page needs to warn of text that cannot be read: the reader's own tables, as data for `templates/reading.js`.

Each module that reads says in its `FOR_PAGES` what it lends. None of it depends on a key.
"""

import re
from typing import Any

import msgspec

from bayesdrill.answers import answer_lines, chains, grammar, lexer, marks, options, prose, spelling, working
from bayesdrill.answers.causes import MESSAGES
from bayesdrill.answers.limits import MOST_CHARACTERS, MOST_DIGITS, MOST_NESTING
from bayesdrill.answers.precision import ASKED_DIGITS
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.numbers import decimal_mark

_NOTES = {
    "read_as": Phrase("{typed} is read as {value}.", "{typed} é lido como {value}."),
    "as_decimal": Phrase(
        "{typed} is read as a decimal, not as {whole}.", "{typed} é lido como decimal, e não como {whole}."
    ),
    "few_digits": Phrase(
        "If this is rounded, give at least three significant digits.",
        "Se o valor foi arredondado, dê pelo menos três algarismos significativos.",
    ),
    "one_entry": Phrase("Give one value in each box.", "Escreva um só valor em cada campo."),
}
# A browser's \w knows only ASCII. The page says nothing about text with letters beyond these.
_LETTERS = "A-Za-z_²³¹¼-ÖØ-öø-\u1fff⁰-⁹⅐-⅞"
_WORD = f"[0-9{_LETTERS}]"
_IN_A_BROWSER = {
    r"[^\W\d]": f"[{_LETTERS}]",
    r"\w": _WORD,
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\s*+": r"\s*",
    "(?P<": "(?<",
    "(?>": "(?:",
    "(?i:": "(?:",
}
_PIECE = re.compile(r"\\s\*\+|\\.|\[(?:\\.|[^\]])+\]|\(\?(?:P<|>|i:|P=(?P<group>\w+)\))")


def page_tables(lang: Lang) -> dict[str, Any]:
    """The tables that are the same for every part."""
    lenders = (answer_lines, chains, grammar, lexer, marks, options, prose, spelling, working)
    tables = {name: table for lender in lenders for name, table in lender.FOR_PAGES.items()}
    return tables | {
        "messages": {cause: getattr(message, lang) for cause, message in (MESSAGES | _NOTES).items()},
        "marks": marks.ambiguous_readings(lang),
        "anyCurrency": chains.any_currency(),
        "mostCharacters": MOST_CHARACTERS,
        "decimalMark": decimal_mark(lang),
        "askedDigits": ASKED_DIGITS,
        "mostDigits": MOST_DIGITS,
        "mostNesting": MOST_NESTING,
    }


def as_json(tables: object) -> str:
    """With each regular expression as a browser spells it."""
    return msgspec.json.encode(tables, enc_hook=_for_a_browser).decode()


def _for_a_browser(pattern: re.Pattern[str] | prose.Source) -> dict[str, str]:
    def respelt(piece: re.Match[str]) -> str:
        if piece["group"]:
            return rf"\k<{piece['group']}>"
        return _IN_A_BROWSER.get(piece[0]) or piece[0].replace(r"\w", f"0-9{_LETTERS}")

    ignores_case = pattern.flags & re.IGNORECASE or "(?i:" in pattern.pattern
    return {"pattern": _PIECE.sub(respelt, pattern.pattern), "flags": "i" if ignores_case else ""}
