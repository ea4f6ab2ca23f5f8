"""An instructor's own exercise, from `new` to a grade, and the slips made on the way."""

import re
import shutil

import pytest

from rounds import Round, bayesdrill, in_a_process


@pytest.mark.parametrize("lang", ["en", "pt"])
@pytest.mark.parametrize("kind", ["calculation", "quad", "choice", "open"])
def test_a_new_exercise_verifies_and_grades(tmp_path, kind, lang):
    bayesdrill("new", tmp_path / "mine", "--kind", kind, "--lang", lang)
    name = "mine" if kind == "calculation" else "mine.toml"
    assert "No defect" in bayesdrill("verify", tmp_path / name, "--variants", 10)
    assert "(a)" in bayesdrill("show", tmp_path / name, "--solution")
    round_ = Round(tmp_path, [f'path = "{name}"'])
    round_.hand_in(
        "007", {"1a": "One zero wipes out the product.\nToo much drowns the data."} if kind == "open" else None
    )
    round_.grade()
    assert round_.outcome("007") == (("needs_review", "0") if kind == "open" else ("graded", "10"))
    assert "exists already" in bayesdrill("new", tmp_path / "mine", "--kind", kind, "--lang", lang, code=1)


def broken(tmp_path, file, old, new):
    bayesdrill("new", tmp_path / "mine")
    path = tmp_path / "mine" / file
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    return text[: text.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    ("file", "old", "new", "lines_above", "message"),
    [
        ("exercise.py", "self.old_rate / self.faulty", "self.old_rate / self.falty", 0, "falty"),
        ("exercise.py", "self.old_rate / self.faulty", "self.old_rate /", 0, "invalid syntax"),
        ("exercise.py", "self.share * self.old_rate / self.faulty", "0.25", 2, "posterior returned 0.25"),
        ("exercise.py", "self.share * self.old_rate / self.faulty", "3 + self.faulty", 2, "no valid probability"),
        ("exercise.py", "return self.share * self.old_rate / self.faulty", "self.faulty", 2, "has no `return`"),
        ("exercise.py", "@part(Probability)", '@part("probability")', 0, "'probability' is not a supported kind"),
        ("exercise.py", "@part(Probability)", '@part(type("Odds", (Probability,), {}))', 0, "Odds is not a supported"),
        ("exercise.py", "@part(Probability)", "@part(lambda self: float)", 0, "is not a supported kind"),
        ("exercise.py", 'between("0.1", "0.45")', "between(0.1, 0.45)", 0, "for exact decimals"),
        ("exercise.py", "(s.old_rate + s.new_rate) / 2", "0.5", 0, "plain_average returned 0.5"),
        ("exercise.py", "(s.old_rate + s.new_rate) / 2", "s.old_rat", 0, "old_rat"),
        ("exercise.py", "plain_average=lambda s: (s.old_rate + s.new_rate) / 2", "x=1", 0, "write x=lambda s"),
        ("en.md.j2", "{{ share|percent }}", "{{ faulty }}", 0, "'faulty' is no given"),
        ("en.md.j2", "You already have", "{{ faulty }}", 0, "'faulty' is no given"),
        ("en.md.j2", "{{ share|percent }}", "{{ share| }}", 0, "expected token"),
        ("en.md.j2", "## part posterior", "## part posterio", 0, "Did you mean 'posterior'"),
        ("en.md.j2", "### hint", "### hnit", 0, "Did you mean 'hint'"),
    ],
)
def test_an_authors_slip_is_reported_at_their_line(tmp_path, file, old, new, lines_above, message):
    line = broken(tmp_path, file, old, new) - lines_above
    output = bayesdrill("verify", tmp_path / "mine", "--variants", 2, code=1)
    assert f"{file}:{line}: " in output
    assert message in output


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "exercise.py",
            "return self.old_rate\n",
            "return self.posterior * 201 / 200\n",
            "inverted_conditional would be accepted",
        ),
        (
            "exercise.py",
            "/ self.faulty",
            "/ self.faulty * Rational(__import__('random').randint(500, 999), 1000)",
            "stored and read back",
        ),
        ("en.md.j2", r"\mid \text{faulty})", r"\mdi \text{faulty})", "mdi"),
        ("en.md.j2", "makes the rest", "makes 1,250 more", "like 1.234"),
    ],
)
def test_verify_catches_a_defect(tmp_path, file, old, new, message):
    broken(tmp_path, file, old, new)
    assert message in bayesdrill("verify", tmp_path / "mine", "--variants", 3, code=1)


