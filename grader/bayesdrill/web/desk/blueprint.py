"""The desk as a Flask blueprint. It lets in whoever reaches it, so mount it behind a guard.

sitting = Sitting(folder)
app.register_blueprint(desk_blueprint(sitting), url_prefix="/any/<prefix>", name="one-for-each-run")
...
sitting.close()
"""

import hmac
from collections.abc import Callable
from functools import partial

from flask import Blueprint, Response, abort, make_response, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.sheet import keyed_hash
from bayesdrill.render.desk.previews import preview
from bayesdrill.render.pages import asset, render_page
from bayesdrill.rounds.sitting import Sitting
from bayesdrill.web.desk import hand_ins, marking, overview, students
from bayesdrill.web.desk.markers import Markers
from bayesdrill.web.desk.visits import Visit
from bayesdrill.web.languages import browsers_language

View = Callable[..., ResponseReturnValue]

LARGEST_FORM = 256 * 1024

# Each page, with the view that shows it and the one that takes its forms.
_PAGES: dict[str, tuple[View | None, View | None]] = {
    "": (overview.show, None),
    "next": (marking.go_on, None),
    "mark": (marking.show, marking.decide),
    "attempts": (hand_ins.show_attempts, hand_ins.settle_attempts),
    "files": (hand_ins.show_files, hand_ins.settle_file),
    "students": (students.show_all, None),
    "student": (students.show, students.act),
    "feedback": (students.show_feedback, None),
    "undo": (None, overview.undo),
    "names": (None, overview.switch_names),
}
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors {framed_by}"
)
_HEADERS = {"Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
_REFUSALS = {
    403: Phrase("This form is not one of this desk's.", "Este formulário não é desta mesa."),
    404: Phrase("There is no such page, or no longer.", "Esta página não existe, ou deixou de existir."),
    413: Phrase("That is too much text, and nothing was saved.", "O texto é longo demais, e nada foi salvo."),
}
_BAD_REQUEST = Phrase("This request makes no sense, and nothing was saved.", "Pedido inválido; nada foi salvo.")


def desk_blueprint(sitting: Sitting, *, framed_by: str = "'none'") -> Blueprint:
    """`framed_by` are the origins that may show it in a frame, as a Content-Security-Policy lists them."""
    desk, blueprint = _Desk(sitting), Blueprint("desk", __name__)
    for page, (show, act) in _PAGES.items():
        if show:
            blueprint.add_url_rule(f"/{page}", page or "home", partial(desk.answer, show, None))
        if act:
            blueprint.add_url_rule(f"/{page}", f"{page}-form", partial(desk.answer, act, show), methods=["POST"])
    blueprint.add_url_rule("/preview", "preview", desk.preview)
    blueprint.add_url_rule("/download", "download", desk.download)
    blueprint.add_url_rule("/desk.js", "script", _script)
    blueprint.register_error_handler(UserError, desk.stopped)
    for code in (400, *_REFUSALS):
        blueprint.register_error_handler(code, desk.refused)
    blueprint.after_request(partial(_with_headers, _POLICY.format(framed_by=framed_by)))
    return blueprint


class _Desk:
    """Its views take the variables of the caller's prefix, and leave them alone."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._markers = Markers()
        self._known_lang: Lang | None = None  # once the run has been read

    @property
    def _lang(self) -> Lang:
        return self._known_lang or browsers_language()

    def answer(self, view: View, show_again: View | None, /, **prefix: object) -> ResponseReturnValue:
        """A form that is refused is shown again, with the cause and all that was typed."""
        request.max_content_length = LARGEST_FORM
        sent_token = request.form.get("token", "")  # a slow sender must not hold the run's lock
        with self._sitting.visit() as at_hand:
            visit = Visit(
                at_hand=at_hand,
                marker=self._markers.find(request.args.get("as", "")),
                markers=self._markers,
                form_token=keyed_hash(at_hand.run.header.link_secret, "the desk's forms").hex(),
                trouble=self._sitting.trouble,
            )
            self._known_lang = visit.lang
            if request.method == "POST" and not hmac.compare_digest(sent_token.encode(), visit.form_token.encode()):
                abort(403)
            try:
                return view(visit)
            except UserError as error:
                if show_again is None or at_hand.is_behind_the_log:
                    raise
                return make_response(show_again(visit, error=error.message), 422)

    def preview(self, **prefix: object) -> str:
        content = self._received()
        return render_page("desk/preview.html.j2", self._lang, pieces=preview(content, self._lang))

    def download(self, **prefix: object) -> Response:
        response = Response(self._received(), mimetype="application/octet-stream")
        ending = hand_ins.safe_ending(request.args.get("ending", ""))
        response.headers.set("Content-Disposition", "attachment", filename=request.args["file"][:8] + ending)
        return response

    def stopped(self, error: UserError) -> ResponseReturnValue:
        return render_page("desk/stopped.html.j2", self._lang, message=str(error)), 503

    def refused(self, error: HTTPException) -> ResponseReturnValue:
        return refusal_page(error, self._lang)

    def _received(self) -> bytes:
        with self._sitting.visit() as at_hand:
            self._known_lang = at_hand.run.review_language
            content = at_hand.run.files.get(request.args["file"])
        if content is None:
            abort(404)
        return content


def refusal_page(error: HTTPException, lang: Lang) -> ResponseReturnValue:
    status = error.code or 400
    return render_page("desk/stopped.html.j2", lang, message=_REFUSALS.get(status, _BAD_REQUEST)(lang)), status


def _script(**prefix: object) -> Response:
    return Response(asset("desk/desk.js", "sorting.js"), mimetype="text/javascript")


def _with_headers(policy: str, response: Response) -> Response:
    response.headers.update({"Content-Security-Policy": policy, **_HEADERS})
    return response
