"""The shape of a whole answer: alternatives, each a chain such as `P(A|B) = 3/7 ≈ 0,43`, each member an expression."""

import re
from functools import lru_cache

from bayesdrill.answers.causes import UnreadableError
from bayesdrill.answers.expressions import Node, holds_decimal
from bayesdrill.answers.grammar import parse
from bayesdrill.answers.lexer import Dialect, symbol_patterns
from bayesdrill.answers.precision import FEWEST_DIGITS, agrees, claim_of
from bayesdrill.answers.spelling import QUOTES, plain, split_outside_brackets, unbracketed
from bayesdrill.basics.language import fold

_OR = re.compile(r",? ?(?<![^\W\d])(?:or|ou)(?![^\W\d])|;|, |(?<=[0-9%]) (?:and|e) (?=[0-9])", re.I)
_ROUGHLY = r"(?<!\w)(?:ap?prox(?:imately|imadamente|\.)?|about|cerca de)(?![^\W\d])"
_RELATION = re.compile(rf"(?:(?:[=-]>|[=≈→]|{_ROUGHLY}) ?)+", re.I)
_CLOSING_ROUGHLY = re.compile(rf" (?:{_ROUGHLY}|\({_ROUGHLY}\))$", re.I)
_THAT_IS = re.compile(r"(?<=[0-9%)]),? (?:ou seja|isto é|que (?:dá|é)|that is|i\.e\.|which (?:is|gives)),? ", re.I)
_HEADING = re.compile(r"[^\W\d][^:=≈]*: ?")
_ELLIPSIS = re.compile(r"(?<=[0-9]) ?\.{2,}(?![.,]?[0-9])")
_SPACE_AFTER_MARK = re.compile(r"(?<![0-9.,/])[0-9]+, [0-9]+(?![0-9]|[.,/][0-9])")
_RESTATEMENT = re.compile(r"(.+?) ?\( ?[=≈]([^()]+)\)")
_PLAIN_NUMBER = r"([0-9]+(?:/[0-9]+|(?:[.,][0-9]+)? ?%|[.,][0-9]+))"
_TWO_NOTATIONS = re.compile(rf"((?:.*[=≈] ?)?){_PLAIN_NUMBER} \({_PLAIN_NUMBER}\)")
_FRACTION_OF_PERCENT = re.compile(r"([0-9]+/[0-9]+) ?%")

_BRACKETED = re.compile(r"[(\[{][^()\[\]{}]*[)\]}]")
_NAME_CHARACTERS = re.compile(r"[\w\u0300-\u036f\\ +\-*×/^|'§]+")
_NUMBER_BESIDE_WORD = re.compile(r"(?<![\w^])[0-9]+ ?[^\W\d]{2}|(?<![\w^])[0-9]+ [^\W\d]\b(?!§)|[^\W\d] [0-9]+ ?[/.]")
_DENIAL = re.compile(
    r"\b(?:not|n[aã]o|never|nunca)\b|/$|\b(?:than|at least|at most|m(?:ais|enos|aior|enor) (?:de|(?:do )?que))$", re.I
)
_PROBABILITY_OF = re.compile(r"[Pp]r? ?\([^()]*\)")
_LONE_NAME = re.compile(r"[^\W\d]\w*")
_LETTERS_OF_ARITHMETIC = re.compile(r"\\frac|sqrt|exp|ln|log|pi\b|(?<=[0-9])[eExX]")
_UNKNOWN_WORDS = ("unknown_name", "unknown_symbol", "unknown_sign", "no_answer", "no_operator", "syntax")

_CURRENCIES = (
    ("R$", "real", "reais", "BRL"),
    ("$", "US$", "dollar", "dólar", "dólares", "USD"),
    ("€", "euro", "EUR"),
    ("£", "GBP"),
)
_MEASURES = (("minute", "minuto", "min"), ("centimetre", "centimeter", "centímetro", "cm"), ("years", "anos"))

FOR_PAGES = {
    "alternative": _OR,
    "relation": _RELATION,
    "closingRoughly": _CLOSING_ROUGHLY,
    "thatIs": _THAT_IS,
    "heading": _HEADING,
    "ellipsis": _ELLIPSIS,
    "spaceAfterMark": _SPACE_AFTER_MARK,
    "restatement": _RESTATEMENT,
    "bracketed": _BRACKETED,
    "nameCharacters": _NAME_CHARACTERS,
    "numberBesideWord": _NUMBER_BESIDE_WORD,
    "denial": _DENIAL,
    "closingEvent": _PROBABILITY_OF,
}


def any_currency() -> re.Pattern[str]:
    return _unit_pattern("")


def page_check(dialect: Dialect) -> dict[str, object]:
    """What a page must know of a dialect."""
    check: dict[str, object] = {"reads": "arithmetic", "marks": dialect.marks.name}
    if dialect.symbols:
        check["symbols"] = symbol_patterns(dialect.symbols)
    if dialect.unit:
        check["unit"] = _unit_pattern(dialect.unit)
    elif dialect.money:
        check["money"] = True
    return check


def read_chains(text: str, dialect: Dialect) -> list[list[Node]]:
    """For each alternative, the members that are values. Every other piece of the text must be a name or the unit."""
    text = _ELLIPSIS.sub("", plain(text.strip(QUOTES)))
    text = text.removesuffix("...").rstrip(",; ").removesuffix(".").rstrip()
    if text.startswith("{"):  # what \boxed leaves
        text = unbracketed(text)
    if " " in text:
        text = _THAT_IS.sub(" = ", text)
    if ", " in text and "(" not in text:
        spaced = _SPACE_AFTER_MARK.search(text)
        if spaced:
            raise UnreadableError("bad_number", number=spaced[0])
    return [_read_chain(alternative, dialect) for alternative in split_outside_brackets(text, _OR)]


