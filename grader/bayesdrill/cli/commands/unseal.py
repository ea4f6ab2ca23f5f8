import os
from pathlib import Path

import click

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_text
from bayesdrill.cli.terminal import FILE


@click.command("unseal")
@click.argument("sealed", metavar="FILE", type=FILE)
@click.option(
    "-o", "--output", metavar="RUN", required=True, type=click.Path(file_okay=False, path_type=Path), help="A new run."
)
@click.option("--key-file", type=FILE, help="A file with the key.  [default: the variable BAYESDRILL_KEY]")
def command(sealed: Path, output: Path, key_file: Path | None) -> None:
    """Open a copy of a run that `seal` wrote."""
    from bayesdrill.rounds.sealing import unseal

    if not (key := read_text(key_file) if key_file else os.environ.get("BAYESDRILL_KEY")):
        raise UserError("there is no key: set BAYESDRILL_KEY (on GitHub, the Actions secret), or give --key-file")
    unseal(sealed, key, output)
    click.echo(f"Opened the run in {output}")
