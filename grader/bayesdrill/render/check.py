"""How an answer file will be read. It works from the file alone, so it has no key to tell."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bayesdrill.answers import Kind
from bayesdrill.answers.answer_file import AnswerFile, Typed, parse_answer_file
from bayesdrill.answers.notebook import FilledNotebook, read_notebook
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_bytes, read_text
from bayesdrill.basics.formats import format_of_bytes
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.notebooks import LARGEST_NOTEBOOK, is_notebook

_WHOSE = Phrase("Answers of {student} for run {run}.", "Respostas de {student} para a lista {run}.")
_NO_HEADER = Phrase(
    "The lines 'run:' and 'student:' are missing. Copy them from the file that you were given.",
    "Faltam as linhas 'lista:' e 'aluno:'. Copie-as do arquivo que você recebeu.",
)
_NO_ANSWERS = Phrase(
    "this is no answer file: it has no line such as '1a: 0.25'",
    "este não é um arquivo de respostas: não tem nenhuma linha como '1a: 0,25'",
)
_NO_TEXT = Phrase(
    "this is not a text file: it seems to be {seeming}. Check your answers.txt, saved as plain text.",
    "este não é um arquivo de texto. Confira o seu answers.txt, salvo como texto simples.",
)
_BLANK = Phrase("blank", "em branco")
_READ_AS = Phrase("read as {value}", "lido como {value}")
_WORDS = Phrase("{count} words, for your instructor to mark", "{count} palavras, que o professor vai corrigir")
_OTHER_CELL = Phrase(
    "cell {cell} has writing that is not read as an answer, nor as a function that is asked for",
    "a célula {cell} tem texto que não é lido como resposta nem como uma função pedida",
)
_UNKNOWN_FORM = Phrase(
    "not checked, because the comment above it that says what is asked was removed",
    "não conferido, porque o comentário acima, que diz o que se pede, foi apagado",
)
_CLOSING = Phrase(
    "{read} read, {blank} blank, {faults} to mend. This checks the form of your answers, not whether they are right.",
    "{read} lidas, {blank} em branco, {faults} a consertar. Isto confere a forma das respostas, não se estão certas.",
)

# The sign that opens each finding.
_READ = "ok"
_EMPTY = "--"
_FAULT = "!!"
_UNCHECKED = "??"


class _Places(NamedTuple):
    """How findings point into a file: by its lines, or by a notebook's cells."""

    one: Phrase
    twice: Phrase
    stray: Phrase


_LINES = _Places(
    one=Phrase("line {place}", "linha {place}"),
    twice=Phrase(
        "{label} is given differently on lines {places}. Keep one.",
        "{label} aparece com respostas diferentes nas linhas {places}. Deixe só uma.",
    ),
    stray=Phrase(
        "line {place} is no answer and no comment: {text!r}", "a linha {place} não é resposta nem comentário: {text!r}"
    ),
)
_CELLS = _Places(
    one=Phrase("cell {place}", "célula {place}"),
    twice=Phrase(
        "{label} is given differently in cells {places}. Keep one.",
        "{label} aparece com respostas diferentes nas células {places}. Deixe só uma.",
    ),
    stray=Phrase(
        "cell {place} has a line that is not part of its answer: {text!r}",
        "a célula {place} tem uma linha que não faz parte da resposta: {text!r}",
    ),
)


def check_file(path: Path, lang: Lang | None = None) -> tuple[str, bool]:
    """The report on an answer file, a program or a notebook with both, and whether it is fit to hand in."""
    notebook = _issued_notebook(path)
    if notebook is None:
        is_a_program = path.suffix.lower() in (".py", ".ipynb")
        return _check_program(path, lang) if is_a_program else check_answers(path, lang)
    checked = []
    if notebook.stamp.tokens:
        checked.append(_check_cells(notebook, lang))
    if notebook.stamp.functions:
        checked.append(_check_program(path, lang or notebook.stamp.lang))
    return "\n\n".join(report for report, _ in checked), all(sound for _, sound in checked)


