"""Bringing what the class server has received into the run's log, once. Whoever opens the run does it first."""

from collections.abc import Iterator
from datetime import datetime

from bayesdrill.course.assignment import Assignment
from bayesdrill.course.policy import closing_time
from bayesdrill.course.storage.mailbox import Draft, Mailbox, reading_mailbox
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.events import Received, TimeTold
from bayesdrill.intake.hand_ins import SentAt, Timing, Unknown
from bayesdrill.intake.terms import edition_code
from bayesdrill.platforms.server import Posted, hand_in_of, sender_of


def collect_mail(run: Run, now: datetime, assignment: Assignment | None = None) -> None:
    """`assignment` is one whose dates are about to replace the run's."""
    with reading_mailbox(run.private) as mailbox:
        if mailbox is None:
            return
        collected = set(run.collected)
        codes = [code for code in mailbox.post if code not in collected]
        drafts = dict(_left_behind(run, assignment or run.assignment, mailbox, collected, now))
        if not codes and not drafts:
            return
        with run.transaction():
            collection = _Collection(run, mailbox)
            for mail in map(mailbox.post.__getitem__, codes):
                if isinstance(mail, Posted):
                    collection.receive(mail, SentAt(mail.at))
                else:
                    run.log.append([mail])
            for draft in filter(None, drafts.values()):
                collection.receive_draft(draft)
            run.collected.update((key, now) for key in (*codes, *drafts))


def is_handed_in(draft: Draft, mailbox: Mailbox) -> bool:
    """Whether a draft holds nothing that its student's last hand-in lacks."""
    typed = [posted.answers for posted in mailbox.hand_ins_of(draft.student) if posted.answers]
    return draft.answers.items() <= (typed[-1] if typed else {}).items()


class _Collection:
    def __init__(self, run: Run, mailbox: Mailbox) -> None:
        self._run = run
        self._mailbox = mailbox
        self._delivery = max((event.delivery for event in run.log.events if isinstance(event, Received)), default=0)

    def receive(self, posted: Posted, timing: Timing) -> None:
        self._delivery += 1
        hand_in = hand_in_of(posted, timing, self._mailbox.uploads.__getitem__, self._run.files.keep)
        self._run.log.append([Received(hand_in=hand_in, delivery=self._delivery, at=posted.at)])

    def receive_draft(self, draft: Posted) -> None:
        """As an LMS lists one, so that it waits for a person."""
        self.receive(draft, Unknown())
        about = (len(self._run.log.events),)
        self._run.log.append(
            [TimeTold(who=sender_of(draft.student), time=draft.at, about=about, draft=True, at=draft.at)]
        )


def _left_behind(
    run: Run, assignment: Assignment, mailbox: Mailbox, collected: set[str], now: datetime
) -> Iterator[tuple[str, Posted | None]]:
    """The drafts of those whose time has ended, each under a key that stays until they are given more time."""
    if assignment.deadline is None:
        return
    for sheet in mailbox.drafts:
        student = sheet.partition("/")[0]
        closed = closing_time(assignment, assignment.deadline_for(student) or assignment.deadline)
        key = f"draft/{sheet}/{closed.timestamp():.0f}"
        if now <= closed or key in collected:
            continue
        draft, earlier = mailbox.drafts[sheet], mailbox.hand_ins_of(student)
        # After their time, a student who has handed in may well be trying out the feedback.
        if draft.at is None or is_handed_in(draft, mailbox) or (earlier and draft.at > closed):
            yield key, None
            continue
        posted = Posted(
            code="draft",
            student=student,
            number=len(earlier) + 1,
            at=draft.at,
            sheet=edition_code(run.header.id, draft.edition),
            answers=draft.answers,
            uploads=earlier[-1].uploads if earlier else (),
        )
        yield key, posted
