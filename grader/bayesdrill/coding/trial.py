"""Marking one student's files for one programming exercise: first a job for the sandbox, then a mark per function."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from hashlib import sha256

from msgspec.structs import replace

from bayesdrill.answers import Verdict
from bayesdrill.answers.rules import ProgramScoring
from bayesdrill.authoring.bank import Entry
from bayesdrill.basics.files import read_text
from bayesdrill.basics.language import Lang, Phrase
from bayesdrill.coding.discretion import discreet_fault
from bayesdrill.coding.groups import credit_for
from bayesdrill.coding.judging import groups_text, judge_function
from bayesdrill.coding.messages import UNWRITTEN, fault_text
from bayesdrill.coding.outcomes import failures
from bayesdrill.coding.program import Program
from bayesdrill.coding.sandbox.jobs import Job, Limits, NoConfinementError, Piece, Report, SandboxError, Task
from bayesdrill.coding.sources import Sources
from bayesdrill.coding.values import Case
from bayesdrill.marking.marker import Mark

_RIVALS = Phrase(
    " Another version of it is in {files}, so your instructor will decide which counts.",
    " Há outra versão dela em {files}; o professor decidirá qual vale.",
)
_UNREADABLE = Phrase(
    "This function was not found, and a file could not be read: {error}",
    "Esta função não foi encontrada, e não foi possível ler um arquivo: {error}",
)
_NOT_RUN = Phrase(
    "Not run yet: the grading machine cannot confine programs ({reason}). The instructor can grade on another, or "
    "with --unconfined.",
    "Ainda não executada: a máquina da correção não consegue isolar programas ({reason}). O professor pode corrigir "
    "em outra, ou com --unconfined.",
)
_FOLLOWS = Phrase(
    "It fails only because of {names}, and passes every hidden case once that is put right.",
    "A função só falha por causa de {names}, e passa em todos os casos ocultos quando isso é corrigido.",
)
_STILL_WRONG = Phrase(" It also fails with {names} put right.", " A função também falha com a correção de {names}.")
_PARTLY_FOLLOWS = Phrase(
    "It fails partly because of {names}, so it was run again with that put right. {groups}",
    "A função falha em parte por causa de {names}, e foi executada de novo com isso corrigido. {groups}",
)
_PASSED_OVER = Phrase(" Code outside it was passed over: {fault}", " Um trecho fora dela foi ignorado: {fault}")


def job_for(
    sources: Sources,
    homes: Mapping[str, str],
    cases: Mapping[str, Sequence[Case]],
    *,
    cpu_seconds: float,
    allowed: Sequence[str],
    unconfined: bool,
) -> Job:
    """A job with the cases' arguments and not their answers. With `unconfined`, it runs where it cannot be confined."""
    tasks = []
    for name, home in homes.items():
        calls = tuple(case.arguments for case in cases[name])
        tasks.append(Task(file=home, function=name, calls=calls))
    return Job(
        pieces=tuple(sources.pieces),
        tasks=tuple(tasks),
        allowed=tuple(allowed),
        limits=Limits(cpu_seconds=cpu_seconds),
        confinement="if_possible" if unconfined else "required",
    )


