"""The practice pages. The browser shows what the one judge says, and judges nothing itself."""

from itertools import count
from typing import Any

from flask import Flask, Response, abort, redirect, request, send_from_directory

from bayesdrill.authoring.bank import built_in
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
    numbers = count(1)
    drills = {next(numbers): coach.deal()}

    def found(number: int, letter: str) -> tuple[Drill, Question]:
        drill = drills.get(number) or abort(404)
        return drill, next((asked for asked in drill.variant.questions if asked.letter == letter), None) or abort(404)

    def page(template: str, drill: Drill, **context: Any) -> str:
        helpers = {"practice": practice, "shown_verdict": shown_verdict}
        return render_page(f"practice/{template}", drill.variant.lang, drill=drill, **helpers, **context)

    @app.before_request
    def refuse_other_pages() -> None:
        own = request.host_url.rstrip("/")
        if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") or request.origin not in (
            None,
            own,
        ):
            abort(403)

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/")
    @app.get("/drill/<int:number>")
    def exercise(number: int = 0) -> Any:
        if number not in drills:
            return redirect(f"/drill/{max(drills)}", 303)
        return page("drill.html.j2", drills[number], number=number)

    @app.get("/progress")
    def progress() -> str:
        return page("progress.html.j2", drills[max(drills)], rows=practice.topic_rows(coach.progress, coach.lang))

    @app.get("/practice.js")
    def script() -> Response:
        return send_from_directory(TEMPLATES / "practice", "practice.js", mimetype="text/javascript")

    @app.post("/next")
    def deal() -> Any:
        if (choice := request.form.get("choice")) is not None:
            # Only names of the bank: a path would let a request choose code to run.
            entries = pool(choice) if choice in ("", *topics(), *built_in()) else abort(400)
            coach.entries = entries if entries[0].topic != "programs" else abort(400)
        coach.lang = next((lang for lang in LANGUAGES if lang == request.form.get("lang")), coach.lang)
        again = drills.get(request.form.get("like", 0, int))
        drills[next(numbers)] = coach.deal(again.variant.entry if again else None)
        if len(drills) > _DRILLS_KEPT:
            del drills[min(drills)]
        return redirect(f"/drill/{max(drills)}", 303)

    @app.post("/drill/<int:number>/<letter>/read")
    def read(number: int, letter: str) -> dict[str, str]:
        drill, asked = found(number, letter)
        reading = asked.kind.read(request.form.get("text", ""), drill.variant.lang)
        return {"read_as": reading.read_as, "message": reading.message}

    @app.post("/drill/<int:number>/<letter>/<any(answer, hint, solution):action>")
    def act(number: int, letter: str, action: str) -> dict[str, Any]:
        drill, asked = found(number, letter)
        if action == "answer":
            drill.answer(asked, request.form.get("text", ""))
        elif action == "hint":
            drill.hint(asked)
        else:
            drill.reveal(asked)
        return {"html": page("part.html.j2", drill, asked=asked), "solved": drill.states[letter].solved}

    return app
