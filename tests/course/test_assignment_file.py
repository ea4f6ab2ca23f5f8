import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.course.assignment_file import read_assignment
from rounds import Round, assignment_text, bayesdrill

ZONE = 'time_zone = "America/Sao_Paulo"'


@pytest.mark.parametrize(
    ("settings", "exercise", "line", "message"),
    [
        ("", "laplce", 8, "Did you mean 'laplace'"),
        ('langage = "pt"', "laplace", 2, "Did you mean 'language'"),
        ('quad_scoring = "parcial"', "laplace", 2, "Did you mean 'partial'"),
        ("", 'id = "laplace"\npionts = 3', 9, "Did you mean 'points'"),
        ("", 'id = "laplace"\npoints = -1', 9, "points"),
        ("", 'id = "laplace"\nalfa = 3', 9, "Did you mean 'alpha'"),
        ("", 'id = "laplace"\nform = "binray"', 9, "Did you mean 'binary'"),
        ("", 'id = "laplace"\nalpha = "lots"', 9, "expected a number"),
        ("", 'id = "laplace"\nlanguage = "pt"', 9, "move it above"),
        ("", 'id = "laplace"\npoints = 2,5', 9, "with a point"),
        ("", "id = “laplace”", 8, "straight quotes"),
        ("", 'di = "laplace"', 7, "needs one of id"),
        ("", 'path = "nowhere"', 8, "no exercise at"),
        ("", 'id = "laplace"\ndrop = ["z"]', 9, "no part 'z'"),
        ("", 'one_of = ["laplace", "true-false"]\ndrop = ["a"]', 9, "drop by name"),
        ("", 'one_of = ["laplace", "true-false"]\ndrop = ["pattern"]', 9, "nothing to earn"),
        ("deadline = 2027-03-31 23:59:00", "laplace", 2, "needs the course's zone"),
        ('deadline = 2027-03-31\ntime_zone = "America/SaoPaulo"', "laplace", 3, "Did you mean 'America/Sao_Paulo'"),
        (f'deadline = "01/02/2027"\n{ZONE}', "laplace", 2, "year-month-day"),
        ("", 'id = "screening"\ngivens = { second_test = [90, 95] }', 9, "90 is no probability"),
        ("", 'id = "loss-threshold"\ngivens = { likelihoods = [0.5, 1.2] }', 9, "1.2 is no probability"),
        ("", 'id = "enumeration"\ngivens = { tables = { A = [-0.1] } }', 9, "-0.1 is no probability"),
        ("", 'id = "posterior-risk"\ngivens = { priors = [0.5, 0.3, 0.3] }', 9, "add up to 1.1"),
        ("", 'id = "joint-table"\ngivens = { cells = [[0.1, 0.1, 0.1], [0.1, 0.1, 0.1]] }', 9, "do not add up"),
        ("", 'id = "screening"\ngivens = { prevalence = 0.9 }', 9, "no paradox"),
        ("", 'id = "screening"\ngivens = { story = "moon" }', 9, "moon"),
        ("late_penalty = 0.1", "laplace", 2, "needs a deadline"),
    ],
)
def test_a_slip_is_named_at_its_line(tmp_path, settings, exercise, line, message):
    path = tmp_path / "hw.toml"
    path.write_text(assignment_text(["m-estimate", exercise], settings), encoding="utf-8")
    with pytest.raises(UserError) as caught:
        read_assignment(path)
    assert message in caught.value.message
    assert (caught.value.file, caught.value.line) == (path, line)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_assignment_as_windows_saves_it(tmp_path, encoding):
    text = 'title = "Avaliação 1"\r\nlanguage = "pt-BR"\r\n[[exercise]]\r\nid = "Laplace"\r\nalpha = "0,5"\r\n'
    (tmp_path / "hw.toml").write_bytes(text.encode(encoding))
    assignment = read_assignment(tmp_path / "hw.toml")
    assert (assignment.title, assignment.language, assignment.slots[0].choices[0].id) == (
        "Avaliação 1",
        "pt",
        "laplace",
    )


def test_givens_pin_the_numbers(tmp_path):
    round_ = Round(tmp_path, ['id = "histogram-cells"\ngivens = { bins = 10, dimensions = 6 }'])
    assert {key["1a"]["answer"] for key in round_.key.values()} == {"1000000"}


def test_pinned_numbers_that_are_unfair_stop_generate_with_the_cause_and_leave_nothing(tmp_path):
    (tmp_path / "hw.toml").write_text(
        assignment_text(['id = "loss-threshold"\ngivens = { miss = 10, false_alarm = 10 }']), encoding="utf-8"
    )
    (tmp_path / "roster.csv").write_text("id\n1\n", encoding="utf-8")
    output = bayesdrill(
        "generate", tmp_path / "hw.toml", "--roster", tmp_path / "roster.csv", "-o", tmp_path / "run", code=1
    )
    assert "no fair variant" in output
    assert "refused because the" in output
    assert not (tmp_path / "run").exists()


def test_one_of_gives_each_student_one_and_an_exercise_may_stand_twice(tmp_path):
    either = 'one_of = ["histogram-cells", { id = "m-estimate", p = "prior" }]'
    round_ = Round(tmp_path, [either, "laplace", "laplace"], students=[str(n) for n in range(12)])
    keys = round_.key.values()
    assert {key["1a"]["kind"] for key in keys} == {"count", "probability"}
    assert all((key["2b"], key["2e"]) != (key["3b"], key["3e"]) for key in keys)
    round_.hand_in("3")
    round_.grade()
    assert round_.outcome("3") == ("graded", "30")


def test_titles_that_look_alike_give_the_same_sheets(tmp_path):
    keys = []
    for name, title in {"plain": "Avaliação 1", "pasted": "Avaliac\u0327a\u0303o\u00a01 "}.items():
        (tmp_path / "hw.toml").write_text(f'title = "{title}"\n[[exercise]]\nid = "laplace"\n', encoding="utf-8")
        (tmp_path / "roster.csv").write_text("id\n007\n", encoding="utf-8")
        bayesdrill(
            "generate", tmp_path / "hw.toml", "--roster", tmp_path / "roster.csv", "-o", tmp_path / name, "--seed=a"
        )
        keys.append(bayesdrill("key", tmp_path / name, "--json"))
    assert keys[0] == keys[1]
