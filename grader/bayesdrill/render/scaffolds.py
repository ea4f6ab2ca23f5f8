"""Starter files for instructors and authors, from templates/scaffolds."""

from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.folders import TEMPLATES
from bayesdrill.basics.language import LANGUAGES, Lang

_SCAFFOLDS = TEMPLATES / "scaffolds"


def scaffold_files(name: str, lang: Lang) -> dict[Path, str]:
    """A scaffold's files in one language, by their place in it. `hw1.pt.toml` stands for `hw1.toml` in Portuguese."""
    files = {}
    folder = _SCAFFOLDS / name
    other_languages = set(LANGUAGES) - {lang}
    for source in sorted(folder.rglob("*")):
        if not source.is_file() or "__pycache__" in source.parts:
            continue
        stem, *endings = source.name.split(".")
        if other_languages & {stem, *endings}:
            continue
        plain_name = ".".join([stem, *(ending for ending in endings if ending != lang)])
        files[source.with_name(plain_name).relative_to(folder)] = source.read_text(encoding="utf-8")
    return files


def write_new(files: dict[Path, str]) -> None:
    """Write all the files, or none if any of them exists."""
    for path in files:
        if path.exists():
            raise UserError("this file exists already, and nothing was written. Choose another name.", path)
    for path, text in files.items():
        write_whole(path, text)


def write_scaffold(name: str, folder: Path, lang: Lang) -> None:
    write_new({folder / place: text for place, text in scaffold_files(name, lang).items()})


def write_exercise(kind: str, name: Path, lang: Lang) -> Path:
    """A new exercise of one's own: a folder, or for the kinds that need no Python a TOML file. Returns its path."""
    files = scaffold_files(kind, lang)
    text = files.get(Path("exercise.toml"))
    if text is None:
        write_scaffold(kind, name, lang)
        return name
    path = name if name.suffix == ".toml" else name.with_name(f"{name.name}.toml")
    write_new({path: text})
    return path
