"""The practice pages. The browser shows what the one judge says, and judges nothing itself."""

from typing import Any

from flask import Flask, Response, abort, redirect, request, send_from_directory
from flask.typing import ResponseReturnValue

from bayesdrill.authoring.bank import Entry, built_in
from bayesdrill.authoring.topics import topics
from bayesdrill.authoring.variant import Question
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.folders import TEMPLATES
from bayesdrill.basics.language import LANGUAGES
from bayesdrill.practice.drill import Coach, Drill, pool
from bayesdrill.render import practice
from bayesdrill.render.pages import render_page
from bayesdrill.render.results.feedback import shown_verdict

LARGEST_REQUEST = 256 * 1024
_DRILLS_KEPT = 50  # for the back button and for several tabs
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(coach: Coach) -> Flask:
    if coach.entries[0].exercise.kind == "program":
        raise UserError("programs are practised in an editor: leave out --web to get the starter file")
    app = Flask(__name__, static_folder=None)
    # The names guard against a stranger's domain that is made to point at this machine.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=LARGEST_REQUEST)
    app.before_request(_refuse_other_sites)
    app.after_request(_with_headers)

    pages = _Pages(coach)
    app.get("/")(pages.exercise)
    app.get("/drill/<int:number>")(pages.exercise)
    app.get("/progress")(pages.progress)
    app.get("/practice.js")(_script)
    app.post("/next")(pages.deal)
    app.post("/drill/<int:number>/<letter>/read")(pages.read)
    app.post("/drill/<int:number>/<letter>/<any(answer, hint, solution):action>")(pages.act)
    return app


class _Pages:
    """The views, and the latest drills by their numbers."""

    def __init__(self, coach: Coach) -> None:
        self.coach = coach
        self.drills = {1: coach.deal()}

    @property
    def latest(self) -> int:
        return max(self.drills)

    def exercise(self, number: int = 0) -> ResponseReturnValue:
        if number not in self.drills:
            return redirect(f"/drill/{self.latest}", 303)
        return _page("drill.html.j2", self.drills[number], number=number)

    def progress(self) -> str:
        rows = practice.topic_rows(self.coach.progress, self.coach.lang)
        return _page("progress.html.j2", self.drills[self.latest], rows=rows)

    def deal(self) -> ResponseReturnValue:
        """A new drill. The form may choose what to practise, the language, or a drill to repeat with new numbers."""
        if "choice" in request.form:
            self.coach.entries = _chosen(request.form["choice"])
        for lang in LANGUAGES:
            if request.form.get("lang") == lang:
                self.coach.lang = lang
        like = self.drills.get(request.form.get("like", default=0, type=int))
        self.drills[self.latest + 1] = self.coach.deal(like.variant.entry if like else None)
        if len(self.drills) > _DRILLS_KEPT:
            del self.drills[min(self.drills)]
        return redirect(f"/drill/{self.latest}", 303)

    def read(self, number: int, letter: str) -> dict[str, str]:
        """How the text so far would be read."""
        drill, asked = self._part(number, letter)
        reading = asked.kind.read(request.form.get("text", ""), drill.variant.lang)
        return {"read_as": reading.read_as, "message": reading.message}

    def act(self, number: int, letter: str, action: str) -> dict[str, Any]:
        drill, asked = self._part(number, letter)
        if action == "answer":
            drill.answer(asked, request.form.get("text", ""))
        elif action == "hint":
            drill.hint(asked)
        else:
            drill.reveal(asked)
        return {"html": _page("part.html.j2", drill, asked=asked), "solved": drill.states[letter].solved}

    def _part(self, number: int, letter: str) -> tuple[Drill, Question]:
        drill = self.drills.get(number)
        if drill is None or letter not in drill.states:
            abort(404)
        by_letter = {asked.letter: asked for asked in drill.variant.questions}
        return drill, by_letter[letter]


def _chosen(choice: str) -> list[Entry]:
    # Only names of the bank: a path would let a request choose code to run.
    if choice not in ("", *topics(), *built_in()):
        abort(400)
    entries = pool(choice)
    if entries[0].topic == "programs":
        abort(400)
    return entries


def _page(template: str, drill: Drill, **context: Any) -> str:
    helpers = {"practice": practice, "shown_verdict": shown_verdict}
    return render_page(f"practice/{template}", drill.variant.lang, drill=drill, **helpers, **context)


def _script() -> Response:
    return send_from_directory(TEMPLATES / "practice", "practice.js", mimetype="text/javascript")


def _refuse_other_sites() -> None:
    from_this_site = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    from_this_origin = request.origin in (None, request.host_url.rstrip("/"))
    if not (from_this_site and from_this_origin):
        abort(403)


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
