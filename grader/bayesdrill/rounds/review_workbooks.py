"""Workbooks in which assistants share the marking, and reading their decisions back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import printable, write_whole
from bayesdrill.basics.language import Lang, Phrase, fold
from bayesdrill.basics.spreadsheets import Cell, read_table, xlsx_bytes
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.results import rounded
from bayesdrill.course.review.questions import AnswerQuestion, answer_questions
from bayesdrill.course.storage.privacy import make_private
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.amendments import in_force
from bayesdrill.intake.events import Override
from bayesdrill.render.results.review import asked_text, guidance_text, handed_in_text, students_text
from bayesdrill.rounds.reviewing import MARKED, copies_for, crops_for

_CASE = Phrase("case", "caso")
_DECISION = (Phrase("points", "pontos"), Phrase("read as", "ler como"), Phrase("comment", "comentário"))
_HEADER = (
    Phrase("part", "item"),
    Phrase("students", "estudantes"),
    Phrase("question", "pergunta"),
    Phrase("key or rubric", "gabarito ou critérios"),
    Phrase("answer", "resposta"),
    Phrase("out of", "vale"),
    *_DECISION,
    _CASE,
)
_SKIPPED = Phrase(
    "{row}: skipped, since this answer is no longer in the run as it was written out",
    "{row}: ignorada, pois esta resposta já não está na lista como foi exportada",
)
_DIFFERS = Phrase(
    "{row} decides {label} of {student} differently", "{row} decide {label} de {student} de outra maneira"
)
_REPLACES = Phrase(
    "{row}: replaces the earlier decision on {label} of {student}",
    "{row}: substitui a decisão anterior sobre {label} de {student}",
)


@dataclass(frozen=True, kw_only=True)
class _FilledRow:
    path: Path
    line: int
    question: str  # its id
    points: str
    read_as: str
    comment: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


def write_workbooks(classwork: Classwork, markers: int) -> list[Path]:
    """Split what waits into runs of neighbouring answers, so that each marker meets few questions."""
    run = classwork.issued.run
    questions = answer_questions(run)
    folder = run.private / "review"
    make_private(folder)
    earlier = len(list(folder.glob("marker-*.xlsx")))  # one of them may be half filled in
    header = [heading(run.assignment.language) for heading in _HEADER]
    paths: list[Path] = []
    for marker in range(markers):
        share = questions[marker * len(questions) // markers : (marker + 1) * len(questions) // markers]
        if not share:
            continue
        path = folder / f"marker-{earlier + len(paths) + 1}.xlsx"
        while path.exists():
            path = path.with_stem(f"{path.stem}-new")
        write_whole(path, xlsx_bytes({"review": [header, *(_row(it, classwork) for it in share)]}, wrap=True))
        paths.append(path)
    return paths


def take_in_workbooks(run: Run, paths: Sequence[Path]) -> tuple[int, list[str]]:
    """Log the decisions that these workbooks add. Returns their number, and notices. One bad row refuses them all."""
    questions = {question.id: question for question in answer_questions(run, settled_too=True)}
    decided: dict[tuple[str, str], tuple[Override, _FilledRow]] = {}
    notices, lang = [], run.assignment.language
    for row in _filled_rows(paths):
        if row.question not in questions:
            notices.append(_SKIPPED(lang, row=row))
            continue
        for decision in _decisions(questions[row.question], row):
            first, where = decided.setdefault((decision.student, decision.label), (decision, row))
            if (first.credit, first.read_as) != (decision.credit, decision.read_as):
                message = _DIFFERS(lang, row=where, label=decision.label, student=decision.student)
                raise UserError(message, row.path, row.line)

    last = {(event.student, event.label): event for event in in_force(run.log.events) if isinstance(event, Override)}
    news = []
    for (student, label), (decision, row) in decided.items():
        old = last.get((student, label))
        if old and _substance(old) == _substance(decision) and questions[row.question].settled:
            continue
        news.append(decision)
        if old and not old.is_withdrawal:
            notices.append(_REPLACES(lang, row=row, label=label, student=student))
    run.log.append(news)
    return len(news), notices


def _row(question: AnswerQuestion, classwork: Classwork) -> list[Cell]:
    copies = (
        copies_for(classwork, question.typed) | crops_for(classwork.issued.run, question)
        if question.part.beside
        else {}
    )
    texts = (
        question.part.label,
        students_text(question),
        asked_text(question),
        guidance_text(question),
        handed_in_text(question, copies),
    )
    return [*map(printable, texts), rounded(question.part.max_points), *[""] * len(_DECISION), question.id]


def _filled_rows(paths: Sequence[Path]) -> Iterator[_FilledRow]:
    for path in paths:
        table = read_table(path, lambda cells: any(fold(cell) in _CASE for cell in cells))
        lang: Lang = "pt" if _CASE.pt in map(fold, table.header.cells) else "en"
        places = [table.column(name(lang)) for name in (_CASE, *_DECISION)]
        for line, cells in table.rows:
            question, points, read_as, comment = (cells[place] for place in places)
            if points or read_as or comment:
                yield _FilledRow(
                    path=path, line=line, question=question, points=points, read_as=read_as, comment=comment
                )


def _decisions(question: AnswerQuestion, row: _FilledRow) -> list[Override]:
    reason = row.comment or MARKED(question.variant.lang)
    try:
        return question.decide(reason, datetime.now(UTC), points=row.points, read_as=row.read_as)
    except UserError as error:
        raise UserError(error.message, row.path, row.line) from None


def _substance(decision: Override) -> tuple[object, ...]:
    return decision.credit, decision.read_as, decision.reason, decision.answer
