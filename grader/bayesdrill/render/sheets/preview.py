"""Variants on a page of their own, for an author or instructor to look at."""

from collections.abc import Sequence

from bayesdrill.authoring.variant import Variant
from bayesdrill.render.pages import render_page


def preview_page(variants: Sequence[Variant], *, solution: bool) -> str:
    return render_page("preview.html.j2", variants[0].lang, variants=variants, solution=solution)
