"""A student's history as the desk lists it: what came, what went out, and what was decided or undone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import assert_never

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.listing import listed
from bayesdrill.basics.numbers import write_number
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.intake.amendments import can_be_undone, undone_in
from bayesdrill.intake.attempts import paths_of
from bayesdrill.intake.events import (
    Assigned,
    Chosen,
    Excused,
    KeysReleased,
    Override,
    Reissued,
    TimeTold,
    Vouched,
    Waived,
)
from bayesdrill.intake.hand_ins import Late, SentAt
from bayesdrill.intake.histories import Arrival, Mention, OwnFile
from bayesdrill.intake.terms import Zones
from bayesdrill.platforms import server

Happening = TimeTold | KeysReleased | Reissued | Chosen | Vouched | Waived | Excused | Override | Assigned

_MOST_LABELS = 6
_RECEIVED = Phrase("Received", "Recebido")
_SENT = Phrase("sent {when}", "enviado em {when}")
_LATE = Phrase("late by the LMS", "com atraso segundo o AVA")
_READ_AS = Phrase("read as {text}", "lido como {text}")
_WITHDRAWN = Phrase("back to the grader's mark", "de volta à nota do corretor")
_REISSUED = Phrase("Reissued with new numbers", "Lista reemitida com novos números")
_CHOSEN = Phrase("Chosen: {paths}", "Escolhido: {paths}")
_ASSIGNED = Phrase("Assigned: {paths}", "Atribuído: {paths}")
_SET_ASIDE = Phrase("Set aside: {paths}", "Descartado: {paths}")
_VOUCHED = Phrase("Work with no time is taken as on time", "O trabalho sem horário vale como no prazo")
_WAIVED = Phrase("Not waiting for the work that is missing", "Sem aguardar o trabalho que falta")
_EXCUSED = Phrase("Excused", "Dispensa")
_NOTHING_SENT = Phrase("nothing sent", "nada enviado")
_DRAFT_SAVED = Phrase("a draft saved {when}", "rascunho salvo em {when}")
_DUE = Phrase("due {when}", "prazo em {when}")
_THE_LMS_SAYS = Phrase("The LMS says: {facts}", "Segundo o AVA: {facts}")
_THE_SERVER_SAYS = Phrase("The server says: {facts}", "Segundo o servidor: {facts}")
_YOU_SAY = Phrase("You say: {facts}", "Segundo você: {facts}")
_KEYS_WENT = Phrase("Keys went into {place}", "Gabarito liberado {place}")
# The log names these places in English, and all others by a file's name.
_PLACES_IN_PORTUGUESE = {
    "the server": "no servidor",
    "the LMS": "no AVA",
    "the published site": "no site publicado",
    "the zips of feedback": "nos zips da correção",
    "feedback of format 1": "na correção da versão 0.1.0",
}


@dataclass(frozen=True, kw_only=True)
class Entry:
    at: datetime
    serials: tuple[int, ...]
    text: str
    reason: str = ""
    files: Sequence[OwnFile] = ()  # of a hand-in
    can_be_undone: bool = False
    was_undone: bool = False


def history_of(classwork: Classwork, student: str, lang: Lang) -> list[Entry]:
    zones, files = classwork.assignment.zones, classwork.standing(student).files
    history = [event for event in classwork.routing.histories[student] if not isinstance(event, Mention)]
    entries = [_arrival(event, zones, lang) for event in history if isinstance(event, Arrival)]

    undone = undone_in(classwork.log)
    names = {name for file in files for name in (file.key, file.sha256)}
    happenings: list[Happening] = [event for event in history if not isinstance(event, Arrival)]
    for event in classwork.log:
        if isinstance(event, Assigned) and event.file in names:
            happenings.append(event)
        elif event.serial in undone and isinstance(event, Chosen | Vouched | Waived | Excused | Override):
            if event.student == student:
                happenings.append(event)
        elif event.serial in undone and isinstance(event, TimeTold) and event.who.student_id == student:
            happenings.append(event)

    acts: dict[object, list[Happening]] = {}  # a mark for a whole sheet is an override on each of its parts
    for event in happenings:
        act = (event.at, event.reason, event.serial in undone) if isinstance(event, Override) else event.serial
        acts.setdefault(act, []).append(event)
    for events in acts.values():
        first = events[0]
        is_for_everyone = isinstance(first, Vouched) and not first.student
        entries.append(
            Entry(
                at=first.at,
                serials=tuple(event.serial for event in events),
                text=_happened(events, files, zones, lang),
                reason=getattr(first, "reason", ""),
                can_be_undone=can_be_undone(first) and first.serial not in undone and not is_for_everyone,
                was_undone=first.serial in undone,
            )
        )
    return sorted(entries, key=lambda entry: entry.serials)


def _arrival(arrival: Arrival, zones: Zones, lang: Lang) -> Entry:
    text, timing = _RECEIVED(lang), arrival.received.hand_in.timing
    if isinstance(timing, SentAt):
        text += f", {_SENT(lang, when=zones.written(timing.time))}"
    elif isinstance(timing, Late):
        text += f", {_LATE(lang)}"
    return Entry(at=arrival.received.at, serials=(arrival.received.serial,), text=text, files=arrival.files)


def _overrides(events: Sequence[Happening], lang: Lang) -> str:
    labels: dict[str, list[str]] = {}
    for decision in (event for event in events if isinstance(event, Override)):
        if decision.credit is not None:
            what = f"{write_number(100 * decision.credit, lang)}%"
        elif decision.read_as is not None:
            what = _READ_AS(lang, text=decision.read_as or "—")
        else:
            what = _WITHDRAWN(lang)
        labels.setdefault(what, []).append(decision.label)
    return "; ".join(f"{listed(each, _MOST_LABELS, lang)}: {what}" for what, each in labels.items())


def _happened(events: Sequence[Happening], files: Sequence[OwnFile], zones: Zones, lang: Lang) -> str:
    event = events[0]
    match event:
        case TimeTold():
            return _told(event, zones, lang)
        case KeysReleased():
            place = _PLACES_IN_PORTUGUESE.get(event.into, f"em {event.into}") if lang == "pt" else event.into
            return _KEYS_WENT(lang, place=place)
        case Reissued():
            return _REISSUED(lang)
        case Chosen():
            return _CHOSEN(lang, paths=paths_of((file for file in files if file.sha256 in event.files), lang))
        case Assigned():
            paths = paths_of((file for file in files if event.file in (file.key, file.sha256)), lang)
            return (_ASSIGNED if event.student else _SET_ASIDE)(lang, paths=paths)
        case Vouched():
            return _VOUCHED(lang)
        case Waived():
            return _WAIVED(lang)
        case Excused():
            return _EXCUSED(lang)
        case Override():
            return _overrides(events, lang)
    assert_never(event)


def _told(event: TimeTold, zones: Zones, lang: Lang) -> str:
    facts = [_NOTHING_SENT(lang)]
    if event.time:
        when = zones.written(zones.instant(event.time, by_platform=event.by_platform))
        facts = [(_DRAFT_SAVED if event.draft else _SENT)(lang, when=when)]
    if event.extension:
        facts.append(_DUE(lang, when=zones.written(zones.instant(event.extension, by_platform=True))))
    if event.by_platform and event.who.platform == server.NAME:
        source = _THE_SERVER_SAYS
    else:
        source = _THE_LMS_SAYS if event.by_platform else _YOU_SAY
    return source(lang, facts=", ".join(facts))
