"""Reading and checking an assignment's TOML file."""

import re
import unicodedata
from datetime import date, datetime, time
from pathlib import Path
from random import Random
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from msgspec import Meta

from bayesdrill.authoring.bank import find
from bayesdrill.authoring.variant import Recipe
from bayesdrill.basics.errors import UserError, suggest
from bayesdrill.basics.settings import Place, TomlFile
from bayesdrill.course.assignment import MOST_EXERCISES, Assignment, Choice, Settings, Slot, letter, names_part
from bayesdrill.figures.pictures import pictures_in

DEFAULT_POINTS = 10.0
_CHOICE_SETTINGS = ("id", "path", "options", "givens", "as_written")
_SLOT_SETTINGS = ("points", "drop", "full_credit", "bonus", "one_of")
_ISO_DAY = r"\d{4}-\d\d-\d\d"


class _Table(msgspec.Struct):
    """One [[exercise]] table. Its other keys are options of the exercise."""

    id: str = ""
    path: str = ""
    options: dict[str, Any] = {}
    givens: dict[str, Any] = {}
    as_written: bool = False
    points: Annotated[float, Meta(ge=0, le=10**6)] = DEFAULT_POINTS
    drop: tuple[str, ...] = ()
    full_credit: tuple[str, ...] = ()
    bonus: tuple[str, ...] | bool = ()
    one_of: list[str | dict[str, Any]] = []


class _File(Settings, frozen=True, kw_only=True):
    exercise: Annotated[list[_Table], Meta(min_length=1, max_length=MOST_EXERCISES)]


def read_assignment(path: Path, *, issued: bool = False) -> Assignment:
    """Unless its sheets are already `issued`, pinned givens and pictures are tried."""
    file = TomlFile(path)
    settings = msgspec.structs.asdict(_read_file(file))
    slots = []
    for index, table in enumerate(settings.pop("exercise")):
        slots.append(_slot(file, table, file.data["exercise"][index], ("exercise", index)))
    assignment = Assignment(**settings, slots=tuple(slots))
    if all(slot.bonus is True for slot in slots):
        raise file.error("every exercise is a bonus, so there would be no maximum", "exercise", 0, "bonus")
    if not issued:
        _try_pins(file, assignment)
        _try_pictures(file, assignment)
    return assignment


def read_settings(path: Path) -> Settings:
    """What stands above the exercises, whatever has become of those."""
    return _read_file(TomlFile(path))


def _read_file(file: TomlFile) -> _File:
    data = dict(file.data)
    for name in ("language", "quad_scoring", "program_scoring", "feedback", "attempts"):
        if isinstance(data.get(name), str):
            data[name] = re.sub(r"^(en|pt)[-_]\w\w$", r"\1", data[name].strip().lower())
    if isinstance(data.get("title"), str):  # it enters the seeds, so titles that look alike must be alike
        data["title"] = " ".join(unicodedata.normalize("NFC", data["title"]).split())
    for name in ("time_zone", "lms_time_zone"):
        if isinstance(data.get(name), str):
            _zone(file, name)
    if "opens" in data:
        data["opens"] = _moment(file, data["opens"], "opens", time_of_a_date=time(0, 0))
    if "deadline" in data:
        data["deadline"] = _moment(file, data["deadline"], "deadline")
    if isinstance(data.get("extensions"), dict):
        data["extensions"] = {who: _moment(file, when, "extensions", who) for who, when in data["extensions"].items()}

    converted = file.convert(_File, data)
    for name in ("extensions", "late_penalty", "late_days"):
        if data.get(name, {}) != {} and "deadline" not in data:
            raise file.error(f"{name} needs a deadline", name)
    if converted.opens and converted.deadline and converted.opens > converted.deadline:
        raise file.error("this opens after its deadline", "opens")
    return converted


def _zone(file: TomlFile, setting: str) -> ZoneInfo:
    name = file.data[setting]
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise file.error(f"unknown time zone {name!r}.{suggest(name, available_timezones())}", setting) from None


def _try_pins(file: TomlFile, assignment: Assignment) -> None:
    for index, slot in enumerate(assignment.slots):
        for choice in (choice for choice in slot.choices if choice.givens):
            entry = find(choice.path or choice.id, file.path.parent)
            recipe = Recipe(
                entry, choice.options, choice.givens, assignment.rules.tolerance, as_written=choice.as_written
            )
            try:
                recipe.draw(Random(0), assignment.language).statement()
            except UserError as error:
                message = f"{entry.id} cannot be set with these givens: {error.message}"
                if not choice.as_written:
                    message += ". If they are only unfair, as_written = true sets them all the same."
                raise file.error(message, "exercise", index, "givens") from None


def _try_pictures(file: TomlFile, assignment: Assignment) -> None:
    for picture in pictures_in(assignment.introduction):
        raise file.error(f"the introduction cannot show a picture: put {picture.name} in an exercise", "introduction")
    for slot in assignment.slots:
        for choice in slot.choices:
            if choice.path:
                find(choice.path, file.path.parent).require_pictures()


