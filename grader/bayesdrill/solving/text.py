"""Naive Bayes on a user's messages."""

from collections.abc import Sequence
from functools import cache
from math import inf, log
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from sympy import Expr

import exactbayes as eb
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Phrase
from bayesdrill.solving.data import Data, first_heading, heading, open_table
from bayesdrill.solving.quantities import Reading
from bayesdrill.solving.solution import Solution, rounded
from bayesdrill.solving.verdicts import Verdict

MOST_WORDS_SHOWN = 12
MOST_FACTORS = 10_000_000

_TEXT_COLUMNS = ("text", "texto", "message", "mensagem")
_LABEL_COLUMNS = ("label", "rótulo", "class", "classe")
_TITLE = Phrase("Naive Bayes on text", "Naive Bayes em textos")


class TextProblem(Struct, frozen=True):
    """The options of `solve text`, as typed."""

    query: str
    model: eb.TextFamily = "multinomial"
    alpha: str = "1"
    prior_alpha: str = "0"
    stop_words: Sequence[str] = ()
    keep_case: bool = False
    add_unknown: bool = False
    text_column: str | None = None
    label_column: str | None = None


def solve_text(path: Path, problem: TextProblem, reading: Reading) -> Solution:
    text_names = [problem.text_column] if problem.text_column else _TEXT_COLUMNS
    label_names = [problem.label_column] if problem.label_column else _LABEL_COLUMNS
    table = open_table(path, [*text_names, *label_names])
    # Where no column has a usual name, `heading` says which one is needed.
    text = first_heading(table, text_names) or heading(table, text_names[0])
    label = first_heading(table, label_names) or heading(table, label_names[0])
    data = Data.of_columns(table, [text, label], reading)
    data.require(label)
    stop_words = set(eb.tokenise(" ".join(problem.stop_words)))

    def words(message: str) -> list[str]:
        found = eb.tokenise(message, keep_case=problem.keep_case)
        return [word for word in found if word.lower() not in stop_words] if stop_words else found

    query = words(problem.query)
    if not query:
        raise UserError("the query has no words")
    model = eb.TextNaiveBayes.fit(
        zip(map(words, data.cells(text)), data.classes(label), strict=True),
        problem.model,
        alpha=reading.amount(problem.alpha, "--alpha"),
        prior_alpha=reading.amount(problem.prior_alpha, "--prior-alpha"),
    )
    if not model.vocabulary:
        raise UserError(f"the column {text!r} holds no words", path)
    if problem.add_unknown:
        model = replace(model, vocabulary=eb.vocabulary_of([model.vocabulary, query]))
    scored = model.vocabulary if problem.model == "bernoulli" else set(query)
    if len(scored) * len(model.classes) > MOST_FACTORS:
        size = f"{len(scored):,} words in {len(model.classes)} classes"
        raise UserError(f"{size} pass the limit of {MOST_FACTORS:,} factors. Use fewer messages or classes.", path)
    try:
        working = model.explain(query)
    except eb.Undefined as error:
        raise UserError(str(error), path) from None

    verdict = Verdict.from_working(working)
    return Solution(
        kind="text",
        title=_TITLE,
        working={
            "model": model,
            "query": query,
            "working": working,
            "verdict": verdict,
            "shown": _most_telling(working, verdict.ranked[:2]),
            "log": lambda score: rounded(eb.log(score)),
        },
        results={
            **verdict.results,
            "priors": working.priors,
            "vocabulary": len(model.vocabulary),
            "skipped": working.skipped,
        },
        notes=data.notes,
        no_answer=verdict.no_answer,
    )


def _most_telling(working: eb.Working, rivals: Sequence[str]) -> list[str]:
    """Every word with a factor if they are few, or else those that most move the odds between the two best classes."""
    first, second = working.factors[rivals[0]], working.factors[rivals[-1]]
    if len(first) <= MOST_WORDS_SHOWN:
        return list(first)

    def weight(word: str) -> float:
        return working.repeats.get(word, 1) * log_ratio(first[word], second[word])

    @cache  # a large vocabulary has few different factors
    def log_ratio(a: Expr, b: Expr) -> float:
        return abs(log(a.p * b.q) - log(b.p * a.q)) if a and b else inf

    return sorted(first, key=weight, reverse=True)[:MOST_WORDS_SHOWN]
