"""The library's distances and norms obey the axioms at 1e-200 and 1e200 too."""

import math
from functools import partial
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import (
    METRICS,
    complex_numbers,
    draw_nonzero_points,
    draw_points,
    draw_vectors,
    moderate_floats,
)

import knn_from_scratch as knn

for_each_metric = pytest.mark.parametrize("d, draw", METRICS.values(), ids=METRICS)


@for_each_metric
@given(data=st.data())
def test_metric_axioms(d, draw, data):
    x, y, z = data.draw(draw(3))
    assert knn.is_non_negative(d, x, y)
    assert knn.obeys_identity(d, x, x) and knn.obeys_identity(d, x, y)
    assert knn.is_symmetric(d, x, y)
    assert knn.obeys_triangle_inequality(d, x, y, z)


@pytest.mark.parametrize(
    "d",
    [
        *(d for d, _ in METRICS.values() if d not in (knn.hamming, knn.edit_distance)),
        knn.cosine_distance,
        knn.angular_distance,
        knn.squared_euclidean,
    ],
)
def test_distances_are_exactly_symmetric(d):
    rng = Random(0)
    pairs = [([1, -3], [2, -5])]
    for exponent in range(-12, 2):
        a = [rng.gauss() for _ in range(3)]
        pairs.append((a, [3 * x + rng.gauss() * 10**exponent for x in a]))
    assert [d(a, b) for a, b in pairs] == [d(b, a) for a, b in pairs]


def test_collinear_points_need_a_tolerance():
    x, y, z = (0, 0), (1, 1), (4, 4)
    assert knn.euclidean(x, z) > knn.euclidean(x, y) + knn.euclidean(y, z)  # by 9e-16
    assert knn.obeys_triangle_inequality(knn.euclidean, x, y, z)


def test_tolerance_is_relative():
    x, y, z = [0], [1e-100], [2e-100]
    assert not knn.obeys_triangle_inequality(knn.squared_euclidean, x, y, z)


@given(draw_nonzero_points(2))
def test_cosine_is_still_non_negative_and_symmetric(pair):
    assert knn.is_non_negative(knn.cosine_distance, *pair)
    assert knn.is_symmetric(knn.cosine_distance, *pair)


@settings(max_examples=300)
@given(draw_nonzero_points(3))
def test_angle_obeys_the_triangle_inequality(triple):
    # With 1e200 and 1e-200 an angle can underflow, so it needs an absolute tolerance.
    assert knn.obeys_triangle_inequality(knn.angular_distance, *triple, slack=1e-308)


@pytest.mark.parametrize(
    "axiom, d, counterexample",
    [
        (knn.obeys_identity, knn.cosine_distance, [[1, 1], [2, 2]]),
        (knn.obeys_triangle_inequality, knn.cosine_distance, [[1, 0], [1, 1], [0, 1]]),
        (knn.is_non_negative, knn.cosine_similarity, [[1, 0], [-1, 0]]),
        (knn.obeys_identity, knn.cosine_similarity, [[1, 0], (1, 0)]),
        (
            knn.obeys_triangle_inequality,
            knn.cosine_similarity,
            [[1, 0], [0, 1], [1, 0]],
        ),
        (knn.is_symmetric, lambda a, b: a[0] * 1e-200, [[1], [2]]),
        (
            knn.norm_obeys_triangle_inequality,
            partial(knn.p_norm, p=0.5),
            [[1, 0], [0, 1]],
        ),
    ],
)
def test_tolerance_accepts_no_real_violation(axiom, d, counterexample):
    assert axiom(d, *counterexample) is False


def test_absolute_tolerance_applies_only_to_equal_points():
    def return_tiny_distance(a, b):
        return 2e-16

    assert not knn.obeys_identity(return_tiny_distance, [1], [1])
    assert knn.obeys_identity(return_tiny_distance, [1], [1], slack=1e-9)
    assert knn.obeys_identity(return_tiny_distance, [1], [2], slack=1e-9)
    assert knn.is_non_negative(lambda a, b: -2e-16, [1], [1], slack=1e-9)


NORMS = {
    "l1": knn.l1_norm,
    "l2": knn.l2_norm,
    "max": knn.max_norm,
    **{f"p-{p}": partial(knn.p_norm, p=p) for p in [1.5, 3, 1000]},
}
for_each_norm = pytest.mark.parametrize("norm", NORMS.values(), ids=NORMS)

complex_pairs = st.integers(1, 3).flatmap(
    lambda size: draw_vectors(2, draw_vectors(size, complex_numbers))
)
pairs = draw_points(2) | complex_pairs
scalars = moderate_floats | st.builds(complex, moderate_floats, moderate_floats)


@for_each_norm
@given(alpha=scalars, pair=pairs)
def test_norm_axioms(norm, alpha, pair):
    v = pair[0]
    assert knn.norm_is_non_negative(norm, v)
    assert knn.norm_is_zero_only_at_zero(norm, v)
    assert knn.norm_is_zero_only_at_zero(norm, [0] * len(v))
    assert knn.norm_is_scalable(norm, alpha, v)
    assert knn.norm_obeys_triangle_inequality(norm, *pair)


@pytest.mark.parametrize(
    "distance, p", [(knn.manhattan, 1), (knn.euclidean, 2), (knn.chebyshev, math.inf)]
)
@given(pair=draw_points(2))
def test_each_distance_is_a_norm_of_the_difference(distance, p, pair):
    difference = [x - y for x, y in zip(*pair)]
    assert math.isclose(distance(*pair), knn.p_norm(difference, p), rel_tol=1e-12)
