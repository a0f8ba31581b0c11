"""Chapter 2: how the distances are related.

A property-based test does not know its input in advance, so it cannot compare the result
with a fixed number. These tests compare one result with another.
"""

from hypothesis import example, given
from hypothesis import strategies as st

from knn_from_scratch.distances import (
    chebyshev,
    cosine_distance,
    euclidean,
    manhattan,
    mixed_distance,
)

point = st.lists(st.integers(-9, 9), min_size=2, max_size=2)
nonzero_point = point.filter(lambda v: v != [0, 0])  # filter discards the other values
color = st.sampled_from(["red", "green", "blue"])

TOLERANCE = 1e-9  # floats have rounding error, so results this close count as equal


@given(point, point)
@example([0, 0], [3, 4])  # 4 <= 5 <= 7
def test_euclidean_lies_between_chebyshev_and_manhattan(a, b):
    assert chebyshev(a, b) <= euclidean(a, b) <= manhattan(a, b)


@given(point, point, point)
@example([0, 0], [3, 4], [10, 10])  # Euclidean: 5 both times
def test_translation_invariance(a, b, offset):
    translated_a = [x + step for x, step in zip(a, offset)]
    translated_b = [y + step for y, step in zip(b, offset)]
    for d in (euclidean, manhattan, chebyshev):
        assert d(translated_a, translated_b) == d(a, b)


@given(nonzero_point)
@example([3, 4])
def test_cosine_distance_is_1_at_90_degrees_and_2_at_180(v):
    x, y = v
    assert abs(cosine_distance(v, [-y, x]) - 1) <= TOLERANCE
    assert abs(cosine_distance(v, [-x, -y]) - 2) <= TOLERANCE


@given(point, point, color, color)
@example([0, 0], [3, 4], "red", "blue")  # 3 + 4 + 1
def test_categorical_mismatch_adds_1(a, b, color_a, color_b):
    mismatch = 0 if color_a == color_b else 1
    assert mixed_distance(a + [color_a], b + [color_b]) == manhattan(a, b) + mismatch
