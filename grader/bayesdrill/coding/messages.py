"""Telling a student what their function did, in terms of their own code."""

import re
from typing import Any

from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.patterns import Sample, sample_misfit
from bayesdrill.coding.sandbox.jobs import Fault, FaultKind, Opaque, Outcome, Place
from bayesdrill.coding.showing import as_source, call_source, result_source, wrapped
from bayesdrill.coding.values import Case

UNWRITTEN = Phrase("This function was not written.", "Esta função não foi escrita.")
_UNFINISHED = Phrase("It reaches code that was not written.", "A função chega a um trecho que não foi escrito.")
_NEEDS_BROKEN = Phrase(
    "It needs {name}, which cannot run until this is mended{why}.",
    "A função precisa de {name}, que só roda depois de corrigido isto{why}.",
)
_LONGEST_RESULT = 600
_FAULTS: dict[FaultKind, Phrase] = {
    "raised": Phrase("It raised {error}.", "A função levantou {error}."),
    "syntax": Phrase("There is a syntax error{why}.", "Há um erro de sintaxe{why}."),
    "missing": Phrase(
        "No function of this name is defined at the top level of your file.",
        "Nenhuma função com este nome está definida no nível principal do seu arquivo.",
    ),
    "time": Phrase(
        "It ran out of time. Look for a loop that never ends.", "O tempo se esgotou. Procure um laço que não termina."
    ),
    "asleep": Phrase("It was stopped while sleeping or waiting.", "A execução foi interrompida enquanto esperava."),
    "memory": Phrase("It ran out of memory.", "A memória se esgotou."),
    "disk": Phrase("It wrote too much to files.", "A função gravou dados demais em arquivos."),
    "exit": Phrase("It ended Python instead of returning.", "A função encerrou o Python em vez de retornar."),
    "crash": Phrase("It crashed the Python interpreter.", "A função derrubou o interpretador Python."),
    "too_large": Phrase("Its result is far too large.", "O resultado é grande demais."),
}
_REFUSED_IMPORT = Phrase(
    "It needs {message}, which is neither a file that you handed in nor an allowed library.",
    "A função precisa de {message}, que não é um arquivo entregue nem uma biblioteca permitida.",
)
_REFUSED_ACTION = Phrase(
    " Graded programs cannot use other files, the network or other processes.",
    " Durante a correção, os programas não podem usar outros arquivos, a rede nem outros processos.",
)
_LINE = Phrase("{file}, line {line}: {text}", "{file}, linha {line}: {text}")
_CELL = Phrase("{file}, cell {cell}, line {line}: {text}", "{file}, célula {cell}, linha {line}: {text}")
_NO_RETURN = Phrase("It returned None. Is a return missing?", "A função retornou None. Falta um return?")
_OPAQUE = Phrase(
    "It returned an object of type {name}, and not numbers, text, lists, dicts or arrays.",
    "A função retornou um objeto do tipo {name}, e não números, texto, listas, dicionários ou arrays.",
)
_GAVE = Phrase("# yours", "# o seu resultado")
_EXPECTED = Phrase("# expected", "# o esperado")
_WRONG_SIZE = Phrase("{size} draws, in the form that is asked for", "{size} sorteios, na forma pedida")
_COUNT = Phrase("{outcome} in {count} of {size} draws", "{outcome} em {count} de {size} sorteios")
_ABOUT = Phrase("in about {count}", "em cerca de {count}")
_NEVER = Phrase("in none", "em nenhum")


def unwritten(outcome: Outcome, lang: Lang) -> str:
    """The message for an unwritten function. Its line tells whether it is this one, or one that it calls."""
    assert outcome.fault
    if outcome.fault.place:
        return f"{_UNFINISHED(lang)} {place_text(outcome.fault.place, lang)}"
    return fault_text(outcome.fault, lang)


def cause(function: str, outcome: Outcome, lang: Lang) -> str:
    """Why a call failed, in plain text. It is empty for a value that is simply wrong."""
    fault = outcome.fault
    if fault and fault.place and fault.spoils and function not in fault.spoils:
        return f"{_NEEDS_BROKEN(lang, name=fault.spoils[0], why=_why(fault))} {place_text(fault.place, lang)}"
    if fault:
        return fault_text(fault, lang)
    if isinstance(outcome.value, Opaque):
        return _OPAQUE(lang, name=outcome.value.type_name)
    return _NO_RETURN(lang) if outcome.value is None else ""


def fault_text(fault: Fault, lang: Lang) -> str:
    phrase = _REFUSED_IMPORT if "RefusedImportError" in fault.classes else _FAULTS[fault.kind]
    text = phrase(lang, error=_error(fault), message=fault.message, why=_why(fault))
    if "PermissionError" in fault.classes:
        text += _REFUSED_ACTION(lang)
    return f"{text} {place_text(fault.place, lang)}" if fault.place else text


def place_text(place: Place, lang: Lang) -> str:
    phrase = _LINE if place.cell is None else _CELL
    return phrase(lang, file=place.file, cell=place.cell, line=place.line, text=place.text)


def comparison(function: str, case: Case, outcome: Outcome, lang: Lang) -> str:
    """A failing call, what it gave and what it should have given."""
    gave, wanted = _results(case.expected, outcome, lang)
    lines = [f">>> {call_source(function, case.arguments)}"]
    if gave:
        lines += [_GAVE(lang), gave]
    return "\n".join([*lines, _EXPECTED(lang), wanted])


def fenced(code: str) -> str:
    """A Markdown block that nothing in `code` can close."""
    longest_run = max(map(len, re.findall("`+", code)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}python\n{code}\n{fence}"


def _results(expected: Any, outcome: Outcome, lang: Lang) -> tuple[str, str]:
    """What a call gave, and what it should have given. A sample is told by the outcome that is furthest off."""
    if outcome.fault:
        return _error(outcome.fault), result_source(expected, lang)
    misfit = sample_misfit(expected, outcome.value) if isinstance(expected, Sample) else None
    if misfit is None:
        return _shortened(outcome.value), result_source(expected, lang)
    if misfit.chance is None:
        return _shortened(outcome.value), _WRONG_SIZE(lang, size=expected.size)
    gave = _COUNT(lang, outcome=_shortened(misfit.outcome), count=misfit.count, size=expected.size)
    wanted = _ABOUT(lang, count=round(misfit.chance * expected.size)) if misfit.chance else _NEVER(lang)
    return gave, wanted


def _why(fault: Fault) -> str:
    return f": {fault.message}" if fault.message else ""


def _error(fault: Fault) -> str:
    """An exception as Python prints it, and nothing for any other fault."""
    if fault.kind == "syntax":
        return f"SyntaxError{_why(fault)}"
    if fault.kind != "raised":
        return ""
    return next(iter(fault.classes), "Exception") + _why(fault)


def _shortened(value: Any) -> str:
    text = f"<{value.type_name}>" if isinstance(value, Opaque) else as_source(value, rounded=True)
    return wrapped(text if len(text) <= _LONGEST_RESULT else f"{text[:_LONGEST_RESULT]}…")
