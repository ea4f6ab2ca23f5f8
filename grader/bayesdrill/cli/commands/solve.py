"""`bayesdrill solve`: a subcommand for each kind of problem."""

import gc
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang
from bayesdrill.cli.terminal import language_option

if TYPE_CHECKING:
    from bayesdrill.basics.numbers import DecimalMark
    from bayesdrill.solving.quantities import Reading
    from bayesdrill.solving.solution import Solution

Solver = Callable[..., "Solution"]

_FILE = click.Path(dir_okay=False, path_type=Path)
_MARKS: dict[str, "DecimalMark"] = {"point": ".", "comma": ","}

_decimal_mark = click.option(
    "--decimal-mark", type=click.Choice(list(_MARKS)), help="Settles numbers such as 1.234, where nothing else does."
)
_exact_names = click.option(
    "--exact-names", is_flag=True, help="Keep apart values that differ only in case or accents."
)
_prior_alpha = click.option("--prior-alpha", default="0", metavar="A", help="Add this to every class's count.")
# Lets one option take several pairs, as in --query a=1 b=2.
_further_pairs = click.argument("further", nargs=-1, metavar="")


def _printed(solver: Solver) -> Callable[..., None]:
    """Give a solver the options that choose its output, and write what it returns."""

    @language_option
    @click.option("--html", type=_FILE, help="Write a page here instead of printing.")
    @click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
    @wraps(solver)
    def run(
        lang: Lang, as_json: bool, html: Path | None, decimal_mark: str = "", exact_names: bool = False, **options: Any
    ) -> None:
        # A large table is many small objects without cycles, which the collector would scan again and again.
        gc.disable()
        click.get_current_context().call_on_close(gc.enable)
        from bayesdrill.solving.quantities import Reading

        if html and options["file"] and html.resolve() == options["file"].resolve():
            raise UserError("--html would overwrite the input", html)
        reading = Reading(lang=lang, decimal_mark=_MARKS.get(decimal_mark), exact_names=exact_names)
        _show(solver(reading=reading, **options), lang, html=html, as_json=as_json)

    return run


def _show(solution: "Solution", lang: Lang, *, html: Path | None, as_json: bool) -> None:
    if html:
        from bayesdrill.basics.files import write_whole
        from bayesdrill.render.worked import worked_page

        write_whole(html, worked_page(solution, lang))
        click.echo(f"Open {html}", err=as_json)
    elif not as_json:
        from bayesdrill.render.worked import worked_text

        click.echo(worked_text(solution, lang))
    if solution.no_answer:
        raise UserError(solution.no_answer(lang))
    if as_json:
        click.echo(solution.json(lang).encode())


@click.group("solve")
def command() -> None:
    """Work a problem on your own data, step by step and exactly."""


@command.command()
@_printed
@click.argument("file", type=_FILE)
@_further_pairs
@click.option("--target", required=True, metavar="COL", help="The column to predict.")
@click.option("--query", required=True, multiple=True, metavar="COL=VALUE...", help="The case to classify.")
@click.option("--gaussian", multiple=True, metavar="COL", help="Fit a Gaussian to this column.")
@click.option("--categorical", multiple=True, metavar="COL", help="Count this column's numbers as categories.")
@click.option("--value", "values", multiple=True, metavar="COL=VALUE", help="A possible value that no row has.")
@click.option("--alpha", default="0", metavar="A", help="Add this to every count; 1 is Laplace. None by default.")
@click.option("--m", default="0", metavar="M", help="Smooth with an m-estimate of this weight.")
@click.option("--p", default="uniform", metavar="uniform|prior|P", help="The m-estimate's p. Uniform by default.")
@_prior_alpha
@click.option(
    "--variance", type=click.Choice(["sample", "mle"]), default="sample", help="Divide by n - 1 (default) or by n."
)
@_decimal_mark
@_exact_names
def table(
    file: Path, query: tuple[str, ...], further: tuple[str, ...], reading: "Reading", **options: Any
) -> "Solution":
    """Naive Bayes on a CSV, xlsx or ARFF table.

    \b
    bayesdrill solve table sailing.csv --target sail --query sky=clear wind=18 --gaussian wind
    """
    from bayesdrill.solving.table import TableProblem, solve_table

    return solve_table(file, TableProblem(query=query + further, **options), reading)


