"""A round with parts that build on the student's own example, from the file to the feedback."""

import pytest

from rounds import Round, bayesdrill

pytestmark = pytest.mark.slow

LOSSES = 'id = "invent-losses"\ngivens = { posterior = ["0.6", "0.1", "0.3"], best = 2, likeliest_risk = "2.9" }'


def test_feedback_gives_the_key_for_the_students_own_example(tmp_path):
    round_ = Round(tmp_path, [LOSSES], 'feedback = "full"')
    round_.hand_in("007", {"1a": "2; 9; 1; 1; 10; 10", "1b": "2.9; 0.9; 8"})
    round_.hand_in("008", {"1a": "2; 9; 5; 5; 10; 10", "1b": "2.9; 4.5; 7"})
    round_.grade()
    assert "2.9; 0.9; 7 (for the answer handed in for (a))" in round_.feedback("007")
    assert "deciding 2 has risk 4.5, which is not below the 2.9 of deciding 1" in round_.feedback("008")
    assert [part["verdict"] for part in round_.parts("008").values()] == ["wrong", "follow_through", "blank"]


def test_check_warns_without_a_key(tmp_path):
    round_ = Round(tmp_path, [LOSSES, "derive-threshold", "network-from-story"], students=["007"])
    file = round_.hand_in("007", {"1a": "2; 9", "2a": "A, B, A", "3a": "V -> W -> V"})
    said = " ".join(bayesdrill("check", file, code=None).split())
    for warning in ("Give all 6 numbers", "Step A stands twice", "These edges form a cycle"):
        assert warning in said
