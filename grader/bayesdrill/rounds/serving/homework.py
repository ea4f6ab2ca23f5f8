"""One student's assignment on the server: their draft, their hand-ins, and the feedback that they may have."""

from collections.abc import Collection, Mapping, Sequence, Sized
from datetime import datetime, timedelta
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from bayesdrill.answers import Kind, Reading
from bayesdrill.answers.answer_file import parse_answer_file
from bayesdrill.basics.files import MEGABYTE
from bayesdrill.basics.language import Phrase
from bayesdrill.course.issue.handouts import files_in_handout, printed_terms
from bayesdrill.course.sheet import Sheet, SheetOutline, labelled_parts, sheet_name
from bayesdrill.course.storage.mailbox import Draft, flush_mailbox, new_code
from bayesdrill.course.storage.outlooks import Outlook
from bayesdrill.intake.events import KeysReleased
from bayesdrill.intake.terms import days_late, edition_code
from bayesdrill.intake.tree import LARGEST_FILE, clean_name
from bayesdrill.platforms.server import Posted, Upload, answer_file
from bayesdrill.render.results.feedback import feedback_page
from bayesdrill.rounds.results import feedback_job
from bayesdrill.rounds.serving.served import ServedRun

MOST_FILES = 50
LARGEST_HAND_IN = 50 * MEGABYTE  # of new files
MOST_HAND_INS = 500
MOST_STORED = 200 * MEGABYTE  # for one student
MOST_TYPED = 200_000  # characters in all the boxes, so that their answer file is never too large to be read
_LONGEST_NAME = 150
_MAY_HOLD_CODE = (".py", ".py.txt", ".ipynb", ".zip")

_NOTHING = Phrase("There was no answer and no file to hand in.", "Não havia resposta nem arquivo para entregar.")
_TOO_MANY = Phrase("A hand-in may have up to {most} files.", "Uma entrega pode ter até {most} arquivos.")
_TOO_OFTEN = Phrase("An assignment takes up to {most} hand-ins.", "Uma tarefa aceita até {most} entregas.")
_TOO_LARGE = Phrase("{name} is over the limit of {most} MB.", "{name} passa do limite de {most} MB.")
_TOO_MUCH = Phrase(
    "These files together are over the limit of {most} MB.", "Juntos, estes arquivos passam do limite de {most} MB."
)
_TOO_LONG = Phrase(
    "Your answers are over the limit of {most} characters.", "Suas respostas passam do limite de {most} caracteres."
)
_FULL = Phrase(
    "Your files would be over the limit of {most} MB for this assignment.",
    "Seus arquivos passariam do limite de {most} MB desta tarefa.",
)
_REISSUED = Phrase("You have been given a new sheet. Open it again.", "Você recebeu uma nova lista. Abra-a novamente.")


class Declined(Exception):
    """Why nothing was stored, in the student's language."""


class OverALimit(Declined):
    pass


