"""Whose each event of the log is. Rule 5 stands here: the platform outranks the file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from bayesdrill.basics.language import Phrase, Said
from bayesdrill.intake.amendments import in_force, set_aside_in
from bayesdrill.intake.contents import Contents
from bayesdrill.intake.directory import Directory, Ids, Match, distinct
from bayesdrill.intake.events import Assigned, Event, Received, Reweighed, TimeTold, Undone, Vouched
from bayesdrill.intake.hand_ins import ReceivedFile, ScannedPage, Sender
from bayesdrill.intake.histories import Arrival, Doubt, History, Matters, Mention, OwnFile, owner_in_doubt
from bayesdrill.intake.papers import Holders
from bayesdrill.intake.piles import Pile
from bayesdrill.intake.slips_of_id import slips_of_id
from bayesdrill.intake.tree import said_of

Examine = Callable[[ReceivedFile], Contents]
Account = tuple[str, str]  # a platform, and its number for a sender

_WHEN_LOOSE: dict[str, Matters] = {"program": "without programs", "unread": "with blanks"}

_COULD_BE = Phrase("could belong to {students}", "pode ser de {students}")
_NOBODYS = Said("fits nobody on the roster", "não corresponde a ninguém")
_NO_ID = Said(
    "has no id that can be read: assign it by the name that is written on it",
    "não tem matrícula legível: identifique-a pelo nome escrito",
)
_NO_FRONT = Phrase(
    "is page {number} of an unnamed paper, whose page 1 says whose it is: scan that, or assign it",
    "é a página {number} de uma prova sem nome, cuja página 1 diz de quem é: digitalize-a, ou identifique-a",
)
_STRANGERS = Phrase("fits nobody on the roster (sent by {facts})", "não corresponde a ninguém (enviado por {facts})")
_TAKEN_AS = Phrase("is taken as {owner}'s", "foi tomado como de {owner}")
_NAMES_THEM = Phrase(
    "is marked with this student's name or id, and {whose}", "traz o nome ou a matrícula deste estudante, e {whose}"
)
_BESIDE_THEIR_ANSWERS = Said(
    "lies beside this student's answers, with no id", "está junto das respostas deste estudante, sem matrícula"
)
_NEXT_TO_THEIR_PAGE = Said(
    "lies next to this student's page, and may be theirs. Assign it, or set it aside",
    "está junto de uma página deste estudante, e pode ser dele. Diga de quem é, ou descarte-o",
)


@dataclass(frozen=True, kw_only=True)
class Unowned:
    """A received file that is no student's."""

    file: OwnFile
    note: Said
    serial: int


@dataclass(frozen=True, kw_only=True)
class _Claim:
    """Whom a hand-in's sender, headers and paths point to."""

    students: Ids  # its owner, or those between whom only a person can choose
    by_id: bool = False
    mentioned: Ids = ()  # others who are named on it


