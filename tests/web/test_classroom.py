"""A student's way through the class server."""

import io
import re
import zipfile
from html import unescape
from random import Random

import pytest

from bayesdrill.authoring.bank import find
from bayesdrill.basics.errors import UserError
from bayesdrill.course.simulation import simulate
from bayesdrill.course.storage.opening import open_run
from bayesdrill.intake.events import KeysReleased
from bayesdrill.rounds.sealing import unseal
from bayesdrill.rounds.serving.served import ServedRun
from bayesdrill.web.classroom.access import Access
from bayesdrill.web.classroom.app import create_app
from desks import Tab, desk_of
from programs_kit import needs_confinement
from rounds import SIX, Round, bayesdrill
from serving import URL, Served, due, from_now

WORKED = "Worked solution"


def releases(round):
    with open_run(round.run) as run:
        return [event.student for event in run.log.events if isinstance(event, KeysReleased)]


def test_typed_answers_earn_what_the_same_file_earns(tmp_path):
    online, by_file = Served(tmp_path / "a", SIX), Round(tmp_path / "b", SIX)
    for seed, student in enumerate(("007", "008")):
        with open_run(online.run) as run:
            sheet = run.plan.sheet(run.students[student], *run.own_sheet(student))
        answers = simulate(sheet, "careless", Random(seed))
        assert "Handed in" in online.send(student, answers).text
        by_file.hand_in(student, answers)
    online.grade()
    by_file.grade()
    assert online.grades == by_file.grades
    assert online.parts("007") == by_file.parts("007")


def test_files_are_taken_alone_and_in_a_zip_and_are_collected_once(tmp_path):
    round = Served(tmp_path, settings=due(days=1))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("hw/answers.txt", round.filled("008", round.answers("008")))
    round.send("007", {}, files=[("C:\\hw\\answers.txt", round.filled("007", round.answers("007")).encode("utf-16"))])
    round.send("008", {}, files=[("hw.zip", packed.getvalue())])
    round.grade()
    round.grade()
    assert round.outcome("007") == round.outcome("008") == ("graded", "10")
    assert len((round.run / "results" / "files.csv").read_text(encoding="utf-8").splitlines()) == 3


def test_a_zip_that_swells_is_kept_for_a_person_and_not_unpacked(tmp_path):
    round, packed = Served(tmp_path), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(5):
            archive.writestr(f"{number}.txt", bytes([number]) * 900_000)
    round.send("007", {}, files=[("hw.zip", packed.getvalue())])
    assert "zip bomb" in round.grade()
    assert round.outcome("007")[0] == "needs_review"


def test_a_classmates_file_changes_nobody_elses_grade(tmp_path):
    round = Served(tmp_path)
    round.send("008")
    round.send("007", {}, files=[("answers.txt", round.filled("008", {"1a": "0.123"}).encode())])
    round.grade()
    assert round.outcome("008") == ("graded", "10")
    assert round.outcome("007")[0] == "needs_review"


def test_the_last_hand_in_counts_even_when_it_goes_back_to_the_first(tmp_path):
    round = Served(tmp_path)
    right = round.answers("007")
    for answers in (right, right | {"1a": "0.987"}, right):
        round.send("007", answers)
        round.mark()
    round.grade()
    assert round.outcome("007") == ("graded", "10")


def test_the_time_is_that_of_the_arrival(tmp_path):
    round = Served(tmp_path, settings=due(hours=-1) + "late_penalty = 0.1")
    assert "Days late" not in round.send("007", at=from_now(hours=-2)).text
    assert "Days late: 1" in round.send("008").text
    round.grade()
    assert (round.outcome("007"), round.outcome("008")) == (("graded", "10"), ("graded", "9"))


