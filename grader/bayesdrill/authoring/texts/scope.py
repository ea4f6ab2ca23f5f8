"""The names that a template sees."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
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
        self._set_up: dict[str, Any] = {}
        self.revealed = revealed

    def run(self) -> TemplateModule:
        """The template, run in this scope. Its macros keep looking names up here."""
        module = self._run(self._template)
        self._set_up = vars(module)
        return module

    def _run(self, template: Template) -> TemplateModule:
        return template.make_module(cast(dict[str, Any], self), shared=True)

    @cached_property
    def _steps(self) -> SimpleNamespace:
        """Their set-up sees no key, since a sheet may call a step after a solution has."""
        assert self._working
        revealed, self.revealed = self.revealed, False
        module = self._run(self._working())
        self.revealed = revealed
        return steps_of(module)

    def __contains__(self, name: object) -> bool:
        if name in self._helpers or name in self._set_up or (name == "working" and self._working):
            return True
        return getattr(type(self._owner), str(name), None) is not None

    def __getitem__(self, name: str) -> Any:
        if name in self._set_up:
            return self._set_up[name]
        owner = self._owner
        if name in owner.fields:
            return owner.given(name)
        member = getattr(type(owner), name, None)
        if member is None:
            return self._steps if name == "working" else self._helpers[name]
        if isinstance(member, Shown):
            value, reads = member.computed(owner)
            if any(isinstance(getattr(type(owner), read), Part) for read in reads):
                raise Misfit(f"{name} is @shown, so it may read no part", member.function)
            return value
        if self.revealed:
            return getattr(owner, name)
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
