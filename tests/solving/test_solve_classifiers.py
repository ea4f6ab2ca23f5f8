"""`solve table` and `solve text`."""

from decimal import Decimal
from random import Random

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB

from bayesdrill.basics.spreadsheets import xlsx_bytes
from solver import EXAMPLES, decimals, exact, printed, refusal, results, run, saved

SAILING, MAIL = EXAMPLES / "sailing.csv", EXAMPLES / "mail.csv"
CLEAN = SAILING.read_text(encoding="utf-8")
MIXED = ("--target", "sail", "--query", "sky=clear", "wind=18", "--gaussian", "wind")
BRAZILIAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    ("options", "yes"),
    [
        ("", "3/4"),
        ("--alpha 1", "20/29"),
        ("--alpha 0,5", "112/157"),
        ("--m 2", "20/29"),
        ("--m 1 --p 0", "48/63"),
        ("--m 7 --p prior", "70/103"),
        ("--prior-alpha 1", "45/61"),
        ("--alpha 1 --value sky=storm", "16/23"),
    ],
)
def test_conventions(options, yes):
    found = results("table", SAILING, "--target", "sail", "--query", "sky=clear", *options.split())["posterior"]["yes"]
    above, below = map(int, yes.split("/"))
    top, bottom = map(int, found["exact"].split("/"))
    assert top * below == above * bottom
    assert abs(found["decimal"] - Decimal(above) / below) < 1e-14


def test_many_classes_and_columns_agree_with_scikit_learn(tmp_path):
    rng, names = Random(1), [f"x{place}" for place in range(14)]
    labels = list("abcdefgh" * 10)
    points = [[round(rng.gauss(0, 1), 2) for _ in names] for _ in labels]
    lines = [[*names, "y"], *([*map(str, point), label] for point, label in zip(points, labels, strict=True))]
    path = saved(tmp_path, "\n".join(map(",".join, lines)))
    options = [piece for name in names for piece in ("--query", f"{name}=0.5", "--gaussian", name)]
    found = results("table", path, "--target", "y", "--variance", "mle", *options)
    expected = GaussianNB(var_smoothing=0).fit(points, labels).predict_proba([[0.5] * 14])[0]
    assert decimals(found["posterior"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        BRAZILIAN,
        "Sailing log\n\n" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("sky,wind,sail", " Sky , WIND ,sail").replace("clear,16", "Clear ,16"),
        CLEAN.replace("12.5", "$12.50").replace("16", "1600%").replace("22", "2.2E+01"),
        BRAZILIAN.replace("14,25", "14,250").replace("30,5", "R$ 30,50"),
        CLEAN.replace("clear,9", "clear.,9") + "Total,131.25,7\n",
        CLEAN + "grey,5,?\nsky,wind,sail\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    expected = results("table", SAILING, *MIXED)["posterior"]
    assert results("table", saved(tmp_path, text, encoding="cp1252"), *MIXED)["posterior"] == expected


def test_a_workbook(tmp_path):
    header, *rows = (line.split(",") for line in CLEAN.splitlines())
    path = tmp_path / "sailing.xlsx"
    path.write_bytes(xlsx_bytes({"log": [header, *([sky, float(wind), sail] for sky, wind, sail in rows)]}))
    assert results("table", path, *MIXED) == results("table", SAILING, *MIXED)


def test_an_ambiguous_column_is_not_guessed(tmp_path):
    path = saved(tmp_path, "x;y\n900;a\n1.200;a\n2.500;b\n700;b\n")
    options = ("table", path, "--target", "y", "--query", "x=1000", "--gaussian", "x")
    assert "data.csv:3: x: '1.200' could be 1.2 or 1200" in refusal(*options)
    assert results(*options, "--decimal-mark", "comma")["best"] == ["a"]
    assert results(*options, "--decimal-mark", "point")["best"] == ["a"]


def test_what_is_done_to_cells_is_said(tmp_path):
    path = saved(tmp_path, "gene,y\nAA,a\nAA,a\nAa,b\n?,b\nNA,b\n")
    options = ("table", path, "--target", "y", "--query")
    merged, missing = results(*options, "gene=AA")["notes"]
    assert "AA = Aa" in merged
    assert missing.endswith(": 2.")
    assert exact(results(*options, "gene=AA", "--exact-names")["posterior"]) == {"a": "1", "b": "0"}
    assert exact(results(*options, "gene=NA")["posterior"]) == {"a": "0", "b": "1"}


def test_a_far_query_does_not_underflow():
    found = results("table", SAILING, "--target", "sail", "--query", "wind=100000", "--gaussian", "wind")
    assert found["best"] == ["no"]
    assert 0 < found["posterior"]["yes"]["decimal"] < Decimal("1e-1000000")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--target sial --query sky=clear", "Did you mean 'sail'?"),
        ("--target sail --query skye=clear", "Did you mean 'sky'?"),
        ("--target sail --query sky=claer", "Did you mean 'clear'?"),
        ("--target sail --query sky=claer --lang pt", "Você quis dizer 'clear'?"),
        ("--target sail --query wind=16", "wind looks continuous"),
        ("--target sail --query wind=1.200 --gaussian wind --lang pt", "could be 1.2 or 1200"),
        ("--target sail --query sky", "NAME=VALUE"),
        ("--target sail --query sky=clear sky=grey", "twice"),
        ("--target sail --query sail=yes", "is the target"),
        ("--target sail --query sky=1 --gaussian sky", "sailing.csv:2: sky: 'clear' is not a number"),
        ("--target sail --query wind=fast --gaussian wind", "'fast' is not a number"),
        ("--target sail --query sky=clear --alpha -1", "negative"),
        ("--target sail --query sky=clear --alpha 1 --m 2", "not both"),
        ("--target wind --query sky=clear --p 0.5", "needs --m"),
    ],
)
def test_slips_are_named(options, message):
    assert message in refusal("table", SAILING, *options.split())


