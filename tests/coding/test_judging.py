"""What a function earns and is told, for code as students write it."""

from fractions import Fraction
from functools import cache
from random import Random

import pytest
from msgspec.structs import replace

from bayesdrill.authoring.bank import built_in, find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.coding.batch import ProgramRules, Work, mark_work
from bayesdrill.coding.patterns import Raises, instance
from bayesdrill.coding.showing import as_source
from rounds import bayesdrill

RULES = {"lang": "en", "allowed": (), "follow_through": Fraction(1)}
NO_CHECK = ("alpha < 0", "False")
FIT_CALLS_LAPLACE = (
    "(members @ X + alpha) / (sizes[:, None] + 2 * alpha)",
    "laplace(members @ X, sizes[:, None], 2, alpha)",
)


@cache
def variant(name, seed=7):
    return Recipe(find(f"code-{name}")).draw(Random(seed), "en")


def edited(name, *edits):
    code = variant(name).exercise.model_solution().read_text("utf-8")
    for right, wrong in edits:
        assert right in code
        code = code.replace(right, wrong)
    return code


def marks(name, code, frozen=None, **rules):
    """By the function's name."""
    drawn = variant(name)
    work = Work(id=0, entry=drawn.entry, variant=frozen or drawn.freeze(), files={"work.py": code.encode()})
    (marked,) = mark_work([work], ProgramRules(**RULES | rules), unconfined=True)
    return {asked.name: marked.marks[asked.letter] for asked in drawn.questions}


def test_a_missing_check_costs_the_share_of_the_errors_unless_it_is_all_or_nothing():
    code = edited("bernoulli-nb", NO_CHECK)
    mark = marks("bernoulli-nb", code)["laplace"]
    assert mark.credit == Fraction(4, 5)
    assert mark.message == "Passed 6 of 7 hidden cases. Earned: main job, edge cases. Lost: errors."
    assert marks("bernoulli-nb", code, scoring="all_or_nothing")["laplace"].credit == 0


def test_cases_that_were_stored_without_groups_are_all_or_nothing():
    frozen = variant("bernoulli-nb").freeze()
    givens = {name: value for name, value in frozen.givens.items() if name != "hidden_groups"}
    found = marks("bernoulli-nb", edited("bernoulli-nb", NO_CHECK), replace(frozen, givens=givens))
    assert [mark.credit for mark in found.values()] == [0, 1, 1, 1]


@pytest.mark.parametrize("name", [entry.id[5:] for entry in built_in().values() if entry.topic == "programs"])
def test_a_function_that_always_answers_as_its_last_case_earns_nothing(name):
    program = variant(name).exercise
    code = "import numpy as np\n"
    for function in program.functions():
        answer = instance(program.hidden_cases(function)[-1].expected)
        body = f"raise {answer.name}" if isinstance(answer, Raises) else f"return {as_source(answer)}"
        code += f"def {function}(*_): {body}\n"
    assert {(mark.verdict, mark.credit) for mark in marks(name, code).values()} == {("wrong", 0)}


def test_a_crash_in_one_group_does_not_cost_the_next():
    code = edited(
        "bernoulli-nb", ("    if alpha < 0:", "    if total == 0: __import__('os')._exit(0)\n    if alpha < 0:")
    )
    found = marks("bernoulli-nb", code)
    assert [mark.credit for mark in found.values()] == [Fraction(4, 5), 1, 1, 1]
    assert "Lost: edge cases. It ended Python" in found["laplace"].message


@pytest.mark.parametrize(("share", "credit"), [(1, Fraction(4, 5)), (Fraction(1, 2), Fraction(2, 5)), (0, 0)])
def test_follow_through_pays_for_the_groups_that_it_gains(share, credit):
    no_text = ("classes = np.unique(y)", "classes = np.unique(y) + 0")
    code = edited("bernoulli-nb", FIT_CALLS_LAPLACE, ("k * alpha", "k"), no_text)
    mark = marks("bernoulli-nb", code, follow_through=Fraction(share))["fit"]
    assert (mark.verdict, mark.credit) == ("wrong", credit)
    assert "partly because of laplace" in mark.message


@pytest.mark.parametrize(
    ("name", "function", "edits", "bugs"),
    [
        ("bernoulli-nb", "laplace", [NO_CHECK, ("k * alpha", "alpha")], {"k_left_out", "negative_alpha_accepted"}),
        (
            "bernoulli-nb",
            "posterior",
            [("np.logaddexp.reduce(scores)", "np.log(np.exp(scores).sum())"), ("log_prior + ", "")],
            {"underflow", "no_prior"},
        ),
        (
            "bernoulli-nb",
            "fit",
            [("2 * alpha", "alpha"), ("sizes / len(y)", "sizes")],
            {"one_alpha_below", "prior_as_counts"},
        ),
        (
            "multinomial-nb",
            "document_posterior",
            [(" if word in vocabulary", ""), ("in document]", "in set(document)]")],
            {"unseen_word_looked_up", "repeats_ignored"},
        ),
    ],
)
def test_two_known_bugs_in_one_function_are_both_named(name, function, edits, bugs):
    assert set(marks(name, edited(name, *edits))[function].mistakes) == bugs


