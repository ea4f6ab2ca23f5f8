"""Four statements on one theme. A theme is a TOML file, with a module of the same name for its computed claims."""

from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Annotated, Literal, Self, get_args

from bayesdrill.authoring import QuadExercise, Theme

ThemeName = Literal[
    "dimensionality",
    "risk",
    "k-classes",
    "two-step-model",
    "generative-discriminative",
    "common-cause-xor",
    "independence",
    "naive-bayes",
    "attribute-families",
    "thresholds",
    "wrong-model",
    "independence-price",
    "networks-sampling",
    "evaluation",
    "smoothing",
    "gaussian",
    "linear-boundaries",
]


class TrueFalse(QuadExercise):
    level = "intermediate"

    @classmethod
    def draw(cls, rng: Random, *, theme: Annotated[ThemeName | None, "a random one by default"] = None) -> Self:
        return super().draw(rng, theme=theme or rng.choice(get_args(ThemeName)))

    @classmethod
    def theme_named(cls, name: str) -> Theme:
        return _load(name.replace("-", "_"))


@cache
def _load(stem: str) -> Theme:
    claims = import_module(f"{__package__}.themes.{stem}")
    return Theme(Path(__file__).with_name("themes") / f"{stem}.toml", vars(claims))
