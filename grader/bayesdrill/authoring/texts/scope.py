"""The names that a template sees."""

from collections.abc import Callable, Iterator, Mapping
from types import SimpleNamespace
from typing import Any, cast

from jinja2 import Template
from jinja2.environment import TemplateModule

from bayesdrill.authoring.givens import Givens
from bayesdrill.authoring.steps import Misfit, Part, Shown
from bayesdrill.authoring.texts.working import steps_of


class Scope(Mapping[str, Any]):
    """An exercise's members, over the environment's helpers. Each is computed when a template first asks for it.

    Until `revealed`, a template sees only the givens and what is `@shown`, so that a sheet cannot print a key.
    `working` loads the exercise's working.j2, if it has one. Its steps see what the section that calls them sees.
    """

    def __init__(
        self,
        template: Template,
        owner: Givens,
        *,
        revealed: bool = False,
        working: Callable[[], Template] | None = None,
    ) -> None:
        self._template = template
        self._helpers = template.environment.globals
        self._owner = owner
        self._working = working
        self._known: dict[str, Any] = {}  # what every section sees alike, once it has been looked up or set up
        self.revealed = revealed

    def run(self) -> TemplateModule:
        """The template, run in this scope. Its macros keep looking names up here."""
        module = self._run(self._template)
        self._known |= vars(module)
        return module

    def _run(self, template: Template) -> TemplateModule:
        return template.make_module(cast(dict[str, Any], self), shared=True)

    def _steps(self, load: Callable[[], Template]) -> SimpleNamespace:
        """Their set-up sees no key, since a sheet may call a step after a solution has."""
        revealed, self.revealed = self.revealed, False
        module = self._run(load())
        self.revealed = revealed
        return steps_of(module)

    def __contains__(self, name: object) -> bool:
        if name in self._known or name in self._helpers or (name == "working" and self._working):
            return True
        return getattr(type(self._owner), str(name), None) is not None

    def __getitem__(self, name: str) -> Any:
        if name in self._known:
            return self._known[name]
        owner = self._owner
        member = getattr(type(owner), name, None)
        if name in owner.fields:
            value = owner.given(name)
        elif isinstance(member, Shown):
            value = self._shown(name, member)
        elif member is not None:
            return getattr(owner, name) if self.revealed else self._withheld(name)
        elif name == "working" and self._working:
            value = self._steps(self._working)
        else:
            value = self._helpers[name]
        self._known[name] = value
        return value

    def _shown(self, name: str, member: Shown[Any]) -> Any:
        value, reads = member.computed(self._owner)
        if any(isinstance(getattr(type(self._owner), read), Part) for read in reads):
            raise Misfit(f"{name} is @shown, so it may read no part", member.function)
        return value

    def _withheld(self, name: str) -> Any:
        """What a sheet gets in place of a member that only a solution may see."""
        if name in self._helpers:
            return self._helpers[name]
        return self._template.environment.undefined(f"{name!r} is no given, so only a solution or a mistake may use it")

    def __iter__(self) -> Iterator[str]:
        """Only the helpers, so that a copy of the scope, as an import `with context` makes, computes no member."""
        return iter(self._helpers)

    def __len__(self) -> int:
        return len(self._helpers)

    def copy(self) -> dict[str, Any]:
        """Jinja takes the scope for a dict, and copies it to report an error in a template."""
        return dict(self)
