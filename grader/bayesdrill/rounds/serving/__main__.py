"""The clerk's process. It takes a run's folder and the address of a cluster, which may be empty."""

import os
import sys
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.course.grades.sandboxing import Sandboxing
from bayesdrill.rounds.serving.clerk import do_round

_NICENESS = 10  # requests come first

if __name__ == "__main__":
    folder, scheduler = sys.argv[1:]
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    if hasattr(os, "sched_setaffinity"):
        # On one core it starts no workers, each of which would take a large class's memory again.
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    try:
        for news in do_round(Path(folder), Sandboxing(scheduler=scheduler or None)):
            print(news)
    except (UserError, OSError) as error:
        print(f"hand-ins are kept, but no new feedback or grade goes out: {error}")
        sys.exit(1)
