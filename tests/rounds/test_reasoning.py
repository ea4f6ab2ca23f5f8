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


def test_explain_speaks_of_the_value_that_a_mistake_gave_the_student(tmp_path):
    givens = 'prevalence = "0.027", sensitivity = "0.86", specificity = "0.91"'
    round_ = Round(tmp_path, [f'id = "screening"\ngivens = {{ {givens} }}'], students=["007"])
    round_.hand_in("007", {"1b": "0.4", "1c": "0.667"})  # 0.4 / 0.6, where the true posterior gives 0.266
    round_.grade()
    told = " ".join(bayesdrill("explain", round_.run, "007", "1c").split())
    assert "built on: the student's own 1b" in told
    assert "The ratio is upside down. 0.6670 is the number of true positives per false alarm." in told
