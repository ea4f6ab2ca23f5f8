import re

from desks import essay_round
from rounds import Round


def report_of(round_):
    return (round_.run / "results" / "report.html").read_text(encoding="utf-8")


def test_it_names_who_waits_links_each_feedback_and_shows_no_figure_for_an_essay_that_waits(tmp_path):
    round_ = essay_round(tmp_path, {"a+b": "Zeros.", "joão": "Nicer.", "c": None})
    report = report_of(round_)
    assert set(re.findall(r'href="(feedback/.*?)"', report)) == {"feedback/a%2Bb.html", "feedback/jo%C3%A3o.html"}
    assert re.search(r"Not final: .*Student a\+b.*Student joão", report)
    assert "+2&nbsp;waiting" in report and not re.search(r"\b0%", report.partition("<body>")[2])


def test_the_hardest_part_comes_first_and_a_misconception_counts_once_across_exercises(tmp_path):
    round_ = Round(tmp_path, ["histogram-cells", "loss-threshold", "loss-threshold"], students="abcd")
    for student, key in round_.key.items():
        answers = {label: part["answer"] for label, part in key.items() if label != "1c"}
        if student == "a":
            answers |= {label: key[label]["mistakes"]["costs_swapped"] for label in ("2a", "3a")}
        round_.hand_in(student, answers)
    round_.grade()
    report = report_of(round_)
    assert re.findall(r">([\w, ]+)</td><td[^>]*>The costs were swapped</td><td>(.*?)<", report) == [
        ("2a, 3a", "1 (25%)")
    ]
    first_row = re.search(r'(?s)id="parts".*?<tbody>(.*?)</tr>', report)[1]
    assert "<b>1c</b>" in first_row and ">0%<" in first_row and ">4</td>" in first_row and "<p>" in first_row
