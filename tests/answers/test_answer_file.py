import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesdrill.answers.answer_file import Conflict, Stray, Typed, parse_answer_file

ISSUED = """\
# Lista: 1 - Student 01
run: 3f9a1c2e
student: 007

# ---- 1. Smoothing ----

# 1a. What is asked, over
#     two lines.
# Answer: probability
1a: {}

# 1b. Explain.
# Answer: text
1b: {}

# ---- 2. Loss ----

# 2a. More.
# Answer: real
2a: {}
"""


def typed(text, essays=()):
    return {label: answer.text for label, answer in parse_answer_file(text, essays).answers.items()}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n", "\u2028"])
def test_the_issued_file(line_end):
    file = parse_answer_file("\ufeff" + ISSUED.format("3/7", "", "2").replace("\n", line_end))
    assert (file.run, file.student, file.lang, file.strays, file.conflicts) == ("3f9a1c2e", "007", "en", (), ())
    assert file.answers == {"1a": Typed("3/7", 10), "1b": Typed("", 14), "2a": Typed("2", 20)}
    assert file.forms == {"1a": "probability", "1b": "text", "2a": "real"}


@pytest.mark.parametrize(
    "header", ["lista: x\naluno: 007", "# Lista : x\n#ALUNO=007  # eu", "# aluno: 9\naluno: 007\nlista: x"]
)
def test_headers(header):
    file = parse_answer_file(f"{header}\n1a: 2")
    assert (file.run, file.student, file.lang) == ("x", "007", "pt")


@pytest.mark.parametrize(
    "line",
    [
        *("2a: -.5", "2A = -.5", "2a) -.5", "2.a) -.5", "(2a) -.5", "2a. -.5", "2 a : -.5", "2(a): -.5", "2a -.5"),
        *("\t2a\xa0:\u2009-.5\u200b ", "2a:-.5 # sure", "2a:\n\n  -.5", "2a:\n# hm\n= -.5", "2a) = -.5", "2ª: -.5"),
        *("Q2a: -.5", "**2a:** -.5", "- 2a: -.5", "2a：-.5", "2a: -.5\n2a:", "2a: -.5\n2a: - .5"),
    ],
)
def test_ways_of_writing_an_answer(line):
    file = parse_answer_file(line)
    assert (typed(line), file.strays, file.conflicts) == ({"2a": "-.5"}, (), ())


@pytest.mark.parametrize("answer", ["2d", "2d + 1", "2e-3", "3 x 4", "2x = 6", "(2d)^2", "2M^d", "1.5e3"])
def test_a_formula_on_the_next_line_is_no_label(answer):
    assert typed(f"1a:\n{answer}\n1b: 1") == {"1a": answer, "1b": "1"}


def test_a_commented_answer_is_none_and_lends_its_lines_to_nobody():
    assert typed("1a: # 0.3\n# 1b: 0.4\n0.5") == {"1a": ""}
    assert parse_answer_file("1a:\n# 1b. Next?\n0.5").strays == (Stray("0.5", 3),)


def test_a_label_given_twice_is_a_conflict_and_never_one_of_its_answers():
    file = parse_answer_file("student: 1\nstudent: 2\n1a: 1 1/2\n1A) 11/2")
    assert file.answers["1a"].text == "1 1/2 or 11/2"
    assert file.conflicts[0].label == "student"
    assert file.conflicts[1] == Conflict("1a", (Typed("1 1/2", 3), Typed("11/2", 4)))


@pytest.mark.parametrize(
    ("lines", "text", "rivals"),
    [
        ("3/7\n= 0.43", "3/7 = 0.43", []),
        ("(1 +\n2) / 7", "(1 + 2) / 7", []),
        ("0.1;\n0.2", "0.1; 0.2", []),
        ("V\nF\nV\nF", "V F V F", []),
        ("9.099×10\n−1", "9.099×10 −1", []),
        ("cells = 4321\nso the average is 2", "cells = 4321\nso the average is 2", []),
        ("By Bayes:\nP(B) = 0.12\nP = 0.03/0.12\n= 0.25", "By Bayes:\nP(B) = 0.12\nP = 0.03/0.12 = 0.25", []),
        ("0.3\nso the other is 0.7", "0.3", [True]),
        ("0.3\nor 0.7", "0.3 or 0.7", []),
        ("0.3\n0.7", "0.3 = 0.7", [True]),
        ("0.3\n-0.1", "0.3 = -0.1", [True]),
        ("0.3\nactually it is 0.7", "0.3", [True]),
        ("spam\n\nham", "spam", [True]),
        ("0.3\nI used the rule from the lecture", "0.3", [False]),
        ("VFVF\n\nObrigada!", "VFVF", [False]),
    ],
)
def test_lines_under_an_answer(lines, text, rivals):
    file = parse_answer_file(f"1a: {lines}")
    assert (file.answers["1a"].text, [stray.rival for stray in file.strays]) == (text, rivals)


@pytest.mark.parametrize("indent", ["", "  "])
def test_an_essay_loses_nothing(indent):
    lines = ["So # 1:", "# a heading", "", "2a) looks like a label", "1a: so does this", "student: a word", "# the end"]
    file = parse_answer_file(ISSUED.format("1", f"\n{indent}".join(lines), "2"), essays={"1b"})
    assert {label: text for label, (text, _) in file.answers.items()} == {"1a": "1", "1b": "\n".join(lines), "2a": "2"}
    assert (file.student, file.conflicts, file.strays) == ("007", (), ())


def test_many_blank_repeats_hide_no_answer():
    text = "1a:\n1b: x\n" + "1a:\n1b:\n" * 20_000 + "1a: 3\n"
    assert parse_answer_file(text, ["1b"]).answers["1a"].text == "3"


def test_an_essay_ends_without_the_comments_too():
    assert typed("1a: one\ntwo\n1b) 3\n", {"1a"}) == {"1a": "one\ntwo", "1b": "3"}


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["1a: ", "1b) ", "2a ", "", "  ", "= ", "or "]), max_size=8), st.booleans())
def test_no_line_is_dropped(starts, essay):
    file = parse_answer_file("\n".join(f"{start}w{n}w" for n, start in enumerate(starts)), ["1a"] * essay)
    kept = " ".join(line.text for line in (*file.answers.values(), *file.strays))
    assert all(f"w{n}w" in kept for n in range(len(starts)))
