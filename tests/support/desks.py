"""The desk, driven by its pages and forms as a browser without scripts would."""

import io
from contextlib import contextmanager
from html import unescape
from html.parser import HTMLParser
from threading import Thread
from urllib.parse import urljoin

from PIL import Image, ImageDraw
from werkzeug.serving import make_server

from bayesdrill.rounds.sitting import Sitting
from bayesdrill.web.desk.server import create_app
from rounds import Round

ESSAY = """kind = "open"
title = "Why smooth?"
[[question]]
text = "Why smooth?"
rubric = '''
- 50%: one zero wipes out the product.
- 30%: pseudo-counts keep estimates positive.
- 20%: too many drown the data.
'''
answer = "One zero wipes out the product."
"""


def essay_round(folder, essays, settings="", others=()):
    """`essays` are by student. One with None hands in nothing."""
    (folder / "why.toml").write_text(ESSAY, encoding="utf-8")
    round_ = Round(folder, ['path = "why.toml"', *others], settings, students=list(essays))
    for student, text in essays.items():
        if text is not None:
            round_.hand_in(student, {"1a": text})
    round_.grade()
    return round_


def picture(text, kind="JPEG"):
    image, file = Image.new("RGB", (600, 800), "ivory"), io.BytesIO()
    ImageDraw.Draw(image).text((40, 40), text, fill="navy", font_size=28)
    image.save(file, kind)
    return file.getvalue()


@contextmanager
def desk_of(round_):
    sitting = Sitting(round_.run, stillness=3600)
    try:
        yield sitting, create_app(sitting, "secret")
    finally:
        sitting.close()


@contextmanager
def served(round_):
    """Gives the desk's address."""
    with desk_of(round_) as (_, app):
        server = make_server("127.0.0.1", 0, app, threaded=True)
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.port}/secret/"
        finally:
            server.shutdown()
            server.server_close()


class _Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.links, self.previews, self._in_a_link = [], [], [], False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        if tag == "form":
            self.forms.append({"action": has["action"], "hidden": {}, "names": set()})
        if tag == "a":
            self.links.append([has["href"], ""])
            self._in_a_link = True
        if "data-preview" in has:
            self.previews.append(has["data-preview"])
        if "name" in has and self.forms:
            self.forms[-1]["names"].add(has["name"])
            if has.get("type") == "hidden":
                self.forms[-1]["hidden"].setdefault(has["name"], []).append(has.get("value") or "")

    def handle_endtag(self, tag):
        self._in_a_link &= tag != "a"

    def handle_data(self, text):
        if self._in_a_link:
            self.links[-1][1] += text


class Tab:
    def __init__(self, app, address="/secret/"):
        self.client, self.address = app.test_client(), address
        self.open(address)

    def open(self, address):
        return self._show(self.client.get(urljoin(self.address, address)))

    def link(self, words):
        return urljoin(self.address, next(address for address, text in self.page.links if words in text))

    def follow(self, *links):
        for words in links:
            self.open(self.link(words))
        return self

    def send(self, place=0, **fields):
        """Send the form that has these fields; of several, the one at this `place`."""
        fitting = [form for form in self.page.forms if form["names"] >= fields.keys()]
        form = [it for it in fitting if it["hidden"].get("do", [fields.get("do")]) == [fields.get("do")]][place]
        return self._post(form, fields)

    def press(self, action):
        return self._post(next(form for form in self.page.forms if form["action"].startswith(f"./{action}?")), {})

    def _post(self, form, fields):
        address = urljoin(self.address, form["action"])
        return self._show(self.client.post(address, data=form["hidden"] | fields))

    def _show(self, reply):
        while reply.location:  # the test client takes no relative address
            reply = self.client.get(urljoin(reply.request.full_path, reply.location))
        self.status, self.html, self.address = reply.status_code, reply.text, reply.request.full_path
        self.text, self.page = unescape(reply.text.partition("<body>")[2]), _Page(reply.text)
        return self
