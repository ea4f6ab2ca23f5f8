from typing import Annotated, Literal

import msgspec
import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.settings import TomlFile


class Question(msgspec.Struct, forbid_unknown_fields=True):
    text: str | dict[Literal["en", "pt"], str]
    points: Annotated[float, msgspec.Meta(ge=0)] = 1
    tags: tuple[str, ...] = ()


class Quiz(msgspec.Struct, forbid_unknown_fields=True):
    question: Annotated[list[Question], msgspec.Meta(min_length=1)]
    order: Literal["fixed", "shuffled"] | None = None


FIRST = '[[question]]\ntext = "a"\npoints = 2\n[[question]]\n'


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (FIRST + 'text = "b"\npionts = 1', 6, "unknown setting 'pionts'. Did you mean 'points'"),
        (FIRST + 'text = "b"\npoints = -1', 6, "points: Expected `float` >= 0.0$"),
        (FIRST + 'text = "b"\ntags = ["a", 1]', 6, "tags: Expected `str`, got `int`$"),
        (FIRST + 'text = { fr = "b" }', 5, "text: 'fr' is not a choice. Choose from: en, pt"),
        (FIRST + "points = 1", 4, "the setting 'text' is missing"),
        ('order = "shufled"', 1, "Did you mean 'shuffled'"),
        ("question = []", 1, "question: Expected `array` of length >= 1$"),
        ("", None, "the setting 'question' is missing"),
        (FIRST + "points = 1,5", 5, "Write decimals with a point"),
        (FIRST + "tags = [\n\n", 6, "not valid TOML"),
        ('{"order": "fixed"}', None, "seems to be JSON"),
        ("a = " + "[" * 5000, None, "nested too deeply"),
    ],
    ids=range(12),
)
def test_a_slip_is_named_at_its_line(tmp_path, text, line, message):
    (tmp_path / "quiz.toml").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=message) as error:
        TomlFile(tmp_path / "quiz.toml").convert(Quiz)
    assert error.value.line == line
