"""In a Portuguese run, what the desk and the dialogue of `review` say of their own is Portuguese."""

import re
from typing import get_args

from bayesdrill.intake.histories import Doubt, DoubtCode
from bayesdrill.render.results.doubts import doubt_text
from desks import Tab, desk_of
from rounds import bayesdrill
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
