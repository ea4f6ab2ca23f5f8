"""A doubt about a hand-in, in the instructor's language."""

from collections.abc import Iterable

from bayesdrill.basics.language import Lang
from bayesdrill.course.grades.ledger import LedgerLine
from bayesdrill.intake.attempts import paths_of
from bayesdrill.intake.histories import Doubt, OwnFile

_IN_PORTUGUESE = {
    "unclear_owner": "há um arquivo de dono incerto que pode ser deste estudante",
    "wrong_header": "o cabeçalho traz a identificação de outra pessoa",
    "other_run": "o arquivo não indica esta lista, e pode responder a outros números",
    "old_sheet": "este trabalho é da lista anterior à reemissão",
    "several_senders": "estes arquivos vieram de contas diferentes",
    "several_programs": "há versões diferentes do mesmo programa",
    "several_attempts": "há tentativas diferentes, e os horários não dizem qual vale",
    "left_blank": "a tentativa que valeria deixa de fora algo que outra respondeu",
    "nothing_filled_in": "há uma entrega sem nada preenchido",
    "unread": "uma entrega que pode ser a última só pode ser lida por uma pessoa",
    "came_later": "isto chegou depois do trabalho corrigido, e pode emendá-lo",
    "draft": "isto é um rascunho que nunca foi enviado",
    "no_time": "não se sabe quando isto foi enviado",
    "no_late_policy": "entrega atrasada: defina late_penalty (pode ser 0) ou prorrogue o prazo",
    "not_in_the_download": "a lista do AVA e os arquivos baixados não conferem. Baixe ambos de novo",
    "keys_were_out": "isto pode ter sido enviado depois da liberação do gabarito",
    "paper_and_file": "há trabalho em arquivo e em papel: descarte o arquivo, ou esvazie a linha da planilha",
    "paper_incomplete": "faltam respostas ou notas na planilha: digite - para um item em branco",
    "other_paper": "há páginas de mais de uma prova, ou de uma prova que já não vale: diga de quem são, ou descarte-as",
    "blank_paper": "a folha de respostas está em branco. Se o estudante faltou, descarte estas páginas",
    "scan_and_workbook": "a planilha e a folha digitalizada diferem: esvazie as células dos itens de bolhas",
    "page_missing": "falta digitalizar uma página da folha de respostas",
    "no_paper": "está sem prova. Se a fez, marcou a matrícula de um colega: atribua-lhe a folha que traz seu nome",
    "close_id": "a matrícula marcada é parecida com a de um estudante sem prova. Diga em `review` se ele faltou",
    "was_excused": "isto chegou depois da dispensa. Desfaça a dispensa, ou conceda-a de novo",
}
_NO_OWNER = "não tem dono certo na lista da turma"


def doubt_text(doubt: Doubt, files: Iterable[OwnFile], lang: Lang) -> str:
    """`files` are the student's."""
    if lang == "en" or doubt.code not in _IN_PORTUGUESE:
        return doubt.message
    paths = paths_of((file for file in files if file.sha256 in doubt.files), lang)
    return ": ".join(filter(None, (_IN_PORTUGUESE[doubt.code], paths or doubt.cause.pt)))


def why_unowned(line: LedgerLine, lang: Lang) -> str:
    """The ledger's note names the sender and the candidates, so it is kept beside the Portuguese."""
    return line.note.en if lang == "en" else f"{_NO_OWNER} ({line.note.pt})"