def test_a_mended_key_stops_grading_until_it_is_accepted(tmp_path):
    bayesdrill("new", tmp_path / "mine")
    source = tmp_path / "mine" / "exercise.py"
    sound = source.read_text(encoding="utf-8")
    source.write_text(sound.replace("/ self.faulty", "/ self.faulty / 7"), encoding="utf-8")
    round_ = Round(tmp_path, ['path = "mine"'], run=in_a_process)
    answers = round_.answers("007")
    round_.hand_in("007", answers | {"1b": f"7 * ({answers['1b']})"})
    round_.grade()
    source.write_text(sound, encoding="utf-8")
    stop = round_.grade(code=1)
    assert f"1b (mine): issued {answers['1b']}, today" in stop
    assert "Gain (1):\n  007  5 of 10 -> 10 of 10" in stop
    assert round_.outcome("007") == ("graded", "5")
    round_.grade("--accept")
    assert round_.outcome("007") == ("graded", "10")

    # The run carries the mended exercise with it.
    shutil.rmtree(tmp_path / "mine")
    round_.run = round_.run.rename(tmp_path / "inbox" / "moved")
    round_.assignment.unlink()
    assert "Applied" not in round_.grade()
    assert round_.outcome("007") == ("graded", "10")


def test_a_fault_of_the_grader_is_an_error_for_that_student_alone(tmp_path):
    bayesdrill("new", tmp_path / "mine")
    source = tmp_path / "mine" / "exercise.py"
    trap = "        assert self.faulty != Rational(1, 3), 'a bug'\n        return self.share *"
    source.write_text(source.read_text(encoding="utf-8").replace("        return self.share *", trap), encoding="utf-8")
    round_ = Round(tmp_path, ['path = "mine"'])
    round_.hand_in("007", {"1a": "1/3", "1b": "0.001"})
    round_.hand_in("008")
    assert "a bug" in round_.grade()
    assert (round_.outcome("007"), round_.outcome("008")) == (("error", ""), ("graded", "10"))


def test_an_issued_quad_keeps_its_wording_when_the_file_is_reordered_corrected_or_mended(tmp_path):
    def write(statements):
        tables = "".join(f'[[statement]]\ntrue = "{true}"\nfalse = "{false}"\n' for true, false in statements)
        (tmp_path / "q.toml").write_text(f'kind = "quad"\ntitle = "Q"\n{tables}', encoding="utf-8")

    pool = [
        (f"A fact about {it}, as it relly is.", f"Nonsense on the {it}.")
        for it in ("priors", "costs", "graphs", "folds")
    ]
    write(pool)
    round_ = Round(tmp_path, ['path = "q.toml"'], students=["007"], run=in_a_process)
    round_.hand_in("007")
    round_.grade()
    shown = re.findall(r"<strong>I+V?\.</strong> (.*)</p>", round_.feedback("007"))
    write((true.replace("relly", "really"), false) for true, false in reversed(pool))
    assert "has changed since the last grading" in in_a_process("grades", round_.run, code=1)
    round_.grade()
    assert round_.outcome("007") == ("graded", "10")
    write([pool[0][::-1], *pool[1:]])
    assert "007  10 of 10 -> 0 of 10" in round_.grade("--accept")
    assert len(shown) == 4
    assert re.findall(r"<strong>I+V?\.</strong> (.*)</p>", round_.feedback("007")) == shown
