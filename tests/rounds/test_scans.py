import json
import re
import shutil
import zipfile
from copy import copy
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw

import scanning
from bayesdrill.basics.spreadsheets import read_sheets, xlsx_bytes
from bayesdrill.course.storage.opening import open_run
from bayesdrill.platforms.scans.forms import code_box
from bayesdrill.platforms.scans.trial import TASKS
from desks import Tab, desk_of
from rounds import Round, bayesdrill
from scanned_exams import DPI, ScannedExam

pytestmark = pytest.mark.slow

QUAD = 'id = "true-false"\npoints = 5'
BLANK = Image.new("L", (1240, 1754), 250)
PAST = 'deadline = 2020-01-01T10:00:00\ntime_zone = "UTC"\nlate_penalty = 0.5'


def copied(exam, folder):
    own = copy(exam)
    own.folder = shutil.copytree(exam.folder, folder / "exam")
    own.run, own.inbox, own.assignment = own.folder / "run", own.folder / "inbox", own.folder / "hw1.toml"
    return own


@pytest.fixture(scope="module")
def printed_quads(tmp_path_factory):
    """One page for each student."""
    return ScannedExam(
        tmp_path_factory.mktemp("quads"), [QUAD, QUAD], "--spares", 1, settings=PAST, students=("1", "2")
    )


@pytest.fixture(scope="module")
def printed_versions(tmp_path_factory):
    """Two pages for each student: written numbers and a choice, and then essays."""
    exercises = ['id = "loss-threshold"\npoints = 5', QUAD, *['id = "wrong-but-useful"\npoints = 2'] * 2]
    folder = tmp_path_factory.mktemp("versions")
    return ScannedExam(folder, exercises, "--versions", 1, "--compact", seed="other", students=("007", "118"))


@pytest.fixture
def quads(printed_quads, tmp_path):
    return copied(printed_quads, tmp_path)


@pytest.fixture
def versions(printed_versions, tmp_path):
    exam = copied(printed_versions, tmp_path)
    exam.code = next(sheet for sheet, _ in exam.papers.forms)
    return exam


def extra_sheet():
    page = scanning.Page(BLANK, DPI, Random(1))
    page.write((100, 100), "1a, continued")
    return page


def without_codes(page, *corners):
    picture = page.picture
    for corner in corners:
        box = [it * page.scale for it in code_box((595.28, 841.89), corner)]
        ImageDraw.Draw(picture).rectangle(box, fill=255)
    return picture


def test_the_layout_says_where_to_mark_and_paper_is_never_late(quads):
    folder = quads.run / "private" / "paper"
    key = quads.answers("2")
    bubbles = [it for it in json.loads((folder / "layout.json").read_bytes())["bubbles"] if it["student"] == "2"]
    page = scanning.Page(scanning.printed_page(folder / bubbles[0]["file"], bubbles[0]["page"], DPI), DPI, Random(1))
    for bubble in bubbles:
        if key[bubble["label"]][bubble["item"]] == bubble["option"]:
            left, top, right, bottom = bubble["box"]
            page.mark(((left + right) / 2, (top + bottom) / 2))
    said = quads.scan(BLANK, scanning.scanned(page.picture, Random(2)))
    assert "2 page(s) scanned: 1 blank, 1 of answer sheets" in said
    assert (quads.outcome("1"), quads.outcome("2")) == (("missing", ""), ("graded", "10"))


def test_a_blank_is_a_blank_and_a_blank_paper_waits(quads):
    key = quads.answers("1")
    spare = next(sheet for sheet, _ in quads.papers.forms if sheet.startswith("S-"))
    unused = [*quads.papers.filled("2", {}), *quads.papers.filled(spare, {}, copy=1)]
    said = quads.scan(*quads.papers.filled("1", key | {"2a": key["2a"][:3] + "?"}), *unused)
    assert quads.outcome("1") == ("graded", "4")
    assert quads.outcome("2")[0] == "needs_review"
    assert "1 ignored" in said
    bayesdrill("assign", quads.run, "page-2.jpg", "-", "--reason", "Absent.")
    assert quads.outcome("2") == ("missing", "")


