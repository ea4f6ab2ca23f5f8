from itertools import combinations

import pytest

from bayesdrill.answers.catalogue import Label, ListOf, Probability, Quad, SetOf

WORDS = ("A → B", "x, y", "#1", "e")


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_marks_stand_for_the_answer_that_would_be_typed(lang):
    def value(kind, *rows):
        return kind.read(kind.bubbles(lang).typed(rows), lang).value

    true, false = Quad().bubbles(lang).options
    assert value(Quad(), [true], [], [false], [true]) == "T?FT"
    for word in WORDS:
        assert value(Label(WORDS), [word]) == word
        assert value(ListOf(Label(WORDS), 2), [word], ["e"]) == (word, "e")
    for size in range(1, len(WORDS) + 1):
        for members in combinations(WORDS, size):
            assert value(SetOf(WORDS), members) == frozenset(members)


def test_an_empty_set_is_marked_and_a_blank_is_not():
    bubbles = SetOf(WORDS).bubbles("en")
    assert SetOf(WORDS).read(bubbles.typed([[bubbles.none]]), "en").value == frozenset()
    assert bubbles.typed([[]]) == ""
    assert bubbles.allows(WORDS) and not bubbles.allows(["e", bubbles.none])


def test_other_kinds_are_written():
    assert Probability().bubbles("en") is None and ListOf(Probability(), 2).bubbles("en") is None