def _moment(file: TomlFile, written: object, *place: str, time_of_a_date: time = time(23, 59)) -> datetime:
    """A date and time in the course's zone."""
    if isinstance(written, str) and re.fullmatch(rf"{_ISO_DAY}([ T]\d\d:\d\d.*)?", written.strip()):
        try:
            written = (date if re.fullmatch(_ISO_DAY, written.strip()) else datetime).fromisoformat(written.strip())
        except ValueError as error:
            raise file.error(f"{written!r} is no date: {error}", *place) from None
    if not isinstance(written, date):
        raise file.error(f"write {written!r} as year-month-day, as in 2027-03-31 23:59:00", *place)
    moment = written if isinstance(written, datetime) else datetime.combine(written, time_of_a_date)
    if moment.tzinfo and "time_zone" not in file.data:
        return moment
    if not isinstance(file.data.get("time_zone"), str):
        what = "opens" if place == ("opens",) else "a deadline"
        raise file.error(f'{what} needs the course\'s zone, as in time_zone = "America/Sao_Paulo"', *place)
    return moment.replace(tzinfo=moment.tzinfo or _zone(file, "time_zone"))


def _slot(file: TomlFile, table: _Table, raw: dict[str, Any], place: Place) -> Slot:
    if table.one_of:
        for name in raw.keys() - set(_SLOT_SETTINGS):
            hint = suggest(name, _SLOT_SETTINGS)
            raise file.error(f"beside one_of, {name!r} goes inside the choice that it is for.{hint}", *place, name)
        written = [{"id": choice} if isinstance(choice, str) else choice for choice in table.one_of]
    else:
        written = [{name: value for name, value in raw.items() if name not in _SLOT_SETTINGS}]
    choices = tuple(_choice(file, choice, place) for choice in written)
    if len({choice.id for choice in choices}) < len({(choice.id, choice.path) for choice in choices}):
        raise file.error("two different exercises here have the same name: rename one", *place, "one_of")
    slot = Slot(
        choices=choices, points=table.points, drop=table.drop, full_credit=table.full_credit, bonus=table.bonus or ()
    )
    for setting in ("drop", "full_credit", "bonus"):
        _check_named_parts(file, slot, setting, place)
    return slot


def _check_named_parts(file: TomlFile, slot: Slot, setting: str, place: Place) -> None:
    if isinstance(getattr(slot, setting), bool) or not getattr(slot, setting):
        return
    named = set(getattr(slot, setting))
    parts_of_each = [find(choice.path or choice.id, file.path.parent).exercise.parts.keys() for choice in slot.choices]
    parts = [name for own in parts_of_each for name in own]
    letters = [letter(index) for index in range(len(parts))]
    for name in named - {*parts, *letters}:
        raise file.error(f"this exercise has no part {name!r}.{suggest(name, letters)}", *place, setting)
    is_one_exercise = len({choice.id for choice in slot.choices}) == 1
    if named.intersection(letters) and not is_one_exercise:
        message = f"a letter is another part for each student: beside one_of, {setting} by name.{suggest('', parts)}"
        raise file.error(message, *place, setting)
    for own in parts_of_each:
        if not all(names_part(tuple(named), index, name) for index, name in enumerate(own)):
            continue
        if setting == "bonus":
            raise file.error("this names every part: for a whole exercise, write bonus = true", *place, setting)
        if setting == "drop" and not is_one_exercise:
            raise file.error("this would leave some students nothing to earn: set points = 0 instead", *place, setting)


def _choice(file: TomlFile, raw: dict[str, Any], place: Place) -> Choice:
    table = file.convert(_Table, raw)
    loose = {name: value for name, value in raw.items() if name not in _CHOICE_SETTINGS}
    if bool(table.id) == bool(table.path):
        slip = next((f" {name!r} is not a setting.{suggest(name, _CHOICE_SETTINGS)}" for name in loose), "")
        raise file.error(f"an exercise needs one of id, path and one_of.{slip}", *place)
    reference = table.id or ("" if Path(table.path).is_absolute() else "./") + table.path
    try:
        entry = find(reference, file.path.parent)
    except UserError as error:
        raise file.error(error.message, *place, "id" if table.id else "path") from None
    known = entry.exercise.options()
    for name in loose.keys() - known.keys():
        hint = suggest(name, [*known, *_CHOICE_SETTINGS, *_SLOT_SETTINGS])
        if name in Settings.__struct_fields__:
            hint = " It is a setting of the whole assignment: move it above the first [[exercise]]."
        raise file.error(f"{entry.id} has no setting or option {name!r}.{hint}", *place, name)
    if table.as_written and not table.givens:
        message = (
            "as_written is for pinned givens, and there are none here. For a quad, it goes in the quad's own file."
        )
        raise file.error(message, *place, "as_written")
    choice = Choice(
        id=entry.id,
        path="" if entry.built_in else reference,
        options=table.options | loose,
        givens=table.givens,
        as_written=table.as_written,
    )
    try:
        Recipe(entry, choice.options, choice.givens)
    except UserError as error:
        named = re.search(r"'(\w+)'", error.message)
        raise file.error(error.message, *place, named[1] if named else "id") from None
    return choice
