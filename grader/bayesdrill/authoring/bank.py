"""Finding exercises: the built-in ones by id, and an instructor's own by path."""

import re
import sys
import traceback
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType

from jinja2 import TemplateSyntaxError

from bayesdrill.authoring.exercise import Exercise
from bayesdrill.authoring.forms.toml_files import exercise_from_toml
from bayesdrill.authoring.steps import Misfit
from bayesdrill.authoring.texts.sections import MistakeOutline, Outline, PartOutline, read_outline
from bayesdrill.authoring.topics import id_of, topics
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.files import read_text
from bayesdrill.basics.folders import BANK
from bayesdrill.basics.language import LANGUAGES, Lang
from bayesdrill.basics.settings import TomlFile
from bayesdrill.figures.pictures import Picture, pictures_in

OWN_TOPIC = "own"
_JINJA_COMMENT = re.compile(r"\{#.*?#\}", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    """An exercise where it lives: a folder with exercise.py and templates, or one TOML file."""

    id: str
    topic: str
    path: Path

    @property
    def built_in(self) -> bool:
        return self.topic != OWN_TOPIC

    @cached_property
    def folder(self) -> Path:
        """Where the names of its pictures start."""
        return self.path.parent if self.path.is_file() else self.path

    def pictures(self) -> list[Picture]:
        """Those that its texts name outright. A template may also work a name out."""
        if self.path.is_file():
            texts = list(_texts_in(TomlFile(self.path).data))
        else:
            texts = [_JINJA_COMMENT.sub("", read_text(self.template(lang))) for lang in self.languages]
        return [picture for text in texts for picture in pictures_in(text) if "{" not in picture.name]

    def require_pictures(self) -> None:
        """Stop at the first picture that could not be shown."""
        with self.blaming_author():
            for picture in self.pictures():
                picture.figure(self.folder)

    @cached_property
    def exercise(self) -> type[Exercise]:
        """Its class: the last that exercise.py defines, or one made from the TOML file."""
        if self.path.is_file():
            return exercise_from_toml(self.path)
        with self.blaming_author():
            module = self._import()
        defined: list[type[Exercise]] = [member for member in vars(module).values() if _is_exercise_of(module, member)]
        if not defined or not defined[-1].parts:
            raise UserError("this file needs a subclass of Exercise with at least one @part", self.path / "exercise.py")
        return defined[-1]

    @cached_property
    def languages(self) -> tuple[Lang, ...]:
        if self.exercise.template:
            return LANGUAGES
        written = tuple(lang for lang in LANGUAGES if self._own_template(lang).is_file())
        if not written:
            raise UserError("an exercise needs en.md.j2 or pt.md.j2 beside exercise.py", self.path)
        return written

    def template(self, lang: Lang) -> Path:
        """The template in this language, or else in the one that was written."""
        return self.exercise.template or self._own_template(lang if lang in self.languages else self.languages[0])

    def title(self, lang: Lang) -> str:
        """A built-in exercise's title, without the cost of importing it."""
        template = self._own_template(lang)
        return read_outline(read_text(template), template).title

    def outline(self, lang: Lang) -> Outline:
        """The sections of its template, checked against its parts and mistakes."""
        return _checked_outline(self, lang)

    @contextmanager
    def blaming_author(self) -> Iterator[None]:
        """Report what goes wrong in an exercise's code or template at the author's own line."""
        try:
            yield
        except UserError as error:
            raise UserError(error.message, error.file or self.path, error.line) from error
        except SyntaxError as error:
            raise UserError(error.msg, error.filename, error.lineno) from error
        except TemplateSyntaxError as error:
            raise UserError(str(error.message), error.filename, error.lineno) from error
        except Misfit as error:
            raise UserError(str(error), error.code.co_filename, error.code.co_firstlineno) from error
        except Exception as error:
            file, line = self._innermost_own_line(error)
            raise UserError(f"{type(error).__name__}: {error}", file, line) from error

    def _innermost_own_line(self, error: Exception) -> tuple[Path, int | None]:
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if Path(frame.filename).is_relative_to(self.path):
                return Path(frame.filename), frame.lineno
        return self.path, None

    def _own_template(self, lang: Lang) -> Path:
        return self.path / f"{lang}.md.j2"

    def _import(self) -> ModuleType:
        if self.built_in:
            return import_module(".".join(("bayesdrill.exercises", *self.path.relative_to(BANK).parts, "exercise")))
        # The folder is a package of its own, so that two authors' helper modules never meet.
        source = self.path / "exercise.py"
        module = ModuleType(f"bayesdrill_own_{sha256(bytes(self.path)).hexdigest()[:16]}")
        module.__path__ = [str(self.path)]
        module.__package__ = module.__name__
        module.__file__ = str(source)
        sys.modules[module.__name__] = module
        exec(compile(read_text(source), source, "exec"), vars(module))
        return module


@cache
def built_in() -> dict[str, Entry]:
    """The bank by id, in the order of a course. No exercise is imported until it is used."""
    entries = {}
    for topic, (_, folders) in topics().items():
        for folder in folders:
            entries[id_of(folder)] = Entry(id=id_of(folder), topic=topic, path=folder)
    return entries


def find(reference: str, folder: Path = Path()) -> Entry:
    """The exercise that an id names, or a path from `folder`."""
    if entry := built_in().get(reference.strip().lower()):
        return entry
    path = (folder / reference.replace("\\", "/")).resolve()
    if path.name == "exercise.py":
        path = path.parent
    if (path / "exercise.py").is_file() or (path.suffix.lower() == ".toml" and path.is_file()):
        return _entry_at(path)
    if path.exists() or "/" in reference or "." in reference:
        raise UserError(f"no exercise at {path}: expected a folder with exercise.py, or a .toml file")
    raise UserError(f"unknown exercise {reference!r}.{suggest(reference, built_in()) or ' See `bayesdrill list`.'}")


def _texts_in(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, list | dict):
        for member in data.values() if isinstance(data, dict) else data:
            yield from _texts_in(member)


def _is_exercise_of(module: ModuleType, member: object) -> bool:
    """Whether it is an exercise that the module defines, and not one that it imports."""
    return isinstance(member, type) and issubclass(member, Exercise) and member.__module__ == module.__name__


@cache
def _entry_at(path: Path) -> Entry:
    for entry in built_in().values():
        if entry.path == path:
            return entry
    return Entry(id=path.stem if path.is_file() else path.name, topic=OWN_TOPIC, path=path)


@cache
def _checked_outline(entry: Entry, lang: Lang) -> Outline:
    template = entry.template(lang)
    outline = read_outline(read_text(template), template)
    _require_same_names("part", entry.exercise.parts, outline.parts, template)
    _require_same_names("mistake", entry.exercise.mistakes, outline.mistakes, template)
    return outline


def _require_same_names(
    noun: str, declared: Collection[str], written: Mapping[str, PartOutline | MistakeOutline], template: Path
) -> None:
    """Each part or mistake of exercise.py needs its section in the template, and the other way round."""
    for name, section in written.items():
        if name not in declared:
            raise UserError(f"exercise.py has no {noun} {name!r}.{suggest(name, declared)}", template, section.line)
    for name in declared:
        if name not in written:
            heading = f"## part {name}" if noun == "part" else f"### mistake {name}: A short title"
            raise UserError(f"the {noun} {name} needs a section here, headed '{heading}'", template)
