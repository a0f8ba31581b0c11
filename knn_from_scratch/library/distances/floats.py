"""Preserve 12 significant digits where a lesson's naive formula loses precision.

A float holds about 16 digits, between about 1e-308 and 1e308. Squaring 1e-200 gives 0,
and subtracting 0.9999999999 from 1 leaves 6 good digits. Each guard runs the lesson,
and replaces its result only if that is unreliable. Arguments are validated already.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from knn_from_scratch import distances, norms
from knn_from_scratch.distances import Vector, dot
from knn_from_scratch.norms import Norm

from ..errors import InputValueError

# A sum of powers from 1e-140 to 1e140 has neither overflowed nor lost digits.
MAX_SAFE_EXPONENT = 140

# Below this, a cosine distance or an angle has lost too many digits to cancellation.
CANCELLATION_THRESHOLD = 0.002

# Above this absolute value, a cosine may be exactly 1 or -1 plus rounding error.
MAX_RELIABLE_COSINE = 1 - 1e-9


def compute_norm(norm: Norm, p: float, v: Sequence[complex]) -> float:
    """Return `norm(v)`. On overflow or underflow, rescale by |v| = m |v / m|.

    >>> compute_norm(norms.l2_norm, 2, [3e200, 4e200]) / 1e200
    5.0
    """
    result = _call_without_overflow(norm, v)
    if _is_in_safe_range(result, p):
        return result
    max_abs = _call_without_overflow(norms.max_norm, v)
    if max_abs in (0, math.inf):
        return max_abs
    return max_abs * _call_without_overflow(norm, [abs(x) / max_abs for x in v])


def compute_euclidean(a: Vector, b: Vector) -> float:
    """Return the Euclidean distance, without overflow or underflow."""
    try:
        distance = distances.euclidean(a, b)
        # _is_in_safe_range(distance, 2), inlined because this is a hot loop.
        if 1e-70 < distance < 1e70 or a == b:
            return distance
    except OverflowError:
        pass
    return compute_norm(norms.l2_norm, 2, [x - y for x, y in zip(a, b)])


def compute_minkowski(p: float, a: Vector, b: Vector) -> float:
    """Return the Minkowski distance for any `p`, without overflow or underflow."""
    distance = _call_without_overflow(norms.minkowski, a, b, p)
    if _is_in_safe_range(distance, p) or a == b:
        return distance
    return compute_norm(partial(norms.p_norm, p=p), p, [x - y for x, y in zip(a, b)])


def compute_cosine_similarity(a: Vector, b: Vector) -> float:
    """Return the cosine similarity at any scale, within [-1, 1]."""
    if _have_safe_squares(a, b):
        cosine = distances.cosine_similarity(a, b)
        if abs(cosine) < MAX_RELIABLE_COSINE:
            return cosine
    return _compute_exact_cosine_and_sine(a, b)[0]


def compute_cosine_distance(a: Vector, b: Vector) -> float:
    """Return the cosine distance at any scale, without cancellation at small angles.

    >>> compute_cosine_distance([1.0, 0.0], [1.0, 2.0**-40]) == 2.0**-81
    True
    """
    if _have_safe_squares(a, b):
        distance = distances.cosine_distance(a, b)
        if CANCELLATION_THRESHOLD < distance < 1 + MAX_RELIABLE_COSINE:
            return distance
        # Scale b to a's length. The chord between their endpoints gives the angle.
        a, b = sorted([tuple(a), tuple(b)])  # so that the rounding is symmetric
        scale_factor = math.sqrt(dot(a, a) / dot(b, b))
        squared_chord = distances.squared_euclidean(
            a, [scale_factor * y for y in b]
        ) / dot(a, a)
        if 1e-7 < squared_chord < 1:  # a shorter chord suffers cancellation too
            return squared_chord / 2
    cosine, sine = _compute_exact_cosine_and_sine(a, b)
    return sine * sine / (1 + cosine) if cosine > 0 else 1 - cosine


def compute_angle(a: Vector, b: Vector) -> float:
    """Return the angle between `a` and `b`, in radians."""
    u, v = normalize_vector(a, "a"), normalize_vector(b, "b")
    # u - v and u + v are the diagonals of a rhombus. acos(cosine) would give the
    # same angle in exact arithmetic, but its rounding violates the triangle inequality.
    radians = 2 * math.atan2(
        compute_euclidean(u, v), compute_euclidean(u, [-y for y in v])
    )
    if radians > CANCELLATION_THRESHOLD:
        return radians
    return math.asin(_compute_exact_cosine_and_sine(a, b)[1])


def normalize_vector(v: Vector, name: str = "v") -> list[float]:
    """Return the unit vector in the direction of `v`."""
    check_nonzero_vector(v, name)
    max_abs = max(map(abs, v))  # divide by it first, so that the length fits a float
    scaled = [x / max_abs for x in v]
    length = math.sqrt(dot(scaled, scaled))
    return [x / length for x in scaled]


def check_nonzero_vector(v: Vector, name: str) -> None:
    """Raise ValueError if `v` is the zero vector, whose angle is undefined."""
    if not any(v):
        raise InputValueError(
            f"{name} is the zero vector, which has no direction and so no cosine. "
            "Drop it, or use another distance."
        )


def compute_mean(values: Sequence[float]) -> float:
    """Return the mean, clamped to the range of `values`, so that a constant is exact."""
    try:
        average = math.fsum(values) / len(values)
    except OverflowError:
        average = sum(x / len(values) for x in values)
    # Rounding can take it outside the values only if they are all nearly equal.
    if math.isclose(average, values[0]):
        return min(max(average, min(values)), max(values))
    return average


def _call_without_overflow(lesson: Callable[..., float], *arguments: Any) -> float:
    try:
        return float(lesson(*arguments))
    except OverflowError:  # a power raises, where a product would give infinity
        return math.inf


def _is_in_safe_range(root: float, p: float) -> bool:
    """Return whether root ** p is well within the range of a float."""
    return root > 0 and abs(math.log10(root)) * p < MAX_SAFE_EXPONENT


def _have_safe_squares(a: Vector, b: Vector) -> bool:
    return _is_in_safe_range(max(map(abs, a)), 2) and _is_in_safe_range(
        max(map(abs, b)), 2
    )


def _compute_exact_cosine_and_sine(a: Vector, b: Vector) -> tuple[float, float]:
    """Return the cosine and sine of the angle, computed in integer arithmetic."""
    check_nonzero_vector(a, "a")
    check_nonzero_vector(b, "b")
    product = a_squared = b_squared = 0
    for x, y in zip(_scale_to_integers(a), _scale_to_integers(b)):
        product += x * y
        a_squared += x * x
        b_squared += y * y
    lengths = math.isqrt(a_squared * b_squared)
    return product / lengths, math.isqrt(a_squared * b_squared - product**2) / lengths


def _scale_to_integers(v: Vector) -> list[int]:
    """Return integers proportional to `v`, so large that isqrt's rounding is negligible."""
    ratios = [x.as_integer_ratio() for x in v]
    factor = math.lcm(*[denominator for _, denominator in ratios]) << 32
    return [numerator * (factor // denominator) for numerator, denominator in ratios]
