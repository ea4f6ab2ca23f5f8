"""Sending things out: grades, sheets and feedback. Every key that leaves is first recorded in the log."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Literal

from bayesdrill.basics.archives import zipped
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import write_whole
from bayesdrill.basics.listing import listed
from bayesdrill.basics.parallel import Progress, in_parallel, silently
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.grades.keys import KeyPolicy
from bayesdrill.course.grades.listings import Listing, read_listing
from bayesdrill.course.issue.handouts import ANSWER_FILE, files_in_handout
from bayesdrill.course.issue.sources import require_adopted
from bayesdrill.course.sheet import Plan
from bayesdrill.course.storage.mailbox import reading_mailbox
from bayesdrill.course.storage.privacy import keep_out_of_git, make_private
from bayesdrill.course.storage.run import Run
from bayesdrill.exports import site
from bayesdrill.exports.gradebooks import Scaling, filled_in, grades_workbook
from bayesdrill.exports.outgoing import Export, why_ungraded
from bayesdrill.exports.packs import Files, Pack
from bayesdrill.intake.contents import Contents
from bayesdrill.intake.hand_ins import HandIn
from bayesdrill.platforms.collecting import collect
from bayesdrill.render.results.feedback import FeedbackJob, feedback_page
from bayesdrill.render.results.plain_text import feedback_text, sheet_text
from bayesdrill.rounds.grading import require_up_to_date
from bayesdrill.rounds.handouts import write_handouts
from bayesdrill.rounds.results import feedback_job
from bayesdrill.rounds.zeros import files_that_may_be_missed, with_a_running_extension

What = Literal["sheets", "feedback"]

_MOST_NAMED = 5
_NOT_SAT = "No sheet, since they have not sat this exam; --send-exam sends it"


def save(run: Run, export: Export, path: Path | None = None) -> Path:
    if path is None:
        make_private(run.results_folder)
        path = run.results_folder / export.name
    write_whole(path, export.content)
    keep_out_of_git(path)
    return path


def export_grades(run: Run, into: Path | None, column: str | None, scaling: Scaling) -> Export:
    """With `into`, an LMS's own file filled in. Otherwise a workbook."""
    classwork, grades, now = final_classwork(run), run.grades(), datetime.now(UTC)
    listing = read_listing(into, classwork, now) if into else None
    if scaling.missing_as_zero:
        if loose := files_that_may_be_missed(classwork, grades):
            raise UserError(
                f"--missing-as-zero could give 0 to whoever sent {listed(loose, _MOST_NAMED)}. "
                "Say whose each file is, or set it aside, with `bayesdrill review`."
            )
        informed = listing.classwork if listing else classwork
        scaling = replace(scaling, still_due=with_a_running_extension(informed, grades, now))
    if listing is None:
        results = ((student, run.results[student.id]) for student in run.students.values())
        return grades_workbook(run.assignment, results, scaling)
    return filled_in(listing, listing.table.grade_column(column, run.assignment.title), grades, scaling, now)


