"""A student's pages. Every address in them is relative, so they work under any prefix."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, g, redirect, request, send_file
from flask.typing import ResponseReturnValue

from bayesdrill.basics.files import MEGABYTE
from bayesdrill.course.storage.collection import is_handed_in
from bayesdrill.course.storage.mailbox import Tried
from bayesdrill.intake.tree import LARGEST_FILE
from bayesdrill.render.pages import render_page
from bayesdrill.render.results.feedback import VERDICTS
from bayesdrill.render.sheets.notes import course_time, deadline_note, marking_notes, typing_notes
from bayesdrill.rounds.serving import tries
from bayesdrill.rounds.serving.homework import LARGEST_HAND_IN, Declined, Homework
from bayesdrill.web.classroom.access import Access
from bayesdrill.web.classroom.limits import HAND_INS_A_MINUTE, REQUESTS_A_MINUTE, Rate
from bayesdrill.web.classroom.listening import arrival
from bayesdrill.web.classroom.refusals import NOT_OPEN, ON_PAPER, Refusal

_WITHOUT_THE_SHEET = ("student.feedback", "student.receipt")


def student_pages(access: Access) -> Blueprint:
    pages, blueprint = _Pages(access), Blueprint("student", __name__, url_prefix="/<token>")
    blueprint.url_value_preprocessor(lambda _, values: g.setdefault("token", (values or {}).pop("token")))
    blueprint.before_request(pages.let_in)
    blueprint.get("/")(pages.home)
    blueprint.get("/sheet.html")(pages.sheet)
    blueprint.get("/feedback.html")(pages.feedback)
    blueprint.get("/receipt-<int:number>")(pages.receipt)
    blueprint.get("/<name>")(pages.handout)
    blueprint.post("/draft")(pages.draft)
    blueprint.post("/save")(pages.save)
    blueprint.post("/try-<int:number>")(pages.use_a_try)
    blueprint.post("/hand-in")(pages.hand_in)
    return blueprint


class _Pages:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._requests = Rate(REQUESTS_A_MINUTE)
        self._hand_ins = Rate(HAND_INS_A_MINUTE)

    def let_in(self) -> ResponseReturnValue | None:
        visitor = g.visitor = self._access.student_at(g.token)
        lang = g.lang = visitor.served.assignment.language
        g.may_be_framed = not visitor.by_link
        if visitor.student is None:
            status = 200 if request.method == "GET" else 503
            return render_page("classroom/preparing.html.j2", lang), status
        now = arrival()
        # A page that saves too often must not cost its student the hand-in.
        rate = self._hand_ins if request.endpoint == "student.hand_in" else self._requests
        rate.count((visitor.served, visitor.student), now, lang)
        g.homework = Homework(visitor.served, visitor.student, now)
        if not _may_be_asked_for(g.homework):
            raise Refusal(403, _why_closed(g.homework), lang)
        return None

    def home(self) -> str:
        homework = _homework()
        others = {}
        for served in self._access.others_of(g.visitor, homework.student):
            others[f"../{served.token_of(homework.student.id)}/"] = Homework(served, homework.student.id, homework.now)
        return _page(
            "home",
            others=others,
            by_link=g.visitor.by_link,
            has_news=_has_more_than_was_handed_in,
            why_closed=_why_closed,
        )

    def sheet(self, notice: str = "") -> str:
        homework = _homework()
        sheet, draft, so_far = homework.sheet, homework.draft(), tries.tried(homework)
        is_marked_at_once = homework.due is None or homework.assignment.feedback == "full"
        return _page(
            "sheet",
            sheet=sheet,
            notes=marking_notes(sheet),
            typing=typing_notes(sheet),
            draft=draft,
            readings=homework.readings(draft.answers),
            storage=f"bayesdrill unsent {homework.served.secret('run')} {homework.sheet_name}",
            ends_at_once=is_marked_at_once and not g.visitor.by_link,
            notice=notice,
            tried={problem.number: so_far.get(problem.number, Tried()) for problem in sheet.problems},
            largest_file=LARGEST_FILE // MEGABYTE,
            largest_hand_in=LARGEST_HAND_IN // MEGABYTE,
        )

    def handout(self, name: str) -> Response:
        path = _homework().handout().get(name) or abort(404)
        return send_file(path.resolve(), as_attachment=True)

    def draft(self) -> dict[str, Any]:
        """For the page's script. It gives the whole draft, which another device may have changed."""
        homework = _homework()
        draft = homework.save(request.form, _edition())
        readings = homework.readings({label: text for label, text in draft.answers.items() if label in request.form})
        return {
            "answers": draft.answers,
            "readings": {label: {"read_as": it.read_as, "message": it.message} for label, it in readings.items()},
        }

    def save(self) -> ResponseReturnValue:
        _homework().save(request.form, _edition())
        return redirect("sheet.html#hand-in", 303)

    def use_a_try(self, number: int) -> ResponseReturnValue:
        homework = _homework()
        if not 1 <= number <= len(homework.assignment.slots):
            abort(404)
        homework.save(request.form, _edition())
        notice = ""
        try:
            tries.use_a_try(homework, number)
        except Declined as declined:
            notice = str(declined)
        if "part" in request.args:
            return _page("try", number=number, so_far=tries.tried(homework).get(number, Tried()), notice=notice)
        return (self.sheet(notice), 409) if notice else redirect(f"sheet.html#try-{number}", 303)

    def hand_in(self) -> ResponseReturnValue:
        given = [file for field in request.files for file in request.files.getlist(field)]
        files = [(file.filename or "", file.stream) for file in given]
        posted = _homework().hand_in(request.form, _edition(), files, kept=request.form.getlist("keep"))
        return redirect(f"receipt-{posted.number}", 303)

    def receipt(self, number: int) -> str:
        homework = _homework()
        if not 1 <= number <= len(homework.hand_ins):
            abort(404)
        posted = homework.hand_ins[number - 1]
        days = homework.days_late(posted.at)
        blank = [] if posted.uploads and not posted.answers else homework.left_blank(posted)
        return _page("receipt", posted=posted, days=days, blank=blank, lacks_a_program=homework.lacks_a_program(posted))

    def feedback(self) -> ResponseReturnValue:
        return _homework().feedback() or (_page("no_feedback"), 404)


def _homework() -> Homework:
    homework: Homework = g.homework
    return homework


def _may_be_asked_for(homework: Homework) -> bool:
    if request.endpoint == "student.home":
        return True
    return homework.has_begun if request.endpoint in _WITHOUT_THE_SHEET else homework.is_open


def _why_closed(homework: Homework) -> str:
    return (ON_PAPER if homework.served.is_printed else NOT_OPEN)(homework.lang)


def _edition() -> int:
    """Of the sheet on which the form was filled in."""
    newest = _homework().edition
    edition = request.form.get("edition", newest, type=int)
    return edition if 1 <= edition <= newest else abort(400)


def _has_more_than_was_handed_in(homework: Homework) -> bool:
    with homework.served.mailbox() as mailbox:
        return not is_handed_in(homework.draft(), mailbox)


def _page(name: str, **context: Any) -> str:
    homework = _homework()
    return render_page(
        f"classroom/{name}.html.j2",
        homework.lang,
        homework=homework,
        course_time=course_time,
        deadline_note=deadline_note,
        verdicts=VERDICTS,
        checked_parts=tries.checked_parts,
        tries_left=partial(tries.tries_left, homework),
        **context,
    )
