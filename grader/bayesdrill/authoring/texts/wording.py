"""One variant's template, rendered section by section into Markdown."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import NoReturn

from jinja2 import Template

from bayesdrill.authoring.bank import Entry
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.texts.scope import Scope
from bayesdrill.authoring.texts.sections import Outline
from bayesdrill.authoring.texts.templating import SECTIONED, WORKING, markdown_environment
from bayesdrill.authoring.texts.working import FILE
from bayesdrill.basics.language import Lang
from bayesdrill.figures.pictures import with_pictures


class Wording:
    """An exercise's template with its set-up run for one variant. Each section is a macro of it."""

    def __init__(self, entry: Entry, exercise: Exercise, lang: Lang) -> None:
        self._entry = entry
        self._rendered: dict[tuple[object, ...], str] = {}
        self.outline, template = _loaded(entry, lang)
        self._scope = Scope(template, exercise, working=_working_loader(entry, lang))
        try:
            self._module = self._scope.run()
        except Exception as error:
            self._blame_template(error)

    def exported(self, name: str) -> Mapping[str, str]:
        """A dict that the template's set-up defines, such as `labels` or `units`."""
        return getattr(self._module, name, {})

    def render(self, section: str | None, *arguments: object, revealed: bool = False) -> str:
        """A section's text, or nothing for one that was not written. Only a `revealed` one sees the keys."""
        if section is None:
            return ""
        call = (section, arguments)
        if call not in self._rendered:
            self._scope.revealed = revealed
            try:
                text = self._text_of(section, arguments)
            except Exception as error:
                self._blame_template(error)
            self._rendered[call] = with_pictures(text, self._entry.folder).strip()
        return self._rendered[call]

    def _text_of(self, section: str, arguments: tuple[object, ...]) -> str:
        plain = self.outline.plain_texts.get(section)
        return str(getattr(self._module, section)(*arguments)) if plain is None else plain

    def _blame_template(self, error: Exception) -> NoReturn:
        """Jinja puts a template's own lines in a traceback only within `render`, so the error is raised again there."""

        def raise_again() -> NoReturn:
            raise error

        with self._entry.blaming_author():
            Template("{{ raise_again() }}").render(raise_again=raise_again)
        raise error


@cache
def _working_loader(entry: Entry, lang: Lang) -> Callable[[], Template] | None:
    """What loads the exercise's working.j2. A sheet that calls no step never pays for that."""
    path = entry.path / FILE
    return partial(markdown_environment(lang).get_template, f"{WORKING}{path}") if path.is_file() else None


@cache
def _loaded(entry: Entry, lang: Lang) -> tuple[Outline, Template]:
    with entry.blaming_author():
        return entry.outline(lang), markdown_environment(lang).get_template(f"{SECTIONED}{entry.template(lang)}")
