"""A sentence, cut down to the answer in it: `usei Bayes e deu 3/7`, `38 pairs`, `Yes, because ...`.

Nothing here knows a kind or a key. What may be passed over is listed in `vocabulary.py`.
"""

import re
from functools import cached_property
from typing import NamedTuple

from bayesdrill.answers import vocabulary as words

PROBABILITY_OF = re.compile(r"\b[Pp]r? ?\([^()]*\)")


class Source:
    """A regular expression that is compiled on first use, since most answers are no sentences."""

    flags = re.IGNORECASE

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern, self.flags)


def _closing(remark: str) -> Source:
    return Source(rf"(?: ?\((?=[^()]*\)$)|(?:,| [-–—])? (?=[^()]*$)){remark}(?:\.?\))?$")


_HARMLESS = "|".join(
    (words.SUBJECT, words.THING, words.SORT_OF_OPTION, words.METHOD, words.ARTICLE, words.BY, words.IS, words.SO)
)
_SHARE = rf"{words.AMONG} (?=\w+s\b|chance|probabilidade)"  # 30% of the cases, but not 0.3 of the weight

CHANGE = Source(words.CHANGE)
_DOUBT = Source(rf"\?|{words.DOUBT}|{words.SCALE}")
_SO = Source(words.SO)
_LEAD_IN = Source(rf"^(?P<subject>.*)(?:{words.IS}|{words.SO}|{words.RESULT})[ ,:]+(?:{words.ROUGHLY} )*(?=\S)")
_METHOD_FIRST = Source(rf"^(?:{words.BY}(?: {words.METHOD})+[,:] |{words.ROUGHLY} )")
_SUBJECT_WORD = Source(rf"{_HARMLESS}|{words.RESULT}|{words.SORT_OF_THING}|(?<!\w)[^\W\d](?:_\w+|[0-9])?(?!\w)|[ ,:]")
_CHANCE_OF = Source(words.CHANCE_OF)
_PLAIN_WORDS = re.compile(r"(?:[^\W\d]|[ ,'-])*")
_RULE = rf"(?:regra de |teorema de )?{words.NAMED_METHOD}(?: rule| theorem)?"
_REMARK = _closing(rf"(?:{words.RESPECTIVELY}|{words.BY}(?: {words.METHOD})+|{_RULE})")
_ASIDE = _closing(rf"(?:{words.ASIDE}|(?:{words.TO_SO_MANY} |(?<=\()){words.FEW} {words.DIGITS})")
_REASON = Source(
    rf"(?: ?\({words.BECAUSE} (?P<bracketed>.+)\)|(?:[,.;:]| [-–—])? {words.BECAUSE},? (?P<reason>.+))$",
)
_THINGS = Source(rf"(?<=[\w)%}}]) (?:{_SHARE})?(?:{words.SORT_OF_THING} )?{words.THING}(?: {words.SORT_OF_THING})?$")
_SORT_FIRST = Source(rf"^(?:{words.ARTICLE} )?{words.SORT_OF_OPTION} (.+)$")
_SORT_LAST = Source(rf"^(?:the )?(?!{words.ARTICLE} )(.+) (?:{words.SORT_OF_OPTION}|one)$")
_ARTICLE_FIRST = Source(rf"^({words.ARTICLE}) (.+)$")

FOR_PAGES = {
    "probabilityOf": PROBABILITY_OF,
    "doubt": _DOUBT,
    "change": CHANGE,
    "so": _SO,
    "leadIn": _LEAD_IN,
    "methodFirst": _METHOD_FIRST,
    "subjectWord": _SUBJECT_WORD,
    "chanceOf": _CHANCE_OF,
    "remark": _REMARK,
    "reason": _REASON,
    "nouns": (_ASIDE, _THINGS),
    "sorts": Source(f"{words.SORT_OF_OPTION}|{words.ARTICLE}|\\bone$"),
}


class Sentence(NamedTuple):
    """The claim that a line makes, and what else in it must not be another answer."""

    claim: str
    subject: str = ""
    reason: str = ""


def has_doubt(text: str) -> bool:
    """Whether free text may take back, rescale or rival an answer."""
    outside_events = PROBABILITY_OF.sub("", text)
    return bool(_DOUBT.regex.search(outside_events))


def cut_down(text: str) -> Sentence:
    """The claim of one line, without what leads up to it and without the remarks and the reason that follow it."""
    text = " ".join(text.replace("’", "'").split()).removesuffix(".")
    reason = ""
    if found := _REASON.regex.search(text):
        reason = found["bracketed"] or found["reason"]
        if has_doubt(reason) or _SO.regex.search(reason):
            return Sentence(text)
        text = text[: found.start()]
    text = _REMARK.regex.sub("", text)
    lead_in = _LEAD_IN.regex.match(text)
    if lead_in and _only_names(lead_in["subject"]):
        return Sentence(claim=text[lead_in.end() :], subject=lead_in["subject"], reason=reason)
    return Sentence(claim=_METHOD_FIRST.regex.sub("", text), reason=reason)


def _only_names(subject: str) -> bool:
    """Whether these words only say what was computed, or how. An event may be named freely: "the chance of rain"."""
    subject = PROBABILITY_OF.sub("", subject)
    opening, *event = _CHANCE_OF.regex.split(subject, maxsplit=1)
    if event and (has_doubt(event[0]) or CHANGE.regex.search(event[0]) or not _PLAIN_WORDS.fullmatch(event[0])):
        return False
    return not _SUBJECT_WORD.regex.sub("", opening)


def without_things(text: str) -> str:
    """`38 pairs in total` and `0,43 (arredondado)` without their words."""
    return _THINGS.regex.sub("", _ASIDE.regex.sub("", text))


def without_sort(text: str) -> str:
    """`the diagonal model` and `a classe B` without the words that only say what sort of thing an option is."""
    found = _SORT_FIRST.regex.match(text) or _SORT_LAST.regex.match(text)
    return found[1] if found else text


def split_article(text: str) -> tuple[str, str]:
    """`o diagonal` as `o` and `diagonal`. The article is empty where there is none."""
    found = _ARTICLE_FIRST.regex.match(text)
    return (found[1], found[2]) if found else ("", text)
