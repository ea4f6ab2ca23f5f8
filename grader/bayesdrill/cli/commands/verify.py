import click

from bayesdrill.cli.terminal import counted, exercise_options


@click.command("verify")
@click.argument("exercises", metavar="[ID|PATH]...", nargs=-1)
@click.option("--variants", type=click.IntRange(1), default=100, show_default=True, help="How many of each to try.")
@exercise_options
@click.option("--reasons", is_flag=True, help="Also list why draws were refused.")
def command(exercises: tuple[str, ...], variants: int, options: dict[str, str], reasons: bool) -> None:
    """Sweep exercises for defects; the whole bank by default.

    In every variant the key must pass, each known mistake must fail and be named, a blank must earn nothing, a
    constant must earn no follow-through, one slip must cost one part, and all texts must render. It also reports
    the share of draws refused as unfair, and what a classmate's key earns. Exits with 1 on any defect.
    """
    from bayesdrill.rounds.verifying import sweep_all

    sweeps = []
    for sweep in sweep_all(exercises, options, variants):
        click.echo(sweep.describe(reasons=reasons))
        sweeps.append(sweep)
    if faulty := [sweep.exercise for sweep in sweeps if sweep.defects]:
        raise click.ClickException(f"defects in {', '.join(faulty)}. See one with `bayesdrill show ID --seed N`.")
    click.echo(f"No defect in {counted(len(sweeps), 'exercise')}.")