def test_two_marks_wait_with_their_crop_until_a_person_reads_them(quads):
    [page] = quads.papers.filled("1")
    for centre in quads.papers.field("1", "2a").centres[0]:
        page.mark(centre)
    quads.scan(page)
    assert quads.outcome("1") == ("needs_review", "5")
    said = bayesdrill("review", quads.run, stdin=f"={quads.answers('1')['2a']}\n\n")
    assert "it has more marks than it may" in said
    [crop] = (quads.run / "private" / "received").glob("*-2a.png")
    with Image.open(crop) as picture:
        assert str(crop) in said and picture.height < 300
    assert quads.outcome("1") == ("graded", "10")
    quads.scan(page, name="renamed.pdf")
    assert quads.outcome("1") == ("graded", "10")


def test_a_page_scanned_twice_counts_once_unless_it_has_changed(quads):
    key = quads.answers("1")
    [page] = quads.papers.filled("1", {"1a": key["1a"]})
    assert "1 scanned twice" in quads.scan(page, page.picture.rotate(180))
    assert quads.outcome("1") == ("graded", "4")
    quads.scan(*quads.papers.filled("1"), name="after the keys.pdf")
    assert quads.outcome("1") == ("needs_review", "5")
    assert "two scans of its page differ" in bayesdrill("review", quads.run, "--list")


def test_strange_and_broken_pages_are_listed_and_the_rest_is_read(quads, printed_versions):
    code = next(sheet for sheet, _ in printed_versions.papers.forms)
    pictures = {
        "a.png": quads.papers.filled("1")[0].picture,
        "b.png": BLANK,
        "c.png": printed_versions.papers.filled(code, {}, copy=1)[0].picture,
        "huge.png": Image.new("1", (10_000, 9_000)),
    }
    for name, picture in pictures.items():
        picture.save(quads.inbox / name, compress_level=1)
    (quads.inbox / "cut.png").write_bytes((quads.inbox / "a.png").read_bytes()[:5000])
    (quads.inbox / "junk.pdf").write_bytes(b"%PDF-1.7 and no more")
    said = quads.grade()
    assert "c.png is a page of another exam" in said and "million pixels" in said
    assert all(f"{name} was not read as a scan: it is damaged" in said for name in ("cut.png", "junk.pdf"))
    assert "4 unmatched" in said and "1 ignored" in said
    assert quads.outcome("1") == ("graded", "10")


def test_a_page_needs_two_of_its_codes_and_a_pages_number_is_nobodys_id(quads):
    [first], [second] = quads.papers.filled("1"), quads.papers.filled("2")
    said = quads.scan(without_codes(first, 0, 1), without_codes(second, 0, 1, 2, 3))
    assert "page-2.jpg has no code that can be read (it follows a page of 1)" in said
    assert (quads.outcome("1"), quads.outcome("2")) == (("graded", "10"), ("missing", ""))
    bayesdrill("assign", quads.run, "page-2.jpg", "2", "--reason", "Their name is on it.")
    assert quads.outcome("2") == ("needs_review", "0")
    quads.scan(without_codes(second, 0, 1, 2), name="again.pdf")
    assert quads.outcome("2") == ("needs_review", "0")
    quads.scan(second, name="whole.pdf")
    assert quads.outcome("2") == ("graded", "10")


