"""Taking in what the instructor gives. It is stored first of all, so that nothing that goes wrong later loses it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from bayesdrill.basics.files import read_bytes, relative_path
from bayesdrill.basics.language import Phrase
from bayesdrill.basics.parallel import Progress, silently
from bayesdrill.basics.spreadsheets import LARGEST_TABLE
from bayesdrill.course.grades.classwork import IssuedClass
from bayesdrill.course.issue.exams import exam_of
from bayesdrill.course.results import PartResult
from bayesdrill.course.storage.fingerprints import fingerprint
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.amendments import in_force
from bayesdrill.intake.events import Override, Received
from bayesdrill.intake.hand_ins import HandIn
from bayesdrill.intake.news import new_hand_ins
from bayesdrill.platforms.collecting import collect, downloaded_at
from bayesdrill.platforms.folders import plain_hand_ins
from bayesdrill.platforms.paper import entries as paper
from bayesdrill.platforms.paper.entries import Entries, Entry, Workbook
from bayesdrill.platforms.paper.workbook import OtherRunsWorkbook, OtherWorkbook, read_entries, require_sound_codes
from bayesdrill.platforms.scans.finding import candidates

_ON_PAPER = Phrase("Marked on paper.", "Corrigido no papel.")
_TABLES = (".xlsx", ".xls", ".ods", ".csv")


@dataclass(kw_only=True)
class Delivery:
    """What one command was given."""

    serials: set[int] = field(default_factory=set)  # of its hand-ins, also those that the run had before
    download: str = ""  # the same only for the same files in the same place
    downloaded: datetime | None = None  # when an LMS made it, where that is known
    notices: list[str] = field(default_factory=list)
    is_for_another_run: bool = False


def take_in(
    issued: IssuedClass,
    paths: Sequence[Path],
    now: datetime,
    *,
    skip: Collection[Path] = (),
    progress: Progress = silently,
) -> Delivery:
    run = issued.run
    workbooks = dict(_workbooks_among(run, paths))
    others = [path for path in paths if path.resolve() not in workbooks]
    skipped = (run.handouts_folder, run.private, run.results_folder, *workbooks, *skip)
    with run.transaction():
        scans, notices = _take_scans(issued, others, skipped, now, progress)
        others = [path for path in others if path.resolve() not in scans]
        hand_ins = collect(others, issued.directory, run.files.keep, issued.examine, (*skipped, *scans))
        hashes = [file.sha256 for hand_in in hand_ins for file in hand_in.files if not file.litter]
        download = fingerprint([bytes(path.resolve()) for path in others], hashes)
        downloaded = downloaded_at(others, hand_ins)
        serials = log_hand_ins(run, hand_ins, download, now, downloaded)
    delivery = Delivery(serials=serials, download=download, downloaded=downloaded, notices=notices)
    delivery.is_for_another_run = _is_for_another_run(issued, hand_ins)
    if workbooks:
        with run.transaction():
            delivery.notices += _take_workbooks(run, workbooks, now)
        issued.read_seats()
    return delivery


def log_hand_ins(
    run: Run, hand_ins: Sequence[HandIn], download: str, now: datetime, downloaded: datetime | None = None
) -> set[int]:
    """Log those that are not what already lay in their place. Returns the serials of all."""
    news, serials = new_hand_ins(run.log.events, hand_ins, download, now, downloaded)
    run.log.append(news)
    return serials


def _is_for_another_run(issued: IssuedClass, hand_ins: Sequence[HandIn]) -> bool:
    """One student may send last week's file. If several do, and none this week's, it is last week's download."""
    own, senders = issued.run.header.id.casefold(), 0
    for hand_in in hand_ins:
        named = [run for file in hand_in.files if not file.litter for run in issued.examine(file).runs]
        if any(own in run.casefold() for run in named):
            return False
        senders += bool(named)
    return senders > 1


