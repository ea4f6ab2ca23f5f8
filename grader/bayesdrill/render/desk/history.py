"""A student's history as the desk lists it: what came, what went out, and what was decided or undone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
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

Happening = TimeTold | KeysReleased | Reissued | Chosen | Vouched | Waived | Excused | Override | Assigned

_MOST_LABELS = 6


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
            happenings += [event] if event.student == student else []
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
    say, timing = partial(_say, lang), arrival.received.hand_in.timing
    text = say("Received", "Recebido")
    if isinstance(timing, SentAt):
        text += f", {say('sent', 'enviado em')} {zones.written(timing.time)}"
    elif isinstance(timing, Late):
        text += say(", late by the LMS", ", com atraso segundo o AVA")
    return Entry(at=arrival.received.at, serials=(arrival.received.serial,), text=text, files=arrival.files)


def _overrides(events: Sequence[Happening], lang: Lang) -> str:
    say = partial(_say, lang)
    labels: dict[str, list[str]] = {}
    for decision in (event for event in events if isinstance(event, Override)):
        if decision.credit is not None:
            what = f"{write_number(100 * decision.credit, lang)}%"
        elif decision.read_as is not None:
            what = f"{say('read as', 'lido como')} {decision.read_as}"
        else:
            what = say("back to the grader's mark", "de volta à nota do corretor")
        labels.setdefault(what, []).append(decision.label)
    return "; ".join(f"{listed(each, _MOST_LABELS)}: {what}" for what, each in labels.items())


def _happened(events: Sequence[Happening], files: Sequence[OwnFile], zones: Zones, lang: Lang) -> str:
    say, event = partial(_say, lang), events[0]
    match event:
        case TimeTold():
            return _told(event, zones, lang)
        case KeysReleased():
            return f"{say('Keys went into', 'Gabarito liberado em')} {event.into}"
        case Reissued():
            return say("Reissued with new numbers", "Lista reemitida com novos números")
        case Chosen():
            return f"{say('Chosen', 'Escolhido')}: {paths_of(file for file in files if file.sha256 in event.files)}"
        case Assigned():
            paths = paths_of(file for file in files if event.file in (file.key, file.sha256))
            return f"{say('Assigned', 'Atribuído') if event.student else say('Set aside', 'Descartado')}: {paths}"
        case Vouched():
            return say("Work with no time is taken as on time", "O trabalho sem horário vale como no prazo")
        case Waived():
            return say("Not waiting for work that the LMS lists", "Sem aguardar o trabalho que o AVA lista")
        case Excused():
            return say("Excused", "Dispensa")
        case Override():
            return _overrides(events, lang)
    assert_never(event)


def _told(event: TimeTold, zones: Zones, lang: Lang) -> str:
    say = partial(_say, lang)
    facts = [say("nothing sent", "nada enviado")]
    if event.time:
        when = zones.written(zones.instant(event.time, by_platform=event.by_platform))
        facts = [f"{say('a draft saved', 'rascunho salvo em') if event.draft else say('sent', 'enviado em')} {when}"]
    if event.extension:
        facts.append(f"{say('due', 'prazo em')} {zones.written(zones.instant(event.extension, by_platform=True))}")
    source = say("The LMS says", "Segundo o AVA") if event.by_platform else say("You say", "Segundo você")
    return f"{source}: {', '.join(facts)}"


def _say(lang: Lang, english: str, portuguese: str) -> str:
    return Phrase(english, portuguese)(lang)
