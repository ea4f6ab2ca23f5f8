"""The guides' commands, run as written."""

import re
import shutil
import tomllib

import msgspec
import pytest

from bayesdrill.course.assignment_file import read_assignment
from bayesdrill.course.term_file import Course
from bayesdrill.render.catalogue import catalogue_markdown
from guides import ROOT, commands_in, run_as_written, text_of
from rounds import Round, bayesdrill

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/instructor.md", "docs/student.md", "docs/student.pt.md"])
def test_every_command_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if "student" in page:
        shutil.copy(Round(tmp_path / "class").hand_in("007"), "answers.txt")
    commands = commands_in(text_of(page))
    assert commands
    for command in commands:
        run_as_written(command)


def test_the_assignment_in_the_docs_is_valid(tmp_path):
    (tmp_path / "hw.toml").write_text(
        re.search(r"```toml\n(.*?)```", text_of("docs/assignments.md"), re.S)[1], encoding="utf-8"
    )
    assert len(read_assignment(tmp_path / "hw.toml").slots) == 4


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.toml")), ids=lambda path: path.stem)
def test_each_ready_set_issues(example, tmp_path):
    (tmp_path / "roster.csv").write_text("id\n1\n2\n", encoding="utf-8")
    assert "Issued 2 sheets" in bayesdrill(
        "generate", example, "--roster", tmp_path / "roster.csv", "-o", tmp_path / "run"
    )


def test_the_catalogue_is_the_banks():
    assert text_of("docs/bank.md") == catalogue_markdown(), "python -m bayesdrill.render.catalogue > docs/bank.md"


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!http)([\w./-]+)', re.sub(r"(?s)```.*?```|`[^`\n]+`", "", text_of(page)))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_course_file_in_the_docs_is_valid():
    tables = tomllib.loads(re.search(r"```toml\n(.*?)```", text_of("docs/term.md"), re.S)[1])
    assert msgspec.convert(tables, Course).runs == ["hw1", "hw2", "hw3", "exam", "make-up"]
