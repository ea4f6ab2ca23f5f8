"""Marking by hand: one item at a time, and on to the next that nobody else has in hand."""

from collections.abc import Iterator
from datetime import UTC, datetime

from flask import abort, request
from flask.typing import ResponseReturnValue

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase
from bayesdrill.course.results import PartResult, StudentResult
from bayesdrill.course.review.marking_queue import Item
from bayesdrill.course.review.questions import AnswerQuestion, question_on
from bayesdrill.course.review.rubrics import Rubric, rubric_of
from bayesdrill.intake.amendments import shares_in
from bayesdrill.intake.events import Override
from bayesdrill.render.desk.cards import Card, likely_readings
from bayesdrill.render.pages import data_address, write_score
from bayesdrill.render.results.feedback import verdict_name
from bayesdrill.rounds import reviewing
from bayesdrill.web.desk.hand_ins import shown_files
from bayesdrill.web.desk.visits import Visit

_MEANWHILE = Phrase(
    "Not saved: this has changed since you opened it, and it now stands as shown. Save again to replace that.",
    "Não foi salvo: isto mudou desde que você o abriu, e agora está como aparece. Salve de novo para valer o seu.",
)
_GONE = Phrase("Not saved: this part is no longer to be marked.", "Não foi salvo: este item já não está para corrigir.")
_NOTHING_SAID = Phrase(
    "Nothing was ticked or typed. Press 0 to give no points.", "Nada foi marcado nem digitado. Tecle 0 para dar zero."
)
_SAVED = Phrase("Saved {label}: {points} of {most}.", "Item {label} salvo: {points} de {most}.")
_SAVED_FOR_ALL = Phrase("Saved {label} for {count} students.", "Item {label} salvo para {count} estudantes.")
_REWEIGHED = Phrase(
    "The rubric has changed, and {count} student(s) were marked again.",
    "Os critérios mudaram, e a nota de {count} estudante(s) foi refeita.",
)
_SET_ASIDE = Phrase("The files are set aside.", "Os arquivos foram descartados.")
_IN_OTHER_HANDS = Phrase(
    "What is left was opened in another window a moment ago. If nobody is marking there, press Enter to take it.",
    "O que resta foi aberto há pouco em outra janela. Se ninguém está corrigindo nela, tecle Enter para continuar.",
)


def go_on(visit: Visit) -> ResponseReturnValue:
    """To the first item that waits, from the heading that the address names. Its holder may have left."""
    headings = [item.heading for item in visit.at_hand.queue.items]
    wanted = request.args.get("part")
    return visit.go_to(_next_from(visit, headings.index(wanted) if wanted in headings else 0, if_need_be_taken=True))


def show(visit: Visit, error: str = "") -> ResponseReturnValue:
    result, item = _addressed(visit)
    if item is None:
        return visit.go_to(visit.link("student", result.student))
    items = visit.at_hand.queue.items
    place = None if "alone" in request.args else visit.at_hand.queue.place_of(result.student, item.labels[0])
    pile = [other for other in items if other.heading == item.heading]
    is_taken = (item.student, item.heading) in visit.markers.in_other_hands(visit.marker)
    visit.marker.take(item.student, item.heading)

    cards = [_card(visit, result, item, label) for label in item.labels]
    beside = dict.fromkeys(unread for card in cards for unread in card.question.part.beside)
    files = [unread.sha256 for unread in beside if unread.sha256 and not unread.crop] or _programs(cards, result)
    return visit.page(
        "mark",
        error=error,
        result=result,
        item=item,
        cards=cards,
        current=request.args["part"],
        draft=request.form,
        alone={"alone": 1} if "alone" in request.args else {},
        lines=[unread.text for unread in beside if not unread.sha256],
        crops=list(_crops(visit, cards[0].question.part)),
        files=shown_files(visit, result.student, files),
        can_set_aside=any(reviewing.unread_files(visit.at_hand.classwork, card.question) for card in cards),
        waiting=sum(other.is_open for other in pile),
        total=len(pile),
        is_taken=is_taken,
        before=_link_to(visit, items[place - 1]) if place else "",
        after=_link_to(visit, items[place + 1]) if place is not None and place + 1 < len(items) else "",
        no_comment=reviewing.MARKED(visit.run.assignment.language),
        verdict_name=verdict_name,
    )


def decide(visit: Visit) -> ResponseReturnValue:
    (result, item), label = _addressed(visit), request.args["part"]
    if item is None:
        visit.tell(_GONE(visit.lang))
        return visit.go_to(visit.link("student", result.student))
    question = _question(visit, result, item, label)
    if "reweigh" in request.form:
        return _reweigh(visit, question)
    if request.form["state"] != item.state(label):
        raise UserError(_MEANWHILE(visit.lang))

    place = visit.at_hand.queue.place_of(result.student, label) or 0
    if "set_aside" in request.form:
        reviewing.set_aside(visit.run, reviewing.unread_files(visit.at_hand.classwork, question), visit.reason)
        visit.apply()
        visit.tell(_SET_ASIDE(visit.lang))
        return visit.go_to(_next_from(visit, place))
    visit.run.log.append(_overrides(visit, question))
    visit.apply()
    visit.tell(_saved(visit, question, result.student))
    if "alone" in request.args:
        return visit.go_to(visit.link("student", result.student))
    return visit.go_to(_next_in(visit, item, label) or _next_from(visit, place))


