"""Run every exercise's demonstration on the solutions, and draw the chapters' figures."""

from argparse import ArgumentParser, Namespace

from ..grader.course import SOLUTIONS_DIRECTORY, get_tasks_by_exercise, select_all_tasks
from ..grader.runner.loading import ExerciseLoader
from .exercise_arguments import NAME_HELP
from .show import add_output_argument, run_demo


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("names", metavar="EXERCISE", nargs="*", help=NAME_HELP)
    add_output_argument(parser)


def run(arguments: Namespace) -> None:
    exercises = select_all_tasks(arguments.names) or get_tasks_by_exercise()
    arguments.out.mkdir(parents=True, exist_ok=True)  # fail before the slow part
    for exercise in exercises:
        run_demo(ExerciseLoader(SOLUTIONS_DIRECTORY), exercise, arguments.out)
