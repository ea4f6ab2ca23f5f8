"""The door: what each platform makes of a download, and what is refused unread."""

import io
import os
import zipfile
from random import Random

import msgspec
import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.intake.hand_ins import HandIn, Late, OnTime, SentAt, Unknown
from downloads import answers, gradescope, lay_out, zipped
from receiving import Reception


def collect(*paths, skip=()):
    return Reception(None).collect(*paths, skip=skip)


def problems(*paths):
    return {file.name: file.problem for hand_in in collect(*paths) for file in hand_in.files}


def without_paths(hand_ins):
    return {(it.sender, it.timing, tuple((file.name, file.sha256) for file in it.files)) for it in hand_ins}


def test_a_shared_folder_is_a_hand_in_for_each_student(tmp_path):
    lay_out(tmp_path, {"a.txt": answers("007"), "b.txt": answers("008"), "x/a": answers("ab.cd"), "x/nb.py": "pass"})
    assert sorted(len(hand_in.files) for hand_in in collect(tmp_path)) == [1, 1, 2]


def test_hand_ins_survive_moving_touching_and_other_paths(tmp_path):
    first = lay_out(tmp_path / "in", {"007/a.txt": answers(None), "008/a.txt": answers(None, "2")})
    before = without_paths(collect(first))
    moved = first.rename(tmp_path / "elsewhere")
    os.utime(moved / "007/a.txt", (0, 0))
    assert len(before) == 2
    assert before == without_paths(collect(moved)) == without_paths(collect(moved / "007", moved / "008" / "a.txt"))


def test_a_download_is_the_same_zipped_or_not_and_survives_storage(tmp_path):
    files = gradescope(([("Student Eight", "008")], "2027-03-01 10:00:00.5 -03:00", {"a.txt": answers("008")}))
    files["A B_12_assignsubmission_file/a.txt"] = answers()
    hand_ins = collect(lay_out(tmp_path, {"download.zip": zipped(files)}) / "download.zip")
    assert without_paths(hand_ins) == without_paths(collect(lay_out(tmp_path / "open", files)))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(hand_ins), type=list[HandIn]) == hand_ins
    times = [hand_in.timing.time.isoformat() for hand_in in hand_ins if isinstance(hand_in.timing, SentAt)]
    assert times == ["2027-03-01T13:00:00.500000+00:00"]


@pytest.mark.parametrize(
    ("name", "sender", "timing"),
    [
        ("João da Silva_12_assignsubmission_file/sub/a.txt", ("moodle", "12", "João da Silva"), Unknown()),
        ("João da Silva_12_assignsubmission_file_/a.txt", ("moodle", "12", "João da Silva"), Unknown()),
        ("João da Silva_12_assignsubmission_file_a.txt", ("moodle", "12", "João da Silva"), Unknown()),
        ("Participante_29_assignsubmission_file/a.txt", ("moodle", "29", ""), Unknown()),
        ("silvajoão_3143_207797_a_b.txt", ("canvas", "3143", "silvajoão"), OnTime()),
        ("silvajoão_LATE_3143_text.html", ("canvas", "3143", "silvajoão"), Late()),
        ("LATE_anon_aB3x9_207797_a.txt", ("canvas", "anon_aB3x9", ""), Late()),
        # Canvas keeps every word character of a name.
        ("oneil_jrseán_LATE_3143_207797_a.txt", ("canvas", "3143", "oneil_jrseán"), Late()),
        ("ọ\u0300ṣúnade_3143_207797_a.txt", ("canvas", "3143", "ọ\u0300ṣúnade"), OnTime()),
        ("शर्माप्रिया_3143_207797_a.txt", ("canvas", "3143", "शर्माप्रिया"), OnTime()),
        ("نُور_3143_207797_a.txt", ("canvas", "3143", "نُور"), OnTime()),
    ],
)
def test_senders_are_read_from_names(tmp_path, name, sender, timing):
    (hand_in,) = collect(lay_out(tmp_path, {"d.zip": zipped({name: "x"})}))
    assert ((hand_in.sender.platform, hand_in.sender.account, hand_in.sender.name), hand_in.timing) == (sender, timing)


