"""The class server in the last minute before a deadline, on Linux. Run `python benchmarks/serve.py [ISSUED [ACTIVE]]`.

Each active student saves ten times, reloads their sheet once and hands in, at the rate of 1,000 students a minute.
A reply's time counts from when its request was due, so a server that falls behind cannot hide it.
"""

import asyncio
import csv
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import perf_counter
from urllib.parse import urlencode, urlsplit

from bayesdrill.course.simulation import simulate
from bayesdrill.course.storage.opening import open_run
from bayesdrill.intake.events import Received
from workloads import bayesdrill, scratch_folder, write_assignment, write_roster

SAVES = 10
SECONDS_FOR_A_THOUSAND = 60

milliseconds = defaultdict(list)
errors = []


async def ask(address, name, page, fields=None, due=None):
    start = due or perf_counter()
    await asyncio.sleep(start - perf_counter())
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    body = urlencode(fields or {})
    head = f"{'POST' if fields else 'GET'} {address.path}{page} HTTP/1.1\r\nHost: {address.netloc}\r\n"
    form = f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    writer.write((head + form).encode())
    status, *headers = (await reader.readuntil(b"\r\n\r\n")).decode().splitlines()
    await reader.readexactly(next(int(it.split()[1]) for it in headers if it.startswith("Content-Length")))
    writer.close()
    milliseconds[name].append(1000 * (perf_counter() - start))
    if status.split()[1] not in ("200", "303"):
        errors.append(status)


async def student(link, answers, moments):
    address = urlsplit(link)
    steps = [("a save, with its reading", "draft", {label: text}) for label, text in answers.items()][:SAVES]
    steps.insert(Random(link).randrange(SAVES), ("the sheet", "sheet.html", None))
    for step, moment in zip(steps, moments, strict=False):
        await ask(address, *step, moment)
    await ask(address, "a hand-in", "hand-in", answers, moments[-1])
    await ask(address, "its receipt", "receipt-1")


async def rush(work, pid):
    """Returns the most memory that the server and its clerk took together."""
    rng, seconds, start = Random(0), SECONDS_FOR_A_THOUSAND * len(work) / 1000, perf_counter()
    students = []
    for link, answers in work.items():
        moments = sorted(start + rng.uniform(0, seconds) for _ in range(SAVES + 2))
        students.append(student(link, answers, moments))
    everyone, peak = asyncio.gather(*students), 0
    while not everyone.done():
        peak = max(peak, await asyncio.to_thread(megabytes, pid))
        await asyncio.sleep(0.5)
    await everyone
    return peak


async def readings(link, answers):
    address = urlsplit(link)
    for label, text in [*answers.items()] * 5:
        await ask(address, "a reading, at rest", "draft", {label: text})


def megabytes(pid):
    """Of a process and all under it, with shared pages counted once."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text(encoding="ascii").splitlines()
        children = [it for path in Path(f"/proc/{pid}/task").glob("*/children") for it in path.read_bytes().split()]
    except OSError:  # it has just ended
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
    return own + sum(megabytes(int(child)) for child in children)


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text(encoding="ascii").split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def typed_by(run_folder, count):
    with open_run(run_folder) as run:
        sheets = (run.plan.sheet(it, run.sheets[it.id]) for it in list(run.students.values())[:count])
        return {sheet.student.id: simulate(sheet, "careless", Random(0)) for sheet in sheets}


def measure(run_folder, active):
    typed = typed_by(run_folder, active)
    command = [sys.executable, "-m", "bayesdrill", "serve", run_folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stdout if line.startswith("Serving"))
            with (run_folder / "results" / "links.csv").open(encoding="utf-8-sig", newline="") as file:
                work = {row["link"]: typed[row["id"]] for row in csv.DictReader(file) if row["id"] in typed}
            asyncio.run(readings(*next(iter(work.items()))))
            before = cpu_seconds(server.pid)
            peak = asyncio.run(rush(work, server.pid))
            spent = cpu_seconds(server.pid) - before
        finally:
            server.kill()

    in_the_rush = [time for name, times in milliseconds.items() if "at rest" not in name for time in times]
    for name, times in (milliseconds | {"all in the rush": in_the_rush}).items():
        slow = quantiles(times, n=20)[-1]
        print(f"{name:26}{len(times):6}, median {median(times):6.1f} ms, 95% under {slow:6.1f} ms")
    with open_run(run_folder) as run:
        kept = sum(isinstance(event, Received) for event in run.log.events)
    print(f"{len(errors)} errors; {kept} of {active} hand-ins in the log after a kill")
    print(f"{1000 * spent / len(in_the_rush):.2f} ms of CPU a request; {peak:.0f} MB at most, with the marking")


if __name__ == "__main__":
    issued = int(sys.argv[1]) if sys.argv[1:] else 10_000
    active = int(sys.argv[2]) if sys.argv[2:] else min(issued, 1000)
    with scratch_folder() as folder:
        bayesdrill("generate", write_assignment(folder), "--roster", write_roster(folder, issued), "-o", folder / "run")
        print(f"{issued} students issued, {active} at work")
        measure(folder / "run", active)