@command.command()
@_printed
@click.argument("file", type=_FILE)
@click.option("--query", required=True, metavar="TEXT", help="The message to classify.")
@click.option(
    "--model", type=click.Choice(["multinomial", "bernoulli"]), default="multinomial", help="Multinomial by default."
)
@click.option("--alpha", default="1", metavar="A", help="Add this to every count. 1 by default.")
@_prior_alpha
@click.option("--stop-words", multiple=True, metavar="WORDS", help="Drop these words from every message.")
@click.option("--keep-case", is_flag=True, help="Do not lower-case the words.")
@click.option(
    "--add-unknown", is_flag=True, help="Add the query's new words to the vocabulary instead of skipping them."
)
@click.option("--text-column", metavar="COL", help="The column of messages, if it is not `text`.")
@click.option("--label-column", metavar="COL", help="The column of classes, if it is not `label`.")
@_exact_names
def text(file: Path, reading: "Reading", **options: Any) -> "Solution":
    """Naive Bayes on a table of labelled messages.

    \b
    bayesdrill solve text mail.csv --model bernoulli --alpha 1 --query "win money"
    """
    from bayesdrill.solving.text import TextProblem, solve_text

    return solve_text(file, TextProblem(**options), reading)


@command.command()
@_printed
@click.argument("file", type=_FILE)
@_further_pairs
@click.option("--query", required=True, metavar="VAR", help="The variable to find.")
@click.option("--given", multiple=True, metavar="VAR=VALUE...", help="The evidence.")
@click.option(
    "--method", type=click.Choice(["elimination", "enumeration"]), default="elimination", help="Elimination by default."
)
@click.option("--order", metavar="VAR,VAR", help="The order in which to eliminate the hidden variables.")
def network(
    file: Path, given: tuple[str, ...], further: tuple[str, ...], reading: "Reading", **options: Any
) -> "Solution":
    """Exact inference in a BIF network.

    \b
    bayesdrill solve network garden.bif --query Rain --given Wet=yes
    """
    from bayesdrill.solving.network import NetworkProblem, solve_network

    return solve_network(file, NetworkProblem(given=given + further, **options), reading.lang)


@command.command()
@_printed
@click.argument("file", type=_FILE, required=False)
@click.option("--posterior", multiple=True, metavar="STATE=P", help="A state's probability. Repeat for each.")
@click.option("--prior", multiple=True, metavar="STATE=P", help="A state's prior, in place of --posterior.")
@click.option("--likelihood", multiple=True, metavar="STATE=P", help="The observation's likelihood in a state.")
@click.option("--miss-cost", metavar="COST", help="In place of FILE: the cost of missing the first state named.")
@click.option("--false-alarm-cost", metavar="COST", help="In place of FILE: the cost of wrongly acting on it.")
@click.option("--reject-cost", metavar="COST", help="Add the action of abstaining, at this cost.")
@_decimal_mark
def decision(file: Path | None, reading: "Reading", **options: Any) -> "Solution":
    """The action of least risk. FILE is a table of losses, with a row per action and a column per state.

    \b
    bayesdrill solve decision losses.csv --posterior fraud=0.1
    bayesdrill solve decision --miss-cost 800 --false-alarm-cost 40
    """
    from bayesdrill.solving.decision import DecisionProblem, solve_decision

    return solve_decision(file, DecisionProblem(**options), reading)


@command.command()
@_printed
@click.argument("file", type=_FILE)
@click.option("--truth", metavar="COL", help="The column of true classes, if it is not `truth`.")
@click.option("--prediction", metavar="COL", help="The column of predicted classes, if it is not `prediction`.")
@click.option("--score", metavar="COL", help="The positive class's scores, if not in `probability` or `score`.")
@click.option("--count", metavar="COL", help="How many cases each row stands for, if not in `count`.")
@click.option("--positive", metavar="CLASS", help="The class that the scores are for.")
@click.option("--cut", metavar="T", help="Predict positive from this score up. 0.5 if there are no predictions.")
@click.option("--bins", type=click.IntRange(1, 100), default=10, metavar="N", help="Bins of the reliability diagram.")
@_decimal_mark
@_exact_names
def metrics(file: Path, reading: "Reading", **options: Any) -> "Solution":
    """The metrics of a table of predictions.

    \b
    bayesdrill solve metrics forecasts.csv --positive rain
    """
    from bayesdrill.solving.metrics import MetricsProblem, solve_metrics

    return solve_metrics(file, MetricsProblem(**options), reading)
