"""`verify` with the real grader and typesetter, and its findings as text."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from bayesdrill.authoring.bank import built_in, find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.parallel import Progress, in_parallel, silently
from bayesdrill.marking.defects import Sweep, verify
from bayesdrill.marking.marker import mark_variant
from bayesdrill.render.markup import to_html


def sweep(reference: str, options: Mapping[str, object], variants: int) -> Sweep:
    entry = find(reference)
    try:
        recipe = Recipe(entry, options)
    except UserError as error:
        return Sweep(entry.id, defects=[str(error)])
    if entry.exercise.kind != "program":
        return verify(recipe, variants, mark_variant, to_html)
    from bayesdrill.coding.defects import TriedRecipe

    found = verify(tried := TriedRecipe(recipe), variants, mark_variant, to_html)
    found.defects += [f"{defect} (seed {seed})" for defect, seed in tried.defects.items()]
    return found


def sweep_all(
    references: Sequence[str], options: Mapping[str, object], variants: int, progress: Progress = silently
) -> Iterable[Sweep]:
    references = references or list(built_in())
    for reference in references:
        find(reference)  # a misspelt id stops the sweep before it starts
    sweeps = in_parallel(partial(sweep, options=options, variants=variants), references, len(references), per_worker=1)
    return progress(sweeps, len(references), "Verifying")


def describe(found: Sweep, *, reasons: bool = False) -> str:
    summary = f"{found.distinct} distinct of {found.variants} variants, {found.refused:.0%} of draws refused"
    if found.classmate is not None:
        summary += f", a classmate's key earns {found.classmate:.0%}"
    lines = [f"{'FAIL' if found.defects else 'ok':<4}  {found.exercise:<24}  {summary}"]
    lines += [f"      defect: {defect}" for defect in found.defects]
    lines += [f"      note: {note}" for note in found.notes]
    if reasons:
        lines += [f"      refused {count} times: {reason}" for reason, count in found.refusals.most_common()]
    return "\n".join(lines)
