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
    "this query is too wide to finish: it has width {width}, and needs about {entries} table entries. {advice}",
    "esta consulta é larga demais: tem largura {width} e exige cerca de {entries} entradas de tabela. {advice}",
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
    network = read_bif(path)

    def variable(typed: str) -> str:
        return resolve(typed.strip(), network.domains, _NO_VARIABLE, lang)

    query = variable(problem.query)
    typed = ((variable(name), value) for name, value in pairs(problem.given, lang))
    given = once_each(((name, resolve_value(value, network.domains[name], name, lang)) for name, value in typed), lang)
    if query in given:
        raise UserError(_ASKED_AND_GIVEN(lang, name=query))
    order = [variable(name) for name in problem.order.split(",")] if problem.order else None
    if order and problem.method == "enumeration":
        raise UserError("--order belongs to elimination, not to enumeration")
    try:
        scores, steps = (
            _enumerate(network, query, given)
            if problem.method == "enumeration"
            else _eliminate(network, query, given, order)
        )
    except eb.TooWide as error:
        advice = _LEAVE_IT if order or problem.method == "enumeration" else _SAMPLE
        entries = f"{str(error.entries)[0]} × 10^{len(str(error.entries)) - 1}"
        raise UserError(_TOO_WIDE(lang, width=error.width, entries=entries, advice=advice(lang)), path) from None
    except ValueError as error:
        raise UserError(str(error)) from None

    verdict = Verdict.from_scores(scores)
    relevant = {name: network[name].parents for name in network.dag.relevant([query, *given])}
    context = {"network": network, "query": query, "given": given, "relevant": relevant, "verdict": verdict}
    no_answer = None if verdict.posterior else Note(_IMPOSSIBLE)
    return Solution("network", _TITLE, {**context, **steps}, verdict.results, no_answer=no_answer)


def _enumerate(network: eb.Network, query: str, given: dict[str, str]) -> tuple[dict[str, Any], dict[str, Any]]:
    terms = {value: network.terms({query: value, **given}) for value in network[query].values}
    return {value: eb.total(term.value for term in each) for value, each in terms.items()}, {"terms": terms}


def _eliminate(
    network: eb.Network, query: str, given: dict[str, str], order: Sequence[str] | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    run = network.eliminate(query, given, order)
    # Equal factors may come from different nodes, so they are told apart by identity.
    made = (*run.initial.values(), *(step.result for step in run.steps))
    numbers = {id(factor): number for number, factor in enumerate(made, 1)}
    return dict(run.scores), {"run": run, "number": lambda factor: numbers[id(factor)]}
