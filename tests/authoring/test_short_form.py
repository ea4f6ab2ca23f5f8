"""Givens with ranges, and mistakes on one line."""

from random import Random

import pytest
from sympy import Rational

from bayesdrill.authoring import Count, Exercise, between, decimal, drawn, one_of, part


class Boxes(Exercise):
    story: str = one_of("pens", "eggs")
    boxes: int = between(3, 12)
    share: Rational = between("0.1", "0.5", step="0.05")
    each: int = drawn(lambda rng: 10 * rng.randint(2, 9))
    spare: int = 1

    @part(Count)
    def total(self):
        return self.boxes * self.each

    total.mistakes(added=lambda s: s.boxes + s.each, one_box=lambda s: s.each)


@pytest.mark.parametrize("seed", range(10))
def test_ranges_draw_what_the_long_form_does(seed):
    rng = Random(seed)
    long_form = Boxes(
        story=rng.choice(("pens", "eggs")),
        boxes=rng.randint(3, 12),
        share=decimal(rng, "0.1", "0.5", step="0.05"),
        each=10 * rng.randint(2, 9),
    )
    assert Boxes.draw(Random(seed)).dump() == long_form.dump()


def test_short_mistakes_have_their_names_and_values():
    assert Boxes.from_ranges(Random(0), boxes=4, each=30).wrong_answers("total") == {"added": 34, "one_box": 30}


def test_a_range_is_never_taken_for_a_value():
    with pytest.raises(TypeError, match="no value for story, share, each"):
        Boxes(boxes=3)
    with pytest.raises(TypeError, match="Did you mean 'boxes'"):
        Boxes.from_ranges(Random(0), boxs=3)


def test_a_short_mistake_changes_no_other_class_and_takes_no_others_name():
    with pytest.raises(TypeError, match="belongs to another class"):
        Boxes.total.mistakes(doubled=lambda s: 2 * s.total)
    with pytest.raises(TypeError, match="'size' is the name of a mistake and of something else"):

        class Clash(Exercise):
            size: int

            @part(Count)
            def twice(self):
                return 2 * self.size

            twice.mistakes(size=lambda s: s.size)
