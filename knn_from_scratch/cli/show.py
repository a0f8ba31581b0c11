"""Run your answers to a passed exercise on real data, and draw their figures."""

import textwrap
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from ..grader.case_run import OutputCapture
from ..grader.course import (
    get_exercise_number,
    get_tasks_by_exercise,
    is_exercise,
    select_all_tasks,
)
from ..grader.feedback import scoreboard
from ..grader.runner.grading import grade_exercises
from ..grader.runner.loading import ExerciseLoader
from ..library.errors import InputValueError
from ..library.messages import escape_text
from .console import LINE_WIDTH
from .exercise_arguments import NAME_HELP, resolve_exercises_directory
lazy from .. import plots
lazy from .axioms import use_temporary_hypothesis_directory
lazy from .demos import DEMOS


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("names", metavar="EXERCISE", nargs="+", help=NAME_HELP)
    add_output_argument(parser)


def add_output_argument(parser: ArgumentParser) -> None:
    """Add `--out`, which show and lecture share."""
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("figures"),
        metavar="DIR",
        help="the directory for the figures (default: figures)",
    )


def run(arguments: Namespace) -> int:
    directory = resolve_exercises_directory(arguments.names[0])
    exit_code = 0
    for exercise in select_all_tasks(arguments.names):
        selection = {exercise: get_tasks_by_exercise()[exercise]}
        results = list(grade_exercises(directory, selection, localize=False))
        if all(result.state == "passed" for result in results):
            # This skips the same top-level statements as the grader, such as an endless loop.
            loader = ExerciseLoader.from_results(directory, results)
            run_demo(loader, exercise, arguments.out, file_prefix="my-")
        else:
            print(f"knn show runs your own code, so {exercise} must pass first.")
            for result in results:
                if result.state == "internal_error":
                    print(result.format_message())
            print(scoreboard.format_progress(results))
            print(scoreboard.format_next_step(results, directory))
            exit_code = max(exit_code, 1, scoreboard.get_exit_code(results))
    return exit_code


def run_demo(
    loader: ExerciseLoader, exercise: str, output_directory: Path, file_prefix: str = ""
) -> None:
    """Print the demonstration of `exercise`, as `loader` imports it, and save its figures."""
    number = get_exercise_number(exercise)
    if number not in DEMOS:
        print(f"{number}. {exercise} has no demonstration.")
        return
    demo = DEMOS[number]
    print(textwrap.fill(f"{number}. {demo.question}", LINE_WIDTH), flush=True)
    with use_temporary_hypothesis_directory(), loader:
        with _guard_student_code():
            outputs = demo.run(loader.load(exercise))
        while True:
            with _guard_student_code():
                output = next(outputs, None)
            if output is None:
                return
            if isinstance(output, str):
                _print_indented_line(output)
            else:
                path = output_directory / f"{file_prefix}{output.name}.png"
                output_directory.mkdir(parents=True, exist_ok=True)
                plots.save(output.ax, path)
                _print_indented_line(f"Drew {path}")


def _print_indented_line(line: str) -> None:
    text = f"  {escape_text(line)}"
    print(textwrap.fill(text, LINE_WIDTH, subsequent_indent="    "), flush=True)


@contextmanager
def _guard_student_code() -> Iterator[None]:
    """Capture stdout, and turn an exception from an exercise file into an input error."""
    try:
        with redirect_stdout(OutputCapture()):
            yield
    except Exception as error:
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            path = Path(frame.filename)
            if is_exercise(path.stem):
                raise InputValueError(
                    f"On this data, {path.name}:{frame.lineno} raised "
                    f"{type(error).__name__}: {escape_text(error)}"
                ) from None
        raise
