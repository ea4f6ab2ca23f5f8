"""The Bayes action under a user's losses."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict
from sympy import Expr

import exactbayes as eb
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.solving.losses import Loss, read_losses
from bayesdrill.solving.names import matching, once_each, pairs, resolve
from bayesdrill.solving.quantities import Reading
from bayesdrill.solving.solution import Note, Solution
from bayesdrill.solving.verdicts import Verdict

_ROUNDING = eb.exact("0.01")

_TITLE = Phrase("The decision of least risk", "A decisão de menor risco")
_POSITIVE = Phrase("positive", "positivo")
_NEGATIVE = Phrase("negative", "negativo")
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


class _Stakes(Struct, frozen=True, kw_only=True):
    """Two actions, each better in one of two states. `act` is the better one in the first state."""

    act: str
    miss: Expr
    false_alarm: Expr


def solve_decision(path: Path | None, problem: DecisionProblem, reading: Reading) -> Solution:
    if problem.posterior and (problem.prior or problem.likelihood):
        raise UserError("give --posterior, or else --prior and --likelihood")
    if problem.likelihood and not problem.prior:
        raise UserError("--likelihood needs --prior")
    loss, notes = _loss(path, problem, reading)
    states = list(next(iter(loss.values())))
    if problem.reject_cost is not None:
        loss = _with_rejection(loss, states, problem.reject_cost, reading)

    prior = _distribution(problem.prior, "--prior", states, reading, notes)
    likelihood = _by_state(problem.likelihood, "--likelihood", states, reading)
    verdict = None
    if likelihood:
        verdict = Verdict.from_scores(eb.class_scores(prior, _complete(likelihood, "--likelihood", states, reading)))
        if not verdict.posterior:
            raise UserError(_IMPOSSIBLE(reading.lang))
        posterior = dict(verdict.posterior)
    else:
        posterior = _distribution(problem.posterior, "--posterior", states, reading, notes) or prior

    stakes = _stakes(loss, states)
    if not posterior and not stakes:
        raise UserError("these losses have no single threshold, so give --posterior, or --prior and --likelihood")
    risks = eb.risks(loss, posterior) if posterior else {}
    results = {"posterior": posterior, "risks": risks, "best": eb.minimisers(risks) if risks else ()}
    working = {"loss": loss, "states": states, "prior": prior, "likelihood": likelihood, "verdict": verdict}
    if stakes:
        results |= _thresholds(stakes, prior.get(states[0]))
        working |= asdict(stakes)
    return Solution(kind="decision", title=_TITLE, working=working | results, results=results, notes=notes)


def _loss(path: Path | None, problem: DecisionProblem, reading: Reading) -> tuple[Loss, list[Note]]:
    """The losses of the file, or of the two costs, or else 1 for every error."""
    named = _named_states(problem, reading.lang)
    if problem.miss_cost is None and problem.false_alarm_cost is None:
        if path:
            return read_losses(path, named, reading)
        if len(named) < 2:
            raise UserError("give a file of losses, or --miss-cost and --false-alarm-cost, or each class's --posterior")
        return dict(eb.zero_one_loss(named)), []
    if path or problem.miss_cost is None or problem.false_alarm_cost is None:
        raise UserError("give a file of losses, or else both --miss-cost and --false-alarm-cost")
    positive, negative = _two_states(named, reading.lang)
    miss = reading.amount(problem.miss_cost, "--miss-cost")
    false_alarm = reading.amount(problem.false_alarm_cost, "--false-alarm-cost")
    loss = {
        positive: {positive: eb.exact(0), negative: false_alarm},
        negative: {positive: miss, negative: eb.exact(0)},
    }
    return loss, []


def _named_states(problem: DecisionProblem, lang: Lang) -> list[str]:
    typed = [*problem.posterior, *problem.prior, *problem.likelihood]
    with_a_name = [text for text in typed if "=" in text]
    return list(dict(pairs(with_a_name, lang)))


def _two_states(named: list[str], lang: Lang) -> tuple[str, str]:
    """The state that can be missed, which is the first one named unless that is "negative", and the other."""
    if len(named) > 2:
        raise UserError("--miss-cost and --false-alarm-cost are for two states. For more, give a file of losses.")
    if not named:
        return _POSITIVE(lang), _NEGATIVE(lang)
    first = named[0]
    second = named[1] if len(named) == 2 else None
    if matching(first, [_NEGATIVE.en, _NEGATIVE.pt]):
        return second or _POSITIVE(lang), first
    return first, second or _NEGATIVE(lang)


def _with_rejection(loss: Loss, states: list[str], typed_cost: str, reading: Reading) -> Loss:
    reject = _REJECT(reading.lang)
    if reject in loss:
        raise UserError(f"there is already an action {reject!r}, so leave out --reject-cost")
    return loss | {reject: dict.fromkeys(states, reading.amount(typed_cost, "--reject-cost"))}


def _by_state(typed: Sequence[str], option: str, states: list[str], reading: Reading) -> dict[str, Expr]:
    """STATE=NUMBER pairs; bare numbers go to the states in order."""
    lang = reading.lang
    are_bare = not any("=" in text for text in typed)
    if are_bare and len(typed) <= len(states):
        texts = dict(zip(states, typed, strict=False))
    else:
        resolved = [(resolve(name, states, _NO_STATE, lang), text) for name, text in pairs(typed, lang)]
        texts = once_each(resolved, lang)
    return {state: reading.amount(text, option) for state, text in texts.items()}


def _complete(values: dict[str, Expr], option: str, states: list[str], reading: Reading) -> dict[str, Expr]:
    """A value for every state, in the states' order."""
    for state in states:
        if state not in values:
            raise UserError(_LACKING(reading.lang, option=option, state=state))
    return {state: values[state] for state in states}


def _distribution(
    typed: Sequence[str], option: str, states: list[str], reading: Reading, notes: list[Note]
) -> dict[str, Expr]:
    """Probabilities that sum to 1. One state may be left out, and takes the rest."""
    values = _by_state(typed, option, states, reading)
    if not values:
        return {}
    if len(values) == len(states) - 1:
        rest = max(1 - eb.total(values), eb.exact(0))
        values = {state: values.get(state, rest) for state in states}
    values = _complete(values, option, states, reading)
    total = eb.total(values)
    if abs(total - 1) > _ROUNDING:
        raise UserError(_NOT_ONE(reading.lang, option=option, total=float(total)))
    if total != 1:
        notes.append(Note(_SCALED, {"option": option}))
    return dict(eb.normalise(values))


def _stakes(loss: Loss, states: list[str]) -> _Stakes | None:
    if len(loss) != 2 or len(states) != 2:
        return None
    positive, negative = states
    act, leave = sorted(loss, key=lambda action: loss[action][positive])
    miss = loss[leave][positive] - loss[act][positive]
    false_alarm = loss[act][negative] - loss[leave][negative]
    if miss <= 0 or false_alarm <= 0:
        return None
    return _Stakes(act=act, miss=miss, false_alarm=false_alarm)


def _thresholds(stakes: _Stakes, prior: Expr | None) -> dict[str, Expr]:
    """On the first state's posterior and, where it has a prior, on the likelihood ratio."""
    thresholds = {"threshold": eb.threshold(stakes.miss, stakes.false_alarm)}
    if prior:
        thresholds["likelihood_ratio_threshold"] = eb.likelihood_ratio_threshold(stakes.miss, stakes.false_alarm, prior)
    return thresholds
