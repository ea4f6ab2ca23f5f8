"""One misread given or one misconception costs once. The answers are worked here with floats, without the engine."""

from random import Random

import pytest

from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe, Variant
from bayesdrill.marking.defects import typed_key
from bayesdrill.marking.diagnosis import diagnosis_title, explain_mistake, mistake_title
from bayesdrill.marking.marker import mark_variant


def pinned(exercise, lang="en", **givens):
    entry = find(exercise)
    return Variant(entry, entry.exercise.load(givens), lang)


def sheet(*values, lang="en"):
    """Each value to three digits, by letter. Text is typed as it is."""

    def typed(value):
        if isinstance(value, tuple):
            return "; ".join(map(typed, value))
        if isinstance(value, float):
            return f"{value:.3g}".replace(".", "," if lang == "pt" else ".")
        return str(value)

    return dict(zip("abcdefgh", map(typed, values), strict=False))


def verdicts(marks):
    return " ".join(mark.verdict[0] for mark in marks.values())


def screening(lang="en"):
    givens = {"prevalence": "0.027", "sensitivity": "0.86", "specificity": "0.91", "second_test": ["0.8", "0.95"]}
    return pinned("screening", lang, story="clinic", **givens)


def screened(prevalence=0.027, sensitivity=0.86, false_alarms=0.09, second_false_alarms=0.05):
    positive = prevalence * sensitivity + (1 - prevalence) * false_alarms
    posterior = prevalence * sensitivity / positive
    missed = prevalence * (1 - sensitivity) / (1 - positive)
    confirmed = posterior * 0.8 / (posterior * 0.8 + (1 - posterior) * second_false_alarms)
    return positive, posterior, (1 - posterior) / posterior, missed, confirmed


@pytest.mark.parametrize(
    ("misread", "lang", "message"),
    [
        ({"prevalence": 0.27}, "en", "You seem to have used 0.27 in place of 2.7%."),
        ({"prevalence": 0.27}, "pt", "Parece que você usou 0,27 no lugar de 2,7%."),
        ({"prevalence": 0.072}, "en", "You seem to have used 0.072 in place of 2.7%."),
        ({"sensitivity": 0.14}, "en", "You seem to have mixed up 86% and its complement, 0.14."),
        ({"sensitivity": 0.91, "false_alarms": 0.14}, "en", "You seem to have swapped 86% and 91%."),
    ],
)
def test_a_misread_given_is_charged_once_and_named(misread, lang, message):
    marks = mark_variant(screening(lang), sheet(*screened(**misread), lang=lang))
    assert [mark.credit for mark in marks.values()] == [0, 1, 1, 1, 1]
    assert (marks["a"].message, marks["a"].mistakes) == (message, ("misread_given",))
    assert (marks["d"].follows, marks["d"].repeats) == (("a",), True)


def test_a_count_off_by_one_is_charged_once():
    cells = pinned("histogram-cells", story="soil", bins=4, dimensions=6, points=2000, wanted=10)
    marks = mark_variant(cells, sheet(4**7, 2000 / 4**7, 10 * 4**7, 28, "M^d"))
    assert verdicts(marks) == "w f f f r"
    assert marks["a"].message == "You seem to have used 7 in place of 6."


def test_a_slip_beside_a_misread_given_costs_too():
    *misread, confirmed = screened(prevalence=0.27)
    assert verdicts(mark_variant(screening(), sheet(*misread, 0.8 * confirmed))) == "w f f f w"


def test_a_number_that_no_misreading_gives_is_not_followed_where_it_is_read_again():
    marks = mark_variant(screening(), sheet(*screened(prevalence=0.19)))
    assert (marks["b"].credit, marks["d"].credit, marks["a"].mistakes) == (0, 0, ())


def test_a_misread_word_is_credited_but_its_code_is_not_shown():
    variant = Recipe(find("tf-idf")).draw(Random(5), "en")
    terms = variant.exercise.terms
    other_word = Variant(variant.entry, variant.exercise.pinned({"terms": (*terms[:3], terms[3] - 1)}), "en")
    marks = mark_variant(variant, typed_key(other_word, 3))
    assert not any("in place of" in mark.message for mark in marks.values())


def test_inclusive_or_is_charged_once():
    a, b, noise = 0.3, 0.8, 0.1
    variant = pinned("xor", story="stairs", a="0.3", b="0.8", noise="0.1", other=1)
    output, clue = 1 - (1 - a) * (1 - b), b * (1 - noise) + (1 - b) * noise
    given_clue = a * (1 - noise) / (a * (1 - noise) + (1 - a) * clue)
    marks = mark_variant(variant, sheet(a, output, a / output, a, (1 - noise, clue), given_clue, a))
    assert verdicts(marks) == "r w f f f f f"
    assert [mark.mistakes for mark in marks.values() if mark.mistakes] == [("inclusive_or",)]
    assert marks["g"].message == "This repeats the error of (b), which costs only there."