class Outbox:
    """What each student is to be sent: their handout, or their feedback."""

    def __init__(
        self,
        run: Run,
        what: What,
        *,
        listed_in: Path | None = None,
        send_exam: bool = False,
        progress: Progress = silently,
    ) -> None:
        """`listed_in` is an LMS's worksheet. An extension that it shows holds keys back like any other."""
        self._run = run
        self._what = what
        self._progress = progress
        now = datetime.now(UTC)
        self._yet_to_sit = _yet_to_sit(run) if what == "sheets" and not send_exam else []
        if what == "sheets":
            _bring_sheets_up_to_date(run, progress)
        self.classwork = final_classwork(run) if what == "feedback" else Classwork.of(run)
        self.listing: Listing | None = read_listing(listed_in, self.classwork, now) if listed_in else None
        self.grades = run.grades()
        self._policy = KeyPolicy(self.listing.classwork if self.listing else self.classwork, self.grades, now)

    def recipients(self, export: Export) -> list[str]:
        """All get a sheet, but of no exam that they may yet sit. Those whose grade is final get feedback."""
        if self._what == "sheets":
            for student in self._yet_to_sit:
                export.leave_out(student, _NOT_SAT)
            return [student for student in self._run.students if student not in self._yet_to_sit]
        contradicted = self.listing.contradicted if self.listing else {}
        for student, grade in self.grades.items():
            if grade.status != "graded" or student in contradicted:
                export.leave_out(student, contradicted.get(student) or why_ungraded(grade))
        return [it for it, grade in self.grades.items() if grade.status == "graded" and it not in contradicted]

    def files(
        self, students: Sequence[str], export: Export, as_text: Callable[[str], bool] = lambda _: False
    ) -> Iterator[tuple[str, Files]]:
        """Each student's files, or one file of plain text where they cannot be sent anything else."""
        made: Iterator[Files]
        if self._what == "sheets":
            made = (self._sheet_as_text(it) if as_text(it) else handout(self._run, it) for it in students)
        else:
            made = self._feedback(students, export, as_text)
        export.written = len(students)
        return zip(students, self._progress(made, len(students), f"Packing {self._what}"), strict=True)

    def _sheet_as_text(self, student: str) -> Files:
        sheet = self._run.plan.sheet(self._run.students[student], *self._run.own_sheet(student))
        return {ANSWER_FILE: sheet_text(sheet).encode()}

    def _feedback(self, students: Sequence[str], export: Export, as_text: Callable[[str], bool]) -> Iterator[Files]:
        """Written afresh, since whether keys may be shown depends on the hour."""
        run, policy = self._run, self._policy
        for student in students:
            if policy.holds_all(student):
                export.leave_out(student, "Verdicts only, with keys and solutions held back")
            elif policy.held(student):
                export.leave_out(student, "Without the keys that a classmate who may still hand in has too")
        run.log.append(policy.releases(students, export.name))
        jobs = ((feedback_job(run, student, policy.held(student)), as_text(student)) for student in students)
        return in_parallel(partial(_feedback_files, run.plan), jobs, len(students))


def pack(outbox: Outbox, layout: Pack) -> Export:
    """One zip for an LMS to hand on."""
    export = layout.export
    students = [student for student in outbox.recipients(export) if layout.reaches(student)]
    each = outbox.files(students, export, layout.needs_plain_text)
    export.content = zipped(member for student, files in each for member in layout.members(student, files))
    return export


def pack_for_students(
    run: Run, what: What, folder: Path, *, send_exam: bool = False, progress: Progress = silently
) -> Export:
    """Write <id>.zip for each student."""
    export = Export(name=f"the zips of {what}", next_step="Send each student their own zip from {path}")
    outbox = Outbox(run, what, send_exam=send_exam, progress=progress)
    students = outbox.recipients(export)
    _claim(run, folder)
    for student, files in outbox.files(students, export):
        write_whole(folder / f"{student}.zip", zipped(files.items()))
    for student in set(run.students) - set(students):  # an earlier zip would tell a grade that no longer stands
        (folder / f"{student}.zip").unlink(missing_ok=True)
    return export


