from bayesdrill.authoring.bank import built_in
from bayesdrill.authoring.topics import topics
from bayesdrill.basics.folders import BANK


def test_a_new_folder_is_a_topic_and_comes_after_those_of_the_course(tmp_path):
    for folder in ("active_learning/queries", "decisions/b", "decisions/a", "naive_bayes/c"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "exercise.py").touch()
    (tmp_path / "shared").mkdir()

    found = topics(tmp_path)
    assert list(found) == ["naive-bayes", "decisions", "active-learning"]
    assert [folder.name for folder in found["decisions"].exercises] == ["a", "b"]
    assert [topic.name("pt") for topic in found.values()] == ["Naive Bayes", "decisões", "active-learning"]


def test_every_exercise_of_the_bank_is_listed_under_an_id_of_its_own():
    listed = sorted(entry.path for entry in built_in().values())
    assert listed == sorted(source.parent for source in BANK.rglob("exercise.py"))