@pytest.fixture(scope="module")
def parameters():
    return pinned("parameter-count", story="clinic", classes=7, binary=14, sizes=[3, 5], gaussian=3, with_priors=True)


def test_forgotten_priors_are_charged_once_also_in_a_formula(parameters):
    assert verdicts(mark_variant(parameters, sheet(16383, 114681, 98, 12, 182, "K*d"))) == "r w f r f f"


def test_a_misconception_is_charged_where_it_first_shows(parameters):
    marks = mark_variant(parameters, sheet(16383, 114687, 98, 12, 182, "K*d"))
    assert (verdicts(marks), marks["c"].mistakes) == ("r r w r f f", ("other_priors",))


def test_two_misconceptions_cost_once_each(parameters):
    assert verdicts(mark_variant(parameters, sheet(16384, 114688, 196, 14, 294, "2*K*d"))) == "w w f f f f"


def test_a_misconception_that_barely_moves_its_first_part_is_still_charged_once():
    training, held_out, alphas = (1, 2, 13), (2, 4, 0), (0.1, 2, 12)
    variant = pinned("choose-alpha", story="faults", training=training, held_out=held_out, alphas=alphas)
    models = [tuple((count + alpha) / (16 + alpha) for count in training) for alpha in alphas]
    likelihoods = tuple(first**2 * second**4 for first, second, _ in models)
    assert verdicts(mark_variant(variant, sheet(*models, 1, likelihoods, "C"))) == "w f f f f r"


def test_a_mistake_that_leaves_nothing_to_work_out_earns_no_later_part():
    assert verdicts(mark_variant(screening(), sheet(0.027 * 0.86, 1, 0))) == "w w w b b"


def test_a_mistake_typed_to_two_digits_is_named_only_once_it_fits_again():
    variant = Recipe(find("error-tradeoff")).draw(Random(2), "en")
    exercise, key = variant.exercise, typed_key(variant)

    def without_priors(miss_rate, false_alarm_rate):
        return f"{float(exercise.miss * miss_rate + exercise.false_alarm * false_alarm_rate):.2g}"

    once = key | {"c": without_priors(exercise.miss_rate, exercise.false_alarm_rate)}
    assert mark_variant(variant, once)["c"].mistakes == ()
    marks = mark_variant(variant, once | {"e": without_priors(*exercise.moved_rates)})
    assert (marks["c"].mistakes, marks["e"].verdict) == (("priors_left_out",), "follow_through")


def test_an_answer_that_is_only_near_a_mistake_gets_no_name():
    positive, *_ = screened()
    near, exact = 1.008 * 0.027 * 0.86, 0.027 * 0.86
    assert mark_variant(screening(), sheet(positive, exact))["b"].mistakes == ("unnormalised",)
    assert mark_variant(screening(), sheet(positive, near))["b"].mistakes == ()
    assert mark_variant(screening(), sheet(positive, "2.34/100"))["b"].mistakes == ()


def test_a_near_miss_is_not_blamed_on_rounding():
    positive, *_ = screened()
    assert "both the method and the rounding" in mark_variant(screening(), sheet(1.03 * positive))["a"].message


def test_each_wrong_entry_of_a_list_is_spoken_of():
    variant = pinned("choose-alpha", story="faults", training=[9, 3, 0], held_out=[2, 0, 4], alphas=["0.2", 3, 12])
    assert mark_variant(variant, {"b": "1.3; 2/7; 0.4"})["b"].message == (
        "Entry 1: A probability lies between 0 and 1. A percentage needs its % sign. "
        "Entry 3: This is not the expected answer."
    )


def test_a_diagnosis_is_worded_by_its_evidence():
    variant = Recipe(find("posterior-table")).draw(Random(0), "en")
    *_, posterior, decision = variant.questions
    assert diagnosis_title(variant, posterior, "no_prior") == "Likely: The priors were left out"
    assert diagnosis_title(variant, decision, "prior_decides").startswith("Possibly: ")


def test_each_fraction_of_a_key_comes_with_its_decimal():
    variant = pinned("choose-alpha", story="faults", training=[9, 3, 0], held_out=[2, 0, 4], alphas=["0.2", 3, 12])
    assert variant.written_key(variant.questions[1]) == "4/7 ≈ 0.5714; 2/7 ≈ 0.2857; 1/7 ≈ 0.1429"


