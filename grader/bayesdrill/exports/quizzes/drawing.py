"""Drawing the variants of a quiz."""

import secrets
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

from msgspec.structs import replace

from bayesdrill.authoring.drawing import Redraw
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.parallel import Progress, in_parallel, silently
from bayesdrill.course.assignment import Assignment
from bayesdrill.course.sheet import Plan, Problem, keyed_hash
from bayesdrill.exports.quizzes.items import ItemMaker
from bayesdrill.exports.quizzes.model import Item, Pool, Quiz, Target
from bayesdrill.render.markup import to_tex_html

_MOST_DRAWS = 100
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
    plans, remarks = _without_programs(whole)
    remarks += whole.notes()
    places, total = product(plans, range(variants)), len(plans) * variants
    drawn = in_parallel(partial(_draw_item, plans, target, secret), places, total, per_worker=_ITEMS_PER_WORKER)
    everything = list(progress(drawn, total, "Drawing variants"))
    pools = []
    for start, (number, plan) in zip(range(0, total, variants), plans.items(), strict=True):
        items = everything[start : start + variants]
        remarks += [remark for item in items for remark in item.remarks]
        marked = tuple(item for item in items if item.points)
        if marked:
            pools.append(Pool(number=number, slot=plan.assignment.slots[0], items=marked))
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


def _without_programs(whole: Plan) -> tuple[dict[int, Plan], list[str]]:
    """A plan for each exercise by its number, so that each can be redrawn alone."""
    plans, remarks = {}, []
    for number, slot in enumerate(whole.assignment.slots, 1):
        programs = [each.id for each in slot.choices if whole.entry(number, each.id).exercise.kind == "program"]
        remarks += [f"Exercise {number}, {name}, is left out: a quiz cannot run programs." for name in programs]
        choices = tuple(each for each in slot.choices if each.id not in programs)
        if choices:
            plans[number] = Plan(replace(whole.assignment, slots=(replace(slot, choices=choices),)), whole.folder)
    return plans, remarks


def _draw_item(plans: dict[int, Plan], target: Target, secret: str, place: tuple[int, int]) -> Item:
    number, version = place
    plan = plans[number]
    for attempt in range(_MOST_DRAWS):
        owner = f"\0quiz {number} {version} {attempt}"  # no student's id, so one seed may serve sheets and a quiz
        (variant,) = plan.draw(secret, owner)
        problem = Problem(number, variant, plan.assignment.slots[0])
        try:
            return ItemMaker(problem, plan.assignment, target, Random(keyed_hash(secret, owner))).item()
        except Redraw as refusal:
            reason = refusal
    raise UserError(f"exercise {number}, {variant.entry.id}: no fair variant in {_MOST_DRAWS} draws, as {reason}")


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
