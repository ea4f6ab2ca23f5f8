"""The server as an LTI tool, against an LMS whose side is an independent library's."""

import json
import re
import time
from html import unescape
from itertools import count
from urllib.parse import parse_qsl, urlsplit

import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.rounds.sitting import Sitting
from bayesdrill.web.classroom.access import Access
from bayesdrill.web.classroom.app import create_app
from bayesdrill.web.classroom.instructor import desk_address, mount_desks
from bayesdrill.web.classroom.listening import ARRIVAL
from bayesdrill.web.lti.courier import Courier
from bayesdrill.web.lti.logins import SECONDS_BETWEEN_FETCHES
from bayesdrill.web.lti.pages import lti_pages
from bayesdrill.web.lti.tool import Tool
from lms import CLAIM, ROLE, key_pair, running_lms
from rounds import bayesdrill
from serving import URL, Served, due, from_now

TEACHER = {"user": "t1", "role": ROLE + "Instructor"}


def field(page, name):
    return unescape(re.search(rf'name="{name}" value="([^"]*)"', page.text)[1])


def known_as(student):
    return {"user": f"u{student}", CLAIM + "lis": {"person_sourcedid": student}}


class Course(Served):
    def __init__(self, folder, lms, **options):
        super().__init__(folder, **options)
        self.lms, self.clock = lms, count(step=1000)
        (folder / "lti" / "private").mkdir(parents=True)
        for name, key in zip(("key.pem", "public.pem"), key_pair("tool"), strict=True):
            (folder / "lti" / "private" / name).write_text(key, encoding="utf-8")
        self.tool = Tool(folder / "lti", URL)
        self.restart()
        lms.registration.set_tool_key_set(self.client.get("/lti/keys").json)
        assert self.register().status_code == 200

    def restart(self):
        self.courier = Courier(self.tool, [self.served], self.told.append)
        pages = lti_pages(self.tool, [self.served], self.courier, self.told.append)
        self.app = create_app(Access([self.served]), URL, self.told.append, open_to_other_sites=pages)
        mount_desks(self.app, {self.served: Sitting(self.run, stillness=3600)})
        self.client = self.app.test_client()

    def register(self, word=None, query=""):
        asked = {"openid_configuration": f"{self.lms.url}/configuration{query}", "registration_token": "once"}
        return self.client.get(f"/lti/register/{word or self.tool.registration_word}", query_string=asked)

    def begin(self):
        """What the login's page is given, and what the LMS is then asked."""
        page = self.client.get(self.lms.login_url()).text
        login = json.loads(re.search(r'id="login">(.*?)</script>', page)[1])
        return login, dict(parse_qsl(urlsplit(login["onward"]).query))

    def launch(self, **said):
        form = self.lms.message(self.begin()[1], **{"run": self.served.secret("run")} | said)
        return self.client.post("/lti/launch", data=form, headers={"Origin": self.lms.url})

    def choose(self, page, **chosen):
        return self.client.post("/lti/choose", data={"ticket": field(page, "ticket"), **chosen})

    def set_up(self):
        assert self.choose(self.launch(**TEACHER), code=self.served.desk_secret("code")).status_code == 303
        return self

    def enter(self, **said):
        home = self.launch(**said).location
        self.mark()
        return home

    def deliver(self):
        """What the LMS takes after the clerk's next round."""
        self.mark()
        self.lms.scores.clear()
        self.courier.do_errands(next(self.clock))
        return {score["userId"]: (score["gradingProgress"], score.get("scoreGiven")) for score in self.lms.scores}


@pytest.fixture
def lms():
    with running_lms(URL) as lms:
        yield lms


@pytest.fixture
def course(tmp_path, lms):
    return Course(tmp_path, lms, settings=due(hours=-1) + "late_penalty = 0.1\nlate_days = 0").set_up()


def hand_in(course, home, answers):
    in_time = {ARRIVAL: from_now(hours=-2)}
    assert course.client.post(home + "hand-in", data=answers, environ_overrides=in_time).status_code == 303


def test_registration_needs_its_address_and_an_honest_issuer(tmp_path, lms):
    course = Course(tmp_path, lms)
    assert course.register(word="0" * 32).status_code == 404
    assert "issuer" in course.register(query="?issuer=https://lms.example.edu").text
    assert [(it.issuer, it.deployments) for it in course.tool.platforms().values()] == [(lms.url, ("1",))]


def test_a_slip_in_the_file_of_platforms_is_told_with_its_line(tmp_path, lms):
    path = Course(tmp_path, lms).tool.platforms_file
    text = path.read_text(encoding="utf-8").replace(f"{lms.url}/token", "http://lms.example.edu/token")
    path.write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=r"platforms.toml:16: token_url must be an https"):
        Tool(path.parent, URL)


