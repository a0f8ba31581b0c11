"""Helpers that write a student's file, and grade it without starting a process."""

import shutil
import textwrap

from knn_from_scratch.grader import course
from knn_from_scratch.grader.feedback.task_result import TaskResult
from knn_from_scratch.grader.runner.evaluation import Evaluator
from knn_from_scratch.grader.runner.loading import ExerciseLoader, StudentCode
from knn_from_scratch.grader.runner.watchdog import Watchdog
from knn_from_scratch.grader.task import load_tasks

EX02 = "ex02_distances"
CORRECT_BODY = "return sum(abs(x - y) for x, y in zip(a, b))"
NO_ABS_BODY = "return sum(x - y for x, y in zip(a, b))"
ALL_TASKS = {
    name: task
    for exercise in course.list_exercises()
    for name, task in load_tasks(exercise).items()
}


def make_ex02_source(manhattan_body=CORRECT_BODY, top_level=""):
    """Return the solution of exercise 2, with `manhattan` redefined and `top_level` added."""
    body = textwrap.indent(manhattan_body, "    ")
    solution = course.read_solution(EX02).decode().replace("\r", "")
    return f"{solution}\ndef manhattan(a, b):\n{body}\n{top_level}\n"


def write_exercise(directory, task_name, source):
    """Write the solution of the task's exercise, followed by `source`. Return its path."""
    exercise = course.get_exercise_by_task()[task_name]
    for prerequisite in course.list_prerequisites(exercise):
        shutil.copy(course.SOLUTIONS_DIRECTORY / f"{prerequisite}.py", directory)
    path = directory / f"{exercise}.py"
    path.write_bytes(course.read_solution(exercise) + textwrap.dedent(source).encode())
    return path


def grade_in_process(directory, task_name, source):
    """Return the result of `task_name` for `source`, without fault localization."""
    exercise = write_exercise(directory, task_name, source).stem
    with ExerciseLoader(directory) as loader, Watchdog() as watchdog:

        def load_code():
            module = loader.load(exercise)
            implementation = getattr(module, task_name)
            helpers = loader.helper_namespaces
            return StudentCode(implementation, vars(module), helpers, load_code)

        base = TaskResult(exercise, task_name, "failed")
        task = load_tasks(exercise)[task_name]
        return Evaluator(task, load_code(), base, watchdog).evaluate()


def flatten_message(result):
    """Return the message of `result` with each run of whitespace as one space."""
    return " ".join(result.format_message().split())


def assert_message_fits(result):
    lines = result.format_message().splitlines()
    assert len(lines) <= 25 and max(map(len, lines)) <= 88, result
