"""The public axiom predicates: the lessons' comparisons, with a tolerance for rounding."""

from fractions import Fraction

from knn_from_scratch import axioms
from knn_from_scratch.distances import Distance, Row
from knn_from_scratch.norms import Norm

from ..validation import validate_pair, validate_sequence
from ..wrapping import wrap_lesson

RELATIVE_TOLERANCE = 1e-9


@wrap_lesson(axioms.is_non_negative)
def is_non_negative(d: Distance, x: Row, y: Row, slack: float = 0) -> bool:
    """The absolute tolerance is `slack`."""
    return _is_at_most(0, d(x, y), slack)


@wrap_lesson(axioms.obeys_identity)
def obeys_identity(d: Distance, x: Row, y: Row, slack: float = 0) -> bool:
    """For equal points, the absolute tolerance is `slack`."""
    if _normalize_point(x) == _normalize_point(y):
        return _is_close(d(x, y), 0, slack)
    return bool(d(x, y) != 0)


@wrap_lesson(axioms.is_symmetric)
def is_symmetric(d: Distance, x: Row, y: Row, slack: float = 0) -> bool:
    """The relative tolerance is 1e-9, and the absolute tolerance is `slack`."""
    return _is_close(d(x, y), d(y, x), slack)


@wrap_lesson(axioms.obeys_triangle_inequality)
def obeys_triangle_inequality(
    d: Distance, x: Row, y: Row, z: Row, slack: float = 0
) -> bool:
    """The relative tolerance is 1e-9, and the absolute tolerance is `slack`."""
    return _is_at_most(d(x, z), d(x, y) + d(y, z), slack)


@wrap_lesson(axioms.norm_is_non_negative)
def norm_is_non_negative(norm: Norm, v: Row) -> bool:
    return bool(axioms.norm_is_non_negative(norm, v))


@wrap_lesson(axioms.norm_is_zero_only_at_zero)
def norm_is_zero_only_at_zero(norm: Norm, v: Row) -> bool:
    return bool(axioms.norm_is_zero_only_at_zero(norm, v))


@wrap_lesson(axioms.norm_is_scalable)
def norm_is_scalable(norm: Norm, alpha: complex, v: Row) -> bool:
    """The relative tolerance is 1e-9."""
    return _is_close(norm([alpha * x for x in v]), abs(alpha) * norm(v))


@wrap_lesson(axioms.norm_obeys_triangle_inequality)
def norm_obeys_triangle_inequality(norm: Norm, a: Row, b: Row) -> bool:
    """The relative tolerance is 1e-9."""
    a, b = validate_pair(a, b, validate_sequence)
    return _is_at_most(norm([x + y for x, y in zip(a, b)]), norm(a) + norm(b))


def _normalize_point(point: Row) -> Row:
    """Return a tuple or an array as a list, and any other point unchanged."""
    if hasattr(point, "tolist"):
        return point.tolist()
    return list(point) if isinstance(point, tuple | range) else point


def _is_at_most(a: float | Fraction, b: float | Fraction, abs_tol: float = 0) -> bool:
    """Return whether a <= b, within RELATIVE_TOLERANCE plus `abs_tol`.

    >>> _is_at_most(0.1 + 0.2, 0.3), _is_at_most(2e-16, 0), _is_at_most(2e-16, 0, 1e-9)
    (True, False, True)
    """
    if isinstance(a, int | Fraction) and isinstance(b, int | Fraction):
        # These may be too large for a float, so the arithmetic stays exact.
        return bool(a - b - Fraction(RELATIVE_TOLERANCE) * abs(b) <= abs_tol)
    return bool(float(a) <= float(b) + RELATIVE_TOLERANCE * abs(float(b)) + abs_tol)


def _is_close(a: float, b: float, abs_tol: float = 0) -> bool:
    return _is_at_most(a, b, abs_tol) and _is_at_most(b, a, abs_tol)
