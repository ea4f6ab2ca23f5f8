"""A whole round on a simulated class."""

from pathlib import Path
from random import Random

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.basics.spreadsheets import csv_text
from bayesdrill.course.assignment_file import read_assignment
from bayesdrill.course.issue.handouts import ANSWER_FILE
from bayesdrill.course.results import StudentResult
from bayesdrill.course.simulation import Habit, simulate
from bayesdrill.course.storage.opening import open_run
from bayesdrill.intake.students import Student
from bayesdrill.render.scaffolds import scaffold_files
from bayesdrill.render.sheets.answer_file import answer_file_text
from bayesdrill.rounds.grading import grade
from bayesdrill.rounds.issuing import generate
from bayesdrill.rounds.options import GradeOptions

# The class repeats this row of students. None is the one who hands nothing in.
_HABITS: tuple[Habit | None, ...] = (
    *("careless", "right", "late-rounding", "careless", "early-rounding", "careless", "lost", None),
)
CARELESS, ABSENT = "001", "008"  # the first students of those habits
_NAME = Phrase("Simulated student {number}", "Estudante simulado {number}")
_MARKER = ".bayesdrill-demo"


def run_demo(folder: Path, lang: Lang, size: int, progress: Progress = silently) -> str:
    """Returns what to tell the user. Running it again in the same folder repeats the same round."""
    _claim(folder, f"{lang} {size}")
    students = [Student(f"{number:03}", _NAME(lang, number=number)) for number in range(1, size + 1)]
    source = folder / "hw1.toml"
    if not source.exists():
        write_whole(source, scaffold_files("course", lang)[Path("hw1.toml")])
        write_whole(folder / "roster.csv", csv_text([["id", "name"], *([it.id, it.name] for it in students)]))
    with open_run(folder / "run", create=True) as run:
        options = GradeOptions(progress=progress)
        generate(run, read_assignment(source), source, students, seed="demo", options=options)
        for place, student in enumerate(progress(students, size, "Simulating")):
            if habit := _HABITS[place % len(_HABITS)]:
                sheet = run.plan.sheet(student, *run.own_sheet(student.id))
                text = answer_file_text(sheet, simulate(sheet, habit, Random(place)))
                write_whole(folder / "submissions" / student.id / ANSWER_FILE, text)
        graded = grade(run, [folder / "submissions"], options)
        first = max(run.results.values(), key=_interest).student
        told = graded.summary.rpartition("\n")[0]
    return (
        f"A simulated class of {size} got its sheets, answered them and was graded.\n{told}\n\nOpen these:\n"
        f"  a sheet                        {run.handouts_folder / first / 'sheet.html'}\n"
        f"  what that student handed in    {folder / 'submissions' / first / ANSWER_FILE}\n"
        f"  their feedback                 {run.results_folder / 'feedback' / f'{first}.html'}\n"
        f"  the grades                     {run.results_folder / 'grades.csv'}\n"
        f"  the class's report             {run.results_folder / 'report.html'}\n"
        f"  the assignment behind it all   {source}"
    )


def _interest(result: StudentResult) -> tuple[bool, ...]:
    """The page to show first has a named mistake and its follow-through near the top."""
    marks = [part.mark for part in result.parts]
    shows = []
    for top in (marks[:5], marks[:30]):
        has_follow_through = any(mark.follows and mark.credit for mark in top)
        shows.append(has_follow_through and any(mark.mistakes for mark in top))
    return *shows, 2 * (result.score or 0) > result.max_score


def _claim(folder: Path, description: str) -> None:
    """Simulated work must never land among a real course's files."""
    marker = folder / _MARKER
    if marker.is_file() and marker.read_text(encoding="utf-8") == description:
        return
    if taken := [name for name in ("hw1.toml", "roster.csv", "run", "submissions") if (folder / name).exists()]:
        raise UserError(f"this folder already has {taken[0]}. Name another, as in `bayesdrill demo my-demo`.", folder)
    write_whole(marker, description)
