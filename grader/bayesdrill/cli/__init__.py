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

# At Python's own 700, a tenth of the time goes to looking for cycles. Our imports alone make over 200,000 objects.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 300_000

# What `--help` lists, in the order in which each reader needs it.
_SECTIONS = {
    "Instructors, start here": ("demo", "init", "generate", "grade", "review", "grades"),
    "Instructors, to reach the class": ("pack", "publish", "serve", "print", "export"),
    "Instructors, for one student": ("key", "explain", "override", "assign", "reissue"),
    "Instructors, for the term and for CI": ("term", "seal", "unseal"),
    "Students": ("check", "practice", "solve"),
    "To choose or write exercises": ("list", "show", "new", "verify"),
}


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"{commands.__name__}.{name}").command
    return command


class Commands(click.Group):
    """Finds commands by module name, and turns errors that a user can mend into one clear line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in self.list_commands(ctx) else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Lists the commands by who uses them. In a narrow terminal a summary wraps, where click would cut it off."""
        width = max(map(len, self.list_commands(ctx)))
        for title, names in _SECTIONS.items():
            rows = [(name.ljust(width), _load(name).get_short_help_str(limit=sys.maxsize)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)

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

    See a whole round with `bayesdrill demo`. For your own class, take the first group of commands in order.
    `bayesdrill COMMAND --help` explains each.
    """
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # work is spread over processes, and idle threads would spin
    atexit.register(gc.freeze)  # or leaving would spend a tenth of a second on freeing sympy
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may lack α or ≈