def _read_chain(text: str, dialect: Dialect) -> list[Node]:
    members = _members(text, dialect)
    values: list[Node] = []
    for place, member in enumerate(members, start=1):
        try:
            values.append(parse(_bare(member, dialect), dialect))
        except UnreadableError as error:
            is_leading = not values and place < len(members)
            only_names_the_answer = is_leading and error.cause in _UNKNOWN_WORDS and _is_name(member)
            if not only_names_the_answer:
                raise
    return values


def _members(text: str, dialect: Dialect) -> list[str]:
    """The sides of a chain's equals signs, without a heading and without the plain names at its two ends."""
    heading = _HEADING.match(text)
    if heading and _is_name(heading[0].rstrip(": ")):
        text = text[heading.end() :]
    if text.endswith(")"):
        text = _with_restatement_chained(text, dialect)
    members = split_outside_brackets(_CLOSING_ROUGHLY.sub("", text), _RELATION)
    if len(members) > 1 and (not members[0] or _is_lone_name(members[0], members[1:], dialect)):
        del members[0]
    if len(members) > 1 and _PROBABILITY_OF.fullmatch(members[-1]):
        del members[-1]
    return members


def _with_restatement_chained(text: str, dialect: Dialect) -> str:
    """`3/7 (≈ 0.43)` and `3/7 (0.43)` as `3/7=0.43`."""
    if restated := _RESTATEMENT.fullmatch(text):
        return "=".join(restated.groups())
    if pair := _TWO_NOTATIONS.fullmatch(text):
        opening, first, second = pair.groups()
        if _restates(first, second, dialect):
            return f"{opening}{first}={second}"
    return text


def _restates(first: str, second: str, dialect: Dialect) -> bool:
    """`3/7 (0.43)` says one thing twice, whereas `1/2 (0.48)`, `1/3 (0.3)` and `0.5 (0.5)` are products."""
    if all((sign in first) == (sign in second) for sign in "/%"):
        return False
    trees = [parse(text, dialect) for text in (first, second)]
    one, other = (claim_of(tree, holds_decimal(tree)) for tree in trees)
    if min(one.digits[-1], other.digits[-1]) < FEWEST_DIGITS:
        return one.amount.equals(other.amount)
    return agrees(one, other) or agrees(other, one)


def _is_lone_name(member: str, rest: list[str], dialect: Dialect) -> bool:
    """In `e = 0.3` and `N = M^d` the left side names the answer, although it has a value of its own."""
    if dialect.symbols:
        return fold(member) in (*map(fold, dialect.symbols), "e", "pi") and all(rest)
    return member.lower() in ("e", "pi")


def _is_name(member: str) -> bool:
    """Whether this only says what is computed, like `P(A|B)`, `σ²` or `2^d - 1`, and offers no value of its own."""
    outline, changes = member, 1  # in the outline, § stands for each pair of brackets
    while changes:
        outline, changes = _BRACKETED.subn("§", outline)
    if not _NAME_CHARACTERS.fullmatch(outline) or _DENIAL.search(outline):
        return False
    has_a_name = _LONE_NAME.search(_LETTERS_OF_ARITHMETIC.sub("", member))
    offers_a_value = _NUMBER_BESIDE_WORD.search(outline.replace("\\frac", ""))
    return bool(has_a_name and not offers_a_value)


def _bare(member: str, dialect: Dialect) -> str:
    """A member without its unit, ready for the grammar."""
    if dialect.unit or dialect.money:
        member = _unit_pattern(dialect.unit).sub("", member, count=1).strip()
    percentage = _FRACTION_OF_PERCENT.fullmatch(member)
    return f"({percentage[1]})%" if percentage else member


@lru_cache(maxsize=256)
def _unit_pattern(unit: str) -> re.Pattern[str]:
    """The unit after the number, or a currency's sign before it. A part that names no unit takes any currency."""
    meant = [names for names in (*_CURRENCIES, *_MEASURES) if fold(unit) in map(fold, names)] if unit else _CURRENCIES
    names = [name for synonyms in meant for name in synonyms] or [unit]
    after = "|".join(map(_unit_spellings, names))
    before = "|".join(re.escape(name) for name in names if name[-1] in "$€£") or "(?!)"
    return re.compile(rf"(?:^|(?<=^-)|(?<=^- ))(?:{before})|(?<=.)(?<![^\W\d])(?:{after})$", re.I)


def _unit_spellings(unit: str) -> str:
    """With or without accents and a plural s, and with a power raised in any way."""

    def spellings(piece: str) -> str:
        if piece in "{}()^ ":
            return "[{}()^ ]*"
        return f"(?>{re.escape(piece)}|{re.escape(fold(piece))})"  # atomic, as the two may be the same

    written = plain(unit).rstrip(". ") or unit
    is_word = len(written) > 2 and written[-1].isalpha()
    pattern = "".join(map(spellings, written.removesuffix("s") if is_word else written))
    pattern = re.sub(r"(\[\{\}\(\)\^ \]\*)+", r"\1", pattern)
    if is_word:
        return pattern + "s?"
    return pattern + "[})]?" if written[-1].isdigit() else pattern
