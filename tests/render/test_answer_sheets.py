import json
from pathlib import Path
from random import Random

import pytest

import scanning
from bayesdrill.authoring.bank import built_in
from bayesdrill.course.assignment import Assignment, Choice, Slot
from bayesdrill.course.sheet import Plan
from bayesdrill.intake.students import Student
from bayesdrill.platforms.scans.forms import Form, PageCode
from bayesdrill.platforms.scans.pages import PageReader
from bayesdrill.render.printing.answer_sheet import answer_sheet_document
from bayesdrill.render.printing.layout import SIZES, Request, id_bubbles, lay_out, lay_out_unnamed, requests_of
from bayesdrill.render.printing.pdf import Printing
from bayesdrill.render.printing.typesetting import typeset
from rounds import bayesdrill


@pytest.mark.slow
def test_every_part_of_the_bank_reads_as_blank_and_then_as_its_key(tmp_path):
    lang, paper = "pt", "letter"
    plan = Plan(
        Assignment(title="All", language=lang, slots=tuple(Slot((Choice(it),), 1.0) for it in built_in())), tmp_path
    )
    sheet = plan.sheet_of(Student("1"), plan.draw("seed", "1"))
    questions = {problem.label(asked): asked for problem in sheet.problems for asked in problem.typed_questions}
    # Parts that need the same place would show nothing new.
    requests = list({(it.caption, it.bubbles, it.height): it for it in requests_of(sheet)}.values())
    pages = lay_out_unnamed(requests, SIZES[paper], id_bubbles(["a12345678901"]))
    form, code = Form(sheet="S", size=SIZES[paper], pages=pages), PageCode(run="0123abcd", form="WHOLEBNK", page=0)
    pdf = typeset(answer_sheet_document(sheet.assignment, form, code, requests, Printing(paper=paper), "S"))
    reader = PageReader(run=code.run, forms={code.form: form})

    for number, printed in enumerate(pages, 1):
        page = scanning.Page(scanning.printed_page(pdf, number, 150), 150, Random(number))
        assert reader((scanning.as_file(page.picture), 0)).page.is_blank
        fields = [field for field in printed.fields if field.label in questions]
        for field in fields:
            asked = questions[field.label]
            scanning.fill_in(page, field, asked.kind.write(asked.key, lang) if field.bubbles else "1")
        for field, part in zip(fields, reader((scanning.as_file(page.picture), 0)).page.parts, strict=True):
            asked = questions[field.label]
            assert asked.kind.read(part.text, lang).value == asked.key if field.bubbles else part.doubt == "written"


@pytest.mark.parametrize(
    ("ids", "rows"), [(["7", "1204"], 4), (["a12", "a34"], 3), (["ana", "bruno"], 0), (["1" * 13], 0), (["1-2"], 0)]
)
def test_only_ids_that_can_be_marked_get_bubbles(ids, rows):
    bubbles = id_bubbles(ids)
    assert (len(bubbles.rows) if bubbles else 0) == rows


@pytest.mark.slow
def test_the_compact_mock_exam_takes_three_pages_for_each_student(tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\n1,A\n2,B\n", encoding="utf-8")
    exam = Path(__file__).parents[2] / "examples" / "mock-exam.toml"
    bayesdrill("generate", exam, "--roster", tmp_path / "roster.csv", "-o", tmp_path / "run", "--seed", "1")
    assert "on 6 pages and 1 blank back:" in bayesdrill("print", tmp_path / "run", "--compact")
    assert "on 8 pages:" in bayesdrill("print", tmp_path / "run", "--columns", "2")
    assert "on 6 pages:" in bayesdrill("print", tmp_path / "run", "--compact", "--one-sided")
    paper = tmp_path / "run" / "private" / "paper"
    listed = {bubble["page"] for bubble in json.loads((paper / "layout.json").read_bytes())["bubbles"]}
    assert sorted(listed) == scanning.answer_pages(paper / "exam.pdf") == [1, 2, 4, 5]


@pytest.mark.parametrize(("boxes", "pages", "least_height"), [(7, 1, 160), (8, 2, 240)])
def test_an_unnamed_papers_last_essay_shrinks_only_where_that_saves_a_page(boxes, pages, least_height):
    requests = [Request(label=f"{number}a", is_wide=True) for number in range(boxes)]
    requests.append(Request(label="10a", is_wide=True, height=300))
    unnamed = lay_out_unnamed(requests, SIZES["a4"], id_bubbles(["71001"]))
    _, top, _, bottom = unnamed[-1].fields[-1].frame
    assert (len(lay_out(requests, SIZES["a4"])), len(unnamed)) == (1, pages) and bottom - top >= least_height
