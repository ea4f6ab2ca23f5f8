"""`pytest --bayesdrill=RUN --submissions=PATH`. Every project's pytest loads this file, so it stays light."""

import os
from fractions import Fraction
from pathlib import Path

import pytest


def _share(text: str) -> Fraction:
    """0.6, 3/5, 60% and 60 are all the same."""
    from bayesdrill.basics.numbers import read_number

    numerator, _, denominator = text.strip().removesuffix("%").partition("/")
    above, below = read_number(numerator, small=True), read_number(denominator or "1", small=True)
    if not below or not 0 <= above / below <= 100:
        raise ValueError(text)
    number = above / below
    return number / 100 if number > 1 or "%" in text else number


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("bayesdrill", "grading a bayesdrill run")
    group.addoption("--bayesdrill", metavar="RUN", type=Path, help="grade this run: one test per student and exercise")
    group.addoption(
        "--submissions", metavar="PATH", type=Path, action="append", help="a folder, file or zip to take in"
    )
    group.addoption(
        "--pass-mark", metavar="SHARE", type=_share, default=Fraction(1), help="0.6 or 60%%; full marks by default"
    )
    group.addoption("--submission-times", metavar="FILE", type=Path, help="when each student handed in")
    group.addoption("--job-summary", metavar="FILE", type=Path, help="append the class's results to it, as Markdown")
    group.addoption(
        "--only-errors-fail", action="store_true", help="exit with 0 whatever the marks, unless the grader is at fault"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    """Before any plugin can act, pytest takes its settings from every bare path and from the working folder.

    A pytest.ini among the submissions could thus run their code. So a command that would let it is refused even
    when the folder is harmless, and no set-up that works is open to it.
    """
    options = early_config.known_args_namespace
    if not getattr(options, "bayesdrill", None):
        return
    options.noconftest = True  # one among the submissions would run unconfined, with the keys in reach
    danger = "pytest would take its settings from the submissions, and a pytest.ini there can run their code"
    if "--submissions" in args:
        raise pytest.UsageError(f"write --submissions=PATH, with = and no space. Otherwise {danger}.")
    for folder in (path.resolve() for path in options.submissions or ()):
        if early_config.invocation_params.dir.resolve().is_relative_to(folder):
            raise pytest.UsageError(f"run pytest from outside {folder}. Otherwise {danger}.")
        for argument in filter(os.path.exists, args):
            if Path(argument).resolve().is_relative_to(folder):
                raise pytest.UsageError(f"join {argument} to its option with =. Otherwise {danger}.")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.bayesdrill:
        from bayesdrill.pytest_grading import Grader

        config.pluginmanager.register(Grader(config), "bayesdrill-grader")
    elif config.option.submissions:
        raise pytest.UsageError("--submissions needs --bayesdrill=RUN")
