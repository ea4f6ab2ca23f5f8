"""What in a student's chosen attempt, or beside it, a person should look at."""

import re
from collections.abc import Iterable, Iterator

from bayesdrill.answers.answer_file import AnswerFile, Stray, Typed
from bayesdrill.answers.answer_lines import COURTESY
from bayesdrill.basics.listing import listed
from bayesdrill.course.intake.candidates import Candidate
from bayesdrill.course.intake.choosing import settled_up_to
from bayesdrill.course.intake.contents import defined_in
from bayesdrill.course.intake.owners import Item
from bayesdrill.course.intake.records import Concern, Expected

_HANDOUT = re.compile(r"sheet(?: ?\(\d+\)|-\d+)?\.(?:html|pdf)")
_PERSONAL = re.compile(r"(?:name|nome|ra|id|matr[ií]cula|turma|class|date|data|e-?mail)\b[^:=]{0,20}[:=]", re.I)
_MOST_QUOTED = 5


def about(items: Iterable[Item], code: str, message: str) -> Concern:
    paths = {item.key: item.path for item in items}
    return Concern(code, f"{message}: {_listed(paths.values())}", tuple(paths.values()), tuple(paths))


def in_attempt(attempt: Candidate, expected: Expected) -> Iterator[Concern]:
    item = attempt.answer_file
    if item is None:
        if expected.labels and not any(program.ruled for program in attempt.programs):
            yield about(attempt.programs, "no_answer_file", "programs came without an answer file")
    elif item.contents.answers and not item.ruled:
        for code, predicate in _in_answers(item.contents.answers, expected):
            yield item.concern(code, predicate)
    for name, versions in attempt.programs_by_name().items():
        if len(versions) > 1:
            yield about(versions, "several_programs", f"there are different versions of {name}")


def left_behind(winner: Candidate, candidates: list[Candidate], expected: Expected) -> Iterator[Concern]:
    """Work in the other attempts that the one which counts lacks. Choosing answers says nothing about programs."""
    is_chosen = winner.answer_file is not None and bool(winner.answer_file.ruled)
    if not winner.typed and not is_chosen and (answered := [other.items[0] for other in candidates if other.typed]):
        yield about([winner.items[0], *answered], "blank_resubmission", "the last attempt is blank, an earlier one not")
    others = [other for other in candidates if other is not winner and not other.code <= winner.code]
    unwritten = set(expected.functions) - winner.written if others else set()
    own, settled = winner.programs_by_name(), settled_up_to(winner.items)
    lost = [
        program
        for other in others
        for name, versions in other.programs_by_name().items()
        for program in versions
        if program.written & unwritten
        and not (program.batch <= settled and any(version.is_work for version in own.get(name, ())))
    ]
    if lost:
        yield about(
            lost, "program_left_behind", "the attempt that counts lacks this program. Assign it or set it aside"
        )
    later = [other for other in others if winner.typed and not other.typed and _is_later(other, winner)]
    if newer := [it for other in later for it in other.programs if it.written and it.sha256 not in winner.code]:
        yield about(newer, "program_left_behind", "a program came later, without answers. Assign it or set it aside")


def _is_later(one: Candidate, other: Candidate) -> bool:
    if one.sent_at and other.sent_at:
        return one.sent_at > other.sent_at
    return one.arrival > other.arrival


def in_attachment(item: Item, attempt: Candidate | None, expected: Expected, came_later: bool) -> Concern | None:
    """A file that we cannot read matters when it may hold work that the attempt lacks, or newer work."""
    concern = item.concern("unreadable_file", item.contents.description)
    if attempt is None:
        return concern
    if is_handout(item):
        return None
    first = attempt.items[0]
    if item.sent_at and attempt.sent_at and item.sent_at not in attempt.times:
        return concern if item.sent_at > attempt.sent_at else None
    unwritten = set(expected.functions) - attempt.written
    if expected.functions and re.search(r"\.(?:py|ipynb)\b", item.name):
        return concern if item.contents.kind == "opaque" or unwritten else None
    if item.contents.kind == "text":
        if defined_in(item.contents.text, unwritten):
            return concern
        return concern if expected.labels and not attempt.typed and item.contents.description != "is empty" else None
    return concern if came_later or unwritten or _blank_parts(first.contents.answers, expected) else None


def is_handout(item: Item) -> bool:
    return _HANDOUT.fullmatch(item.name) is not None


def _in_answers(answers: AnswerFile, expected: Expected) -> Iterator[tuple[str, str]]:
    for label, given in answers.conflicts:
        if label not in ("run", "student"):
            yield "conflicting_label", f"gives {label} more than once, with different answers: {_quoted(given)}"
    if rivals := [stray for stray in answers.strays if stray.rival and stray.under in expected.labels]:
        labels = _listed(dict.fromkeys(str(stray.under) for stray in rivals))
        yield "second_answer", f"has lines that may be a second answer to {labels}: {_quoted(rivals)}"
    if blank := _blank_parts(answers, expected):
        if unknown := [
            label for label, typed in answers.answers.items() if typed.text and label not in expected.labels
        ]:
            yield "unknown_label", f"answers {_listed(unknown)}, which no part is called, and leaves {blank} blank"
        if strays := [stray for stray in answers.strays if not stray.rival and _may_be_an_answer(stray)]:
            yield "stray_lines", f"leaves {blank} blank, and has lines under no label: {_quoted(strays)}"


def _may_be_an_answer(stray: Stray) -> bool:
    return any(map(str.isalnum, stray.text)) and not (_PERSONAL.match(stray.text) or COURTESY.match(stray.text))


def _blank_parts(answers: AnswerFile | None, expected: Expected) -> str:
    given = answers.answers if answers else {}
    return _listed(sorted(label for label in expected.labels if label not in given or not given[label].text))


def _quoted(lines: Iterable[Typed | Stray]) -> str:
    return _listed(f"{line.text[:60]!r} (line {line.line})" for line in lines)


def _listed(texts: Iterable[str]) -> str:
    return listed(list(texts), _MOST_QUOTED)
