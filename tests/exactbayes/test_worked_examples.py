"""Every value of the lecture notes' worked examples, through the public API."""

import json
import re
from functools import cache
from pathlib import Path

import pytest
import sympy

import exactbayes as eb

CASES = json.loads((Path(__file__).parents[1] / "cases" / "worked-examples.json").read_text(encoding="utf-8"))


def assignment(text):
    return dict(item.split("=") for item in text.split(", ") if item)


def counting(given):
    bins, classes, d = given.get("bins"), given.get("classes"), given.get("dimensions")
    return {
        "gaussian_parameters_per_class": lambda: eb.gaussian_parameters(d),
        "gaussian_model_parameters": lambda: eb.gaussian_model_parameters(classes, d),
        "data_values": lambda: eb.product([given["points"], d]),
        "cells": lambda d: eb.histogram_cells(bins, d),
        "points_per_cell": lambda d: eb.points_per_cell(given["points"], eb.histogram_cells(bins, d)),
        "marginal_cells": lambda d: eb.marginal_cells(bins, d),
        "extra_cells": lambda d: eb.histogram_cells(bins, d) - eb.marginal_cells(bins, d),
        "extra_free_parameters": lambda d: (
            eb.joint_parameters([bins] * int(d)) - eb.naive_bayes_parameters(1, [bins] * int(d))
        ),
        "joint_free_parameters": lambda d: eb.joint_parameters([bins] * int(d)),
        "naive_parameters_per_class": lambda d: eb.naive_bayes_parameters(1, [bins] * int(d)),
    }


def dag(given):
    graph, size = eb.Dag(given["parents"]), given["values_per_node"]
    return {
        "parameters": lambda node=None: graph.node_parameters(node, size) if node else graph.parameters(size),
        "joint_parameters": lambda: graph.joint_parameters(size),
    }


def network(given):
    def rows(node):
        return {tuple(filter(None, key.split(","))): row for key, row in node["cpt"].items()}

    net = eb.Network([eb.Node.of(n["name"], n["values"], rows(n), n["parents"]) for n in given["nodes"]])
    return {
        "P": lambda event, known="": net.probability(assignment(event), assignment(known)),
        "logP": lambda event: eb.log_score(1, net.terms(assignment(event))[0].factors),
        "product_of_marginals": lambda event: net.joint_table().product_of_marginals(assignment(event)),
        "independent": lambda pair, *known: int(net.joint_table().independent(*pair.split(", "), known)),
        "parameters": net.parameters,
        "joint_parameters": lambda: net.dag.joint_parameters(net.sizes),
    }


def masses(given):
    values = given["masses"]
    return {"total": lambda: eb.evidence(values), "share": lambda place: eb.normalise(values)[int(place) - 1]}


def costs(given):
    pair = given["miss_cost"], given["false_alarm_cost"]
    return {"threshold": lambda: eb.threshold(*pair), "cost_ratio": lambda: eb.cost_ratio(*pair)}


def steps(working):
    return {
        "likelihood": lambda label: working().likelihoods[label],
        "score": lambda label: working().scores[label],
        "evidence": lambda: working().evidence,
        "posterior": lambda label: working().posterior[label],
        "predict": lambda: working().prediction,
    }


def breast_cancer(given):
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer()
    points = data.data[:, [list(data.feature_names).index(f"mean {name}") for name in given["gaussian"]]].tolist()
    labels = data.target_names[data.target].tolist()
    fit = cache(lambda covariance: eb.GaussianClasses.fit(points, labels, covariance, variance="mle"))
    return {
        "rows": lambda: len(points),
        "correlation": lambda _, label: eb.correlation(fit("full").covariances[label]),
        "training_accuracy": lambda kind: (
            eb.ConfusionMatrix.from_labels(labels, map(fit(kind).predict, points)).accuracy
        ),
    }


