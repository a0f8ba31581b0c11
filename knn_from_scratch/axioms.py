"""Axioms: what it takes to be a metric, and what it takes to be a norm.

Goes with the notebook's four conditions for each, and slide 15. An axiom must hold for
all points, and each function here checks it on one choice of points. So one False
disproves the axiom, and no number of Trues proves it. The property-based tests in
tests/lessons/ search for such counterexamples.

The comparisons here are exact. The functions of the same names that you import from
knn_from_scratch have a tolerance for floating-point rounding error.
"""

from .distances import Distance, Row, Vector
from .norms import Norm

# Read on after exercise 4.


def is_non_negative(d: Distance, x: Row, y: Row) -> bool:
    """Return whether d(x, y) >= 0.

    >>> is_non_negative(lambda a, b: a[0] - b[0], [0], [1])
    False
    """
    return d(x, y) >= 0


def obeys_identity(d: Distance, x: Row, y: Row) -> bool:
    """Return whether d(x, y) == 0 if and only if x == y: identity of indiscernibles.

    >>> obeys_identity(lambda a, b: abs(a[0] - b[0]), [1, 2], [1, 3])
    False
    """
    if x == y:
        return d(x, y) == 0
    return d(x, y) != 0


def is_symmetric(d: Distance, x: Row, y: Row) -> bool:
    """Return whether d(x, y) == d(y, x).

    >>> is_symmetric(lambda a, b: max(a[0] - b[0], 0), [0], [1])
    False
    """
    return d(x, y) == d(y, x)


def obeys_triangle_inequality(d: Distance, x: Row, y: Row, z: Row) -> bool:
    """Return whether d(x, z) <= d(x, y) + d(y, z).

    >>> obeys_triangle_inequality(lambda a, b: (a[0] - b[0]) ** 2, [0], [1], [2])
    False
    """
    return d(x, z) <= d(x, y) + d(y, z)


def norm_is_non_negative(norm: Norm, v: Vector) -> bool:
    """Return whether norm(v) >= 0.

    >>> norm_is_non_negative(sum, [1, -2])
    False
    """
    return norm(v) >= 0


def norm_is_zero_only_at_zero(norm: Norm, v: Vector) -> bool:
    """Return whether norm(v) == 0 if and only if v is the zero vector: definiteness.

    >>> norm_is_zero_only_at_zero(sum, [1, -1])
    False
    """
    if all(x == 0 for x in v):
        return norm(v) == 0
    return norm(v) != 0


def norm_is_scalable(norm: Norm, alpha: complex, v: Vector) -> bool:
    """Return whether norm(alpha * v) == |alpha| * norm(v): absolute homogeneity.

    >>> norm_is_scalable(lambda v: v[0] ** 2, 3, [1])
    False
    """
    return norm([alpha * x for x in v]) == abs(alpha) * norm(v)


def norm_obeys_triangle_inequality(norm: Norm, a: Vector, b: Vector) -> bool:
    """Return whether norm(a + b) <= norm(a) + norm(b).

    >>> norm_obeys_triangle_inequality(lambda v: v[0] ** 2, [1], [1])
    False
    """
    return norm([x + y for x, y in zip(a, b)]) <= norm(a) + norm(b)
