import click

from bayesdrill.basics.language import Lang
from bayesdrill.cli.terminal import language_option


@click.command("practice", short_help="Practise on fresh numbers, with instant feedback.")
@click.argument("choice", metavar="[ID|TOPIC]", required=False)
@language_option
@click.option("--web", is_flag=True, help="Practise in the browser, on this machine only.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="For --web; a free one by default.")
@click.option("--no-browser", is_flag=True, help="With --web, only print the address.")
@click.option("--progress", "progress_only", is_flag=True, help="Only show your progress by topic.")
def command(choice: str | None, lang: Lang, web: bool, port: int, no_browser: bool, progress_only: bool) -> None:
    """For students: endless fresh variants, with instant feedback.

    Your progress stays on this machine, and steers practice to what you get wrong. `bayesdrill list` shows the ids
    and topics.

    \b
    bayesdrill practice smoothing --lang pt
    """
    from bayesdrill.cli.practising import practise, say
    from bayesdrill.practice.drill import Coach, pool
    from bayesdrill.practice.progress import Progress, progress_file
    from bayesdrill.render.practice import progress_markdown

    coach = Coach(pool(choice, lang), lang, Progress(progress_file()))
    if progress_only:
        say(progress_markdown(coach.progress, lang))
    elif web:
        from bayesdrill.web.practice import serve

        serve(coach, port, open_browser=not no_browser)
    else:
        practise(coach)