def test_two_bugs_that_both_scale_a_number_are_named():
    code = "import numpy as np\ndef log_loss(y, p): return -np.log2(np.where(y, p, 1 - p)).sum()"
    assert set(marks("metrics", code)["log_loss"].mistakes) == {"other_base", "summed"}


def test_a_bug_of_its_own_is_not_taken_for_two_known_ones():
    code = edited("bernoulli-nb", ("k * alpha", "k * alpha + 7"))
    assert marks("bernoulli-nb", code)["laplace"].mistakes == ()


@pytest.mark.parametrize(
    ("name", "function", "conversion", "told"),
    [
        ("bernoulli-nb", "laplace", "str(result)", "text in place of a number"),
        ("bernoulli-nb", "posterior", "dict(enumerate(result))", "a dict in place of a list"),
        ("bernoulli-nb", "fit", "dict(zip('abc', result))", "a dict in place of a list"),
        ("bernoulli-nb", "predict", "map(str, result)", "text in place of a number"),
        ("enumeration", "query", "result.values()", "a list in place of a dict"),
        ("enumeration", "query", "result.items()", "a list in place of a dict"),
        ("bernoulli-nb", "laplace", "str(result + 1)", ""),
    ],
)
def test_a_right_value_of_a_wrong_type_is_told_so(name, function, conversion, told):
    code = edited(name, (f"def {function}(", "def right("))
    code += f"def {function}(*arguments):\n    result = right(*arguments)\n    return {conversion}\n"
    mark = marks(name, code)[function]
    assert mark.credit == 0
    assert told in mark.message
    assert ("The values are right" in mark.message) == bool(told)


def test_a_syntax_error_is_told_only_where_it_matters():
    broken = ("if alpha < 0:", "if alpha < 0")
    unknown_bug = ("log_prior + ", "3 * log_prior + ")
    code = edited("bernoulli-nb", broken, unknown_bug, FIT_CALLS_LAPLACE, ("sizes / len(y)", "sizes"))
    found = marks("bernoulli-nb", code)
    assert [name for name, mark in found.items() if "syntax error" in mark.message] == ["laplace"]
    assert "line" not in found["posterior"].message
    assert "It needs laplace, which cannot run" in found["fit"].message


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("range(3)", "range(1)", "the main job of m_estimate needs cases with different answers"),
        ("error_case(", "Group('errors', percent=80)(", "leave no points for its main job"),
        (
            "eb.m_estimate(count, total, m, p) if",
            "AnyOf([eb.m_estimate(count, total, m, p), 9]) if",
            "a constant earns",
        ),
    ],
)
def test_verify_refuses_groups_that_would_pay_for_nothing(tmp_path, right, wrong, told):
    bayesdrill("new", own := tmp_path / "own", "--kind", "program")
    source = (own / "exercise.py").read_text("utf-8").replace("import Arguments", "import AnyOf, Group, Arguments")
    (own / "exercise.py").write_text(source.replace(right, wrong), "utf-8")
    assert told in bayesdrill("verify", own, "--variants", 1, code=1)


@pytest.mark.parametrize(
    "leak",
    [
        "raise ValueError(hidden)",
        "raise type(hidden, (Exception,), {})()",
        "return type(hidden, (), {})()",
        "raise type('RefusedImportError', (ImportError,), {})(hidden)",
    ],
)
def test_a_program_cannot_carry_its_hidden_arguments_into_the_message_that_is_told_at_once(leak):
    code = f"def laplace(*arguments):\n    hidden = 'SEEN'.lower() + str(arguments[1])\n    {leak}\n"
    mark = marks("bernoulli-nb", code)["laplace"]
    assert "seen" not in mark.message
    assert "seen" in mark.detail


def test_an_error_is_told_by_its_class_and_line_and_in_full_with_the_keys():
    found = marks(
        "bernoulli-nb", "def laplace(*given):\n    return 1 / 0\ndef fit(*given):\n    import torch\ndef predict("
    )
    assert "It raised ZeroDivisionError. work.py, line 2: return 1 / 0" in found["laplace"].message
    assert "ZeroDivisionError: division by zero" in found["laplace"].detail
    assert "It needs torch, which is neither" in found["fit"].message
    assert "SyntaxError: '(' was never closed" in found["predict"].detail
