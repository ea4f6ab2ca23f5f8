"""Doubts about hand-ins: whose a file is, which attempt counts, and when it was sent."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from flask import abort, request
from flask.typing import ResponseReturnValue

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase
from bayesdrill.course.review.questions import AttemptQuestion, attempt_questions, attempts_of
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.render.results.doubts import doubt_text, why_unowned
from bayesdrill.render.results.review import differing_labels, when_sent
from bayesdrill.rounds import reviewing
from bayesdrill.web.desk.visits import Visit

_MOST_WEIGHED = 6  # each is marked for the page
_MEANWHILE = Phrase(
    "Not saved: this has changed since you opened it. Look again.", "Não foi salvo: isto mudou desde que você o abriu."
)
_SAVED = Phrase("Saved.", "Salvo.")


class ShownFile(NamedTuple):
    sha256: str
    path: str

    @property
    def ending(self) -> str:
        return safe_ending(PurePosixPath(self.path).suffix)


def safe_ending(ending: str) -> str:
    """A download keeps the endings of documents. One that a double click could run, such as .html or .py, does not."""
    is_a_document = re.fullmatch(
        r"\.(pdf|jpe?g|png|gif|webp|heic|tiff?|txt|md|ipynb|docx|odt|xlsx|ods|zip)", ending.lower()
    )
    return ending.lower() if is_a_document else re.sub(r"[^a-z0-9.]", "", ending.lower())[:8] + ".txt"


def shown_files(visit: Visit, student: str, hashes: Iterable[str]) -> list[ShownFile]:
    paths = {file.sha256: file.path for file in visit.at_hand.classwork.standing(student).files}
    return [ShownFile(digest, paths.get(digest, "")) for digest in dict.fromkeys(hashes)]


def show_attempts(visit: Visit, error: str = "") -> str:
    at_hand, grade = visit.at_hand, visit.grade
    question = attempts_of(at_hand.classwork, grade)
    attempts = [sendings[0].attempt for sendings in question.versions]
    files = at_hand.classwork.standing(grade.student).files
    return visit.page(
        "attempts",
        error=error,
        grade=grade,
        question=question,
        state=_state(visit, question),
        doubts=[doubt_text(doubt, files, visit.lang) for doubt in question.doubts],
        attempts=attempts,
        times=[when_sent(sendings, visit.run.assignment.zones, visit.lang) for sendings in question.versions],
        outcomes=[at_hand.grade_if_chosen(grade.student, attempt) for attempt in attempts[:_MOST_WEIGHED]],
        differing=differing_labels(attempts),
        shown=ShownFile,
        draft=request.form,
    )


def settle_attempts(visit: Visit) -> ResponseReturnValue:
    at_hand, run, form = visit.at_hand, visit.run, request.form
    question = attempts_of(at_hand.classwork, visit.grade)
    if form["state"] != _state(visit, question):
        raise UserError(_MEANWHILE(visit.lang))
    by_number = {str(number): sendings[0].attempt for number, sendings in enumerate(question.versions, 1)}
    action, _, numbers = form.get("do", "").partition(" ")
    files = [file for file in at_hand.classwork.standing(question.student).files if file.sha256 == form.get("file")]
    attempts = [by_number.get(number) or abort(400) for number in numbers.split()]
    if files:
        reviewing.set_aside(run, files, visit.reason)
    elif action == "choose" and attempts:
        reviewing.choose(at_hand.classwork, question.student, attempts, visit.reason)
    elif action == "aside" and attempts:
        reviewing.set_attempts_aside(run, question, attempts, visit.reason)
    elif action == "time" and question.first_undated:
        reviewing.tell_time(run, question.student, question.first_undated, form["time"])
    elif action == "vouch":
        reviewing.vouch(run, question, visit.reason)
    elif action == "waive":
        reviewing.waive(run, question.student, visit.reason)
    else:
        abort(400)
    visit.apply()
    visit.tell(_SAVED(visit.lang))

    in_doubt = [it.student for it in attempt_questions(at_hand.classwork, at_hand.grades.values())]
    if question.student in in_doubt:
        return visit.go_to(visit.here)
    if not question.doubts:
        return visit.go_to(visit.link("student", question.student))
    return visit.go_to(visit.link("attempts", in_doubt[0]) if in_doubt else visit.link())


def show_files(visit: Visit, error: str = "") -> ResponseReturnValue:
    lines = visit.at_hand.unowned_files()
    if not lines:
        visit.tell(error)
        return visit.go_to(visit.link())
    keys = [line.key for line in lines]
    place = keys.index(request.args["key"]) if request.args.get("key") in keys else 0
    return visit.page(
        "files",
        error=error,
        line=lines[place],
        why=why_unowned(lines[place], visit.lang),
        file=ShownFile(lines[place].sha256, lines[place].path),
        waiting=len(lines),
        before=visit.link("files", key=keys[place - 1]) if place else "",
        after=visit.link("files", key=keys[place + 1]) if place + 1 < len(keys) else "",
    )


def settle_file(visit: Visit) -> ResponseReturnValue:
    lines = {line.key: line for line in visit.at_hand.unowned_files()}
    if request.args["key"] not in lines:
        visit.tell(_MEANWHILE(visit.lang))
        return visit.go_to(visit.link("files"))
    student = reviewing.SET_ASIDE if "aside" in request.form else request.form["student"]
    reviewing.assign(visit.at_hand.classwork, lines[request.args["key"]], student, visit.reason)
    visit.apply()
    visit.tell(_SAVED(visit.lang))
    return visit.go_to(visit.link("files"))


def _state(visit: Visit, question: AttemptQuestion) -> str:
    """A choice passes over all other work, so it must not be made on a page that did not show all of it."""
    standing = visit.at_hand.classwork.standing(question.student)
    sendings = [(sending.serial, sending.days_late) for sending in standing.sendings]
    return fingerprint(sendings, standing.choice, standing.doubts, [file.set_aside for file in standing.files])[:12]