class Homework:
    """It lasts for one request, which arrived `now`."""

    def __init__(self, served: ServedRun, student: str, now: datetime) -> None:
        self.served = served
        self.now = now
        with served.run() as run:
            self.student = run.students[student]
            self.assignment = run.assignment
            self.edition = run.edition_of(student)
            self._run_id = run.header.id
        self.lang = self.assignment.language
        self.sheet_name = sheet_name(student, self.edition)
        self._known_kinds: dict[int, dict[str, Kind]] = {}

    @property
    def has_begun(self) -> bool:
        return self.assignment.opens is None or self.assignment.opens <= self.now

    @cached_property
    def is_open(self) -> bool:
        """Whether the sheet may be seen and answered here."""
        return self.has_begun and not self.served.is_closed

    @cached_property
    def due(self) -> datetime | None:
        with self.served.run() as run:
            outlook = run.outlooks.get(self.student.id)
        deadline = self.assignment.deadline_for(self.student.id)
        if deadline and outlook and outlook.extension:
            return max(deadline, outlook.extension)
        return deadline

    def days_late(self, moment: datetime) -> int:
        return days_late(moment, self.due)

    @cached_property
    def sheet(self) -> Sheet:
        with self.served.run() as run:
            plan, frozen = run.plan, run.sheets[self.sheet_name]
        return plan.sheet(self.student, frozen, self.edition)

    def handout(self) -> dict[str, Path]:
        """The files to download, by name. A copy of the sheet is left out once it no longer says what is in force."""
        with self.served.run() as run:
            paths, record = files_in_handout(run, self.student.id), run.handouts.get(self.student.id)
        is_in_force = record and record.terms == printed_terms(self.assignment, self.student.id, self.edition)
        return {path.name: path for path in paths if is_in_force or path.stem != "sheet"}

    # Drafts

    def draft(self) -> Draft:
        with self.served.mailbox() as mailbox:
            return mailbox.drafts.get(self.sheet_name) or Draft(student=self.student.id, edition=self.edition)

    def save(self, form: Mapping[str, str], edition: int) -> Draft:
        """Keep the parts that the form has. The others stay as they are, so that two devices can take turns."""
        if edition != self.edition:
            raise Declined(_REISSUED(self.lang))
        typed = self._typed_in(form, edition)
        with self.served.mailbox() as mailbox, mailbox.writing(through_a_power_cut=False):
            before = self.draft()
            draft = replace(before, answers=self._checked(before.answers | typed), at=self.now)
            if draft.answers == before.answers:
                return before
            mailbox.drafts[self.sheet_name] = draft
        return draft

    def as_marked(self, answers: Mapping[str, str]) -> dict[str, str]:
        """The texts that marking will take from these answers."""
        essays = [label for label, kind in self._kinds(self.edition).items() if kind.marked_by == "person"]
        parsed = parse_answer_file(answer_file(self._run_id, self.student.id, answers), essays)
        return {label: typed.text for label, typed in parsed.answers.items()}

    def readings(self, answers: Mapping[str, str]) -> dict[str, Reading]:
        """How the grammar reads those that are typed on a line. It never sees a key."""
        kinds = self._kinds(self.edition)
        lines = {label: text for label, text in answers.items() if kinds[label].entry_kind.control == "line"}
        marked = self.as_marked(lines)
        return {label: kinds[label].read(marked.get(label, ""), self.lang) for label in lines}

    # Hand-ins

    @cached_property
    def hand_ins(self) -> list[Posted]:
        with self.served.mailbox() as mailbox:
            return mailbox.hand_ins_of(self.student.id)

    def hand_in(
        self,
        form: Mapping[str, str],
        edition: int,
        files: Sequence[tuple[str, IO[bytes]]],
        kept: Collection[str] = (),
    ) -> Posted:
        """When this returns, the hand-in is on disk. `kept` are the hashes of files that were handed in before."""
        typed = self._typed_in(form, edition)
        answers = self._checked(typed)
        self._require_few(files)
        streams = _as_uploads(files)
        new = {upload.name: upload for upload in streams}
        if sum(upload.size for upload in streams) > LARGEST_HAND_IN:
            raise OverALimit(_TOO_MUCH(self.lang, most=LARGEST_HAND_IN // MEGABYTE))
        with self.served.mailbox() as mailbox, mailbox.writing(through_a_power_cut=False):
            earlier = mailbox.hand_ins_of(self.student.id)
            stored = [upload for posted in earlier for upload in posted.uploads]
            old = {upload.name: upload for upload in stored if upload.sha256 in kept}
            uploads = tuple((old | new).values())
            if not answers and not uploads:
                raise Declined(_NOTHING(self.lang))
            if len(earlier) >= MOST_HAND_INS:
                raise OverALimit(_TOO_OFTEN(self.lang, most=MOST_HAND_INS))
            self._require_room(uploads, stored)
            posted = Posted(
                code=new_code(),
                student=self.student.id,
                number=len(earlier) + 1,
                at=self.now,
                sheet=edition_code(self._run_id, edition),
                answers=answers,
                uploads=uploads,
            )
            for upload, stream in streams.items():  # only here, so that a rush has one file in memory at a time
                mailbox.uploads[upload.sha256] = stream.read()
            mailbox.post[posted.code] = posted
            mailbox.receipts[self.student.id] = [each.code for each in (*earlier, posted)]
            if typed:  # a script may send only some parts, and the draft keeps the others
                name = sheet_name(self.student.id, edition)
                before = mailbox.drafts.get(name) or Draft(student=self.student.id, edition=edition)
                just_after = self.now + timedelta.resolution  # one time for two different works would put both in doubt
                mailbox.drafts[name] = replace(before, answers=_filled(before.answers | typed), at=just_after)
        flush_mailbox(self.served.private)
        return posted

    def left_blank(self, posted: Posted) -> list[str]:
        return [label for label in self._kinds(self.edition) if label not in posted.answers]

    def lacks_a_program(self, posted: Posted) -> bool:
        """As far as the files' names tell."""
        with self.served.run() as run:
            is_asked = run.plan.has_programs
        return is_asked and not any(upload.name.lower().endswith(_MAY_HOLD_CODE) for upload in posted.uploads)

    # Feedback

    @cached_property
    def outlook(self) -> Outlook | None:
        return self.served.outlook(self.student.id)

    def feedback(self) -> str | None:
        """The page, if it is due. That it went out is on disk first, so that work sent after it waits."""
        with self.served.run() as run:
            outlook = self.served.outlook(self.student.id)
            if outlook is None or outlook.held is None:
                return None
            plan, job = run.plan, feedback_job(run, self.student.id, outlook.held)
        release = KeysReleased(
            student=self.student.id,
            edition=job.result.edition,
            into="the server",
            sheet=job.result.sheet,
            parts=tuple(part.label for part in job.result.parts if part.label not in job.held),
            at=self.now,
        )
        key = f"keys/{sheet_name(release.student, release.edition)}/{','.join(sorted(job.held))}"
        with self.served.mailbox() as mailbox, mailbox.writing():
            if key not in mailbox.post:
                mailbox.post[key] = release
        return feedback_page(job.restored(plan), job.result, job.held)

    def _kinds(self, edition: int) -> dict[str, Kind]:
        """Of the parts that have a box, by label."""
        if edition not in self._known_kinds:
            with self.served.run() as run:
                outline: SheetOutline = run.sheets.read_as(SheetOutline)[sheet_name(self.student.id, edition)]
            kinds = {label: part.kind for label, _, part in labelled_parts(outline)}
            self._known_kinds[edition] = {label: kind for label, kind in kinds.items() if kind.marked_by != "tests"}
        return self._known_kinds[edition]

    def _typed_in(self, form: Mapping[str, str], edition: int) -> dict[str, str]:
        typed = {}
        for label, kind in self._kinds(edition).items():
            if label in form:
                joiner = "\n" if kind.marked_by == "person" else " "
                typed[label] = joiner.join(form[label].replace("\0", "").splitlines()).strip()
        return typed

    def _checked(self, typed: Mapping[str, str]) -> dict[str, str]:
        if sum(map(len, typed.values())) > MOST_TYPED:
            raise OverALimit(_TOO_LONG(self.lang, most=MOST_TYPED))
        return _filled(typed)

    def _require_few(self, files: Sized) -> None:
        if len(files) > MOST_FILES:
            raise OverALimit(_TOO_MANY(self.lang, most=MOST_FILES))

    def _require_room(self, uploads: Collection[Upload], stored: Collection[Upload]) -> None:
        self._require_few(uploads)
        for upload in uploads:
            if upload.size > LARGEST_FILE:
                raise OverALimit(_TOO_LARGE(self.lang, name=upload.name, most=LARGEST_FILE // MEGABYTE))
        sizes = {upload.sha256: upload.size for upload in (*stored, *uploads)}
        if sum(sizes.values()) > MOST_STORED:
            raise OverALimit(_FULL(self.lang, most=MOST_STORED // MEGABYTE))


def _filled(typed: Mapping[str, str]) -> dict[str, str]:
    return {label: text for label, text in typed.items() if text}


def _as_uploads(files: Sequence[tuple[str, IO[bytes]]]) -> dict[Upload, IO[bytes]]:
    """Each with its stream, at its start. A phone may call every photo image.jpg, so namesakes are numbered."""
    uploads: dict[Upload, IO[bytes]] = {}
    for given, stream in files:
        digest = sha256()
        while chunk := stream.read(MEGABYTE):
            digest.update(chunk)
        size = stream.tell()
        stream.seek(0)
        if given or size:  # a browser sends an empty picker too
            name = _unused_name(given, taken={upload.name for upload in uploads})
            uploads[Upload(name=name, sha256=digest.hexdigest(), size=size)] = stream
    return uploads


def _unused_name(given: str, taken: Collection[str]) -> str:
    name = clean_name(given.replace("\\", "/").rpartition("/")[2])[-_LONGEST_NAME:] or "file"
    stem, dot, ending = name.partition(".")
    copy = 1
    while name in taken:
        copy += 1
        name = f"{stem} ({copy}){dot}{ending}"
    return name
