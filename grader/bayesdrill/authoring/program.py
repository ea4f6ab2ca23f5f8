"""All that the author of a programming exercise imports. The code lives in `bayesdrill.coding`."""

from bayesdrill.coding.patterns import AnyOf, Between, Raises, Sample
from bayesdrill.coding.program import Arguments, Program, function

__all__ = ["AnyOf", "Arguments", "Between", "Program", "Raises", "Sample", "function"]