@pytest.mark.parametrize(
    ("exercise", "stored", "today"),
    [
        ("posterior-table", "second_over_all_rows", "counts_over_all_rows"),
        ("posterior-table", "scores_without_prior", "no_prior"),
        ("choose-alpha", "heavy_one_pseudo_count", "one_pseudo_count"),
        ("gaussian-fit", "densities_wrong_divisor", "wrong_divisor"),
    ],
)
def test_a_merged_mistake_still_renders_under_its_stored_name(exercise, stored, today):
    variant = Recipe(find(exercise)).draw(Random(0), "pt")
    assert mistake_title(variant, stored) == mistake_title(variant, today)
    assert explain_mistake(variant, stored) == explain_mistake(variant, today) != ""


def test_distances_follow_the_students_own_determinants():
    givens = {"story": "clinic", "prior": "0.4", "means": [[0, 0], [3, 1]], "x": [1, 2]}
    variant = pinned("full-vs-diagonal", **givens, covariances=[[[4, 1], [1, 3]], [[5, -2], [-2, 2]]])
    above = (3 * 1 - 2 * 1 * 1 * 2 + 4 * 4, 2 * 4 - 2 * -2 * -2 * 1 + 5 * 1)
    assert verdicts(mark_variant(variant, sheet((11, 6), (above[0] / 11, above[1] / 6)))) == "r r b b b b b b"
    marks = mark_variant(variant, sheet((10, 6), (above[0] / 10, above[1] / 6)))
    assert (marks["b"].credit, marks["b"].follows) == (1, ("a",))


def test_a_complement_that_was_not_taken_is_charged_once():
    parents = {"A": [], "B": [], "C": ["A", "B"], "G": ["C"], "H": ["C"]}
    tables = {"A": [0.3], "B": [0.2], "C": [0.9, 0.6, 0.45, 0.1], "G": [0.8, 0.15], "H": [0.7, 0.25]}
    variant = pinned("enumeration", story="shop", parents=parents, tables=tables, query="A", kept="G")

    def terms(prior, rows, signs, absent=0.2):
        """By default, P(B) is used also where B is false."""
        causes = zip((0.2, absent), rows, strict=True)
        return tuple(prior * b * factor for b, row in causes for factor in (row * signs[0], (1 - row) * signs[1]))

    def scores(signs):
        return sum(terms(0.3, (0.9, 0.6), signs)), sum(terms(0.7, (0.45, 0.1), signs))

    signs = (0.8 * 0.7, 0.15 * 0.25)
    both, one = scores(signs), scores((0.8, 0.15))
    products = terms(0.3, (0.9, 0.6), signs), terms(0.7, (0.45, 0.1), signs)
    marks = mark_variant(variant, sheet(*products, both, both[0] / sum(both), one, one[0] / sum(one)))
    assert [mark.credit for mark in marks.values()] == [0.5, 1, 1, 1, 1, 1]
    assert marks["a"].mistakes == ("no_cause_complement",)

    # With P(A) taken for its complement, (b) alone is just what a known mistake gives.
    products = terms(0.7, (0.9, 0.6), signs, absent=0.8), terms(0.3, (0.45, 0.1), signs, absent=0.8)
    marks = mark_variant(variant, sheet(*products))
    assert (marks["a"].message, marks["b"].credit) == ("You seem to have mixed up 0.3 and its complement, 0.7.", 1)


def test_two_answers_that_a_misread_given_makes_alike_are_no_constant():
    givens = {"story": "survey", "false_steps": ["rows_doubled"], "size": 15, "edge": [1, 4]}
    marks = mark_variant(pinned("derive-parameter-count", **givens), {"b": "2.25e15", "c": "2.25e15"})
    assert (marks["b"].message, marks["c"].credit) == ("You seem to have used 51 in place of 15.", 1)


def test_small_numbers_that_fit_one_misreading_are_enough_among_right_answers():
    givens = {"story": "clinic", "prior": "0.4", "means": [[0, 0], [3, 1]], "x": [1, 2]}
    variant = pinned("full-vs-diagonal", **givens, covariances=[[[4, 1], [1, 3]], [[2, -2], [-2, 4]]])
    as_read = Variant(variant.entry, variant.exercise.pinned({"means": ((0, 0), (2, 1))}), "en")
    marks = mark_variant(variant, typed_key(as_read, 3))
    assert [letter for letter, mark in marks.items() if mark.credit < 1] == ["b"]
