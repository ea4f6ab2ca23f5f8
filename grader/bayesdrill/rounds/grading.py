"""`grade`: take in what came, mark what changed, and write the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from bayesdrill.basics.listing import listed
from bayesdrill.course.grades.changes import UnacceptedChanges
from bayesdrill.course.grades.classwork import Classwork, IssuedClass
from bayesdrill.course.grades.grading import Grading, grade_class
from bayesdrill.course.grades.ledger import LedgerLine, ledger
from bayesdrill.course.grades.listings import read_times
from bayesdrill.course.grades.programs import start_sandbox
from bayesdrill.course.issue.handouts import outdated_by
from bayesdrill.course.issue.sources import Source, todays_source
from bayesdrill.course.storage.collection import collect_mail
from bayesdrill.course.storage.copies import notices_on_copies
from bayesdrill.course.storage.fingerprints import code_fingerprint
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.events import TimeTold, Vouched
from bayesdrill.render.results.summary import summary
from bayesdrill.rounds.handouts import rewrite_solutions
from bayesdrill.rounds.options import GradeOptions
from bayesdrill.rounds.receiving import Delivery, take_in
from bayesdrill.rounds.results import write_results
from bayesdrill.rounds.serving.drafts import write_drafts

_MOST_NAMED = 20


@dataclass(frozen=True, kw_only=True)
class Graded:
    grading: Grading
    files: list[LedgerLine]
    summary: str


def grade(run: Run, submissions: Sequence[Path] = (), options: GradeOptions = GradeOptions()) -> Graded:
    """Raises `UnacceptedChanges`, with the submissions safely stored, when anything else would move a grade."""
    now = datetime.now(UTC)
    if submissions:
        start_sandbox(run.plan, options.sandboxing)
    issued = IssuedClass(run)
    delivery = take_in(
        issued, submissions, now, skip=[options.times] if options.times else [], progress=options.progress
    )
    source = todays_source(run, options.assignment)
    times = _times(issued, source, delivery, options, now)
    vouched = [Vouched(at=now)] if options.on_time else []
    try:
        return regrade(issued, source, options, [*times, *vouched], delivery.notices)
    except UnacceptedChanges:
        # `grade --accept` is to apply what was listed, and no times that were left over from an earlier stop.
        with run.transaction():
            run.unaccepted_times.clear()
            run.unaccepted_times.update((str(place), event) for place, event in enumerate(times))
        raise


def grade_as_stored(run: Run, options: GradeOptions = GradeOptions()) -> Graded:
    """The assignment's file is left unread, so that a decision applies itself and nothing else."""
    return regrade(IssuedClass(run), Source(plan=run.plan), options)


def regrade(
    issued: IssuedClass,
    source: Source,
    options: GradeOptions,
    told: Sequence[TimeTold | Vouched] = (),
    notices: Sequence[str] = (),
) -> Graded:
    run, progress = issued.run, options.progress
    if source.plan.assignment != run.assignment:  # an earlier deadline may have left drafts behind
        collect_mail(run, datetime.now(UTC), source.plan.assignment)
    outdated = outdated_by(run.assignment, source.plan.assignment, issued.directory.students)
    grading = grade_class(
        issued,
        source,
        told,
        consent=lambda changes: options.accept or options.consent(changes),
        sandboxing=options.sandboxing,
        progress=progress,
    )
    if options.accept or options.times:
        run.unaccepted_times.clear()
    grading.notices += notices
    if outdated:
        grading.notices.append(
            f"{len(outdated)} sheet(s) are out of date: {listed(outdated, _MOST_NAMED)}. "
            "Run `bayesdrill generate` again to write them, with the same numbers, and hand them out."
        )
    if grading.accepted.drifts:
        rewrite_solutions(run, progress)
    files = ledger(grading.classwork, grading.grades)
    write_results(run, grading, files, progress)
    grading.notices += write_drafts(run)
    grading.notices += notices_on_copies(run)
    return Graded(grading=grading, files=files, summary=summary(run, grading, files))


def require_up_to_date(run: Run, options: GradeOptions = GradeOptions()) -> None:
    """For a command that acts on the results: they must be those of today's log and today's bayesdrill."""
    run.require_graded()
    if run.last_grading and run.last_grading.code != code_fingerprint():
        grade_as_stored(run, options)


def _times(
    issued: IssuedClass, source: Source, delivery: Delivery, options: GradeOptions, now: datetime
) -> list[TimeTold]:
    run = issued.run
    if options.times and delivery.is_for_another_run:
        delivery.notices.append(
            f"every answer file here is for another run, so {options.times.name} is left out, with its extensions. "
            "If it is this run's all the same, give it to `grade --times` by itself."
        )
        return []
    if options.times:
        classwork = Classwork(issued, source.plan.assignment, run.log.events)
        return read_times(options.times, classwork, delivery.serials, delivery.download, now, delivery.downloaded)
    unaccepted = list(run.unaccepted_times.values())
    if unaccepted and not options.accept:
        delivery.notices.append("the last list of times was not accepted, and is left out. --accept applies it.")
        return []
    return unaccepted
