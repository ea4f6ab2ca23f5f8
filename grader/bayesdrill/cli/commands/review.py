from pathlib import Path

import click

from bayesdrill.basics.language import LANGUAGES, Lang, Phrase
from bayesdrill.cli.terminal import FILE, RUN

_NONE_WAITS = Phrase("No answer waits.", "Nenhuma resposta aguarda correção.")
_FILL_THEM_IN = Phrase(
    "They hold keys. Fill in 'points' or 'read as', then give them to `bayesdrill review`.",
    "Elas contêm gabaritos. Preencha 'pontos' ou 'ler como', e depois passe-as a `bayesdrill review`.",
)
_TOOK_ONE = Phrase("Took in 1 decision.", "1 decisão registrada.")
_TOOK = Phrase("Took in {count} decisions.", "{count} decisões registradas.")


@click.command("review", short_help="Mark open questions, and settle whatever else waits for you.")
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("workbooks", nargs=-1, type=FILE)
@click.option("--web", is_flag=True, help="Open the desk in your browser: mark by keyboard, and see any student.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="With --web.  [default: any free one]")
@click.option("--no-browser", is_flag=True, help="With --web: only print the address.")
@click.option("--list", "listing", is_flag=True, help="Only list what waits.")
@click.option(
    "--share", type=click.IntRange(1, 100), metavar="N", help="Write the answers into N workbooks, for assistants."
)
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help="The marker's language. Exercises stay in the run's.  [default: the run's]",
)
def command(
    folder: Path,
    workbooks: tuple[Path, ...],
    web: bool,
    port: int,
    no_browser: bool,
    listing: bool,
    share: int | None,
    lang: Lang | None,
) -> None:
    """Go through what needs a person: whose a file is, which attempt counts, and what answers a part.

    Identical answers take one decision. Decisions are kept apart from the marks, and survive every regrade. A
    student's feedback shows the reason that you give for an answer. Name filled-in WORKBOOKS to read them back.

    \b
    bayesdrill review hw1 --web
    bayesdrill review hw1
    bayesdrill review hw1 --share 2
    bayesdrill review hw1 marker-1.xlsx marker-2.xlsx
    """
    from bayesdrill.basics.reviewer import reviewing_in
    from bayesdrill.cli.regrading import apply_decisions, at_the_terminal
    from bayesdrill.cli.reviewing import Dialogue, list_questions
    from bayesdrill.course.grades.classwork import Classwork
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.rounds.grading import require_up_to_date
    from bayesdrill.rounds.review_workbooks import take_in_workbooks, write_workbooks

    if sum(map(bool, (workbooks, web, listing, share))) > 1:
        raise click.UsageError("give one of WORKBOOKS, --web, --list and --share")
    if (port or no_browser) and not web:
        raise click.UsageError("--port and --no-browser go with --web")
    if web:
        from bayesdrill.web.desk.server import serve

        with reviewing_in(lang), open_run(folder) as run:
            require_up_to_date(run, at_the_terminal())
        serve(folder, port, open_browser=not no_browser, lang=lang)
        return
    with reviewing_in(lang), open_run(folder) as run:
        require_up_to_date(run, at_the_terminal())
        lang = run.review_language
        if listing:
            list_questions(Classwork.of(run))
        elif share:
            paths = write_workbooks(Classwork.of(run), share)
            click.echo("\n".join(map(str, paths)) or _NONE_WAITS(lang))
            if paths:
                click.echo(_FILL_THEM_IN(lang))
        elif workbooks:
            count, notices = take_in_workbooks(run, workbooks)
            click.echo("\n".join([*notices, (_TOOK_ONE if count == 1 else _TOOK)(lang, count=count)]))
            apply_decisions(run)
        else:
            Dialogue(Classwork.of(run)).go_through()
            apply_decisions(run)
