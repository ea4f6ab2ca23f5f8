"""Drawing the variants of a quiz, so that no student meets a question twice where there is a choice."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, product
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from bayesdrill.authoring.drawing import Redraw
from bayesdrill.authoring.variant import Variant
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.parallel import Progress, in_batches, silently
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.sheet import Content, Plan, Printed, Problem, keyed_hash, topic_of
from bayesdrill.exports.quizzes.items import ItemMaker
from bayesdrill.exports.quizzes.model import Item, Pool, Quiz, Target
from bayesdrill.render.markup import to_tex_html

_MOST_DRAWS = 100
_TRIES_TO_AVOID = 10  # a draw finds a slot's own share of many stories only by chance
_CODE_BYTES = 8
_ITEMS_PER_WORKER = 100


def draw_quiz(
    assignment: Assignment,
    source: Path,
    target: Target,
    variants: int,
    seed: str | None = None,
    progress: Progress = silently,
) -> Quiz:
    """So many variants of each exercise that the LMS can mark, with remarks on all that it cannot."""
    secret = secrets.token_hex(32) if seed is None else seed
    whole = Plan(assignment, source.parent)
    plan, numbers, remarks = _without_programs(whole)
    remarks += whole.notes()
    drawer = _Drawer(plan=plan, numbers=numbers, target=target, secret=secret)
    pools = []
    for number, slot, items in zip(numbers, plan.assignment.slots, drawer.draw(variants, progress), strict=True):
        remarks += [remark for item in items for remark in item.remarks]
        marked = tuple(item for item in items if item.points)
        if marked:
            pools.append(Pool(number=number, slot=slot, items=marked))
        else:
            remarks.append(f"Exercise {number} is left out: it has no points that {target.name} can give.")
    if not pools:
        raise UserError(" ".join(dict.fromkeys((f"nothing here can go into a {target.name} quiz.", *remarks))), source)
    remarks += _settings_left_behind(assignment, target)
    code = keyed_hash(secret, "quiz", assignment.identity.decode())[:_CODE_BYTES].hex()
    return Quiz(
        assignment=assignment,
        code=code,
        introduction=to_tex_html(assignment.introduction),
        pools=tuple(pools),
        remarks=tuple(dict.fromkeys(remarks)),
    )


def _without_programs(whole: Plan) -> tuple[Plan, list[int], list[str]]:
    """The plan of what is left, the number that each of its exercises has in the whole, and remarks on the rest."""
    slots = {}
    remarks = []
    for number, slot in enumerate(whole.assignment.slots, 1):
        programs = [each.id for each in slot.choices if whole.entry(number, each.id).exercise.kind == "program"]
        remarks += [f"Exercise {number}, {name}, is left out: a quiz cannot run programs." for name in programs]
        choices = tuple(each for each in slot.choices if each.id not in programs)
        if choices:
            slots[number] = replace(slot, choices=choices)
    return Plan(replace(whole.assignment, slots=tuple(slots.values())), whole.folder), list(slots), remarks


class _Group(NamedTuple):
    """Items that one student may get together, so that each is drawn with the others in view."""

    places: Sequence[int]  # of the slots
    versions: range


class _Candidate(NamedTuple):
    """A fair variant, which the LMS may still be unable to mark fairly."""

    variant: Variant
    contents: list[Content]
    rng: Random


class _Drawn(NamedTuple):
    place: int
    item: Item
    contents: list[Content]


@dataclass(frozen=True, kw_only=True)
class _Drawer:
    plan: Plan
    numbers: list[int]  # of the exercise at each place
    target: Target
    secret: str

    def draw(self, variants: int, progress: Progress) -> list[list[Item]]:
        """The items of each slot."""
        groups = self._groups(variants)
        total = len(self.numbers) * variants
        per_worker = max(1, _ITEMS_PER_WORKER * len(groups) // (total or 1))
        drawn = chain.from_iterable(in_batches(self._draw_groups, groups, len(groups), per_worker=per_worker))
        items: list[list[Item]] = [[] for _ in self.numbers]
        for place, item in progress(drawn, total, "Drawing variants"):
            items[place].append(item)
        return items

    def _groups(self, variants: int) -> list[_Group]:
        """A student gets one version of every slot or, where the LMS draws each alone, any version of each."""
        by_version = []
        across_versions = []
        for places in _slots_of_one_topic(self.plan):
            if self.target.draws_each_alone and len(places) > 1:
                across_versions.append(_Group(places=places, versions=range(variants)))
            else:
                by_version += [_Group(places=places, versions=range(one, one + 1)) for one in range(variants)]
        return by_version + across_versions

    def _draw_groups(self, groups: list[_Group]) -> list[list[tuple[int, Item]]]:
        """Each group's items, with their slots' places."""
        results = []
        for places, neighbours in groupby(groups, lambda group: group.places):
            alike = list(neighbours)
            firsts = self._draw_as_sheets(places, [group.versions[0] for group in alike])
            for group, first in zip(alike, firsts, strict=True):
                later = self._draw_later_versions(group, first)
                results.append([(drawn.place, drawn.item) for drawn in first + later])
        return results

    def _draw_as_sheets(self, places: Sequence[int], versions: list[int]) -> list[list[_Drawn]]:
        """For each version, an item of each slot that avoids the earlier ones."""
        printed = {version: Printed() for version in versions}
        sheets: dict[int, list[_Drawn]] = {version: [] for version in versions}
        for place in places:
            for version, drawn in self._draw_items(place, printed, tries_to_avoid=0).items():
                printed[version].add(drawn.contents)
                sheets[version].append(drawn)
        return list(sheets.values())

    def _draw_later_versions(self, group: _Group, first: list[_Drawn]) -> list[_Drawn]:
        """Each slot keeps to what it has, or what no other has."""
        taken = set(chain.from_iterable(drawn.contents for drawn in first))
        elsewhere = {drawn.place: Printed(taken.difference(drawn.contents)) for drawn in first}
        later = []
        for version, place in product(group.versions[1:], group.places):
            drawn = self._draw_items(place, {version: elsewhere[place]}, tries_to_avoid=_TRIES_TO_AVOID)[version]
            new = set(drawn.contents) - taken
            taken |= new
            for other in elsewhere.keys() - {place}:
                elsewhere[other].add(new)
            later.append(drawn)
        return later

    def _draw_items(self, place: int, printed: Mapping[int, Printed], *, tries_to_avoid: int) -> dict[int, _Drawn]:
        """A slot's item for each version in `printed`. Taking them through each stage together is quicker."""
        number, assignment = self.numbers[place], self.plan.assignment
        done: dict[int, _Drawn] = {}
        for attempt in range(_MOST_DRAWS):
            candidates = {}
            for version in sorted(printed.keys() - done.keys()):
                rng = Random(keyed_hash(self.secret, "quiz", number, version, attempt))
                variant, contents = self.plan.draw_slot(place, printed[version], rng)
                if attempt >= tries_to_avoid or not printed[version].count(contents):
                    candidates[version] = _Candidate(variant=variant, contents=contents, rng=rng)
            for candidate in candidates.values():
                candidate.variant.render_ahead()
            for version, (variant, contents, rng) in candidates.items():
                maker = ItemMaker(Problem(number, variant, assignment.slots[place]), assignment, self.target, rng)
                try:
                    done[version] = _Drawn(place=place, item=maker.item(), contents=contents)
                except Redraw as refusal:
                    failure = f"{variant.entry.id}: no fair variant in {_MOST_DRAWS} draws, as {refusal}"
            if len(done) == len(printed):
                return done
        raise UserError(f"exercise {number}, {failure}")


def _slots_of_one_topic(plan: Plan) -> list[list[int]]:
    """The slots' places, in groups whose members can repeat only each other, each group in the order of drawing."""
    joined: list[set[str]] = []  # a slot that chooses among several topics joins them
    topics = [{topic_of(recipe.entry) for recipe in recipes} for recipes in plan.recipes]
    for own in topics:
        meeting = [group for group in joined if group & own]
        joined = [group for group in joined if not group & own]
        joined.append(own.union(*meeting))
    order = [place for place, _ in plan.drawing_order]
    return [[place for place in order if topics[place] <= group] for group in joined]


def _settings_left_behind(assignment: Assignment, target: Target) -> list[str]:
    remarks = []
    if assignment.follow_through:
        remarks.append(f"{target.name} gives no follow-through: each box is marked against the key.")
    if assignment.quad_scoring != "strict":
        remarks.append(f"Quads are all or nothing here, not {assignment.quad_scoring!r}.")
    if any(slot.bonus or slot.full_credit for slot in assignment.slots):
        remarks.append("bonus and full_credit are left behind: those parts are marked, and count, like the others.")
    if assignment.deadline:
        remarks.append(f"Set the deadline, extensions and late penalties in {target.name}.")
    return remarks
