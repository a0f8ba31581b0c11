"""Search for a counterexample to each metric axiom, and shrink it."""

import os
import runpy
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path

lazy from hypothesis.configuration import set_hypothesis_home_dir

from ..distances import Distance
from ..library.distances.registry import find_metric, list_metric_names
from ..library.distances.vectors import cosine_similarity
from ..library.errors import InputValueError
from ..library.messages import escape_text
from ..library.validation import check_choice
from .argument_types import make_integer_parser
from .console import GREEN, RED, colorize, show_status
lazy from ..library.counterexamples import hunt_axioms
lazy from ..library.distances.violations import TOTALITY, AxiomResult

# A similarity is not a distance, but the notebook first presents it as one.
COSINE_SIMILARITY = "cosine_similarity"
DEFAULT_WORD_LENGTH = 4  # for a distance that needs strings of equal length


def configure(parser: ArgumentParser) -> None:
    names = ", ".join([*list_metric_names(), COSINE_SIMILARITY])
    parser.add_argument(
        "distance", metavar="DISTANCE", help=f"my.py:function, or one of: {names}"
    )
    parser.add_argument(
        "--strings", action="store_true", help="generate strings, not lists of numbers"
    )
    parser.add_argument(
        "--length",
        type=make_integer_parser(1),
        metavar="N",
        help="the length of every point",
    )
    parser.add_argument(
        "--p", type=float, help="the p of minkowski (default 2), or of your function"
    )
    parser.add_argument(
        "--tries",
        type=make_integer_parser(1),
        default=1000,
        metavar="N",
        help="the number of triples of points to generate (default 1000)",
    )


def run(arguments: Namespace) -> int:
    # Discard what the function under test prints.
    with (
        open(os.devnull, "w", encoding="utf-8") as null_device,
        redirect_stdout(null_device),
        use_temporary_hypothesis_directory(),
    ):
        show_status("Searching...")
        results = _search_counterexamples(arguments)
    show_status()
    is_partial = results[-1].axiom == TOTALITY and ":" in arguments.distance
    if is_partial:  # the user's function failed, so a clean result is no evidence
        results = [results[-1], *(r for r in results[:-1] if r.points or not r.tries)]
    for result in results:
        _print_result(result)
    if any(not result.points and result.tries for result in results):
        print("Finding no counterexample is evidence, not a proof.")
    if is_partial:
        print("It is called with two points. --strings and --length N set their type.")
    return 1 if any(result.points for result in results) else 0


@contextmanager
def use_temporary_hypothesis_directory() -> Iterator[None]:
    """Keep Hypothesis's cache files out of the working directory."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        set_hypothesis_home_dir(directory)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


def _print_result(result: AxiomResult) -> None:
    if result.points:
        print(f"{result.axiom}: {colorize('BROKEN', RED)}")
        for line in result.arithmetic.splitlines():
            print(f"  {escape_text(line, 300)}")
    elif result.tries:
        status = colorize("no counterexample", GREEN)
        print(f"{result.axiom}: {status} in {result.tries} tries")
    else:
        print(f"{result.axiom}: not tested, since the function never returned a number")


def _search_counterexamples(arguments: Namespace) -> list[AxiomResult]:
    """Return the results for `arguments.distance`: FILE:FUNCTION, or a built-in name."""
    strings, length, p = arguments.strings, arguments.length, arguments.p
    if arguments.distance.endswith(".py"):
        raise InputValueError(
            f"Name the function too, as in {arguments.distance}:distance"
        )
    path, _, function_name = arguments.distance.rpartition(":")
    metric_name = arguments.distance.lower().removesuffix("_distance")
    if path:
        distance = _load_distance(path, function_name, p)
    elif metric_name == COSINE_SIMILARITY:
        distance = cosine_similarity
    else:
        choices = [*list_metric_names(), COSINE_SIMILARITY, "FILE.py:FUNCTION"]
        check_choice(metric_name, "distance", choices)
        metric = find_metric(metric_name, 2 if p is None else p)
        distance = metric.measure
        strings = strings or metric.measures_strings
        if length is None and metric.measures_strings and not metric.ragged:
            length = DEFAULT_WORD_LENGTH
    return hunt_axioms(distance, strings=strings, length=length, tries=arguments.tries)


def _load_distance(path: str, function_name: str, p: float | None) -> Distance:
    """Run the file at `path`, and return its function, with `p` bound if it is given."""
    sys.path.append(str(Path(path).parent))  # so that it can import its siblings
    try:
        function: Callable[..., float] | None = runpy.run_path(path).get(function_name)
    except (Exception, SystemExit) as error:
        raise InputValueError(
            f"Cannot load {path}: {type(error).__name__}: {error}"
        ) from None
    if not callable(function):
        raise InputValueError(f"{path} has no function named {function_name!r}.")
    return function if p is None else partial(function, p=p)
