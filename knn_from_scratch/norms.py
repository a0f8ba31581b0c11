"""Norms: the length of one vector, which is its distance from the origin.

Goes with the notebook's norms and the p-norm. Entries may be real or complex, since a
norm uses only their absolute values. Python writes 3 + 4i as 3 + 4j.
"""

import math
from collections.abc import Callable, Sequence

from .distances import Vector

type Norm = Callable[[Sequence[complex]], float]


# Read on after exercise 6.


def p_norm(v: Sequence[complex], p: float) -> float:
    """Return (|v1|^p + ... + |vn|^p)^(1/p). It is a norm only for p >= 1.

    >>> [round(p_norm([3.0, -4.0], p), 3) for p in (1, 2, 10, math.inf)]
    [7.0, 5.0, 4.022, 4.0]
    """
    if p == math.inf:
        return max_norm(v)
    total = 0.0
    for x in v:
        total += abs(x) ** p
    return math.pow(total, 1 / p)


def l1_norm(v: Sequence[complex]) -> float:
    """Return the sum of the absolute values of v. Its metric is Manhattan distance.

    >>> l1_norm([1, 3, 1, -4])
    9.0
    """
    return p_norm(v, 1)


def l2_norm(v: Sequence[complex]) -> float:
    """Return the square root of the sum of |vi|^2. Its metric is Euclidean distance.

    >>> l2_norm([2, 0, 1, -2]), l2_norm([3 + 4j])
    (3.0, 5.0)
    """
    return p_norm(v, 2)


def max_norm(v: Sequence[complex]) -> float:
    """Return the largest absolute value in v. Its metric is Chebyshev distance.

    It is the limit of p_norm(v, p) as p grows.

    >>> max_norm([1.0, 3.0, 1.0, -4.0])
    4.0
    """
    return max([abs(x) for x in v])


def minkowski(a: Vector, b: Vector, p: float) -> float:
    """Return the p-norm of a - b. Every norm defines a metric in this way.

    >>> minkowski([1, 1], [4, 5], 1), minkowski([1, 1], [4, 5], 2)
    (7.0, 5.0)
    """
    return p_norm([x - y for x, y in zip(a, b)], p)
