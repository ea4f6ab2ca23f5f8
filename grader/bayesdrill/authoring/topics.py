"""The bank's topics: each of its folders that holds exercises."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from bayesdrill.basics.folders import BANK
from bayesdrill.basics.language import Phrase

# The order of a course, with the names that students see. A topic that is not here comes last, under its id.
_COURSE = {
    "probability": Phrase("probability", "probabilidade"),
    "independence": Phrase("independence", "independência"),
    "dimension": Phrase("dimension", "dimensionalidade"),
    "generative": Phrase("generative", "modelo generativo"),
    "smoothing": Phrase("smoothing", "suavização"),
    "naive-bayes": Phrase("Naive Bayes", "Naive Bayes"),
    "geometry": Phrase("geometry", "geometria"),
    "networks": Phrase("networks", "redes bayesianas"),
    "decisions": Phrase("decisions", "decisões"),
    "evaluation": Phrase("evaluation", "avaliação"),
    "concepts": Phrase("concepts", "conceitos"),
    "discussion": Phrase("discussion", "discursivas"),
    "programs": Phrase("programs", "programas"),
}


class Topic(NamedTuple):
    name: Phrase
    exercises: list[Path]  # their folders


@cache
def topics(bank: Path = BANK) -> dict[str, Topic]:
    """The topics by id, in the order of a course."""
    folders: dict[str, list[Path]] = {topic: [] for topic in _COURSE}
    for source in sorted(bank.glob("*/*/exercise.py")):
        folders.setdefault(id_of(source.parents[1]), []).append(source.parent)
    return {
        topic: Topic(name=_COURSE.get(topic, Phrase(topic, topic)), exercises=exercises)
        for topic, exercises in folders.items()
        if exercises
    }


def id_of(folder: Path) -> str:
    """The id of a topic or an exercise of the bank, whose folder must have a name that Python can import."""
    return folder.name.replace("_", "-")