def _addressed(visit: Visit) -> tuple[StudentResult, Item | None]:
    """There is no item if the student's work has meanwhile come into doubt."""
    result, queue = visit.run.results[visit.grade.student], visit.at_hand.queue
    part = _part(result, request.args["part"])
    if part is None or part.is_given or not part.max_points:
        return result, None
    place = None if "alone" in request.args else queue.place_of(result.student, part.label)
    return result, queue.alone(result, part) if place is None else queue.items[place]


def _part(result: StudentResult, label: str) -> PartResult | None:
    return next((part for part in result.parts if part.label == label), None)


def _question(visit: Visit, result: StudentResult, item: Item, label: str) -> AnswerQuestion:
    question = question_on(visit.run, result, _part(result, label) or abort(404))
    question.typed = {answer.student: answer.typed for answer in item.to(label)}
    return question


def _rubric(visit: Visit, question: AnswerQuestion) -> Rubric | None:
    if question.asked.kind.marked_by != "person":
        return None
    return rubric_of(question.variant, question.asked, question.part.label, shares_in(visit.run.log.events))


def _card(visit: Visit, result: StudentResult, item: Item, label: str) -> Card:
    question = _question(visit, result, item, label)
    return Card(
        question=question,
        state=item.state(label),
        is_open=label in item.open_labels,
        rubric=_rubric(visit, question),
        likely=likely_readings(question, result.exercises[int(label[:-1]) - 1].parts),
        comments=reviewing.comments_on(visit.run.log.events, label, question.variant.lang),
    )


def _crops(visit: Visit, part: PartResult) -> Iterator[tuple[str, str]]:
    """The hash of each scanned page, and the part's own place on it as a picture's address."""
    for digest, crop in reviewing.crops_of(visit.run, part).items():
        yield digest, data_address(crop, "png")


def _programs(cards: list[Card], result: StudentResult) -> tuple[str, ...]:
    """A part that tests mark has no typed answer, so the files that were marked stand for it."""
    return result.used if any(card.question.asked.kind.marked_by == "tests" for card in cards) else ()


def _overrides(visit: Visit, question: AnswerQuestion) -> list[Override]:
    """A button that was pressed goes before what was typed, and that before the rubric's ticks."""
    form, now = request.form, datetime.now(UTC)
    reason = "\n".join(form.get("comment", "").strip().splitlines()) or reviewing.MARKED(visit.run.assignment.language)
    if "give" in form or "reading" in form:
        return question.decide(reason, now, points=form.get("give", ""), read_as=form.get("reading", ""))
    if form.get("points", "").strip() or form.get("read_as", "").strip():
        return question.decide(reason, now, points=form.get("points", ""), read_as=form.get("read_as", ""))
    rubric = _rubric(visit, question)
    halves = {number: number in form.getlist("half", int) for number in form.getlist("line", int)}
    if rubric is None or not rubric.ticks(halves):
        raise UserError(_NOTHING_SAID(visit.lang))
    return question.decide_by(rubric, halves, reason, now)


def _saved(visit: Visit, question: AnswerQuestion, student: str) -> str:
    lang, label = visit.lang, question.part.label
    part = _part(visit.run.results[student], label)
    if part is None or len(question.typed) > 1:
        return _SAVED_FOR_ALL(lang, label=label, count=len(question.typed))
    return _SAVED(lang, label=label, points=write_score(part.points, lang), most=write_score(part.max_points, lang))


def _reweigh(visit: Visit, question: AnswerQuestion) -> ResponseReturnValue:
    rubric, form = _rubric(visit, question) or abort(400), request.form
    # Only the boxes that were changed, so that what another marker has changed meanwhile stays.
    typed = {line.number: form.get(f"worth-{line.number}", "").strip() for line in rubric.lines}
    changed = {number: text for number, text in typed.items() if text and text != form.get(f"was-{number}")}
    reviewing.reweigh(visit.run, question, rubric, changed)
    visit.tell(_REWEIGHED(visit.lang, count=len(visit.apply().students)))
    return visit.go_to(visit.here)


def _link_to(visit: Visit, item: Item) -> str:
    return visit.link("mark", item.student, part=(item.open_labels or item.labels)[0])


def _next_in(visit: Visit, item: Item, label: str) -> str:
    """The next part of the same paper that waits."""
    place = item.labels.index(label)
    waiting = [other for other in item.labels[place + 1 :] + item.labels[:place] if other in item.open_labels]
    return visit.link("mark", item.student, part=waiting[0]) if waiting else ""


def _next_from(visit: Visit, place: int, *, if_need_be_taken: bool = False) -> str:
    items, taken = visit.at_hand.queue.items, visit.markers.in_other_hands(visit.marker)
    waiting = [item for item in items[place:] + items[:place] if item.is_open]
    for item in waiting:
        if (item.student, item.heading) not in taken:
            visit.marker.take(item.student, item.heading)
            return _link_to(visit, item)
    if waiting and if_need_be_taken:
        return _link_to(visit, waiting[0])
    if waiting:
        visit.tell(_IN_OTHER_HANDS(visit.lang))
    return visit.link()