def test_one_name_among_others_does_not_make_a_folder_canvass(tmp_path):
    lay_out(tmp_path, {"silva_3143_207797_a.txt": answers(), "b.txt": answers("008")})
    assert [hand_in.sender for hand_in in collect(tmp_path)] == [None, None]


def test_a_student_cannot_pose_as_another_sender_inside_their_own_zip(tmp_path):
    inner = zipped({"B_2_assignsubmission_file/a.txt": "x"})
    (hand_in,) = collect(lay_out(tmp_path, {"A_1_assignsubmission_file/mine.zip": inner}))
    assert hand_in.sender.name == "A"


def test_bad_zips_are_refused_and_stop_nobody_else(tmp_path):
    link = zipfile.ZipInfo("link.txt")
    link.external_attr = 0o120777 << 16
    deep = zipped({"bottom.txt": "x"})
    for level in range(8):
        deep = zipped({f"level{level}.zip": deep})
    files = {
        "good.txt": answers(),
        "broken.zip": zipped({"a": "b"})[:20],
        "bomb.zip": zipped({"zeros.txt": bytes(5_000_000)}),
        "swarm.zip": zipped({f"{n}.txt": bytes(1_000_000) for n in range(30)}),
        "deep.zip": deep,
        "../../up.txt": "x",
        "..\\back.txt": "x",
        "/root.txt": "x",
        "d/" * 500 + "far.txt": "x",
        link: "target",
    }
    found = problems(lay_out(tmp_path / "in", {"all.zip": zipped(files)}))
    causes = {"broken.zip": "broken", "zeros.txt": "bomb", "swarm.zip": "bomb", "level4.zip": "inside 5"}
    causes |= {"up.txt": "climbs", "back.txt": "climbs", "root.txt": "climbs", "far.txt": "deep", "link.txt": "link"}
    assert not found.pop("good.txt")
    assert {name: cause for name, cause in causes.items() if cause in found[name]} == causes
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "all.zip"]


@pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and sparse files")
def test_odd_files_on_disk_are_accounted_for_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(1 << 30)
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    found = problems(tmp_path)
    assert "over the limit of 25 MB" in found["huge.txt"]
    assert "not followed" in found["loop"]
    assert "not followed" in found["pipe"]


def test_the_runs_own_folders_are_skipped_and_a_missing_path_is_an_error(tmp_path):
    lay_out(tmp_path, {"run/handouts/007/answers.txt": answers(), "a.txt": answers()})
    assert [len(hand_in.files) for hand_in in collect(tmp_path, skip=[tmp_path / "run"])] == [1]
    with pytest.raises(UserError, match="no such file"):
        collect(tmp_path / "nowhere")


def test_damaged_zips_never_raise(tmp_path):
    random = Random(1)
    whole = zipped({"A_1_assignsubmission_file/é.txt": answers(), "in.zip": zipped({"b.txt": answers()})})
    for _ in range(300):
        damaged = io.BytesIO(whole).getbuffer()
        for _ in range(3):
            damaged[random.randrange(len(whole))] = random.randrange(256)
        assert problems(lay_out(tmp_path, {"d.zip": bytes(damaged)}))


def test_one_students_swollen_files_leave_the_rest_of_the_class_zip_readable(tmp_path):
    files = {f"007/{number}.bin": bytes(1 << 20) for number in range(125)}
    files |= {"good.txt": answers(), "008.zip": zipped({"inner.txt": answers("008")})}
    found = problems(lay_out(tmp_path / "in", {"all.zip": zipped(files)}))
    assert (found.pop("good.txt"), found.pop("inner.txt")) == ("", "")
    assert all("bomb" in problem for problem in found.values())