def check_answers(path: Path, lang: Lang | None = None) -> tuple[str, bool]:
    """The typed answers alone, so nothing is run."""
    if notebook := _issued_notebook(path):
        return _check_cells(notebook, lang)
    if seeming := format_of_bytes(read_bytes(path, LARGEST_NOTEBOOK)):  # a photo is often past the limit for text
        raise UserError(_NO_TEXT(lang or "en", seeming=seeming), path)
    text = read_text(path)
    kinds = parse_answer_file(text).kinds()
    essays = [label for label, kind in kinds.items() if kind and kind.control == "lines"]
    answers = parse_answer_file(text, essays)
    lang = lang or answers.lang
    if not (answers.answers or answers.run):
        raise UserError(_NO_ANSWERS(lang), path)
    return _report(answers, list(_findings(answers, kinds, _LINES, lang)), lang)


def _issued_notebook(path: Path) -> FilledNotebook | None:
    return read_notebook(read_bytes(path, LARGEST_NOTEBOOK)) if is_notebook(path.name) else None


def _check_program(path: Path, lang: Lang | None) -> tuple[str, bool]:
    from bayesdrill.coding.examples import check_program

    passed, report = check_program(path, lang)
    return report, passed


def _check_cells(notebook: FilledNotebook, lang: Lang | None) -> tuple[str, bool]:
    answers = notebook.answers
    lang = lang or answers.lang
    findings = list(_findings(answers, answers.kinds(), _CELLS, lang))
    findings += [(_UNCHECKED, _OTHER_CELL(lang, cell=number)) for number in notebook.other_cells]
    return _report(answers, findings, lang)


def _report(answers: AnswerFile, findings: list[tuple[str, str]], lang: Lang) -> tuple[str, bool]:
    signs = [sign for sign, _ in findings]
    lines = [_WHOSE(lang, student=answers.student, run=answers.run)] if answers.student and answers.run else []
    lines += [f"{sign}  {finding}" for sign, finding in findings]
    lines.append(_CLOSING(lang, read=signs.count(_READ), blank=signs.count(_EMPTY), faults=signs.count(_FAULT)))
    return "\n".join(lines), _FAULT not in signs


def _findings(
    answers: AnswerFile, kinds: dict[str, Kind | None], places: _Places, lang: Lang
) -> Iterator[tuple[str, str]]:
    if not (answers.student and answers.run):
        yield _FAULT, _NO_HEADER(lang)
    for label, given in answers.conflicts:
        yield _FAULT, places.twice(lang, label=label, places=", ".join(str(typed.line) for typed in given))
    conflicting = {conflict.label for conflict in answers.conflicts}
    for label in sorted({*kinds, *answers.answers} - conflicting, key=lambda label: (len(label), label)):
        sign, finding = _reading(answers.answers.get(label, Typed("", 0)), kinds.get(label), places, lang)
        yield sign, f"{label}: {finding}"
    for stray in answers.strays:
        yield _FAULT if stray.rival else _UNCHECKED, places.stray(lang, place=stray.line, text=stray.text[:80])


def _reading(typed: Typed, kind: Kind | None, places: _Places, lang: Lang) -> tuple[str, str]:
    """The sign and the finding for one part."""
    if kind is None and not typed.text:
        return _EMPTY, _BLANK(lang)
    if kind is None:
        return _UNCHECKED, f"{typed.text}  ->  {_UNKNOWN_FORM(lang)}"
    reading = kind.read(typed.text, lang)
    if reading.blank:
        return _EMPTY, (kind.blank_warning or _BLANK)(lang)
    if reading.cause and reading.value is None:
        return _FAULT, f"{typed.text[:80]}  ->  {reading.message} ({places.one(lang, place=typed.line)})"
    if kind.marked_by == "person":
        return _READ, _WORDS(lang, count=len(typed.text.split()))
    return _READ, f"{typed.text}  ->  {_READ_AS(lang, value=reading.read_as)}"
