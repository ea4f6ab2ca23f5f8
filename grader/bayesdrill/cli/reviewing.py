"""The dialogue of `bayesdrill review`. Each decision is stored as it is made."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import click

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.cli.regrading import at_the_terminal
from bayesdrill.course.grades.changes import moves_text
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.grades.ledger import LedgerLine
from bayesdrill.course.review.questions import AnswerQuestion, AttemptQuestion, answer_questions, attempt_questions
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.attempts import Attempt
from bayesdrill.render.results.review import answer_text, attempts_text, file_text
from bayesdrill.rounds import reviewing
from bayesdrill.rounds.grading import grade_as_stored
from bayesdrill.rounds.reviewing import (
    DECIDED,
    MARKED,
    SET_ASIDE,
    copies_for,
    crops_for,
    unowned_files,
    unpack,
    unread_files,
)

_RULE = "\n" + "-" * 78
_YES = ("y", "s")
_WAITING = Phrase(
    "Waiting: {files} file(s), {attempts} student(s)' attempts, {answers} distinct answer(s).",
    "Aguardam: {files} arquivo(s), tentativas de {attempts} estudante(s), {answers} resposta(s) distinta(s).",
)
_DO_NOT_WAIT = Phrase(
    "\nThese hold up no grade. They cannot be read, and earn nothing unless you decide otherwise:",
    "\nEstas não seguram nota alguma. São ilegíveis, e nada valem a menos que você decida outra coisa:",
)
_STOPPED = Phrase("\nStopped. What you decided is kept.", "\nInterrompido. O que você decidiu está guardado.")
_WHOSE = Phrase(
    "Whose file is this? A student's id, or - to set it aside",
    "De quem é este arquivo? A matrícula, ou - para descartá-lo",
)
_WAIVE = Phrase(
    "Type y to grade without waiting for another download", "Digite s para corrigir sem esperar por outro download"
)
_ABSENT = Phrase("Type y if they did not sit the exam", "Digite s se não fez a prova")
_WHEN = Phrase(
    "When was the first one without a time sent? As 2027-03-14 21:51, or y for on time",
    "Quando foi enviada a primeira sem horário? Como 2027-03-14 21:51, ou s para no prazo",
)
_WHICH = Phrase(
    "Which attempt counts? Its number, or -1 to set the first aside",
    "Qual tentativa vale? O número, ou -1 para descartar a primeira",
)
_OR_BOTH = Phrase(
    ", or 1+2 for the second's answers over the first's", ", ou 1+2 para as respostas da segunda sobre as da primeira"
)
_YES_OR_WAIT = Phrase("type y, or press Enter to go on waiting", "digite s, ou tecle Enter para continuar esperando")
_POINTS = Phrase("Points, or a share such as 50%", "Pontos, ou uma porcentagem como 50%")
_OR_READ = Phrase(", or =TEXT to read the answer as TEXT", ", ou =TEXTO para ler a resposta como TEXTO")
_OR_ASIDE = Phrase(", or - if these files answer no part at all", ", ou - se estes arquivos não respondem a item algum")
_NUMBERED = Phrase("the attempts are numbered from 1 to {count}", "as tentativas vão de 1 a {count}")
_SKIP_OR_STOP = Phrase(" (Enter skips, q stops)", " (Enter pula, q encerra)")
_REASON = Phrase("Reason", "Motivo")


def list_questions(classwork: Classwork) -> None:
    run, lang = classwork.issued.run, classwork.issued.run.review_language
    files, answers = unowned_files(classwork), answer_questions(run)
    attempts = list(attempt_questions(classwork, list(run.grades().values())))
    for line in files:
        click.echo(file_text(line, unpack(run, {line.sha256: line.path}), lang))
    for attempt in attempts:
        click.echo(attempts_text(attempt, run.assignment.zones, copies_for(classwork, [attempt.student]), lang))
    waiting = [answer for answer in answers if answer.waits]
    for answer in waiting:
        click.echo(answer_text(answer, {}, in_full=False))
    click.echo(_WAITING(lang, files=len(files), attempts=len(attempts), answers=len(waiting)))
    if unreadable := [answer for answer in answers if not answer.waits]:
        click.echo(_DO_NOT_WAIT(lang))
        for answer in unreadable:
            click.echo(answer_text(answer, {}, in_full=False))


class Dialogue:
    """Files come first and then attempts, since they decide which answers there are."""

    def __init__(self, classwork: Classwork) -> None:
        self._classwork = classwork
        self._run: Run = classwork.issued.run
        self._graded_up_to = len(self._run.log.events)
        self._lang = classwork.issued.run.review_language
        self._asked: set[object] = set()

    def go_through(self) -> None:
        try:
            while self._ask_what_is_open():
                self._regrade()  # a decision may raise a new question, as when another attempt takes the lead
        except click.Abort:
            click.echo(_STOPPED(self._lang))

    def _ask_what_is_open(self) -> bool:
        """Returns whether anything was decided."""
        for ask_all in (self._ask_about_files, self._ask_about_attempts, self._ask_about_answers):
            ask_all()
            if len(self._run.log.events) > self._graded_up_to:
                return True
        return False

    def _regrade(self) -> None:
        grading = grade_as_stored(self._run, at_the_terminal()).grading
        if grading.moves:
            click.echo(moves_text(grading.moves))
        self._classwork = Classwork.of(self._run)
        self._graded_up_to = len(self._run.log.events)

    def _ask_about_files(self) -> None:
        for line in unowned_files(self._classwork):
            if self._is_new(line.key):
                click.echo(f"{_RULE}\n{file_text(line, unpack(self._run, {line.sha256: line.path}), self._lang)}\n")
                if self._ask_whose(line):
                    return  # the files that came with it may have followed it

    def _ask_whose(self, line: LedgerLine) -> bool:
        def assign(reply: str) -> None:
            if reply != SET_ASIDE:
                self._run.student(reply)
            reviewing.assign(self._classwork, line, reply, self._reason(DECIDED))

        return self._insist(_WHOSE(self._lang), assign)

    def _ask_about_attempts(self) -> None:
        for question in attempt_questions(self._classwork, list(self._run.grades().values())):
            if self._is_new((question.student, *question.doubts)):
                copies = copies_for(self._classwork, [question.student])
                click.echo(f"{_RULE}\n{attempts_text(question, self._run.assignment.zones, copies, self._lang)}\n")
                self._ask_about_attempt(question)

    def _ask_about_attempt(self, question: AttemptQuestion) -> None:
        if question.has("not_in_the_download"):
            self._insist(_WAIVE(self._lang), lambda it: self._waive(question, it))
        elif question.has("no_paper"):
            self._insist(_ABSENT(self._lang), lambda it: self._waive(question, it))
        elif question.has("no_time"):
            prompt = _WHEN(self._lang)
            self._insist(prompt, lambda reply: self._date(question, reply))
        else:
            prompt = _WHICH(self._lang)
            if len(question.versions) > 1:
                prompt += _OR_BOTH(self._lang)
            self._insist(prompt, lambda reply: self._choose(question, reply))

    def _waive(self, question: AttemptQuestion, reply: str) -> None:
        if reply.lower() not in _YES:
            raise UserError(_YES_OR_WAIT(self._lang))
        reviewing.waive(self._run, question.student, self._reason(DECIDED))

    def _date(self, question: AttemptQuestion, reply: str) -> None:
        if reply.lower() not in _YES:
            reviewing.tell_time(self._run, question.student, question.first_undated or 0, reply)
        else:
            reviewing.vouch(self._run, question, self._reason(DECIDED))

    def _choose(self, question: AttemptQuestion, reply: str) -> None:
        attempts = _numbered(question, reply.removeprefix("-"), self._lang)
        if reply.startswith("-"):
            reviewing.set_attempts_aside(self._run, question, attempts, self._reason(DECIDED))
        else:
            reviewing.choose(self._classwork, question.student, attempts, self._reason(DECIDED))

    def _ask_about_answers(self) -> None:
        questions = [question for question in answer_questions(self._run) if self._is_new(question.id)]
        set_aside: set[str] = set()
        for place, question in enumerate(questions, 1):
            beside = {unread.sha256 for unread in question.part.beside}
            if beside and beside <= set_aside:
                continue
            copies = copies_for(self._classwork, question.typed) | crops_for(self._run, question) if beside else {}
            click.echo(f"{_RULE}\n[{place}/{len(questions)}] {answer_text(question, copies)}\n")
            prompt = _POINTS(self._lang)
            if question.can_be_read:
                prompt += _OR_READ(self._lang)
            if unread_files(self._classwork, question):
                prompt += _OR_ASIDE(self._lang)
            self._insist(prompt, partial(self._decide, question, set_aside))

    def _decide(self, question: AnswerQuestion, set_aside: set[str], reply: str) -> None:
        files = unread_files(self._classwork, question)
        if reply == SET_ASIDE and files:
            reviewing.set_aside(self._run, files, self._reason(DECIDED))
            set_aside.update(file.sha256 for file in files)
            return
        now = datetime.now(UTC)
        decision = {"read_as": reply[1:]} if reply.startswith("=") else {"points": reply}
        question.decide("to see that it makes sense, before asking why", now, **decision)
        self._run.log.append(question.decide(self._reason(MARKED), now, **decision))

    def _insist(self, question: str, act: Callable[[str], None]) -> bool:
        """Returns whether it was answered."""
        while reply := click.prompt(question + _SKIP_OR_STOP(self._lang), default="", show_default=False).strip():
            if reply == "q":
                raise click.Abort
            try:
                act(reply)
                return True
            except UserError as error:
                click.echo(error.message)
        return False

    def _reason(self, default: Phrase) -> str:
        return str(click.prompt(_REASON(self._lang), default=default(self._run.assignment.language)))

    def _is_new(self, question: object) -> bool:
        """Each question is asked once in a sitting."""
        is_new = question not in self._asked
        self._asked.add(question)
        return is_new


def _numbered(question: AttemptQuestion, reply: str, lang: Lang) -> list[Attempt]:
    numbers = [int(piece) if re.fullmatch(r"\s*\d{1,3}\s*", piece) else 0 for piece in reply.split("+")]
    if not all(1 <= number <= len(question.versions) for number in numbers):
        raise UserError(_NUMBERED(lang, count=len(question.versions)))
    return [question.versions[number - 1][0].attempt for number in numbers]
