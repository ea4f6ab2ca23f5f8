import os

import pytest

from rounds import Round, bayesdrill, in_a_process


@pytest.fixture
def sealed(tmp_path):
    round_ = Round(tmp_path)
    round_.said = bayesdrill("seal", round_.run)
    round_.sealed, round_.key_file = tmp_path / "run.sealed", round_.run / "private" / "seal.key"
    return round_


def unseal(round_, code=0, name="copy"):
    return bayesdrill("unseal", round_.sealed, "-o", round_.folder / name, "--key-file", round_.key_file, code=code)


def test_a_copy_grades_alone_with_the_instructors_exercise_and_decisions(tmp_path):
    bayesdrill("new", tmp_path / "home" / "mine")
    round_ = Round(tmp_path / "home", ['path = "mine"'], run=in_a_process)
    round_.hand_in("007", {})
    round_.grade()
    in_a_process("override", round_.run, "007", "1a", "--points", "100%", "--reason", "Shown in class.")
    bayesdrill("seal", round_.run, "-o", tmp_path / "run.sealed")
    key, grades = (round_.run / "private" / "seal.key").read_text("utf-8"), round_.run / "results" / "grades.csv"
    expected = grades.read_bytes()
    round_.folder.rename(tmp_path / "out of reach")
    in_a_process("unseal", tmp_path / "run.sealed", "-o", tmp_path / "copy", env=os.environ | {"BAYESDRILL_KEY": key})
    in_a_process("grade", tmp_path / "copy")
    assert (tmp_path / "copy" / "results" / "grades.csv").read_bytes() == expected


def test_the_key_is_not_printed_and_lasts_until_a_new_one_is_asked_for(sealed):
    key, first = sealed.key_file.read_text("utf-8"), sealed.sealed.read_bytes()
    assert key.strip() not in sealed.said
    assert b"run.sqlite" not in first
    assert "new" not in bayesdrill("seal", sealed.run).split()
    assert sealed.key_file.read_text("utf-8") == key
    assert sealed.sealed.read_bytes() != first
    bayesdrill("seal", sealed.run, "--new-key")
    sealed.key_file.write_text(key, "utf-8")
    assert "another key" in unseal(sealed, code=1)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[:-1], "altered"),
        (lambda content: content[:99] + bytes([content[99] ^ 1]) + content[100:], "altered"),
        (lambda content: content.replace(b"run 2", b"run 1", 1), "altered"),
        (lambda content: content.replace(b"run 2", b"run 3", 1), "newer bayesdrill"),
        (lambda content: content[:30], "not a file that"),
        (lambda content: b"", "not a file that"),
    ],
)
def test_a_damaged_file_is_refused_and_nothing_is_written(sealed, damage, message):
    sealed.sealed.write_bytes(damage(sealed.sealed.read_bytes()))
    assert message in unseal(sealed, code=1)
    assert not (sealed.folder / "copy").exists()


def test_keys_as_people_pass_them_on(sealed, monkeypatch):
    key = sealed.key_file.read_text("utf-8").strip()
    for number, encoding in enumerate(["utf-8-sig", "utf-16"]):
        sealed.key_file.write_bytes(f" {key}\r\n".encode(encoding))
        unseal(sealed, name=f"copy{number}")
    sealed.key_file.write_text(key[:-1], "utf-8")
    assert "64 characters" in unseal(sealed, code=1)
    monkeypatch.setenv("BAYESDRILL_KEY", "")  # as GitHub gives a secret that was never set
    assert "there is no key" in bayesdrill("unseal", sealed.sealed, "-o", sealed.folder / "copy", code=1)


def test_nothing_is_overwritten(sealed):
    assert "never replaced" in unseal(sealed, code=1, name="run")
    assert "is no sealed run" in bayesdrill("seal", sealed.run, "-o", sealed.assignment, code=1)


def test_an_edit_that_the_run_has_not_seen_stops_the_sealing(tmp_path):
    bayesdrill("new", tmp_path / "mine", "--kind", "choice")
    round_ = Round(tmp_path, ['path = "mine.toml"'])
    for path, addition in ((round_.assignment, "points = 3\n"), (tmp_path / "mine.toml", "# mended\n")):
        path.write_text(path.read_text("utf-8") + addition, "utf-8")
        assert f"{path.name}: this has changed" in bayesdrill("seal", round_.run, code=1)
        bayesdrill("grade", round_.run)
        bayesdrill("seal", round_.run)
