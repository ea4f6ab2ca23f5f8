"""What may be told of a call while keys are held back.

A program could write its hidden arguments into an exception's text or a class's name. So of its own texts only single
words are kept, and only those that Python has built in or that stand in the student's files.
"""

import builtins
from collections.abc import Collection
from dataclasses import replace

from bayesdrill.coding.sandbox.jobs import Fault, Opaque, Outcome

_KNOWN_WORDS = frozenset({*dir(builtins), "RefusedImportError", "function", "method", "module"})


def discreet_outcome(outcome: Outcome, own_words: Collection[str]) -> Outcome:
    if outcome.fault:
        return Outcome(fault=discreet_fault(outcome.fault, own_words))
    if isinstance(outcome.value, Opaque) and not _may_be_told(outcome.value.type_name, own_words):
        return Outcome(value=Opaque("object"))
    return outcome


def discreet_fault(fault: Fault, own_words: Collection[str]) -> Fault:
    return replace(
        fault,
        classes=tuple(name for name in fault.classes if _may_be_told(name, own_words)),
        message=fault.message if fault.message in own_words else "",
        spoils=tuple(name for name in fault.spoils if name in own_words),
    )


def _may_be_told(name: str, own_words: Collection[str]) -> bool:
    return name in _KNOWN_WORDS or name in own_words
