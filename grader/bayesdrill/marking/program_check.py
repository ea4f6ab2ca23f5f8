"""What the test file in a student's handout imports. Issued files name this module, so it never moves."""

from bayesdrill.coding.examples import Examples

__all__ = ["Examples"]
