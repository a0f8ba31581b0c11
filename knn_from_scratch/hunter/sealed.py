"""The five distances to test in exercise 17. Their source reveals its answer."""

import math

from ..distances import Distance, Vector, chebyshev, manhattan


def _compute_distance_a(x: Vector, y: Vector) -> float:
    return min(abs(x[0] - y[0]), abs(x[1] - y[1])) + chebyshev(x, y) / 10


def _compute_distance_b(x: Vector, y: Vector) -> float:
    return math.sqrt(manhattan(x, y))


def _compute_distance_c(x: Vector, y: Vector) -> float:
    return manhattan(x, y) + max(y[1] - x[1], 0)


def _compute_distance_d(x: Vector, y: Vector) -> float:
    return manhattan([round(value) for value in x], [round(value) for value in y])


def _compute_distance_e(x: Vector, y: Vector) -> float:
    return sum(b - a for a, b in zip(x, y))


SEALED: dict[str, Distance] = {
    "A": _compute_distance_a,
    "B": _compute_distance_b,
    "C": _compute_distance_c,
    "D": _compute_distance_d,
    "E": _compute_distance_e,
}
