"""True/false quads: four statements on a theme, with all 16 patterns equally likely."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, Self

import msgspec

from bayesdrill.answers import Quad
from bayesdrill.authoring.drawing import Redraw
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.fairness import redrawing
from bayesdrill.authoring.givens import Givens
from bayesdrill.authoring.steps import part, shown
from bayesdrill.authoring.texts.scope import Scope
from bayesdrill.authoring.texts.templating import INLINE, markdown_environment
from bayesdrill.basics.language import Lang
from bayesdrill.basics.settings import TomlFile

QUAD_SIZE = 4
_SAME_BUT_FOR_A_TYPO = 0.9

# One string, or one for each language.
Text = str | dict[Lang, str]


def in_language(text: Text, lang: Lang) -> str:
    return text if isinstance(text, str) else text.get(lang) or next(iter(text.values()), "")


class Claim(Givens):
    """The numbers of a statement whose truth is computed."""

    def holds(self) -> bool:
        """Whether the statement's `true` wording is right for these numbers. If not, its `false` wording is."""
        raise NotImplementedError


class Statement(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    true: Text | None = None
    false: Text | None = None
    why: Text = ""
    id: str = ""  # lets issued sheets find the statement after it was reworded
    claim: str | None = None  # the Claim class that draws and decides its numbers
    group: str | None = None  # statements that would give each other away never share a quad

    def wording(self, affirms: bool) -> Text:
        return (self.true if affirms else self.false) or ""


class _ThemeFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: Text
    statement: list[Statement]
    kind: str = "quad"


class Theme:
    """A pool of statements, read from a TOML file."""

    def __init__(self, path: Path, claims: Mapping[str, Any] | None = None) -> None:
        file = TomlFile(path)
        content = file.convert(_ThemeFile)
        self.title = content.title
        self.statements: dict[str, Statement] = {}
        self.claims: dict[str, type[Claim]] = {}
        for index, statement in enumerate(content.statement):
            name = statement.id or str(index + 1)
            if name in self.statements:
                raise file.error(f"two statements have the id {name!r}", "statement", index, "id")
            if not (statement.true or statement.false):
                raise file.error("a statement needs a `true` wording, a `false` one, or both", "statement", index)
            if statement.claim:
                if statement.claim not in (claims or {}):
                    raise file.error(f"no Claim class is called {statement.claim}", "statement", index, "claim")
                self.claims[name] = (claims or {})[statement.claim]
            self.statements[name] = statement
        for wording in ("true", "false"):
            if len({s.group or name for name, s in self.statements.items() if getattr(s, wording)}) < QUAD_SIZE:
                raise file.error(f"at least four statements need a `{wording}` wording, or the key could be guessed")

    def draw_item(self, rng: Random, name: str, truth: bool) -> "Item":
        """The statement, worded so that it has this truth."""
        if name not in self.claims:
            return Item(name, truth, {}, self.statements[name].wording(truth))

        def fair_claim() -> Claim:
            claim = self.claims[name].draw(rng)
            claim.check()
            return claim

        claim = redrawing(fair_claim)
        return Item(name, bool(claim.holds()) == truth, claim.dump())

    def is_true(self, item: "Item") -> bool:
        name, affirms = self._today(item)
        claim = self.claims.get(name)
        return affirms == (claim is None or bool(claim.load(item.numbers).holds()))

    def wording(self, item: "Item", lang: Lang) -> str:
        text = item.text or self.statements[item.statement].wording(item.affirms)
        return self._render(text, item, lang, revealed=False)

    def why(self, item: "Item", lang: Lang) -> str:
        return self._render(self.statements[self._today(item)[0]].why, item, lang, revealed=True)

    def _today(self, item: "Item") -> tuple[str, bool]:
        """Where an issued wording stands now: the file may have been reordered, corrected or had its key mended."""
        known = self.statements.get(item.statement)
        if known and (not item.text or known.wording(item.affirms) == item.text):
            return item.statement, item.affirms
        places = {
            str(statement.wording(affirms)): (name, affirms)
            for name, statement in self.statements.items()
            for affirms in (True, False)
        }
        if str(item.text) in places:
            return places[str(item.text)]
        if known and known.id:
            return item.statement, item.affirms
        if not (corrected := get_close_matches(str(item.text), places, n=1, cutoff=_SAME_BUT_FOR_A_TYPO)):
            shown = in_language(item.text, "en") or item.statement
            raise ValueError(f"the issued sheets show the statement {shown!r}, which is gone: restore it")
        return places[corrected[0]]

    def _render(self, text: Text, item: "Item", lang: Lang, *, revealed: bool) -> str:
        source = in_language(text, lang).strip()
        if item.text:
            return source
        claim = self.claims[item.statement].load(item.numbers)
        template = markdown_environment(lang).get_template(INLINE + source)
        return str(Scope(template, claim, revealed=revealed).run())


class Item(msgspec.Struct, frozen=True):
    """A statement as it stands on one sheet."""

    statement: str
    affirms: bool  # whether it has its `true` wording
    numbers: dict[str, Any]
    text: Text = ""  # as issued, unless it is computed


class QuadExercise(Exercise):
    kind = "quad"
    minutes = 6

    theme: str
    items: tuple[Item, ...]

    @classmethod
    def theme_named(cls, name: str) -> Theme:
        raise NotImplementedError

    @classmethod
    def draw(cls, rng: Random, *, theme: Any = "") -> Self:
        pool = cls.theme_named(theme)
        # The pattern is drawn first and apart from the statements, so nothing on the sheet hints at it.
        pattern = [rng.random() < 0.5 for _ in range(QUAD_SIZE)]
        unused = dict(pool.statements)
        items = []
        for truth in pattern:
            fitting = [name for name, statement in unused.items() if statement.wording(truth)]
            if not fitting:
                raise Redraw("the theme has too few statements")
            chosen = rng.choice(fitting)
            group = unused.pop(chosen).group
            unused = {name: other for name, other in unused.items() if group is None or other.group != group}
            items.append(pool.draw_item(rng, chosen, truth))
        return cls(theme=theme, items=tuple(items))

    @cached_property
    def pool(self) -> Theme:
        return self.theme_named(self.theme)

    @shown
    def heading(self) -> Any:
        return lambda lang: in_language(self.pool.title, lang)

    @shown
    def wordings(self) -> Any:
        return lambda lang: [self.pool.wording(item, lang) for item in self.items]

    @part(Quad)
    def pattern(self) -> str:
        return "".join("T" if self.pool.is_true(item) else "F" for item in self.items)
