"""The Bayes action under a user's losses."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from sympy import Expr

import exactbayes as eb
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase
from bayesdrill.solving.data import Data
from bayesdrill.solving.names import matching, once_each, pairs, resolve
from bayesdrill.solving.quantities import Reading
from bayesdrill.solving.solution import Note, Solution
from bayesdrill.solving.verdicts import Verdict

Loss = dict[str, dict[str, Expr]]

MOST_LOSSES = 2500
_ROUNDING = eb.exact("0.01")

_TITLE = Phrase("The decision of least risk", "A decisão de menor risco")
_POSITIVE, _NEGATIVE = Phrase("positive", "positivo"), Phrase("negative", "negativo")
_REJECT = Phrase("reject", "rejeitar")
_NO_STATE = Phrase("there is no state {typed!r}.", "não existe o estado {typed!r}.")
_NOT_ONE = Phrase("the values of {option} add up to {total:g}, not 1", "os valores de {option} somam {total:g}, não 1")
_LACKING = Phrase("{option} has no value for {state!r}", "{option} não tem valor para {state!r}")
_SCALED = Phrase(
    "The values of {option} do not quite add up to 1, and were scaled to do so.",
    "Os valores de {option} não somam exatamente 1 e foram normalizados.",
)
_IMPOSSIBLE = Phrase(
    "the observation has probability 0, so the posterior is 0/0",
    "a observação tem probabilidade 0; logo, a posteriori é 0/0",
)


class DecisionProblem(Struct, frozen=True):
    """The options of `solve decision`, as typed."""

    posterior: Sequence[str] = ()
    prior: Sequence[str] = ()
    likelihood: Sequence[str] = ()
    miss_cost: str | None = None
    false_alarm_cost: str | None = None
    reject_cost: str | None = None


def solve_decision(path: Path | None, problem: DecisionProblem, reading: Reading) -> Solution:
    if problem.posterior and (problem.prior or problem.likelihood):
        raise UserError("give --posterior, or else --prior and --likelihood")
    if problem.likelihood and not problem.prior:
        raise UserError("--likelihood needs --prior")
    notes: list[Note] = []
    typed = (*problem.posterior, *problem.prior, *problem.likelihood)
    named = list(dict.fromkeys(name for name, _ in pairs((text for text in typed if "=" in text), reading.lang)))
    loss = _loss(path, problem, named, reading)
    states = list(next(iter(loss.values())))
    if problem.reject_cost is not None:
        if _REJECT(reading.lang) in loss:
            raise UserError(f"there is already an action {_REJECT(reading.lang)!r}, so leave out --reject-cost")
        cost = reading.amount(problem.reject_cost, "--reject-cost")
        loss[_REJECT(reading.lang)] = dict.fromkeys(states, cost)

    prior = _distribution(problem.prior, "--prior", states, reading, notes)
    likelihood = _by_state(problem.likelihood, "--likelihood", states, reading)
    posterior = _distribution(problem.posterior, "--posterior", states, reading, notes) or prior
    verdict = None
    if likelihood:
        verdict = Verdict.from_scores(eb.class_scores(prior, _complete(likelihood, "--likelihood", states, reading)))
        if not (posterior := dict(verdict.posterior)):
            raise UserError(_IMPOSSIBLE(reading.lang))

    cuts, sides = _thresholds(loss, states, prior)
    if not posterior and not cuts:
        raise UserError("these losses have no single threshold, so give --posterior, or --prior and --likelihood")
    risks = eb.risks(loss, posterior) if posterior else {}
    results = {"posterior": posterior, "risks": risks, "best": eb.minimisers(risks) if risks else (), **cuts}
    context = {"loss": loss, "states": states, "prior": prior, "likelihood": likelihood, "verdict": verdict}
    return Solution("decision", _TITLE, {**context, **results, **sides}, results, notes)


def _loss(path: Path | None, problem: DecisionProblem, named: list[str], reading: Reading) -> Loss:
    if problem.miss_cost is None and problem.false_alarm_cost is None:
        if path:
            return _read_loss(path, named, reading)
        if len(named) < 2:
            raise UserError("give a file of losses, or --miss-cost and --false-alarm-cost, or each class's --posterior")
        return dict(eb.zero_one_loss(named))
    if path or problem.miss_cost is None or problem.false_alarm_cost is None:
        raise UserError("give a file of losses, or else both --miss-cost and --false-alarm-cost")
    if len(named) > 2:
        raise UserError("--miss-cost and --false-alarm-cost are for two states. For more, give a file of losses.")
    first = named[0] if named else _POSITIVE(reading.lang)
    second = named[1] if len(named) == 2 else _NEGATIVE(reading.lang)
    if matching(first, [_NEGATIVE.en, _NEGATIVE.pt]):
        first, second = named[1] if len(named) == 2 else _POSITIVE(reading.lang), first
    miss = reading.amount(problem.miss_cost, "--miss-cost")
    false_alarm = reading.amount(problem.false_alarm_cost, "--false-alarm-cost")
    return {first: {first: eb.exact(0), second: false_alarm}, second: {first: miss, second: eb.exact(0)}}


def _read_loss(path: Path, named: Collection[str], reading: Reading) -> Loss:
    """A row per action and a column per state, or the other way round if only the rows name the states."""
    data = Data(path, (), reading)
    header, rows = data.table.header.cells, data.table.rows
    corner = next(place for place in range(len(header)) if any(row.cells[place] for row in rows))
    states, actions = [name for name in header[corner + 1 :] if name], [row.cells[corner] for row in rows]
    if not states or len(states) * len(actions) > MOST_LOSSES:
        raise UserError(f"expected a row per action and a column per state, with at most {MOST_LOSSES} losses", path)
    for place, action in enumerate(actions):
        if not action or action in actions[:place]:
            raise UserError("each row needs a name of its own in its first cell", path, rows[place].line)
    by_state = {state: dict(zip(actions, map(eb.exact, data.filled_numbers(state)), strict=True)) for state in states}
    if any(matching(name, actions) for name in named) and not any(matching(name, states) for name in named):
        return by_state
    return {action: {state: by_state[state][action] for state in states} for action in actions}


def _by_state(typed: Sequence[str], option: str, states: list[str], reading: Reading) -> dict[str, Expr]:
    """STATE=NUMBER pairs; bare numbers go to the states in order."""
    if len(typed) <= len(states) and not any("=" in text for text in typed):
        texts = dict(zip(states, typed, strict=False))
    else:
        lang = reading.lang
        texts = once_each(((resolve(name, states, _NO_STATE, lang), text) for name, text in pairs(typed, lang)), lang)
    return {state: reading.amount(text, option) for state, text in texts.items()}


def _complete(values: dict[str, Expr], option: str, states: list[str], reading: Reading) -> dict[str, Expr]:
    if lacking := [state for state in states if state not in values]:
        raise UserError(_LACKING(reading.lang, option=option, state=lacking[0]))
    return {state: values[state] for state in states}


def _distribution(
    typed: Sequence[str], option: str, states: list[str], reading: Reading, notes: list[Note]
) -> dict[str, Expr]:
    """Probabilities that sum to 1. One state may be left out, and takes the rest."""
    values = _by_state(typed, option, states, reading)
    if not values:
        return {}
    if len(values) == len(states) - 1:
        values = {state: values.get(state, max(1 - eb.total(values), eb.exact(0))) for state in states}
    total = eb.total(values := _complete(values, option, states, reading))
    if abs(total - 1) > _ROUNDING:
        raise UserError(_NOT_ONE(reading.lang, option=option, total=float(total)))
    if total != 1:
        notes.append(Note(_SCALED, {"option": option}))
    return dict(eb.normalise(values))


def _thresholds(loss: Loss, states: list[str], prior: dict[str, Expr]) -> tuple[dict[str, Expr], dict[str, Any]]:
    """The thresholds on the first state, and what they come from, when each of two actions is better in one state."""
    if len(loss) != 2 or len(states) != 2:
        return {}, {}
    positive, negative = states
    act, leave = sorted(loss, key=lambda action: loss[action][positive])
    miss, false_alarm = loss[leave][positive] - loss[act][positive], loss[act][negative] - loss[leave][negative]
    if miss <= 0 or false_alarm <= 0:
        return {}, {}
    cuts = {"threshold": eb.threshold(miss, false_alarm)}
    if prior.get(positive):
        cuts["likelihood_ratio_threshold"] = eb.likelihood_ratio_threshold(miss, false_alarm, prior[positive])
    return cuts, {"act": act, "miss": miss, "false_alarm": false_alarm}
