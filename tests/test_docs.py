"""The guides' commands, run as written."""

import re
import shlex
import shutil
import tomllib
from collections import Counter
from pathlib import Path

import click
import msgspec
import pytest

from bayesdrill.cli import main
from bayesdrill.course.assignment_file import read_assignment
from bayesdrill.course.term_file import Course
from bayesdrill.render.catalogue import catalogue, catalogue_markdown
from guides import ROOT, commands_in, run_as_written, text_of
from rounds import Round, bayesdrill

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", text_of(page))


def follow(page):
    """Do as a reader does: save each block that names a file, run each command, and see the lines that are shown."""
    for language, file, block in re.findall(r'(?ms)^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', text_of(page)):
        if file:
            Path(file).write_text(block, encoding="utf-8")
        elif language == "console":
            for step in re.split(r"(?m)^\$ ", block)[1:]:
                command, *shown = step.splitlines()
                printed = run_as_written(shlex.split(command)).splitlines()
                expected = [line for line in shown if line != "..."]
                assert [line for line in printed if line in expected] == expected, command


@pytest.mark.parametrize("page", ["docs/tutorial.md", "docs/tutorial.pt.md"])
def test_the_tutorial_ends_with_grades_and_feedback_to_return(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow(page)
    assert sorted(path.name for path in Path("hw1/results/feedback-zips").iterdir()) == ["001.zip", "002.zip"]
    named = re.findall(r"`(hw1/[\w./-]+)`", text_of(page))
    assert "hw1/results/grades.xlsx" in named
    assert [path for path in named if not Path(path).exists()] == []

    deadline = re.search(r"```toml\n(.*?)```", text_of(page), re.S)[1]
    Path("real.toml").write_text(deadline + Path("hw1.toml").read_text(encoding="utf-8"), encoding="utf-8")
    assert "Issued 3 sheets" in bayesdrill("generate", "real.toml", "--roster", "roster.csv", "-o", "real")


def test_both_tutorials_take_the_same_steps():
    english = commands_in(text_of("docs/tutorial.md"))
    portuguese = commands_in(text_of("docs/tutorial.pt.md").replace("entregas", "handed-in"))
    assert [command[:3] for command in portuguese] == [command[:3] for command in english]


def test_both_guides_for_students_take_the_same_steps():
    english = commands_in(text_of("docs/student.md"))
    portuguese = commands_in(text_of("docs/student.pt.md").replace(" --lang pt", ""))
    assert portuguese == english


def test_the_how_to_pages_go_on_from_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow("docs/tutorial.md")
    follow("docs/instructor.md")

    follow("docs/notebooks.md")
    assert Path("hw1/handouts/001/sheet.ipynb").exists()

    run_as_written(commands_in(text_of("docs/ci.md"))[0])
    assert Path("junit.xml").exists()

    run_as_written(commands_in(text_of("docs/term.md"))[0])
    assert Path("term.csv").read_text(encoding="utf-8-sig").startswith("id,name,score,max_score,status,")

    overrides = re.findall(r"`(override hw1 .*?)`", text_of("docs/desk.md"))
    assert overrides
    for override in overrides:
        bayesdrill(*shlex.split(override), "--reason", "As the manual says.")
    assert "002,Bia,,10,excused" in Path("hw1/results/grades.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("page", ["docs/student.md", "docs/student.pt.md"])
def test_every_command_for_students_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(Round(tmp_path / "class").hand_in("007"), "answers.txt")
    commands = commands_in(text_of(page))
    assert commands
    for command in commands:
        run_as_written(command)


def test_the_assignment_in_the_docs_is_valid(tmp_path):
    (tmp_path / "hw.toml").write_text(
        re.search(r"```toml\n(.*?)```", text_of("docs/assignments.md"), re.S)[1], encoding="utf-8"
    )
    assert len(read_assignment(tmp_path / "hw.toml").slots) == 3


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


def anchors_in(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)$", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_to_sections_lead_to_headings(page):
    for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)#([^)]+)\)", prose_of(page)):
        assert anchor in anchors_in(page.parent / file if file else page), f"{file}#{anchor}"


def test_the_readme_links_every_page():
    readme = text_of("README.md")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_readme_counts_the_bank():
    listings = catalogue()
    kinds = Counter(listing.kind for listing in listings)
    (true_false,) = [listing for listing in listings if listing.id == "true-false"]
    (theme,) = [option for option in true_false.options if option.name == "theme"]
    assert (
        f"{kinds['calculation']} calculations, {len(theme.choices)} true/false themes, "
        f"{kinds['open']} open questions and {kinds['program']} programs"
    ) in text_of("README.md")


def test_help_lists_every_command_in_one_group_with_a_whole_summary_on_one_line():
    _, groups = bayesdrill("--help").split("Instructors, start here:")
    rows = [line.split(maxsplit=1) for line in groups.splitlines() if line.startswith(" ")]
    names = [name for name, *_ in rows]
    assert sorted(names) == main.list_commands(click.Context(main))
    assert names[:4] == ["demo", "init", "generate", "grade"]
    assert [name for name, summary in rows if summary.endswith("...")] == []


def options_of(command):
    """The options of a command, and of all that are under it."""
    options = {name for parameter in command.params for name in parameter.opts + parameter.secondary_opts}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            options |= options_of(command.get_command(context, name))
    return options


def test_every_option_that_a_page_names_exists():
    plugin = re.findall(r"--[a-z-]+", run_as_written(["pytest", "--help"]))
    of_other_programs = {"--junitxml", "--now"}
    known = options_of(main) | set(plugin) | of_other_programs
    for page in PAGES:
        if page.name != "performance.md":  # whose options are the benchmarks'
            named = re.findall(r"[ `](--[a-z][a-z-]+)", text_of(page))
            assert [option for option in named if option not in known] == [], page.name