def table(given):
    if "rows" not in given:
        return breast_cancer(given)
    options = {"m": given["m_estimate"]["m"], "p": "prior"} if "m_estimate" in given else {}
    rows, columns = given["rows"], given["columns"]
    model = eb.NaiveBayes.fit(rows, given["target"], columns=columns, gaussian=given.get("gaussian", ()), **options)
    joint = eb.JointTable.from_rows(rows, columns)
    return {
        **steps(lambda: model.explain(given["query"])),
        "prior": model.priors.get,
        "factor": lambda cell, label: model.factor(*cell.split("="), label),
        "factor_sum": lambda column, label: sum(model.factor(column, value, label) for value in model.values[column]),
        "mean": model.mean,
        "variance": model.variance,
        "freq": lambda event, known="": joint.probability(assignment(event), assignment(known)),
    }


def word_counts(given):
    def factor(word, label):
        counted = given["classes"][label]
        return eb.lidstone(counted["counts"][word], counted["tokens"], given["vocabulary_size"], given["alpha"])

    priors = {label: eb.exact(counted["prior"]) for label, counted in given["classes"].items()}
    factors = {label: {word: factor(word, label) for word in given["query"]} for label in priors}
    return {**steps(lambda: eb.Working(priors, factors)), "factor": factor}


def smoothing(given):
    counts = given["count"], given["total"]
    return {"smoothed": lambda: eb.laplace(*counts, given["outcomes"]), "unsmoothed": lambda: eb.frequency(*counts)}


def gaussian(given):
    return {"density": lambda: eb.normal_density(given["x"], given["mean"], given["variance"])}


def forecasts(given):
    columns = list(zip(*given["rows"], strict=True))
    return {"log_loss": lambda: eb.log_loss(*columns), "brier": lambda: eb.brier_score(*columns)}


def labels(given):
    matrix = eb.ConfusionMatrix.from_counts({(truth, guess): count for truth, guess, count in given["rows"]})
    per_class = {
        name: lambda label, name=name: getattr(matrix.outcomes(label), name)
        for name in ("precision", "recall", "f1", "false_positive_rate")
    }
    return {**per_class, "accuracy": lambda: matrix.accuracy, "macro_f1": lambda: matrix.macro("f1")}


def documents(given):
    options = {name: given[name] for name in ("alpha", "prior_alpha", "vocabulary")}
    model = eb.TextNaiveBayes.fit(given["train"], given["model"], **options)
    texts, truths = zip(*given["test"], strict=True)
    matrix = eb.ConfusionMatrix.from_labels(truths, map(model.predict, texts))
    return {
        "prior": model.priors.get,
        "factor": model.factor,
        "posterior": lambda label, text: model.posterior(text)[label],
        "test_count": lambda pair: matrix[tuple(pair.split(", "))],
        "test_accuracy": lambda: matrix.accuracy,
    }


KINDS = (counting, dag, network, masses, costs, table, word_counts, smoothing, gaussian, forecasts, labels, documents)


@cache
def questions(index):
    given = CASES[index]["given"]
    return {kind.__name__.replace("_", "-"): kind for kind in KINDS}[given["kind"]](given)


@pytest.mark.parametrize(
    ("index", "value"),
    [
        pytest.param(index, value, id=f"{case['id']}:{value['ask']}")
        for index, case in enumerate(CASES)
        for value in case["values"]
    ],
)
def test_worked_example(index, value):
    name, inside = re.fullmatch(r"(\w+)\((.*)\)", value["ask"]).groups()
    ask, arguments = questions(index)[name], filter(None, inside.split(" | "))
    if value["exact"] == "nan":
        with pytest.raises(eb.NoAnswer):
            ask(*arguments)
    elif name == "predict":
        assert ask(*arguments) == value["exact"]
    else:
        found, expected = sympy.sympify(ask(*arguments)), sympy.sympify(value["exact"])
        assert not found.has(sympy.Float)
        assert found == expected if expected.is_Rational else abs((found / expected).evalf(50) - 1) < 1e-45
