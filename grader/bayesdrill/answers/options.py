"""Finding the words of a question in typed text."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

from bayesdrill.answers.causes import UnreadableError
from bayesdrill.answers.spelling import DASHES, QUOTES, plain, split_outside_brackets
from bayesdrill.answers.vocabulary import PAIRS
from bayesdrill.basics.language import Lang, fold

OR = re.compile(r",? (?i:or|ou) ")

_NO_QUOTES = dict.fromkeys(map(ord, QUOTES))
_JOINER = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])|(?<=\w)_")
_NAMED = re.compile(r"([^=:]+?) ?[=:] ?(.+)")
_NAME = re.compile(r"[^\W\d][\w^*]*(?: ?\([^()]*\))?")
_SEPARATORS = (",", ";", "[&∩]", "[-=]?>|[<→]", " - ")
_AND = ("and", "e")

FOR_PAGES = {"or": OR, "named": _NAMED, "and": _AND}


def tidy(text: str) -> str:
    """Without quotes, LaTeX, odd spaces and a closing full stop."""
    text = " ".join(text.translate(_NO_QUOTES).translate(DASHES).split())
    return (plain(text) if "\\" in text or "$" in text else text).rstrip(". ")


def _squeezed(text: str) -> str:
    return unicodedata.normalize("NFC", tidy(text)).replace(" ", "")


def _loose(text: str) -> str:
    # A stroke through a sign denies it, unlike an accent: ≠ is not =.
    unstruck = unicodedata.normalize("NFD", _squeezed(text)).replace("\u0338", "!")
    return _JOINER.sub("", fold(unstruck))


def _respelt(text: str) -> str:
    return _loose(re.sub("[{}]", "", plain(text)).replace("->", "→"))


# From strict to lenient: case and accents count only between words that differ in nothing else.
_SPELLINGS: tuple[Callable[[str], str], ...] = (_squeezed, lambda text: _squeezed(text).casefold(), _loose, _respelt)


def _is_parted(word: str, separator: str) -> bool:
    return len(split_outside_brackets(word, re.compile(separator))) > 1


def _other_names(words: tuple[str, ...]) -> dict[str, list[int]]:
    """Where the words are true and false, or yes and no: their places by every name that they go by."""
    for pair in PAIRS:
        places = [[place for place, word in enumerate(words) if fold(word) in names] for names in pair]
        if len(words) == 2 and all(places):
            return {name: place for names, place in zip(pair, places, strict=True) for name in names}
    return {}


class Words:
    """The words that may be typed, each known by its place."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self.words = words
        self._longest = max((len(re.findall(r"\w+|\S", word)) for word in words), default=1) + 1
        # A sign that is part of a word, as in the edge A → B, parts nothing.
        free = [sign for sign in _SEPARATORS if not any(_is_parted(word, sign) for word in words)]
        self._separator = re.compile("|".join(free) or "(?!)")
        self.joiner = ", " if "," in free else "; "
        self._places: list[dict[str, list[int]]] = [{} for _ in _SPELLINGS]
        for spell, places in zip(_SPELLINGS, self._places, strict=True):
            for place, word in enumerate(words):
                places.setdefault(spell(word), []).append(place)
        self._places[-1] = _other_names(words) | self._places[-1]

    def spells_one(self, text: str) -> bool:
        """Whether the whole text spells a word, or could be either of two."""
        return any(spell(text) in places for spell, places in zip(_SPELLINGS, self._places, strict=True))

    def find(self, text: str) -> int | None:
        """The place of the word that the whole text spells."""
        if text in self.words:
            return self.words.index(text)
        for spell, places in zip(_SPELLINGS, self._places, strict=True):
            match places.get(spell(text)):
                case [place]:
                    return place
                case [one, other, *_]:
                    raise UnreadableError("ambiguous", typed=text, one=self.words[one], other=self.words[other])
        return None

    def page_check(self, also: Iterable[str] = ()) -> dict[str, object]:
        """For a page: all the letters of an answer must come from the words, or from these others."""
        spellings = {re.sub(r"[\W_]", "", spell(word)) for word in (*self.words, *also) for spell in (_loose, _respelt)}
        return {
            "pieces": sorted({*spellings, *self._places[-1]} - {""}),
            "signs": "".join(sorted(set("".join(map(_respelt, self.words)) + "".join(self.words)))),
            "options": " | ".join(self.words),
        }

    def unknown(self, text: str) -> UnreadableError:
        return UnreadableError("unknown_label", name=text, options=" | ".join(self.words))

    def unnamed(self, text: str) -> str:
        """`class = spam` without its left side, unless that side is an answer too."""
        named = _NAMED.fullmatch(text)
        if not named:
            return text
        name, value = named.groups()
        is_a_name = _NAME.fullmatch(name) and self.find(name) is None and fold(name) not in ("not", "nao")
        return value if is_a_name else text

    def find_all(self, text: str, lang: Lang) -> list[int]:
        """The places of the words in a list: `A, B and C`, `A B C`, `A > B > C`, or `ABC` for single letters."""
        if (whole := self.find(text)) is not None:
            return [whole]
        if {"<", ">"} <= set(self._separator.findall(text)):
            raise self.unknown(text)
        pieces = split_outside_brackets(text, self._separator)
        places = []
        for piece in pieces:
            places += self._find_spaced(piece.split(), lang, punctuated=len(pieces) > 1)
        return places

    def _find_spaced(self, pieces: list[str], lang: Lang, punctuated: bool) -> list[int]:
        """The words in text that only spaces part. A word may have spaces of its own."""
        places: list[int] = []
        start = 0
        while start < len(pieces):
            place, stop = self._longest_word(pieces, start)
            is_and = stop == start + 1 and self._joins(pieces, start, place, lang, punctuated)
            if not is_and:
                places += self._find_joined(pieces[start]) if place is None else [place]
            start = stop
        return places

    def _longest_word(self, pieces: list[str], start: int) -> tuple[int | None, int]:
        """The place of the longest word that begins at this piece, if any does, and the piece that comes next."""
        for stop in range(min(len(pieces), start + self._longest), start, -1):
            place = self.find(" ".join(pieces[start:stop]))
            if place is not None:
                return place, stop
        return None, start + 1

    def _joins(self, pieces: list[str], index: int, place: int | None, lang: Lang, punctuated: bool) -> bool:
        """Whether this piece is "and". The Portuguese "e" is also a favourite name for a variable."""
        piece = pieces[index]
        if piece.lower() not in _AND or index == len(pieces) - 1:
            return False
        if place is None:
            return index > 0 or punctuated
        if index == 0 or piece == self.words[place]:
            return False
        if punctuated or not "".join(pieces).islower():
            return True
        if lang == "pt":
            others = pieces[:index] + pieces[index + 1 :]
            raise UnreadableError("ambiguous", typed=" ".join(pieces), one=", ".join(pieces), other=", ".join(others))
        return False

    def _find_joined(self, piece: str) -> list[int]:
        """A-B-C, or ABC where every word is one letter."""
        run_together = "-" not in piece and all(len(word) == 1 for word in self.words)
        letters = [self.find(letter) for letter in (piece if run_together else piece.split("-"))]
        places = [place for place in letters if place is not None]
        if len(places) < len(letters) or len(set(places)) < len(places):
            raise self.unknown(piece)
        return places


@lru_cache(maxsize=1024)
def words_of(words: tuple[str, ...]) -> Words:
    return Words(words)
