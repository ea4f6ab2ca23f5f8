"""In an ordinary simulated class, nobody who sent a readable answer file waits."""

from random import Random

import pytest

from downloads import lay_out, worksheet, zipped
from homework import PAST, PHOTO, march
from rounds import Round

STUDENTS = [str(number) for number in range(1001, 1121)]
LATE, RESUBMITTING = STUDENTS[:12], STUDENTS[8:20]
EXTENDED_ON_MOODLE, EXTENDED_IN_THE_ASSIGNMENT = STUDENTS[:2], STUDENTS[2:4]
ABSENT = STUDENTS[-5:]


class Class(Round):
    def __init__(self, folder):
        extensions = ", ".join(f'"{student}" = 2020-03-15' for student in EXTENDED_IN_THE_ASSIGNMENT)
        super().__init__(folder, ["histogram-cells"], f"{PAST}extensions = {{ {extensions} }}", STUDENTS)
        self.keys = self.key

    def download(self, name, *, before_resubmitting):
        """Grades it, and returns each sender's deserved score."""
        files, rows, deserved = {}, [], {}
        for number, student in enumerate(STUDENTS, 1):
            is_a_first_try = before_resubmitting and student in RESUBMITTING
            day = 8 if is_a_first_try else 12 if student in LATE else 9
            if student in ABSENT or (before_resubmitting and day > 10):
                rows.append((number, f"Student {student}", "No submission", "-"))
                continue
            right = 1 if is_a_first_try else Random(student).choice((2, 3, 5, 5))
            answers = {label: part["answer"] for label, part in list(self.keys[student].items())[:right]}
            folder = f"Student {student}_{number}_assignsubmission_file"
            files[f"{folder}/answers.txt"] = self.filled(student, answers)
            if right == 5 and number % 3 == 0:
                files[f"{folder}/working.jpg"] = PHOTO + student.encode()

            status, is_late = "Submitted for grading", day > 10 and student not in EXTENDED_IN_THE_ASSIGNMENT
            if student in EXTENDED_ON_MOODLE:
                status, is_late = f"{status} - Extension granted until: {march(15)}", False
            elif day > 10:
                status += " - 1 day 10 hours late"
            rows.append((number, f"Student {student}", status, march(day)))
            deserved[student] = f"{min(2.5 * right, 10) * (0.8 if is_late else 1):g}"
        folder = lay_out(self.folder / name, {"download.zip": zipped(files), "worksheet.csv": worksheet(*rows)})
        self.command("grade", self.run, folder / "download.zip", "--times", folder / "worksheet.csv")
        return deserved


@pytest.mark.parametrize("also_graded_earlier", [False, True])
def test_a_class_of_120_with_late_work_resubmissions_and_extensions(tmp_path, also_graded_earlier):
    class_ = Class(tmp_path)
    if also_graded_earlier:
        class_.download("monday", before_resubmitting=True)
    deserved = class_.download("friday", before_resubmitting=False)
    outcomes = {student: (row["status"], row["score"]) for student, row in class_.grades.items()}
    expected = {student: ("graded", score) for student, score in deserved.items()}
    assert outcomes == expected | dict.fromkeys(ABSENT, ("missing", ""))
