"""Unicode and LaTeX, respelt as the plain text that the lexer knows."""

import re
import unicodedata
from itertools import groupby

_DIRECTIONS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2063\ufeff\ufe0f" + _DIRECTIONS))
DASHES = dict.fromkeys(map(ord, "−‐‑‒–—―﹣－"), "-")
QUOTES = "\"'`´‘’‚“”„«»"


def _name_of(letter: str) -> str:
    """A Greek letter as TeX spells it: alpha, Sigma."""
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return name.capitalize() if letter.isupper() else name.lower()


_GREEK = {letter: _name_of(letter) for letter in "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρςστυφχψω"}
_SIGNS = str.maketrans(
    {
        **dict.fromkeys("·⋅∙•✕✖⨯\u2062", "×"),
        **dict.fromkeys("÷∕⁄⌟┘", "/"),
        **dict.fromkeys("≅≃≊∼~≐", "≈"),
        **dict.fromkeys("⇒⟹⟶", "→"),
        "∗": "*",
        "ᴇ": "e",
        "∣": "|",
        "√": " sqrt ",
        "∛": " sqrt[3]",
        "∞": " inf ",
        **_GREEK,
    }
)
_COMMANDS = {
    **dict.fromkeys(("times", "cdot"), "×"),
    **dict.fromkeys(("approx", "simeq", "sim", "cong", "approxeq", "doteq"), "≈"),
    **dict.fromkeys(("to", "rightarrow", "Rightarrow", "implies"), "→"),
    **dict.fromkeys(("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"), r"\frac"),
    **dict.fromkeys(("ldots", "dots", "cdots"), "..."),
    **dict.fromkeys(("mid", "vert"), "|"),
    **dict.fromkeys(("emptyset", "varnothing"), "∅"),
    **dict.fromkeys(("quad", "qquad", ",", ";", ":", " "), " "),
    **dict.fromkeys(("left", "right", "middle", "big", "Big", "bigg", "Bigg", "bigl", "bigr", "Bigl", "Bigr"), ""),
    **dict.fromkeys(("biggl", "biggr", "displaystyle", "textstyle", "boxed", "mathbf", "textbf", "!", "\\"), ""),
    **{sign: sign for sign in "%{}$_#"},
    **{name: f" {name}" for name in ("sqrt", "exp", "ln", "log", "Pr", "infty")},
    **{name: name for name in _GREEK.values()},
    "varepsilon": "epsilon",
    "div": "/",
    "ast": "*",
    "cap": "∩",
}
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_TEXT = re.compile(r"\\(?:text|textrm|mathrm|mathit|mathbb|operatorname|mbox) ?\{([^{}]*)\}")
_MATH_MODE = re.compile(r"(?<![\\A-Za-z])\$\$?([^$]+)(?<!\\)\$\$?|\\\((.+?)\\\)|\\\[(.+?)\\\]")
_OVER = re.compile(r"\{([^{}]+)\\over(?![a-z])([^{}]+)\}")
_FRACTION_DIGITS = re.compile(r"\\frac ?(\{[^{}]*\}|\w) ?(\w|(?=\{))")
_SUBSCRIPT = re.compile(r"_ ?[{(] ?(\w+) ?(?:, ?(\w+) ?)?[})]")
_SET_FRACTION = re.compile(r"([⁰¹²³⁴-⁹]+)[⁄/]([₀-₉]+)")
# Nobody types the minus sign U+2212, so here it was raised on the page from which the number was copied.
_PASTED_EXPONENT = re.compile(r"((?<![0-9.,])[1-9](?:[.,][0-9]+)?\s*(?:[×x]\s*10|[eE]))\s*−\s*(?=[0-9]+\s*(?:$|[=≈;]))")
_SPACE_IN_SUPERSCRIPT = re.compile(r"(?<=[⁻⁺])\s+")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

FOR_PAGES = {
    "invisible": "".join(map(chr, INVISIBLE)),
    "quotes": QUOTES,
    "respelt": {chr(code): spelling for code, spelling in (DASHES | _SIGNS).items()},
    "pastedExponent": _PASTED_EXPONENT,
    "mathMode": _MATH_MODE,
    "text": _TEXT,
    "command": _COMMAND,
    "commands": _COMMANDS,
}


def plain(text: str) -> str:
    """One spelling for each operator, bracket and name, and single spaces."""
    if not text.isascii():
        text = _from_unicode(text)
    text = " ".join(text.split())
    if "\\" in text or "$" in text or "{" in text:
        text = " ".join(_from_latex(text).split())
    return text.replace("~", "≈").replace("&=", "=")


def _script(character: str) -> str:
    return unicodedata.decomposition(character).partition(" ")[0]


def _from_unicode(text: str) -> str:
    text = unicodedata.normalize("NFC", text.translate(INVISIBLE)).replace("ˆ", "^")
    text = _PASTED_EXPONENT.sub(r"\1-", _SPACE_IN_SUPERSCRIPT.sub("", text))
    text = _SET_FRACTION.sub(lambda found: unicodedata.normalize("NFKC", found.expand(r"\\frac{\1}{\2}")), text)
    # NFKC alone would turn 8¹⁵ into 815 and 1½ into 11/2, so what is raised or lowered is marked first.
    written = ""
    for script, characters in groupby(text, _script):
        run = "".join(characters)
        level = unicodedata.normalize("NFKC", run)
        if script == "<super>":
            written = written.removesuffix("^") + "^{" + level + "}"
        elif script == "<sub>":
            written = written.removesuffix("_") + "_{" + level + "}"
        elif script == "<fraction>":
            written += "".join(r"\frac{" + unicodedata.normalize("NFKC", one).replace("⁄", "}{") + "}" for one in run)
        else:
            written += level
    return written.translate(DASHES).translate(_SIGNS)


def _from_latex(text: str) -> str:
    text = _MATH_MODE.sub(lambda found: found[found.lastindex or 0], text)
    text = _TEXT.sub(r"\1", text.replace("{,}", ",").replace("{.}", "."))
    text = _COMMAND.sub(lambda found: _COMMANDS.get(found[1], found[0]), text)
    text = _OVER.sub(r"{\\frac{\1}{\2}}", text)
    text = _FRACTION_DIGITS.sub(_braced_fraction, text)
    return _SUBSCRIPT.sub(lambda found: f"_{found[1]}{found[2] or ''} ", text)


def _braced_fraction(found: re.Match[str]) -> str:
    r"""\frac12 is \frac{1}{2}."""
    return r"\frac" + "".join("{" + piece.strip("{}") + "}" for piece in found.groups() if piece)


def unbracketed(text: str) -> str:
    """The text without a pair of brackets that holds all of it."""
    if len(text) < 2 or _CLOSERS.get(text[0]) != text[-1]:
        return text
    depth = 0
    for character in text[:-1]:
        depth += (character in "([{") - (character in ")]}")
        if not depth:
            return text
    return text[1:-1].strip()


def split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    pieces, start = [], 0
    for found in separator.finditer(text):
        before = text[: found.start()]
        if sum(map(before.count, "([{")) == sum(map(before.count, ")]}")):
            pieces.append(text[start : found.start()].strip())
            start = found.end()
    return [*pieces, text[start:].strip()]
