"""One variant's template, rendered section by section into Markdown."""

from collections.abc import Mapping

from jinja2.environment import TemplateModule

from bayesdrill.authoring.bank import Entry
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.texts.scope import Scope
from bayesdrill.authoring.texts.templating import SECTIONED, markdown_environment
from bayesdrill.basics.language import Lang


class Wording:
    def __init__(self, entry: Entry, exercise: Exercise, lang: Lang) -> None:
        self._entry = entry
        self._environment = markdown_environment(lang)
        self._rendered: dict[tuple[object, ...], str] = {}
        with entry.blaming_author():
            self.outline = entry.outline(lang)
            template = self._environment.get_template(f"{SECTIONED}{entry.template(lang)}")
            self._scope = Scope(template, exercise)
            try:
                self._module = TemplateModule(template, self._scope)
            except Exception:
                self._environment.handle_exception()

    def exported(self, name: str) -> Mapping[str, str]:
        """A dict that the template's set-up defines, such as `labels` or `units`."""
        return getattr(self._module, name, {})

    def render(self, section: str | None, *arguments: object, revealed: bool = False) -> str:
        if section is None:
            return ""
        if (text := self._rendered.get((section, arguments))) is None:
            self._scope.revealed = revealed
            try:
                text = self._rendered[section, arguments] = getattr(self._module, section)(*arguments).strip()
            except Exception:
                with self._entry.blaming_author():
                    self._environment.handle_exception()  # puts the template's own line in the traceback
        return str(text)
