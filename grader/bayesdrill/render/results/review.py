"""What waits for a person, as text."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from textwrap import indent

from bayesdrill.answers import Essay, Function
from bayesdrill.basics.files import decode, printable, write_whole
from bayesdrill.basics.listing import listed
from bayesdrill.course.intake import Fate
from bayesdrill.course.results import rounded
from bayesdrill.course.review import AnswerCase, FileCase, received_contents
from bayesdrill.course.run import Run
from bayesdrill.render.markup import to_text

_MOST_IDS_SHOWN = 8
_MOST_LINES_SHOWN = 12


def question_text(case: AnswerCase) -> str:
    """The question; with its statement when a person has to judge the content."""
    variant, asked = case.variant, case.question
    statement = [variant.statement()] if isinstance(asked.kind, Essay) else []
    return "\n\n".join(to_text(text) for text in (*statement, variant.ask(asked)))


def guidance_text(case: AnswerCase) -> str:
    variant, asked = case.variant, case.question
    if isinstance(asked.kind, Essay):
        return f"Rubric:\n{to_text(variant.rubric(asked))}\n\nModel answer:\n{to_text(variant.solution(asked))}"
    if isinstance(asked.kind, Function):
        return ""
    if len(case.typed) > 1:
        return "Each of these students has a key of their own: say how to read the answer, or give it 0."
    return f"Key: {variant.written_key(asked)}"


def students_text(case: AnswerCase) -> str:
    return listed(list(case.typed), _MOST_IDS_SHOWN)


def answer_text(case: AnswerCase, *, in_full: bool = True) -> str:
    heading = f"{case.part.label} of {students_text(case)} ({rounded(case.part.max_points, 2)} points): {case.why}"
    if not in_full:
        return printable(f"{heading}\n  > {' '.join(case.part.mark.typed.split())[:100]}")
    typed = indent(case.part.mark.typed, "> ", lambda _: True)
    return printable("\n\n".join(filter(None, (heading, question_text(case), guidance_text(case), typed))))


def file_text(case: FileCase, copy: Path | None) -> str:
    lines = [f"{case.fate.path} ({case.fate.sha256[:8]})", *(f"  {reason}" for reason in case.reasons)]
    if copy:
        lines.append(f"  open it at {copy}")
        text = decode(copy.read_bytes()[:100_000]) if copy.suffix == ".txt" else None
        said = [line.strip() for line in (text or "").splitlines() if line.strip() and not line.startswith("#")]
        lines += [f"  > {line[:100]}" for line in said[:_MOST_LINES_SHOWN]]
    return printable("\n".join(lines))


def unpack(run: Run, fates: Iterable[Fate]) -> dict[str, Path]:
    """Copies of received files, for a person to open, by hash. No name that a student chose is trusted as a path."""
    names = {fate.sha256: fate for fate in fates}
    copies = {}
    for digest, content in received_contents(run, names.values()).items():
        if content:
            name = re.sub(r"[^\w.-]", "_", PurePosixPath(names[digest].path).name, flags=re.ASCII)[-80:].rstrip(".")
            copies[digest] = run.private / "received" / f"{digest[:8]}-{name}"
            write_whole(copies[digest], content)
    return copies
