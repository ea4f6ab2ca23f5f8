"""Taking in a class's work: `collect` records what arrived, and `attribute` decides whose attempt each file is."""

from bayesdrill.course.intake.attributing import attribute
from bayesdrill.course.intake.collecting import collect
from bayesdrill.course.intake.dating import Telling
from bayesdrill.course.intake.records import (
    Attempt,
    Attribution,
    Concern,
    Expected,
    Fate,
    Parcel,
    ReceivedFile,
    Ruling,
    Sender,
    Stamp,
)
from bayesdrill.course.intake.times import read_times

__all__ = [
    "Attempt",
    "Attribution",
    "Concern",
    "Expected",
    "Fate",
    "Parcel",
    "ReceivedFile",
    "Ruling",
    "Sender",
    "Stamp",
    "Telling",
    "attribute",
    "collect",
    "read_times",
]
