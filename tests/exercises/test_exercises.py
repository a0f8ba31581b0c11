"""Grade exercises/. For one exercise: pytest tests/exercises -k ex02"""

from pathlib import Path

import pytest

from knn_from_scratch.grader.course import set_in
from knn_from_scratch.grader.plugin import TASKS, report

ASSIGNED_EXERCISES = set_in(Path(__file__).parents[2] / "exercises")


@pytest.mark.parametrize(
    "task", [task for task in TASKS if task.split(".")[0] in ASSIGNED_EXERCISES]
)
def test_task(task, verdicts):
    report(verdicts[task])
