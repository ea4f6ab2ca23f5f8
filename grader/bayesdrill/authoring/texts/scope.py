"""The names that a template sees."""

from typing import Any

from jinja2 import Template
from jinja2.utils import missing

from bayesdrill.authoring.givens import Givens
from bayesdrill.authoring.steps import Misfit, Shown
from bayesdrill.authoring.texts.templating import PlainContext


class Scope(PlainContext):
    """Until `revealed`, a template sees the givens alone, so that a sheet cannot print a key."""

    def __init__(self, template: Template, owner: Givens, *, revealed: bool = False) -> None:
        super().__init__(template.environment, template.environment.globals, template.name, template.blocks)
        self.owner = owner
        self.revealed = revealed

    def resolve_or_missing(self, key: str) -> Any:
        if key in self.vars:
            return self.vars[key]
        owner = self.owner
        if key in owner.fields:
            return owner.given(key)
        if (member := getattr(type(owner), key, None)) is None:
            return self.parent.get(key, missing)
        if isinstance(member, Shown):
            value, reads = member.computed(owner)
            if not reads <= owner.fields.keys():
                raise Misfit(f"{key} is @shown, so it may read no part", member.function)
            return value
        if self.revealed:
            return getattr(owner, key)
        if key in self.parent:
            return self.parent[key]
        return self.environment.undefined(f"{key!r} is no given, so only a solution or a mistake may use it")
