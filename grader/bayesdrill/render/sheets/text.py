"""A variant as plain text, for the terminal."""

from textwrap import indent

from bayesdrill.authoring.variant import Question, Variant
from bayesdrill.basics.language import Phrase
from bayesdrill.render.markup import to_text

_ANSWER = Phrase("Answer", "Resposta")
_HINT = Phrase("Hint", "Dica")
_MISTAKE = Phrase("Mistake", "Erro")
_RUBRIC = Phrase("Rubric", "Critérios")


def variant_text(variant: Variant, *, solution: bool = False) -> str:
    title = to_text(variant.title())
    blocks = [f"{title}\n{'=' * len(title)}", to_text(variant.statement())]
    for asked in variant.questions:
        blocks.append(f"({asked.letter}) {to_text(variant.ask(asked))}")
        if solution:
            blocks += [indent(block, "    ") for block in _solution(variant, asked) if block]
    return "\n\n".join(blocks)


def _solution(variant: Variant, asked: Question) -> list[str]:
    lang = variant.lang
    blocks = [f"{_HINT(lang)}: {to_text(hint)}" for hint in variant.hints(asked)]
    blocks.append(to_text(variant.solution(asked)))
    if rubric := variant.rubric(asked):
        blocks.append(f"{_RUBRIC(lang)}:\n{to_text(rubric)}")
    if asked.kind.marked_by == "key":
        blocks.append(f"{_ANSWER(lang)}: {variant.written_key(asked)}")
    for name, value in variant.mistakes(asked).items():
        written = asked.kind.write(value, lang)
        gives = f" ({written})" if written else ""
        heading = f"{_MISTAKE(lang)}{gives}: {variant.mistake_title(name)}."
        blocks.append(f"{heading}\n{indent(to_text(variant.explain(name, value)), '  ')}")
    return blocks
