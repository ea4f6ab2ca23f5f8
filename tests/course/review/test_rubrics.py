from fractions import Fraction
from random import Random

import pytest

from bayesdrill.authoring.bank import built_in, find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.course.review.rubrics import rubric_of


def rubric(entry, seed=0, lang="en"):
    variant = Recipe(entry).draw(Random(seed), lang)
    return rubric_of(variant, variant.questions[0], "1a", {})


def own(folder, *rubrics):
    tables = "".join(
        f"[[question]]\ntext = 'Why {n}?'\nanswer = 'So.'\nrubric = '''\n{it}'''\n" for n, it in enumerate(rubrics)
    )
    (folder / "why.toml").write_text(f'kind = "open"\ntitle = "Why"\n{tables}', encoding="utf-8")
    return find("./why.toml", folder)


@pytest.mark.parametrize("name", [name for name, entry in built_in().items() if entry.topic == "discussion"])
def test_the_lines_of_the_banks_rubrics_add_up_and_are_one_rubric_for_the_class(name):
    rubrics = [rubric(built_in()[name], seed, lang) for seed in range(3) for lang in ("en", "pt")]
    assert {sum(line.share for line in each.lines) for each in rubrics} == {1}
    assert len({each.id for each in rubrics}) == 1


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("- 75%: one\n- **25 %** two", ["3/4", "1/4"]),
        ("Look for:\n\n1. one (3 points)\n2. two (1 pt)", ["3/4", "1/4"]),
        ("* 1,5 pontos - one\n* 0,5 ponto: two", ["3/4", "1/4"]),
        ("- one\n- two", ["1/2", "1/2"]),
        ("Half for each of two reasons.", []),
    ],
)
def test_a_rubric_as_instructors_write_it(tmp_path, text, shares):
    lines = rubric(own(tmp_path, text)).lines
    assert [(line.text, line.share) for line in lines] == list(zip(["one", "two"], map(Fraction, shares), strict=False))


def test_each_question_of_a_file_has_its_own_rubric(tmp_path):
    entry = own(tmp_path, "- 100%: one", "- 100%: another")
    assert len({rubric(entry, seed).id for seed in range(10)}) == 2
