"""How long practice takes to answer over HTTP, on every exercise. Run `python benchmarks/practice.py`."""

import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from statistics import median, quantiles
from time import perf_counter
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from bayesdrill.practice.drill import pool

opener = build_opener(ProxyHandler({}))
milliseconds = defaultdict(list)


def post(name, url, **form):
    start = perf_counter()
    with opener.open(url, urlencode(form).encode()) as reply:
        text = reply.read().decode()
    milliseconds[name].append(1000 * (perf_counter() - start))
    return text


if __name__ == "__main__":
    command = [sys.executable, "-m", "bayesdrill", "practice", "--web", "--no-browser"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=os.environ | {"BAYESDRILL_HOME": home}
        ) as server,
    ):
        try:
            site = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            for entry in pool(None):
                page = post("a new exercise", f"{site}/next", choice=entry.id)
                drill = site + re.search(r'"url": ?"(.*?)"', page)[1]
                parts = page.split('data-name="')[1:]
                for place, part in enumerate(parts):
                    address, boxes = f"{drill}/{part[0]}", part.count('type="text"')
                    wrong = "; ".join(f"0.{37 + 7 * place + box}" for box in range(boxes or 1))
                    post("read as", f"{address}/read", text=wrong)
                    post("verdict on a wrong answer", f"{address}/answer", text=wrong)
                for part in parts:
                    post("solution", f"{drill}/{part[0]}/solution")
        finally:
            server.kill()
    for name, times in milliseconds.items():
        print(f"{name:28}median {median(times):5.1f} ms, 99% under {quantiles(times, n=100)[-1]:5.1f} ms")