def test_a_zip_of_photos_and_a_tiff_of_many_pages(quads):
    with zipfile.ZipFile(quads.inbox / "photos.zip", "w") as photos:
        photo = scanning.photographed(quads.papers.filled("1")[0].picture, Random(3))
        photos.writestr("Camera/IMG_2.JPG", scanning.as_file(photo))
    pages = [BLANK.convert("1", dither=0), quads.papers.filled("2")[0].picture.convert("1", dither=0)]
    pages[0].save(quads.inbox / "fax.tif", save_all=True, append_images=pages[1:], compression="group4")
    assert "Black and white scans can lose a light mark" in quads.grade()
    assert quads.outcome("1") == quads.outcome("2") == ("graded", "10")


def test_a_students_own_photo_and_what_an_lms_delivers_are_no_scans(quads):
    quads.hand_in("1", {})
    extra_sheet().picture.save(quads.inbox / "1.jpg")
    sent = quads.inbox / "Student 2_77_assignsubmission_file"
    sent.mkdir()
    quads.papers.filled("2")[0].picture.save(sent / "late.jpg")
    said = quads.grade("--on-time")
    assert "scanned" not in said and "1.jpg is a photo" in said and "late.jpg is a photo" in said
    assert quads.outcome("1")[0] == quads.outcome("2")[0] == "needs_review"


def test_a_spare_goes_by_its_marked_id_and_a_second_paper_waits(quads):
    spare = next(sheet for sheet, _ in quads.papers.forms if sheet.startswith("S-"))
    taken = quads.papers.filled(spare, quads.papers.key(spare) | {"id": "2"}, copy=1)
    said = quads.scan(*taken, *quads.papers.filled("2", {}))
    assert "has the id 2 marked, which may be a slip of 1, who has no paper" in said
    assert (quads.outcome("1")[0], quads.outcome("2")[0]) == ("needs_review", "needs_review")
    bayesdrill("review", quads.run, stdin="2\nTheir name is on it.\n")
    assert quads.outcome("1") == ("missing", "")
    assert quads.outcome("2") == ("graded", "10")
    assert "pages of different papers" in quads.scan(*quads.papers.filled("2"), name="own.pdf")
    assert quads.outcome("2") == ("needs_review", "0")
    bayesdrill("assign", quads.run, "scans.pdf/page-1.jpg", "1", "--reason", "The id was wrong.")
    assert quads.outcome("1") == ("graded", "10")


def test_a_paper_from_before_a_reissue_waits(quads):
    pages = quads.papers.filled("1")
    bayesdrill("reissue", quads.run, "1", "--reason", "A make-up exam.")
    assert "from before the reissue" in quads.scan(*pages)
    assert quads.outcome("1") == ("needs_review", "0")
    bayesdrill("assign", quads.run, "page-1.jpg", "1", "--reason", "They sat it after all.")
    assert quads.outcome("1") == ("graded", "10")


def test_an_old_paper_is_chosen_at_review_with_what_was_read_on_it(quads):
    [page] = quads.papers.filled("1")
    key = quads.answers("1")
    page.write(quads.papers.field("1", "2a").frame, key["2a"][0])
    quads.scan(page)
    quads.read_as("1", {"2a": key["2a"]})
    bayesdrill("reissue", quads.run, "1", "--reason", "A make-up exam.")
    assert "from before the reissue" in bayesdrill("review", quads.run, stdin="1\nThey missed the make-up.\n")
    assert quads.outcome("1") == ("graded", "10")