def test_problems_without_an_answer(tmp_path):
    path = saved(tmp_path, "f,g,x,y\na,c,1,one\nb,d,2,two\na,c,1,one\nb,d,3,two\n")
    result = run("table", path, "--target", "y", "--query", "f=a", "g=d")
    assert (result.exit_code, "Scores" in result.stdout, "0/0" in result.stderr) == (1, True, True)
    assert not run("table", path, "--target", "y", "--query", "f=a", "g=d", "--json").stdout
    assert results("table", path, "--target", "y", "--query", "f=a", "g=d", "--alpha", 1)["best"] == ["one", "two"]
    assert "two different values" in refusal("table", path, "--target", "y", "--query", "x=1", "--gaussian", "x")


@pytest.mark.parametrize(("model", "oracle"), [("multinomial", MultinomialNB), ("bernoulli", BernoulliNB)])
@pytest.mark.parametrize(("vocabulary", "length"), [(6, 5), (40, 30), (4000, 2000)])
def test_text_agrees_with_scikit_learn(tmp_path, model, oracle, vocabulary, length):
    rng, words = Random(length), [f"w{number}" for number in range(vocabulary)]
    query, *texts = (" ".join(rng.choices(words, k=length)) for _ in range(8))
    labels = list("abcabca")
    path = saved(tmp_path, "text,label\n" + "\n".join(map(",".join, zip(texts, labels, strict=True))))
    found = results("text", path, "--model", model, "--alpha", "0.5", "--query", query.upper() + " unheard")
    counter = CountVectorizer().fit(texts)
    fitted = oracle(alpha=0.5).fit(counter.transform(texts), labels)
    logs = [float(Decimal(found["scores"][label]["decimal"]).ln()) for label in "abc"]
    assert logs == pytest.approx(fitted.predict_joint_log_proba(counter.transform([query]))[0])
    assert decimals(found["posterior"]) == pytest.approx(fitted.predict_proba(counter.transform([query]))[0])
    assert found["skipped"][-1] == "unheard"


def test_text_options():
    def ask(*options):
        return results("text", MAIL, "--query", "Free lunch today", *options)

    assert (ask()["vocabulary"], ask()["skipped"]) == (9, ["today"])
    assert (ask("--add-unknown")["vocabulary"], ask("--add-unknown")["skipped"]) == (10, [])
    assert ask("--stop-words", "For, now")["vocabulary"] == 7
    assert ask("--keep-case")["vocabulary"] == 12
    assert "0/0" in refusal("text", MAIL, "--query", "free lunch", "--alpha", 0)
    assert "no words" in refusal("text", MAIL, "--query", "?!")
    assert "no column 'text'" in refusal("text", SAILING, "--query", "sky")


def test_an_open_quotation_mark_loses_no_message(tmp_path):
    path = saved(tmp_path, 'label\ttext\nham\t"be kind\nspam\twin cash\nspam\ta 40" screen\nham\tsee you\n')
    assert exact(results("text", path, "--query", "cash")["priors"]) == {"ham": "1/2", "spam": "1/2"}


def test_cells_under_no_heading_are_left_out_with_a_note(tmp_path):
    path = saved(tmp_path, "v1,v2,,\nham,see you,,\nspam,win cash, reply stop,\n")
    found = results("text", path, "--query", "cash", "--text-column", "v2", "--label-column", "v1")
    assert exact(found["posterior"]) == {"ham": "1/3", "spam": "2/3"}
    assert "line 3" in found["notes"][0]


def test_arff_gives_what_the_same_rows_give_as_csv(tmp_path):
    header = "@relation log\n@attribute sky {clear, grey}\n@attribute wind numeric\n@attribute sail {yes, no}\n@data"
    path = saved(tmp_path, CLEAN.replace("sky,wind,sail", header), "log.arff")
    assert results("table", path, *MIXED) == results("table", SAILING, *MIXED)


def test_a_bernoulli_model_of_too_many_factors_is_refused(tmp_path):
    rows = "".join(f"{' '.join(f'w{row}x{word}' for word in range(251))},k{row}\n" for row in range(200))
    path = saved(tmp_path, f"text,label\n{rows}")
    assert "limit of 10,000,000 factors" in refusal("text", path, "--model", "bernoulli", "--query", "w1x1")
    assert "greatest posterior is k1." in printed("text", path, "--query", "w1x1")


def test_a_value_that_arff_declares_counts_in_smoothing_though_no_row_has_it(tmp_path):
    text = "@relation r\n@attribute sky {sun, rain, snow}\n@attribute go {y, n}\n@data\nsun,y\nsun,y\nrain,n\n"
    found = results("table", saved(tmp_path, text), "--target", "go", "--query", "sky=snow", "--alpha", "1")
    assert {label: factors["sky"]["exact"] for label, factors in found["factors"].items()} == {"y": "1/5", "n": "1/4"}
