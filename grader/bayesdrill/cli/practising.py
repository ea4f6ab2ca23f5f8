"""The dialogue of `bayesdrill practice` in the terminal."""

import shutil
from contextlib import suppress
from pathlib import Path
from textwrap import fill

import click

from bayesdrill.answers import Verdict
from bayesdrill.authoring.variant import Question
from bayesdrill.basics.language import Phrase
from bayesdrill.practice.drill import Coach, Drill
from bayesdrill.render.markup import to_text
from bayesdrill.render.practice import progress_markdown, solution_markdown, verdict_markdown
from bayesdrill.render.scaffolds import write_new

# They begin with a sign, because a letter could be an answer.
_KEYS = Phrase(
    "Type an answer, or: ? for a hint, ! for the solution, Enter to move on, :q to stop.",
    "Digite uma resposta, ou: ? para uma dica, ! para a resolução, Enter para seguir, :q para sair.",
)
_NO_HINT = Phrase("There is no further hint.", "Não há mais dicas.")
_STARTER = Phrase(
    "Write your code in {file}, and try it with: bayesdrill check {file}",
    "Escreva seu código em {file} e teste-o com: bayesdrill check {file}",
)
_WIDEST = 100
_COLOURS = {Verdict.RIGHT: "green", Verdict.FOLLOW_THROUGH: "green", Verdict.WRONG: "red"}


def practise(coach: Coach) -> None:
    with suppress(click.Abort):
        while True:
            drill = coach.deal()
            click.secho(f"\n{to_text(drill.variant.title())}\n", bold=True)
            say(drill.variant.statement())
            if drill.variant.exercise.kind == "program":
                _hand_out(drill)
                return
            click.secho(f"\n{_KEYS(coach.lang)}", dim=True)
            for asked in drill.variant.questions:
                _work_on(drill, asked)
    click.echo()
    say(progress_markdown(coach.progress, coach.lang))


def say(markdown: str, colour: str | None = None) -> None:
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    for line in to_text(markdown).splitlines():
        # Two spaces in a row are a table's alignment, which wrapping would spoil.
        click.secho(line if "  " in line else fill(line, width, break_on_hyphens=False), fg=colour)


def _work_on(drill: Drill, asked: Question) -> None:
    variant, state = drill.variant, drill.states[asked.letter]
    click.echo()
    say(f"({asked.letter}) {variant.ask(asked)}")
    while not (state.solved or state.revealed):
        form = asked.kind.describe(variant.lang)
        reply = click.prompt(f"[{form}]", default="", show_default=False, prompt_suffix=" > ").strip()
        match reply:
            case "":
                return
            case ":q":
                raise click.Abort
            case "?":
                say(drill.hint(asked) or _NO_HINT(variant.lang), "cyan")
            case "!":
                drill.reveal(asked)
                if state.mark and state.mark.mistakes:
                    say(verdict_markdown(variant, asked, state.mark, explained=True))
            case _:
                mark = drill.answer(asked, reply)
                say(verdict_markdown(variant, asked, mark, explained=False), _COLOURS.get(mark.verdict, "yellow"))
    if state.revealed:
        say(solution_markdown(variant, asked))


def _hand_out(drill: Drill) -> None:
    variant = drill.variant
    for asked in variant.questions:
        say(f"({asked.letter}) {variant.ask(asked)}")
    files = {Path(variant.entry.id, name): text for name, text in variant.exercise.handout_files(variant.lang).items()}
    write_new({path: text for path, text in files.items() if not path.exists()})
    click.echo("\n" + _STARTER(variant.lang, file=next(iter(files))))
