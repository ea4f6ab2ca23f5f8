"""`solve decision` and `solve metrics`."""

from random import Random

import pytest
from sklearn import metrics as sk

from solver import EXAMPLES, exact, refusal, results, saved

LOSSES, FORECASTS = EXAMPLES / "losses.csv", EXAMPLES / "forecasts.csv"


@pytest.mark.parametrize(
    "text",
    [
        LOSSES.read_text(encoding="utf-8"),
        ";fraud;fine\nblock;0;R$ 40,00\nallow;800;0\n",
        "state,block,allow\nfraud,0,800\nfine,40,0\n",
    ],
)
@pytest.mark.parametrize("options", ["--posterior fraud=10%", "--posterior Fine=0,9", "--prior fraud=1/10"])
def test_risks(tmp_path, text, options):
    found = results("decision", saved(tmp_path, text), *options.split())
    assert exact(found["risks"]) == {"block": "36", "allow": "80"}
    assert (found["best"], found["threshold"]["exact"]) == (["block"], "1/21")


def test_from_priors_and_likelihoods():
    options = "--miss-cost 800 --false-alarm-cost 40 --prior 0.01 --likelihood 0.99 --likelihood 0.2"
    found = results("decision", *options.split())
    assert found["likelihood_ratio_threshold"]["exact"] == "99/20"
    assert found["best"] == ["positive", "negative"]


def test_a_right_action_may_have_a_cost(tmp_path):
    found = results("decision", saved(tmp_path, "a,sick,well\nwait,100,-5\ntreat,10,25\n"))
    assert found["threshold"]["exact"] == "1/4"


@pytest.mark.parametrize(("cost", "best"), [("0.4", "reject"), ("0.6", "b")])
def test_rejection_under_zero_one_loss(cost, best):
    options = f"--posterior a=0.2 --posterior b=0.5 --posterior c=0.3 --reject-cost {cost}"
    assert results("decision", *options.split())["best"] == [best]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--posterior fruad=0.1", "Did you mean 'fraud'?"),
        ("--posterior fraud=0.1 --posterior fine=0.5", "add up to 0.6"),
        ("--posterior fraud=1.5", "add up to 1.5"),
        ("--prior fraud=0.1 --likelihood fraud=0.5", "no value for 'fine'"),
        ("--prior fraud=0 --likelihood fraud=1 --likelihood fine=0", "0/0"),
        ("--likelihood fraud=0.5", "needs --prior"),
        ("--miss-cost 3", "or else both"),
        ("--reject-cost 3", "no single threshold"),
    ],
)
def test_slips_are_named(options, message):
    assert message in refusal("decision", LOSSES, *options.split())


@pytest.mark.parametrize("cases", [5, 400])
def test_scores_agree_with_scikit_learn(tmp_path, cases):
    rng = Random(cases)
    truths = [1, 0, *rng.choices([0, 1], k=cases - 2)]
    scores = [rng.randrange(1, 1000) / 1000 for _ in truths]
    path = saved(tmp_path, "truth,probability\n" + "\n".join(map("{},{}".format, truths, scores)))
    found = results("metrics", path, "--cut", "0.3")
    expected = {
        "auc": sk.roc_auc_score(truths, scores),
        "log_loss": sk.log_loss(truths, scores),
        "brier": sk.brier_score_loss(truths, scores),
        "accuracy": sk.accuracy_score(truths, [score >= 0.3 for score in scores]),
    }
    assert {name: float(found[name]["decimal"]) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("classes", ["abc", "abcdefghijklmn"])
def test_predictions_agree_with_scikit_learn(tmp_path, classes):
    rng = Random(1)
    truths, guesses = ([*classes, *rng.choices(classes, k=60)] for _ in range(2))
    path = saved(tmp_path, "Real;Previsão\n" + "\n".join(map("{};{}".format, truths, map(str.upper, guesses))))
    found = [float(value["decimal"]) for value in results("metrics", path)["macro"].values()]
    assert found == pytest.approx(sk.precision_recall_fscore_support(truths, guesses, average="macro")[:3])


def test_what_is_undefined_is_null(tmp_path):
    found = results("metrics", saved(tmp_path, "truth,prediction,count\npos,neg,1\nneg,neg,99\n"))
    assert found["accuracy"]["exact"] == "99/100"
    assert found["classes"]["pos"]["precision"] is found["macro"]["precision"] is None
    certain = results("metrics", saved(tmp_path, "truth,probability\nyes,0\nno,0.5\n"))
    assert certain["log_loss"] == {"exact": "oo", "decimal": None}
    raw = results("metrics", saved(tmp_path, "truth,score\nyes,7\nno,-2\n"))
    assert (raw["auc"]["exact"], "brier" in raw) == ("1", False)


def test_metrics_slips_are_named(tmp_path):
    assert "could be 1 or 1000" in refusal("metrics", saved(tmp_path, "truth,prediction,count\na,a,1.000\n"))
    assert "--positive" in refusal("metrics", FORECASTS)
    assert "Did you mean 'rain'?" in refusal("metrics", FORECASTS, "--positive", "rian")
    assert "use --score" in refusal("metrics", FORECASTS, "--prediction", "probability")
    assert "action, fraud, fine" in refusal("metrics", LOSSES)
    assert ":2: count: '1.5' is not a count" in refusal("metrics", saved(tmp_path, "truth,prediction,count\na,a,1.5\n"))


@pytest.mark.parametrize(
    "text",
    [
        "action,fraud,fine,why\nblock,0,40,annoys the client\nallow,800,0,\n",
        "action,why,fraud,fine\nblock,annoys 1 in 3,0,40\nallow,,800,0\n",
        "action,fraud,fine,\nblock,0,40,annoys the client\nallow,800,0,risky\n",
        "state,block,allow,why\nfraud,0,800,rare\nfine,40,0,usual\n",
    ],
)
def test_a_column_of_remarks_is_left_out_with_a_note(tmp_path, text):
    found = results("decision", saved(tmp_path, text), "--posterior", "fraud=0.1")
    assert exact(found["risks"]) == {"block": "36", "allow": "80"}
    assert len(found["notes"]) == 1


@pytest.mark.parametrize("rows", ["block,0,forty\nallow,800,0", "block,none,40\nallow,much,0"])
def test_a_state_with_a_slip_is_not_taken_for_remarks(tmp_path, rows):
    path = saved(tmp_path, f"action,fraud,fine\n{rows}")
    assert "data.csv:2:" in refusal("decision", path, "--posterior", "fraud=0.1")


def test_the_names_of_the_actions_are_not_taken_for_remarks(tmp_path):
    path = saved(tmp_path, "fraud,fine,action\n0,40,block\n800,0,allow\n")
    assert "If 'action' names the rows, put it first" in refusal("decision", path, "--posterior", "fine=1")
