"""Kills, a full disk and two graders at once."""

import os
import shutil
import stat
import subprocess
import sys
import time
from random import Random

import pytest

from rounds import Round, bayesdrill, in_a_process

STUDENTS = [f"s{number}" for number in range(90)]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and modes")


def files_of(folder):
    return {
        p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file() and not p.name.startswith(".")
    }


def start(*arguments):
    command = [sys.executable, "-m", "bayesdrill", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def kill_after(sign, delay, *arguments):
    """Kill a command a moment after the file `sign` appears, so that it dies at work on any machine."""
    with start(*arguments) as process:
        while process.poll() is None and not sign.exists():
            time.sleep(0.001)
        time.sleep(delay)
        process.kill()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    round_ = Round(tmp_path_factory.mktemp("undisturbed"), students=STUDENTS)
    for student, key in round_.key.items():
        round_.hand_in(student, {label: part["answer"] for label, part in key.items() if label != "1b"})
    shutil.copytree(round_.run, round_.folder / "ungraded")
    round_.grade()
    return round_


@pytest.fixture
def run(undisturbed, tmp_path):
    return shutil.copytree(undisturbed.folder / "ungraded", tmp_path / "run")


def test_generate_survives_kills(undisturbed, tmp_path):
    run, rng = tmp_path / "run", Random(1)
    command = ("generate", undisturbed.assignment, "--roster", undisturbed.roster, "-o", run, "--seed", "test")
    for sign in ("private/run.sqlite", "private/run.sqlite", "handouts"):
        kill_after(run / sign, rng.uniform(0, 0.05), *command)
    bayesdrill(*command)
    assert files_of(run / "handouts") == files_of(undisturbed.run / "handouts")


def test_grade_survives_kills(undisturbed, run):
    rng = Random(2)
    for sign in ("private/run.sqlite-journal", "private/run.sqlite-journal", "results", "results/feedback"):
        kill_after(run / sign, rng.uniform(0, 0.05), "grade", run, undisturbed.inbox)
    bayesdrill("grade", run, undisturbed.inbox)
    assert files_of(run / "results") == files_of(undisturbed.run / "results")


@posix
def test_grade_survives_a_disk_that_takes_no_more(undisturbed, run):
    import resource

    room = (run / "private" / "run.sqlite").stat().st_size + 8192
    output = in_a_process(
        "grade",
        run,
        undisturbed.inbox,
        code=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert "What was stored before is unchanged" in output
    bayesdrill("grade", run, undisturbed.inbox)
    assert files_of(run / "results") == files_of(undisturbed.run / "results")


def test_two_graders_at_once_lose_nothing(undisturbed, run):
    files = sorted(undisturbed.inbox.iterdir())
    graders = [start("grade", run, *half) for half in (files[::2], files[1::2])]
    assert [grader.wait() for grader in graders] == [0, 0]
    assert (run / "results" / "grades.csv").read_bytes() == (undisturbed.run / "results" / "grades.csv").read_bytes()


@posix
def test_secrets_and_grades_are_the_owners_alone_and_git_ignores_them(undisturbed):
    for name in ("private", "results"):
        assert stat.S_IMODE((undisturbed.run / name).stat().st_mode) == 0o700
        assert (undisturbed.run / name / ".gitignore").read_text(encoding="utf-8") == "*\n"
