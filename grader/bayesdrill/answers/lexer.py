"""Plain text, cut into the tokens of the grammar."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bayesdrill.answers import expressions as ex
from bayesdrill.answers.causes import UnreadableError
from bayesdrill.answers.limits import MOST_NESTING
from bayesdrill.answers.marks import Marks, in_scientific_notation, read_numeral
from bayesdrill.answers.spelling import plain
from bayesdrill.basics.language import Lang

Lexeme = tuple[str, object]  # a token's name in the grammar, and its value


class Dialect(NamedTuple):
    """All that reading may know of the question."""

    lang: Lang
    marks: Marks
    symbols: tuple[str, ...] = ()
    unit: str = ""
    money: bool = False  # whether an amount may carry a currency's sign although the part names no unit


_SIGNS = {
    "+": "_PLUS",
    "-": "_MINUS",
    "*": "_TIMES",
    "×": "_TIMES",
    "/": "_OVER",
    "^": "_POWER",
    "%": "_PERCENT",
    "(": "_LPAR",
    ")": "_RPAR",
    "[": "_LSQB",
    "]": "_RSQB",
    "{": "_LBRACE",
    "}": "_RBRACE",
}
_OPENERS = frozenset(("_LPAR", "_LSQB", "_LBRACE"))
_CLOSERS = frozenset(("_RPAR", "_RSQB", "_RBRACE"))
_OPERAND_ENDS = _CLOSERS | {"NUMBER", "NAME", "_PERCENT"}

_WORDS: dict[str, Lexeme] = {
    **dict.fromkeys(("sqrt", "raiz", "raiz de", "raiz quadrada de"), ("FUNCTION", ("sqrt", None))),
    **dict.fromkeys(("ln", "log", "log_e"), ("FUNCTION", ("ln", None))),
    **dict.fromkeys(("inf", "infty", "infinity", "infinito", "oo"), ("NAME", ex.Constant("inf"))),
    **dict.fromkeys(("percent", "per cent", "por cento"), ("_PERCENT", None)),
    **dict.fromkeys(("minus", "menos"), ("_MINUS", None)),
    "exp": ("FUNCTION", ("exp", None)),
    **dict.fromkeys(("pi", "pi()"), ("NAME", ex.Constant("pi"))),
    "e": ("NAME", ex.Constant("e")),
    "x": ("_TIMES", None),
    "\\frac": ("_FRAC", None),
}
# log2 names a base only when an argument follows: log2 + log3 and log25 are natural logarithms.
_WITH_BASE = re.compile(
    r"(?P<ln>log)(?:_ ?([0-9]+)|(2|10)(?![0-9.,])(?= ?[(\[{0-9a-z\\]))|(?P<sqrt>sqrt) ?\[([0-9]+)\](?= ?[(\[{\w])", re.I
)
_WORD = re.compile(r"\\?[^\W\d]\w*")
_SPACED_PLACES = r"[0-9]+[.,][0-9]{3}(?: [0-9]{3})* [0-9]{1,2}(?![0-9]| ?[.,/^])"  # 0.123 45
_FIGURES = re.compile(
    _SPACED_PLACES + r"|[0-9]+(?:[.,][0-9]+| [0-9]{3}(?![0-9]))*(?:\.(?=[eE][+-]?[0-9]|/))?|[.,][0-9]+"
)
_EXPONENT = re.compile(r" ?[eE]([+-]?[0-9]+)(?![0-9]|[.,][0-9])")
_LOST_SUPERSCRIPT = re.compile(r" ?[xX×] ?10(-[0-9]+)(?![0-9]|[.,][0-9]| ?[\^/])")
_SPACED_EXPONENT = re.compile(r" ?(?:[xX×] ?10(?= |-)|[eE](?= ?[+-])) ?(?P<sign>[+-] ?)?(?P<power>[1-9][0-9]?|0[1-9])$")
_MANTISSA = re.compile(r"[1-9](?:[.,][0-9 ]+)?")
_SPACED_POINT = re.compile(r"0 ?\. ?[0-9]+(?![.,]?[0-9])|[0-9]+ \. 0[0-9]+(?![.,]?[0-9])")
_MANTISSA_OR_PERCENTAGE = re.compile(r" ?(?:%|p[eo]r ?cent|[eE][+-]?[0-9]|[xX×*.] ?[({]?10 ?(?:\^|\*\*))", re.I)
_DOT_FOR_TIMES = re.compile(r"([0-9]+,[0-9]+|[1-9])\.10 ?\^")
_MIXED = re.compile(r"([0-9]+)(?: ([0-9]+) ?/ ?([0-9]+)| ?\\frac\{([0-9]+)\}\{([0-9]+)\})(?![., ]?[0-9]| ?(?:\^|\*\*))")
_LOG_OF_FRACTION = re.compile(r"([0-9]+)/([0-9]+)(?![.,]?[0-9]| ?(?:\^|\*\*))")
_TWO_PI = re.compile(r"(?P<factor>[0-9]+) ?(?P<pi>pi)(?!\w| ?(?:\^|\*\*))", re.I)
_X_BEFORE_A_NUMBER = re.compile(r"[xX] ?[0-9]")
_PORTUGUESE_GREEK = {"alpha": "(?:alpha|alfa)", "theta": "(?:theta|teta)", "gamma": "(?:gamma|gama)"}

FOR_PAGES = {
    "signs": _SIGNS,
    "words": {word: _WORDS[word][0] for word in sorted(_WORDS, key=len, reverse=True)},
    "operandEnds": sorted(_OPERAND_ENDS),
    "word": _WORD,
    "withBase": _WITH_BASE,
    "figures": _FIGURES,
    "exponent": _EXPONENT,
    "lostSuperscript": _LOST_SUPERSCRIPT,
    "spacedExponent": _SPACED_EXPONENT,
    "mantissaOrPercentage": _MANTISSA_OR_PERCENTAGE,
    "mixed": _MIXED,
    "dotForTimes": _DOT_FOR_TIMES,
    "spacedPoint": _SPACED_POINT,
    "xBeforeANumber": _X_BEFORE_A_NUMBER,
}


class _Vocabulary(NamedTuple):
    words: re.Pattern[str]
    symbols: dict[str, re.Pattern[str]]


def _symbol_pattern(symbol: str) -> str:
    """c_1 and c1 are one symbol, and so are pi_A, piA and π_A."""
    pieces = re.findall("alpha|theta|gamma|[^_ ]", plain(symbol))
    return "_?".join(_PORTUGUESE_GREEK.get(piece, re.escape(piece)) for piece in pieces)


@lru_cache(maxsize=256)
def _vocabulary(symbols: tuple[str, ...]) -> _Vocabulary:
    words = "|".join(map(re.escape, sorted(_WORDS, key=len, reverse=True)))
    patterns = {symbol: re.compile(_symbol_pattern(symbol), re.I) for symbol in symbols}
    return _Vocabulary(words=re.compile(words, re.I | re.A), symbols=patterns)


def symbol_patterns(symbols: tuple[str, ...]) -> dict[str, re.Pattern[str]]:
    return _vocabulary(symbols).symbols


class Lexer:
    """Yields the lexemes of one text. What a sign means may depend on the two tokens before it."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text = text
        self.dialect = dialect
        self.place = 0
        self.last = self.before_last = ""
        self.after_log = False  # whether the last token is a logarithm with no bracket

    def __iter__(self) -> Iterator[Lexeme]:
        text, depth = self.text, 0
        while self.place < len(text):
            if text[self.place] == " ":
                self.place += 1
                continue
            token, value = self._next()
            depth += (token in _OPENERS) - (token in _CLOSERS)
            if depth > MOST_NESTING:
                raise UnreadableError("too_deep", limit=MOST_NESTING)
            if token == "FUNCTION" and text[self.place :].lstrip().startswith(("(", "[", "{")):
                token = "CALL"
            self.before_last, self.last = self.last, token
            self.after_log = token == "FUNCTION" and isinstance(value, tuple) and value[0] == "ln"
            yield token, value

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.place):
            self.place = found.end()
        return found

    def _next(self) -> Lexeme:
        character = self.text[self.place]
        if self.text.startswith("**", self.place):
            self.place += 2
            return "_POWER", None
        if character in _SIGNS or (character == "." and self._dot_is_times()):
            self.place += 1
            return _SIGNS.get(character, "_TIMES"), None
        if figures := _FIGURES.match(self.text, self.place):
            return "NUMBER", self._number(figures[0])
        if word := _WORD.match(self.text, self.place):
            return self._name(word[0])
        raise UnreadableError("unknown_sign", sign=character)

    def _dot_is_times(self) -> bool:
        """Brazilian schools write (1/2).(3/5), M.d and 0,3 . 0,5."""
        before, after = self.text[self.place - 1 : self.place], self.text[self.place + 1 : self.place + 2]
        if self.last == "NUMBER":
            return after.isalpha() or before == after == " " or self.text.startswith(".10^", self.place)
        return self.last in _OPERAND_ENDS and not (before == " " and after.isdigit())

    def _number(self, figures: str) -> ex.Node:
        """What starts with these figures: a number, or one of the few forms that are read as a whole."""
        stuck_to_a_name = self.last == "NAME" and self.text[self.place - 1] != " "
        if stuck_to_a_name or self.last in ("NUMBER", "_PERCENT"):
            raise UnreadableError("no_operator", number=figures)
        return self._multiple_of_pi() or self._fraction_under_log() or self._mixed_number() or self._numeral(figures)

    def _multiple_of_pi(self) -> ex.Node | None:
        """ln 2π is ln(2π)."""
        found = _TWO_PI.match(self.text, self.place) if self.last == "FUNCTION" else None
        if not found:
            return None
        self.place = found.start("pi")
        factor = read_numeral(found["factor"], Marks.DECIMAL, self.dialect.lang)
        return ex.Product((("*", factor), ("*", self._name_node())))

    def _fraction_under_log(self) -> ex.Node | None:
        """ln 1/2 is ln(1/2), since nobody means ln(1)/2. With any other numerator it could be either."""
        found = self._take(_LOG_OF_FRACTION) if self.after_log else None
        if not found:
            return None
        top, bottom = found.groups()
        if top != "1":
            raise UnreadableError("ambiguous", typed=found[0], one=f"log({found[0]})", other=f"log({top})/{bottom}")
        return ex.quotient(ex.whole_number(1), ex.whole_number(int(bottom)))

    def _numeral(self, figures: str) -> ex.Numeral:
        figures = self._before_dot_for_times() or figures
        has_spaces = " " in self.text
        spaced = has_spaces and figures.isdigit() and _SPACED_POINT.match(self.text, self.place)
        if spaced:
            self.place, figures = spaced.end(), spaced[0].replace(" ", "")
        else:
            self.place += len(figures)
        exponent = self._exponent()
        if exponent is None and has_spaces:
            exponent = self._spaced_exponent(figures)
        marks = Marks.DECIMAL if exponent is not None or self._has_no_thousands() else self.dialect.marks
        numeral = read_numeral(figures, marks, self.dialect.lang)
        return numeral if exponent is None else in_scientific_notation(numeral, exponent)

    def _before_dot_for_times(self) -> str | None:
        """The 2,5 of `2,5.10^3`. In Portuguese, `2.10^3` has two readings."""
        found = _DOT_FOR_TIMES.match(self.text, self.place)
        if not found:
            return None
        mantissa = found[1]
        if "," in mantissa:
            return mantissa
        if self.dialect.lang == "pt":
            raise UnreadableError("ambiguous", typed=found[0], one=f"{mantissa}*10^", other=f"{mantissa},1^")
        return None

    def _has_no_thousands(self) -> bool:
        """Whether the number just read is negative, a mantissa or a percentage: there 1.234 is a decimal."""
        is_negative = self.last == "_MINUS" and self.before_last not in _OPERAND_ENDS
        if is_negative and self.dialect.marks is Marks.BY_LANGUAGE:
            return True
        return _MANTISSA_OR_PERCENTAGE.match(self.text, self.place) is not None

    def _name_node(self) -> ex.Node:
        _, node = self._name(self.text[self.place :])
        if not isinstance(node, ex.Node):
            raise UnreadableError("syntax")
        return node

    def _exponent(self) -> int | None:
        e_is_a_symbol = any(symbol in "eE" for symbol in self.dialect.symbols)
        found = None if e_is_a_symbol else self._take(_EXPONENT)
        # In a count, 2x10-3 is seventeen: no count has a negative exponent.
        if not found and self.dialect.marks is not Marks.THOUSANDS and self.last != "_POWER":
            found = self._take(_LOST_SUPERSCRIPT)
        return int(found[1]) if found else None

    def _spaced_exponent(self, mantissa: str) -> int | None:
        """The exponent of a number that was pasted with spaces in it, as in `9.099×10 -1`, and stands alone."""
        found = _SPACED_EXPONENT.match(self.text, self.place)
        stands_alone = not self.before_last and self.last in ("", "_MINUS")
        if not (found and stands_alone and _MANTISSA.fullmatch(mantissa)) or self.dialect.symbols:
            return None
        sign = found["sign"] or ""
        if self.dialect.marks is Marks.THOUSANDS and sign and (sign != "+" or mantissa.isdigit()):
            return None  # in a count, 2x10 - 3 is seventeen
        exponent = int(sign.strip() + found["power"])
        is_small_probability = self.dialect.marks is Marks.DECIMAL and exponent < 0
        if sign.endswith(" ") and not is_small_probability:
            as_a_sum = f"({self.text[: found.start('sign')].strip()}) {sign}{found['power']}"
            raise UnreadableError("ambiguous", typed=self.text, one=f"{mantissa}e{exponent}", other=as_a_sum)
        self.place = found.end()
        return exponent

    def _mixed_number(self) -> ex.Node | None:
        """`1 1/2` is one and a half."""
        if self.last in ("_POWER", "_OVER", "FUNCTION"):
            return None
        found = _MIXED.match(self.text, self.place)
        if not found:
            return None
        whole, top, bottom = (piece for piece in found.groups() if piece)
        if top.startswith("0") or int(top) >= int(bottom):
            return None
        could_be_thousands = found[2] and len(top) == 3 and len(whole) <= 3  # as in 1 250/999
        if could_be_thousands:
            fraction = f"{top}/{bottom}"
            raise UnreadableError("ambiguous", typed=found[0], one=f"{whole} + {fraction}", other=whole + fraction)
        self.place = found.end()
        part = ex.quotient(ex.whole_number(int(top)), ex.whole_number(int(bottom)))
        return ex.Sum((("+", ex.whole_number(int(whole))), ("+", part)))

    def _name(self, word: str) -> Lexeme:
        """The longest name that starts here, so that Md is M times d. A symbol wins over a constant as long."""
        if found := self._take(_WITH_BASE):
            index = int(found[found.lastindex or 0])
            return "FUNCTION", ("ln" if found["ln"] else "sqrt", ex.whole_number(index))
        x_between_numbers = self.last == "NUMBER" and _X_BEFORE_A_NUMBER.match(self.text, self.place)
        if x_between_numbers and not self._symbols(shortest=2):
            self.place += 1
            return "_TIMES", None
        known = _vocabulary(self.dialect.symbols).words.match(self.text, self.place)
        if symbols := self._symbols(shortest=len(known[0]) if known else 1):
            return "NAME", ex.Variable(self._choose(symbols))
        if not known or (known[0].lower() == "x" and self.last not in _OPERAND_ENDS):
            raise self._unknown(word)
        self.place = known.end()
        return _WORDS[known[0].lower()]

    def _symbols(self, shortest: int) -> dict[str, str]:
        """The declared symbols with the longest spelling here, each with the text that spells it."""
        spelt = {}
        for symbol, pattern in _vocabulary(self.dialect.symbols).symbols.items():
            if found := pattern.match(self.text, self.place):
                spelt[symbol] = found[0]
        longest = max([shortest, *map(len, spelt.values())])
        return {symbol: typed for symbol, typed in spelt.items() if len(typed) == longest}

    def _choose(self, symbols: dict[str, str]) -> str:
        """Case matters only between symbols that differ in nothing else."""
        typed = next(iter(symbols.values()))
        self.place += len(typed)
        fitting = [symbol for symbol in symbols if re.fullmatch(_symbol_pattern(symbol), typed)] or list(symbols)
        if len(fitting) > 1 and typed not in fitting:
            raise UnreadableError("ambiguous", typed=typed, one=fitting[0], other=fitting[1])
        return typed if typed in fitting else fitting[0]

    def _unknown(self, word: str) -> UnreadableError:
        word = re.split(r"[\W\d]", self.text[: self.place])[-1] + word
        if self.dialect.symbols:
            return UnreadableError("unknown_symbol", name=word, symbols=", ".join(self.dialect.symbols))
        if any(character.isdigit() for character in self.text):
            return UnreadableError("unknown_name", name=word)
        return UnreadableError("no_answer")
