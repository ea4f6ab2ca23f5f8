"""What one more file, or one override, costs in a graded class. Run `python benchmarks/changes.py [CLASS SIZE]...`."""

from workloads import bayesdrill, hand_in, median_of, scratch_folder, sizes, write_assignment, write_roster

ROUNDS = 5


def measure(students):
    with scratch_folder() as folder:
        run, held_back = folder / "run", folder / "held-back"
        bayesdrill("generate", write_assignment(folder), "--roster", write_roster(folder, students), "-o", run)
        inbox = hand_in(run, folder / "inbox")
        held_back.mkdir()
        for number in range(ROUNDS):
            (inbox / f"s{number}.txt").rename(held_back / f"s{number}.txt")
        bayesdrill("grade", run, inbox)

        def one_more_file(number):
            (held_back / f"s{number}.txt").rename(inbox / f"s{number}.txt")
            return bayesdrill("grade", run, inbox)

        def one_override(number):
            return bayesdrill("override", run, f"s{number}", "1a", "--points", "50%", "--reason", "Benchmark.")

        return median_of(ROUNDS, one_more_file).seconds, median_of(ROUNDS, one_override).seconds


if __name__ == "__main__":
    print("| students | one more file in the folder | one override |\n|---|---|---|")
    for size in sizes(30, 1000):
        print("| {} | {:.2f} s | {:.2f} s |".format(size, *measure(size)), flush=True)
