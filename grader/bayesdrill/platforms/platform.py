"""What a learning management system (LMS) has to tell: who sent what in its downloads, and its own class list."""

from collections.abc import Sequence
from datetime import datetime
from zipfile import ZipInfo

from msgspec import Struct

from bayesdrill.basics.spreadsheets import Table
from bayesdrill.intake.hand_ins import Form, Sender, Timing, Unknown
from bayesdrill.intake.tree import Node
from bayesdrill.platforms.class_lists import GradeList


class Postmark(Struct, frozen=True, kw_only=True):
    """What a download says of one of its files or folders."""

    sender: Sender
    timing: Timing = Unknown()
    name: str = ""  # of a file, without what the platform put before it
    form: Form = "file"  # of the web pages in it

    def place_in(self, folder: str) -> str:
        """Equal for the entries of a download that make one hand-in."""
        return f"{folder}/{self.sender.platform}/{self.sender.identity}/{self.sender.name}/{self.timing!r}"


class Platform:
    """To add one, subclass this in a module of its own and name it in `registry.py`."""

    name: str  # stored with each hand-in, so it never changes
    own_files: tuple[str, ...] = ()  # what it adds to a download

    def postmarks(self, entries: Sequence[Node]) -> dict[str, Postmark]:
        """By the names of a folder's entries. Empty unless the folder is recognisably this platform's download.

        A student can invent one name, so most of the entries must fit.
        """
        raise NotImplementedError

    def downloaded_at(self, members: Sequence[ZipInfo]) -> datetime | None:
        """When this platform made a zip, by its server's clock, if the zip is one of its own and tells that."""
        return None

    def grade_list(self, table: Table) -> GradeList | None:
        """The table as this platform's worksheet or gradebook, if it is one."""
        return None
