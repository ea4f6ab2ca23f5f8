import html
import os
import re
import zipfile
from pathlib import Path

import pytest

from guides import commands_in, run_as_written, text_of
from quiz_readers import read_canvas, read_moodle
from rounds import SIX, assignment_text, bayesdrill

each_target = pytest.mark.parametrize("target", ["moodle", "qti"])
AWKWARD = r"a}b #1 ~ <i> & {1:NUMERICAL:=3} {#1} ]]> " + "\\"


def export(folder, target, exercises, settings="", *, variants=2, seed=("--seed", "test"), code=0):
    """What the command printed, and the file."""
    source, output = folder / "hw1.toml", folder / "quiz"
    source.write_text(assignment_text(exercises, settings), encoding="utf-8")
    return bayesdrill("export", target, source, "--variants", variants, "-o", output, *seed, code=code), output


def read(target, file):
    return read_moodle(file.read_bytes()) if target == "moodle" else read_canvas(file)


@each_target
def test_a_seed_fixes_the_file_and_more_variants_leave_the_first_alone(target, tmp_path):
    first = export(tmp_path, target, SIX)[1].read_bytes()
    pools = read(target, tmp_path / "quiz")
    assert os.name != "posix" or not (tmp_path / "quiz").stat().st_mode & 0o077
    assert [len(pool) for pool in pools] == [2] * 6 and all(a.text != b.text for a, b in pools)
    assert export(tmp_path, target, SIX)[1].read_bytes() == first
    assert [pool[:2] for pool in read(target, export(tmp_path, target, SIX, variants=3)[1])] == pools
    assert read(target, export(tmp_path, target, SIX, seed=())[1]) != pools


@each_target
def test_programs_are_left_out_with_a_message(target, tmp_path):
    exercises = ["code-metrics", 'one_of = ["code-metrics", "laplace"]', 'id = "screening"\npoints = 0']
    said, file = export(tmp_path, target, exercises)
    assert "Exercise 1, code-metrics, is left out" in said and "Exercise 2, code-metrics, is left out" in said
    assert "Exercise 3 is left out" in said
    assert [len(pool) for pool in read(target, file)] == [2]
    file.unlink()
    assert "nothing here can go into" in export(tmp_path, target, ["code-metrics"], code=1)[0]
    assert not file.exists()


@each_target
def test_a_dropped_part_is_shown_without_a_box_and_gives_up_its_points(target, tmp_path):
    whole, dropped = read(target, export(tmp_path, target, ["screening", 'id = "screening"\ndrop = ["a"]'])[1])
    assert len(dropped[0].parts) == len(whole[0].parts) - 1 and "This part is not marked" in dropped[0].text
    assert sum(box.points for box in dropped[0].boxes) == 10


@each_target
def test_a_quad_is_one_choice_among_all_sixteen_patterns(target, tmp_path):
    said, file = export(tmp_path, target, ["true-false"], 'language = "pt"\nquad_scoring = "partial"')
    assert "all or nothing" in said
    first, second = ([text for text, _, _ in box.answers] for it in read(target, file)[0] for box in it.boxes)
    assert first == second and len(set(first)) == 16 and first[0] == "V V V V"


@each_target
def test_an_instructors_text_stays_text(target, tmp_path):
    own = tmp_path / "own"
    own.mkdir()
    (own / "exercise.py").write_text(
        "from bayesdrill.authoring import Exercise, Label, mistake, part\n"
        "class Own(Exercise):\n"
        "    word: str\n"
        f"    @classmethod\n    def draw(cls, rng): return cls(word={AWKWARD!r})\n"
        "    @part(lambda self: Label((self.word, '=b', '%50%c')))\n    def pick(self): return '%50%c'\n"
        "    @mistake(pick)\n    def first(self): return self.word\n",
        encoding="utf-8",
    )
    (own / "en.md.j2").write_text(
        "# Own\n{{ word|literal }}\n"
        "## part pick\nPick.\n### solution\nSo.\n### mistake first: First\n{{ word|literal }}",
        encoding="utf-8",
    )
    ((exercise,),) = read(target, export(tmp_path, target, ['path = "own"'], variants=1)[1])
    (box,) = exercise.boxes
    (text, _, feedback), *others = box.answers
    assert others == [("=b", False, ""), ("%50%c", True, "")]
    for shown in (text, *(html.unescape(re.sub("<[^>]*>", "", it)) for it in (feedback, exercise.text))):
        assert AWKWARD in shown.replace("∼", "~")


@each_target
def test_multiple_choice_from_a_toml_file(target, tmp_path):
    question = '[[question]]\ntext = "Which?"\nright = "Sound"\nwrong = ["Flawed", "Odd"]\n'
    (tmp_path / "pick.toml").write_text(f'kind = "choice"\ntitle = "Pick"\n{question}', encoding="utf-8")
    (pool,) = read(target, export(tmp_path, target, ['path = "pick.toml"'], variants=12)[1])
    letters = [re.search(r"(\w)\.</strong> Sound", exercise.text)[1] for exercise in pool]
    assert set(letters) == set("ABC")
    assert all(exercise.boxes[0].mark(letter)[0] for exercise, letter in zip(pool, letters, strict=True))


def test_moodle_gets_a_category_for_each_exercise_with_its_points(tmp_path):
    source, output = tmp_path / "hw1.toml", tmp_path / "hw1.xml"
    text = assignment_text(['id = "laplace"\npoints = 2.5'], 'introduction = "Work alone."')
    source.write_text(text.replace("Homework 1", "A/B <1>\\u0001"), encoding="utf-8")
    assert "01 laplace: 2.5" in bayesdrill("export", "moodle", source, "--variants", 1, "-o", output)
    assert read("moodle", output)[0][0].category == "$course$/top/A//B <1>/01 laplace (2.5 points)"
    assert b"Work alone." in output.read_bytes()
    assert "the assignment itself" in bayesdrill("export", "moodle", source, "--variants", 1, "-o", source, code=2)


@pytest.mark.parametrize(("settings", "hidden"), [("", True), ('feedback = "full"', False)])
def test_canvas_holds_back_keys_unless_feedback_is_full(settings, hidden, tmp_path):
    with zipfile.ZipFile(export(tmp_path, "qti", ["laplace"], settings, variants=1)[1]) as package:
        (meta,) = (package.read(name) for name in package.namelist() if name.endswith("meta.xml"))
    assert (b"<hide_results>always<" in meta) == hidden


def test_the_manuals_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hw1.toml").write_text(assignment_text(["screening"]), encoding="utf-8")
    for command in commands_in(text_of("docs/quizzes.md")):
        run_as_written(command)
    assert len(read("moodle", Path("hw1.xml"))[0]) == 50 and len(read("qti", Path("hw1.zip"))[0]) == 4


def test_worker_processes_give_the_same_file(tmp_path, monkeypatch):
    monkeypatch.setattr("bayesdrill.exports.quizzes.drawing._ITEMS_PER_WORKER", 2)
    files = []
    for cores in (2, 1):
        monkeypatch.setattr("bayesdrill.basics.parallel.usable_cores", lambda cores=cores: cores)
        files.append(export(tmp_path, "moodle", ["network-parameters", "loss-threshold"], variants=3)[1].read_bytes())
    assert files[0] == files[1]
