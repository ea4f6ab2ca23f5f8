"""Finding an LMS's people on a run's roster, and issuing a sheet to those who are not on it."""

from collections.abc import Iterator, Mapping, Sequence

from bayesdrill.basics.listing import listed
from bayesdrill.course.issue.issuing import draw_sheets, enrol
from bayesdrill.course.roster import is_fit_id
from bayesdrill.course.storage.run import Run
from bayesdrill.intake.directory import Directory
from bayesdrill.intake.hand_ins import Sender
from bayesdrill.intake.students import Student, clean_id
from bayesdrill.platforms.lti import Member
from bayesdrill.rounds.handouts import write_handouts

_MOST_NAMED = 20


def admit(run: Run, members: Mapping[str, Member]) -> Iterator[str]:
    """Give each account its student for good. No two accounts share one, and a name alone proves nothing."""
    accounts = dict(run.accounts.items())
    waiting = {account: member for account, member in members.items() if account not in accounts}
    if not waiting:
        return
    directory = Directory(run.students.values())
    matches = {
        account: directory.sent_by(Sender(student_id=member.student_id, email=member.email)).students
        for account, member in waiting.items()
    }
    rightful = _rightful_claims(matches, waiting, directory)
    claimed = set(accounts.values())
    taken = {name.casefold() for name in run.sheets}
    newcomers, doubtful = [], []
    for account, member in waiting.items():
        found = matches[account]
        if account in rightful and found[0] not in claimed:
            student = found[0]
        else:
            names = (clean_id(member.student_id), member.email, f"lms-{account[:12]}")
            student = next(name for name in names if is_fit_id(name) and name.casefold() not in taken)
            newcomers.append(Student(id=student, name=member.name, email="" if found else member.email))
            if alike := found or directory.with_name(member.name):
                doubtful.append(f"{student} (like {' and '.join(alike)})")
        accounts[account] = student
        taken.add(student.casefold())

    with run.transaction():
        draw_sheets(run, enrol(run, newcomers))
        run.accounts.update((account, accounts[account]) for account in waiting)
        if newcomers:
            write_handouts(run, ("html",), students=[student.id for student in newcomers])
    if newcomers:
        yield f"issued a sheet to {listed([student.id for student in newcomers], _MOST_NAMED)}, from the LMS"
    if doubtful:
        yield f"these may be on the roster already, and got a sheet of their own: {listed(doubtful, _MOST_NAMED)}"


def _rightful_claims(
    matches: Mapping[str, Sequence[str]], members: Mapping[str, Member], directory: Directory
) -> set[str]:
    """The accounts that are surely the one student whom they match.

    An LMS may let people edit their own id. Of several that claim a student, one with their address is believed.
    """
    claimants: dict[str, list[str]] = {}
    for account, students in matches.items():
        if len(students) == 1:
            claimants.setdefault(students[0], []).append(account)
    rightful = set()
    for student, accounts in claimants.items():
        if len(accounts) > 1:
            address = (directory.students[student].email or student).casefold()
            accounts = [account for account in accounts if members[account].email.casefold() == address]
        if len(accounts) == 1:
            rightful.add(accounts[0])
    return rightful
