"""Workbooks in which assistants share the marking, and reading their decisions back."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import printable, write_whole
from bayesdrill.basics.language import fold
from bayesdrill.basics.spreadsheets import Cell, read_table, xlsx_bytes
from bayesdrill.course.results import Override, rounded
from bayesdrill.course.review import AnswerCase, answer_cases
from bayesdrill.course.run import Run, make_private
from bayesdrill.render.results.review import guidance_text, question_text, students_text

_DECISION = ("points", "read as", "comment")
_HEADER = ("part", "students", "question", "key or rubric", "answer", "out of", *_DECISION, "case")


def write_workbooks(run: Run, markers: int) -> list[Path]:
    """Split what waits into runs of neighbouring cases, so that each marker meets few questions."""
    cases = answer_cases(run)
    folder = run.private / "review"
    make_private(folder)
    earlier = len(list(folder.glob("marker-*.xlsx")))  # one of them may be half filled in
    paths: list[Path] = []
    for marker in range(markers):
        if share := cases[marker * len(cases) // markers : (marker + 1) * len(cases) // markers]:
            path = folder / f"marker-{earlier + len(paths) + 1}.xlsx"
            while path.exists():
                path = path.with_stem(f"{path.stem}-new")
            write_whole(path, xlsx_bytes({"review": [_HEADER, *map(_row, share)]}, wrap=True))
            paths.append(path)
    return paths


def read_workbooks(run: Run, paths: Sequence[Path]) -> tuple[list[Override], list[str]]:
    """The overrides that these workbooks add, and notices. One bad row refuses them all."""
    cases = {case.id: case for case in answer_cases(run, settled_too=True)}
    standing = run.standing_overrides()
    decided: dict[tuple[str, str], tuple[Override, str]] = {}
    notices = []
    for path, line, case_id, (points, read_as, comment) in _filled_rows(paths):
        if case_id not in cases:
            notices.append(f"{path}:{line}: skipped, since this answer is no longer in the run as it was written out")
            continue
        try:
            overrides = cases[case_id].decide(comment or "Marked on review.", points=points, read_as=read_as)
        except UserError as error:
            raise UserError(error.message, path, line) from None
        for override in overrides:
            first, where = decided.setdefault((override.student, override.label), (override, f"{path}:{line}"))
            if _substance(first)[:2] != _substance(override)[:2]:
                raise UserError(f"{where} decides {override.label} of {override.student} differently", path, line)
    news = []
    for (student, label), (override, where) in decided.items():
        old = standing.get(student, {}).get(label)
        if old is None or _substance(old) != _substance(override):
            news.append(override)
            if old is not None:
                notices.append(f"{where}: replaces the earlier decision on {label} of {student}")
    return news, notices


def _row(case: AnswerCase) -> list[Cell]:
    texts = (case.part.label, students_text(case), question_text(case), guidance_text(case), case.part.mark.typed)
    return [*map(printable, texts), rounded(case.part.max_points), *[""] * len(_DECISION), case.id]


def _filled_rows(paths: Sequence[Path]) -> Iterator[tuple[Path, int, str, list[str]]]:
    for path in paths:
        table = read_table(path, lambda cells: "case" in map(fold, cells))
        case, *places = map(table.column, ("case", *_DECISION))
        for line, cells in table.rows:
            decision = [cells[place] for place in places]
            if any(decision):
                yield path, line, cells[case], decision


def _substance(override: Override) -> tuple[object, ...]:
    return override.credit, override.read_as, override.reason, override.answer
