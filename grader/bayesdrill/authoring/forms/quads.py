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
    """The text in this language, or else in the one that was written."""
    if isinstance(text, str):
        return text
    return text.get(lang) or next(iter(text.values()), "")


class Claim(Givens):
    """The numbers of a statement whose truth is computed."""

    def holds(self) -> bool:
        """Whether the statement's `true` wording is right for these numbers. If not, its `false` wording is."""
        raise NotImplementedError


class Statement(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A statement as its theme's file has it: worded to be true, to be false, or both."""

    true: Text | None = None
    false: Text | None = None
    why: Text = ""
    id: str = ""  # lets issued sheets find the statement after it was reworded
    claim: str | None = None  # the Claim class that draws and decides its numbers
    group: str | None = None  # statements that would give each other away never share a quad

    def wording(self, affirms: bool) -> Text:
        return (self.true if affirms else self.false) or ""


class IssuedStatement(msgspec.Struct, frozen=True):
    """A statement as it stands on one sheet."""

    statement: str
    affirms: bool  # whether it has its `true` wording
    numbers: dict[str, Any]
    text: Text = ""  # as issued, unless it is computed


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
            self._add(statement, index, claims or {}, file)
        for affirms, wording in ((True, "true"), (False, "false")):
            if self._independent_statements(affirms) < QUAD_SIZE:
                raise file.error(f"at least four statements need a `{wording}` wording, or the key could be guessed")

    def draw_item(self, rng: Random, name: str, truth: bool) -> IssuedStatement:
        """The statement, worded so that it has this truth."""
        if name not in self.claims:
            return IssuedStatement(statement=name, affirms=truth, numbers={}, text=self.statements[name].wording(truth))

        def fair_claim() -> Claim:
            claim = self.claims[name].draw(rng)
            claim.check()
            return claim

        claim = redrawing(fair_claim)
        return IssuedStatement(statement=name, affirms=bool(claim.holds()) == truth, numbers=claim.dump())

    def is_true(self, item: IssuedStatement) -> bool:
        name, affirms = self._today(item)
        if name not in self.claims:
            return affirms
        return affirms == bool(self.claims[name].load(item.numbers).holds())

    def wording(self, item: IssuedStatement, lang: Lang) -> str:
        text = item.text or self.statements[item.statement].wording(item.affirms)
        return self._render(text, item, lang, revealed=False)

    def why(self, item: IssuedStatement, lang: Lang) -> str:
        name, _ = self._today(item)
        return self._render(self.statements[name].why, item, lang, revealed=True)

    def _add(self, statement: Statement, index: int, claims: Mapping[str, Any], file: TomlFile) -> None:
        name = statement.id or str(index + 1)
        if name in self.statements:
            raise file.error(f"two statements have the id {name!r}", "statement", index, "id")
        if not (statement.true or statement.false):
            raise file.error("a statement needs a `true` wording, a `false` one, or both", "statement", index)
        if statement.claim:
            if statement.claim not in claims:
                raise file.error(f"no Claim class is called {statement.claim}", "statement", index, "claim")
            self.claims[name] = claims[statement.claim]
        self.statements[name] = statement

    def _independent_statements(self, affirms: bool) -> int:
        """How many statements with this wording can stand in one quad."""
        worded = {name: statement for name, statement in self.statements.items() if statement.wording(affirms)}
        return len({statement.group or name for name, statement in worded.items()})

    def _today(self, item: IssuedStatement) -> tuple[str, bool]:
        """The statement that has an issued wording now, and whether as its `true` one.

        Since then the file may have been reordered, corrected or had its key mended.
        """
        as_issued = (item.statement, item.affirms)
        known = self.statements.get(item.statement)
        if known and (not item.text or known.wording(item.affirms) == item.text):
            return as_issued
        places = self._places_by_wording()
        if str(item.text) in places:
            return places[str(item.text)]
        if known and known.id:
            return as_issued
        corrected = get_close_matches(str(item.text), places, n=1, cutoff=_SAME_BUT_FOR_A_TYPO)
        if not corrected:
            issued = in_language(item.text, "en") or item.statement
            raise ValueError(f"the issued sheets show the statement {issued!r}, which is gone: restore it")
        return places[corrected[0]]

    def _places_by_wording(self) -> dict[str, tuple[str, bool]]:
        places = {}
        for name, statement in self.statements.items():
            for affirms in (True, False):
                places[str(statement.wording(affirms))] = (name, affirms)
        return places

    def _render(self, text: Text, item: IssuedStatement, lang: Lang, *, revealed: bool) -> str:
        """Only the texts of a computed statement are templates."""
        source = in_language(text, lang).strip()
        if item.text:
            return source
        claim = self.claims[item.statement].load(item.numbers)
        template = markdown_environment(lang).get_template(INLINE + source)
        return str(Scope(template, claim, revealed=revealed).run())


class QuadExercise(Exercise):
    """Four statements from one theme, each to be marked true or false."""

    kind = "quad"
    minutes = 6

    theme: str
    items: tuple[IssuedStatement, ...]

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
            if group is not None:
                unused = {name: other for name, other in unused.items() if other.group != group}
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
