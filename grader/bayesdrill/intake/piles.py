"""The order of scanned pages, which says whose a page with no code may be."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from bayesdrill.intake.events import Received


class Pile:
    """The pages with a code of this run in one scanned file or folder, in their order."""

    def __init__(self, received: Iterable[Received]) -> None:
        """`received` are the folder's scanned pages, as the log has them. Of two with one path, the later counts."""
        lying = {event.hand_in.files[0].path: event for event in received}
        self._pages = []
        for path, event in lying.items():
            page = event.hand_in.files[0].page
            if page and page.paper:
                self._pages.append((_place_of(path), event.serial))
        self._pages.sort()

    def around(self, path: str) -> list[int]:
        """The serials of the nearest page before this path, and of the nearest after it."""
        after = bisect_left(self._pages, (_place_of(path), 0))
        return [serial for _, serial in self._pages[max(after - 1, 0) : after + 1]]


def _place_of(path: str) -> str:
    """It sorts page 9 before page 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path)