@pytest.mark.parametrize("change", ["a decimal point", "a 3 closed into an 8", "a digit rubbed out"])
def test_a_reading_outlasts_a_second_scan_unless_the_ink_has_changed(versions, change):
    key = versions.papers.key(versions.code)
    front, back = versions.papers.filled(versions.code, {"id": "007", "1a": "13 5", "1b": "2/7"}, copy=1)
    versions.scan(scanning.scanned(front.picture, Random(1)), back)
    versions.read_as("007", {"1a": key["1a"], "1b": key["1b"]})
    before = versions.outcome("007")
    versions.scan(scanning.scanned(front.picture, Random(2)), name="again.pdf")
    assert versions.outcome("007") == before and before[0] == "graded"

    frame = [round(it * front.scale) for it in versions.papers.field(versions.code, "1a", copy=1).frame]
    ink = front.ink.crop(frame).point(lambda level: level < 128).getbbox()
    left, top, right, bottom = (it / front.scale for it in np.add(ink, frame[:2] * 2))
    if change == "a decimal point":
        front.disc(right - 8.5, bottom - 0.7, 0.7, 60)
    elif change == "a 3 closed into an 8":
        front.stroke([(left + 7, top + 2), (left + 8.5, top + 4.5), (left + 6.5, bottom - 2)])
    else:
        front.disc(right - 3, top + 5, 5.5, 255)
    said = versions.scan(scanning.scanned(front.picture, Random(3)), name="changed.pdf")
    assert "007: 1a to be marked by you" in said


def test_notes_on_loose_pages_are_in_the_language_of_the_run(tmp_path):
    exam = ScannedExam(tmp_path, [QUAD], settings='language = "pt"', students=("1",))
    said = exam.scan(*exam.papers.filled("1"), extra_sheet())
    assert "não tem nenhum código legível (vem depois de uma página de 1)" in said


def test_work_both_in_a_file_and_on_paper_waits(quads):
    quads.hand_in("1")
    quads.grade("--on-time")
    assert "both in a file and on paper" in quads.scan(*quads.papers.filled("1"))
    assert quads.outcome("1")[0] == "needs_review"


def test_written_numbers_wait_and_a_missing_page_is_never_final(versions):
    key = versions.papers.key(versions.code)
    given = {label: key[label] for label in ("1a", "1d", "2a")}
    front, back = versions.papers.filled(versions.code, given | {"id": "118", "4a": "Independence fails."}, copy=2)
    said = versions.scan(front)
    assert "1a, 4a to be marked by you" in said
    versions.read_as("118", {"1a": key["1a"]})
    assert "page 2 of the answer sheet has not been scanned" in bayesdrill("grade", versions.run)
    assert versions.outcome("118")[0] == "needs_review"

    assert "118: 4a to be marked by you" in versions.scan(back, extra_sheet(), name="backs.pdf")
    bayesdrill("override", versions.run, "118", "4a", "--points", "2", "--reason", "Good.")
    assert versions.outcome("118")[0] == "needs_review"
    assert [part["verdict"] for part in versions.parts("118").values()].count("right") == 4
    bayesdrill("assign", versions.run, "backs.pdf/page-2.jpg", "118", "--reason", "Their writing.")
    assert versions.outcome("118")[0] == "needs_review"
    assert versions.parts("118")["1a"]["verdict"] == "right"
    waiting = bayesdrill("review", versions.run, "--list")
    assert "4a of 118" in waiting and "1a of 118" not in waiting


@pytest.mark.parametrize("is_one_file", [True, False])
def test_both_neighbours_of_a_loose_page_wait_where_they_have_a_blank(quads, is_one_file):
    [first], [second] = (quads.papers.filled(it, {"1a": quads.answers(it)["1a"]}) for it in ("1", "2"))
    pictures = [first.picture, BLANK, extra_sheet().picture, second.picture]
    if is_one_file:
        quads.scan(*pictures)
    else:
        for number, picture in enumerate(pictures, 8):
            picture.save(quads.inbox / f"scan{number}.jpg")
        quads.grade("--on-time")
    assert quads.outcome("1")[0] == quads.outcome("2")[0] == "needs_review"
    bayesdrill("assign", quads.run, "page-3.jpg" if is_one_file else "scan10.jpg", "1", "--reason", "Their writing.")
    assert (quads.outcome("1")[0], quads.outcome("2")[0]) == ("needs_review", "graded")


