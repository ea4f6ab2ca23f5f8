from pathlib import Path

import click

from bayesdrill.basics.files import MEGABYTE
from bayesdrill.cli.terminal import RUN

_LARGEST_ON_GITHUB = 100 * MEGABYTE


@click.command("seal")
@click.argument("folder", metavar="RUN", type=RUN)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="[default: RUN.sealed]")
@click.option("--new-key", is_flag=True, help="Make another key. Copies sealed earlier still open with the old one.")
def command(folder: Path, output: Path | None, new_key: bool) -> None:
    """Write an encrypted copy of a run, for grading in CI.

    The key is made at random the first time and kept in RUN/private/seal.key. Seal again after each change to the
    roster, the settings or your decisions.
    """
    from bayesdrill.course.storage.opening import open_run
    from bayesdrill.rounds.sealing import key_file, seal

    output = output or Path(f"{folder if folder.name.strip('.') else folder.resolve()}.sealed")
    with open_run(folder) as run:
        is_new = seal(run, output, new_key=new_key)
    click.echo(f"Wrote {output}. Commit it.")
    if output.stat().st_size > _LARGEST_ON_GITHUB:
        click.echo("It holds every file received, and is over the 100 MB that GitHub takes without Git LFS.")
    if is_new:
        click.echo("Its key is new. Store it as the Actions secret BAYESDRILL_KEY, in the repository's settings or by:")
        click.echo(f"  gh secret set BAYESDRILL_KEY < {key_file(run)}")
