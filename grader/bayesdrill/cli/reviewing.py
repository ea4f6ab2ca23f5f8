"""The dialogue of `bayesdrill review`. Each decision is stored as it is made."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import click

from bayesdrill.basics.errors import UserError
from bayesdrill.cli.regrading import at_the_terminal
from bayesdrill.course.changes import moves_text
from bayesdrill.course.classwork import Classwork
from bayesdrill.course.ledger import LedgerLine
from bayesdrill.course.questions import AnswerQuestion, AttemptQuestion, answer_questions, attempt_questions
from bayesdrill.course.run import Run
from bayesdrill.intake.attempts import Attempt
from bayesdrill.intake.histories import OwnFile
from bayesdrill.render.results.review import answer_text, attempts_text, file_text
from bayesdrill.rounds import reviewing
from bayesdrill.rounds.grading import grade_as_stored
from bayesdrill.rounds.reviewing import SET_ASIDE, copies_for, crops_for, unowned_files, unpack

_RULE = "\n" + "-" * 78
_DECIDED, _MARKED = "Decided on review.", "Marked on review."


def list_questions(classwork: Classwork) -> None:
    run = classwork.issued.run
    files, answers = unowned_files(classwork), answer_questions(run)
    attempts = list(attempt_questions(classwork, list(run.grades().values())))
    for line in files:
        click.echo(file_text(line, unpack(run, {line.sha256: line.path})))
    for attempt in attempts:
        click.echo(attempts_text(attempt, run.assignment.zones, copies_for(classwork, [attempt.student])))
    for answer in answers:
        click.echo(answer_text(answer, {}, in_full=False))
    click.echo(
        f"Waiting: {len(files)} file(s), {len(attempts)} student(s)' attempts, {len(answers)} distinct answer(s)."
    )


class Dialogue:
    """Files come first and then attempts, since they decide which answers there are."""

    def __init__(self, classwork: Classwork) -> None:
        self._classwork = classwork
        self._run: Run = classwork.issued.run
        self._graded_up_to = len(self._run.log.events)
        self._asked: set[object] = set()

    def go_through(self) -> None:
        try:
            while self._ask_what_is_open():
                self._regrade()  # a decision may raise a new question, as when another attempt takes the lead
        except click.Abort:
            click.echo("\nStopped. What you decided is kept.")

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
                click.echo(f"{_RULE}\n{file_text(line, unpack(self._run, {line.sha256: line.path}))}\n")
                if self._ask_whose(line):
                    return  # the files that came with it may have followed it

    def _ask_whose(self, line: LedgerLine) -> bool:
        def assign(reply: str) -> None:
            if reply != SET_ASIDE:
                self._run.student(reply)
            reviewing.assign(self._classwork, line, reply, _reason(_DECIDED))

        return _insist(f"Whose file is this? A student's id, or {SET_ASIDE} to set it aside", assign)

    def _ask_about_attempts(self) -> None:
        for question in attempt_questions(self._classwork, list(self._run.grades().values())):
            if self._is_new((question.student, *question.doubts)):
                copies = copies_for(self._classwork, [question.student])
                click.echo(f"{_RULE}\n{attempts_text(question, self._run.assignment.zones, copies)}\n")
                self._ask_about_attempt(question)

    def _ask_about_attempt(self, question: AttemptQuestion) -> None:
        if question.has("not_in_the_download"):
            _insist("Type y to grade without waiting for another download", lambda it: self._waive(question, it))
        elif question.has("no_time"):
            prompt = "When was the first one without a time sent? As 2027-03-14 21:51, or y for on time"
            _insist(prompt, lambda reply: self._date(question, reply))
        else:
            prompt = "Which attempt counts? Its number, or -1 to set the first aside"
            if len(question.versions) > 1:
                prompt += ", or 1+2 for the second's answers over the first's"
            _insist(prompt, lambda reply: self._choose(question, reply))

    def _waive(self, question: AttemptQuestion, reply: str) -> None:
        if reply.lower() != "y":
            raise UserError("type y, or press Enter to go on waiting")
        reviewing.waive(self._run, question.student, _reason(_DECIDED))

    def _date(self, question: AttemptQuestion, reply: str) -> None:
        if reply.lower() != "y":
            reviewing.tell_time(self._run, question.student, question.first_undated or 0, reply)
        else:
            reviewing.vouch(self._run, question, _reason(_DECIDED))

    def _choose(self, question: AttemptQuestion, reply: str) -> None:
        attempts = _numbered(question, reply.removeprefix("-"))
        if not reply.startswith("-"):
            reviewing.choose(self._classwork, question.student, attempts, _reason(_DECIDED))
            return
        # A file that another attempt has too is not this one's to lose.
        others = [sendings[0].attempt for sendings in question.versions if sendings[0].attempt not in attempts]
        kept = {file.sha256 for attempt in others for file in attempt.files}
        sent = [it.attempt for sendings in question.versions if sendings[0].attempt in attempts for it in sendings]
        files = [file for attempt in sent for file in attempt.files if file.sha256 not in kept]
        if not files:
            raise UserError("all of its files are also part of another attempt: choose the one that counts")
        reviewing.set_aside(self._run, files, _reason(_DECIDED))

    def _ask_about_answers(self) -> None:
        questions = [question for question in answer_questions(self._run) if self._is_new(question.id)]
        set_aside: set[str] = set()
        for place, question in enumerate(questions, 1):
            beside = {unread.sha256 for unread in question.part.beside}
            if beside and beside <= set_aside:
                continue
            copies = copies_for(self._classwork, question.typed) | crops_for(self._run, question) if beside else {}
            click.echo(f"{_RULE}\n[{place}/{len(questions)}] {answer_text(question, copies)}\n")
            prompt = "Points, or a share such as 50%"
            if question.can_be_read:
                prompt += ", or =TEXT to read the answer as TEXT"
            if self._unread_files(question):
                prompt += f", or {SET_ASIDE} if these files answer no part at all"
            _insist(prompt, partial(self._decide, question, set_aside))

    def _unread_files(self, question: AnswerQuestion) -> list[OwnFile]:
        beside = {unread.sha256 for unread in question.part.beside}
        standing = self._classwork.standing(next(iter(question.typed)))
        unread = {file.sha256 for file in standing.unread} & beside
        return [file for file in standing.files if file.sha256 in unread]

    def _decide(self, question: AnswerQuestion, set_aside: set[str], reply: str) -> None:
        files = self._unread_files(question)
        if reply == SET_ASIDE and files:
            reviewing.set_aside(self._run, files, _reason(_DECIDED))
            set_aside.update(file.sha256 for file in files)
            return
        now = datetime.now(UTC)
        decision = {"read_as": reply[1:]} if reply.startswith("=") else {"points": reply}
        question.decide("to see that it makes sense, before asking why", now, **decision)
        self._run.log.append(question.decide(_reason(_MARKED), now, **decision))

    def _is_new(self, question: object) -> bool:
        """Each question is asked once in a sitting."""
        is_new = question not in self._asked
        self._asked.add(question)
        return is_new


def _numbered(question: AttemptQuestion, reply: str) -> list[Attempt]:
    numbers = [int(piece) if re.fullmatch(r"\s*\d{1,3}\s*", piece) else 0 for piece in reply.split("+")]
    if not all(1 <= number <= len(question.versions) for number in numbers):
        raise UserError(f"the attempts are numbered from 1 to {len(question.versions)}")
    return [question.versions[number - 1][0].attempt for number in numbers]


def _insist(question: str, act: Callable[[str], None]) -> bool:
    """Returns whether it was answered."""
    while reply := click.prompt(f"{question} (Enter skips, q stops)", default="", show_default=False).strip():
        if reply == "q":
            raise click.Abort
        try:
            act(reply)
            return True
        except UserError as error:
            click.echo(error.message)
    return False


def _reason(default: str) -> str:
    return str(click.prompt("Reason", default=default))
