from collections import Counter
from random import Random

import pytest

from bayesdrill.practice.drill import Coach, pool
from bayesdrill.practice.progress import Progress
from rounds import bayesdrill


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("BAYESDRILL_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


def test_a_dialogue_reads_names_hints_and_solves(tmp_path):
    replies = ["banana", "1/2", "?", "?", "!", "", "", "", "c_f / (c_m + c_f)", ":q"]
    output = " ".join(bayesdrill("practice", "loss-threshold", stdin="\n".join(replies) + "\n").split())
    wanted = [
        "Could not be read",
        "Wrong. Read as 1/2",
        "The costs were ignored",
        "Write the expected loss",
        "no further hint",
    ]
    wanted += [
        "One half is the threshold",
        "Answer:",
        "Right.",
        "From losses to a threshold",
        "decisions 2 50% The costs were ignored",
    ]
    places = [output.rindex(text) if text.startswith("From") else output.index(text) for text in wanted]
    assert places == sorted(places)
    assert "decisões 2 50% Custos ignorados" in " ".join(bayesdrill("practice", "--progress", "--lang", "pt").split())


def test_every_session_draws_afresh():
    assert len({bayesdrill("practice", "posterior-table", stdin=":q\n") for _ in range(3)}) == 3


def test_a_slip_is_followed_until_its_solution_is_seen(tmp_path):
    drill = Coach(pool("histogram-cells"), "en", Progress(tmp_path / "log")).deal()
    cells, _, needed = drill.variant.questions[:3]
    drill.answer(cells, "77")
    assert drill.answer(needed, f"77 * {drill.variant.exercise.wanted}").verdict == "follow_through"
    drill.reveal(cells)
    assert drill.answer(needed, f"77 * {drill.variant.exercise.wanted}").verdict == "wrong"


def test_a_slip_that_is_carried_on_counts_as_weak_and_is_judged_again(tmp_path):
    drill = Coach(pool("histogram-cells"), "en", Progress(tmp_path / "log")).deal()
    cells, _, needed = drill.variant.questions[:3]
    drill.answer(cells, "77")
    drill.answer(needed, f"77 * {drill.variant.exercise.wanted}")
    standing = drill.progress.over(["histogram-cells"])
    assert (standing.tried, standing.right) == (2, 0)
    drill.answer(cells, str(cells.key))
    assert drill.states[needed.letter].mark.verdict == "wrong"


@pytest.mark.parametrize("exercise", ["posterior-table", "true-false", "d-separation", "gaussian-fit", "laplace"])
def test_a_translation_keeps_the_problem_and_counts_no_part_twice(tmp_path, exercise):
    drill = Coach(pool(exercise), "en", Progress(tmp_path / "log"), Random(1)).deal()
    for asked in drill.variant.questions:
        drill.answer(asked, asked.kind.write(asked.key, "en"))
    twin = drill.translated("pt", {})
    assert twin.variant.freeze().givens == drill.variant.freeze().givens
    assert {state.mark.verdict for state in twin.states.values()} == {"right"}
    for asked in twin.variant.questions:
        assert twin.answer(asked, twin.states[asked.letter].text).verdict == "right"
    assert twin.progress.over([exercise]).tried == len(twin.states)


def test_two_running_copies_share_their_progress(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b'\n{"format":1,"at":"2026-03-01T10:00:00Z","exercise":"laplace","part":"a","right":true}')
    one, other = Progress(log), Progress(log)
    assert one.over(["laplace"]).tried == 1
    other.record("laplace", "b", right=False)
    one.record("laplace", "c", right=True)
    assert [(each.over(["laplace"]).tried, each.over(["laplace"]).right) for each in (one, other)] == [(3, 2)] * 2


def test_practice_leans_towards_what_went_wrong_and_survives_a_damaged_log(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b'{"format": 1, "at": "20')
    for exercise, right in [("laplace", False), ("m-estimate", True), ("histogram-cells", True)] * 8:
        Progress(log).record(exercise, "a", right)
    entries = [*pool("laplace"), *pool("m-estimate"), *pool("histogram-cells")]
    dealt = Counter(Coach(entries, "en", Progress(log), Random(seed)).deal().variant.entry.id for seed in range(30))
    assert dealt["laplace"] > 22


def test_a_program_gives_its_starter_and_never_its_model_solution(tmp_path):
    output = bayesdrill("practice", "code-bernoulli-nb")
    starter = tmp_path / "code-bernoulli-nb" / "bernoulli_nb.py"
    assert "argmax" not in output + starter.read_text(encoding="utf-8")
    starter.write_text("mine", encoding="utf-8")
    bayesdrill("practice", "code-bernoulli-nb")
    assert starter.read_text(encoding="utf-8") == "mine"


def test_a_misspelt_topic_gets_the_nearest():
    assert "Did you mean 'smoothing'" in bayesdrill("practice", "smothing", code=1)


@pytest.mark.parametrize(
    ("name", "topic"), [("Suavização", "smoothing"), ("redes bayesianas", "networks"), ("decisoes", "decisions")]
)
def test_a_topic_goes_by_its_name_too(name, topic):
    assert pool(name, "pt") == pool(topic)
