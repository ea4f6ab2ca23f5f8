"""The class server's application: what holds for every request, whichever page answers it."""

import sqlite3
import traceback
from functools import partial
from urllib.parse import urlsplit

from flask import Blueprint, Flask, Response, abort, current_app, g, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from bayesdrill.basics.files import MEGABYTE
from bayesdrill.basics.language import Lang
from bayesdrill.render.pages import render_page
from bayesdrill.rounds.serving.background import Tell
from bayesdrill.rounds.serving.homework import LARGEST_HAND_IN, MOST_FILES, MOST_TYPED, Declined, OverALimit
from bayesdrill.web.classroom.access import Access
from bayesdrill.web.classroom.limits import LARGEST_REQUEST
from bayesdrill.web.classroom.refusals import BY_STATUS, NOT_STORED, Refusal
from bayesdrill.web.classroom.student import student_pages
from bayesdrill.web.languages import browsers_language

_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; connect-src 'self'; "
    "base-uri 'none'"
)
_HEADERS = {"Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
_LARGEST_TEXT = 3 * MEGABYTE  # of a field, or of a form that has no files
_MOST_FIELDS = 3000


def create_app(access: Access, url: str, tell: Tell, *, open_to_other_sites: Blueprint | None = None) -> Flask:
    """`url` is the address by which students know the server."""
    app = Flask(__name__, static_folder=None)
    app.config.update(
        # The names guard against a stranger's domain that is made to point at this machine.
        TRUSTED_HOSTS=["127.0.0.1", "localhost", "[::1]", urlsplit(url).netloc],
        MAX_CONTENT_LENGTH=LARGEST_REQUEST,
        MAX_FORM_MEMORY_SIZE=_LARGEST_TEXT,
        MAX_FORM_PARTS=_MOST_FIELDS,
        PUBLIC_URL=url,
    )
    app.before_request(_bound_text)
    app.after_request(_with_headers)
    app.register_error_handler(Exception, partial(_refused, tell))

    students = student_pages(access)
    app.before_request_funcs[students.name] = [refuse_other_sites]
    app.register_blueprint(students)
    if open_to_other_sites:
        app.register_blueprint(open_to_other_sites)
    return app


def refuse_other_sites() -> None:
    """Another site may link to a page. It may not post to one."""
    if request.method not in ("GET", "HEAD") and not is_from_this_site():
        abort(403)


def is_from_this_site() -> bool:
    public = urlsplit(current_app.config["PUBLIC_URL"])
    own_origins = (None, f"{public.scheme}://{public.netloc}", f"http://{request.host}")
    return request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin") and request.origin in own_origins


def language() -> Lang:
    """The assignment's, where the request has come as far as one."""
    known: Lang | None = g.get("lang")
    return known or browsers_language()


def _bound_text() -> None:
    """Flask bounds the fields of a multipart form. Any other it takes into memory whole."""
    if request.mimetype != "multipart/form-data":
        request.max_content_length = _LARGEST_TEXT


def _with_headers(response: Response) -> Response:
    framing = "" if g.get("may_be_framed") else "; frame-ancestors 'none'"
    response.headers.setdefault("Content-Security-Policy", _POLICY + framing)
    response.headers.update(_HEADERS)
    if response.status_code == 308:  # Flask adds a missing slash, and names the host behind the proxy
        response.location = urlsplit(response.location).path
    return response


def _refused(tell: Tell, error: Exception) -> ResponseReturnValue:
    """Flask's own handler would log the address, which is the secret."""
    refusal = _as_refusal(error)
    if isinstance(error, (sqlite3.Error, OSError)):
        tell(f"a request failed, and its sender was told so: {error}")
    elif refusal.status == 500:
        tell(f"a fault in {request.endpoint}:\n{''.join(traceback.format_exception(error))}")
    headers = {"Retry-After": "60"} if refusal.status == 429 else {}
    if request.accept_mimetypes.best == "application/json":
        return {"refusal": refusal.message}, refusal.status, headers
    g.may_be_framed = True  # it has nothing to press, and an empty frame would explain nothing
    return render_page("classroom/refused.html.j2", refusal.lang, message=refusal.message), refusal.status, headers


def _as_refusal(error: Exception) -> Refusal:
    lang = language()
    match error:
        case Refusal():
            return error
        case Declined():
            return Refusal(413 if isinstance(error, OverALimit) else 400, str(error), lang)
        case sqlite3.Error() | OSError() if request.method == "POST":
            return Refusal(507, NOT_STORED(lang), lang)
        case HTTPException(code=int(code)):
            phrase = BY_STATUS.get(code, BY_STATUS[400])
            message = phrase(lang, files=MOST_FILES, megabytes=LARGEST_HAND_IN // MEGABYTE, typed=MOST_TYPED)
            return Refusal(code, message, lang)
    return Refusal(500, BY_STATUS[500](lang), lang)
