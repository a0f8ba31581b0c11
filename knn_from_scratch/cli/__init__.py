"""The `knn` command. Each subcommand is a module with `configure` and `run`."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn
lazy from importlib import metadata

from ..library.errors import InputError
from ..library.messages import ON_COMMAND_LINE, escape_text
lazy from .console import show_status

COMMANDS = {
    "init": "create a course directory",
    "grade": "grade your exercises",
    "show": "run your answers on real data, and draw their figures",
    "hint": "print a hint for a task",
    "solution": "compare your answer with the solution",
    "reset": "restore a stub, and keep your work in a backup",
    "marks": "grade a class's submissions, and print the marks as CSV",
    "axioms": "search for a counterexample to each metric axiom",
    "lecture": "run every demonstration on the solutions",
    "explore": "vary k, the distance and the query, in a window",
    "evaluate": "choose k and estimate the accuracy on a data file",
    "predict": "predict the labels of new rows",
}


class Parser(argparse.ArgumentParser):
    """An argument parser that reports a usage error without the usage summary."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {escape_text(message)}\nSee: {self.prog} --help\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, and return its exit code.

    That is 0 for success, 1 for a failed task or a violated axiom, 2 for bad input, and
    3 for an internal error of the grader.
    """
    if argv is None:
        argv = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that is not UTF-8 must not raise UnicodeEncodeError.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _make_parser(command_name=argv[0] if argv else None)
    arguments = parser.parse_args(argv)
    if arguments.version:
        print(f"knn {metadata.version('knn-from-scratch')}")
        return 0
    if "run" not in arguments:
        parser.print_help()
        return 0
    try:
        return _run_command(arguments)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    except (InputError, OSError) as error:
        if _is_broken_pipe(error):
            # As in `knn grade | head`. Python flushes stdout at exit, and would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        _print_error(argv[0], error)
        return 2


def _make_parser(command_name: str | None) -> Parser:
    """Return the parser. To start quickly, import only the module of `command_name`."""
    parser = Parser(prog="knn", description="Learn nearest-neighbour classification.")
    parser.add_argument("--version", action="store_true", help="print the version")
    subparsers = parser.add_subparsers(metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary)
        if name == command_name:
            module = import_module(f"{__name__}.{name}")
            subparser.description = module.__doc__
            subparser.set_defaults(run=module.run)
            module.configure(subparser)
    return parser


def _run_command(arguments: argparse.Namespace) -> int:
    token = ON_COMMAND_LINE.set(True)
    try:
        exit_code: int | None = arguments.run(arguments)
    finally:
        ON_COMMAND_LINE.reset(token)
        show_status()  # clears the progress line
    sys.stdout.flush()
    return exit_code or 0


def _print_error(command_name: str, error: Exception) -> None:
    """Print every line of `error` in full, with control characters escaped."""
    for line in f"knn {command_name}: {error}".split("\n"):
        print(escape_text(line, max_length=sys.maxsize), file=sys.stderr)


def _is_broken_pipe(error: Exception) -> bool:
    if isinstance(error, BrokenPipeError):
        return True
    # Windows reports it as an invalid argument, with no file name.
    return (
        os.name == "nt"
        and isinstance(error, OSError)
        and error.errno == errno.EINVAL
        and not error.filename
    )
