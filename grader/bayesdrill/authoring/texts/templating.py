"""The Jinja environment that writes Markdown, for exercises and for `solve`."""

from collections.abc import Iterable, MutableMapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, FileSystemBytecodeCache, StrictUndefined, TemplateNotFound

from bayesdrill import figures
from bayesdrill.authoring.notation import Notation
from bayesdrill.authoring.texts.sections import as_macros
from bayesdrill.authoring.texts.working import steps_as_macros
from bayesdrill.basics.files import read_text
from bayesdrill.basics.folders import BANK, TEMPLATES, TOOLKIT, hash_of_sources
from bayesdrill.basics.language import Lang

SECTIONED = "sections:"  # the rest of the name is an exercise's template, whose headings become macros
WORKING = "working:"  # the same, for its working.j2
INLINE = "inline:"  # the rest of the name is the source, which so gets the cache of compiled templates too


class _Loader(BaseLoader):
    """Loads `steps/...` from the layouts, `shared/...` from the bank, and exercises' own templates by path."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        if template.startswith(INLINE):
            return template.removeprefix(INLINE), "<statement>", None
        name = _file_of(template)
        for path in (TEMPLATES / name, BANK / name):
            if path.is_file():
                source = read_text(path)
                if template.startswith(SECTIONED):
                    source = as_macros(source, path)
                elif template.startswith(WORKING):
                    source = steps_as_macros(source, path)
                return source, str(path), None
        raise TemplateNotFound(name)


class _Environment(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """In a story, `words.items` is the word, and not the dict's method."""
        return obj[attribute] if type(obj) is dict and attribute in obj else super().getattr(obj, attribute)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dict, which is quicker to search than Jinja's chain of two. Our globals never change."""
        return {**self.globals, **(d or {})}

    def join_path(self, template: str, parent: str) -> str:
        """Lets an exercise import "./stories.j2" from its own folder."""
        if not template.startswith("."):
            return template
        return str(Path(_file_of(parent)).parent / template)


@cache
def markdown_environment(lang: Lang) -> Environment:
    notation = Notation(lang)
    environment = _Environment(
        loader=_Loader(),
        undefined=StrictUndefined,
        finalize=notation.plain,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        cache_size=-1,
        extensions=["jinja2.ext.do"],
        bytecode_cache=compiled_templates(lang),
    )
    helpers = {name: getattr(notation, name) for name in vars(Notation) if not name.startswith("_")}
    environment.filters.update(helpers)
    environment.globals.update(helpers, lang=lang, figures=figures, zip=zip, enumerate=enumerate, map=map, pick=_pick)
    return environment


def _file_of(template: str) -> str:
    return template.removeprefix(SECTIONED).removeprefix(WORKING)


def _pick(lists: Iterable[Sequence[Any]], places: Iterable[int]) -> list[Any]:
    """One item from each list, such as the words for a row that is stored as places."""
    return [items[place] for items, place in zip(lists, places, strict=False)]


def compiled_templates(variety: str) -> FileSystemBytecodeCache:
    """A cache between runs, since compiling a template costs a hundred renders.

    Jinja applies filters to constants as it compiles, and a filter may call any of our code. So all of it dates the
    cache, as well as the template's own text.
    """
    return FileSystemBytecodeCache(pattern=f"bayesdrill-{variety}-{hash_of_sources(TOOLKIT)[:16]}-%s.cache")
