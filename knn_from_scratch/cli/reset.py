"""Restore the stubs of an exercise, or of one task. Your work goes to backups/ first."""

from argparse import ArgumentParser, Namespace

from ..grader.files import reset_tasks
from ..library.errors import InputValueError
from .exercise_arguments import (
    add_exercise_and_task,
    get_selection,
    resolve_exercises_directory,
)


def configure(parser: ArgumentParser) -> None:
    add_exercise_and_task(parser)


def run(arguments: Namespace) -> None:
    selection = get_selection(arguments)
    directory = resolve_exercises_directory(arguments.exercise)
    for exercise, tasks in selection.items():
        path = directory / f"{exercise}.py"
        if directory.name == "solutions":
            raise InputValueError(
                f"{path} is a solution. Name the exercise: knn reset {exercise}"
            )
        backup = reset_tasks(path, tasks)
        print(f"Reset {', '.join(tasks)} in {path.name}.")
        if backup:
            print(f"Your old file is now {backup}")
        else:
            print("There was no work to back up.")
