"""Time the trace that the grader adds to a failure's message."""

import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from knn_from_scratch.grader import course
from knn_from_scratch.grader.runner.diagnosis import Diagnoser
from knn_from_scratch.grader.task import load_tasks

sys.path.append(str(Path(__file__).parents[1] / "grader"))
lazy from student_files import grade_in_process

NAME = "knn grade: the trace of the slowest task"
# This runs all of the solution, and then returns a result that matches no known bug.
WRONG_IMPLEMENTATION = """
solve = {task}

def {task}(*arguments):
    solve(*arguments)
    return "wrong"
"""


def measure_trace_seconds(task):
    """Return the CPU time spent on tracing a wrong implementation of `task`."""
    trace_failure, durations = Diagnoser._trace_failure, []

    def time_trace(*arguments):
        start = time.process_time()
        result = trace_failure(*arguments)
        durations.append(time.process_time() - start)
        return result

    source = WRONG_IMPLEMENTATION.format(task=task)
    with (
        tempfile.TemporaryDirectory() as directory,
        patch.object(Diagnoser, "_trace_failure", time_trace),
    ):
        result = grade_in_process(Path(directory), task, source)
    if not result.trace:
        raise SystemExit(f"{task} got no trace: {result.format_message()}")
    return sum(durations)


def measure_rows(is_selected):
    """Yield the benchmark's row, over every function task that does not run Hypothesis."""
    if is_selected(NAME):
        durations = [
            measure_trace_seconds(name)
            for exercise in course.get_tasks_by_exercise()
            for name, task in load_tasks(exercise).items()
            if name.islower() and not task.uses_hypothesis
        ]
        yield NAME, max(durations), ""
