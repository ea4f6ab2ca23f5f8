"""The walk over a document, which all outputs share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, ClassVar

from bayesdrill.figures.embeds import FENCE_NAME, Figure, Table
from bayesdrill.render.markup import source
from bayesdrill.render.markup.shapes import cached_by_shape
from bayesdrill.render.markup.tex.parser import parse
from bayesdrill.render.markup.tex.tree import Row

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_PLAIN_WORDS = re.compile(r"[^\W_]+(?:[ ,./-][^\W_]+)*")
# Most paragraphs hold no sign that Markdown would act on, but for a bold opening. Parsing one costs twenty fills.
_LETTER, _NO_SIGNS = r"(?:[^\W\d_]|[\ue000-\uf8ff“])", r"[^\x00-\x1f\\`*_\[\]<>|&]*(?<!\s)"
_PLAIN_PARAGRAPH = re.compile(
    rf"(?:\*\*(?P<lead>[^\W_]{_NO_SIGNS})\*\*(?= |$)|(?={_LETTER}))(?P<rest>{_NO_SIGNS}(?:\n{_LETTER}{_NO_SIGNS})*)"
)
_CACHED_PHRASES = 8192


class Writer(ABC):
    """Converts Markdown to one output. A subclass says how each element is written."""

    # What goes around the content of each simple element, by the Markdown parser's name for it.
    forms: ClassVar[dict[str, str]]
    between_blocks = "\n"

    def __init__(self, *, cached: bool = True) -> None:
        """Without `cached` it takes no short cuts, which lets tests show that those change nothing."""
        self._skips_parser = cached

        def by_shape(convert: Callable[[str], str]) -> Callable[[str], str]:
            return cached_by_shape(convert) if cached else convert

        self._formulas = {display: by_shape(partial(self._formula, display)) for display in (False, True)}
        self._block = by_shape(partial(self._with_formulas, by_shape(self._prose)))
        self.inline = by_shape(partial(self._with_formulas, by_shape(self._phrase)))
        if cached:
            self.inline = lru_cache(_CACHED_PHRASES)(self.inline)

    def document(self, markdown: str, figure: Callable[[Figure], str] | None = None) -> str:
        pieces = []
        for block in source.blocks(markdown):
            if isinstance(block, Figure) and figure:
                pieces.append(figure(block))
            elif not isinstance(block, str):
                pieces.append(self._embed(block))
            elif f"```{FENCE_NAME}" in block:
                # An embed inside a list or a quotation holds JSON, whose digits may not be replaced.
                pieces.append(self._with_formulas(self._prose, block))
            else:
                pieces.append(self._block(block))
        return self.between_blocks.join(filter(None, pieces))

    @abstractmethod
    def text(self, text: str) -> str: ...

    @abstractmethod
    def formula(self, row: Row, display: bool) -> str: ...

    @abstractmethod
    def table(self, table: Table, alignments: Sequence[str]) -> str:
        """The cells and caption are converted already. Alignments are left, center, right or empty, if given."""

    @abstractmethod
    def figure(self, figure: Figure) -> str: ...

    @abstractmethod
    def link(self, address: str, label: str) -> str: ...

    @abstractmethod
    def listing(self, items: list[str], start: int | None) -> str:
        """A numbered list, or one with bullets when `start` is None."""

    def code(self, code: str, kind: str) -> str:
        return self.forms[kind].format(self.text(code))

    def _formula(self, display: bool, tex: str) -> str:
        return self.formula(parse(tex), display)

    def _with_formulas(self, convert: Callable[[str], str], markdown: str) -> str:
        prose, formulas = source.lift_formulas(markdown)
        written = {
            source.FIRST_PLACEHOLDER + place: self._formulas[display](tex)
            for place, (tex, display) in enumerate(formulas)
        }
        return source.PLACEHOLDER.sub(lambda match: written.get(ord(match[0]), "\ufffd"), convert(prose))

    def _prose(self, markdown: str) -> str:
        plain = _PLAIN_PARAGRAPH.fullmatch(markdown) if self._skips_parser else None
        if plain:
            lead = self.forms["strong"].format(self.text(plain["lead"])) if plain["lead"] else ""
            rest = self.forms["softbreak"].join(map(self.text, plain["rest"].split("\n")))
            return self.forms["paragraph"].format(lead + rest)
        from markdown_it.tree import SyntaxTreeNode

        return self._blocks(SyntaxTreeNode(source.parser().parse(markdown)))

    def _phrase(self, markdown: str) -> str:
        if _PLAIN_WORDS.fullmatch(markdown):
            return self.text(markdown)
        from markdown_it.tree import SyntaxTreeNode

        return self._content(SyntaxTreeNode(source.parser().parseInline(markdown.strip())))

    def _embed(self, embed: Table | Figure) -> str:
        if isinstance(embed, Figure):
            return self.figure(embed)
        header, *rows = (tuple(map(self.inline, row)) for row in (embed.header, *embed.rows))
        return self.table(Table(header, tuple(rows), embed.row_headers, self.inline(embed.caption)), ())

    def _blocks(self, parent: "SyntaxTreeNode") -> str:
        return self.between_blocks.join(map(self._node, parent.children))

    def _content(self, parent: "SyntaxTreeNode") -> str:
        return "".join(map(self._node, parent.children))

    def _node(self, node: "SyntaxTreeNode") -> str:
        match node.type:
            case "text":
                return self.text(node.content)
            case "inline":
                return self._content(node)
            case "paragraph" if node.hidden:
                return self._content(node)
            case "fence" if node.info == FENCE_NAME:
                return self._embed(source.read_embed(node.content))
            case "fence" | "code_inline":
                return self.code(node.content.removesuffix("\n"), node.type)
            case "link":
                return self._link(node)
            case "bullet_list" | "ordered_list":
                return self._list(node)
            case "table":
                return self._table(node)
            case "blockquote":
                return self.forms[node.type].format(self._blocks(node))
        return self.forms[node.type].format(self._content(node), level=node.tag[1:])

    def _link(self, node: "SyntaxTreeNode") -> str:
        address, label = str(node.attrs["href"]), self._content(node)
        return self.link(address, label) if address.startswith(("https://", "http://", "mailto:")) else label

    def _list(self, node: "SyntaxTreeNode") -> str:
        start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
        return self.listing([self._blocks(item) for item in node.children], start)

    def _table(self, node: "SyntaxTreeNode") -> str:
        lines = [line.children for section in node.children for line in section.children]
        header, *rows = (tuple(map(self._content, line)) for line in lines)
        alignments = [str(cell.attrs.get("style", "")).removeprefix("text-align:") for cell in lines[0]]
        return self.table(Table(header, tuple(rows)), alignments)
