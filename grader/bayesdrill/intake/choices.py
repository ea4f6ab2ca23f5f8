"""What a person's word on a file, or on whole attempts, makes of a student's attempt."""

from collections.abc import Sequence
from datetime import datetime

from bayesdrill.intake.attempts import Attempt, hashes_of, holds_work, versions_by_name
from bayesdrill.intake.contents import unnumbered
from bayesdrill.intake.events import Chosen
from bayesdrill.intake.fold import Standing
from bayesdrill.intake.histories import OwnFile


def choose_attempts(
    student: str, standing: Standing, attempts: Sequence[Attempt], *, reason: str, at: datetime
) -> Chosen:
    """These attempts count, each over those before it. The person has had all the others before them."""
    programs: dict[str, list[OwnFile]] = {}
    for attempt in attempts:
        programs |= versions_by_name(attempt.programs)
    files = [file for attempt in attempts for file in (*attempt.answer_files, *attempt.others)]
    files += [program for versions in programs.values() for program in versions]

    others = [sending.attempt for sending in standing.sendings if sending.attempt not in attempts]
    passed_over = [file for file in standing.files if holds_work(file)]
    passed_over += [file for attempt in others for file in attempt.others]
    return _choice(student, files, passed_over, reason=reason, at=at)


def choose_file(student: str, standing: Standing, digest: str, *, reason: str, at: datetime) -> Chosen | None:
    """An answer file chooses its attempt, and a program joins the answers. Other work stays in doubt."""
    file = next(file for file in standing.files if file.sha256 == digest)
    attempts = [sending.attempt for sending in standing.sendings]
    carriers = [attempt for attempt in attempts if digest in hashes_of(attempt.files)]
    answered_by_it = [attempt for attempt in carriers if digest in hashes_of(attempt.answer_files)]
    own = next(reversed(answered_by_it or carriers), None)
    if file.contents.kind == "program":
        files, passed_over = _with_program(file, own, standing)
    elif own and (file.contents.kind == "answers" or not any(attempt.is_readable for attempt in attempts)):
        files, passed_over = _whole(own, standing)
    else:
        return None  # an attachment is no attempt beside work that we can read
    earlier = standing.choice.passed_over if standing.choice else ()
    passed_over += [file for file in standing.files if file.sha256 in earlier]
    return _choice(student, files, passed_over, reason=reason, at=at)


def _whole(attempt: Attempt, standing: Standing) -> tuple[list[OwnFile], list[OwnFile]]:
    """The attempt, with any program that a person has already put beside other answers."""
    own, chosen = versions_by_name(attempt.programs), versions_by_name(_chosen_programs(standing))
    was_chosen = standing.choice and set(hashes_of(attempt.answer_files)) <= set(standing.choice.files)
    programs = own | chosen if was_chosen else chosen | own
    files = [*attempt.answer_files, *(it for versions in programs.values() for it in versions)]
    if not attempt.is_readable:
        files += attempt.others
    written = {name for file in files if file.contents.kind == "program" for name in file.contents.functions}

    # A notebook's answers give way, but it stays in doubt while it has functions that this attempt lacks.
    answer_files = [file for file in standing.files if file.contents.kind == "answers"]
    passed_over = [file for file in answer_files if written.issuperset(file.contents.functions)]
    newest = max(file.since for file in files)
    for sending in standing.sendings:
        other = sending.attempt
        for program in other.programs:
            # A program that came later, and alone, was meant to go with these answers.
            is_an_addition = not other.answers and program.since > newest
            if written.issuperset(program.contents.functions) and not is_an_addition:
                passed_over.append(program)
    return files, passed_over


def _with_program(program: OwnFile, own: Attempt | None, standing: Standing) -> tuple[list[OwnFile], list[OwnFile]]:
    base, replaced = _answers_to_join(standing)
    programs = versions_by_name(own.programs if own else ())
    programs |= versions_by_name(base.programs)
    programs |= versions_by_name(_chosen_programs(standing))
    programs[unnumbered(program.file.name)] = [program]
    files = [*base.answer_files, *(it for versions in programs.values() for it in versions)]
    versions = [it for it in standing.files if it.contents.kind == "program" and unnumbered(it.file.name) in programs]
    return files, replaced + versions


def _answers_to_join(standing: Standing) -> tuple[Attempt, list[OwnFile]]:
    """The attempt with the answers that count or came last, and the answer files that it has plainly replaced."""
    answered = [sending for sending in standing.sendings if sending.attempt.answers]
    counting = [contender.attempt for contender in standing.contenders if contender.attempt.answers]
    if not answered:
        return standing.contenders[0].attempt if standing.contenders else Attempt(), []
    base = counting[0] if counting else answered[-1].attempt
    alike = [sending for sending in answered if sending.attempt.answers == base.answers]
    replaced = [it for it in answered if it in alike or any(it.is_before(other) for other in alike)]
    return base, [file for sending in replaced for file in sending.attempt.answer_files]


def _chosen_programs(standing: Standing) -> list[OwnFile]:
    chosen = standing.choice.files if standing.choice else ()
    programs = {file.sha256: file for file in standing.files if file.contents.kind == "program" and not file.set_aside}
    return [programs[digest] for digest in chosen if digest in programs]


def _choice(student: str, files: list[OwnFile], passed_over: list[OwnFile], *, reason: str, at: datetime) -> Chosen:
    chosen = hashes_of(files)
    passed = tuple(digest for digest in hashes_of(passed_over) if digest not in chosen)
    twofold = [file for file in files if file.contents.holds_both]
    answers = hashes_of(file for file in twofold if file.contents.kind == "answers")
    code = hashes_of(file for file in twofold if file.contents.kind == "program")
    return Chosen(
        student=student,
        files=chosen,
        passed_over=passed,
        for_answers_only=tuple(digest for digest in answers if digest not in code),
        for_code_only=tuple(digest for digest in code if digest not in answers),
        reason=reason,
        at=at,
    )
