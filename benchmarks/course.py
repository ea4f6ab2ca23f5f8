"""Issuing and grading, as whole processes. Run `python benchmarks/course.py [CLASS SIZE]...`."""

import os
import shutil
import sys

from bayesdrill.authoring.bank import built_in
from workloads import (
    FIVE,
    MIXED,
    bayesdrill,
    hand_in,
    median_of,
    process,
    scratch_folder,
    sizes,
    write_assignment,
    write_roster,
)

R_EXAMS_SECONDS_A_SHEET = 0.177  # a stated baseline: R/exams 2.4-2, one process, on a two-core machine
SIZES = (1, 30, 200, 300, 1000, 10_000)


def measure(name, students, exercises=FIVE, lang="en", habits=MIXED, others=False):
    rounds = 5 if students * len(exercises) <= 1000 else 3 if students <= 1000 else 1
    with scratch_folder() as folder:
        assignment, roster = write_assignment(folder, exercises, lang), write_roster(folder, students)
        issuing = median_of(
            rounds, lambda n: bayesdrill("generate", assignment, "--roster", roster, "-o", folder / f"run{n}")
        )
        inbox = hand_in(folder / "run0", folder / "inbox", habits)

        def fresh(copy):
            return shutil.copytree(
                folder / "run0" / "private", folder / copy / "private", ignore=lambda *_: ["solutions"]
            ).parent

        grading = median_of(rounds, lambda n: bayesdrill("grade", fresh(f"graded{n}"), inbox))
        lead = f"{students * R_EXAMS_SECONDS_A_SHEET / issuing.seconds:.1f}x" if exercises == FIVE else ""
        memory = max(issuing.megabytes, grading.megabytes)
        print(
            f"| {name} | {students} | {issuing.seconds:.2f} s | {lead} | {grading.seconds:.2f} s | {memory:.0f} MB |",
            flush=True,
        )
        if not others:
            return {}
        run = folder / "graded0"
        plugin = [
            f"--bayesdrill={fresh('tested')}",
            f"--submissions={inbox}",
            "--pass-mark=0",
            "-p",
            "no:cacheprovider",
        ]
        return {
            "--help": bayesdrill("--help"),
            "check": bayesdrill("check", inbox / "s0.txt"),
            "list": bayesdrill("list"),
            "show": bayesdrill("show", "posterior-table", "--solution"),
            "key --json": bayesdrill("key", run, "--json"),
            "explain": bayesdrill("explain", run, "s1"),
            "review --list": bayesdrill("review", run, "--list"),
            "grades": bayesdrill("grades", run),
            "pack feedback": bayesdrill("pack", run, "feedback", "--for", "students"),
            "publish": bayesdrill("publish", folder / "run0"),
            "seal": bayesdrill("seal", run, "-o", folder / "run.sealed"),
            "pytest --bayesdrill": process("pytest", "-q", "-c", os.devnull, f"--rootdir={folder}", *plugin),
        }


if __name__ == "__main__":
    print("| sheets | students | generate | R/exams | grade | largest process |\n|---|---|---|---|---|---|")
    for size in sizes(*SIZES):
        measure("five exercises", size)
    if not sys.argv[1:]:
        measure("five, mostly wrong answers", 1000, habits=("lost",))
        bank = [entry.id for entry in built_in().values() if entry.topic != "programs"]
        measure(f"the whole bank ({len(bank)})", 30, bank)
        measure("the whole bank, Portuguese, mostly wrong", 30, bank, "pt", ("lost",))
        others = measure("five, Portuguese", 300, lang="pt", others=True)
        print("\nOn that last class:", ", ".join(f"`{name}` {cost.seconds:.2f} s" for name, cost in others.items()))
