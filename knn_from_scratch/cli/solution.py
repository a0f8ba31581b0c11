"""See your answer beside the solution, or above it if the terminal is narrow."""

import shutil
from argparse import ArgumentParser, Namespace
from itertools import zip_longest

from ..grader.course import list_statements, parse_definitions, read_solution
from ..library.messages import escape_text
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
        for task in tasks:
            try:
                answer = _get_body_lines(
                    (directory / f"{exercise}.py").read_bytes(), task
                )
            except OSError, SyntaxError, ValueError, KeyError:
                answer = ["    (cannot be read: see knn grade)"]
            print(f"{exercise}.py  {task}\n")
            _print_columns(
                ["Your answer:", *answer],
                ["The solution:", *_get_body_lines(read_solution(exercise), task)],
            )


def _print_columns(left: list[str], right: list[str]) -> None:
    """Print `left` and `right` side by side if they fit, and else one above the other."""
    width = max(map(len, left))
    pairs = zip_longest(left, right, fillvalue="")
    lines = [f"{a:<{width}} | {b}".rstrip() for a, b in pairs]
    if max(map(len, lines)) > shutil.get_terminal_size().columns:
        lines = [*left, "", *right]
    print("\n".join(lines), end="\n\n")


def _get_body_lines(source: bytes, task: str) -> list[str]:
    """Return the lines of `task` in `source` after its docstring, including comments."""
    function = parse_definitions(source)[task]
    has_docstring = list_statements(function) != function.body
    start = function.body[0].end_lineno if has_docstring else function.lineno - 1
    lines = source.splitlines()[start : function.end_lineno]
    return [escape_text(line.decode(errors="replace").expandtabs(4)) for line in lines]