def test_deep_linking_offers_a_run_only_to_a_course_that_has_its_code(tmp_path, lms):
    course = Course(tmp_path, lms)
    page = course.launch(**TEACHER, choosing=True)
    assert "Homework 1" not in page.text
    assert course.choose(page, code="guess").status_code == 400
    assert course.choose(page, run=course.served.secret("run")).status_code == 400
    token = field(course.choose(page, code=f" {course.served.desk_secret('code')} "), "JWT")
    (item,) = lms.settings.validate_deeplinking_resp({"JWT": token})
    assert (item["title"], item["lineItem"]["scoreMaximum"]) == ("Homework 1", 10)
    assert course.launch(run=item["custom"]["run"]).status_code == 303
    assert "Homework 1" in course.launch(**TEACHER, choosing=True).text
    assert course.launch(choosing=True).status_code == 403


def test_another_course_reaches_neither_the_desk_nor_a_sheet(course):
    assert "Student 008" in course.client.get(course.launch(**TEACHER).location + "students").text
    page = course.launch(**TEACHER, course="c2")
    assert page.status_code == 200 and "Homework 1" not in page.text
    assert course.launch(course="c2").status_code == 403
    elsewhere = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
    assert course.launch(role=elsewhere).status_code == 403


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ({"lasts": -120}, "expired"),
        ({"aud": "another tool"}, "Client id"),
        ({"aud": ["tool", "other"], "azp": "other"}, "another tool"),
        ({"iss": "https://lms.example.edu"}, "not found"),
        ({CLAIM + "deployment_id": "2"}, "deployment"),
        ({CLAIM + "context": {}}, "from a course"),
    ],
)
def test_a_bad_token_is_refused(course, said, cause):
    reply = course.launch(**said)
    assert reply.status_code == 400 and cause in reply.text


def test_a_token_is_good_once_for_its_own_login_and_with_its_own_signature(course):
    asked, other = course.begin()[1], course.begin()[1]
    form = course.lms.message(asked)

    def post(**changed):
        return course.client.post("/lti/launch", data=form | changed)

    assert "another login" in post(state=other["state"]).text
    forged = course.lms.message(asked, **TEACHER)["id_token"].rpartition(".")[0]
    assert "Signature" in post(id_token=f"{forged}.{form['id_token'].rpartition('.')[2]}").text
    assert {post(id_token=text).status_code for text in ("", "a.b.c", "W10.W10.c")} == {400}
    assert post().status_code == 303
    assert "has been used" in post().text
    course.restart()
    assert "state is unknown" in post().text


@pytest.mark.slow
def test_an_lms_may_change_its_key(course):
    course.lms.use_key("second")
    time.sleep(SECONDS_BETWEEN_FETCHES)
    assert course.launch().status_code == 303


def test_without_a_cookie_the_state_is_still_checked(course):
    login, asked = course.begin()
    form, browser = course.lms.message(asked), course.app.test_client(use_cookies=False)

    def post(proof, origin):
        return browser.post("/lti/launch", data=form | {"proof": proof}, headers={"Origin": origin})

    assert login["proof"] not in browser.post("/lti/launch", data=form).text
    assert "did not begin" in post("", URL.rstrip("/")).text
    assert post(login["proof"], "https://other.example").status_code == 200
    assert post(login["proof"], URL.rstrip("/")).status_code == 303


def test_a_student_is_known_by_their_id_and_anyone_else_gets_a_sheet_of_their_own(course):
    assert "Student 007" in course.client.get(course.enter(**known_as("007"))).text
    home = course.launch(user="new", email="new@example.edu").location
    assert "being prepared" in course.client.get(home).text
    assert course.client.post(home + "hand-in", data={"1a": "1"}).status_code == 503
    assert "new@example.edu" in course.mark()[0]
    sheet = course.client.get(home + "sheet.html")
    assert 'name="1a"' in sheet.text and "frame-ancestors" not in sheet.headers["Content-Security-Policy"]

    for said in (known_as("007") | {"user": "claimant"}, {"user": "namesake", "name": "Student 008"}):
        assert "lms-" in course.client.get(course.enter(**said)).text
    assert "lms-" in course.client.get(course.enter(**known_as("../x"))).text


