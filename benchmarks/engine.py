"""Fit and one query on classroom-sized problems: exactbayes beside scikit-learn and pgmpy.

Run `python benchmarks/engine.py`. Times are CPU time, the least of several rounds. Each peer gets its data already
encoded, and every round has new numbers, so that sympy's cache helps no more than it would in use.
"""

import warnings
from collections.abc import Callable
from itertools import product
from random import Random
from time import process_time

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB

import exactbayes as eb

with warnings.catch_warnings(action="ignore"):
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

Job = Callable[[], float]
ROUNDS, PROBLEMS = 5, 40


def table(rng: Random, gaussian: bool) -> tuple[Job, Job]:
    width = 2 if gaussian else 4
    rows = [
        [*(rng.randrange(40, 200) if gaussian else rng.randrange(3) for _ in range(width)), at % 2] for at in range(14)
    ]
    data, query, columns = np.array(rows), rows[0][:-1], range(width + 1)

    def ours() -> float:
        if gaussian:
            model = eb.NaiveBayes.fit(rows, width, columns=columns, gaussian=range(width), variance="mle")
        else:
            model = eb.NaiveBayes.fit(rows, width, columns=columns, alpha=1, values=dict.fromkeys(range(4), range(3)))
        return float(eb.approximate(model.posterior(query)[1]))

    def theirs() -> float:
        model = GaussianNB(var_smoothing=0) if gaussian else CategoricalNB(alpha=1, min_categories=3)
        return float(model.fit(data[:, :-1], data[:, -1]).predict_proba(data[:1, :-1])[0, 1])

    return ours, theirs


def text(rng: Random, family: eb.TextFamily) -> tuple[Job, Job]:
    texts = [" ".join(f"word{rng.randrange(12)}" for _ in range(4)) for _ in range(8)]
    labels = [0, 1] * 4
    counts = CountVectorizer().fit_transform(texts).toarray()

    def ours() -> float:
        return float(eb.TextNaiveBayes.fit(zip(texts, labels, strict=True), family, alpha=1).posterior(texts[0])[1])

    def theirs() -> float:
        model = MultinomialNB() if family == "multinomial" else BernoulliNB()
        return float(model.fit(counts, labels).predict_proba(counts[:1])[0, 1])

    return ours, theirs


def network(rng: Random) -> tuple[Job, Job]:
    parents = {"B": "", "E": "", "A": "BE", "J": "A", "M": "A"}
    tables = {
        name: {key: rng.randrange(1, 100) / 100 for key in product((0, 1), repeat=len(above))}
        for name, above in parents.items()
    }

    def ours() -> float:
        model = eb.Network([eb.Node.binary(name, tables[name], above, (0, 1)) for name, above in parents.items()])
        return float(model.posterior("B", {"J": 0, "M": 0})[0])

    def theirs() -> float:
        model = DiscreteBayesianNetwork([(parent, name) for name, above in parents.items() for parent in above])
        for name, above in parents.items():
            first = list(tables[name].values())
            model.add_cpds(TabularCPD(name, 2, [first, [1 - p for p in first]], list(above), [2] * len(above)))
        return float(VariableElimination(model).query(["B"], {"J": 0, "M": 0}, show_progress=False).values[0])

    return ours, theirs


def race(name: str, peer: str, make: Callable[[Random], tuple[Job, Job]]) -> None:
    rng, best = Random(name), [float("inf")] * 2
    for _ in range(ROUNDS):
        answers = []
        for side, jobs in enumerate(zip(*(make(rng) for _ in range(PROBLEMS)), strict=True)):
            start = process_time()
            answers.append([job() for job in jobs])
            best[side] = min(best[side], (process_time() - start) / PROBLEMS)
        np.testing.assert_allclose(answers[0], answers[1])
    print(f"{name:28}{best[0] * 1e3:7.2f} ms   {peer:13}{best[1] * 1e3:7.2f} ms {best[1] / best[0]:6.1f}x")


if __name__ == "__main__":
    race("categorical, 14 rows", "scikit-learn", lambda rng: table(rng, gaussian=False))
    race("Gaussian, 14 rows", "scikit-learn", lambda rng: table(rng, gaussian=True))
    race("multinomial, 8 messages", "scikit-learn", lambda rng: text(rng, "multinomial"))
    race("Bernoulli, 8 messages", "scikit-learn", lambda rng: text(rng, "bernoulli"))
    race("network, 5 nodes", "pgmpy", network)