def _take_scans(
    issued: IssuedClass, paths: Sequence[Path], skip: Collection[Path], now: datetime, progress: Progress
) -> tuple[set[Path], list[str]]:
    """Log the pages of the scans among the paths. Returns where those lie, and what to tell of them."""
    run = issued.run
    found = candidates(paths, skip) if paths and len(run.forms) else []
    if not found:
        return set(), []
    from bayesdrill.platforms.scans.batches import read_scans
    from bayesdrill.platforms.scans.pages import PageReader
    from bayesdrill.platforms.scans.rescans import with_rescans_matched

    reader = PageReader(run=run.header.id, forms=dict(run.forms.items()), lang=run.assignment.language)
    scans = read_scans(found, reader, issued.directory.students, run.files.keep, progress)
    others = plain_hand_ins(scans.zipped_with_them, issued.directory, issued.examine)
    earlier = (file for event in run.log.events if isinstance(event, Received) for file in event.hand_in.files)
    pages = with_rescans_matched(scans.hand_ins, earlier, run.files.get)
    log_hand_ins(run, [*pages, *others], "", now)
    return scans.locations, scans.notices


def _workbooks_among(run: Run, paths: Sequence[Path]) -> Iterator[tuple[Path, dict[str, Entry]]]:
    """The entry workbooks among the given files, and directly in the given folders."""
    tables = []
    for given in paths:
        files = sorted(given.glob("*.xlsx")) if given.is_dir() else [given]
        tables += [path for path in files if path.suffix.lower() in _TABLES and path.is_file()]
    if not tables:
        return
    exam = exam_of(run)
    for path in tables:
        try:
            yield path.resolve(), read_entries(exam, path)
        except OtherWorkbook as other:
            # In a folder it may be any student's file, which must not stop the class from being graded.
            if isinstance(other, OtherRunsWorkbook) and path in paths:
                raise


def _take_workbooks(run: Run, given: dict[Path, dict[str, Entry]], now: datetime) -> list[str]:
    stored = list(run.workbooks.values())
    latest = {workbook.source: workbook.content for workbook in stored}
    fresh = {}
    for path, entries in given.items():
        source, content = relative_path(path, run.folder) or path.as_posix(), read_bytes(path, LARGEST_TABLE)
        if latest.get(source) != content:
            fresh[str(path)] = Workbook(source=source, content=content, at=now, entries=entries)
    paper.require_agreement(fresh)

    before, after = paper.merged(stored), paper.merged([*stored, *fresh.values()])
    if fresh:
        require_sound_codes(exam_of(run), after)
    run.workbooks.update((str(number), workbook) for number, workbook in enumerate(fresh.values(), len(stored)))
    run.seats.update(dict.fromkeys(before, "") | {student: entry.code for student, entry in after.items()})
    log_hand_ins(run, list(paper.hand_ins(before, after, run.files.keep)), "", now)
    run.log.append(list(_marks_as_overrides(run, before, after, now)))
    return paper.corrections(before, after)


def marks_on_paper_under(run: Run, student: str, parts: Sequence[PartResult], now: datetime) -> list[Override]:
    """The workbook's marks for these parts, which stand again when an override of them is withdrawn."""
    credits, reason = (
        paper.merged(run.workbooks.values()).get(student, Entry()).credits,
        _ON_PAPER(run.assignment.language),
    )
    return [
        Override(student=student, label=it.label, answer=it.mark.typed, credit=credits[it.label], reason=reason, at=now)
        for it in parts
        if it.label in credits and it.override and it.override.reason != reason
    ]


def _marks_as_overrides(run: Run, before: Entries, after: Entries, now: datetime) -> Iterator[Override]:
    """An override for each mark that is new, and a withdrawal for each that is gone. Later decisions stand."""
    reason = _ON_PAPER(run.assignment.language)
    last = {(event.student, event.label): event for event in in_force(run.log.events) if isinstance(event, Override)}
    for student in {**before, **after}:
        old, new = before.get(student, Entry()), after.get(student, Entry())
        if old == new:
            continue
        result = run.results.get(student)
        marked = {part.label: part.mark.typed for part in result.parts} if result else {}
        in_a_file = {label: typed for label, typed in marked.items() if typed != old.answers.get(label)}
        for label in {**old.credits, **new.credits}:
            current, credit = last.get((student, label)), new.credits.get(label)
            is_ours = current is not None and current.reason == reason
            answer = new.answers.get(label, in_a_file.get(label, ""))
            has_changed = credit != old.credits.get(label) or old.answers.get(label) != new.answers.get(label)
            is_a_new_mark = credit is not None and credit != old.credits.get(label)
            if is_a_new_mark or (is_ours and has_changed):
                yield Override(student=student, label=label, answer=answer, credit=credit, reason=reason, at=now)