def test_writing_between_the_fields_of_one_page_stands_beside_the_blanks_of_the_next(versions):
    key = versions.papers.key(versions.code)
    front, back = versions.papers.filled(versions.code, key | {"id": "007"}, copy=1)
    left, top, _, _ = versions.papers.field(versions.code, "2a", copy=1).bare[0]
    front.write((left + 20, top + 30), "4a: independence")
    versions.scan(front, back)
    assert versions.parts("007")["4a"]["verdict"] == "needs_review"


def test_review_asks_about_each_part_of_a_page_that_never_came(versions):
    front, _ = versions.papers.filled(
        versions.code, {"id": "118", "2a": versions.papers.key(versions.code)["2a"]}, copy=2
    )
    versions.scan(front)
    assert "4a of 118 (2 points): Page 2 of the answer sheet has not" in bayesdrill("review", versions.run, "--list")
    bayesdrill("review", versions.run, stdin="0\n\n" * 9)
    assert versions.outcome("118")[0] == "graded"


def test_a_paper_with_no_id_is_assigned_by_one_of_its_pages(versions):
    answers = {"2a": versions.papers.key(versions.code)["2a"], "id": "00?"}
    assert "1 unmatched" in versions.scan(*versions.papers.filled(versions.code, answers, copy=1))
    bayesdrill("assign", versions.run, "page-1.jpg", "007", "--reason", "Their name is on it.")
    assert (versions.outcome("007"), versions.outcome("118")) == (("graded", "5"), ("missing", ""))


def test_the_workbook_reads_written_answers_but_may_not_contradict_a_mark(versions):
    key = versions.papers.key(versions.code)
    versions.scan(*versions.papers.filled(versions.code, key | {"id": "007"}, copy=1))
    [(name, rows), *_] = read_sheets(versions.run / "private" / "paper" / "entry.xlsx")[0].items()
    for quad, status in (("????", "needs_review"), ("", "graded")):
        cells = key | {"id": "007", "sheet code": versions.code, "2a": quad}
        typed = [rows[0].cells, [cells.get(heading, "") for heading in rows[0].cells]]
        (versions.folder / "entry.xlsx").write_bytes(xlsx_bytes({name: typed}))
        bayesdrill("grade", versions.run, versions.folder / "entry.xlsx")
        assert versions.outcome("007")[0] == status
    assert versions.outcome("007")[1] == "10"


def test_pages_of_questions_are_known_for_what_they_are(quads):
    booklet = scanning.printed_page(quads.papers.pdf, 1, DPI)
    assert "1 of questions" in quads.scan(booklet, *quads.papers.filled("1"))
    assert quads.outcome("1") == ("graded", "10")


def test_the_test_page_says_how_it_was_read(quads):
    with open_run(quads.run) as run:
        [form] = [form for form in run.forms.values() if not form.sheet]
    page = scanning.Page(scanning.printed_page(quads.run / "private/paper/test-page.pdf", 1, DPI), DPI, Random(1))
    assert "was MISREAD in 1, 2" in quads.scan(page)
    for field in form.pages[0].fields:
        answer = TASKS[field.label].answer
        for each in ("A", "C") if answer is None else answer:
            scanning.fill_in(page, field, each)
    assert "was read as it should be" in quads.scan(page)
    assert quads.outcome("1") == ("missing", "")


def test_a_run_that_was_never_printed_opens_no_picture(quads, tmp_path):
    course = Round(tmp_path / "homework", [QUAD])
    quads.papers.filled("1")[0].picture.save(course.inbox / "007.jpg")
    assert "007.jpg is a photo" in course.grade()