def test_an_essay_cannot_pass_for_other_parts_or_another_student(tmp_path):
    (tmp_path / "essay.toml").write_text(
        'kind = "open"\ntitle = "Why"\n[[question]]\ntext = "Why?"\nrubric = "- 100%: so."\nanswer = "So."\n'
    )
    round = Served(tmp_path, ('path = "essay.toml"', "loss-threshold"))
    essay = "First <b>line</b>.\n\n2a: 0.5\nstudent: 008\n# no comment"
    receipt = round.send("007", round.answers("007") | {"1a": essay.replace("\n", "\r\n")})
    assert "<b>line" not in receipt.text
    round.grade()
    with open_run(round.run) as run:
        marks = {part.label: part.mark for part in run.results["007"].parts}
    assert (marks["1a"].typed, marks["2a"].verdict) == (essay, "right")
    assert round.outcome("008")[0] == "missing"


def test_earlier_files_are_kept_on_request_and_namesakes_are_not_lost(tmp_path):
    round = Served(tmp_path)
    photos = [("image.jpg", b"\xff\xd8\xff one"), ("image.jpg", b"\xff\xd8\xff two")]
    assert "image (2).jpg" in round.send("007", files=photos).text
    with round.served.mailbox() as mailbox:
        first = mailbox.hand_ins_of("007")[0].uploads[0].sha256
    again = round.send("007", round.answers("007") | {"keep": first}).text
    assert "image.jpg" in again and "image (2).jpg" not in again
    assert "image.jpg" not in round.send("008", round.answers("008") | {"keep": first}).text


def test_a_sealed_copy_has_what_the_server_received(tmp_path):
    round = Served(tmp_path)
    round.send("007")
    bayesdrill("seal", round.run, "-o", tmp_path / "hw.sealed")
    unseal(tmp_path / "hw.sealed", (round.run / "private" / "seal.key").read_text(encoding="utf-8"), tmp_path / "copy")
    assert "1 graded" in bayesdrill("grade", tmp_path / "copy")


@pytest.mark.slow
@needs_confinement
def test_a_program_is_marked_by_the_clerk_and_its_starter_can_be_fetched(tmp_path):
    round = Served(tmp_path, ("code-bernoulli-nb",))
    starter = re.search(r'href="./(\w+.py)" download', round.get("007", "sheet.html").text)[1]
    assert "NotImplementedError" in round.get("007", starter).text
    solution = find("code-bernoulli-nb").exercise.model_solution().read_bytes()
    assert "none came" not in round.send("007", {}, files=[(starter, solution)]).text
    assert "none came" in round.send("008", {}, files=[("photo.jpg", b"\xff\xd8\xff")]).text
    round.mark()
    assert round.served.outlook("007").score.points == 10


class TestDrafts:
    def test_two_devices_add_to_one_draft_and_see_how_it_is_read(self, tmp_path):
        round = Served(tmp_path)
        assert round.post("007", "draft", {"1a": "25%"}).json["readings"]["1a"]["read_as"]
        reply = round.post("007", "draft", {"1b": "1/(", "9z": "?"}).json
        assert reply["answers"] == {"1a": "25%", "1b": "1/("}
        assert reply["readings"]["1b"]["message"]
        assert 'value="25%"' in round.get("007", "sheet.html").text
        assert "25%" not in round.get("008", "sheet.html").text

    def test_one_that_may_still_be_handed_in_is_listed_and_not_marked(self, tmp_path):
        round = Served(tmp_path, settings=due(days=1))
        round.post("007", "draft", {"1a": "0.25"})
        assert "not handed in: 007" in round.grade()
        assert "1a,0.25" in (round.run / "results" / "drafts.csv").read_text(encoding="utf-8")
        assert round.outcome("007")[0] == "missing"

    def test_one_that_an_earlier_deadline_leaves_behind_waits_at_the_first_grading(self, tmp_path):
        later, earlier = due(days=1), due(hours=-1)
        round = Served(tmp_path, settings=later)
        round.post("007", "draft", {"1a": "0.25"}, at=from_now(hours=-2))
        round.edit(later, earlier)
        round.grade()
        assert round.outcome("007")[0] == "needs_review"

    def test_one_that_was_left_behind_waits_for_the_instructor(self, tmp_path):
        round = Served(tmp_path, settings=due(hours=-1), students=("007", "008", "009", "010"))
        keys = {student: round.answers(student) for student in ("007", "008", "009", "010")}
        round.post("007", "draft", keys["007"], at=from_now(hours=-2))
        for student, hours in (("008", -2), ("009", 0), ("010", -4)):
            round.send(student, keys[student], at=from_now(hours=-3))
            if student != "010":
                round.post(student, "draft", {"1a": "0.987"}, at=from_now(hours=hours))
        assert "never submitted" in round.grade() + bayesdrill("explain", round.run, "007")
        assert [round.outcome(it)[0] for it in keys] == ["needs_review", "needs_review", "graded", "graded"]

    def test_work_on_a_replaced_sheet_is_kept_and_waits(self, tmp_path):
        round = Served(tmp_path)
        old = round.answers("007") | {"edition": "1"}
        bayesdrill("reissue", round.run, "007", "--reason", "leak")
        assert "new sheet" in round.post("007", "draft", old).text
        round.send("007", old)
        round.grade()
        assert round.outcome("007")[0] == "needs_review"


