"""Five-exercise sheets as LMS quizzes, as whole processes. Run `python benchmarks/quizzes.py [VARIANTS]...`."""

from workloads import bayesdrill, median_of, scratch_folder, sizes, write_assignment

ROUNDS = 5
R_EXAMS_SECONDS_A_SHEET = 0.205  # a stated baseline: exams2moodle of R/exams 2.4-2, one process, on a two-core machine


def seconds(target, variants):
    with scratch_folder() as folder:
        export = ("export", target, write_assignment(folder), "--variants", variants, "-o", folder / target)
        return median_of(ROUNDS, lambda _: bayesdrill(*export)).seconds


if __name__ == "__main__":
    for size in sizes(200, 1000):
        moodle = seconds("moodle", size)
        lead = size * R_EXAMS_SECONDS_A_SHEET / moodle
        print(f"export moodle {size:5} sheets {moodle:6.2f} s, {lead:5.1f} times R/exams")
        print(f"export qti    {size:5} sheets {seconds('qti', size):6.2f} s", flush=True)