def test_the_desk_goes_part_by_part_and_the_feedback_shows_the_students_own_page(versions):
    key = versions.papers.key(versions.code)
    for number, student in enumerate(("007", "118"), 1):
        answers = {"id": student, "1a": key["1a"], "1b": key["1b"], "2a": key["2a"]}
        versions.scan(*versions.papers.filled(versions.code, answers, copy=number), name=f"{number}.pdf")
    with desk_of(versions) as (_, app):
        tab = Tab(app).open("./next")
        for label in ("1a", "1a", "1b", "1b"):
            assert f"part={label}" in tab.address and "written by hand" in tab.text
            assert tab.html.count("data:image/png") == 1 and f'value="{key[label]}" data-key="a"' in tab.html
            tab.send(reading=key[label])
    assert versions.outcome("007") == versions.outcome("118") and versions.outcome("007")[0] == "graded"
    pictures = [set(re.findall(r"data:image/jpeg[^\"]+", versions.feedback(it))) for it in ("007", "118")]
    assert len(pictures[0]) == 2 and not pictures[0] & pictures[1]
    assert all(f">{note}" in versions.feedback("007") for note in (f"1a: {key['1a']}", f"2a: {key['2a']}", "1c: blank"))


def test_a_photo_of_an_extra_sheet_stands_beside_the_blank_parts_of_a_scanned_paper(quads):
    with zipfile.ZipFile(quads.inbox / "photos.zip", "w") as photos:
        [page] = quads.papers.filled("1", {"1a": quads.answers("1")["1a"]})
        photos.writestr("front.jpg", scanning.as_file(page.picture))
        photos.writestr("1.jpg", scanning.as_file(extra_sheet().picture))
    assert "what answers 2a? Perhaps this: inbox/photos.zip/1.jpg is a photo" in quads.grade("--on-time")
    quads.read_as("1", {"2a": quads.answers("1")["2a"]})
    assert quads.outcome("1") == ("graded", "10")


def test_a_picture_beside_files_of_pages_holds_whoever_may_lack_it(quads):
    scanning.save_pdf([quads.papers.filled("1")[0].picture], quads.inbox / "first.pdf")
    [page] = quads.papers.filled("2", {"1a": quads.answers("2")["1a"]})
    scanning.save_pdf([page.picture], quads.inbox / "second.pdf")
    extra_sheet().picture.save(quads.inbox / "IMG_77.jpg")
    quads.grade()
    assert (quads.outcome("1")[0], quads.outcome("2")[0]) == ("graded", "needs_review")
    bayesdrill("assign", quads.run, "IMG_77.jpg", "-", "--reason", "Rough work.")
    assert quads.outcome("2")[0] == "graded"


def test_an_extra_sheet_that_turns_up_after_the_keys_is_not_late_and_reopens_only_what_it_may_answer(versions):
    key = versions.papers.key(versions.code)
    front, back = versions.papers.filled(versions.code, {"id": "007", "4a": "Independence fails."}, copy=1)
    front.write(versions.papers.field(versions.code, "2a", copy=1).frame, key["2a"])
    versions.scan(front, back)
    versions.read_as("007", {"2a": key["2a"]})
    bayesdrill("override", versions.run, "007", "4a", "--points", "1", "--reason", "Half.")
    assert "At first" not in versions.feedback("007")
    versions.edit("title =", 'feedback = "full"\ntitle =')
    bayesdrill("grade", versions.run, "--accept")
    bayesdrill("publish", versions.run, "--feedback")

    versions.scan(extra_sheet(), name="found.pdf")
    said = bayesdrill("assign", versions.run, "found.pdf", "007", "--reason", "Their writing.")
    assert "after the keys" not in said
    waiting = bayesdrill("review", versions.run, "--list")
    assert "4a of 007" in waiting and "2a of 007" not in waiting
    with desk_of(versions) as (_, app):
        assert "more sheets or files stand beside this box (1)" in Tab(app).open("./next?part=4a").text


def test_a_page_that_fits_nobody_says_what_it_lacks(versions):
    front, back = versions.papers.filled(versions.code, {"id": "00?", "1a": "1/2", "4a": "It fails."}, copy=1)
    assert "is page 2 of an unnamed paper, whose page 1 says whose it is" in versions.scan(back, name="back.pdf")
    assert "has no id that can be read: assign it by the name" in versions.scan(front)


