"""In a Portuguese run, what the desk and the dialogue of `review` say of their own is Portuguese."""

import re
from contextlib import closing
from typing import get_args

from bayesdrill.basics.spreadsheets import read_table
from bayesdrill.intake.histories import Doubt, DoubtCode
from bayesdrill.render.results.doubts import doubt_text
from bayesdrill.rounds.sitting import Sitting
from bayesdrill.web.desk.server import create_app
from desks import Tab, desk_of
from rounds import Round, bayesdrill
from serving import Served, due, from_now

ENGLISH = re.compile(r"\b(the|is|of|and|has|not|was|more)\b", re.IGNORECASE)


def test_every_doubt_has_its_words():
    assert [it for it in get_args(DoubtCode) if doubt_text(Doubt(code=it, message="?"), [], "pt") == "?"] == []


def test_a_history_and_the_refusals(tmp_path):
    round_, in_time = Served(tmp_path, ["laplace", "m-estimate"], 'language = "pt"\n' + due(days=-1)), from_now(days=-2)
    round_.send("007", at=in_time)
    round_.post("008", "draft", {"1a": "0,5"}, at=in_time)
    round_.mark()
    assert round_.get("007", "feedback.html").status_code == 200
    (round_.inbox / "quem.txt").write_text("1a: 3", encoding="utf-8")
    round_.grade()
    with desk_of(round_) as (_, app):
        graded = Tab(app).follow("Estudantes", "007").send(do="mark", label="all", points="1", reason="Revisto.")
        drafted, unowned = Tab(app).follow("Estudantes", "008"), Tab(app).follow("Começar").send(student="0007")
        lost = app.test_client().get("/secret/nada", headers={"Accept-Language": "pt-BR"})
    assert "Gabarito liberado no servidor" in graded.text and "Segundo o servidor: rascunho" in drafted.text
    assert not ENGLISH.search(re.sub(r"<[^>]*>", " ", graded.text + drafted.text))
    assert "nenhum estudante tem a matrícula '0007'. Você quis dizer '007'?" in unowned.text
    assert lost.status_code == 404 and "Esta página não existe" in lost.text
    assert "não tem o item '9z'" in bayesdrill("override", round_.run, "007", "9z", "--points=1", "--reason=x", code=1)


def with_a_photo(folder):
    round_ = Round(folder, ["laplace"], 'language = "pt"')
    round_.hand_in("007", round_.answers("007") | {"1a": ""}, name="007/answers.txt")
    round_.hand_in("008", round_.answers("008") | {"1b": "não sei"}, name="008/answers.txt")
    (round_.inbox / "007" / "folha.jpg").write_bytes(b"\xff\xd8\xff work")
    (round_.inbox / "solto.pdf").write_bytes(b"%PDF-1.4 work")
    round_.grade()
    return round_


def test_the_list_says_what_files_are_and_counts_only_what_waits(tmp_path):
    round_ = with_a_photo(tmp_path)
    waiting, _, others = bayesdrill("review", round_.run, "--list").partition("Estas não seguram nota alguma")
    assert "folha.jpg é uma foto" in waiting and "é um PDF e não corresponde a ninguém" in waiting
    assert "1 resposta(s)" in waiting
    assert "não sei" in others and round_.outcome("008")[0] == "graded"
    assert "não é um arquivo de texto" in bayesdrill("check", round_.inbox / "solto.pdf", "--lang", "pt", code=1)


def test_a_marker_may_ask_for_english_and_the_student_still_reads_portuguese(tmp_path):
    round_ = with_a_photo(tmp_path)
    book = bayesdrill("review", round_.run, "--share", 1, "--lang", "en").splitlines()[0]
    assert "read as" in read_table(tmp_path / book).header.cells
    with closing(Sitting(round_.run, stillness=3600, lang="en")) as sitting:
        assert "History" in Tab(create_app(sitting, "secret")).follow("Students", "007").text
    dialogue = bayesdrill("review", round_.run, "--lang", "en", stdin="-\n\n99\n50%\n\nq\n")
    assert "which value answers 1a?" in dialogue and "99 is outside" in dialogue
    assert "Corrigido na revisão." in round_.feedback("007")


def test_results_that_are_out_of_date_are_told_of_in_the_markers_language(tmp_path):
    round_ = Round(tmp_path, ["laplace"], 'language = "pt"')
    for way in ("--list", "--web"):
        assert "not up to date" in bayesdrill("review", round_.run, way, "--lang", "en", code=1)
    assert "desatualizados" in bayesdrill("review", round_.run, "--list", code=1)


def test_a_files_name_is_never_translated(tmp_path):
    round_ = with_a_photo(tmp_path)
    for folder in (round_.inbox, round_.inbox / "007"):
        (folder / "it is a photo {0} .pdf").write_bytes(b"%PDF-1.4 " + folder.name.encode())
    round_.grade()
    listed = bayesdrill("review", round_.run, "--list")
    assert "007/it is a photo {0} .pdf é um PDF" in listed and "inbox/it is a photo {0} .pdf (" in listed
