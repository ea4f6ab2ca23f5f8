"""A sentence, cut down to the answer in it: `usei Bayes e deu 3/7`, `38 pairs`, `Yes, because ...`.

Nothing here knows a kind or a key. What may be passed over is listed in `vocabulary.py`.
"""

import re
from functools import cache
from typing import NamedTuple

from bayesdrill.answers import vocabulary as words

PROBABILITY_OF = re.compile(r"\b[Pp]r? ?\([^()]*\)")


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use, since most answers are no sentences."""
    return re.compile(source, re.IGNORECASE)


_LEAD_IN = rf"^(?P<subject>.*)(?:{words.IS}|{words.SO}|{words.RESULT})[ ,:]+(?:{words.ROUGHLY} )*(?=\S)"
_METHOD_FIRST = rf"^(?:{words.BY} (?:{words.METHOD} )*{words.METHOD}[,:] |{words.ROUGHLY} )"
_HARMLESS = "|".join(
    (words.SUBJECT, words.THING, words.SORT_OF_OPTION, words.METHOD, words.ARTICLE, words.BY, words.IS, words.SO)
)
_SUBJECT_WORD = rf"{_HARMLESS}|{words.RESULT}|{words.SORT_OF_THING}|(?<!\w)[^\W\d](?:_\w+|[0-9])?(?!\w)|[ ,:]"
_REMARK = rf"(?:{words.RESPECTIVELY}|{words.BY}(?: {words.METHOD})+)"
_REASON = rf"(?: ?\({words.BECAUSE} (?P<bracketed>.+)\)|(?:[,.;:]| [-–—])? {words.BECAUSE},? (?P<reason>.+))$"
_SHARE = rf"{words.AMONG} (?=\w+s\b|chance)"  # 30% of the cases, but not 0.3 of the weight
_THINGS = rf"(?<=[\w)%}}]) (?:{_SHARE})?(?:{words.SORT_OF_THING} )?{words.THING}(?: {words.SORT_OF_THING})?$"


class Sentence(NamedTuple):
    """The claim that a line makes, and what else in it must not be another answer."""

    claim: str
    subject: str = ""
    reason: str = ""


def has_doubt(text: str) -> bool:
    """Whether free text may take back, rescale or rival an answer."""
    outside_events = PROBABILITY_OF.sub("", text)
    return bool(pattern(rf"\?|{words.DOUBT}|{words.SCALE}").search(outside_events))


def cut_down(text: str) -> Sentence:
    """The claim of one line, without what leads up to it and without the remarks and the reason that follow it."""
    text = " ".join(text.replace("’", "'").split()).removesuffix(".")
    reason = ""
    if found := pattern(_REASON).search(text):
        reason = found["bracketed"] or found["reason"]
        if has_doubt(reason) or pattern(words.SO).search(reason):
            return Sentence(text)
        text = text[: found.start()]
    text = _without_closing(_REMARK, text)
    lead_in = pattern(_LEAD_IN).match(text)
    if lead_in and _only_names(lead_in["subject"]):
        return Sentence(claim=text[lead_in.end() :], subject=lead_in["subject"], reason=reason)
    return Sentence(claim=pattern(_METHOD_FIRST).sub("", text), reason=reason)


def _without_closing(remark: str, text: str) -> str:
    return pattern(rf"(?: ?\({remark}\.?\)|(?:,| [-–—])? {remark})$").sub("", text)


def _only_names(subject: str) -> bool:
    """Whether these words only say what was computed, or how. An event may be named freely: "the chance of rain"."""
    subject = PROBABILITY_OF.sub("", subject)
    opening, *event = pattern(words.CHANCE_OF).split(subject, maxsplit=1)
    if event and (has_doubt(event[0]) or pattern(rf"[^\w ,'-]|\d|{words.CHANGE}").search(event[0])):
        return False
    return not pattern(_SUBJECT_WORD).sub("", opening)


def without_things(text: str) -> str:
    """`38 pairs in total` and `0,43 (arredondado)` without their words."""
    return pattern(_THINGS).sub("", _without_closing(words.ASIDE, text))


def without_sort(text: str) -> str:
    """`the diagonal model` and `a classe B` without the words that only say what sort of thing an option is."""
    if found := pattern(rf"(?:{words.ARTICLE} )?{words.SORT_OF_OPTION} (.+)").fullmatch(text):
        return found[1]
    if found := pattern(rf"(?:the )?(?!{words.ARTICLE} )(.+) (?:{words.SORT_OF_OPTION}|one)").fullmatch(text):
        return found[1]
    return text


def split_article(text: str) -> tuple[str, str]:
    """`o diagonal` as `o` and `diagonal`. The article is empty where there is none."""
    found = pattern(rf"({words.ARTICLE}) (.+)").fullmatch(text)
    return (found[1], found[2]) if found else ("", text)
