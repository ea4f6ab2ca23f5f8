"""The class server as a platform: what a student posted there, as a hand-in."""

from collections.abc import Callable, Mapping
from datetime import datetime

from msgspec import Struct

from bayesdrill.intake.hand_ins import HandIn, ReceivedFile, Sender, SentAt, Timing
from bayesdrill.intake.tree import Keep, in_memory, receive

NAME = "server"  # stored with each hand-in, so it never changes


class Upload(Struct, frozen=True, kw_only=True):
    name: str
    sha256: str
    size: int


class Posted(Struct, frozen=True, kw_only=True, tag=True):
    """What a student sent with one press of the button."""

    code: str  # stands on their receipt
    student: str
    number: int  # among their hand-ins, from 1
    at: datetime
    sheet: str  # the code of the sheet on which the answers were typed
    answers: dict[str, str] = {}  # those that are not blank, by label
    uploads: tuple[Upload, ...] = ()


def sender_of(student: str) -> Sender:
    return Sender(platform=NAME, student_id=student)


def has_a_receipt(hand_in: HandIn) -> bool:
    """Whether its student posted it. A draft that they left behind has no time of sending."""
    return bool(hand_in.sender and hand_in.sender.platform == NAME and isinstance(hand_in.timing, SentAt))


def answer_file(sheet: str, student: str, answers: Mapping[str, str]) -> str:
    """Typed answers are marked as the answer file that says the same."""
    lines = [f"run: {sheet}", f"student: {student}", ""]
    lines += [f"{label}: " + text.replace("\n", "\n  ") for label, text in answers.items()]
    return "\n".join(lines) + "\n"


def hand_in_of(posted: Posted, timing: Timing, content_of: Callable[[str], bytes], keep: Keep) -> HandIn:
    """`content_of` gives an upload's bytes by their hash."""
    contents = [(upload.name, content_of(upload.sha256)) for upload in posted.uploads]
    if posted.answers:
        # With a new name each time, what stands in the boxes is never taken for an old file beside a new one.
        name = f"typed answers ({posted.number}).txt"
        contents.insert(0, (name, answer_file(posted.sheet, posted.student, posted.answers).encode()))
    folder = f"{NAME}/{posted.student}/{posted.code}"
    files: list[ReceivedFile] = []
    for name, content in contents:
        files += receive(in_memory(name, content), folder, keep)
    return HandIn(sender=sender_of(posted.student), files=tuple(files), timing=timing, place=folder)
