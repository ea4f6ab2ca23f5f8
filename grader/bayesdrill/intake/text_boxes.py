"""The lines of an LMS's text box, as the student saw them, from the web page that the LMS makes of it."""

from html.parser import HTMLParser

_BLOCKS = frozenset(["p", "div", "li", "tr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"])
# 8<sup>15</sup> is not 815, and text that is struck out must not pass for an answer.
_OPENINGS = {"sup": "^(", "sub": "_", "td": " ", "s": "~~", "del": "~~", "strike": "~~"}
_CLOSINGS = {"sup": ")", "s": "~~", "del": "~~", "strike": "~~"}


def text_in(page: str, *, titled: bool) -> str:
    """With `titled`, the first heading is the LMS's own."""
    reader = _Reader(titled)
    reader.feed(page.replace("<![", "&lt;!["))  # the parser asserts that it knows each marked section
    reader.close()
    return "".join(reader.pieces).replace("\xa0", " ")


class _Reader(HTMLParser):
    def __init__(self, titled: bool) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.hidden = {"title", "script", "style"}
        if titled:
            self.hidden.add("h1")
        self.hidden_by: str | None = None

    @property
    def at_line_start(self) -> bool:
        return not self.pieces or self.pieces[-1].endswith("\n")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in self.hidden:
            self.hidden_by = tag
        elif tag == "br" or (tag in _BLOCKS and not self.at_line_start):
            self.pieces.append("\n")
        elif tag in _OPENINGS:
            self.pieces.append(_OPENINGS[tag])
        elif tag == "img":
            self.pieces.append(dict(attrs).get("data-equation-content") or "[picture]")

    def handle_endtag(self, tag: str) -> None:
        if tag == self.hidden_by:
            self.hidden_by = None
            if tag == "h1":
                self.hidden.remove(tag)
        elif tag in _BLOCKS and not self.at_line_start:
            self.pieces.append("\n")
        elif tag in _CLOSINGS:
            self.pieces.append(_CLOSINGS[tag])

    def handle_data(self, data: str) -> None:
        if self.hidden_by:
            return
        if self.at_line_start and data.strip():
            data = data.lstrip("\r\n")
        self.pieces.append(data)
