"""The test page, with which an instructor tries their printer, pens and scanner before the exam."""

from typing import NamedTuple

from bayesdrill.answers.bubbles import Bubbles
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.basics.listing import listed
from bayesdrill.intake.hand_ins import ScannedPage

BUBBLES = Bubbles(options=("A", "B", "C", "D"))


class Task(NamedTuple):
    asks: Phrase
    answer: str | None  # None if it should go to a person
    has_bubbles: bool = True


_TASKS = (
    Task(Phrase("Fill A with a pen", "Preencha A à caneta"), "A"),
    Task(Phrase("Fill B with a pencil", "Preencha B a lápis"), "B"),
    Task(Phrase("Cross C with a pen", "Marque C com um X, à caneta"), "C"),
    Task(Phrase("Cross D with a pencil", "Marque D com um X, a lápis"), "D"),
    Task(Phrase("Tick B with a pen", "Marque B com um visto, à caneta"), "B"),
    Task(Phrase("Tick A with a pencil", "Marque A com um visto, a lápis"), "A"),
    Task(Phrase("Leave this blank", "Deixe em branco"), ""),
    Task(Phrase("Fill both A and C", "Preencha A e C"), None),
    Task(Phrase("Write 3/7 with a pen", "Escreva 3/7 à caneta"), None, has_bubbles=False),
    Task(Phrase("Write 1 lightly with a pencil", "Escreva 1 a lápis, de leve"), None, has_bubbles=False),
    Task(Phrase("Leave this blank", "Deixe em branco"), "", has_bubbles=False),
)
TASKS = {str(number): task for number, task in enumerate(_TASKS, 1)}

_NOT_LINED_UP = Phrase(
    "could not be lined up: all four corner codes should be in the picture",
    "não pôde ser alinhada: os quatro códigos dos cantos devem aparecer na imagem",
)
_MISREAD = Phrase(
    "was MISREAD in {places}. If it was filled in as it asks, scan darker, and in grey",
    "foi LIDA ERRADO em {places}. Se foi preenchida como se pede, digitalize mais escuro, e em tons de cinza",
)
_WOULD_WAIT = Phrase(
    "was not misread, but {places} would wait for a person. Try grey at 200 dpi",
    "não foi lida errado, mas uma pessoa teria de ler {places}. Tente tons de cinza a 200 dpi",
)
_READ_WELL = Phrase("was read as it should be, in all {count} places", "foi lida como devia, nos {count} campos")


def verdict_on(page: ScannedPage, lang: Lang) -> str:
    """It completes "The test page ..."."""
    if not page.is_aligned:
        return _NOT_LINED_UP(lang)
    wrong = [part.label for part in page.parts if not part.doubt and part.text != TASKS[part.label].answer]
    unsure = [part.label for part in page.parts if part.doubt and TASKS[part.label].answer is not None]
    if wrong:
        return _MISREAD(lang, places=listed(wrong, len(TASKS), lang))
    if unsure:
        return _WOULD_WAIT(lang, places=listed(unsure, len(TASKS), lang))
    return _READ_WELL(lang, count=len(TASKS))
