"""Hand-ins and the instructor's decisions in turn, each history with what a fair person would give at its end."""

from hashlib import sha256

import pytest

from bayesdrill.authoring.bank import find
from downloads import gradescope, lay_out
from programs_kit import needs_confinement
from rounds import Round

pytestmark = needs_confinement

SETTINGS = 'time_zone = "UTC"\ndeadline = 2020-03-31 23:59:00\nlate_penalty = 0.2'
TIMES = {"early": "2020-03-28", "due": "2020-03-30", "last": "2020-03-31", "late": "2020-04-01", "later": "2020-04-02"}
GOOD = find("code-bernoulli-nb").exercise.model_solution().read_text("utf-8")
WAITS = "needs_review"


class History:
    """Answers are worth 10 (best) or 9 (worse), a program 10 (good) or 7.5 (bad), and a second program 10 (other)."""

    def __init__(self, folder, exercises):
        self.round = round_ = Round(folder, exercises, SETTINGS)
        key = round_.answers("007")
        typed = {"best": key, "worse": key | {"1e": "1"}, "blank": {}}
        handout = {path.name: path.read_text("utf-8") for path in (round_.run / "handouts" / "007").glob("*.py")}
        starter = handout.get("bernoulli_nb.py")
        code = {"good": GOOD, "bad": GOOD + "\ndef predict(*_): return 0\n", "starter": starter}
        self.files = {name: ("answers.txt", round_.filled("007", answers)) for name, answers in typed.items()}
        self.files |= {name: ("bernoulli_nb.py", text) for name, text in code.items()} | {"pdf": ("a.pdf", "%PDF")}
        self.files["tests"] = ("test_bernoulli_nb.py", handout.get("test_bernoulli_nb.py"))
        self.files["other"] = ("gaussian_nb.py", find("code-gaussian-nb").exercise.model_solution().read_text("utf-8"))
        self.files |= {f"{name}/": (f"{name}/{file}", text) for name, (file, text) in self.files.items()}
        self.uploads = 0

    def ending(self, steps):
        for step in steps.split("; "):
            self.step(*step.split())
        status, score = self.round.outcome("007")
        return score if status == "graded" else status

    def step(self, action, *words):
        """`assign FILE`, `aside FILE`, or a way of handing in, its time and its files. `good/` is in a subfolder."""
        if action in ("assign", "aside"):
            digest = sha256(self.files[words[0]][1].encode()).hexdigest()
            self.round.command("assign", self.round.run, digest, "007" if action == "assign" else "-", "--reason", "x")
            return
        when, *names = words
        self.uploads += 1
        time, sent = f"{TIMES.get(when)} 12:00", dict(self.files[name] for name in names)
        folder, table = self.round.folder / str(self.uploads) / "in", f"id,time\n007,{time}\n"
        if action == "moodle":
            files = {f"Student 007_101_assignsubmission_file/{name}": text for name, text in sent.items()}
            table = f"Identifier,Full name,Last modified (submission)\nParticipant 101,Student 007,{time}\n"
        elif action == "canvas":
            files = {f"student007_{'LATE_' * (when in TIMES)}5_{self.uploads}_{n}": text for n, text in sent.items()}
        elif action == "gradescope":
            files, when = gradescope(([("Student 007", "007")], f"{time}:00 Z", sent)), "-"
        else:
            folder = self.round.inbox
            files = {f"007_{name}": text for name, text in sent.items()} | {"008.txt": self.round.filled("008", {})}
        times = ["--times", lay_out(self.round.folder, {"times.csv": table}) / "times.csv"] * (when in TIMES)
        self.round.command("grade", self.round.run, lay_out(folder, files), *times, "--accept")


