"""What a single line of an answer file can be."""

import re
from typing import NamedTuple
from unicodedata import normalize

from bayesdrill.answers.working import goes_on

FORM = re.compile(r"#\s*(?:answer|(?P<pt>resposta))\s*:\s*(?P<form>.*)", re.IGNORECASE)
TOKEN = re.compile(r'#\s*(?P<token>\{"kind":.*)')
HEADING = re.compile(r"# ---- \d+\. ")

_LINE_END = re.compile(r"\r\r\n|\r\n|[\n\r\v\f\x85\u2028\u2029]")
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\x1a]")
_MARK = r"->|=>|[:：=)\]→]|\.(?=[\s:)]|$)"
_LABEL = re.compile(
    r"""(?:[-*•>]\s++)?(?P<bold>\*\*)?
    (?:(?:quest(?:ion|[aã]o)|exerc(?:ise|[ií]cio)|ex|item|parte?|q)\.?\s*+)?
    [(\[]?\s*+(?P<number>\d{1,3})\s*+[.)-]?\s*+\(?(?P<letter>[a-zªａ-ｚ])
    (?:(?P<mark>(?:\s*+(?:MARK|(?(bold)\*\*|(?!))))++|\s++[-–—](?=\s|$))|(?=\s|$))
    \s*+(?P<rest>.*)""".replace("MARK", _MARK),
    re.IGNORECASE | re.VERBOSE,
)
_LAST_USUAL_LETTER = "l"  # "2x = 6" and "3 x 4" are arithmetic
_HEADER = re.compile(
    r"(?:(?P<run>run|lista)|student(?:\s++id)?|(?P<pt>alun[oa]|aluno\(a\)|estudante))\s*+[:：=]\s*+(?P<value>.*)",
    re.IGNORECASE,
)
_ASKED = re.compile(r"#\s*(\d{1,3}[a-z])\.(?:\s|$)")
_COMMENT = re.compile(r"(?<!\\)#(?![({])")  # #(spam) is a count
_LEAD_IN = re.compile(r"(?:answer|resposta|resp|r)\s*+:\s*+|=\s*+", re.IGNORECASE)
_TRUTH_VALUES = re.compile(
    r"(?:[\s,;]*+(?:\(?(?:[1-4a-d]|i{1,3}|iv)[.):]\s*+)?(?:true|false|verdadeir[oa]|fals[oa]|[tvf?_]))++[.,;]?",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]{3,}")
_SECOND_THOUGHT = re.compile(
    r"\b(?:or|ou|maybe|perhaps|actually|instead|correction|mean|talvez|verdade|aliás|correção|digo)\b", re.IGNORECASE
)
COURTESY = re.compile(r"thank|obrigad|valeu|regards|cheers|att\b|atenciosamente|abraço|sent from|enviado d", re.I)

FOR_PAGES = {"labelMarks": re.compile(rf"^(?:\s*(?:{_MARK}))+"), "comment": _COMMENT, "answerFirst": _LEAD_IN}


class LabelLine(NamedTuple):
    label: str
    rest: str
    punctuated: bool  # "2a) 5", not "2a 5"
    plain: bool  # "2a: 5", as the file was issued


class HeaderField(NamedTuple):
    name: str
    value: str
    portuguese: bool


def split_lines(text: str) -> list[str]:
    if text.isascii() and not re.search(r"[\r\v\f\x1a]", text):
        return text.split("\n")
    return _LINE_END.split(_INVISIBLE.sub("", text))


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def label_line(line: str) -> LabelLine | None:
    match = _LABEL.match(line)
    if match is None:
        return None
    letter, mark = match["letter"].lower(), match["mark"] or ""
    if not letter.isascii():
        letter = normalize("NFKD", letter)[0]
    if letter > _LAST_USUAL_LETTER and not {":", ")"}.intersection(mark):
        return None
    if line.startswith("(") and mark == ")" and match["rest"].startswith((*"^*/×·²³",)):
        return None  # the formula (2d)^2
    label = f"{int(match['number'])}{letter}"
    return LabelLine(label=label, rest=match["rest"], punctuated=bool(mark), plain=line.startswith(f"{label}:"))


def header_field(line: str) -> HeaderField | None:
    match = _HEADER.match(line)
    if match is None:
        return None
    value = re.split(r"\s#", match["value"], maxsplit=1)[0].strip()
    portuguese = bool(match["pt"]) or (match["run"] or "").lower() == "lista"
    return HeaderField(name="run" if match["run"] else "student", value=value, portuguese=portuguese)


def asked_label(line: str) -> str | None:
    """The label in a comment that says what a part asks."""
    match = _ASKED.match(line)
    return match[1] if match else None


def introduces(comment: str) -> bool:
    """Whether a comment is one of those that the issued file has above a part."""
    return bool(HEADING.match(comment) or _ASKED.match(comment) or TOKEN.match(comment) or FORM.match(comment))


def starts_a_part(comment: str) -> bool:
    return introduces(comment) or label_line(comment.lstrip("# \t")) is not None


def follows(earlier: str, label: str) -> bool:
    """Whether a label is the next part's, or the first of the next exercise."""
    number, letter = int(earlier[:-1]), earlier[-1]
    return label in (f"{number}{chr(ord(letter) + 1)}", f"{number + 1}a")


def without_comment(text: str) -> str:
    return _COMMENT.split(text, maxsplit=1)[0].strip() if "#" in text else text


def answer_in(text: str, label: str) -> str:
    """Without a comment, the label typed again, a lead-in such as "Answer:", or Markdown's bold."""
    text = without_comment(text)
    if text.lower().startswith((f"{label}:", f"{label})")):
        text = text[len(label) + 1 :].lstrip()
    if match := _LEAD_IN.match(text):
        text = text[match.end() :]
    return text[2:-2].strip() if text.startswith("**") and text.endswith("**") else text


def continues(above: str, line: str) -> bool:
    """Whether a line plainly carries on the answer above: "= 0.43", "or 0.7", or the next item of a quad."""
    if goes_on(above, line):
        return True
    return bool(_TRUTH_VALUES.fullmatch(above) and _TRUTH_VALUES.fullmatch(line))


def is_bare_value(text: str) -> bool:
    return any(map(str.isdigit, text)) and not _WORD.search(text)


def could_replace(answer: str, line: str) -> bool:
    """Whether a line under an answer could be another answer, as opposed to a remark."""
    if any(map(str.isnumeric, line)) or _SECOND_THOUGHT.search(line):
        return True
    if COURTESY.search(line) or not any(map(str.isalpha, line)):
        return False
    if _TRUTH_VALUES.fullmatch(answer):
        return bool(re.search(r"\b[tvf]{4}\b|\b(?:true|false|verdadeir[oa]|fals[oa])\b", line, re.IGNORECASE))
    if not _WORD.search(line):
        return True
    return not is_bare_value(answer) and len(line.split()) <= 4  # a few words may be another of the options
