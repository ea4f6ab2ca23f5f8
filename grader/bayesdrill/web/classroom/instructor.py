"""Each run's desk, behind the guard that lets only its instructors in."""

from functools import partial
from pathlib import Path
from threading import Semaphore

from flask import Flask, abort, g, request

from bayesdrill.exports.outgoing import Export
from bayesdrill.rounds.releasing import save
from bayesdrill.rounds.serving.served import ServedRun
from bayesdrill.rounds.sitting import Sitting
from bayesdrill.web.classroom.access import require_an_instructor
from bayesdrill.web.classroom.limits import MOST_AT_THE_DESKS
from bayesdrill.web.desk.blueprint import desk_blueprint


def mount_desks(app: Flask, sittings: dict[ServedRun, Sitting]) -> None:
    places = Semaphore(MOST_AT_THE_DESKS)
    for served, sitting in sittings.items():
        # An LMS shows it in a frame. No other site can, without knowing the address.
        desk = desk_blueprint(sitting, framed_by="*")
        desk.before_request(partial(_let_in, served, places))
        desk.teardown_request(partial(_let_out, places))
        app.register_blueprint(desk, url_prefix=f"/{_desk_of(served)}/<token>", name=_desk_of(served))


def desk_path(served: ServedRun, token: str) -> str:
    """From the server's own address."""
    return f"{_desk_of(served)}/{token}/"


def desk_address(served: ServedRun) -> str:
    """The one that lasts until it is revoked."""
    return served.serving.url + desk_path(served, served.desk_secret("desk"))


def write_for_the_instructor(served: ServedRun) -> Path:
    """In a file, since what a service prints ends up in a log."""
    lines = [f"Your desk: {desk_address(served)}"]
    if registration := served.serving.registration:
        lines.append(f"To register with an LMS: {registration}")
        lines.append(f"This assignment's code: {served.desk_secret('code')}")
    with served.run() as run:
        return save(run, Export(name="instructor.txt", content="\n".join([*lines, ""]).encode()))


def _desk_of(served: ServedRun) -> str:
    return f"desk/{served.secret('run')[:12]}"


def _let_in(served: ServedRun, places: Semaphore) -> None:
    require_an_instructor(served, (request.view_args or {})["token"])
    g.has_a_place = places.acquire(blocking=False) or abort(503)


def _let_out(places: Semaphore, _: BaseException | None) -> None:
    if g.pop("has_a_place", False):
        places.release()
