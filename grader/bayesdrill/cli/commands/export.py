from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bayesdrill.cli.gradescope import command as gradescope
from bayesdrill.cli.terminal import FILE, counted, progress

if TYPE_CHECKING:
    from bayesdrill.exports.quizzes.model import Quiz, Target

_MOST_VARIANTS = 1000


@click.group("export", short_help="Write a Moodle or Canvas quiz, or a Gradescope autograder.")
def command() -> None:
    """Write a quiz for Moodle or Canvas, or an autograder for Gradescope."""


command.add_command(gradescope)


def _quiz_command(function: Callable[..., None]) -> click.Command:
    parameters = (
        click.Argument(["assignment"], type=FILE),
        click.Option(
            ["--variants"],
            metavar="N",
            type=click.IntRange(1, _MOST_VARIANTS),
            required=True,
            help="How many variants of each exercise.",
        ),
        click.Option(
            ["-o", "--output"],
            metavar="FILE",
            type=click.Path(dir_okay=False, path_type=Path),
            required=True,
            help="The file to import. It holds every key.",
        ),
        click.Option(
            ["--seed"], metavar="TEXT", help="Replaces the random secret. Whoever knows it can make every key."
        ),
    )
    return command.command(params=list(parameters))(function)


@_quiz_command
def moodle(**arguments: Any) -> None:
    """Write a Moodle XML question bank, a category per exercise.

    \b
    bayesdrill export moodle hw1.toml --variants 50 -o hw1.xml
    """
    from bayesdrill.exports.quizzes.moodle import TARGET, write

    quiz = _export(TARGET, write, **arguments)
    click.echo("Import it as Moodle XML. Add one random question from each category to a quiz, with these marks:")
    for pool in quiz.pools:
        click.echo(f"  {pool.name}: {float(pool.points):g}")


@_quiz_command
def qti(**arguments: Any) -> None:
    """Write a QTI package for Canvas, with a quiz for each variant.

    \b
    bayesdrill export qti hw1.toml --variants 4 -o hw1.zip
    """
    from bayesdrill.exports.quizzes.canvas import TARGET, write

    _export(TARGET, write, **arguments)
    click.echo("Import it as a QTI .zip file. Each variant is a quiz of its own: assign each student to one.")


def _export(
    target: "Target", write: Callable[["Quiz"], bytes], assignment: Path, variants: int, output: Path, seed: str | None
) -> "Quiz":
    from bayesdrill.basics.files import write_whole
    from bayesdrill.course.assignment_file import read_assignment
    from bayesdrill.course.storage.privacy import keep_out_of_git
    from bayesdrill.exports.quizzes.drawing import draw_quiz

    if seed is not None and not seed.strip():
        raise click.BadParameter("an empty seed is no secret", param_hint="--seed")
    if output.exists() and output.samefile(assignment):
        raise click.BadParameter("this is the assignment itself", param_hint="-o")
    quiz = draw_quiz(read_assignment(assignment), assignment, target, variants, seed, progress)
    write_whole(output, write(quiz))
    output.chmod(0o600)  # it holds every key
    keep_out_of_git(output)
    for remark in quiz.remarks:
        click.echo(remark, err=True)
    click.echo(f"Wrote {counted(variants, 'variant')} of {counted(len(quiz.pools), 'exercise')} to {output}.")
    return quiz
