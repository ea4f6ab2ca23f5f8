"""Why an answer is not right: a short code, and what to tell the student. No message tells a key.

A cause that only one kind has may stand in that kind's `messages`.
"""

from bayesdrill.answers.limits import MOST_DIGITS
from bayesdrill.basics.language import Lang, Phrase

MESSAGES = {
    "too_long": Phrase(
        "This is longer than {limit} characters. Shorten it.",
        "A resposta passa de {limit} caracteres. Escreva-a de forma mais curta.",
    ),
    "too_deep": Phrase(
        "This is nested more than {limit} levels deep. Simplify it.",
        "A expressão tem mais de {limit} níveis de aninhamento. Simplifique-a.",
    ),
    "too_large": Phrase(
        "This needs a number of more than {limit} digits. Check the exponents, or give a rounded value.",
        "Isso exige um número com mais de {limit} algarismos. Confira os expoentes ou dê um valor arredondado.",
    ),
    "syntax": Phrase(
        "This is not a complete expression. Check its brackets and operators.",
        "A expressão está incompleta. Confira os parênteses e os operadores.",
    ),
    "unknown_sign": Phrase(
        'The sign "{sign}" is not understood here. Use + - * / ^ and brackets.',
        'O sinal "{sign}" não é reconhecido aqui. Use + - * / ^ e parênteses.',
    ),
    "unknown_name": Phrase(
        '"{name}" is not understood here. Give only the value, without words.',
        '"{name}" não é reconhecido aqui. Escreva só o valor, sem palavras.',
    ),
    "unknown_symbol": Phrase(
        '"{name}" is not a symbol of this question. Use {symbols}.',
        '"{name}" não é um símbolo desta questão. Use {symbols}.',
    ),
    "no_answer": Phrase("There is no value here, only words.", "Não há nenhum valor aqui, só palavras."),
    "no_result": Phrase(
        "It is not clear which of these is your answer. Give only the result.",
        "Não ficou claro qual é a sua resposta. Escreva só o resultado.",
    ),
    "no_operator": Phrase(
        'An operator is missing before "{number}". Write * for times and ^ for a power.',
        'Falta um operador antes de "{number}". Use * para multiplicar e ^ para potência.',
    ),
    "bad_number": Phrase(
        '"{number}" is not a number. Use one decimal mark, with no space beside it; thousands go in groups of three.',
        '"{number}" não é um número. Use um só separador decimal, sem espaço ao lado; milhares vão em grupos de três.',
    ),
    "ambiguous": Phrase(
        '"{typed}" can mean {one} or {other}. Write the one that you mean.',
        '"{typed}" pode significar {one} ou {other}. Escreva a forma que você quis dizer.',
    ),
    "undefined": Phrase(
        "This has no value: look for a division by zero, or a root or logarithm of a negative number.",
        "Isso não tem valor definido: procure uma divisão por zero, ou raiz ou logaritmo de número negativo.",
    ),
    "hedge": Phrase(
        "This gives more than one answer, which is never right. Keep one.",
        "Há mais de uma resposta, o que nunca é aceito. Deixe só uma.",
    ),
    "disagreeing_chain": Phrase(
        "The sides of the equals sign have different values. Keep the one that you mean.",
        "Os lados da igualdade têm valores diferentes. Deixe só o que você quis dizer.",
    ),
    "unknown_label": Phrase(
        '"{name}" is not one of the options: {options}.', '"{name}" não é uma das opções: {options}.'
    ),
    "open_item": Phrase("At least one item is left open.", "Pelo menos um item ficou em branco."),
    "not_exact": Phrase(
        "Close, but a fraction or other exact form must be exactly right.",
        "Está perto, mas uma fração ou outra forma exata precisa ser exatamente igual à resposta.",
    ),
    "inexact_count": Phrase("Close, but a count must be exact.", "Está perto, mas uma contagem precisa ser exata."),
    "inexact_formula": Phrase(
        "Close, but a formula must be exact: write fractions instead of rounded decimals.",
        "Está perto, mas uma fórmula precisa ser exata: use frações em vez de decimais arredondados.",
    ),
    "too_few_digits": Phrase(
        "Too few digits: give at least three significant digits.",
        "Poucos algarismos: dê pelo menos três algarismos significativos.",
    ),
    "imprecise": Phrase(
        "This is near the expected answer, but outside the tolerance. Check both the method and the rounding.",
        "Está perto da resposta esperada, mas fora da tolerância. Confira o método e o arredondamento.",
    ),
    "not_a_probability": Phrase(
        "A probability lies between 0 and 1. A percentage needs its % sign.",
        "Uma probabilidade fica entre 0 e 1. Uma porcentagem precisa do sinal %.",
    ),
    "not_a_count": Phrase("A count is a whole number, 0 or more.", "Uma contagem é um número inteiro, 0 ou maior."),
    "different": Phrase("This is not the expected answer.", "Essa não é a resposta esperada."),
}


def explain(cause: str, lang: Lang, **details: object) -> str:
    return MESSAGES[cause](lang, **details)


class UnreadableError(ValueError):
    """Typed text that has no one meaning."""

    def __init__(self, cause: str, **details: object) -> None:
        super().__init__(cause)
        self.cause = cause
        self.details = details

    def __str__(self) -> str:
        return explain(self.cause, "en", **self.details) if self.cause in MESSAGES else self.cause


class TooLargeError(UnreadableError, OverflowError):
    """A number past the limit on digits, refused before it is computed."""

    def __init__(self) -> None:
        super().__init__("too_large", limit=MOST_DIGITS)