class Trial:
    """A student's files, set against the hidden cases of their own variant."""

    def __init__(
        self,
        program: Program,
        files: Mapping[str, bytes],
        lang: Lang,
        names: Sequence[str] = (),
        scoring: ProgramScoring = "groups",
    ) -> None:
        self._program = program
        self._lang = lang
        # Stands where a typed answer would, so that an instructor's decision holds for these files and no others.
        self._version = sha256(b"\0".join(sorted(files.values()))).hexdigest()[:12] if files else ""
        self._sources = Sources(files)
        self._cases = {name: program.hidden_cases(name) for name in names or program.asked()}
        groups = program.hidden_groups if scoring == "groups" else {}
        self._groups = {name: groups.get(name, ()) for name in self._cases}
        self._homes = self._sources.homes(list(self._cases), program.file)

    def job(self, allowed: Sequence[str] = (), *, unconfined: bool = False) -> Job:
        job = job_for(
            self._sources,
            self._homes,
            self._cases,
            cpu_seconds=self._program.cpu_seconds,
            allowed=allowed,
            unconfined=unconfined,
        )
        return replace(job, tasks=tuple(map(self._resuming, job.tasks)))

    def marks(self, report: Report | SandboxError) -> dict[str, Mark]:
        """A mark for each function, by its name."""
        return {name: replace(self._mark(name, report), typed=self._version) for name in self._cases}

    def second_chances(self, job: Job, marks: Mapping[str, Mark]) -> Iterator[Job]:
        """For each wrong function that calls an earlier wrong one: the same calls, with a right one standing in."""
        wrong = [task for task in job.tasks if marks[task.function].verdict == Verdict.WRONG]
        solution = self._program.model_solution()
        for place, task in enumerate(wrong[1:], 1):
            called = self._sources.called_by(task.file, task.function)
            culprits = tuple(earlier.function for earlier in wrong[:place] if earlier.function in called)
            if culprits and solution.is_file():
                model = (Piece(file=solution.name, text=read_text(solution)),)
                yield replace(job, tasks=(task,), stand_ins=culprits, model=model)

    def followed_through(self, chance: Job, report: Report | SandboxError, mark: Mark, share: Fraction) -> Mark:
        """A function's mark after its second chance, with this share of what it gains there.

        Only which groups it passed is taken from that run, so nothing of the model's answers reaches the feedback.
        """
        if isinstance(report, SandboxError):
            return replace(self._not_run(report), typed=mark.typed)
        names = ", ".join(chance.stand_ins)
        function = chance.tasks[0].function
        groups = self._groups[function]
        failed = failures(self._cases[function], report.outcomes[0])
        gained = credit_for(groups, failed) - mark.credit
        if gained <= 0:
            return replace(mark, message=mark.message + _STILL_WRONG(self._lang, names=names))
        credit = mark.credit + share * gained
        if failed:
            # The first run's bugs and failing call may be the other function's doing.
            message = _PARTLY_FOLLOWS(self._lang, names=names, groups=groups_text(groups, failed, self._lang))
            return replace(mark, credit=credit, message=message, mistakes=(), detail="")
        message = _FOLLOWS(self._lang, names=names)
        return Mark(verdict=Verdict.FOLLOW_THROUGH, credit=credit, typed=mark.typed, message=message, waits=mark.waits)

    def _resuming(self, task: Task) -> Task:
        """A crash or an endless loop in one group must not cost the groups after it."""
        later_groups = self._groups[task.function][1:]
        return replace(task, resume_at=tuple(placed.start for placed in later_groups))

    def _mark(self, name: str, report: Report | SandboxError) -> Mark:
        if name not in self._homes:
            mark = Mark(verdict=Verdict.BLANK, credit=Fraction(0), message=UNWRITTEN(self._lang))
        elif isinstance(report, SandboxError):
            mark = self._not_run(report)
        else:
            mark = self._noting_rivals(name, self._judged(name, report))
        if mark.verdict == Verdict.BLANK and self._sources.unreadable:
            message = _UNREADABLE(self._lang, error=self._sources.unreadable[0])
            return Mark(verdict=Verdict.NEEDS_REVIEW, credit=Fraction(0), message=message, waits=True)
        return mark

    def _not_run(self, error: SandboxError) -> Mark:
        message = _NOT_RUN(self._lang, reason=error) if isinstance(error, NoConfinementError) else str(error)
        return Mark(verdict=Verdict.ERROR, credit=Fraction(0), message=message)

    def _judged(self, name: str, report: Report) -> Mark:
        outcomes = report.outcomes[list(self._homes).index(name)]
        words = self._sources.words
        mark = judge_function(self._program, name, self._cases[name], outcomes, self._lang, self._groups[name], words)
        if mark.verdict != Verdict.WRONG or mark.mistakes or not report.skipped:
            return mark
        # No bug explains it, so a top-level statement that failed may be the cause.
        told_already = any(outcome.fault in report.skipped for outcome in outcomes)
        needed = self._sources.called_by(self._homes[name], name)
        suspects = [fault for fault in report.skipped if not fault.spoils or needed.intersection(fault.spoils)]
        if told_already or not suspects:
            return mark
        passed_over = _PASSED_OVER(self._lang, fault=fault_text(discreet_fault(suspects[0], words), self._lang))
        return replace(mark, message=mark.message + passed_over)

    def _noting_rivals(self, name: str, mark: Mark) -> Mark:
        """The mark, left waiting if another file may hold the version that the student meant."""
        failed = mark.verdict != Verdict.RIGHT
        rivals = self._sources.rivals(self._homes[name], name, list(self._cases), self._program.file, failed=failed)
        if not rivals:
            return mark
        return replace(mark, message=mark.message + _RIVALS(self._lang, files=", ".join(rivals)), waits=True)


def matches_model_solution(entry: Entry, files: Mapping[str, bytes]) -> bool:
    """Whether the files hold most of the model solution, whatever has become of its comments, layout and names."""
    program = entry.exercise
    if not issubclass(program, Program):
        return False
    sources = Sources(files)
    return sources.copies(program.model_solution(), sources.homes(list(program.functions()), program.file))
