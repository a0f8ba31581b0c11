"""Search for counterexamples to the metric axioms, with Hypothesis.

Coordinates run from -100 to 100, with at most two decimal places, so that a plain formula
neither overflows nor underflows, and a counterexample can be checked on paper.
"""

import math
from contextlib import suppress
from random import Random
from typing import Any

lazy from hypothesis import find, settings
lazy from hypothesis import strategies as st
lazy from hypothesis.errors import NoSuchExample

from ..distances import Distance, Row
from .distances.violations import AXIOMS, TOTALITY, AxiomChecker, AxiomResult
from .errors import InputTypeError, InputValueError
from .validation import validate_integer

# Hypothesis limits the size of an example, which here is three points.
MAX_POINT_LENGTH = 500


def hunt_axioms(
    distance: Distance,
    *,
    strings: bool = False,
    length: int | None = None,
    tries: int = 1000,
) -> list[AxiomResult]:
    """Search about `tries` triples of points, and return a result for each axiom.

    A fifth result follows if `distance` ever raises, or returns no finite real number.
    Points are lists of numbers, or strings if `strings` is true. `length` fixes their length.

    >>> for result in hunt_axioms(lambda a, b: (a[0] - b[0]) ** 2, length=1, tries=200):
    ...     print(result.axiom, result.points)
    non-negativity None
    identity None
    symmetry None
    triangle inequality ([0], [1], [2])
    """
    if not callable(distance):
        raise InputTypeError(
            f"distance must be a function of two points, got {distance!r}."
        )
    if length is not None:
        length = validate_integer(length, "length")
        if length > MAX_POINT_LENGTH:
            raise InputValueError(
                f"length must be at most {MAX_POINT_LENGTH}, got {length}."
            )
    tries = validate_integer(tries, "tries")
    strategies = _make_word_triples(length) if strings else _make_vector_triples(length)
    checker = AxiomChecker(distance)
    violations: dict[str, AxiomResult] = {}
    triple_count = 0

    def find_new_violation(triple: list[Row]) -> AxiomResult | None:
        """Return the violation at `triple` of an axiom with no counterexample yet."""
        nonlocal triple_count
        results = checker.list_violations(*triple)
        if all(result.axiom != TOTALITY for result in results):
            triple_count += 1
        return next(
            (result for result in results if result.axiom not in violations), None
        )

    for index, strategy in enumerate(strategies):
        # Divide the remaining tries among the remaining strategies.
        remaining_tries = max(tries - triple_count, 1)
        max_examples = math.ceil(remaining_tries / (len(strategies) - index))
        with suppress(NoSuchExample):
            while True:
                shrunk_triple = find(
                    strategy,
                    lambda triple: find_new_violation(triple) is not None,
                    settings=settings(
                        max_examples=max_examples, database=None, deadline=None
                    ),
                    random=Random(0),
                )
                if violation := find_new_violation(shrunk_triple):
                    violations[violation.axiom] = violation
    results = [
        violations.get(axiom, AxiomResult(axiom, tries=triple_count))
        for axiom in AXIOMS
    ]
    if TOTALITY in violations:
        results.append(violations[TOTALITY])
    return results


def _make_word_triples(length: int | None) -> list[Any]:
    """Return strategies for three strings, the simplest first."""
    word_strategies = [
        st.text(alphabet, min_size=length or 0, max_size=length or max_length)
        for alphabet, max_length in [("ab", 1), ("ab", 2), ("ab", 6), ("abcAB 1", 6)]
    ]
    return [st.lists(word, min_size=3, max_size=3) for word in word_strategies]


def _make_vector_triples(length: int | None) -> list[Any]:
    """Return strategies for three vectors of equal length, the simplest first."""

    def make_strategy(coordinate: Any, max_length: int) -> Any:
        def make_triple(dimension: int) -> Any:
            point = st.lists(coordinate, min_size=dimension, max_size=dimension)
            return st.tuples(point, point, point)

        return st.integers(length or 1, length or max_length).flatmap(make_triple)

    hundredths = st.integers(-10_000, 10_000).map(lambda n: n / 100)
    return [
        make_strategy(st.integers(0, 2), max_length=1),
        make_strategy(st.integers(0, 2), max_length=2),
        make_strategy(st.integers(-3, 3), max_length=2),
        make_strategy(st.integers(-3, 3) | st.integers(-100, 100), max_length=6),
        make_strategy(hundredths, max_length=3),
    ]
