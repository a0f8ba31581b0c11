"""Resolve the exercise and task names on the command line."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..grader.course import find_exercises_directory, select_tasks
from ..library.errors import InputValueError

NAME_HELP = (
    "an exercise (2, distances or its path), a range (1-8) or a task (euclidean)"
)


def add_exercise_and_task(parser: ArgumentParser, optional: bool = False) -> None:
    """Add the two positional arguments of hint, solution and reset to `parser`."""
    parser.add_argument("exercise", nargs="?" if optional else None, help=NAME_HELP)
    parser.add_argument("task", nargs="?", help="one task of that exercise")


def get_selection(arguments: Namespace) -> dict[str, list[str]]:
    """Return the tasks that `arguments` selects, by exercise."""
    selection = select_tasks(arguments.exercise)
    if not arguments.task:
        return selection
    if len(selection) > 1:
        raise InputValueError(
            f"The task {arguments.task!r} needs a single exercise, "
            f"got the range {arguments.exercise!r}."
        )
    return select_tasks(f"{next(iter(selection))}.{arguments.task}")


def resolve_exercises_directory(name: str | None) -> Path:
    """Return the directory of `name` if it is a path, or else this course's exercises/."""
    if name and Path(name).suffix == ".py" and Path(name).is_file():
        return Path(name).resolve().parent
    if name and Path(name).name != name:
        raise InputValueError(f"There is no such file: {name}")
    return find_exercises_directory(Path.cwd())
