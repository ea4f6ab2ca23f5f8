"""Which of a student's files make the attempt that counts, and what is left in doubt."""

import itertools
from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from bayesdrill.intake.choices import choose_file
from downloads import answers, gradescope, zipped
from receiving import NOW, Reception

JOAO = "João da Silva_101_assignsubmission_file"
PDF = b"%PDF-1.7 ..."
START = datetime(2020, 3, 1, 12, tzinfo=UTC)


def sent(day, files):
    return gradescope(([("J", "007")], f"2020-03-0{day} 10:00:00 Z", files))


def from_moodle(files):
    return {f"{JOAO}/{name}": content for name, content in files.items()}


@pytest.mark.parametrize(
    ("text", "rivals", "strays"),
    [
        (answers() + "1a: 1/3", {"1a": "1/3"}, ()),
        (answers() + "0.7", {"1b": "0.7"}, ()),
        ("the second is 0.3\n" + answers(second=""), {}, ("the second is 0.3",)),
        (answers(first="1/2\nb) spam", second=""), {}, ("b) spam",)),
    ],
)
def test_lines_that_may_be_answers_are_kept_for_a_person(tmp_path, text, rivals, strays):
    attempt = Reception(tmp_path).take({"a": text}).attempt()
    second_values = {label: lines[-1] for label, lines in attempt.rivals.items()}
    assert (second_values, attempt.answer_files[0].contents.strays) == (rivals, strays)


def test_an_answer_under_an_unknown_label_is_kept_too(tmp_path):
    attempt = Reception(tmp_path).take({"a": answers(second="") + "1c: 0.3"}).attempt()
    assert attempt.answers == {"1a": "1/2", "1c": "0.3"}


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"007/a": answers("070")}, "wrong_header"),
        ({"a": answers(run="00000000")}, "other_run"),
        ({"a": answers(), "b": answers(first="1/3")}, "several_attempts"),
        ({"007.txt": ""}, "nothing_filled_in"),
        ({"a": answers(first="", second="")}, "nothing_filled_in"),
    ],
)
def test_what_needs_a_person(tmp_path, files, code):
    assert Reception(tmp_path).take(files).doubts() == {"007": [code]}


@pytest.mark.parametrize(
    ("files", "description"),
    [
        ({"007/a": answers(first="", second=""), "007/scan.pdf": PDF}, "is a PDF"),
        ({f"{JOAO}/a.docx": zipped({"word/document.xml": "1a: 1/2"})}, "is a Word file"),
        ({"007.rtf": "{\\rtf1\n" + answers()}, "is a rich-text document"),
        ({"007.txt": bytes(range(256))}, "is not a text file"),
        ({"007.txt": answers() + "#" * 2**20}, "is over the limit"),
        ({"007.zip": b"PK"}, "is a broken zip"),
    ],
)
def test_what_only_a_person_can_read_stands_beside_the_blank_parts(tmp_path, files, description):
    reception = Reception(tmp_path).take(files)
    (unread,) = reception.standing().unread
    assert unread.contents.description.en.startswith(description)
    assert reception.attempt().answers == {}


def test_the_later_attempt_counts_whole_in_any_order(tmp_path):
    early = sent(1, {"a.txt": answers(first="1"), "nb.py": "old", "extra.py": "old extra"})
    late = sent(2, {"a.txt": answers(first="2"), "nb.py": "new"})
    for number, order in enumerate(itertools.permutations([early, late])):
        reception = Reception(tmp_path / f"order{number}", functions={"fit"}).take(order[0]).take(order[1])
        assert (reception.programs(), reception.firsts(), reception.doubts()) == ({"nb.py": "new"}, {"007": "2"}, {})


def test_sending_the_same_work_again_is_not_later(tmp_path):
    reception = Reception(tmp_path, deadline=START).take(sent(1, {"a": answers()})).take(sent(5, {"b": answers()}))
    standing = reception.take({"c": answers()}).standing()
    assert ([contender.days_late for contender in standing.contenders], standing.doubts) == ([0], ())


@pytest.mark.parametrize(
    ("later", "code"),
    [
        ({"a": answers(first="", second="")}, "nothing_filled_in"),
        ({"a": answers(second="")}, "left_blank"),
        ({"a.pdf": PDF}, "unread"),
    ],
)
def test_a_later_blank_or_unreadable_attempt_needs_a_person(tmp_path, later, code):
    assert Reception(tmp_path).take(sent(1, {"a": answers()})).take(sent(2, later)).doubts() == {"007": [code]}


