"""What a whole zip or folder has brought into the log, so that it can be set aside in one step."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from bayesdrill.intake.amendments import without_set_aside
from bayesdrill.intake.events import Event, Received, TimeTold, Vouched


def hand_ins_from(log: Sequence[Event], name: str) -> list[Received]:
    """Those that came in the zip or folder of this name. A folder grows, but a second zip of one name is another."""
    given = PurePosixPath(name.replace("\\", "/")).name
    found = []
    for event in without_set_aside(log):
        if isinstance(event, Received) and all(file.path.startswith(f"{given}/") for file in event.hand_in.files):
            found.append(event)
    if given.lower().endswith(".zip"):
        return [event for event in found if event.delivery == found[-1].delivery]
    return found


def times_given_with(log: Sequence[Event], hand_ins: Sequence[Received]) -> list[TimeTold | Vouched]:
    """All that the same commands told, even of students who sent nothing. One command's events share their `at`."""
    log, serials = without_set_aside(log), {event.serial for event in hand_ins}
    downloads = {event.download for event in hand_ins} - {""}
    rows = [event for event in log if isinstance(event, TimeTold)]
    commands = {event.at for event in hand_ins} | {row.at for row in rows if row.download in downloads}
    for event in log:
        if isinstance(event, Received) and event.serial not in serials and event.download in downloads:
            return [row for row in rows if row.about and serials.issuperset(row.about)]  # the rest is that other work's
    return [event for event in log if isinstance(event, TimeTold | Vouched) and event.at in commands]
