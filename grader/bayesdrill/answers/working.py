"""Working that ends in its result, on several lines or on one: `P(B) = 0.12, so P(A|B) = 0.03/0.12 = 0.25`."""

import re
from fractions import Fraction
from itertools import permutations

from bayesdrill.answers import vocabulary as words
from bayesdrill.answers.prose import CHANGE, PROBABILITY_OF, Source, has_doubt
from bayesdrill.answers.spelling import split_outside_brackets
from bayesdrill.answers.verdicts import TOLERANCE

_EQUALS = re.compile(r"[=≈≅]|\\approx")
_GOES_ON = re.compile(r"[=≈≅≃~+×·/^;)]|\\approx|(?:or|ou)\b", re.IGNORECASE)
_LEFT_OPEN = (*"=≈≅≃+-−*×·/^;,(", " or", " ou")
_BEFORE_AN_EXPONENT = re.compile(r"[0-9]\s*[×x]\s*10$")
_EXPONENT = re.compile(r"[-−]?[0-9]{1,2}")
_BETWEEN_EQUATIONS = re.compile(r"(?:; ?|, )(?=[^;=]*=)")
_NUMBER = re.compile(r"(?<![\w.,])[0-9]+(?:[.,/][0-9]+)?")
_SUM_OF_ALL = re.compile(r"\+.*= ?(?:1(?:[.,]0+)?|100 ?%)\.?$")
_CONCLUSION = Source(rf"(?:{words.SO}[ ,:]+|(?:=>|->|[⇒→∴]) ?|(?=(?:\w+ )?{words.RESULT}))")
_BEFORE_CONCLUSION = Source(rf"(?<=[0-9%)])(?:[,;.]? (?:and |e )?(?={words.SO})|[,;.] (?={words.RESULT}))")
_METHOD_IN_WORDS = Source(rf"(?:\w+ )?{words.BY} \D+")
_VALUE_IN_WORDS = Source(rf"\w:? {words.IS} .*[0-9]|[^\W\d]: ?[0-9]")
_RESULT = Source(words.RESULT)
_AFTERTHOUGHT = Source(f"{words.CHECK}|^{words.BECAUSE}")

FOR_PAGES = {"beforeConclusion": _BEFORE_CONCLUSION}


def goes_on(above: str, line: str) -> bool:
    """Whether a line plainly carries on the one above, as "= 0.43" does, or the exponent of a pasted number."""
    if line.startswith("=>"):
        return not _EQUALS.search(above)
    if _GOES_ON.match(line) or above.endswith(_LEFT_OPEN) or above.count("(") > above.count(")"):
        return True
    return bool(_BEFORE_AN_EXPONENT.search(above) and _EXPONENT.fullmatch(line))


def is_next_step(above: str, line: str) -> bool:
    """Whether two lines are steps of one piece of working. A lone value is an answer, and opens none."""
    if above.endswith(":") or _METHOD_IN_WORDS.regex.fullmatch(above):
        return True
    if not _states_a_value(above):
        return False
    return _states_a_value(line) or is_conclusion(line) or _builds_on([above], line)


def is_conclusion(step: str) -> bool:
    return _CONCLUSION.regex.match(step) is not None


def _states_a_value(line: str) -> bool:
    return bool(_EQUALS.search(line) or _VALUE_IN_WORDS.regex.search(line))


def steps_of(text: str) -> list[str]:
    """The lines of a text, with those that carry on joined up, and with a conclusion parted from what it follows."""
    lines: list[str] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if lines and goes_on(lines[-1], line):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return [step for line in lines for step in _BEFORE_CONCLUSION.regex.split(line)]


def result_of(steps: list[str]) -> str | None:
    """The result in which these steps end. None where the last could as well be a second answer, or a check."""
    *earlier, last = steps
    if not is_next_step(steps[0], steps[1]) or not all(map(_leads_on, earlier)) or not _may_end_the_work(last):
        return None
    conclusion = _CONCLUSION.regex.match(last)
    result = last[conclusion.end() :] if conclusion else last
    name = _name_in(result)
    same_quantity = [step for step in (*earlier, result) if name and _name_in(step) == name]
    if len(same_quantity) > 1:  # as one chain, which is right only if all its sides agree
        return name + " ".join(step.removeprefix(name) for step in same_quantity)
    has_no_rival = not any(_NUMBER.search(PROBABILITY_OF.sub("", step)) for step in earlier)
    follows = _builds_on(earlier, last) or _combines(earlier, last)
    return result if conclusion or has_no_rival or follows else None


def _leads_on(step: str) -> bool:
    gives_the_answer = is_conclusion(step) and _RESULT.regex.search(step)
    changes_what_follows = CHANGE.regex.search(step) and not _states_a_value(step)  # as in "half of this:"
    return not (has_doubt(step) or gives_the_answer or changes_what_follows)


def _may_end_the_work(step: str) -> bool:
    is_a_check = _AFTERTHOUGHT.regex.search(step) or _SUM_OF_ALL.search(step)
    return not (is_a_check or CHANGE.regex.search(_name_in(step)) or has_doubt(step))


def _name_in(step: str) -> str:
    """What stands before the first equals sign outside an event such as P(Y=1)."""
    masked = PROBABILITY_OF.sub(lambda event: "_" * len(event[0]), step)
    equals = _EQUALS.search(masked)
    return step[: equals.start()].strip() if equals else ""


def _builds_on(earlier: list[str], last: str) -> bool:
    """Whether the last step calculates with the result of the step before, and is more than its complement."""
    found_before = _NUMBER.findall(PROBABILITY_OF.sub("", earlier[-1]))
    if not found_before:
        return False
    value = re.escape(found_before[-1])
    sides = [side.replace(" ", "") for side in _EQUALS.split(PROBABILITY_OF.sub("", last))]
    calculations = [side for side in sides if not re.fullmatch(f"(?:1[-−])?{value}", side)]
    return any(re.search(rf"(?<![0-9.,]){value}(?![.,]?[0-9])", side) for side in calculations)


def _combines(earlier: list[str], last: str) -> bool:
    """Whether the last result is the product of two earlier ones, their quotient, or one's share of both."""
    result = _result_in(last)
    results = filter(None, map(_result_in, earlier))
    combined = (each for a, b in permutations(results, 2) for each in (a * b, a / b, a / (a + b)))
    return bool(result) and any(abs(each - result) <= TOLERANCE * result for each in combined)


def _result_in(step: str) -> Fraction:
    """The size of the last number in a step, or 0."""
    numbers = _NUMBER.findall(PROBABILITY_OF.sub("", step))
    try:
        return Fraction(numbers[-1].replace(",", "."))
    except (IndexError, ZeroDivisionError):
        return Fraction(0)


def listed_steps(text: str) -> list[str]:
    """`P(B) = 0.12; P(A|B) = 0.03/0.12` as two steps."""
    return split_outside_brackets(text, _BETWEEN_EQUATIONS)


def is_only_a_remark(step: str) -> bool:
    """Whether a step is words that neither give a number nor change one."""
    return not (has_doubt(step) or CHANGE.regex.search(step) or re.search(r"[\d=≈]", step))
