"""The grader under pytest: a test for each task, and a scoreboard at the end.

Existing course directories use TASKS, `verdicts`, `report`, `pytest_terminal_summary` and
the `folder` fixture, so those names are fixed.
"""

from pathlib import Path

import pytest

from .course import get_exercise_by_task, select_all_tasks, set_in
from .feedback import scoreboard
from .feedback.failures import add_breakpoint_note
from .feedback.task_result import TaskResult
from .runner.grading import grade_exercises

RESULTS_KEY = pytest.StashKey[dict[str, TaskResult]]()
TASKS = [f"{exercise}.{task}" for task, exercise in get_exercise_by_task().items()]


@pytest.fixture
def verdicts(request: pytest.FixtureRequest, folder: Path) -> dict[str, TaskResult]:
    """Return the results of all selected tasks, by test id. The first test grades them."""
    stash = request.config.stash
    if RESULTS_KEY not in stash:
        test_ids = [
            item.callspec.id
            for item in request.session.items
            if isinstance(item, pytest.Function) and "verdicts" in item.fixturenames
        ]
        results = list(grade_exercises(folder, select_all_tasks(test_ids)))
        assigned_exercises = set_in(folder)
        assigned = [
            result for result in results if result.exercise in assigned_exercises
        ]
        progress = scoreboard.format_progress(assigned)
        summary = f"{progress}\n{scoreboard.format_next_step(assigned, folder)}"
        # As a property of this test, it reaches the summary even under pytest-xdist.
        request.node.user_properties.append(("scoreboard", summary))
        # --pdb would stop here in the grader, and not in the student's code.
        if request.config.getoption("usepdb", False):
            results = list(map(add_breakpoint_note, results))
        stash[RESULTS_KEY] = {
            f"{result.exercise}.{result.task}": result for result in results
        }
    result = stash[RESULTS_KEY].get(request.node.callspec.id)
    if result and result.state == "internal_error":
        # In a fixture, this makes the test an error and not a failure.
        pytest.fail(result.format_message(), pytrace=False)
    return stash[RESULTS_KEY]


def report(result: TaskResult) -> None:
    """Skip, fail or pass the current test according to `result`, with no traceback."""
    if result.state == "not_started":
        pytest.skip("not started")
    if result.state == "missing_file":
        pytest.skip("not in this directory")
    if result.state != "passed":
        pytest.fail(result.format_message(), pytrace=False)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """Print the scoreboard after the tests."""
    for reports in terminalreporter.stats.values():
        for test_report in reports:
            properties = dict(getattr(test_report, "user_properties", []))
            if summary := properties.get("scoreboard"):
                terminalreporter.section("your exercises")
                terminalreporter.line(summary)
                return
