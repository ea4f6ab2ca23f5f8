"""Randomised, auto-graded exercises on Naive Bayes, Bayesian networks and decision theory.

`judge` marks one typed answer. Authors of exercises import from `bayesdrill.authoring`.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bayesdrill.answers import judge

__all__ = ["judge"]


def __getattr__(name: str) -> Any:
    # pytest imports this package for its plugin in every project, so nothing loads until it is asked for.
    if name in __all__:
        from bayesdrill import answers

        return getattr(answers, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