class Routing:
    """The log, parted into a history for each student and the files that fit nobody."""

    def __init__(self, log: Sequence[Event], directory: Directory, examine: Examine) -> None:
        serials = set_aside_in(log)
        set_aside = [event for event in log if isinstance(event, Received) and event.serial in serials]
        log = in_force(log)
        self._directory = directory
        self._examine = examine
        self._assigned = {event.file: event for event in log if isinstance(event, Assigned)}
        # A download may give only a name, where the platform's list also has the address.
        self._listed = {_account(event.who): event.who for event in log if isinstance(event, TimeTold)}
        self.histories: dict[str, History] = {student: [] for student in directory.students}
        self.unowned: list[Unowned] = []
        self.owners: dict[int, list[str]] = {}  # of each hand-in, by its serial
        self._accounts: dict[Account, set[str]] = {}
        self._folders: dict[str, set[str]] = {}  # whose answers lie in each plain folder
        self._holders = Holders(
            (event for event in log if isinstance(event, Received)),
            (event for event in log if isinstance(event, Assigned)),
            lambda sender: directory.sent_by(sender).students,
        )

        for event in log:
            if isinstance(event, Received):
                self._route(event)
            else:
                for student in self._subjects(event):
                    self.histories[student].append(event)  # type: ignore[arg-type]
        self._mention_loose_files()
        self._mention_loose_pages([event for event in log if isinstance(event, Received)])
        self._mention_slips_of_id()
        for received in set_aside:
            for file in received.hand_in.files:
                held = replace(self._held(file, received), set_aside=True)
                self.unowned.append(Unowned(file=held, note=held.contents.description, serial=received.serial))

    def student_of(self, sender: Sender) -> Match:
        """Who a sender is. Where the roster leaves a choice, the work that came from that account decides."""
        match = self._directory.sent_by(self._listed_as(sender))
        senders_of_work = self._accounts.get(_account(sender), set())
        if len(match.students) != 1 and len(senders_of_work) == 1:
            return Match(tuple(senders_of_work))
        return match

    def has_sent_work(self, sender: Sender) -> bool:
        return _account(sender) in self._accounts

    def is_assigned(self, file: OwnFile) -> bool:
        return self._assignment_of(file) is not None

    def _subjects(self, event: Event) -> Ids:
        if isinstance(event, TimeTold):
            owners = [student for serial in event.about for student in self.owners.get(serial, ())]
            listed = self.student_of(event.who).students
            return distinct([*owners, *listed] if len(listed) == 1 else owners)
        if isinstance(event, Vouched) and not event.student:
            return tuple(self.histories)
        if isinstance(event, Received | Assigned | Reweighed | Undone):
            return ()
        return (event.student,) if event.student in self.histories else ()

    def _listed_as(self, sender: Sender) -> Sender:
        is_bare = sender.account and not (sender.email or sender.student_id or sender.login)
        return self._listed.get(_account(sender), sender) if is_bare else sender

    def _route(self, received: Received) -> None:
        sender = received.hand_in.sender
        files = []
        for file in (self._held(file, received) for file in received.hand_in.files):
            if file.file.litter:
                self.unowned.append(Unowned(file=file, note=file.contents.description, serial=received.serial))
            else:
                files.append(file)
        if not files:
            return

        if page := files[0].file.page:
            # It came alone. Its path says nothing: a page's number may well be somebody's id.
            holders = self._holders.of(page, received)
            claim = _Claim(students=tuple(holders), by_id=True)
            files = [replace(files[0], since=min(holders.values(), default=received.serial))]
        else:
            claim = self._claim_by_sender(sender, files) if sender else self._claim_by_names(files)
        shares: dict[str, list[OwnFile]] = {}
        for owner, file in (self._place(file, files, claim, received) for file in files):
            if owner:
                shares.setdefault(owner, []).append(file)
            else:
                note = self._why_unowned(file, claim, sender)
                self.unowned.append(Unowned(file=file, note=note, serial=received.serial))
            self._mention(file, owner, claim, sender)

        self.owners[received.serial] = list(shares)
        for owner, own in shares.items():
            is_guessed = sender and not claim.by_id and not any(map(self._assignment_of, own))
            account = sender.identity if sender and is_guessed else ""
            self.histories[owner].append(Arrival(received=received, files=tuple(own), guessed_account=account))
            if sender and self._may_be(sender, owner):
                self._accounts.setdefault(_account(sender), set()).add(owner)
            if not sender:
                for file in own:
                    self._folders.setdefault(file.file.folder, set()).add(owner)

    def _held(self, file: ReceivedFile, received: Received) -> OwnFile:
        sender = received.hand_in.sender
        source = sender.identity if sender else ",".join(self._directory.named_in(file.path))
        if file.litter:
            contents = Contents(kind="empty", description=said_of(file.problem or "is the LMS's list of senders"))
        else:
            contents = self._examine(file)
        return OwnFile(file=file, key=f"{file.sha256}@{source}", contents=contents, since=received.serial)

    def _claim_by_names(self, files: list[OwnFile]) -> _Claim:
        """With no platform to go by: the header, or else an id in the path."""
        named = self._in_headers(files)
        if not named:
            return _Claim(students=self._in_paths(files))
        places = [name for file in _answer_files(files) for name in file.path.split("/")]
        return _Claim(students=named, mentioned=distinct(it for name in places for it in self._directory.called(name)))

    def _claim_by_sender(self, sender: Sender, files: list[OwnFile]) -> _Claim:
        matches = [self._directory.sent_by(self._listed_as(person)) for person in (sender, *sender.partners)]
        senders = distinct(student for match in matches for student in match.students)
        named = self._in_headers(files)
        by_id = all(match.by_id for match in matches)
        if len(senders) == 1:
            return _Claim(students=senders, by_id=by_id, mentioned=named)

        hints = named or distinct(student for file in files for student in self._directory.named_in(file.file.name))
        narrowed = tuple(student for student in hints if self._may_be(sender, student))
        partners = senders if sender.partners else ()
        return _Claim(students=narrowed or senders, by_id=by_id, mentioned=distinct(hints + partners))

    def _may_be(self, sender: Sender, student: str) -> bool:
        for person in map(self._listed_as, (sender, *sender.partners)):
            known = self._directory.sent_by(person).students
            if student in known or (not known and self._directory.cannot_be_told_from(person, student)):
                return True
        return False

    def _in_headers(self, files: list[OwnFile]) -> Ids:
        values = [value for file in files for value in file.contents.students]
        return distinct(student for value in values for student in self._directory.in_header(value))

    def _in_paths(self, files: list[OwnFile]) -> Ids:
        telling = _answer_files(files) or files
        return distinct(student for file in telling for student in self._directory.named_in(file.path))

    def _assignment_of(self, file: OwnFile) -> Assigned | None:
        return self._assigned.get(file.key) or self._assigned.get(file.sha256)

    def _place(self, file: OwnFile, files: list[OwnFile], claim: _Claim, received: Received) -> tuple[str, OwnFile]:
        """A file's owner, if it has one, and the file as that student has it."""
        claimant = claim.students[0] if len(claim.students) == 1 else ""
        decision = self._assignment_of(file)
        if decision is None and file.contents.kind != "answers":
            decision = self._assignment_of_the_answers(files)
        if decision is None:
            return claimant, self._with_header_checked(file, claimant)
        if not decision.student:
            return claimant, replace(file, set_aside=True)
        if file.file.page or not received.hand_in.sender:
            file = replace(file, assigned=decision.serial)
        if decision.student == claimant:
            return claimant, file
        return decision.student, replace(file, since=max(received.serial, decision.serial))

    def _assignment_of_the_answers(self, files: list[OwnFile]) -> Assigned | None:
        """Programs and attachments go where the answers that they came with are sent."""
        decisions = [self._assignment_of(file) for file in _answer_files(files)]
        students = {decision.student if decision else "" for decision in decisions}
        return decisions[0] if len(students) == 1 and "" not in students else None

    def _with_header_checked(self, file: OwnFile, owner: str) -> OwnFile:
        for value in file.contents.students:
            named = self._directory.in_header(value)
            if owner and named != (owner,):
                who = " and ".join(named) or f"{value[:100]!r}, who is not on the roster"
                message = f"{file.path} came from {owner}, but its header names {who}"
                return replace(file, doubt=Doubt(code="wrong_header", message=message, files=(file.sha256,)))
        return file

    def _mention(self, file: OwnFile, owner: str, claim: _Claim, sender: Sender | None) -> None:
        """A file never changes the grade of a student who is only named on it. Nor may they pass for absent."""
        if self._assignment_of(file):
            return
        if not owner:
            doubt = owner_in_doubt(file, self._why_unowned(file, claim, sender))
            for student in claim.students:
                self.histories[student].append(Mention(doubt=doubt, matters="always"))
        has_only_its_path = not sender and file.contents.kind in _WHEN_LOOSE
        by_name = self._directory.spelt_out_in(file.path) if has_only_its_path else ()
        for student in distinct(claim.mentioned + by_name):
            if student != owner:
                whose = Said.of(_TAKEN_AS, owner=owner) if owner else self._why_unowned(file, claim, sender)
                doubt = owner_in_doubt(file, Said.of(_NAMES_THEM, whose=whose))
                self.histories[student].append(Mention(doubt=doubt, matters="without work"))

    def _mention_loose_files(self) -> None:
        """In a folder of many students' answers, a program or a photo with no id may be what any of them lacks."""
        first: dict[tuple[str, Matters], OwnFile] = {}
        for file in (unowned.file for unowned in self.unowned):
            matters = _WHEN_LOOSE.get(file.contents.kind)
            if matters and not file.set_aside and not file.file.page:
                first.setdefault((file.file.folder, matters), file)
        for (folder, matters), file in first.items():
            doubt = owner_in_doubt(file, _BESIDE_THEIR_ANSWERS)
            for student in self._folders.get(folder, ()):
                self.histories[student].append(Mention(doubt=doubt, matters=matters))

    def _mention_loose_pages(self, received: list[Received]) -> None:
        """A page with no code, or a picture among the scans, may be the back or an extra sheet of either neighbour.

        One that came beside whole files of pages has no place among those, so it may be of anybody in them.
        """
        scanned: dict[str, list[Received]] = {}  # by folder, as which a PDF counts
        in_files: dict[tuple[str, datetime], list[int]] = {}  # pages' serials, by where and when their file came
        for event in received:
            if event.hand_in.files and event.hand_in.files[0].page:
                folder = event.hand_in.files[0].folder
                scanned.setdefault(folder, []).append(event)
                if folder:
                    in_files.setdefault((folder.rpartition("/")[0], event.at), []).append(event.serial)
        events = {event.serial: event for event in received}
        piles: dict[tuple[str, int], Pile] = {}
        for unowned in self.unowned:
            file, page = unowned.file, unowned.file.file.page
            if file.set_aside or file.contents.kind != "unread" or (page and page.paper):
                continue
            came = events[unowned.serial]
            folder, delivery = file.file.folder, came.delivery
            if (folder, delivery) not in piles:
                piles[folder, delivery] = Pile(it for it in scanned.get(folder, ()) if it.delivery <= delivery)
            neighbours = piles[folder, delivery].around(file.path) + in_files.get((folder, came.at), [])
            doubt = owner_in_doubt(file, _NEXT_TO_THEIR_PAGE)
            for student in distinct(owner for serial in neighbours for owner in self.owners.get(serial, ())):
                self.histories[student].append(Mention(doubt=doubt, matters="with blanks or essays"))

    def _mention_slips_of_id(self) -> None:
        for student, mention in list(slips_of_id(self.histories, self._holders.assigned_papers)):
            self.histories[student].append(mention)

    def _why_unowned(self, file: OwnFile, claim: _Claim, sender: Sender | None) -> Said:
        if named := claim.students[:10]:
            return Said.of(_COULD_BE, students=Said(" or ".join(named), " ou ".join(named)))
        if sender is None:
            return _why_nobodys(file.file.page)
        sender = self._listed_as(sender)
        facts = ", ".join(filter(None, (sender.name, sender.email, sender.student_id))) or sender.account
        return Said.of(_STRANGERS, facts=facts)


def _why_nobodys(page: ScannedPage | None) -> Said:
    if page is None:
        return _NOBODYS
    if not page.number:
        return Said()  # its own note says it
    return _NO_ID if page.number == 1 else Said.of(_NO_FRONT, number=page.number)


def _account(sender: Sender) -> Account:
    return sender.platform, sender.identity


def _answer_files(files: list[OwnFile]) -> list[OwnFile]:
    return [file for file in files if file.contents.kind == "answers"]
