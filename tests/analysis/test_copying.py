import re
from itertools import product
from math import log
from random import Random

import numpy as np
import pytest

from bayesdrill.analysis import copying
from bayesdrill.analysis.copying import copy_signals
from bayesdrill.analysis.extracts import Paper
from rounds import SIX, Round


def paper(number, keys, wrong):
    return Paper(student=str(number), keys=keys, wrong=wrong)


def variant(rng, values=300):
    """Three parts that hang together, as a real exercise's do: one coincidence brings all three."""
    drawn = 1.03 ** rng.randrange(values)
    return {("exercise", part, 0): drawn * scale for scale, part in enumerate("abc", 1)}


def spares(number, count):
    rng = Random(number)
    return [variant(rng) for _ in range(count)]


def honest_class(size, rng):
    """Everyone misreads every exercise, and so types the whole key of some other possible variant."""
    return [paper(n, [variant(rng) for _ in range(4)], [variant(rng) for _ in range(4)]) for n in range(size)]


def test_honest_classes_rarely_show_a_signal():
    rng = Random(1)
    assert sum(bool(copy_signals(honest_class(30, rng), spares)) for _ in range(100)) <= 2


def test_a_long_honest_sheet_needs_few_spare_variants():
    rng, drawn = Random(3), {}
    papers = [paper(n, *([variant(rng, 100) for _ in range(40)] for _ in range(2))) for n in range(30)]

    def counted(number, count):
        drawn[number] = count
        return [variant(rng, 100) for _ in range(count)]

    assert copy_signals(papers, counted) == []
    assert sum(drawn.values()) < 40 * copying.SPARE_VARIANTS / 4


def test_a_few_chance_matches_among_many_wrong_numbers_make_no_suspect():
    rng = Random(4)

    def long_variant():
        return {("exercise", "counts", place): rng.randrange(1, 12) for place in range(12)}

    papers = [paper(n, *([long_variant() for _ in range(10)] for _ in range(2))) for n in range(10)]
    assert copy_signals(papers, spare_keys=None) == []  # and no spare is drawn


def test_a_copier_is_found_with_the_source():
    papers = honest_class(100, Random(2))
    papers[5] = paper(5, papers[5].keys, papers[40].keys)
    assert [signal[:3] for signal in copy_signals(papers, spares)] == [("5", "40", {1: 3, 2: 3, 3: 3, 4: 3})]


@pytest.mark.parametrize("seed", range(5))
def test_the_chance_is_that_of_trying_every_choice_of_variants(seed):
    rng = Random(seed)
    fits = [[rng.choice((0, 0, 0, 1, 3)) for _ in range(9)] for _ in range(3)]

    def surprise(choice):
        shares = (sum(other >= fit[place] for other in fit) / 9 for fit, place in zip(fits, choice, strict=True))
        return sum(round(-4 * log(share)) for share in shares)

    as_surprising = sum(surprise(choice) >= surprise((2, 2, 2)) for choice in product(range(9), repeat=3))
    assert copying.chance_of_matches([np.bincount(fit) for fit in fits], [fit[2] for fit in fits]) == pytest.approx(
        as_surprising / 9**3
    )


def test_the_report_names_mistakes_patterns_and_copies_and_changes_no_mark(tmp_path, monkeypatch):
    monkeypatch.setattr("bayesdrill.analysis.copying.SPARE_VARIANTS", 100)
    round_ = Round(tmp_path, SIX, students=[f"s{n}" for n in range(10)])
    keys = round_.key
    for number, (student, key) in enumerate(keys.items()):
        answers = {label: part["answer"] for label, part in (keys["s9"] if number == 0 else key).items()}
        if number % 2:
            answers |= {"5a": key["5a"]["mistakes"]["costs_swapped"], "3c": f"({answers['3c']})/7"}
        round_.hand_in(student, answers)
    assert "1 copy signal" in round_.grade()
    report = (round_.run / "results" / "report.html").read_text(encoding="utf-8")
    assert "The costs were swapped</td><td>5 (50%)" in report
    assert "0.14 times the key</td><td>5</td>" in report
    sentence = " ".join(re.sub("<.*?>", "", report).split())
    assert re.search(
        r"wrong numbers of Student s0 \(s0\), in exercises .* right on the sheet of Student s9 \(s9\)", sentence
    )
    assert report.count(f'typed">{keys["s9"]["1a"]["answer"]}</td>') >= 2  # what each of the two typed
    assert report.count("<svg") == 2
    assert round_.outcome("s0")[0] in ("graded", "needs_review")
    assert round_.parts("s9")["1a"]["verdict"] == "right"
    monkeypatch.setattr("bayesdrill.rounds.results.spare_keys", None)  # they are kept
    assert "1 copy signal" in round_.grade()
