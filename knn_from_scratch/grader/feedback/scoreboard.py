"""The summary of a whole run: progress, the next step, and Gradescope's results."""

import math
from collections import Counter, defaultdict
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ..course import (
    format_ranges,
    get_chapter_path,
    get_exercise_number,
    list_exercises,
    list_tasks,
)
from .task_result import TaskResult

SYMBOLS = {"passed": "+", "failed": "X", "not_started": ".", "internal_error": "!"}
# The released values of "state" in Gradescope's JSON, where they differ from State's.
JSON_STATES = {"not_started": "todo", "missing_file": "todo"}
INTERNAL_ERROR_EXIT_CODE = 3


def format_progress(results: list[TaskResult]) -> str:
    """Return a symbol for each task, two exercises to a line, and the totals."""
    graded = _exclude_missing_files(results)
    symbols: dict[str, str] = defaultdict(str)
    for result in graded:
        symbols[result.exercise] += SYMBOLS[result.state]
    cells = [f"{exercise:<22} {row:<8}" for exercise, row in symbols.items()]
    row_count = math.ceil(len(cells) / 2)
    rows = zip_longest(cells[:row_count], cells[row_count:], fillvalue="")
    lines = [(left + right).rstrip() for left, right in rows]
    counts = Counter(result.state for result in graded)
    if graded:
        lines.append(
            f"{counts['passed']} of {len(graded)} tasks passed (+), "
            f"{counts['failed']} wrong (X), {counts['not_started']} not started (.)"
        )
    if counts["internal_error"]:
        lines.append(f"{counts['internal_error']} not graded: the grader crashed (!)")
    if missing := [
        result.exercise for result in results if result.state == "missing_file"
    ]:
        lines.append(
            f"Not in this directory: {format_ranges(missing)}. To add them: knn init"
        )
    return "\n".join(lines)


def find_next_task(results: list[TaskResult]) -> TaskResult | None:
    """Return the first failed task or, if there is none, the first that is not started."""
    for state in ("failed", "not_started"):
        for result in results:
            if result.state == state:
                return result
    return None


def format_next_step(results: list[TaskResult], directory: Path) -> str:
    """Return any notes, the next step, and its reading reference."""
    results = _exclude_missing_files(results)
    if not results:
        return ""
    lines = _list_notes(results)
    pass_counts = Counter(
        result.exercise for result in results if result.state == "passed"
    )
    completed_exercises = [
        exercise
        for exercise, count in pass_counts.items()
        if count == len(list_tasks(exercise))
    ]
    next_task = find_next_task(results)
    if count_passed_tasks(results) == len(results):
        lines.append(f"All passed. {_suggest_comparison(results)}")
    if completed_exercises:
        number = get_exercise_number(completed_exercises[-1])
        lines.append(f"See your code at work: knn show {number}")
    if next_task:
        lines.append(_suggest_task(next_task.failed_dependency or next_task))
    elif completed_exercises and len(pass_counts) == 1:
        for exercise in list_exercises():
            if (
                exercise > completed_exercises[0]
                and (directory / f"{exercise}.py").exists()
            ):
                chapter = get_chapter_path(exercise)
                lines.append(f"Next: exercises/{exercise}.py. Read {chapter}.")
                break
    return "\n".join(lines)


def _list_notes(results: list[TaskResult]) -> list[str]:
    """Return the first note on each file, except one that the failure's message shows."""
    next_task = find_next_task(results)
    shown_note = next_task.note if next_task and next_task.state == "failed" else ""
    notes: dict[str, str] = {}
    for result in results:
        if result.note and result.note != shown_note:
            notes.setdefault(result.exercise, result.note)
    return list(dict.fromkeys(notes.values()))


def _suggest_comparison(results: list[TaskResult]) -> str:
    last = results[-1]
    if any(result.exercise != last.exercise for result in results):
        return "Compare your answers with those in solutions/."
    command = f"knn solution {get_exercise_number(last.exercise)}"
    if len(results) < len(list_tasks(last.exercise)):
        command += f" {last.task}"  # do not reveal the other tasks' solutions
    return f"Compare your answer: {command}"


def _suggest_task(result: TaskResult) -> str:
    file = f"exercises/{result.exercise}.py"
    if result.state == "missing_file":
        return f"Next: restore {file}."
    if result.state == "failed" and result.failure_type == "load error":
        return f"Next: get {file} to load. None of it is graded yet."
    verb = "fix" if result.state == "failed" else "write"
    hint_command = f"knn hint {get_exercise_number(result.exercise)} {result.task}"
    text = f"Next: {verb} {result.task} in {file}:{result.line}\n"
    text += f"Read {get_chapter_path(result.exercise)}, or ask: {hint_command}"
    if result.call_id and not result.feedback and not result.note:
        text += f"\nTo step through that call: knn grade {result.task} --debug"
    return text


def make_gradescope_results(results: list[TaskResult]) -> dict[str, Any]:
    """Return the content of Gradescope's results.json."""
    tests = [
        {
            "name": f"{result.exercise}.{result.task}",
            "score": count_passed_tasks([result]),
            "max_score": 1,
            "status": "passed" if result.state == "passed" else "failed",
            "output": "" if result.state == "passed" else result.format_message(),
            "output_format": "text",
            "extra_data": {"state": JSON_STATES.get(result.state, result.state)},
        }
        for result in results
    ]
    return {"score": count_passed_tasks(results), "tests": tests}


def count_passed_tasks(results: list[TaskResult]) -> int:
    """Return the number of tasks that passed, which is the score."""
    return sum(result.state == "passed" for result in results)


def get_exit_code(results: list[TaskResult]) -> int:
    """Return 3 after an internal error, 1 after a failed task, and otherwise 0."""
    states = {result.state for result in results}
    if "internal_error" in states:
        return INTERNAL_ERROR_EXIT_CODE
    return 1 if "failed" in states else 0


def _exclude_missing_files(results: list[TaskResult]) -> list[TaskResult]:
    return [result for result in results if result.state != "missing_file"]
