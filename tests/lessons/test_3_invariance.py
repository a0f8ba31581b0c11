"""Chapter 3: invariance, which the axioms do not specify.

A distance is invariant under a transformation if transforming the points leaves it
unchanged. To test that, compute the distance before and after, and compare.
"""

import math

from hypothesis import example, given
from hypothesis import strategies as st

from knn_from_scratch.distances import cosine_distance, euclidean, manhattan

point = st.lists(st.integers(-9, 9), min_size=2, max_size=2)
nonzero_point = point.filter(lambda v: v != [0, 0])

TOLERANCE = 1e-9  # floats have rounding error, so results this close count as equal


def rotate_point(v, degrees):
    """Return v rotated anticlockwise about the origin by `degrees`."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [v[0] * cos - v[1] * sin, v[0] * sin + v[1] * cos]


@given(point, point, st.integers(0, 360))
@example([0, 0], [1, 0], 45)
def test_euclidean_is_rotation_invariant(a, b, degrees):
    rotated_distance = euclidean(rotate_point(a, degrees), rotate_point(b, degrees))
    assert abs(rotated_distance - euclidean(a, b)) <= TOLERANCE


@given(st.integers(1, 89))
@example(45)  # [1, 0] rotates to [0.71, 0.71]
def test_manhattan_is_not_rotation_invariant(degrees):
    assert manhattan([0, 0], [1, 0]) == 1
    assert manhattan([0, 0], rotate_point([1, 0], degrees)) > 1.01


@given(nonzero_point, nonzero_point, st.integers(1, 100))
@example([1, 0], [3, 4], 10)  # 0.4 both times
def test_cosine_distance_is_scale_invariant(a, b, factor):
    scaled_b = [factor * x for x in b]
    assert abs(cosine_distance(a, scaled_b) - cosine_distance(a, b)) <= TOLERANCE
