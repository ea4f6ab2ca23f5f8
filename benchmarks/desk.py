"""How long the desk takes from a decision to the next page. Run `python benchmarks/desk.py [CLASS SIZE]...`.

Each simulated student hands in the five usual exercises and an essay of their own.
"""

import gc
import os
import re
from html import unescape
from statistics import median
from time import perf_counter, process_time
from urllib.parse import urljoin

from bayesdrill.rounds.sitting import Sitting
from bayesdrill.web.desk.server import create_app
from workloads import FIVE, bayesdrill, hand_in, scratch_folder, sizes, write_assignment, write_roster

ESSAYS = 200


class Tab:
    def __init__(self, app):
        self.client, self.address = app.test_client(), "/secret/"

    def open(self, address, form=None):
        reply = self.client.open(urljoin(self.address, address), method="POST" if form else "GET", data=form)
        while reply.location:
            reply = self.client.get(urljoin(reply.request.full_path, reply.location))
        assert reply.status_code == 200, reply.text
        self.address, self.html = reply.request.full_path, reply.text

    def send(self, page, **fields):
        """The page's first form that goes to this address."""
        form = re.search(rf'action="(\./{page}\?.*?)"(?s:.*?)value="(\w+)".*?value="(\w*)"', self.html)
        self.open(unescape(form[1]), {"token": form[2], "state": form[3], **fields})


def cpu_time():
    """With that of the workers that share the marking when a rubric changes."""
    times = os.times()
    return process_time() + times.children_user + times.children_system


def timed(act, rounds=1):
    """A row's figures in milliseconds: the median and the worst CPU time, and then the same on the clock."""
    cpu, clock = [], []
    for _ in range(rounds):
        start = cpu_time(), perf_counter()
        act()
        cpu.append(cpu_time() - start[0])
        clock.append(perf_counter() - start[1])
    return [1000 * figure for times in (cpu, clock) for figure in (median(times), max(times))]


def measure(students):
    with scratch_folder() as folder:
        run, assignment = folder / "run", write_assignment(folder, (*FIVE, "wrong-but-useful"))
        bayesdrill("generate", assignment, "--roster", write_roster(folder, students), "-o", run)
        for path in hand_in(run, folder / "inbox").iterdir():
            text = re.sub("(?m)^6a:.*", f"6a: The essay of {path.stem}.", path.read_text(encoding="utf-8"))
            path.write_text(text, encoding="utf-8")
        bayesdrill("grade", run, folder / "inbox")

        sitting = Sitting(run, stillness=3600)
        tab, essays = Tab(create_app(sitting, "secret")), min(ESSAYS, students // 2)
        yield "opening the desk, to the first essay", timed(lambda: tab.open("./next"))
        yield "marking an essay", timed(lambda: tab.send("mark", line=["1", "3"]), essays)
        yield "undoing a mark", timed(lambda: tab.send("undo"), 10)
        worths = iter(("3", "2", "1"))
        reweigh = {"reweigh": ""}
        yield (
            f"changing a line that {essays - 10} have",
            timed(lambda: tab.send("mark", **reweigh, **{"worth-1": next(worths)}), 3),
        )
        sitting.write_files()
        tab.send("mark", give="0")
        yield "writing the class's files, afterwards", timed(sitting.write_files)
        yield "the list of what waits", timed(lambda: tab.open("./"), 5)
        yield "the list of students", timed(lambda: tab.open("./students"), 5)
        student = unescape(re.search(r'href="(\./student\?.*?)"', tab.html)[1])
        yield "a student's page", timed(lambda: tab.open(student), 5)
        sitting.close()


if __name__ == "__main__":
    gc.set_threshold(100_000)  # as the command sets it
    print("| students | act | CPU, median | worst | clock, median | worst |\n|---|---|---|---|---|---|")
    for size in sizes(1000):
        for act, figures in measure(size):
            print(f"| {size} | {act} | " + " | ".join(f"{figure:.0f} ms" for figure in figures) + " |", flush=True)
