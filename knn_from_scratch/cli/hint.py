"""Get a hint. Given an exercise, or nothing, it is for the first task that does not pass."""

import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..grader.course import get_chapter_path, get_exercise_number, get_tasks_by_exercise
from ..grader.feedback.scoreboard import (
    find_next_task,
    format_next_step,
)
from ..grader.feedback.task_result import LINE_WIDTH, Location, TaskResult
from ..grader.runner.grading import grade_exercises, localize_fault
from ..grader.task import load_tasks
from ..library.errors import InputValueError
from ..library.messages import escape_text
from ..library.validation import validate_integer
from .exercise_arguments import (
    add_exercise_and_task,
    get_selection,
    resolve_exercises_directory,
)


def configure(parser: ArgumentParser) -> None:
    add_exercise_and_task(parser, optional=True)
    parser.add_argument(
        "--level",
        type=int,
        default=1,
        metavar="N",
        help="show the first N hints (default 1)",
    )


def run(arguments: Namespace) -> None:
    level = validate_integer(arguments.level, "--level")
    selection = (
        get_selection(arguments) if arguments.exercise else get_tasks_by_exercise()
    )
    tasks = [(exercise, t) for exercise, names in selection.items() for t in names]
    try:
        directory = resolve_exercises_directory(arguments.exercise)
    except InputValueError:  # outside a course, there is no implementation to grade
        if len(tasks) > 1:
            raise
        results = []
    else:
        results = list(grade_exercises(directory, selection, localize=False))
    has_passed = {result.state for result in results} == {"passed"}
    result = find_next_task(results)
    if result and len(tasks) > 1:
        result = result.failed_dependency or result
    exercise, task = (result.exercise, result.task) if result else tasks[0]
    if has_passed:
        print(format_next_step(results, directory))
        if len(tasks) > 1:
            return
    hints = load_tasks(exercise)[task].hints
    print(f"{exercise}.py  {task}  (see {get_chapter_path(exercise)})")
    for count, hint in enumerate(hints[:level], 1):
        _print_wrapped_text(f"Hint {count} of {len(hints)}: {hint}")
    name = f"{get_exercise_number(exercise)} {task}"
    next_level = f"knn hint {name} --level {level + 1}"
    if level < len(hints):
        print(f"A stronger one: {next_level}")
        return
    for error in (r for r in results if r.state == "internal_error"):
        print(error.format_message())
    location = _find_location(directory, result) if result else None
    if location and level == len(hints):
        print(f"To see one edit that makes your answer pass: {next_level}")
    elif location:
        _print_wrapped_text(f"Your line {location.line} has: {location.quote}")
        _print_wrapped_text(f"To make it pass, {location.instruction}.")
        for line in location.other_lines:
            _print_wrapped_text(f"Line {line} needs the same edit.")
        _print_wrapped_text("That may fix the bug, or only compensate for it.")
    elif not has_passed:
        print(f"Still stuck? knn solution {name}")


def _find_location(directory: Path, result: TaskResult) -> Location | None:
    """Return a location where one edit makes a task pass, even if its bug is known."""
    result = localize_fault(directory, replace(result, is_diagnosed=False))
    if result.state == "internal_error":
        print(result.format_message())
    return result.locations[0] if result.locations else None


def _print_wrapped_text(text: str) -> None:
    print(textwrap.fill(f"  {escape_text(text)}", LINE_WIDTH, subsequent_indent="    "))
