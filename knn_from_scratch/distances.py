"""Distances: how far apart are two rows?

Goes with the notebook's distance metrics, and slides 16 to 19. A row is a list of
features, and the rows a and b have the same length.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

Number = int | float

# Aliases for the type hints. A Distance is any function from two rows to a number.
type Vector = Sequence[float]
type Row = Any  # usually a vector, but it may hold categories, or be a string
type Distance = Callable[[Row, Row], float]


# Read on after exercise 2.


def euclidean(a: Vector, b: Vector) -> float:
    """Return the square root of the sum of the squared differences between a and b.

    >>> euclidean([1, 2, 3, 4], [5, 6, 7, 8])
    8.0
    """
    total = 0.0
    for x, y in zip(a, b):
        total += (x - y) ** 2
    return math.sqrt(total)


def manhattan(a: Vector, b: Vector) -> float:
    """Return the sum of the absolute differences between a and b (taxicab distance).

    >>> manhattan([1, 2, 3, 4], [5, 6, 7, 8])
    16.0
    """
    total = 0.0
    for x, y in zip(a, b):
        total += abs(x - y)
    return total


def chebyshev(a: Vector, b: Vector) -> float:
    """Return the largest absolute difference between a and b in any one feature.

    >>> chebyshev([1.0, 9.0], [4.0, 5.0])
    4.0
    """
    return max([abs(x - y) for x, y in zip(a, b)])


def dot(a: Vector, b: Vector) -> float:
    """Return the dot product a.b: the sum of the products a[i] * b[i].

    >>> dot([1, 2], [3, 4])
    11.0
    """
    total = 0.0
    for x, y in zip(a, b):
        total += x * y
    return total


def cosine_similarity(a: Vector, b: Vector) -> float:
    """Return a.b / (|a| |b|), the cosine of the angle between a and b.

    It is 1 for the same direction, 0 at a right angle and -1 for opposite directions.
    The notebook's first formula for cosine distance is this similarity.

    >>> cosine_similarity([1, 0], [3, 4])
    0.6
    """
    norm_a = math.sqrt(dot(a, a))
    norm_b = math.sqrt(dot(b, b))
    return dot(a, b) / (norm_a * norm_b)


def cosine_distance(a: Vector, b: Vector) -> float:
    """Return 1 - cosine similarity, which grows from 0 to 2 with the angle of a and b.

    >>> cosine_distance([1, 0], [3, 4]), cosine_distance([1, 0], [-5, 0])
    (0.4, 2.0)
    """
    return 1 - cosine_similarity(a, b)


def mixed_distance(a: Row, b: Row) -> float:
    """Return the distance between rows a and b of numeric and categorical features.

    Two numbers add their absolute difference. Two categories add 0 if they are equal,
    and 1 if not: slide 19's 0/1 distance.

    >>> mixed_distance([1.5, "red", "round"], [4.0, "green", "round"])
    3.5
    """
    total = 0.0
    for x, y in zip(a, b):
        if isinstance(x, Number) and isinstance(y, Number):
            total += abs(x - y)
        elif x != y:
            total += 1
    return total


# Read on after exercise 3.


def squared_euclidean(a: Vector, b: Vector) -> float:
    """Return the Euclidean distance between a and b without the square root.

    It gives the same nearest neighbors. Slide 16 calls it a metric, but it violates the
    triangle inequality.

    >>> squared_euclidean([0], [2])  # more than d([0], [1]) + d([1], [2]) = 1 + 1
    4.0
    """
    differences = [x - y for x, y in zip(a, b)]
    return dot(differences, differences)
