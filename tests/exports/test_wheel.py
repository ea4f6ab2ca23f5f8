import base64
import csv
import hashlib
import io
import zipfile
from importlib import metadata

from bayesdrill.exports.wheel import own_wheel


def test_the_wheel_is_whole_recorded_and_reproducible():
    name, content = own_wheel()
    archive = zipfile.ZipFile(io.BytesIO(content))
    info = name.removesuffix("-py3-none-any.whl") + ".dist-info"
    assert {path.split("/")[0] for path in archive.namelist()} == {"bayesdrill", "exactbayes", info}
    assert {"bayesdrill/templates/gradescope/setup.sh", "bayesdrill/programs/metrics.py"} < set(archive.namelist())
    assert not [path for path in archive.namelist() if path.endswith(".pyc")]
    recorded = list(csv.reader(archive.read(f"{info}/RECORD").decode().splitlines()))
    assert [path for path, _, _ in recorded] == archive.namelist()
    for path, digest, size in recorded[:-1]:
        data = archive.read(path)
        assert base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=") == hashlib.sha256(data).digest()
        assert int(size) == len(data)
    described = metadata.PathDistribution(zipfile.Path(archive, f"{info}/"))
    assert described.requires == metadata.requires("bayesdrill")
    assert described.entry_points.groups == {"console_scripts", "pytest11"}
    assert {member.date_time for member in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
