"""The mock exam for 120 simulated students, from print to final grades: `python benchmarks/scanned_exam.py [DIR]`."""

import csv
import json
import re
import resource
import sys
import time
from collections import Counter
from html import unescape
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests" / "support"))

import scanning  # noqa: E402
from bayesdrill.course.simulation import simulate  # noqa: E402
from bayesdrill.course.storage.opening import open_run  # noqa: E402
from bayesdrill.marking.marker import SheetMarker  # noqa: E402
from desks import Tab, desk_of  # noqa: E402
from rounds import in_a_process  # noqa: E402
from scanned_exams import Papers  # noqa: E402

STUDENTS = [str(2024000 + 7 * place) for place in range(120)]
ESSAY = "8a"


def timed(what, *arguments):
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    said = in_a_process(*arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(
        f"{what}: {time.perf_counter() - start:.1f} s, {cpu:.1f} s of CPU. {said.strip().splitlines()[:2]}", flush=True
    )


def filled_and_scanned(papers, answers, rng):
    pages = [(student, place) for student in STUDENTS for place in range(len(papers.pages[student, 0]))]
    rng.shuffle(pages)
    for student, place in pages:
        page = scanning.Page(scanning.printed_page(papers.pdf, papers.pages[student, 0][place], 300), 300, rng)
        page.take(rng.choice(("pen", "pencil")))
        how = rng.choice(scanning.CLEAR)
        for field in papers.forms[student, 0].pages[place].fields:
            if answers[student].get(field.label):
                scanning.fill_in(page, field, answers[student][field.label], how)
        yield scanning.scanned(page.picture, rng)


def mark_at_the_desk(run, answers):
    """A simulated marker, who reads each crop without fault. Returns their keystrokes."""
    keys = Counter()
    with desk_of(SimpleNamespace(run=run)) as (sitting, app):
        with sitting.visit() as at_hand:
            students = {alias: student for student, alias in at_hand.queue.aliases.items()}
            queue = [(item.student, item.heading) for item in at_hand.queue.items]
            asked = {student: _questions(at_hand.run, student) for student in STUDENTS}
        tab = Tab(app).open("./next")
        for _ in queue:
            query = parse_qs(urlsplit(tab.address).query)
            student, label = students[query["of"][0]], query["part"][0]
            written = answers[student][label]
            offered = map(unescape, re.findall(r'name="reading" value="([^"—]*)"', tab.html))
            if label == ESSAY:
                tab.send(give="0")
                keys["essays"] += 1
            elif same := [text for text in offered if _looks_the_same(asked[student][label].kind, written, text)]:
                tab.send(reading=same[0])
                keys["one key"] += 1
            else:
                tab.send(read_as=written)
                keys["typed"] += 1
                keys["keys in those"] += len(written) + 2
            assert tab.status == 200
    return keys


def _questions(run, student):
    sheet = run.plan.sheet(run.students[student], run.sheets[student])
    return {problem.label(asked): asked for problem in sheet.problems for asked in problem.variant.questions}


def _looks_the_same(kind, written, offered):
    """As offered, or rounded to three digits."""
    return written in (offered, kind.write(kind.read(offered, "en").value, "en", 3))


def as_if_typed(sheet, answers):
    marker = SheetMarker(sheet.assignment.rules)
    for problem in sheet.problems:
        typed = {asked.letter: answers.get(problem.label(asked), "") for asked in problem.keyed_questions}
        marker.add(problem.number, problem.variant, typed)
    marks = [(problem, marker.marks(problem.number)) for problem in sheet.problems]
    return max(0, sum(mark.credit * problem.points[part] for problem, each in marks for part, mark in each.items()))


def main(folder):
    folder.mkdir(parents=True)
    run, roster, scans, rng = folder / "exam", folder / "roster.csv", folder / "scans.pdf", Random(1)
    roster.write_text("id,name\n" + "".join(f"{it},Student {it}\n" for it in STUDENTS), encoding="utf-8")
    in_a_process("generate", ROOT / "examples" / "mock-exam.toml", "--roster", roster, "-o", run, "--seed", "1")
    timed("print", "print", run, "--compact")
    with open_run(run) as opened:
        sheets = {it: opened.plan.sheet(opened.students[it], opened.sheets[it]) for it in STUDENTS}
    answers = {}
    for student, sheet in sheets.items():
        habit = rng.choices(("right", "late-rounding", "careless", "lost"), (3, 3, 3, 1))[0]
        answers[student] = {label: text for label, text in simulate(sheet, habit, rng).items() if rng.random() > 0.05}
        answers[student][ESSAY] = "The attributes are copies of each other,\nso one clue is counted many times."
    (folder / "answers.json").write_text(json.dumps(answers), encoding="utf-8")
    scanning.save_pdf(filled_and_scanned(Papers(run), answers, rng), scans)
    timed(f"grade {scans.stat().st_size / 1e6:.0f} MB of scans", "grade", run, scans)

    cells = [label for sheet in sheets.values() for problem in sheet.problems for label in problem.typed_questions]
    typed = [text for each in answers.values() for label, text in each.items() if label != ESSAY]
    blanks = len(cells) - len(typed)
    print(f"the workbook: {len(cells)} cells, {sum(len(text) + 1 for text in typed) + 2 * blanks} keystrokes")
    keys = mark_at_the_desk(run, answers)
    print(f"the desk: {dict(keys)}, {keys.total() - keys['typed']} keystrokes", flush=True)
    with (run / "results" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    gaps = {row["id"]: float(row["score"]) - as_if_typed(sheets[row["id"]], answers[row["id"]]) for row in rows}
    print(Counter(row["status"] for row in rows), "; unlike the same answers typed:", end=" ")
    print({student: round(gap, 2) for student, gap in gaps.items() if abs(gap) > 0.001})
    timed("seal", "seal", run, "-o", folder / "exam.sealed")
    print(f"sealed: {(folder / 'exam.sealed').stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]) if sys.argv[1:] else Path(scratch) / "exam")