@pytest.mark.parametrize(
    ("steps", "deserved"),
    [
        # Half of the work is sent again.
        ("moodle early worse good; moodle due best", WAITS),
        ("moodle early worse good; moodle due best starter", WAITS),
        ("moodle early worse good; moodle due best; assign best", WAITS),
        ("moodle early worse good; moodle due best; assign good", "20"),
        ("moodle early worse good; moodle due best; aside good", "10"),
        ("gradescope early worse good; gradescope due best; assign good; assign best", "20"),
        ("moodle early best bad; moodle due good; assign best", WAITS),
        ("moodle early best bad; moodle due good; assign best; assign good", "20"),
        ("moodle early best bad; moodle due good; assign good", "20"),
        ("moodle early best bad; moodle due blank good; assign good; assign best", "20"),
        # A decision says nothing about what comes after it.
        ("moodle early best; moodle due bad; assign bad; moodle last best good", "20"),
        ("inbox early best good; inbox due bad; assign bad; inbox last starter", WAITS),
        ("inbox early best starter; inbox due bad; assign bad; inbox last good", "20"),
        ("moodle early best good; assign best; moodle due best", WAITS),
        ("moodle early best good; assign good; moodle due blank good", WAITS),
        ("moodle early worse good; assign worse; moodle due best; assign good", "20"),
        ("moodle early best bad; moodle due good; assign bad; moodle last best good", "20"),
        # What came with the handout is no work.
        ("moodle due best good tests; moodle late best good", "20"),
        ("gradescope due best good; gradescope late best good tests", "20"),
        ("moodle due best starter tests good/", "20"),
        # An attempt is as late as its last part.
        ("moodle due best bad; moodle late good; assign good", "16"),
        ("canvas - best; canvas late good; assign good", "16"),
        ("moodle due best bad; moodle - best good; assign good", WAITS),
        ("inbox due best bad; inbox late good; assign bad", "17.5"),
        ("inbox due best bad; inbox late good; assign good", "16"),
        ("moodle due best; moodle due best good", WAITS),
        # A time does not move to other work when the command is run again.
        ("inbox due best; inbox late pdf; inbox late; aside pdf", "10"),
        ("canvas - worse; canvas late best; aside best; canvas late best", "9"),
        ("inbox due worse; inbox late best; aside best; inbox late", "9"),
        ("canvas - worse; canvas - best; assign best; canvas late best", "10"),
        # A time is corrected.
        ("gradescope late best; inbox due", "10"),
        ("inbox late worse; inbox later best; assign worse; inbox due worse", "9"),
        ("inbox due best bad; inbox - good; aside bad; inbox early; inbox late", "16"),
    ],
)
def test_a_history_ends_fairly(tmp_path, steps, deserved):
    assert History(tmp_path, ["loss-threshold", "code-bernoulli-nb"]).ending(steps) == deserved


PROGRAMS = ["code-bernoulli-nb", "code-gaussian-nb"]


@pytest.mark.parametrize(
    ("exercises", "steps", "deserved"),
    [
        (["loss-threshold", *PROGRAMS], "canvas - worse good other; canvas - best good; assign best", WAITS),
        (["loss-threshold", *PROGRAMS], "moodle early worse bad other; assign worse; moodle due worse good", WAITS),
        (["loss-threshold", *PROGRAMS], "moodle due best good/ other/", "30"),
        (PROGRAMS, "moodle due good/ other/", "20"),
        (PROGRAMS, "moodle early good; moodle due other", WAITS),
        (PROGRAMS, "moodle early good; moodle due other; assign good", "20"),
    ],
)
def test_neither_of_two_programs_is_lost(tmp_path, exercises, steps, deserved):
    assert History(tmp_path, exercises).ending(steps) == deserved


def test_a_pdf_beside_complete_work_waits_for_no_program_of_a_classmates(tmp_path):
    history = History(tmp_path, [f"one_of = {PROGRAMS}"])
    own = "good" if history.files["starter"][1] else "other"
    history.round.enrol(["007", "008", *map(str, range(100, 110))])  # so that both programs are set
    history.round.generate()
    assert history.ending(f"moodle due {own} pdf") == "10"
