"""Five-exercise PDF sheets with their solutions, as whole processes. Run `python benchmarks/pdf.py [STUDENTS]...`."""

from workloads import bayesdrill, median_of, scratch_folder, sizes, write_assignment, write_roster

ROUNDS = 3
R_EXAMS_SECONDS_A_SHEET = 0.570  # a stated baseline: R/exams 2.4-2, one process, on a two-core machine


def measure(students):
    with scratch_folder() as folder:
        generate = ("generate", write_assignment(folder), "--roster", write_roster(folder, students), "--format", "pdf")
        return {
            "generate --format pdf": median_of(ROUNDS, lambda n: bayesdrill(*generate, "-o", folder / f"run{n}")),
            "print": median_of(ROUNDS, lambda n: bayesdrill("print", folder / f"run{n}", "--no-answer-sheet")),
        }


if __name__ == "__main__":
    for size in sizes(200, 1000):
        for name, cost in measure(size).items():
            lead = size * R_EXAMS_SECONDS_A_SHEET / cost.seconds
            print(f"{name:22}{size:6} sheets {cost.seconds:6.2f} s, {lead:5.1f} times R/exams", flush=True)
