import os
import re
from collections import defaultdict
from functools import partial
from random import Random

import pytest

from bayesdrill.authoring.bank import built_in
from bayesdrill.authoring.givens import choices
from bayesdrill.authoring.variant import Recipe
from bayesdrill.rounds.verifying import sweep
from rounds import Round, bayesdrill, in_a_process

CALCULATIONS = [entry for entry in built_in().values() if entry.exercise.kind == "calculation"]
OPTIONS = [
    (entry.id, name, choice)
    for entry in CALCULATIONS
    for name, option in entry.exercise.options().items()
    for choice in choices(option.annotation)
    if choice != str(option.default)
]


@pytest.mark.parametrize("exercise", [it.id for it in built_in().values() if it.exercise.kind != "program"])
def test_verify_finds_no_defect(exercise):
    assert built_in()[exercise].languages == ("en", "pt")
    assert sweep(exercise, {}, variants=12).defects == []


@pytest.mark.parametrize(("exercise", "name", "choice"), OPTIONS)
def test_verify_finds_no_defect_under_an_option(exercise, name, choice):
    assert sweep(exercise, {name: choice}, variants=4).defects == []


@pytest.mark.parametrize("alpha", ["0.01", "0.1", "1/2", "1", "5", "100"])
def test_laplace_takes_any_alpha(alpha):
    assert sweep("laplace", {"alpha": alpha}, variants=6).defects == []


@pytest.mark.parametrize("entry", CALCULATIONS, ids=lambda entry: entry.id)
def test_a_calculation_has_stories_parts_hints_and_mistakes(entry):
    variants = [Recipe(entry).draw(Random(seed), "en") for seed in range(24)]
    assert len({variant.exercise.story for variant in variants}) >= 3
    for variant in variants[:4]:
        assert 2 <= len(variant.questions) <= 8
        assert all(variant.hints(asked) for asked in variant.questions)
        assert sum(len(variant.mistakes(asked)) for asked in variant.questions) >= 2


@pytest.mark.parametrize("entry", CALCULATIONS, ids=lambda entry: entry.id)
def test_every_part_has_a_known_mistake(entry):
    exercise = Recipe(entry).draw(Random(0), "en").exercise
    for name in exercise.keys():  # noqa: SIM118 (no dict)
        assert any(
            exercise.is_mistaken_in(name, mistake) or exercise.must_show(mistake, name) for mistake in exercise.mistakes
        )


@pytest.mark.parametrize("entry", built_in().values(), ids=lambda entry: entry.id)
def test_no_calculation_is_written_once_for_each_language(entry):
    for lang in entry.languages:
        template = entry.template(lang).read_text("utf-8")
        assert re.findall(r"(?<![|.\w])(?:frac|times|plus)\(.*|\|\w*result\b|\{% (?:do|macro) .*", template) == []


def test_exercises_that_read_one_file_of_stories_say_that_they_share_them():
    names = defaultdict(set)
    for entry in built_in().values():
        template = entry.template("en").read_text("utf-8")
        for stories in re.findall(r'from "shared/\w+.en.j2" import \w+|cells.samples', template):
            names[stories].add(entry.exercise.shares_stories)
    assert len(names) > 5
    assert {stories: shared for stories, shared in names.items() if len(shared) > 1 or "" in shared} == {}


def test_a_seed_gives_the_same_sheets_in_every_process(tmp_path):
    def issued(hash_seed):
        run = partial(in_a_process, env=os.environ | {"PYTHONHASHSEED": hash_seed})
        round_ = Round(tmp_path / hash_seed, list(built_in()), run=run)
        pages = [*(round_.run / "handouts").glob("*/*"), *(round_.run / "private" / "solutions").iterdir()]
        return round_.key, {path.relative_to(round_.run): path.read_bytes() for path in pages}

    (key, pages), (other_key, other_pages) = issued("1"), issued("2")
    assert key == other_key
    assert [path for path in pages if pages[path] != other_pages[path]] == []


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_the_list_of_the_bank_shows_no_template_code(lang):
    assert not set("{}") & set(bayesdrill("list", "--lang", lang))
