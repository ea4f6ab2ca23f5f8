"""Workbooks in which assistants share the marking, and reading their decisions back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import printable, write_whole
from bayesdrill.basics.language import Lang, Phrase, fold
from bayesdrill.basics.spreadsheets import Cell, read_table, xlsx_bytes
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.results import rounded
from bayesdrill.course.review.questions import AnswerQuestion, answer_questions, find_part, is_open
from bayesdrill.course.storage.privacy import make_private
from bayesdrill.course.storage.run import Run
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
_TAKEN_IN_BEFORE = Phrase(
    "{row}: not applied again, since {label} of {student} has been changed after this row was taken in",
    "{row}: não aplicada de novo, pois {label} de {student} foi alterado depois de esta linha ser registrada",
)
_DECIDED_ELSEWHERE = Phrase(
    "{row}: NOT applied, since {label} of {student} was decided elsewhere ({reason}). To change it, use `override`",
    "{row}: NÃO aplicada, pois {label} de {student} foi decidido por outra via ({reason}). Para mudar, use `override`",
)
_MEND_THESE = Phrase("nothing was taken in. Mend these:", "nada foi registrado. Conserte estas linhas:")


@dataclass(frozen=True, kw_only=True)
class _FilledRow:
    path: Path
    line: int
    question: str  # its id
    workbook: str  # its mark, which stays when the file is renamed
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
    header = [heading(run.review_language) for heading in _HEADER]
    paths: list[Path] = []
    for marker in range(markers):
        share = questions[marker * len(questions) // markers : (marker + 1) * len(questions) // markers]
        if not share:
            continue
        path = folder / f"marker-{earlier + len(paths) + 1}.xlsx"
        while path.exists():
            path = path.with_stem(f"{path.stem}-new")
        workbook = f"{len(run.log.events)}.{marker + 1}"
        rows = [_row(question, classwork, workbook) for question in share]
        write_whole(path, xlsx_bytes({"review": [header, *rows]}, wrap=True))
        paths.append(path)
    return paths


def take_in_workbooks(run: Run, paths: Sequence[Path]) -> tuple[int, list[str]]:
    """Log the decisions that these workbooks add. Returns their number, and notices. One bad row refuses them all."""
    questions = {question.id: question for question in answer_questions(run, settled_too=True)}
    rows, lang = list(_filled_rows(paths)), run.review_language
    notices = [_SKIPPED(lang, row=row) for row in rows if row.question not in questions]
    taken_in = {(event.workbook, _substance(event)) for event in run.log.events if isinstance(event, Override)}
    news = []
    for decision, row in _decisions([row for row in rows if row.question in questions], questions, lang):
        _, part = find_part(run, decision.student, decision.label)
        standing = None if is_open(part) else part.override
        if standing and _substance(standing) == _substance(decision):
            continue
        about = {"row": row, "label": decision.label, "student": decision.student}
        if (decision.workbook, _substance(decision)) in taken_in:
            notices.append(_TAKEN_IN_BEFORE(lang, **about))
        elif standing and standing.workbook != decision.workbook:
            notices.append(_DECIDED_ELSEWHERE(lang, reason=printable(standing.reason), **about))
        else:
            news.append(decision)
            if standing:
                notices.append(_REPLACES(lang, **about))
    run.log.append(news)
    return len(news), notices


def _row(question: AnswerQuestion, classwork: Classwork, workbook: str) -> list[Cell]:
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
    case = f"{question.id} {workbook}"
    return [*map(printable, texts), rounded(question.part.max_points), *[""] * len(_DECISION), case]


def _filled_rows(paths: Sequence[Path]) -> Iterator[_FilledRow]:
    for path in paths:
        table = read_table(path, lambda cells: any(fold(cell) in _CASE for cell in cells), percentages=True)
        lang: Lang = "pt" if _CASE.pt in map(fold, table.header.cells) else "en"
        places = [table.column(name(lang)) for name in (_CASE, *_DECISION)]
        for line, cells in table.rows:
            case, points, read_as, comment = (cells[place] for place in places)
            question, _, workbook = case.partition(" ")
            if points or read_as or comment:
                yield _FilledRow(
                    path=path,
                    line=line,
                    question=question,
                    workbook=workbook or path.stem,
                    points=points,
                    read_as=read_as,
                    comment=comment,
                )


def _decisions(
    rows: Sequence[_FilledRow], questions: Mapping[str, AnswerQuestion], lang: Lang
) -> list[tuple[Override, _FilledRow]]:
    """One for each student and part. Raises `UserError` with all the slips."""
    decided: dict[tuple[str, str], tuple[Override, _FilledRow]] = {}
    slips, now = [], datetime.now(UTC)
    for row in rows:
        question = questions[row.question]
        reason = row.comment or MARKED(question.variant.lang)
        try:
            decisions = question.decide(reason, now, points=row.points, read_as=row.read_as)
        except UserError as error:
            slips.append(f"  {row}: {error.message}")
            continue
        for decision in decisions:
            signed = replace(decision, workbook=row.workbook)
            first, where = decided.setdefault((decision.student, decision.label), (signed, row))
            if (first.credit, first.read_as) != (decision.credit, decision.read_as):
                slips.append(f"  {row}: {_DIFFERS(lang, row=where, label=decision.label, student=decision.student)}")
                break
    if slips:
        raise UserError("\n".join([_MEND_THESE(lang), *slips]))
    return list(decided.values())


def _substance(decision: Override) -> tuple[object, ...]:
    subject = (decision.student, decision.label, decision.answer, decision.seen)
    return *subject, decision.credit, decision.read_as, decision.reason
