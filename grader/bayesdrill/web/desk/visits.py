"""One request to the desk, with all that its views share."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from flask import abort, redirect, request
from flask.typing import ResponseReturnValue

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.course.results import Grade
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.amendments import can_be_undone
from bayesdrill.render.pages import render_page, write_score
from bayesdrill.render.results.statuses import STATUSES
from bayesdrill.rounds.reviewing import DECIDED
from bayesdrill.rounds.sitting import ClassAtHand, Effect
from bayesdrill.web.desk.markers import Act, Marker, Markers

_ONE_MOVED = Phrase(
    "A final grade has moved from {before} to {after}.", "Uma nota final passou de {before} para {after}."
)
_ONE_UNSETTLED = Phrase("A grade of {before} is no longer final.", "Uma nota de {before} deixou de ser final.")
_SEVERAL_MOVED = Phrase("{count} final grades have moved.", "{count} notas finais mudaram.")


@dataclass(frozen=True, kw_only=True)
class Visit:
    at_hand: ClassAtHand
    marker: Marker
    markers: Markers
    form_token: str
    trouble: str

    @property
    def run(self) -> Run:
        return self.at_hand.run

    @property
    def lang(self) -> Lang:
        return self.run.review_language

    @property
    def grade(self) -> Grade:
        """Of the student whom the address names."""
        by_alias = {alias: student for student, alias in self.at_hand.queue.aliases.items()}
        return self.at_hand.grades[by_alias.get(request.args["of"]) or abort(404)]

    @property
    def reason(self) -> str:
        return request.form.get("reason", "").strip() or DECIDED(self.run.assignment.language)

    @property
    def here(self) -> str:
        return f"./{request.path.rpartition('/')[2]}?{urlencode(request.args)}"

    def link(self, page: str = "", student: str = "", **query: object) -> str:
        """Every address is relative, so the desk works under any prefix."""
        whose = {"of": self.at_hand.queue.aliases[student]} if student else {}
        return f"./{page}?{urlencode({**whose, **query, 'as': self.marker.token})}"

    def page(self, template: str, **context: Any) -> str:
        notice, self.marker.notice = self.marker.notice, ""
        context = {"error": "", "notice": notice, "statuses": STATUSES} | context
        return render_page(f"desk/{template}.html.j2", self.lang, visit=self, **context)

    def apply(self) -> Effect:
        """Mark by what was just logged, and keep it for this marker to undo."""
        effect = self.at_hand.apply_decisions()
        if effect.events and all(map(can_be_undone, effect.events)):
            self.marker.acts.append(Act(serials=tuple(event.serial for event in effect.events), page=self.here))
        self.tell(self._moves(effect))
        return effect

    def tell(self, notice: str) -> None:
        """On the next page, before what it already has to say."""
        self.marker.notice = f"{notice} {self.marker.notice}".strip()

    def go_to(self, address: str) -> ResponseReturnValue:
        return redirect(address, 303)

    def _moves(self, effect: Effect) -> str:
        """Rule 2. It names nobody, since names may be hidden."""
        if len(effect.moves) != 1:
            return _SEVERAL_MOVED(self.lang, count=len(effect.moves)) if effect.moves else ""
        before, after = write_score(effect.moves[0].before.score or 0, self.lang), effect.moves[0].after.final_score
        if after is None:
            return _ONE_UNSETTLED(self.lang, before=before)
        return _ONE_MOVED(self.lang, before=before, after=write_score(after, self.lang))