def publish(
    run: Run,
    folder: Path,
    url: str = "",
    *,
    feedback: bool = False,
    send_exam: bool = False,
    progress: Progress = silently,
) -> Export:
    """Write the site and return the links, which stay out of it. Without `feedback`, any that is there stays."""
    if any(secret.resolve().is_relative_to(folder.resolve()) for secret in (run.results_folder, run.private)):
        raise UserError("serving this folder would give away the run's keys and grades. Choose another.", folder)
    export = Export(name="the published site")
    with reading_mailbox(run.private) as mailbox:
        revoked = mailbox.times_revoked() if mailbox else {}
    homes = {it: folder / site.folder_of(run.header, it, revoked.get(it, 0)) for it in run.students}
    outbox = Outbox(run, "feedback", progress=progress) if feedback else None
    with_a_sheet = set(Outbox(run, "sheets", send_exam=send_exam, progress=progress).recipients(export))
    _claim(run, folder)
    for owner, home in homes.items():
        for times in range(revoked.get(owner, 0)):
            _move_out(folder / site.folder_of(run.header, owner, times), home)
    if outbox:
        _publish_feedback(outbox, homes, export)

    students, grades = list(run.students.values()), run.grades()
    for student in progress(students, len(students), "Publishing sheets"):
        home, files = homes[student.id], handout(run, student.id)
        if student.id not in with_a_sheet:
            for name in files:
                (home / name).unlink(missing_ok=True)
            files = {}
        has_feedback = (home / site.FEEDBACK_PAGE).exists()
        index = site.index_page(run.assignment, student, files, grade=grades.get(student.id), has_feedback=has_feedback)
        write_whole(home / "index.html", index)
        for name, content in files.items():
            write_whole(home / name, content)
    if not (folder / "index.html").exists():
        write_whole(folder / "index.html", site.FRONT_PAGE)
    return Export(
        name="links.csv",
        content=site.links_csv(run.header, students, url, revoked),
        written=len(students),
        left_out=export.left_out,
    )


def hand_ins_in(download: Path, classwork: Classwork) -> list[HandIn]:
    """Of another assignment's download: who uploaded what. Nothing of it is stored."""
    directory = classwork.issued.directory
    return collect([download], directory, lambda content: sha256(content).hexdigest(), lambda _: Contents(kind="empty"))


def handout(run: Run, student: str) -> Files:
    return {path.name: path.read_bytes() for path in files_in_handout(run, student)}


def final_classwork(run: Run) -> Classwork:
    run.require_graded()
    require_adopted(run)
    require_up_to_date(run)
    return Classwork.of(run)


def _yet_to_sit(run: Run) -> list[str]:
    """Of a printed exam, the students with no work and no grade. If that is all of them, it stops."""
    if not run.is_printed:
        return []
    have_sat = {student for student, grade in run.grades().items() if grade.used or grade.status == "graded"}
    if not have_sat:
        raise UserError(
            "this run is printed as an exam and has not been graded, so its sheets would give the questions away. "
            "To send them all the same, add --send-exam.",
            run.folder,
        )
    return [student for student in run.students if student not in have_sat]


def _bring_sheets_up_to_date(run: Run, progress: Progress) -> None:
    """Rule 6: no sheet goes out with a deadline or points that are no longer in force."""
    require_adopted(run, remedy="generate")
    for student in run.students:
        folder = run.handouts_folder / student
        if not (folder / ANSWER_FILE).is_file():
            raise UserError("this handout is missing: run `bayesdrill generate` again to restore it", folder)
    write_handouts(run, (), progress)


def _move_out(revoked: Path, home: Path) -> None:
    """Nothing stays at an address that got out."""
    if revoked.exists():
        shutil.copytree(revoked, home, dirs_exist_ok=True)
        shutil.rmtree(revoked)


def _publish_feedback(outbox: Outbox, homes: Mapping[str, Path], export: Export) -> None:
    students = outbox.recipients(export)
    for student, files in outbox.files(students, export):
        write_whole(homes[student] / site.FEEDBACK_PAGE, files[site.FEEDBACK_PAGE])
    for student in homes.keys() - set(students):  # an earlier page would tell a grade that no longer stands
        (homes[student] / site.FEEDBACK_PAGE).unlink(missing_ok=True)


def _claim(run: Run, folder: Path) -> None:
    """Make a folder that is to hold keys, and have git ignore it."""
    make_private(run.results_folder)
    if not folder.exists() and not folder.resolve().is_relative_to(run.results_folder.resolve()):
        write_whole(folder / ".gitignore", "*\n")
    folder.mkdir(parents=True, exist_ok=True)
    keep_out_of_git(folder)


def _feedback_files(plan: Plan, task: tuple[FeedbackJob, bool]) -> Files:
    job, as_text = task
    if as_text:
        return {"feedback.txt": feedback_text(job.restored(plan), job.result, job.held).encode()}
    return {site.FEEDBACK_PAGE: feedback_page(job.restored(plan), job.result, job.held, job.pictures).encode()}
