"""How an answer file will be read. It works from the file alone, so it has no key to tell."""

from collections.abc import Iterator
from pathlib import Path

from bayesdrill.answers import Kind
from bayesdrill.answers.answer_file import AnswerFile, Typed, parse_answer_file
from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import read_text
from bayesdrill.basics.language import Lang, Phrase

_WHOSE = Phrase("Answers of {student} for run {run}.", "Respostas de {student} para a lista {run}.")
_NO_HEADER = Phrase(
    "The lines 'run:' and 'student:' are missing. Copy them from the file that you were given.",
    "Faltam as linhas 'lista:' e 'aluno:'. Copie-as do arquivo que você recebeu.",
)
_NO_ANSWERS = Phrase("this is no answer file: it has no line such as '1a: 0.25'", "este não é um arquivo de respostas")
_BLANK = Phrase("blank", "em branco")
_LINE = Phrase("line {line}", "linha {line}")
_READ_AS = Phrase("read as {value}", "lido como {value}")
_WORDS = Phrase("{count} words, for your instructor to mark", "{count} palavras, que o professor vai corrigir")
_TWICE = Phrase(
    "{label} is given differently on lines {lines}. Keep one.",
    "{label} aparece com respostas diferentes nas linhas {lines}. Deixe só uma.",
)
_STRAY = Phrase(
    "line {line} is no answer and no comment: {text!r}", "a linha {line} não é resposta nem comentário: {text!r}"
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


def check_file(path: Path, lang: Lang | None = None) -> tuple[str, bool]:
    """The report on an answer file or a program, and whether it is fit to hand in."""
    if path.suffix.lower() not in (".py", ".ipynb"):
        return check_answers(path, lang)
    from bayesdrill.coding.examples import check_program

    passed, report = check_program(path, lang)
    return report, passed


def check_answers(path: Path, lang: Lang | None = None) -> tuple[str, bool]:
    text = read_text(path)
    kinds = parse_answer_file(text).kinds()
    essays = [label for label, kind in kinds.items() if kind and kind.control == "lines"]
    answers = parse_answer_file(text, essays)
    lang = lang or answers.lang
    if not (answers.answers or answers.run):
        raise UserError(_NO_ANSWERS(lang), path)
    findings = list(_findings(answers, kinds, lang))
    signs = [sign for sign, _ in findings]
    lines = [_WHOSE(lang, student=answers.student, run=answers.run)] if answers.student and answers.run else []
    lines += [f"{sign}  {finding}" for sign, finding in findings]
    lines.append(_CLOSING(lang, read=signs.count(_READ), blank=signs.count(_EMPTY), faults=signs.count(_FAULT)))
    return "\n".join(lines), _FAULT not in signs


def _findings(answers: AnswerFile, kinds: dict[str, Kind | None], lang: Lang) -> Iterator[tuple[str, str]]:
    if not (answers.student and answers.run):
        yield _FAULT, _NO_HEADER(lang)
    for label, given in answers.conflicts:
        yield _FAULT, _TWICE(lang, label=label, lines=", ".join(str(typed.line) for typed in given))
    conflicting = {conflict.label for conflict in answers.conflicts}
    for label in sorted({*kinds, *answers.answers} - conflicting, key=lambda label: (len(label), label)):
        sign, finding = _reading(answers.answers.get(label, Typed("", 0)), kinds.get(label), lang)
        yield sign, f"{label}: {finding}"
    for stray in answers.strays:
        yield _FAULT if stray.rival else _UNCHECKED, _STRAY(lang, line=stray.line, text=stray.text[:80])


def _reading(typed: Typed, kind: Kind | None, lang: Lang) -> tuple[str, str]:
    """The sign and the finding for one part."""
    if kind is None and not typed.text:
        return _EMPTY, _BLANK(lang)
    if kind is None:
        return _UNCHECKED, f"{typed.text}  ->  {_UNKNOWN_FORM(lang)}"
    reading = kind.read(typed.text, lang)
    if reading.blank:
        return _EMPTY, (kind.blank_warning or _BLANK)(lang)
    if reading.cause and reading.value is None:
        return _FAULT, f"{typed.text[:80]}  ->  {reading.message} ({_LINE(lang, line=typed.line)})"
    if kind.marked_by == "person":
        return _READ, _WORDS(lang, count=len(typed.text.split()))
    return _READ, f"{typed.text}  ->  {_READ_AS(lang, value=reading.read_as)}"
