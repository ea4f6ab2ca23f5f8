"""The class, and a page for each student: their marks, history and feedback, and what settles a dispute."""

from datetime import UTC, datetime

from flask import abort, request
from flask.typing import ResponseReturnValue

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase
from bayesdrill.course.grades.keys import KeyPolicy
from bayesdrill.course.review.questions import attempts_of
from bayesdrill.course.review.whole_marks import WHOLE_SHEET
from bayesdrill.marking.premises import as_marked
from bayesdrill.render.desk.history import history_of
from bayesdrill.render.results.doubts import doubt_text
from bayesdrill.render.results.feedback import feedback_page, shown_verdict, verdict_name
from bayesdrill.rounds import reviewing
from bayesdrill.rounds.results import feedback_job
from bayesdrill.web.desk.hand_ins import ShownFile
from bayesdrill.web.desk.visits import Visit

_SAVED = Phrase("Saved.", "Salvo.")
_MEANWHILE = Phrase(
    "Not saved: this student's page has changed since you opened it. Look again.",
    "Não foi salvo: a página deste estudante mudou desde que você a abriu. Confira-a.",
)


def show_all(visit: Visit) -> str:
    return visit.page("students")


def show(visit: Visit, error: str = "") -> str:
    classwork, result = visit.at_hand.classwork, visit.run.results[visit.grade.student]
    standing = classwork.standing(result.student)
    return visit.page(
        "student",
        error=error,
        result=result,
        sheet=visit.run.marked_sheet(result),
        due=standing.due,
        doubts=[doubt_text(it, standing.files, visit.lang) for it in result.doubts],
        attempts=attempts_of(classwork, result),
        history=history_of(classwork, result.student, visit.lang),
        zones=visit.run.assignment.zones,
        whole_sheet=WHOLE_SHEET,
        draft=request.form,
        as_marked=as_marked,
        shown=ShownFile,
        shown_verdict=shown_verdict,
        verdict_name=verdict_name,
    )


def act(visit: Visit) -> ResponseReturnValue:
    run, form, student = visit.run, request.form, visit.grade.student
    if form["state"] != visit.grade.inputs:
        raise UserError(_MEANWHILE(visit.lang))
    match form["do"]:
        case "mark":
            reviewing.override(run, student, form["label"], form["reason"], points=form["points"])
        case "withdraw":
            reviewing.withdraw(run, student, form["label"], visit.reason)
        case "excuse":
            reviewing.excuse(run, student, form["excuse"])
        case "undo":
            reviewing.undo(run, form.getlist("serial", int))
        case "time":
            reviewing.tell_time(run, student, form.get("hand_in", 0, int) or abort(400), form["time"])
        case "aside":
            files = visit.at_hand.classwork.standing(student).files
            reviewing.set_aside(run, [file for file in files if file.key == form["key"]], visit.reason)
        case _:
            abort(400)
    visit.apply()
    visit.tell(_SAVED(visit.lang))
    return visit.go_to(visit.here)


def show_feedback(visit: Visit) -> str:
    """As the student would get it now. It goes to nobody, so no key counts as released."""
    at_hand, result = visit.at_hand, visit.run.results[visit.grade.student]
    held = KeyPolicy(at_hand.classwork, at_hand.grades, datetime.now(UTC)).held(result.student)
    pictures = feedback_job(visit.run, result.student, held).pictures
    return feedback_page(visit.run.marked_sheet(result), result, held, pictures)