class TestFeedback:
    def test_nothing_is_told_while_the_student_may_hand_in(self, tmp_path):
        round = Served(tmp_path, settings=due(hours=-1) + "late_days = 1")
        round.send("007", at=from_now(hours=-2))
        round.mark()
        assert round.get("007", "feedback.html").status_code == 404
        assert round.served.outlook("007").score.points is None
        assert releases(round) == []

    def test_it_comes_when_time_is_over_and_is_recorded_once_seen(self, tmp_path):
        round = Served(tmp_path, settings=due(hours=-1) + "late_penalty = 0")
        round.send("007", round.answers("007") | {"1a": "0.987"}, at=from_now(hours=-2))
        round.mark()
        assert "See your feedback" in round.get("007").text
        assert releases(round) == []
        assert WORKED in round.get("007", "feedback.html").text
        assert WORKED in round.get("007", "feedback.html").text
        assert releases(round) == ["007"]

        round.send("007")
        assert round.get("007", "feedback.html").status_code == 404
        round.mark()
        assert round.served.outlook("007").status == "needs_review"

    def test_an_extension_holds_keys_from_the_moment_that_it_is_typed(self, tmp_path):
        round = Served(tmp_path, settings=due(hours=-1))
        round.send("007", at=from_now(hours=-2))
        round.mark()
        round.edit("deadline", f'extensions = {{ "007" = {from_now(days=2):%Y-%m-%d} }}\ndeadline')
        assert round.get("007", "feedback.html").status_code == 404
        with pytest.raises(UserError, match="run `bayesdrill grade"):
            round.mark()
        round.grade()
        assert round.get("007", "feedback.html").status_code == 404
        round.mark()
        assert round.get("007", "feedback.html").status_code == 404
        assert f"{from_now(days=2):%Y-%m-%d}" in round.get("007").text

    def test_a_key_that_a_classmate_with_more_time_shares_stays_back(self, tmp_path):
        extension = f'extensions = {{ "008" = {from_now(days=2):%Y-%m-%d} }}'
        round = Served(tmp_path, ("true-false",), due(hours=-1) + extension)
        round.send("007", at=from_now(hours=-2))
        round.mark()
        page = round.get("007", "feedback.html").text
        assert "held back" in page and WORKED not in page

    def test_a_decision_on_one_student_holds_back_only_their_feedback(self, tmp_path):
        round = Served(tmp_path, settings=due(hours=-1))
        for student in ("007", "008"):
            round.send(student, at=from_now(hours=-2))
        round.mark()
        bayesdrill("override", round.run, "008", "1a", "--points", "0", "--reason", "copied")
        assert [round.get(it, "feedback.html").status_code for it in ("007", "008")] == [200, 404]
        bayesdrill("reissue", round.run, "008", "--reason", "copied")
        assert round.get("007", "feedback.html").status_code == 404  # the new sheet may share a key
        round.mark()
        assert round.get("007", "feedback.html").status_code == 200

    def test_verdicts_alone_cannot_be_used_as_tries(self, tmp_path):
        round = Served(tmp_path, settings='feedback = "verdicts"')
        round.send("007", round.answers("007") | {"1a": "0.987"})
        round.mark()
        assert WORKED not in round.get("007", "feedback.html").text
        round.send("007")
        round.grade()
        assert round.outcome("007")[0] == "needs_review"


