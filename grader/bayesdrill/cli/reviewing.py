"""The dialogue of `bayesdrill review`. Each decision is stored as it is made."""

from collections.abc import Callable

import click

from bayesdrill.basics.errors import UserError
from bayesdrill.course.grading import GradeOptions, grade
from bayesdrill.course.review import SET_ASIDE, AnswerCase, FileCase, answer_cases, file_cases, rule_on
from bayesdrill.course.run import Run
from bayesdrill.render.results.review import answer_text, file_text, unpack

_RULE = "\n" + "-" * 78


def go_through(run: Run) -> None:
    """Files first, since they decide which answers there are."""
    try:
        seen: set[str] = set()
        while file := next((case for case in file_cases(run) if case.id not in seen), None):
            seen.add(file.id)
            _ask_about_file(run, file)
        if seen:
            grade(run, options=GradeOptions(as_stored=True))
        cases = answer_cases(run)
        for place, case in enumerate(cases, 1):
            click.echo(f"{_RULE}\n[{place}/{len(cases)}] {answer_text(case)}\n")
            _ask_about_answer(run, case)
    except click.Abort:
        click.echo("\nStopped. What you decided is kept.")


def list_cases(run: Run) -> None:
    files, answers = file_cases(run), answer_cases(run)
    copies = unpack(run, (case.fate for case in files))
    for file in files:
        click.echo(file_text(file, copies.get(file.fate.sha256)))
    for answer in answers:
        click.echo(answer_text(answer, in_full=False))
    click.echo(f"Waiting: {len(files)} file(s) and {len(answers)} distinct answer(s).")


def _ask_about_file(run: Run, case: FileCase) -> None:
    click.echo(f"{_RULE}\n{file_text(case, unpack(run, [case.fate]).get(case.fate.sha256))}\n")
    question = f"Whose attempt is this? A student's id, or {SET_ASIDE} to set it aside"
    _insist(question, lambda reply: rule_on(run, case.id, reply, _reason("Decided on review.")))


def _ask_about_answer(run: Run, case: AnswerCase) -> None:
    def decide(reply: str) -> None:
        decision = {"read_as": reply[1:]} if reply.startswith("=") else {"points": reply}
        case.decide("to see that it makes sense, before asking why", **decision)
        run.override(case.decide(_reason("Marked on review."), **decision))

    _insist("Points, a share such as 50%, or =TEXT to read the answer as TEXT", decide)


def _insist(question: str, act: Callable[[str], None]) -> None:
    while reply := click.prompt(f"{question} (Enter skips, q stops)", default="", show_default=False).strip():
        if reply == "q":
            raise click.Abort
        try:
            act(reply)
            return
        except UserError as error:
            click.echo(error.message)


def _reason(default: str) -> str:
    return str(click.prompt("Reason", default=default))
