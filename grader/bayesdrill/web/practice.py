"""The practice pages. The browser shows what the one judge says, and judges nothing itself."""

import secrets
from collections import OrderedDict
from typing import Any, NamedTuple

from flask import Flask, Response, abort, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden, Gone

from bayesdrill.authoring.bank import Entry, built_in
from bayesdrill.authoring.topics import topics
from bayesdrill.authoring.variant import Question
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import LANGUAGES, Lang, Phrase
from bayesdrill.practice.drill import Coach, Drill, pool
from bayesdrill.render import practice
from bayesdrill.render.pages import asset, render_page
from bayesdrill.render.results.feedback import shown_verdict
from bayesdrill.web.loopback import loopback_app, serve_on_loopback

LARGEST_REQUEST = 256 * 1024
DRILLS_KEPT = 200  # for the back button and for several tabs
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_OPEN = Phrase("Practise at {url} (Ctrl+C stops).", "Pratique em {url} (Ctrl+C encerra).")
_IN_AN_EDITOR = Phrase(
    "programs are practised in an editor: leave out --web to get the starter file",
    "programas são praticados em um editor: omita --web para receber o arquivo inicial",
)


def serve(coach: Coach, port: int, *, open_browser: bool) -> None:
    serve_on_loopback(
        create_app(coach),
        port=port,
        threads=1,  # so that requests never meet in a variant's state
        largest_request=LARGEST_REQUEST,
        announcement=lambda url: _OPEN(coach.lang, url=url),
        open_browser=open_browser,
    )


def create_app(coach: Coach) -> Flask:
    if coach.entries[0].exercise.kind == "program":
        raise UserError(_IN_AN_EDITOR(coach.lang))
    app = loopback_app()
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_REQUEST)
    app.before_request(_refuse_other_sites)
    app.after_request(_with_headers)

    pages = _Pages(coach)
    app.get("/")(pages.latest)
    app.get("/drill/<token>")(pages.exercise)
    app.get("/progress")(pages.progress)
    app.get("/practice.js")(_script)
    app.post("/next")(pages.deal)
    app.post("/drill/<token>/translate")(pages.translate)
    app.post("/drill/<token>/<letter>/read")(pages.read)
    app.post("/drill/<token>/<letter>/<any(answer, hint, solution):action>")(pages.act)
    for refusal in (Forbidden, Gone):
        app.register_error_handler(refusal, pages.refused)
    return app


class _Dealt(NamedTuple):
    drill: Drill
    choice: str | None  # what its tab practises; None stands for what the command line chose


class _Pages:
    """The views, and the drills that were used last.

    A tab's topic and language travel in its own requests, so tabs cannot disturb each other. A drill is known by a
    random token, so a tab that outlives the server is never answered from another drill.
    """

    def __init__(self, coach: Coach) -> None:
        self.coach = coach
        self.dealt: OrderedDict[str, _Dealt] = OrderedDict()
        self._keep(_Dealt(coach.deal(), choice=None))

    def latest(self) -> ResponseReturnValue:
        return redirect(f"/drill/{next(reversed(self.dealt))}", 303)

    def exercise(self, token: str) -> str:
        drill, choice = self._find(token)
        return _page("drill.html.j2", drill.variant.lang, drill=drill, token=token, choice=choice)

    def progress(self) -> str:
        lang, token = self._language(), request.args.get("from", "")
        back = f"/drill/{token}" if token in self.dealt else "/"
        return _page("progress.html.j2", lang, rows=practice.topic_rows(self.coach.progress, lang), back=back)

    def deal(self) -> ResponseReturnValue:
        """A new drill of the form's `choice`: `like` one exercise of it, or else not the one that it comes `after`."""
        choice = request.form.get("choice")
        entries = self.coach.entries if choice is None else _chosen(choice)
        by_id = {entry.id: entry for entry in entries}
        coach = Coach(entries, self._language(), self.coach.progress, last=by_id.get(request.form.get("after", "")))
        return self._keep(_Dealt(coach.deal(by_id.get(request.form.get("like", ""))), choice))

    def translate(self, token: str) -> ResponseReturnValue:
        """The same problem in another language. The form has what stands in each part's box, by its letter."""
        drill, choice = self._find(token)
        return self._keep(_Dealt(drill.translated(self._language(), request.form), choice))

    def read(self, token: str, letter: str) -> dict[str, str]:
        """How the text so far would be read."""
        drill, asked = self._part(token, letter)
        return {"read_as": asked.kind.read(request.form.get("text", ""), drill.variant.lang).read_as}

    def act(self, token: str, letter: str, action: str) -> dict[str, Any]:
        """Gives what now stands under every part, since one answer can change the verdict on later ones."""
        drill, asked = self._part(token, letter)
        if action == "answer":
            drill.answer(asked, request.form.get("text", ""))
        elif action == "hint":
            drill.hint(asked)
        else:
            drill.reveal(asked)
        variant = drill.variant
        replies = {
            each.letter: _page("part.html.j2", variant.lang, drill=drill, asked=each) for each in variant.questions
        }
        return {"replies": replies, "solved": drill.states[letter].solved}

    def refused(self, refusal: Forbidden | Gone) -> ResponseReturnValue:
        return _page("refused.html.j2", self._language(), expired=isinstance(refusal, Gone)), refusal.code or 400

    def _language(self) -> Lang:
        return next((lang for lang in LANGUAGES if lang == request.values.get("lang")), self.coach.lang)

    def _keep(self, dealt: _Dealt) -> ResponseReturnValue:
        token = secrets.token_hex(8)
        self.dealt[token] = dealt
        if len(self.dealt) > DRILLS_KEPT:
            self.dealt.popitem(last=False)
        return redirect(f"/drill/{token}", 303)

    def _find(self, token: str) -> _Dealt:
        if token not in self.dealt:
            raise Gone
        self.dealt.move_to_end(token)
        return self.dealt[token]

    def _part(self, token: str, letter: str) -> tuple[Drill, Question]:
        drill = self._find(token).drill
        by_letter = {asked.letter: asked for asked in drill.variant.questions}
        if letter not in by_letter:
            abort(404)
        return drill, by_letter[letter]


def _chosen(choice: str) -> list[Entry]:
    # Only names of the bank: a path would let a request choose code to run.
    if choice not in ("", *topics(), *built_in()):
        abort(400)
    entries = pool(choice)
    if entries[0].topic == "programs":
        abort(400)
    return entries


def _page(template: str, lang: Lang, **context: Any) -> str:
    return render_page(f"practice/{template}", lang, practice=practice, shown_verdict=shown_verdict, **context)


def _script() -> Response:
    return Response(asset("reading.js", "answers.js", "practice/practice.js"), mimetype="text/javascript")


def _refuse_other_sites() -> None:
    """Another site may link to a page, which changes nothing. It may not post, fetch or embed."""
    if request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document":
        return
    from_this_site = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    from_this_origin = request.origin in (None, request.host_url.rstrip("/"))
    if not (from_this_site and from_this_origin):
        raise Forbidden


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
