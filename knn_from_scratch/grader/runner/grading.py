"""Grade each file in its own process, so that a crash fails one task at most."""

import json
import re
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..course import is_stub, make_stub, parse_definitions
from ..feedback import failures
from ..feedback.errors import SkippedStatement
from ..feedback.task_result import CallId, Location, TaskResult
from ..task import load_tasks
from .dependencies import find_dependencies
from .launcher import Launcher, make_environment, map_in_parallel
from .logs import (
    LOCATION_LOG,
    RESULT_LOG,
    STACK_LOG,
    STATEMENT_LOG,
    read_crash,
    read_lines,
)

MAX_WORKERS = 8
MAX_RESTARTS = 3  # for top-level statements that do not finish


def grade_exercises(
    directory: Path, selection: dict[str, list[str]], *, localize: bool = True
) -> Iterator[TaskResult]:
    """Yield the result of each task in `selection`, in order.

    `localize=False` skips fault localization, which is slow.
    """
    directory = directory.resolve()
    known_results: dict[str, TaskResult] = {}
    jobs = [(directory / f"{name}.py", tasks) for name, tasks in selection.items()]
    for results in grade_files(jobs):
        known_results |= {result.task: result for result in results}
        results = [
            resolve_dependencies(result, directory, known_results) for result in results
        ]
        yield from _localize_faults(directory, results) if localize else results


def resolve_dependencies(
    result: TaskResult, directory: Path, known_results: dict[str, TaskResult]
) -> TaskResult:
    """Return `result`, or a failed dependency if an earlier task that it uses fails too.

    `known_results` has the results so far, by task. New results are added to it.
    """
    if result.state != "failed" or result.failure_type == "load error":
        return result
    dependencies = find_dependencies(directory, result.exercise, result.task)
    jobs = [
        (
            directory / f"{name}.py",
            [task for task in tasks if task not in known_results],
        )
        for name, tasks in dependencies.items()
    ]
    for results in grade_files(jobs):
        known_results |= {result.task: result for result in results}
    for tasks in dependencies.values():
        for task in tasks:
            if known_results[task].state not in ("passed", "internal_error"):
                return failures.report_failed_dependency(result, known_results[task])
    return result


def localize_fault(directory: Path, result: TaskResult) -> TaskResult:
    """Return `result`, with the locations of any edits that make its task pass."""
    [result] = _localize_faults(directory.resolve(), [result])
    return result


def _localize_faults(
    directory: Path, results: list[TaskResult]
) -> Iterator[TaskResult]:
    def run_search(result: TaskResult, launcher: Launcher) -> TaskResult:
        if not result.needs_location():
            return result
        # The search repeats a task's cases thousands of times. Hypothesis is too slow.
        if load_tasks(result.exercise)[result.task].uses_hypothesis:
            return result
        arguments = _list_call_arguments(directory, result)
        with launcher.run("fault_localization", *arguments) as log_directory:
            if crash := read_crash(log_directory):
                return failures.report_internal_error(result, crash)
            records = read_lines(log_directory / LOCATION_LOG)
        return replace(result, locations=[Location(*json.loads(r)) for r in records])

    return map_in_parallel(run_search, results, MAX_WORKERS)


def debug_call(directory: Path, result: TaskResult) -> None:
    """Run pdb on this terminal, in the failing call of `result`, or else its first call."""
    arguments = _list_call_arguments(directory.resolve(), result)
    command = [sys.executable, "-P", "-m", f"{__package__}.debugger", *arguments]
    previous_handler = signal.signal(signal.SIGINT, lambda *_: None)  # pdb handles it
    try:
        subprocess.run(command, env=make_environment())
    finally:
        signal.signal(signal.SIGINT, previous_handler)


def _list_call_arguments(directory: Path, result: TaskResult) -> list[str]:
    """Return FILE SKIPPED_JSON TASK CALL_ID_JSON, for a child that repeats a call."""
    return [
        str(directory / f"{result.exercise}.py"),
        json.dumps(result.skipped_statements),
        result.task,
        json.dumps(result.call_id or CallId()),
    ]


def grade_files(jobs: Iterable[tuple[Path, list[str]]]) -> Iterator[list[TaskResult]]:
    """Yield the results for each (file, tasks) pair in `jobs`, in order."""
    file_jobs = [FileJob(path, tasks) for path, tasks in jobs]
    return map_in_parallel(FileJob.run, file_jobs, MAX_WORKERS)


class FileJob:
    """Grades one file. If a worker exits early, another grades the remaining tasks."""

    def __init__(self, path: Path, tasks: list[str]) -> None:
        self.path, self.tasks = path, tasks
        self.results: dict[str, TaskResult] = {}
        self.skipped_statements: list[SkippedStatement] = []  # each terminated a worker

    def run(self, launcher: Launcher) -> list[TaskResult]:
        """Return the results, in the order of the tasks."""
        exercise = self.path.stem
        if not self.path.is_file():
            return [TaskResult(exercise, task, "missing_file") for task in self.tasks]
        if is_stub(self.path.read_bytes(), exercise):
            definitions = parse_definitions(make_stub(exercise))
            return [
                TaskResult(exercise, task, "not_started", definitions[task].lineno)
                for task in self.tasks
            ]
        while remaining := [task for task in self.tasks if task not in self.results]:
            arguments = [
                str(self.path),
                json.dumps(self.skipped_statements),
                *remaining,
            ]
            with launcher.run("runner.worker", *arguments) as log_directory:
                self._collect_results(log_directory, remaining)
        return [self.results[task] for task in self.tasks]

    def _collect_results(self, directory: Path, tasks: list[str]) -> None:
        """Read the logs in `directory`, of a worker that was given `tasks`."""
        stack = "\n".join(read_lines(directory / STACK_LOG))
        bases = [TaskResult(self.path.stem, task, "failed") for task in tasks]
        if records := read_lines(directory / RESULT_LOG):
            results = list(map(TaskResult.parse_json, records))
            if results[-1].is_provisional:
                results.append(self._report_unfinished_call(results[-1], stack))
        elif crash := read_crash(directory):
            results = [failures.report_internal_error(base, crash) for base in bases]
        else:
            statements = read_lines(directory / STATEMENT_LOG)
            exercise, line = (
                json.loads(statements[-1]) if statements else (self.path.stem, 1)
            )
            reason = "did not finish." if stack else "terminated the Python process."
            skipped = self.skipped_statements
            skipped.append(SkippedStatement(exercise, line, reason))
            if len(skipped) <= MAX_RESTARTS:
                return
            results = [failures.report_load_timeout(base, skipped) for base in bases]
        self.results |= {result.task: result for result in results}

    def _report_unfinished_call(self, result: TaskResult, stack: str) -> TaskResult:
        """Return the result for a call during which the worker was killed, or crashed."""
        result = replace(result, is_provisional=False)
        if not stack:
            return failures.report_crash(result)
        # The stack lists the innermost frame first.
        match = re.search(rf'{re.escape(self.path.name)}", line (\d+) in', stack)
        return replace(result, line=int(match[1])) if match else result
