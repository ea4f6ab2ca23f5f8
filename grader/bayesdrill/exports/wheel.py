"""Our own wheel, rebuilt from the installed package. We are on no package index, so our name there is a stranger's."""

from base64 import urlsafe_b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from bayesdrill.basics.archives import files_in, zipped

# An editable installation keeps each of these in a folder of its own.
_PACKAGES = ("bayesdrill", "exactbayes", "bayesdrill.exercises", "bayesdrill.templates", "bayesdrill.programs")


def own_wheel() -> tuple[str, bytes]:
    """Its file name and content. The same code gives the same bytes."""
    installed = metadata.distribution("bayesdrill")
    stem = f"bayesdrill-{installed.version}"
    info = f"{stem}.dist-info"
    fields = [f"{name}: {installed.metadata[name]}" for name in ("Name", "Version", "Summary", "Requires-Python")]
    fields += [f"Provides-Extra: {extra}" for extra in installed.metadata.get_all("Provides-Extra", [])]
    fields += [f"Requires-Dist: {requirement}" for requirement in installed.requires or ()]
    described = {
        "METADATA": "\n".join(["Metadata-Version: 2.1", *fields, ""]),
        "WHEEL": "Wheel-Version: 1.0\nGenerator: bayesdrill\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
    }
    files = dict(sorted(_package_files())) | {f"{info}/{name}": text.encode() for name, text in described.items()}
    record = [f'"{name}",sha256={_digest(content)},{len(content)}\n' for name, content in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files.items())


def _package_files() -> Iterator[tuple[str, bytes]]:
    for package in _PACKAGES:
        spec = find_spec(package)
        assert spec and spec.submodule_search_locations
        for folder in spec.submodule_search_locations:
            yield from files_in(Path(folder), package.replace(".", "/")).items()


def _digest(content: bytes) -> str:
    return urlsafe_b64encode(sha256(content).digest()).rstrip(b"=").decode()