class TestTries:
    def test_they_run_out_and_tell_no_key(self, tmp_path):
        round = Served(tmp_path, settings=due(days=1) + "tries = 2")
        key = round.answers("007")["1a"]
        assert "no try was used" in round.post("007", "try-1?part").text
        for text, left in (("0.987", 1), ("0.987", 1), ("0.986", 0)):
            told = round.post("007", "try-1?part", {"1a": text}).text
            assert "Wrong" in told and f"Tries left: {left}" in told and key not in told
        told = round.post("007", "try-1?part", {"1a": key}).text
        assert "cannot be checked any more" in told and "Right" not in told
        assert "Right" in round.post("008", "try-1?part", round.answers("008")).text

    @pytest.mark.parametrize("exercise", ["network-from-story", "invent-common-cause", "derive-threshold"])
    def test_what_is_judged_on_an_earlier_answer_is_checked_with_it(self, tmp_path, exercise):
        round = Served(tmp_path, [exercise], settings="tries = 1")
        told = round.post("007", "try-1?part", round.answers("007")).text
        assert re.findall(r'"label">(\w+)<.*\n<b class="(\w+)"', told) == [("1a", "right"), ("1b", "right")]

    def test_nothing_is_told_by_an_exercise_that_was_edited_since_the_start(self, tmp_path):
        bayesdrill("new", tmp_path / "own")
        round = Served(tmp_path, ['path = "own"'], settings='tries = 1\nfeedback = "full"')
        round.send("007")
        with desk_of(round) as (_, app):
            tab = Tab(app)
            with (tmp_path / "own" / "exercise.py").open("a", encoding="utf-8") as source:
                source.write("# edited\n")
            round.grade("--accept")
            round.mark()
            assert tab.follow("Students").status == 503 and "start it again" in tab.text
        assert round.get("007", "feedback.html").status_code == 404
        assert "no try was used" in round.post("007", "try-1?part", round.answers("007")).text
        restarted = create_app(Access([ServedRun(round.run)]), URL, print).test_client()
        assert restarted.get(round.link("007") + "feedback.html").status_code == 200

    def test_a_mistake_is_named(self, tmp_path):
        round = Served(tmp_path, settings="tries = 1")
        with open_run(round.run) as run:
            variant = run.plan.sheet(run.students["007"], *run.own_sheet("007")).problems[0].variant
        asked = variant.questions[0]
        name = next(iter(variant.mistakes(asked)))
        text = asked.kind.write(variant.exercise.answer_if_mistaken(asked.name, name, {}), "en")
        title = round.post("007", "try-1?part", {"1a": text}).text.partition("<i>")[2].partition(".</i>")[0]
        round.send("007", {"1a": text})
        round.grade()
        assert title and unescape(title) in unescape(round.feedback("007"))

    def test_options_make_no_difference_to_what_is_told(self, tmp_path):
        round = Served(tmp_path, ("posterior-table", "true-false"), "tries = 9")
        with open_run(round.run) as run:
            problem = run.plan.sheet(run.students["007"], *run.own_sheet("007")).problems[0]
        choices = {problem.label(it): it.kind.offered("en") for it in problem.variant.questions}
        label, offered = next((label, offered) for label, offered in choices.items() if offered)
        told = {round.post("007", "try-1?part", round.answers("007") | {label: it}).text for it in offered}
        assert len(told) == 1 and f">{label}<" not in told.pop()
        assert "Right" not in round.post("007", "try-2?part", round.answers("007")).text
        assert 'id="try-2"' not in round.get("007", "sheet.html").text

    @pytest.mark.parametrize("settings", ["", due(hours=-1) + "tries = 3"], ids=["by default", "after the deadline"])
    def test_there_are_none(self, tmp_path, settings):
        round = Served(tmp_path, settings=settings)
        assert "Right" not in round.post("007", "try-1?part", round.answers("007")).text
