"""The log only grows, so a decision is undone or reweighed by a later event. This gives what is then in force."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from bayesdrill.intake.events import Decided, Event, Override, Reweighed, Tick, TimeTold, Undone

Shares = Mapping[tuple[str, int], Fraction]  # by a rubric's id and line


def in_force(log: Sequence[Event]) -> list[Event]:
    """The log without what was undone, and with each mark by a rubric at what its lines are now worth."""
    undone, shares = undone_in(log), shares_in(log)
    events: list[Event] = []
    for event in log:
        if event.serial in undone or isinstance(event, Undone | Reweighed):
            continue
        events.append(_reweighed(event, shares) if shares and isinstance(event, Override) and event.ticks else event)
    return events


def undone_in(log: Sequence[Event]) -> set[int]:
    return {serial for event in log if isinstance(event, Undone) for serial in event.serials}


def set_aside_in(log: Sequence[Event]) -> set[int]:
    """The serials of the hand-ins and times that were set aside with a whole zip or folder."""
    return {serial for event in log if isinstance(event, Undone) and event.download for serial in event.serials}


def without_set_aside(log: Sequence[Event]) -> list[Event]:
    """The log as if those had never been given, so that giving them again brings them back."""
    set_aside = set_aside_in(log)
    return [event for event in log if event.serial not in set_aside]


def shares_in(log: Sequence[Event]) -> Shares:
    """Of the lines that are no longer worth what their rubric says."""
    undone = undone_in(log)
    changes = [event for event in log if isinstance(event, Reweighed) and event.serial not in undone]
    return {(change.rubric, change.line): change.share for change in changes}


def can_be_undone(event: Event) -> bool:
    """What a person decided can be, as can an extension that they gave in an LMS. What came or went out cannot."""
    if isinstance(event, TimeTold):
        return not event.by_platform or event.extension is not None
    return isinstance(event, Decided) and not isinstance(event, Undone)


def credit_for(ticks: Iterable[Tick]) -> Fraction:
    earned = sum((tick.share / 2 if tick.half else tick.share for tick in ticks), Fraction(0))
    return min(earned, Fraction(1))


def _reweighed(decision: Override, shares: Shares) -> Override:
    ticks = tuple(replace(tick, share=shares.get((decision.rubric, tick.line), tick.share)) for tick in decision.ticks)
    return decision if ticks == decision.ticks else replace(decision, ticks=ticks, credit=credit_for(ticks))
