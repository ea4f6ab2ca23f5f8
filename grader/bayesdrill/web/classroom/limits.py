"""How much one student may send. It is counted by student, since a whole class may share one network address."""

from collections import Counter
from collections.abc import Hashable
from datetime import datetime
from threading import Lock

from bayesdrill.basics.files import MEGABYTE
from bayesdrill.basics.language import Lang
from bayesdrill.rounds.serving.homework import LARGEST_HAND_IN
from bayesdrill.web.classroom.refusals import BY_STATUS, Refusal

LARGEST_REQUEST = LARGEST_HAND_IN + 2 * MEGABYTE  # with room for what is typed
REQUESTS_A_MINUTE = 600
HAND_INS_A_MINUTE = 30
THREADS = 12
MOST_AT_THE_DESKS = 8  # their requests may wait for a command, and must leave threads for hand-ins


class Rate:
    """So many in each minute of the clock."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._minute = 0
        self._counts: Counter[Hashable] = Counter()
        self._lock = Lock()

    def count(self, who: Hashable, now: datetime, lang: Lang) -> None:
        minute = int(now.timestamp()) // 60
        with self._lock:
            if minute > self._minute:
                self._minute = minute
                self._counts.clear()
            self._counts[who] += 1
            if self._counts[who] > self._most:
                raise Refusal(429, BY_STATUS[429](lang, most=self._most), lang)
