"""Files that only a person can read. Rules 3 and 4 hold for the points that they bring, as for typed answers."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from bayesdrill.intake.attempts import hashes_of
from bayesdrill.intake.histories import OwnFile
from bayesdrill.intake.timeline import Sending


class Attachments:
    def __init__(
        self, files: Iterable[OwnFile], sendings: Sequence[Sending], keys_out: datetime | None, chosen: Collection[str]
    ) -> None:
        """`chosen` are the hashes of the files that a person has made part of the attempt."""
        self._days_late: dict[str, int] = {}
        self.objections: dict[str, str] = {}  # by hash: why a file may bring no points until a person chooses it
        for file in files:
            if file.contents.kind != "unread" or file.sha256 in chosen:
                continue
            carriers = [sending for sending in sendings if file.sha256 in hashes_of(sending.attempt.others)]
            before_the_keys = [sending for sending in carriers if not keys_out or sending.latest <= keys_out]
            days = [sending.days_late for sending in before_the_keys if sending.days_late is not None]
            if days:
                self._days_late[file.sha256] = min(days)
            elif before_the_keys:
                self.objections[file.sha256] = "has no time"
            elif carriers:
                self.objections[file.sha256] = "may have been sent after the keys went out"

    def too_late_for(self, days_late: int) -> tuple[str, ...]:
        """The hashes of those that an attempt which is only so late may not draw on."""
        later = [digest for digest, days in self._days_late.items() if days > days_late]
        return (*later, *self.objections)

    def later_than(self, days_late: int, *, without: Collection[str]) -> list[int]:
        """How late an attempt becomes with each of the attachments that followed it."""
        followed = (days for digest, days in self._days_late.items() if digest not in without)
        return sorted({days for days in followed if days > days_late})

    def when(self, digest: str) -> str:
        days = self._days_late.get(digest)
        return self.objections.get(digest) or (f"came {days} day(s) late" if days else "came later")
