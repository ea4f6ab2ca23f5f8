"""One variant's template, rendered section by section into Markdown."""

from collections.abc import Iterator, Mapping
from typing import Any

from jinja2 import Environment
from jinja2.environment import TemplateModule

from bayesdrill.authoring.bank import Entry
from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.steps import Misfit, Shown
from bayesdrill.authoring.templating import SECTIONED, markdown_environment
from bayesdrill.basics.language import Lang


class _Scope(Mapping[str, Any]):
    """The names that a template sees. Until `revealed`, those are the givens alone, so a sheet cannot print a key."""

    def __init__(self, exercise: Exercise, environment: Environment) -> None:
        self.exercise = exercise
        self.environment = environment
        self.revealed = False

    def __contains__(self, name: object) -> bool:
        return hasattr(type(self.exercise), str(name)) or name in self.environment.globals

    def __getitem__(self, name: str) -> Any:
        exercise = self.exercise
        if name in exercise.fields:
            return exercise.given(name)
        member = getattr(type(exercise), name, None)
        if isinstance(member, Shown):
            value, reads = member.computed(exercise)
            if not reads.isdisjoint(exercise.parts):
                raise Misfit(f"{name} is @shown, so it may read no part", member.function)
            return value
        if self.revealed and member is not None:
            return getattr(exercise, name)
        if name in self.environment.globals:
            return self.environment.globals[name]
        return self.environment.undefined(f"{name!r} is no given, so only a solution or a mistake may use it")

    def __iter__(self) -> Iterator[str]:
        return iter(self.exercise.fields)

    def __len__(self) -> int:
        return len(self.exercise.fields)


class Wording:
    def __init__(self, entry: Entry, exercise: Exercise, lang: Lang) -> None:
        self._entry = entry
        self._environment = markdown_environment(lang)
        self._scope = _Scope(exercise, self._environment)
        with entry.blaming_author():
            self.outline = entry.outline(lang)
            template = self._environment.get_template(f"{SECTIONED}{entry.template(lang)}")
            try:
                self._module = TemplateModule(template, template.new_context(self._scope, shared=True))  # type: ignore[arg-type]
            except Exception:
                self._environment.handle_exception()

    def exported(self, name: str) -> Mapping[str, str]:
        """A dict that the template's set-up defines, such as `labels` or `units`."""
        return getattr(self._module, name, {})

    def render(self, section: str | None, *arguments: object, revealed: bool = False) -> str:
        if section is None:
            return ""
        self._scope.revealed = revealed
        try:
            return str(getattr(self._module, section)(*arguments)).strip()
        except Exception:
            with self._entry.blaming_author():
                self._environment.handle_exception()  # puts the template's own line in the traceback
