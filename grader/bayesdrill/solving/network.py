"""Exact inference in a user's network."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

import exactbayes as eb
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.solving.bif import read_bif
from bayesdrill.solving.names import once_each, pairs, resolve, resolve_value
from bayesdrill.solving.solution import Note, Solution
from bayesdrill.solving.verdicts import Verdict

_TITLE = Phrase("Inference in a Bayesian network", "Inferência em uma rede bayesiana")
_NO_VARIABLE = Phrase("the network has no variable {typed!r}.", "a rede não tem a variável {typed!r}.")
_ASKED_AND_GIVEN = Phrase("{name} is both asked for and given", "{name} é, ao mesmo tempo, consulta e evidência")
_IMPOSSIBLE = Phrase(
    "The evidence has probability 0 in this network, so the posterior is 0/0. Check the given values.",
    "A evidência tem probabilidade 0 nesta rede; logo, a posteriori é 0/0. Confira os valores dados.",
)
_TOO_WIDE = Phrase(
    "this query is too wide to finish: it reaches width {width}, and needs at least {entries} table entries. {advice}",
    "esta consulta é larga demais: chega à largura {width} e exige ao menos {entries} entradas de tabela. {advice}",
)
_SAMPLE = Phrase(
    "The library exactbayes can estimate it by sampling.", "A biblioteca exactbayes a estima por amostragem."
)
_LEAVE_IT = Phrase("Try it without --method and --order.", "Tente sem --method e sem --order.")


class NetworkProblem(Struct, frozen=True):
    """The options of `solve network`, as typed."""

    query: str
    given: Sequence[str] = ()
    method: Literal["elimination", "enumeration"] = "elimination"
    order: str | None = None


def solve_network(path: Path, problem: NetworkProblem, lang: Lang) -> Solution:
    network, notes = read_bif(path)
    query = _variable(problem.query, network, lang)
    given = _evidence(problem.given, network, lang)
    if query in given:
        raise UserError(_ASKED_AND_GIVEN(lang, name=query))
    order = None
    if problem.order:
        order = [_variable(name, network, lang) for name in problem.order.split(",")]
    enumerating = problem.method == "enumeration"
    if order and enumerating:
        raise UserError("--order belongs to elimination, not to enumeration")
    try:
        scores, steps = _enumerate(network, query, given) if enumerating else _eliminate(network, query, given, order)
    except eb.TooWide as error:
        advice = _LEAVE_IT if order or enumerating else _SAMPLE
        message = _TOO_WIDE(lang, width=error.width, entries=_magnitude(error.entries), advice=advice(lang))
        raise UserError(message, path) from None
    except ValueError as error:
        raise UserError(str(error)) from None

    verdict = Verdict.from_scores(scores)
    relevant = {name: network[name].parents for name in network.dag.relevant([query, *given])}
    return Solution(
        kind="network",
        title=_TITLE,
        working={"network": network, "query": query, "given": given, "relevant": relevant, "verdict": verdict, **steps},
        results=verdict.results,
        notes=notes,
        no_answer=None if verdict.posterior else Note(_IMPOSSIBLE),
    )


def _variable(typed: str, network: eb.Network, lang: Lang) -> str:
    return resolve(typed.strip(), network.domains, _NO_VARIABLE, lang)


def _evidence(typed: Sequence[str], network: eb.Network, lang: Lang) -> dict[str, str]:
    observed = []
    for name, value in pairs(typed, lang):
        variable = _variable(name, network, lang)
        observed.append((variable, resolve_value(value, network.domains[variable], variable, lang)))
    return once_each(observed, lang)


def _magnitude(number: int) -> str:
    digits = str(number)
    return f"{digits[0]} × 10^{len(digits) - 1}"


def _enumerate(network: eb.Network, query: str, given: dict[str, str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The score of each value of the query, and the steps that the page shows."""
    scores, terms = {}, {}
    for value in network[query].values:
        terms[value] = network.terms({query: value, **given})
        scores[value] = eb.total(term.value for term in terms[value])
    return scores, {"terms": terms}


def _eliminate(
    network: eb.Network, query: str, given: dict[str, str], order: Sequence[str] | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The same, by variable elimination."""
    run = network.eliminate(query, given, order)
    # Equal factors may come from different nodes, so they are told apart by identity.
    made = (*run.initial.values(), *(step.result for step in run.steps))
    numbers = {id(factor): number for number, factor in enumerate(made, 1)}
    return dict(run.scores), {"run": run, "number": lambda factor: numbers[id(factor)]}
