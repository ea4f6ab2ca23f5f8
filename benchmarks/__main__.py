"""Time every feature through each interface: `python benchmarks`, or `python benchmarks NAME...` for some."""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = (
    "course",
    "changes",
    "desk",
    "pdf",
    "quizzes",
    "programs",
    "judge",
    "practice",
    "serve",
    "bank",
    "marking",
    "engine",
    "solve",
    "copy_signals",
    "waiting",
    "scans",
    "scanned_exam",
)

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    raise SystemExit(f"unknown benchmark {unknown.pop()}; choose from {', '.join(BENCHMARKS)}")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
