"""The desk's first page, and what every page offers: undoing, and showing names."""

import re
from dataclasses import dataclass

from flask import request
from flask.typing import ResponseReturnValue

from bayesdrill.basics.language import Phrase
from bayesdrill.course.review.marking_queue import PAPERS, Item
from bayesdrill.course.review.questions import attempt_questions, find_part, question_on
from bayesdrill.rounds import reviewing
from bayesdrill.web.desk.visits import Visit

_UNDONE = Phrase("Undone.", "Desfeito.")
_NOTHING_TO_UNDO = Phrase(
    "Nothing to undo here. Earlier decisions are on each student's page.",
    "Nada a desfazer aqui. As decisões anteriores estão na página de cada estudante.",
)


@dataclass(frozen=True, kw_only=True)
class _Pile:
    heading: str
    title: str  # Markdown
    items: list[Item]


def show(visit: Visit) -> str:
    at_hand = visit.at_hand
    visit.marker.in_hand = None
    by_heading: dict[str, list[Item]] = {}
    for item in at_hand.queue.items:
        by_heading.setdefault(item.heading, []).append(item)
    return visit.page(
        "overview",
        piles=[_Pile(heading=name, title=_title(visit, items[0]), items=items) for name, items in by_heading.items()],
        files=at_hand.unowned_files(),
        attempts=list(attempt_questions(at_hand.classwork, at_hand.grades.values())),
        in_queue={answer.student for item in at_hand.queue.items for answer in item.answers if answer.is_open},
    )


def undo(visit: Visit) -> ResponseReturnValue:
    """This marker's last act, whatever others have done since."""
    acts = visit.marker.acts
    if not acts:
        visit.tell(_NOTHING_TO_UNDO(visit.lang))
        return _back(visit)
    reviewing.undo(visit.run, acts[-1].serials)
    visit.apply()
    visit.tell(_UNDONE(visit.lang))
    return visit.go_to(acts.pop().page)


def switch_names(visit: Visit) -> ResponseReturnValue:
    visit.marker.shows_names = not visit.marker.shows_names
    return _back(visit)


def _back(visit: Visit) -> ResponseReturnValue:
    page = request.form.get("back", "")
    return visit.go_to(page if re.fullmatch(r"\./[a-z]*\?[\w=&%+.-]*", page, re.ASCII) else visit.link())


def _title(visit: Visit, item: Item) -> str:
    if item.heading == PAPERS:
        return ""
    return question_on(visit.run, *find_part(visit.run, item.student, item.heading)).variant.title()
