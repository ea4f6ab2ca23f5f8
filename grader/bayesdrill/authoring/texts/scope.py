"""The names that a template sees."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from jinja2 import Template
from jinja2.environment import TemplateModule

from bayesdrill.authoring.givens import Givens
from bayesdrill.authoring.steps import Misfit, Part, Shown


class Scope(Mapping[str, Any]):
    """An exercise's members, over the environment's helpers. Each is computed when a template first asks for it.

    Until `revealed`, a template sees only the givens and what is `@shown`, so that a sheet cannot print a key.
    """

    def __init__(self, template: Template, owner: Givens, *, revealed: bool = False) -> None:
        self._template = template
        self._helpers = template.environment.globals
        self._owner = owner
        self.revealed = revealed

    def run(self) -> TemplateModule:
        """The template, run in this scope. Its macros keep looking names up here."""
        return self._template.make_module(cast(dict[str, Any], self), shared=True)

    def __contains__(self, name: object) -> bool:
        return name in self._helpers or getattr(type(self._owner), str(name), None) is not None

    def __getitem__(self, name: str) -> Any:
        owner = self._owner
        if name in owner.fields:
            return owner.given(name)
        member = getattr(type(owner), name, None)
        if member is None:
            return self._helpers[name]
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
