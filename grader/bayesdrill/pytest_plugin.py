"""`pytest --bayesdrill RUN --submissions PATH`. Every project's pytest loads this file, so it stays light."""

import os
from fractions import Fraction
from pathlib import Path

import pytest


def _share(text: str) -> Fraction:
    number = Fraction(text.strip().removesuffix("%").replace(",", "."))
    if not 0 <= number <= 100:
        raise ValueError(text)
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
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    options = early_config.known_args_namespace
    if not getattr(options, "bayesdrill", None):
        return
    options.noconftest = True  # one among the submissions would run unconfined, with the keys in reach
    # pytest takes its settings from any bare path on the command line, before it loads us. These two import code.
    settings = early_config.inipath
    is_handed_in = settings and any(settings.resolve().is_relative_to(it.resolve()) for it in options.submissions or ())
    if is_handed_in and (early_config.getini("addopts") or early_config.getini("pythonpath")):
        raise pytest.UsageError(f"{settings} came with the submissions and can run their code. Add -c {os.devnull}")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.bayesdrill:
        from bayesdrill.pytest_grading import Grader

        config.pluginmanager.register(Grader(config), "bayesdrill-grader")
    elif config.option.submissions:
        raise pytest.UsageError("--submissions needs --bayesdrill RUN")
