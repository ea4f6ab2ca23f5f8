"""False alarms and catches of the copy signals, on simulated classes of 30, 300 and 3,000.

Each class is sampled from one pool of simulated honest students. A copier takes a classmate's key on some exercises.
"""

import tempfile
from functools import cache, partial
from pathlib import Path
from random import Random

import click

from bayesdrill.analysis.copying import copy_signals
from bayesdrill.analysis.extracts import Paper, paper_of
from bayesdrill.analysis.spares import spare_keys
from bayesdrill.basics.parallel import in_parallel
from bayesdrill.course.assignment_file import read_assignment
from bayesdrill.course.grades.case import Case, Job
from bayesdrill.course.grades.scoring import score
from bayesdrill.course.sheet import Plan
from bayesdrill.course.simulation import simulate
from bayesdrill.intake.attempts import Attempt
from bayesdrill.intake.contents import Contents
from bayesdrill.intake.hand_ins import ReceivedFile
from bayesdrill.intake.histories import OwnFile
from bayesdrill.intake.students import Student
from bayesdrill.intake.weighing import Contender
from workloads import FIVE, write_assignment

HABITS = ("right", "careless", "careless", "late-rounding", "early-rounding", "lost")
CLASSES = {30: 2000, 300: 300, 3000: 30}
TRIES_AT_COPYING = 30


def honest_paper(plan, number):
    student = Student(str(number))
    frozen = tuple(variant.freeze() for variant in plan.draw("benchmark", student.id))
    sheet = plan.sheet(student, frozen)
    typed = simulate(sheet, HABITS[number % len(HABITS)], Random(number))
    received = ReceivedFile(path="answers.txt", name="answers.txt", sha256="")
    file = OwnFile(file=received, key="", contents=Contents(kind="answers", answers=typed), since=1)
    contenders = (Contender(attempt=Attempt(answer_files=(file,))),)
    case = Case(
        student=student.id, edition=1, sheet="", contenders=contenders, sheets=("",), doubts=(), unread=(), overrides=()
    )
    result, _ = score(plan, Job(case=case, sheets={"": frozen}, program_marks=[{}], comments={}))
    return paper_of(result, frozen)


def copier(own, source, exercises):
    def copied(keys, theirs):
        return {at: float(f"{key:.3g}") for at, key in theirs.items() if abs(key - keys.get(at, 0)) > abs(key) / 100}

    wrong = [
        copied(*pair) if slot in exercises else own.wrong[slot]
        for slot, pair in enumerate(zip(own.keys, source.keys, strict=True))
    ]
    return Paper(student=own.student, keys=own.keys, wrong=wrong)


def remixed(pool, size, rng):
    """Exercises are independent, so new students are made of the exercises of pooled students of one habit."""
    papers = []
    rows = [rng.sample(range(len(pool) // len(HABITS)), size // len(HABITS)) for _ in pool[0].keys]
    for number in range(size):
        picks = [pool[row[number // len(HABITS)] * len(HABITS) + number % len(HABITS)] for row in rows]
        keys, wrong = ([getattr(pick, side)[slot] for slot, pick in enumerate(picks)] for side in ("keys", "wrong"))
        papers.append(Paper(student=str(number), keys=keys, wrong=wrong))
    return papers


@click.command(help=__doc__)
def main():
    with tempfile.TemporaryDirectory() as folder:
        source = write_assignment(Path(folder), [*FIVE, "m-estimate"])
        plan = Plan(read_assignment(source), source.parent)
    pool = list(in_parallel(partial(honest_paper, plan), range(6000), 6000))
    spares, rng = cache(partial(spare_keys, plan)), Random(0)
    numeric = [slot for slot, keys in enumerate(pool[0].keys) if keys]
    print(
        "| class | honest classes with a signal | copier of 2 exercises caught | of 3 | of all 5 |",
        "|---" * 5 + "|",
        sep="\n",
    )
    for size, classes in CLASSES.items():
        alarms = sum(bool(copy_signals(remixed(pool, size, rng), spares)) for _ in range(classes))
        caught = []
        for copied in (2, 3, len(numeric)):
            hits = 0
            # Several copiers share a large class, each with a source of their own.
            at_once = max(1, min(TRIES_AT_COPYING, size // 30))
            for _ in range(TRIES_AT_COPYING // at_once):
                papers = remixed(pool, size, rng)
                pairs = [(2 * n, 2 * n + 1) for n in range(at_once)]
                for own, other in pairs:
                    papers[own] = copier(papers[own], papers[other], rng.sample(numeric, copied))
                found = {(int(signal.student), int(signal.source)) for signal in copy_signals(papers, spares)}
                hits += len(found & set(pairs))
            caught.append(f"{hits} of {TRIES_AT_COPYING}")
        print(f"| {size} | {alarms} of {classes} | {' | '.join(caught)} |", flush=True)


if __name__ == "__main__":
    main()
