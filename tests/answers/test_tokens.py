"""How `check` knows each part's kind: by its token, or by the first release's words in a file that has no tokens."""

import re
from pathlib import Path

import pytest

from bayesdrill.answers import Count, Example, Label, ListOf, LogScore, Order, Real, Reason
from bayesdrill.answers.answer_file import parse_answer_file
from bayesdrill.answers.registry import kind_of_token, token_of
from bayesdrill.answers.untokened import kind_described
from rounds import Round, bayesdrill

# These files are as the first release issued them for this assignment. Never write them again.
FIRST_RELEASE = Path(__file__).parent / "first_release"
EXERCISES = ("posterior-risk", "true-false", "choose-metric", "loss-threshold", "d-separation", "network-parameters")
ESSAY = "Recall matters.\n1a: is no label here,\n\nand this is still the essay."
FORM = re.compile(r"(?m)^# (Answer|Resposta): .*\n")


@pytest.fixture(scope="module", params=["en", "pt"])
def lang(request):
    return request.param


@pytest.fixture(scope="module")
def round_(lang, tmp_path_factory):
    return Round(tmp_path_factory.mktemp(lang), EXERCISES, f'language = "{lang}"', students=["007"])


@pytest.fixture(scope="module")
def answers(round_):
    return round_.answers("007") | {"3a": ESSAY}


def findings(text, folder):
    path = folder / "answers.txt"
    path.write_text(text, encoding="utf-8")
    return bayesdrill("check", path).splitlines()[1:-1]


def test_a_file_of_the_first_release_is_checked_and_graded(round_, answers, lang, tmp_path):
    issued = (FIRST_RELEASE / f"answers.{lang}.txt").read_text(encoding="utf-8")
    assert '"kind"' not in issued
    filled = re.sub(r"(?m)^(\d+[a-z]): $", lambda line: line[0] + answers[line[1]], issued)

    found = findings(filled, tmp_path)
    assert [line[:6] for line in found] == [f"ok  {label}" for label in answers]
    assert found == findings(round_.filled("007", answers), tmp_path)

    # A seed gives another run id in each release.
    run_line = re.compile(r"(?m)^(?:run|lista): \w+")
    filled = run_line.sub(run_line.search(round_.filled("007", {}))[0], filled)
    (round_.inbox / "007.txt").write_text(filled, encoding="utf-8")
    round_.grade()
    verdicts = {label: part["verdict"] for label, part in round_.parts("007").items()}
    assert verdicts == dict.fromkeys(answers, "right") | {"3a": "needs_review"}


@pytest.mark.parametrize("reworded", [r"# \1: a chance\n", r"# Reply with a chance\n", ""])
def test_the_words_of_the_form_do_not_matter(round_, answers, tmp_path, reworded):
    filled = round_.filled("007", answers)
    assert findings(FORM.sub(reworded, filled), tmp_path) == findings(filled, tmp_path)
    assert parse_answer_file(FORM.sub(reworded, filled), essays=["3a"]).answers["3a"].text == ESSAY


def test_a_part_whose_token_is_spoilt_is_known_by_its_words(round_, answers, tmp_path):
    filled = round_.filled("007", answers)
    assert findings(filled.replace('"kind":"', '"kind":'), tmp_path) == findings(filled, tmp_path)


def test_a_token_leaves_out_what_goes_without_saying():
    assert token_of(Reason(("prior", "score"))) == '{"kind":"reason","options":["A","B"]}'
    assert token_of(Example(("a", "b"), Count())) == '{"kind":"example","names":["a","b"],"entry":{"kind":"count"}}'


def test_a_token_holds_only_what_the_student_sees():
    label = Label(("right", "tempting"), words=("não", "sim"))
    assert token_of(label) == token_of(Label(("não", "sim")))
    assert "right" not in token_of(ListOf(label, 2))


@pytest.mark.parametrize(
    "token",
    [
        '{"kind":"riddle"}',
        '{"kind":"label"}',
        '{"kind":"real\ud800"}',
        '{"kind":"label","options":["a","a"]}',
        '{"kind":"list","entry":{"kind":"essay"}}',
        '{"kind":"quad","more":' + "[" * 3900,
        '{"kind":"real","unit":"' + "a" * 4000 + '"}',
    ],
    ids=lambda token: ascii(token[:30]),
)
def test_a_token_edited_into_nonsense_names_no_kind(token):
    assert kind_of_token(token) is None


@pytest.mark.parametrize(
    ("kind", "english", "portuguese"),
    [
        (LogScore("nats"), "logarithm, unit: nats", "logaritmo, unidade: nats"),
        (Order(("A", "B")), "sequence, from: A | B", "sequência, entre: A | B"),
        (ListOf(Real()), "numbers, separated by semicolons", "números, com ponto e vírgula entre os valores"),
        (
            ListOf(Count(), 1),
            "1 whole number, separated by semicolons",
            "1 número inteiro, com ponto e vírgula entre os valores",
        ),
    ],
)
def test_the_first_releases_other_forms_are_known(kind, english, portuguese):
    assert kind_described(english) == kind_described(portuguese) == kind
