"""Downloads on disk, taken in at the door, routed and folded, with no run."""

from datetime import UTC, datetime
from hashlib import sha256

from msgspec.structs import replace

from bayesdrill.intake.contents import examine
from bayesdrill.intake.directory import Directory
from bayesdrill.intake.events import Assigned, TimeTold
from bayesdrill.intake.fold import fold
from bayesdrill.intake.hand_ins import Sender
from bayesdrill.intake.news import new_hand_ins, new_times
from bayesdrill.intake.routing import Routing
from bayesdrill.intake.terms import Terms, Zones
from bayesdrill.platforms.collecting import collect
from downloads import CLASS, RUN, lay_out

NOW = datetime(2030, 1, 1, tzinfo=UTC)


class Reception:
    def __init__(self, folder, students=CLASS, functions=(), deadline=None):
        self.folder, self.directory = folder, Directory(students)
        self.terms = Terms(
            run=RUN,
            labels=frozenset({"1a", "1b"}),
            functions=frozenset(functions),
            deadline=deadline,
            zones=Zones(course=UTC),
        )
        self.log, self.kept = [], {}

    def collect(self, *paths, skip=()):
        return collect(paths, self.directory, self._keep, self._examine, skip)

    def take(self, files, listed=None, now=NOW):
        """As one download. `listed` is the time that its worksheet gives participant 101."""
        download = f"in{'x' * len(self.log)}"
        news, given = new_hand_ins(self.log, self.collect(lay_out(self.folder / download, files)), download, now)
        self.log += news
        if listed:
            row = TimeTold(who=Sender(platform="moodle", account="101", name=CLASS[0].name), time=listed, at=now)
            told = new_times(
                self.log, [row], given=given, download=download, routing=self.routing, standing_of=self.standing
            )
            self.add(*told)
        return self

    def add(self, *events):
        for event in events:
            self.log.append(replace(event, serial=len(self.log) + 1))

    def assign(self, key, student):
        self.add(Assigned(file=key, student=student, at=NOW))

    @property
    def routing(self):
        return Routing(self.log, self.directory, self._examine)

    def standing(self, student="007"):
        return fold(self.routing.histories[student], self.terms)

    def attempt(self, student="007"):
        (contender,) = self.standing(student).contenders
        return contender.attempt

    def programs(self, student="007"):
        return {name: self.kept[it.sha256].decode() for name, it in self.attempt(student).programs_by_name().items()}

    def firsts(self):
        """What answers 1a, for each student who has an attempt to mark."""
        marked = [student for student in self.directory.students if self.standing(student).contenders]
        return {student: self.attempt(student).answers.get("1a") for student in marked}

    def doubts(self):
        codes = {student: [it.code for it in self.standing(student).doubts] for student in self.directory.students}
        return {student: found for student, found in codes.items() if found}

    def unowned(self):
        return [it.file for it in self.routing.unowned if not it.file.file.litter]

    def _keep(self, content):
        digest = sha256(content).hexdigest()
        self.kept[digest] = content
        return digest

    def _examine(self, file):
        return examine(file, self.kept.get(file.sha256, b""), (), self.terms.functions)
