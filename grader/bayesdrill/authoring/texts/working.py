"""An exercise's working.j2 holds what its languages share: worked steps, tables and figures, each under a heading.

{% import ... %}              set-up
## NAME                       a template calls this as `working.NAME()`
## NAME(a, b)                 and this as `working.NAME(1, 2)`
"""

import re
from pathlib import Path
from types import SimpleNamespace

from jinja2.environment import TemplateModule

from bayesdrill.basics.errors import UserError

FILE = "working.j2"
_HEADING = re.compile(r"## +(?P<name>[^\W\d]\w*) *(?:\((?P<parameters>.*)\))?")
_PREFIX = "step_"  # so that a step may have the name of the part that it works out, and still read that part


def steps_as_macros(text: str, path: Path) -> str:
    """The file as Jinja gets it, with a macro for each step. Every line keeps its number."""
    names: set[str] = set()
    source = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.startswith("## "):
            source.append(line)
            continue
        heading = _HEADING.fullmatch(line.rstrip())
        if not heading:
            raise UserError("a heading here is '## NAME' or '## NAME(PARAMETERS)'", path, number)
        if heading["name"] in names:
            raise UserError(f"step {heading['name']} stands twice", path, number)
        closing = "{%- endmacro %}" if names else ""
        source.append(f"{closing}{{% macro {_PREFIX}{heading['name']}({heading['parameters'] or ''}) -%}}")
        names.add(heading["name"])
    if names:
        source.append("{%- endmacro %}")
    return "\n".join(source)


def steps_of(module: TemplateModule) -> SimpleNamespace:
    """The steps by their headings' names, with whatever the file's set-up defines."""
    return SimpleNamespace(**{name.removeprefix(_PREFIX): member for name, member in vars(module).items()})