def test_the_doubts_about_a_page_are_in_the_reviewers_language(quads):
    spare = next(sheet for sheet, _ in quads.papers.forms if sheet.startswith("S-"))
    quads.scan(*quads.papers.filled(spare, quads.papers.key(spare) | {"id": "2"}, copy=1))
    assert "que pode ser um engano de 1" in bayesdrill("review", quads.run, "--list", "--lang", "pt")
    quads.scan(*quads.papers.filled("2"), name="own.pdf")
    assert "há páginas de provas diferentes" in bayesdrill("review", quads.run, "--list", "--lang", "pt")


@pytest.fixture
def consecutive(tmp_path):
    """Five unnamed papers for six students. 11 marked the id of 16, who was absent."""
    exam = ScannedExam(tmp_path, [QUAD], "--versions", 1, students=tuple(map(str, range(11, 17))))
    code = next(sheet for sheet, _ in exam.papers.forms)
    key = exam.papers.key(code)
    marked = enumerate(("16", "12", "13", "14", "15"), 1)
    exam.scan(*(exam.papers.filled(code, key | {"id": it}, copy=copy)[0] for copy, it in marked))
    return exam


def test_a_slip_among_consecutive_ids_gives_an_absentee_no_grade(consecutive):
    assert {consecutive.outcome(str(it))[0] for it in range(11, 17)} == {"needs_review"}
    asked = bayesdrill("review", consecutive.run, "--list")
    assert "11: has no paper" in asked and "16 (scans.pdf/page-1.jpg)" in asked and "1 student(s)" in asked
    assert "11: está sem prova" in bayesdrill("review", consecutive.run, "--list", "--lang", "pt")

    bayesdrill("assign", consecutive.run, "scans.pdf/page-1.jpg", "11", "--reason", "Their name is on it.")
    assert consecutive.outcome("11") == ("graded", "5")
    assert "did not sit the exam" in bayesdrill("review", consecutive.run, stdin="y\nNot on the list.\n")
    assert consecutive.outcome("16") == ("missing", "")
    assert {consecutive.outcome(str(it)) for it in range(11, 16)} == {("graded", "5")}


def test_an_absence_is_confirmed_at_the_desk_and_says_nothing_of_a_later_paper(consecutive):
    bayesdrill("assign", consecutive.run, "scans.pdf/page-1.jpg", "-", "--reason", "A test.")
    bayesdrill("override", consecutive.run, "16", "--excuse", "--reason", "Ill.")
    with desk_of(consecutive) as (sitting, app):
        with sitting.visit() as at_hand:
            alias = at_hand.queue.aliases["11"]
        tab = Tab(app).open(f"./attempts?of={alias}")
        assert "They did not sit the exam" in tab.text
        tab.send(do="waive")
    assert (consecutive.outcome("11")[0], consecutive.outcome("12")[0]) == ("missing", "graded")

    code = next(sheet for sheet, _ in consecutive.papers.forms)
    later = consecutive.papers.filled(code, consecutive.papers.key(code) | {"id": "16"}, copy=6)
    assert "may be a slip of 11" in consecutive.scan(*later, name="make-up.pdf")


def test_a_box_that_holds_only_a_stain_is_read_as_blank_and_not_as_wrong(versions):
    front, back = versions.papers.filled(versions.code, {"id": "007", "1a": "~", "1b": "~"}, copy=1)
    versions.scan(front, back)
    with desk_of(versions) as (_, app):
        tab = Tab(app).open("./next?part=1a")
        assert "Left blank" in tab.text
        tab.send(reading="—")
    versions.read_as("007", {"1b": "-"})
    assert versions.outcome("007") == ("graded", "0")
    told = bayesdrill("explain", versions.run, "007")
    assert "1a  blank" in told and "1b  blank" in told and "read as blank" in told
    assert "Wrong" not in versions.feedback("007")
