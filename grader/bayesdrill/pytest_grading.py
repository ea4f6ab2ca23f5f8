"""A graded run as pytest items: one per student and exercise."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.course.grades.changes import UnacceptedChanges
from bayesdrill.course.results import StudentResult, rounded
from bayesdrill.course.storage.opening import open_run
from bayesdrill.course.storage.run import Run
from bayesdrill.render.results.job_summary import job_summary
from bayesdrill.render.results.verdicts import Outcome, exercise_outcome
from bayesdrill.rounds.grading import grade
from bayesdrill.rounds.options import GradeOptions


class Grader:
    """Replaces pytest's own collection, so that no file is ever imported as a test."""

    def __init__(self, config: pytest.Config) -> None:
        self.submissions: list[Path] = config.option.submissions or []
        self.summary = ""
        for path in self.submissions:
            if not path.exists():
                raise pytest.UsageError(f"--submissions: {path} does not exist")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        config = session.config
        try:
            with open_run(config.option.bayesdrill) as run:
                graded = grade(run, self.submissions, GradeOptions(times=config.option.submission_times))
                self.summary = graded.summary
                if page := config.option.job_summary:
                    with page.open("a", encoding="utf-8") as file:
                        file.write(job_summary(run, graded.files))
                items = _items(session, run)
        except UnacceptedChanges:
            # Its own message lists keys, which have no place in a log.
            raise pytest.UsageError(
                "grading stopped, since a key differs from the one issued or a grade already given would move. "
                "See the change with `bayesdrill grade`, and accept it. For CI, then seal the run again and renew "
                "the wheel with `bayesdrill init --ci`."
            ) from None
        except (UserError, OSError) as error:
            raise pytest.UsageError(str(error)) from error
        config.hook.pytest_collectreport(report=pytest.CollectReport("", "passed", None, list(items)))
        session.items = items
        config.hook.pytest_collection_modifyitems(session=session, config=config, items=session.items)
        config.hook.pytest_collection_finish(session=session)
        session.testscollected = len(session.items)
        return True

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.config.option.only_errors_fail and session.exitstatus == pytest.ExitCode.TESTS_FAILED:
            outcomes = {item.outcome for item in session.items if isinstance(item, ExerciseItem)}
            if "error" not in outcomes:
                session.exitstatus = pytest.ExitCode.OK

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.summary:
            terminalreporter.section("bayesdrill")
            terminalreporter.line(self.summary)


def _items(session: pytest.Session, run: Run) -> list[pytest.Item]:
    items: list[pytest.Item] = []
    for result in run.results.values():
        for number, frozen in enumerate(run.sheets[result.sheet], 1):
            items.append(ExerciseItem.of(session, result, number, frozen.exercise, session.config.option.pass_mark))
    return items


class ExerciseItem(pytest.Item):
    outcome: Outcome
    reason: str

    @classmethod
    def of(
        cls, session: pytest.Session, result: StudentResult, number: int, exercise: str, pass_mark: Fraction
    ) -> "ExerciseItem":
        name = f"{result.student}[{number}-{exercise}]"
        item: ExerciseItem = cls.from_parent(session, name=name, nodeid=f"bayesdrill::{name}")
        item.outcome, item.reason = exercise_outcome(result, number, pass_mark)
        if result.exercises and item.outcome != "error":
            marked = result.exercises[number - 1]
            item.user_properties += [("points", rounded(marked.points)), ("max_points", rounded(marked.max_points))]
        return item

    def setup(self) -> None:
        if self.outcome == "error":
            pytest.fail(self.reason, pytrace=False)  # a failure in set-up is what pytest calls an error

    def runtest(self) -> None:
        if self.outcome == "skipped":
            pytest.skip(self.reason)
        if self.outcome == "failed":
            pytest.fail(self.reason, pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return self.reason

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
