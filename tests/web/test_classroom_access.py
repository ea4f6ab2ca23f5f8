"""Who the class server lets in, and what it refuses."""

import pytest

from bayesdrill.rounds.serving.served import ServedRun
from bayesdrill.web.classroom.access import Access
from bayesdrill.web.classroom.app import create_app
from rounds import Round, bayesdrill
from serving import URL, Served, due, from_now, links_of


class TestAccess:
    def test_a_link_is_that_of_publish_and_a_wrong_one_leads_nowhere(self, tmp_path):
        round = Served(tmp_path)
        link = round.link("007")
        bayesdrill("publish", round.run, "--url", URL)
        assert round.link("007") == link
        for wrong in (URL, link[:-2] + "/", link[:-1] + ".x/", link + "../private/run.sqlite", link + "run.sqlite"):
            assert round.client.get(wrong).status_code == 404
        assert round.client.post(link[:-2] + "/hand-in", data={"1a": "1"}).status_code == 404
        assert round.client.get(link[:-1]).location == link.replace(URL, "/")
        assert "student: 007" in round.get("007", "answers.txt").text

    def test_a_link_is_revoked_while_the_server_runs_and_the_work_stays(self, tmp_path):
        round = Served(tmp_path)
        old = links_of(round.run)
        round.send("007")
        assert "Did you mean" in bayesdrill("serve", round.run, "--revoke", "0007", code=1)
        said = bayesdrill("serve", round.run, "--revoke", "007")
        assert round.link("007") in said
        assert round.client.get(old["007"]).status_code == 404
        assert "Handed in" in round.get("007").text
        assert round.link("008") == old["008"]

    def test_a_link_leads_to_the_students_other_runs_and_not_to_a_strangers_with_their_id(self, tmp_path):
        first, second, strangers = (Round(tmp_path / name, seed=name) for name in "abc")
        strangers.roster.write_text("id,name\n007,Somebody Else\n", encoding="utf-8")
        strangers.generate()
        runs = [ServedRun(each.run) for each in (first, second, strangers)]
        client, link = create_app(Access(runs), URL, print).test_client(), f"/{runs[0].token_of('007')}/"
        home = client.get(link).text
        assert runs[1].token_of("007") in home and runs[2].token_of("007") not in home
        runs[1].revoke("007")
        assert runs[1].token_of("007") not in client.get(link).text

    def test_revoking_a_link_revokes_those_that_it_led_to(self, tmp_path):
        rounds = first, _, strangers, moved = [Round(tmp_path / name, seed=name) for name in "abcd"]
        strangers.roster.write_text("id,name\n007,Somebody Else\n", encoding="utf-8")
        strangers.generate()
        runs = [ServedRun(each.run) for each in rounds]
        for served in runs:
            served.note_serving(URL, runs=runs)
        links, client = [served.link_of("007") for served in runs[:3]], create_app(Access(runs[:3]), URL, print)
        runs[3].close()
        moved.run.rename(tmp_path / "elsewhere")
        said = bayesdrill("serve", first.run, "--revoke", "007")
        assert [client.test_client().get(link).status_code for link in links] == [404, 404, 200]
        assert runs[1].link_of("007") in said and f"{moved.run.resolve()} was served too" in said

    def test_a_hand_in_of_some_parts_leaves_the_others_in_the_draft(self, tmp_path):
        round, in_time = Served(tmp_path, settings=due(hours=-1)), from_now(hours=-2)
        round.post("007", "draft", {"1a": "0.1", "1b": "0.2"}, at=in_time)
        round.send("007", {"1a": "0.3"}, at=in_time)
        assert round.post("007", "draft").json["answers"] == {"1a": "0.3", "1b": "0.2"}
        round.mark()
        assert "as a draft" in bayesdrill("review", round.run, "--list")

    def test_a_student_who_is_added_meanwhile_gets_a_link(self, tmp_path):
        round = Served(tmp_path)
        round.enrol(["007", "009"])
        round.generate()
        round.served.update_links()
        assert "Student 009" in round.get("009").text

    def test_nothing_is_shown_or_taken_before_it_opens(self, tmp_path):
        round = Served(tmp_path, settings=f'time_zone = "UTC"\nopens = {from_now(days=2):%Y-%m-%d}')
        assert f"Opens {from_now(days=2):%Y-%m-%d}, 00:00" in round.get("007").text
        assert {round.get("007", page).status_code for page in ("sheet.html", "answers.txt")} == {403}
        assert round.post("007", "hand-in", {"1a": "1"}).status_code == 403
        assert round.post("007", "hand-in", {"1a": "1"}, at=from_now(days=3)).status_code == 303

    def test_other_sites_and_names_are_refused(self, tmp_path):
        round = Served(tmp_path)
        for headers in ({"Origin": "https://other.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
            assert round.post("007", "hand-in", {"1a": "1"}, headers=headers).status_code == 403
        assert round.client.get(round.link("007").replace("localhost", "other.example")).status_code == 400
        home = round.get("007")
        assert "handed nothing in" in home.text
        assert home.headers["Referrer-Policy"] == "same-origin"
        assert "frame-ancestors 'none'" in home.headers["Content-Security-Policy"]

    def test_limits_are_stated_and_are_each_students_own(self, tmp_path):
        round, now = Served(tmp_path), from_now()
        refusals = {
            "25 MB": {"files": [("scan.pdf", bytes(26 << 20))]},
            "up to 50 files": {"files": [(f"{n}.jpg", b"x") for n in range(51)]},
            "200000 characters": {"fields": {"1a": "1" * 200_001}},
            "no answer and no file": {"fields": {"1a": " "}},
        }
        for words, sent in refusals.items():
            reply = round.post("007", "hand-in", at=now, **sent)
            assert reply.status_code in (400, 413) and words in reply.text
        replies = [round.post("007", "hand-in", {"1a": "1"}, at=now) for _ in range(27)]
        assert [reply.status_code for reply in replies] == [303] * 26 + [429]
        assert "30 a minute" in replies[-1].text
        assert round.post("008", "hand-in", {"1a": "1"}, at=now).status_code == 303

    def test_a_form_with_a_million_fields_is_refused_unread(self, tmp_path):
        round, as_a_form = Served(tmp_path), "application/x-www-form-urlencoded"
        reply = round.client.post(round.link("007") + "draft", data=b"a=1&" * 10**6, content_type=as_a_form)
        assert reply.status_code == 413 and "200000 characters" in reply.text

    def test_a_hand_in_may_be_as_large_as_the_page_says(self, tmp_path):
        round, photos = Served(tmp_path), [("1.jpg", bytes(25 << 20)), ("2.jpg", bytes(25 << 20))]
        assert "over the limit of 50 MB" in round.post("007", "hand-in", files=[*photos, ("3.jpg", b"x")]).text
        assert round.post("007", "hand-in", {"1a": "1" * 200_000}, files=photos).status_code == 303

    @pytest.mark.parametrize("options", [("--host", "192.0.2.1"), ("--url", "http://homework.example.edu")])
    def test_off_loopback_it_insists_on_https(self, tmp_path, options):
        assert "https" in bayesdrill("serve", Round(tmp_path).run, *options, code=1)
