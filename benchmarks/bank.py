"""CPU time to draw, render and grade one variant of each exercise of the bank.

Run: python benchmarks/bank.py [ID ...]
Programs are compared among themselves, since a draw solves dozens of hidden cases and tries each known bug on them.
They are timed without running anyone's code: benchmarks/programs.py measures that.
"""

import sys
from collections import defaultdict
from random import Random
from statistics import median
from time import process_time

from bayesdrill.authoring.bank import built_in, find
from bayesdrill.course.assignment_file import read_assignment
from bayesdrill.course.sheet import Plan
from bayesdrill.course.simulation import simulate
from bayesdrill.intake.students import Student
from bayesdrill.marking.marker import mark_variant
from bayesdrill.render.sheets.preview import preview_page
from workloads import scratch_folder, write_assignment

STUDENTS = 30
OUTLIER = 5  # times the median
STAGES = ("draw", "render", "grade")


def timed(work, *arguments):
    start = process_time()
    result = work(*arguments)
    return result, 1000 * (process_time() - start)


def one_student(plan, number):
    """The milliseconds of each stage. As in a real run, the later ones start from the stored variant."""
    student = Student(f"s{number}")
    frozen, drawing = timed(lambda: tuple(variant.freeze() for variant in plan.draw("benchmark", student.id)))
    _, rendering = timed(lambda: preview_page([plan.problem(1, frozen[0]).variant], solution=True))
    answers = simulate(plan.sheet(student, frozen), "careless", Random(number))
    typed = {label.removeprefix("1"): text for label, text in answers.items()}
    _, grading = timed(lambda: mark_variant(plan.problem(1, frozen[0]).variant, typed))
    return drawing, rendering, grading


def mean_costs(exercise, folder):
    plan = Plan(read_assignment(write_assignment(folder, [exercise])), folder)
    one_student(plan, STUDENTS)  # imports the exercise and compiles its template
    costs = [one_student(plan, number) for number in range(STUDENTS)]
    return [sum(stage) / STUDENTS for stage in zip(*costs, strict=True)]


def line(name, costs):
    return f"{name:28}" + "".join(f"{cost:9.2f}" for cost in costs)


def report(title, stages):
    rows = {exercise: (*costs, sum(costs)) for exercise, costs in stages.items()}
    medians = [median(column) for column in zip(*rows.values(), strict=True)]
    headings = (*STAGES, "total")
    print(f"{title:28}" + "".join(f"{heading:>9}" for heading in headings))
    for exercise, costs in sorted(rows.items(), key=lambda row: row[1][-1]):
        slow = [name for name, cost, usual in zip(headings, costs, medians, strict=True) if cost > OUTLIER * usual]
        print(line(exercise, costs) + (f"  over {OUTLIER} times the median: {', '.join(slow)}" if slow else ""))
    print(line("median", medians), end="\n\n")


def main():
    groups = defaultdict(dict)
    with scratch_folder() as folder:
        for exercise in sys.argv[1:] or built_in():
            group = "programs" if find(exercise).exercise.kind == "program" else "written exercises"
            groups[group][exercise] = mean_costs(exercise, folder)
    print("ms of CPU per student\n")
    for title, stages in groups.items():
        report(title, stages)


if __name__ == "__main__":
    main()
