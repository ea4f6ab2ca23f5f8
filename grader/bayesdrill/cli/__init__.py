"""The `bayesdrill` command. Each module of `commands/` defines one `command`, and imports its work only when run."""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from bayesdrill.basics.errors import UserError
from bayesdrill.cli import commands

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000  # at Python's own 700, a tenth of the time goes to looking for cycles


class Commands(click.Group):
    """Finds commands by module name, and turns errors that a user can mend into one clear line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(str(UserError(error.strerror or str(error), error.filename))) from error


def launch() -> None:
    """Students' ids become file names, which an ASCII or Latin-1 locale could not hold."""
    if sys.getfilesystemencoding() != "utf-8" and os.name == "posix" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    main(prog_name="bayesdrill")


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="bayesdrill")
def main() -> None:
    """Issue a problem set per student, grade what comes back, and explain each mark.

    Start with `bayesdrill demo` to see a whole round, then `bayesdrill init DIR` for your own.
    """
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or leaving would spend a tenth of a second on freeing sympy
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may lack α or ≈
