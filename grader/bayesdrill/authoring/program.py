"""All that the author of a programming exercise imports. The code lives in `bayesdrill.coding`."""

from bayesdrill.coding.groups import Arguments, Group, edge_case, error_case
from bayesdrill.coding.patterns import AnyOf, Between, Raises, Sample
from bayesdrill.coding.program import Program, function

__all__ = [
    "AnyOf",
    "Arguments",
    "Between",
    "Group",
    "Program",
    "Raises",
    "Sample",
    "edge_case",
    "error_case",
    "function",
]
