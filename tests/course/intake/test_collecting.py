import io
import os
import random
import zipfile

import msgspec
import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.course.intake import Parcel, Sender, collect
from downloads import CLASS, answers, gradescope, lay_out, zipped


def problems(*paths):
    return {file.path.rpartition("/")[2]: file.problem for parcel in collect(paths) for file in parcel.files}


def fingerprints(*paths):
    return {parcel.fingerprint for parcel in collect(paths, students=CLASS)}


def test_a_shared_folder_is_a_parcel_per_file_and_a_students_folder_is_one(tmp_path):
    lay_out(
        tmp_path, {"a.txt": answers("007"), "b.txt": answers("008"), "x/a.txt": answers("ab.cd"), "x/nb.py": "pass"}
    )
    assert sorted(len(parcel.files) for parcel in collect([tmp_path])) == [1, 1, 2]


def test_fingerprints_survive_moving_touching_and_other_paths(tmp_path):
    first = lay_out(tmp_path / "in", {"007/a.txt": answers(None), "008/a.txt": answers(None)})
    before = fingerprints(first)
    moved = first.rename(tmp_path / "elsewhere")
    os.utime(moved / "007/a.txt", (0, 0))
    assert len(before) == 2
    assert before == fingerprints(moved) == fingerprints(moved / "007", moved / "008" / "a.txt")
    assert len({parcel.fingerprint for parcel in collect([moved / "007", moved / "008"])}) == 2


def test_a_download_is_the_same_zipped_or_not_and_survives_storage(tmp_path):
    files = gradescope(([("Student Eight", "008")], "2027-03-01 10:00:00.5 -03:00", {"a.txt": answers("008")}))
    files["A B_12_assignsubmission_file/a.txt"] = answers()
    lay_out(tmp_path, {"download.zip": zipped(files)})
    assert fingerprints(tmp_path / "download.zip") == fingerprints(lay_out(tmp_path / "open", files))
    parcels = list(collect([tmp_path / "download.zip"]))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(parcels), type=list[Parcel]) == parcels
    assert [parcel.sent_at.isoformat() for parcel in parcels if parcel.sent_at] == ["2027-03-01T13:00:00.500000+00:00"]


@pytest.mark.parametrize(
    ("name", "sender", "late"),
    [
        ("João da Silva_12_assignsubmission_file/sub/a.txt", Sender("moodle", "12", "João da Silva"), False),
        ("João da Silva_12_assignsubmission_file_/a.txt", Sender("moodle", "12", "João da Silva"), False),
        ("João da Silva_12_assignsubmission_file_a.txt", Sender("moodle", "12", "João da Silva"), False),
        ("silvajoão_3143_207797_a_b.txt", Sender("canvas", "3143", "silvajoão"), False),
        ("silvajoão_LATE_3143_text.html", Sender("canvas", "3143", "silvajoão"), True),
        ("LATE_anon_aB3x9_207797_a.txt", Sender("canvas", "anon_aB3x9"), True),
    ],
)
def test_senders_are_read_from_names(tmp_path, name, sender, late):
    (parcel,) = collect([lay_out(tmp_path, {"d.zip": zipped({name: "x"})})])
    assert (parcel.sender, parcel.late, parcel.sent_at) == (sender, late, None)


def test_a_student_cannot_pose_as_another_sender_inside_their_own_zip(tmp_path):
    inner = zipped({"B_2_assignsubmission_file/a.txt": "x"})
    (parcel,) = collect([lay_out(tmp_path, {"A_1_assignsubmission_file/mine.zip": inner})])
    assert parcel.sender.name == "A"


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
    assert found.pop("good.txt") is None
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
    assert [len(parcel.files) for parcel in collect([tmp_path], skip=[tmp_path / "run"])] == [1]
    with pytest.raises(UserError, match="no such file"):
        collect([tmp_path / "nowhere"])


def test_damaged_zips_never_raise(tmp_path):
    rng = random.Random(1)
    whole = zipped({"A_1_assignsubmission_file/é.txt": answers(), "in.zip": zipped({"b.txt": answers()})})
    for _ in range(300):
        damaged = io.BytesIO(whole).getbuffer()
        for _ in range(3):
            damaged[rng.randrange(len(whole))] = rng.randrange(256)
        assert problems(lay_out(tmp_path, {"d.zip": bytes(damaged)}))


def test_one_students_swollen_files_leave_the_rest_of_the_class_zip_readable(tmp_path):
    files = {f"007/{number}.bin": bytes(1 << 20) for number in range(125)}
    files |= {"good.txt": answers(), "008.zip": zipped({"inner.txt": answers("008")})}
    found = problems(lay_out(tmp_path / "in", {"all.zip": zipped(files)}))
    assert (found.pop("good.txt"), found.pop("inner.txt")) == (None, None)
    assert all("bomb" in problem for problem in found.values())
