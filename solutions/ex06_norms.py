"""Exercise 6: one formula that generalizes Manhattan, Euclidean and Chebyshev.

Read docs/4-strings-and-norms.md. Grade with `knn grade 6`.
Vectors hold one or more real numbers. p is any real number from 1 up, or
math.inf. (Below 1 the formula gives no norm: see docs/errata.md.) Do not round, and
leave the arguments unchanged.
Do the work yourself: no numpy, and not the library's own version of the task.
"""

import math


def p_norm(v: list[float], p: float) -> float:
    """(|v1|^p + ... + |vn|^p)^(1/p). For p = math.inf, the largest |vi|.

    >>> p_norm([3, -4], 2), p_norm([3, -4], math.inf)
    (5.0, 4)
    """
    # The limit as p grows is the largest |vi|. The formula cannot evaluate p = inf.
    if p == math.inf:
        return max(abs(x) for x in v)
    return math.pow(sum(abs(x) ** p for x in v), 1 / p)


def minkowski(a: list[float], b: list[float], p: float) -> float:
    """The p-norm of the difference a - b. You may call your own `p_norm`.

    >>> minkowski([1, 1], [4, 5], 1)
    7.0
    """
    # Every norm induces a metric: d(a, b) = norm(a - b).
    return p_norm([x - y for x, y in zip(a, b)], p)
