"""All that an exercise's author imports, whether the exercise is built in or their own."""

from bayesdrill import figures
from bayesdrill.answers import (
    Count,
    Factorisation,
    Formula,
    Label,
    ListOf,
    LogScore,
    Order,
    Probability,
    Real,
    SetOf,
)
from bayesdrill.authoring.drawing import decimal, distribution, largest, require, require_apart, smallest, split
from bayesdrill.authoring.exercise import Exercise, OpenQuestion
from bayesdrill.authoring.forms.quads import Claim, QuadExercise, Theme
from bayesdrill.authoring.givens import Chance, Chances
from bayesdrill.authoring.steps import mistake, part, shown

__all__ = [
    "Chance",
    "Chances",
    "Claim",
    "Count",
    "Exercise",
    "Factorisation",
    "Formula",
    "Label",
    "ListOf",
    "LogScore",
    "OpenQuestion",
    "Order",
    "Probability",
    "QuadExercise",
    "Real",
    "SetOf",
    "Theme",
    "decimal",
    "distribution",
    "figures",
    "largest",
    "mistake",
    "part",
    "require",
    "require_apart",
    "shown",
    "smallest",
    "split",
]
