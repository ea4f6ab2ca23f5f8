"""The Jinja environment that writes Markdown, for exercises and for `solve`."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, FileSystemBytecodeCache, StrictUndefined, TemplateNotFound
from jinja2.runtime import Context

from bayesdrill import figures
from bayesdrill.authoring.notation import Notation
from bayesdrill.authoring.texts.sections import as_macros
from bayesdrill.basics.files import read_text
from bayesdrill.basics.folders import BANK, TEMPLATES
from bayesdrill.basics.language import Lang

SECTIONED = "sections:"
INLINE = "inline:"  # the rest of the name is the source, which so gets the cache of compiled templates too


class _Loader(BaseLoader):
    """Loads `steps/...` from the layouts, `shared/...` from the bank, and exercises' own templates by path."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        if template.startswith(INLINE):
            return template.removeprefix(INLINE), "<statement>", lambda: True
        name = template.removeprefix(SECTIONED)
        for folder in (TEMPLATES, BANK):
            if (path := folder / name).is_file():
                source = read_text(path)
                return as_macros(source, path) if name != template else source, str(path), lambda: True
        raise TemplateNotFound(name)


class PlainContext(Context):
    """Calls straight through. Nothing of ours wants Jinja's context, and asking costs a tenth of a render."""

    def call(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        if keywords:
            keywords.pop("_block_vars", None)
            keywords.pop("_loop_vars", None)
        return function(*arguments, **keywords)


class _Environment(Environment):
    context_class = PlainContext

    def getattr(self, obj: Any, attribute: str) -> Any:
        """In a story, `words.items` is the word, and not the dict's method."""
        return obj[attribute] if type(obj) is dict and attribute in obj else super().getattr(obj, attribute)

    def join_path(self, template: str, parent: str) -> str:
        """Lets an exercise import "./stories.j2" from its own folder."""
        return str(Path(parent.removeprefix(SECTIONED)).parent / template) if template.startswith(".") else template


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
    environment.globals.update(helpers, lang=lang, figures=figures, zip=zip, enumerate=enumerate, pick=_pick)
    return environment


def _pick(lists: Iterable[Sequence[Any]], places: Iterable[int]) -> list[Any]:
    """One item from each list, such as the words for a row that is stored as places."""
    return [items[place] for items, place in zip(lists, places, strict=False)]


def compiled_templates(variety: str) -> FileSystemBytecodeCache:
    """Compiling a template costs a hundred renders. Constants are formatted then, so the notation dates the cache."""
    dated = Path(__file__).parent.with_name("notation.py").stat().st_mtime_ns
    return FileSystemBytecodeCache(pattern=f"bayesdrill-{variety}-{dated}-%s.cache")