@pytest.mark.parametrize(("address", "owner"), [("ana@example.edu", {"ana": "007"}), ("ana@example.org", {})])
def test_coming_first_with_a_classmates_id_wins_nothing(course, address, owner):
    course.roster.write_text("id,name,email\n007,Ana,ana@example.edu\n008,Bia,\n", encoding="utf-8")
    course.generate()
    course.lms.people = [
        {"user_id": "claimant", "roles": ["Learner"], "lis_person_sourcedid": "007", "email": "c@example.edu"},
        {"user_id": "ana", "roles": ["Learner"], "lis_person_sourcedid": "007", "email": address},
    ]
    homes = {user: course.enter(**known_as("007") | {"user": user}) for user in ("claimant", "ana")}
    assert {user: "007" for user, home in homes.items() if "· 007" in course.client.get(home).text} == owner


def test_the_roster_comes_from_the_lms(course):
    course.lms.people = [
        {"user_id": "u1", "roles": ["Learner"], "lis_person_sourcedid": "007"},
        {"user_id": "u2", "roles": [ROLE + "Learner"], "lis_person_sourcedid": "009", "name": "Nine"},
        {"user_id": "u3", "roles": ["Learner"], "lis_person_sourcedid": "010", "status": "Inactive"},
        {"user_id": "t1", "roles": ["Instructor"], "lis_person_sourcedid": "011"},
    ]
    course.deliver()
    course.send("007", at=from_now(hours=-2))  # by their link, without ever launching
    assert course.deliver() == {"u1": ("FullyGraded", 10)}
    assert list(course.key) == ["007", "008", "009"]


def test_grades_go_back_when_final_and_again_when_they_change(course):
    first, second = course.enter(**known_as("007")), course.enter(**known_as("008"))
    assert course.deliver() == {}
    hand_in(course, first, course.answers("007"))
    hand_in(course, second, course.answers("008") | {"1a": "about 3 or so, maybe 4"})
    assert course.deliver() == {"u007": ("FullyGraded", 10), "u008": ("PendingManual", None)}
    assert course.deliver() == {}

    bayesdrill("override", course.run, "008", "1a", "--points", "0", "--reason", "unclear")
    sent = course.deliver()
    assert sent == {"u008": ("FullyGraded", pytest.approx(float(course.outcome("008")[1]), abs=1e-3))}

    course.client.post(first + "hand-in", data=course.answers("007") | {"1a": "0.987"})
    assert course.deliver() == {"u007": ("PendingManual", None)}


def test_a_grade_is_retried_until_taken_also_after_a_restart(course):
    for student in ("007", "008"):
        hand_in(course, course.enter(**known_as(student)), course.answers(student))
    course.lms.refuses = {"u007"}
    assert list(course.deliver()) == ["u008"]
    assert course.deliver() == {}
    assert sum("refused the grade of 007" in line for line in course.told) == 1
    course.restart()
    assert course.deliver() == {}
    course.lms.refuses = set()
    assert course.deliver() == {"u007": ("FullyGraded", 10)}


def test_the_gradebook_gives_no_tries_before_the_deadline(tmp_path, lms):
    course = Course(tmp_path, lms, settings=due(days=1)).set_up()
    hand_in(course, course.enter(**known_as("007")), course.answers("007"))
    assert course.deliver() == {"u007": ("PendingManual", None)}


def test_revoking_the_desk_ends_every_way_to_it_and_no_students_page(course):
    course.served.note_serving(URL, registration=f"{URL}lti/register/word")
    home, code = course.enter(**known_as("007")), course.served.desk_secret("code")
    desks = [desk_address(course.served), course.launch(**TEACHER).location]
    assert [course.client.get(desk).status_code for desk in desks] == [200, 200]

    assert "give the new code" in bayesdrill("serve", course.run, "--revoke-desk")
    assert [course.client.get(desk).status_code for desk in desks] == [404, 404]
    assert course.choose(course.launch(**TEACHER), code=code).status_code == 400
    assert course.client.get(home).status_code == course.get("008").status_code == 200

    written = (course.run / "results" / "instructor.txt").read_text(encoding="utf-8")
    desk, _, code = (line.partition(": ")[2] for line in written.splitlines())
    assert course.client.get(desk).status_code == 200
    assert course.choose(course.launch(**TEACHER), code=code).status_code == 303
    assert "Student 007" in course.client.get(course.launch(**known_as("007")).location).text


def test_a_pass_is_one_students_and_ends_with_a_revocation(course):
    home = course.enter(**known_as("007"))
    desk, instructors_pass, _ = course.launch(**TEACHER).location.rsplit("/", 2)
    for student in (home, course.link("007")):
        assert course.client.get(student.replace(URL, desk + "/")).status_code == 404
    assert course.client.get(f"/{instructors_pass}/").status_code == 404
    assert "expired" in course.client.get(home, environ_overrides={ARRIVAL: from_now(hours=13)}).text
    course.served.revoke("007")
    assert course.client.get(home).status_code == 404
