"""A variant as an LMS shows it."""

import re
from fractions import Fraction
from functools import lru_cache
from hashlib import sha256
from html import escape
from random import Random
from typing import Any

from bayesdrill.authoring.variant import Question
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.sheet import Problem
from bayesdrill.exports.quizzes import instructions
from bayesdrill.exports.quizzes.boxes import Recast, Recaster
from bayesdrill.exports.quizzes.model import EssayBox, Item, Part, Target
from bayesdrill.figures.embeds import Figure
from bayesdrill.render.markup import to_tex_html, to_text

_CACHED_TEXTS = 2048  # most questions and notes are the same in every variant
_WIDTH = re.compile(r'<svg[^>]*?( width="[0-9]+")')


class ItemMaker:
    """Makes one item, and gathers its figures and remarks on the way."""

    def __init__(self, problem: Problem, assignment: Assignment, target: Target, rng: Random) -> None:
        self.problem = problem
        self.variant = problem.variant
        self.assignment = assignment
        self.lang = assignment.language
        self.target = target
        self.recaster = Recaster(target, assignment.rules.tolerance, self.lang, rng, self._explain)
        self.figures: dict[str, Figure] = {}
        self.mistakes: dict[str, Any] = {}  # what each gives in the part at hand
        self.explained: dict[str, str] = {}  # those of them that a box has needed
        self.remarks: list[str] = []

    def item(self) -> Item:
        """Raises `Redraw` if the LMS would accept one of the variant's mistakes."""
        variant = self.variant
        parts = tuple(map(self._part, variant.questions))
        kinds = frozenset(asked.kind.entry_kind for asked in variant.questions)
        note = instructions.typing_note(kinds, self.recaster.tolerance, self.target, self.lang)
        title = variant.title()
        statement = self._html(f"#### {title}", variant.statement(), note and f"> {note}")
        return Item(
            title=to_text(title),
            statement=statement,
            parts=parts,
            points=sum((part.points for part in parts), Fraction(0)),
            figures=self.figures,
            remarks=tuple(self.remarks),
        )

    def _part(self, asked: Question) -> Part:
        variant, points = self.variant, self.problem.points[asked.letter]
        boxes, instruction = self._recast(asked) if points else Recast()
        if points and not boxes:
            lost = f"is left unmarked, with its points: {self.target.name} cannot mark this {asked.kind.name}"
            self.remarks.append(f"Part {self.problem.label(asked)} of {variant.entry.id} {lost}.")
        given = variant.hints(asked) if self.assignment.hints else []
        hints = [f"{instructions.HINT(self.lang)} {hint}" for hint in given]
        ask = self._html(variant.ask(asked), instruction if boxes else instructions.UNMARKED(self.lang), *hints)
        solution = self._html(variant.solution(asked))
        if len(variant.questions) > 1:
            ask, solution = _lettered(asked.letter, ask), solution and _lettered(asked.letter, solution)
        return Part(
            letter=asked.letter, ask=ask, boxes=boxes, points=points if boxes else Fraction(0), solution=solution
        )

    def _recast(self, asked: Question) -> Recast:
        if any(premise.kind.has_many_answers for premise in self.variant.premises(asked)):
            return Recast()  # its key depends on what the student answers before
        if asked.kind.marked_by != "person":
            self.mistakes, self.explained = self.variant.mistakes(asked), {}
            return self.recaster.recast(asked.kind, asked.key, self.mistakes)
        if len(self.variant.questions) > 1 and not self.target.mixes_essays:
            return Recast()
        rubric = self.variant.rubric(asked)
        return Recast((EssayBox(rubric and self._html(instructions.RUBRIC(self.lang), rubric)),))

    def _explain(self, mistake: str) -> str:
        if mistake not in self.explained:
            title, why = self.variant.mistake_title(mistake), self.variant.explain(mistake, self.mistakes[mistake])
            if self.target.rich_feedback:
                self.explained[mistake] = self._html(f"**{title}**", why)
            else:
                self.explained[mistake] = f"<p><b>{_plain_html(title)}</b><br>{_plain_html(why)}</p>"
        return self.explained[mistake]

    def _html(self, *markdown: str) -> str:
        pieces = []
        for text in filter(None, markdown):
            html, figures = _with_images(text, self.target.images)
            pieces.append(html)
            self.figures |= figures
        return "\n".join(pieces)


@lru_cache(_CACHED_TEXTS)
def _with_images(markdown: str, address: str) -> tuple[str, dict[str, Figure]]:
    """HTML, and the figures that it refers to as files."""
    figures = {}

    def image(figure: Figure) -> str:
        name = f"{sha256(figure.svg.encode()).hexdigest()[:20]}.png"
        figures[name] = figure
        width = _WIDTH.match(figure.svg)
        size = width[1] if width else ""
        return f'<p><img src="{address}{name}" alt="{escape(figure.alt)}"{size} style="max-width:100%"></p>'

    return to_tex_html(markdown, image), figures


@lru_cache(_CACHED_TEXTS)
def _plain_html(markdown: str) -> str:
    return escape(to_text(markdown), quote=False).replace("\n", "<br>")


def _lettered(letter: str, html: str) -> str:
    mark = f"<p>(<b>{letter}</b>) "  # Moodle would turn a plain "(h)" into an emoticon
    return mark + html.removeprefix("<p>") if html.startswith("<p>") else f"{mark}</p>{html}"
