"""The public distances and norms: validate the arguments, then run the guarded lesson."""

import math
from collections.abc import Collection
from functools import partial
from typing import Any

from knn_from_scratch import distances, norms
from knn_from_scratch.distances import Distance, Row

from ..validation import (
    are_finite_numbers,
    validate_exponent,
    validate_item,
    validate_mixed_row,
    validate_nonempty_list,
    validate_number,
    validate_pair,
)
from ..wrapping import wrap_lesson
from . import floats


@wrap_lesson(distances.euclidean)
def euclidean(a: Row, b: Row) -> float:
    return _validate_and_measure(floats.compute_euclidean, a, b)


@wrap_lesson(distances.manhattan)
def manhattan(a: Row, b: Row) -> float:
    return _validate_and_measure(distances.manhattan, a, b)


@wrap_lesson(distances.chebyshev)
def chebyshev(a: Row, b: Row) -> float:
    return _validate_and_measure(distances.chebyshev, a, b)


@wrap_lesson(distances.squared_euclidean)
def squared_euclidean(a: Row, b: Row) -> float:
    return _validate_and_measure(distances.squared_euclidean, a, b)


@wrap_lesson(norms.minkowski)
def minkowski(a: Row, b: Row, p: float) -> float:
    return _validate_and_measure(
        partial(floats.compute_minkowski, validate_exponent(p)), a, b
    )


@wrap_lesson(distances.cosine_similarity)
def cosine_similarity(a: Row, b: Row) -> float:
    return _validate_and_measure(floats.compute_cosine_similarity, a, b)


@wrap_lesson(distances.cosine_distance)
def cosine_distance(a: Row, b: Row) -> float:
    return _validate_and_measure(floats.compute_cosine_distance, a, b)


def angular_distance(a: Row, b: Row) -> float:
    """Return the angle between `a` and `b`, in radians: a metric on directions.

    >>> math.degrees(angular_distance([1, 0], [0, 5]))
    90.0
    """
    return _validate_and_measure(floats.compute_angle, a, b)


@wrap_lesson(distances.mixed_distance)
def mixed_distance(a: Row, b: Row) -> float:
    """A metric as long as each column holds only numbers or only categories."""
    return distances.mixed_distance(*validate_pair(a, b, validate_mixed_row))


@wrap_lesson(norms.l1_norm)
def l1_norm(v: Collection[complex]) -> float:
    return floats.compute_norm(norms.l1_norm, 1, _validate_entries(v))


@wrap_lesson(norms.l2_norm)
def l2_norm(v: Collection[complex]) -> float:
    return floats.compute_norm(norms.l2_norm, 2, _validate_entries(v))


@wrap_lesson(norms.max_norm)
def max_norm(v: Collection[complex]) -> float:
    return floats.compute_norm(norms.max_norm, math.inf, _validate_entries(v))


@wrap_lesson(norms.p_norm)
def p_norm(v: Collection[complex], p: float) -> float:
    entries, p = _validate_entries(v), validate_exponent(p)
    return floats.compute_norm(partial(norms.p_norm, p=p), p, entries)


def _validate_and_measure(distance: Distance, a: Row, b: Row) -> float:
    # Two plain lists of numbers need no copying.
    are_plain_lists = type(a) in (list, tuple) and type(a) is type(b)
    if are_plain_lists and a and len(a) == len(b) and are_finite_numbers(a + b):
        try:
            return float(distance(a, b))
        except OverflowError:  # integers whose difference overflows a float
            pass
    return distance(*validate_pair(a, b))


def _validate_entries(v: Any) -> list[complex]:
    return [
        _validate_entry(x, f"v[{i}]")
        for i, x in enumerate(validate_nonempty_list(v, "v"))
    ]


def _validate_entry(entry: Any, name: str) -> complex:
    entry = validate_item(entry, name)
    if isinstance(entry, complex):
        return complex(
            validate_number(entry.real, name), validate_number(entry.imag, name)
        )
    return validate_number(entry, name)
