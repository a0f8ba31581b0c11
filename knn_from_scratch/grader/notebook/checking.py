"""Grade a function or a class that is defined in a notebook cell."""

import builtins
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import knn_from_scratch

from ...library.errors import InputValueError
from ..course import get_exercise_by_task
from ..feedback.function_source import get_first_function
from ..feedback.task_result import TaskResult
from ..runner.evaluation import Evaluator
from ..runner.grading import localize_fault
from ..runner.loading import StudentCode
from ..runner.watchdog import Watchdog
from ..task import load_tasks
from .cells import ExtractionError, Script


def check(answer: Any, *, trace: bool = False) -> None:
    """Grade the function or class `answer`, which has its task's name, and print the result.

    With `trace=True`, print the whole trace of the failing call.

    >>> def chebyshev(a, b):
    ...     return max(abs(x - y) for x, y in zip(a, b))
    >>> check(chebyshev)
    your cell:1  chebyshev  passed
    """
    print(grade_implementation(answer).format_message(full_trace=trace))


def grade_implementation(implementation: Any) -> TaskResult:
    """Return the result that `check` prints."""
    if knn_from_scratch.__file__ is None:
        raise ImportError(
            "Python imported the clone's directory, knn_from_scratch, instead of the "
            "package inside it. Move the notebook into the clone, or into your course."
        )
    name = getattr(implementation, "__name__", "") if callable(implementation) else ""
    if name not in get_exercise_by_task():
        raise InputValueError(
            "check takes a function or a class that is named after a task, as in "
            f"check(manhattan), got {name or type(implementation).__name__}."
        )
    exercise = get_exercise_by_task()[name]
    line, namespace = 1, {}
    if function := get_first_function(implementation):
        line, namespace = function.__code__.co_firstlineno, function.__globals__
    base = TaskResult(exercise, name, "failed", line, is_in_notebook=True)
    task, code = load_tasks(exercise)[name], StudentCode(implementation, namespace)
    with _patch_input_and_exit(namespace), Watchdog() as watchdog:
        result = Evaluator(task, code, base, watchdog).evaluate()
    if result.needs_location():
        return _localize_in_cells(implementation, result)
    return result


@contextmanager
def _patch_input_and_exit(namespace: dict[str, Any]) -> Iterator[None]:
    """Replace a kernel's input, exit and quit, which would prompt or shut it down."""

    def raise_eof_error(prompt: object = "") -> NoReturn:
        raise EOFError

    patches = {"input": raise_eof_error, "exit": sys.exit, "quit": sys.exit}
    originals = [
        (scope, name, scope[name])
        for scope in (vars(builtins), namespace)
        for name in patches
        if callable(scope.get(name))
    ]
    for scope, name, _ in originals:
        scope[name] = patches[name]
    try:
        yield
    finally:
        for scope, name, original in originals:
            scope[name] = original


def _localize_in_cells(implementation: Any, result: TaskResult) -> TaskResult:
    """Return `result` after fault localization, if `implementation` can be extracted."""
    try:
        script = Script(implementation)
    except ExtractionError:
        return result
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        Path(directory, f"{result.exercise}.py").write_text(
            script.get_source(), "utf-8"
        )
        result = localize_fault(Path(directory), result)
    return replace(result, locations=list(map(script.map_to_cell, result.locations)))
