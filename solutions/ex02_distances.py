"""Exercise 2: five ways to say how far apart two rows are.

Read docs/2-distances.md. Grade with `knn grade 2`.
a and b always have the same length, 1 or more. Do not round, and leave the arguments
unchanged.
Do the work yourself: no numpy, and not the library's own version of the task.
"""

import math
from typing import Any


def euclidean(a: list[float], b: list[float]) -> float:
    """The square root of the sum of the squared differences.

    >>> euclidean([0, 0], [3, 4])
    5.0
    """
    # Take one square root, of the whole sum: Pythagoras's theorem in n dimensions.
    return math.sqrt(sum((x - y) ** 2 for x, y in zip(a, b)))


def manhattan(a: list[float], b: list[float]) -> float:
    """The sum of the absolute differences.

    >>> manhattan([0, 4], [3, 0])
    7
    """
    # Without abs, a positive difference would cancel a negative one.
    return sum(abs(x - y) for x, y in zip(a, b))


def chebyshev(a: list[float], b: list[float]) -> float:
    """The largest absolute difference.

    >>> chebyshev([0, 4], [3, 0])
    4
    """
    # Apply abs before max, so that a difference of -5 exceeds one of 2.
    return max(abs(x - y) for x, y in zip(a, b))


def cosine_distance(a: list[float], b: list[float]) -> float:
    """1 - a.b / (|a| |b|): from 0 for the same direction to 2 for opposite ones.

    a.b is the sum of the products a[i] * b[i], and |a| is the square root of a.a.
    Neither vector is all zeros. The notebook's first formula lacks the "1 -": see
    docs/errata.md.

    >>> cosine_distance([1, 0], [3, 4])
    0.4
    """
    dot_product = sum(x * y for x, y in zip(a, b))
    norm_a = math.sqrt(sum(x * x for x in a))
    norm_b = math.sqrt(sum(y * y for y in b))
    # The quotient is the cosine similarity, which is largest for the nearest rows.
    return 1 - dot_product / (norm_a * norm_b)


def mixed_distance(a: list[Any], b: list[Any]) -> float:
    """A distance for rows in which some columns are numeric and the others categorical.

    Two numbers (int or float) add their absolute difference. Two strings add 0 if they
    are exactly equal, and 1 if not, even if they look like numbers.

    >>> mixed_distance([1.5, "red", "round"], [4, "green", "round"])
    3.5
    """
    total = 0.0
    for x, y in zip(a, b):
        if not isinstance(x, str):
            total += abs(x - y)
        elif x != y:
            # Categories have no order, so every mismatch adds 1.
            total += 1
    return total
