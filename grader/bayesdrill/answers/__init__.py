"""Reading and judging one typed answer. Importing this loads neither sympy nor the grammar."""

from bayesdrill.answers.advice import precision_note, typing_help
from bayesdrill.answers.catalogue import KINDS, AnyKind, judge, kind_described
from bayesdrill.answers.choices import Label, Order, SetOf
from bayesdrill.answers.factorisation import Factorisation
from bayesdrill.answers.formula import Formula
from bayesdrill.answers.kind import Kind
from bayesdrill.answers.lists import ListOf
from bayesdrill.answers.quad import Quad
from bayesdrill.answers.quantities import Count, LogScore, Probability, Real
from bayesdrill.answers.unjudged import Essay, Function
from bayesdrill.answers.verdicts import TOLERANCE, Judgement, Reading, Verdict

__all__ = [
    "KINDS",
    "TOLERANCE",
    "AnyKind",
    "Count",
    "Essay",
    "Factorisation",
    "Formula",
    "Function",
    "Judgement",
    "Kind",
    "Label",
    "ListOf",
    "LogScore",
    "Order",
    "Probability",
    "Quad",
    "Reading",
    "Real",
    "SetOf",
    "Verdict",
    "judge",
    "kind_described",
    "precision_note",
    "typing_help",
]
