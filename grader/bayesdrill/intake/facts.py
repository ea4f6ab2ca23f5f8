"""One pass over a student's history, which sorts its events by kind."""

from dataclasses import dataclass, field
from datetime import datetime

from bayesdrill.intake.events import Chosen, Excused, KeysReleased, Override, Reissued, TimeTold, Vouched, Waived
from bayesdrill.intake.hand_ins import InClass
from bayesdrill.intake.histories import Arrival, History, Mention, OwnFile
from bayesdrill.intake.terms import Terms
from bayesdrill.intake.timeline import Timeline


@dataclass(kw_only=True)
class Facts:
    """A history, sorted by kind."""

    timeline: Timeline
    files: list[OwnFile] = field(default_factory=list)
    paper: OwnFile | None = None  # a later transcript corrects the earlier one
    mentions: list[Mention] = field(default_factory=list)
    overrides: list[Override] = field(default_factory=list)
    choice: Chosen | None = None
    excuse: Excused | None = None
    edition: int = 1
    reissued: int = 0  # the serial of the last reissue
    keys_out: dict[int, datetime] = field(default_factory=dict)  # by edition


def facts_of(history: History, terms: Terms, due: datetime | None) -> Facts:
    newest_edition = max((event.edition for event in history if isinstance(event, Reissued)), default=1)
    facts = Facts(timeline=Timeline(terms, due, newest_edition))
    for event in history:
        match event:
            case Arrival() if event.files[0].file.page:
                facts.files += event.files
            case Arrival() if isinstance(event.received.hand_in.timing, InClass):
                facts.paper = event.files[0]
            case Arrival():
                facts.files += event.files
                facts.timeline.add(event, facts.edition)
            case TimeTold():
                facts.timeline.tell(event)
            case Vouched():
                facts.timeline.vouch()
            case Waived():
                facts.timeline.waive()
            case Chosen():
                facts.choice = event
            case Excused():
                facts.excuse = event
            case Override():
                facts.overrides.append(event)
            case Mention():
                facts.mentions.append(event)
            case KeysReleased():
                facts.keys_out.setdefault(event.edition, event.at)
            case Reissued():
                facts.edition, facts.reissued, facts.choice = event.edition, event.serial, None
    return facts
