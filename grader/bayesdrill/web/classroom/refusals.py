"""What the server says when it does not do what was asked. Each says what became of the student's work."""

from bayesdrill.basics.language import Lang, Phrase

NOT_OPEN = Phrase("This assignment has not opened yet.", "Esta tarefa ainda não foi aberta.")
ON_PAPER = Phrase(
    "This is done on paper, and nothing is handed in here.", "Esta avaliação é feita em papel, e nada se entrega aqui."
)
PASS_EXPIRED = Phrase(
    "This page has expired. Open the assignment again from your course. What was saved is still there.",
    "Esta página expirou. Abra a tarefa de novo a partir do seu curso. O que foi salvo continua guardado.",
)
NOT_STORED = Phrase(
    "The server could not store this, so it was NOT received. Keep your work, try again, and tell your instructor.",
    "O servidor não pôde guardar isto, e NADA foi recebido. Guarde seu trabalho, tente de novo e avise o professor.",
)
BY_STATUS = {
    400: Phrase("This request could not be understood.", "Não foi possível entender este pedido."),
    403: Phrase("This came from another site, and was refused.", "Isto veio de outro site, e foi recusado."),
    404: Phrase(
        "There is nothing at this address. Check that you have the whole link, or ask your instructor for a new one.",
        "Não há nada neste endereço. Confira se o link está inteiro, ou peça outro ao professor.",
    ),
    413: Phrase(
        "This is too much, and was not received. The limits are {files} files, {megabytes} MB and {typed} characters.",
        "Isto é demais, e não foi recebido. Os limites são {files} arquivos, {megabytes} MB e {typed} caracteres.",
    ),
    429: Phrase(
        "This was not received: there is a limit of {most} a minute. Wait a moment, and try again.",
        "Isto não foi recebido: o limite é de {most} por minuto. Espere um pouco e tente de novo.",
    ),
    500: Phrase(
        "The server has a fault. Work is handed in only if you see its receipt. Try again, and tell your instructor.",
        "O servidor falhou. O trabalho só está entregue se aparecer o recibo. Tente de novo e avise o professor.",
    ),
    503: Phrase("The server is busy. Try again in a moment.", "O servidor está ocupado. Tente de novo em instantes."),
}


class Refusal(Exception):
    def __init__(self, status: int, message: str, lang: Lang) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.lang: Lang = lang
