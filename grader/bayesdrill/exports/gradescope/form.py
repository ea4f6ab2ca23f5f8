"""What a student sees at once on Gradescope: whether their upload could be read. No mark has a say in it."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.notebooks import is_notebook
from bayesdrill.coding.sources import Sources
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.grades.programs import program_files
from bayesdrill.exports.gradescope.results import Form
from bayesdrill.intake.attempts import Attempt, paths_of
from bayesdrill.render.check import check_answers

STRANGER = Phrase(
    "The e-mail of your Gradescope account is not on the class list. Your files are stored. Tell your instructor.",
    "O e-mail da sua conta no Gradescope não está na lista da turma. Seus arquivos estão guardados. Avise o professor.",
)
GROUP = Phrase(
    "Each student has their own numbers, so a group's submission cannot be marked. Hand in on your own.",
    "Cada estudante tem os próprios números, então uma entrega em grupo não pode ser corrigida. Entregue a sua.",
)
_NO_ANSWERS = Phrase(
    "No answer file could be taken. Upload your answers.txt, filled in, as plain text.",
    "Nenhum arquivo de respostas pôde ser aceito. Envie o seu answers.txt preenchido, em texto simples.",
)
_FOUND = Phrase("ok  {name}: found in your program", "ok  {name}: encontrada no seu programa")
_NOT_FOUND = Phrase("!!  {name}: no program of yours defines it", "!!  {name}: nenhum programa seu a define")
_SEVERAL = Phrase("there are different versions. Upload one.", "há versões diferentes. Envie só uma.")
_CONCERNS = {
    "wrong_header": Phrase(
        "its header does not name you. Fill in the file from your own handout.",
        "o cabeçalho não traz a sua identificação. Preencha o arquivo que você recebeu.",
    ),
    "other_run": Phrase("it is for another assignment.", "é de outra lista."),
    "unread": Phrase("it is no answer file or program.", "não é um arquivo de respostas nem um programa."),
    "old_sheet": Phrase("it is for the sheet that was replaced.", "é da lista que foi substituída."),
    "nothing_filled_in": Phrase("nothing is filled in.", "nada foi preenchido."),
    "several_attempts": _SEVERAL,
    "several_programs": _SEVERAL,
}
_WAITS = Phrase("your instructor will look at it.", "o professor vai conferir.")


def form_of(classwork: Classwork, student: str) -> Form:
    lang = classwork.assignment.language
    standing, terms = classwork.standing(student), classwork.terms(student)
    attempt = standing.contenders[0].attempt if standing.contenders else Attempt()

    findings = []
    for doubt in standing.doubts:
        paths = paths_of(file for file in standing.files if file.sha256 in doubt.files)
        findings.append(Form(f"!!  {paths}: {_CONCERNS.get(doubt.code, _WAITS)(lang)}", sound=False))
    if attempt.answered(terms) != terms.labels | terms.functions:
        unread = [file for file in standing.unread if not file.doubt and file.contents.kind == "unread"]
        findings += [Form(f"!!  {file.path}: {_CONCERNS['unread'](lang)}", sound=False) for file in unread]
    findings += _functions(sorted(terms.functions), program_files(classwork.issued, attempt), lang)
    if terms.labels:
        findings.append(_answers(classwork, attempt, lang))
    return Form("\n".join(finding.report for finding in findings), all(finding.sound for finding in findings))


def _answers(classwork: Classwork, attempt: Attempt, lang: Lang) -> Form:
    if not attempt.answer_files:
        return Form(_NO_ANSWERS(lang), sound=False)
    with TemporaryDirectory() as scratch:
        received = attempt.answer_files[-1].file
        path = Path(scratch, "sheet.ipynb" if is_notebook(received.name) else "answers.txt")
        path.write_bytes(classwork.issued.run.files.get(received.sha256) or b"")
        return Form(*check_answers(path, lang))


def _functions(names: list[str], programs: dict[str, bytes], lang: Lang) -> Iterator[Form]:
    defined = Sources(programs).defined(names)
    for name in names:
        yield Form((_FOUND if name in defined else _NOT_FOUND)(lang, name=name), sound=name in defined)