def test_a_helper_in_a_subfolder_is_part_of_the_attempt_and_an_old_version_is_not(tmp_path):
    files = {"007/a.txt": answers(), "007/nb.py": "new", "007/lib/utils.py": "helper", "007/more/io.py": "other"}
    reception = Reception(tmp_path / "one", functions={"fit"}).take(files)
    assert (set(reception.programs()), reception.doubts()) == ({"nb.py", "utils.py", "io.py"}, {})
    reception = Reception(tmp_path / "two", functions={"fit"}).take(files | {"007/old/nb.py": "old"})
    assert reception.doubts() == {"007": ["several_programs"]}


def test_a_choice_picks_the_attempt_and_clears_its_doubts(tmp_path):
    reception = Reception(tmp_path).take({"a": answers()}).take({"a": answers(first="9", run="other")})
    standing = reception.standing()
    reception.add(choose_file("007", standing, standing.files[1].sha256, reason="Asked.", at=NOW))
    assert (reception.firsts(), reception.doubts()) == ({"007": "9"}, {})


@pytest.mark.parametrize(
    "downloads",
    [
        [{"mine/a.txt": answers(), "mine/nb.py": "code"}],
        [{"007/a.txt": answers(), "007/src/nb.py": "code"}],
        [{"007/a.txt": answers()}, {"007/a.txt": answers(), "007/nb.py": "code"}],
        [{"dasilvajoão_1_2_a.txt": answers(), "dasilvajoão_1_3_nb-1.py": "code"}],
        [{f"{JOAO}/a.txt": answers(), f"{JOAO}/code.zip": zipped({"nb.py": "code", ".venv/lib/x.py": "other"})}],
    ],
)
def test_programs_belong_to_the_attempt(tmp_path, downloads):
    reception = Reception(tmp_path, functions={"fit"})
    for files in downloads:
        reception.take(files)
    assert (reception.programs(), reception.firsts(), reception.doubts()) == ({"nb.py": "code"}, {"007": "1/2"}, {})


def test_a_notebook_with_large_plots_is_a_program(tmp_path):
    reception = Reception(tmp_path, functions={"fit"})
    assert list(reception.take({"a.txt": answers(), "nb (1).ipynb": "{" + " " * 2**20 + "}"}).programs()) == [
        "nb.ipynb"
    ]


def test_markup_in_a_text_box_keeps_its_meaning(tmp_path):
    page = {"João da Silva_1_assignsubmission_onlinetext/onlinetext.html": "<p>1a: 8<sup>15</sup> &lt; x<![x]></p>"}
    assert Reception(tmp_path).take(page).firsts() == {"007": "8^(15) < x<![x]>"}


def test_work_that_had_already_come_was_not_sent_later(tmp_path):
    reception = Reception(tmp_path, deadline=START).take(from_moodle({"a": answers()}), now=START)
    reception.take(from_moodle({"a": answers()}), START + timedelta(9))
    assert [contender.days_late for contender in reception.standing().contenders] == [0]


def test_a_later_attachment_does_not_make_the_answers_late(tmp_path):
    reception = Reception(tmp_path, deadline=START).take(from_moodle({"a": answers()}), START)
    reception.take(from_moodle({"a": answers(), "more.pdf": PDF}), START + timedelta(9))
    assert [contender.days_late for contender in reception.standing().contenders] == [
        0,
        9,
    ]  # late only with the attachment
    assert reception.doubts() == {"007": ["came_later"]}


def test_a_last_attempt_without_its_program_needs_a_person(tmp_path):
    reception = Reception(tmp_path, functions={"fit"})
    reception.take(from_moodle({"a": answers(), "nb.py": "def fit(): return 1"}), START)
    reception.take(from_moodle({"a": answers()}), START + timedelta(1))
    assert reception.doubts() == {"007": ["left_blank"]}


@pytest.mark.parametrize("seed", range(60))
def test_the_last_answers_and_program_count_in_any_order_of_downloads(tmp_path, seed):
    random = Random(seed)
    history = [(random.choice("12"), random.choice("xy")) for _ in range(random.randint(1, 6))]
    reception = Reception(tmp_path, functions={"fit"})
    for day, (typed, code) in random.sample(list(enumerate(history)), len(history)):
        reception.take(from_moodle({"a": answers(first=typed), "nb.py": code}), START + timedelta(day))
    assert (reception.firsts()["007"], reception.programs()["nb.py"], reception.doubts()) == (*history[-1], {})
