"""True/false quads: four statements on a theme, with all 16 patterns equally likely."""

from collections import Counter
from collections.abc import Hashable, Mapping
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
    as_written: bool = False


class Theme:
    """A pool of statements, read from a TOML file."""

    def __init__(self, path: Path, claims: Mapping[str, Any] | None = None) -> None:
        file = TomlFile(path)
        content = file.convert(_ThemeFile)
        self.title = content.title
        self.as_written = content.as_written
        self.statements: dict[str, Statement] = {}
        self.claims: dict[str, type[Claim]] = {}
        for index, statement in enumerate(content.statement):
            self._add(statement, index, claims or {}, file)
        if self.as_written:
            self._require_one_block(file)
        else:
            self._require_every_pattern(file)

    def draw_items(self, rng: Random, theme: str, printed: Counter[Hashable]) -> tuple[IssuedStatement, ...]:
        """Four statements, of those that the sheet has `printed` least."""
        if self.as_written:
            return tuple(self.draw_item(rng, name, bool(it.true)) for name, it in self.statements.items())
        # The pattern is drawn first and apart from the statements, so nothing on the sheet hints at it.
        pattern = [rng.random() < 0.5 for _ in range(QUAD_SIZE)]
        unused = dict(self.statements)
        shown = {  # how often each statement has been, and how often in each of its wordings
            (name, truth): (printed.get((theme, name), 0), printed.get((theme, name, truth), 0))
            for name, statement in self.statements.items()
            for truth in (True, False)
            if statement.wording(truth)
        }
        items = []
        for wanted in pattern:
            # The pattern gives way only where keeping to it would repeat a statement.
            costs = {
                (name, truth): (*times, truth != wanted) for (name, truth), times in shown.items() if name in unused
            }
            if all(truth != wanted for _, truth in costs):
                raise Redraw("the theme has too few statements")
            least = min(costs.values())
            chosen, truth = rng.choice([worded for worded, cost in costs.items() if cost == least])
            group = unused.pop(chosen).group
            if group is not None:
                unused = {name: other for name, other in unused.items() if other.group != group}
            items.append(self.draw_item(rng, chosen, truth))
        return tuple(items)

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

    def _require_one_block(self, file: TomlFile) -> None:
        if len(self.statements) != QUAD_SIZE:
            message = f"as_written needs exactly four statements, and this file has {len(self.statements)}"
            raise file.error(f"{message}. Give each block a file of its own.", "as_written")
        for index, statement in enumerate(self.statements.values()):
            if statement.true and statement.false:
                raise file.error("with as_written, a statement has one wording: `true` or `false`", "statement", index)

    def _require_every_pattern(self, file: TomlFile) -> None:
        for affirms, wording in ((True, "true"), (False, "false")):
            if self._independent_statements(affirms) < QUAD_SIZE:
                raise file.error(
                    f"at least four statements need a `{wording}` wording, or the key could be guessed. "
                    "To set four statements just as they stand, write as_written = true above them."
                )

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
        return cls(theme=theme, items=cls.theme_named(theme).draw_items(rng, theme, Counter()))

    def unrepeatable(self) -> list[Hashable]:
        """The theme, its four statements, and the wording that each has here."""
        statements = [(self.theme, item.statement) for item in self.items]
        wordings = [(*statement, truth == "T") for statement, truth in zip(statements, self.pattern, strict=True)]
        return [self.theme, *statements, *wordings]

    def facts(self) -> list[Hashable]:
        """What its solution tells: one for each statement, in either wording, and for those that it gives away."""
        facts: list[Hashable] = []
        for item in self.items:
            statement = self.pool.statements.get(item.statement)
            group = statement.group if statement else None
            facts.append((self.theme, group or item.statement, repr(item.numbers)))
        return facts

    def avoiding(self, printed: Counter[Hashable], rng: Random) -> Self:
        return self.pinned({"items": self.pool.draw_items(rng, self.theme, printed)})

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
