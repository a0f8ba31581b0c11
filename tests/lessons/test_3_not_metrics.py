"""Chapter 3: distances that are not metrics. One counterexample disproves an axiom.

The three assert_ functions are property-based tests. pytest does not run them directly,
because their names do not start with test_. The tests below call them inside
`with pytest.raises(...)`, which passes only if its block raises that exception. So each
of those tests passes only if Hypothesis finds a counterexample.

To run this file: pytest tests/lessons/test_3_not_metrics.py -v

Experiment. In one of the first four tests,
delete the line `with pytest.raises(AssertionError):`, and run the file again. That test
now fails, and its report shows the shrunk counterexample. Then restore the line.
"""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from knn_from_scratch.distances import (
    cosine_distance,
    cosine_similarity,
    euclidean,
    squared_euclidean,
)

point = st.lists(st.integers(-3, 3), min_size=2, max_size=2)
nonzero_point = point.filter(lambda v: v != [0, 0])

TOLERANCE = 1e-9  # a smaller violation may be only rounding error


@settings(max_examples=5000)  # an upper limit: the search stops at a counterexample
@given(nonzero_point, nonzero_point)
def assert_non_negativity(d, x, y):
    assert d(x, y) >= -TOLERANCE


@settings(max_examples=5000)
@given(nonzero_point, nonzero_point)
def assert_identity_of_indiscernibles(d, x, y):
    assert abs(d(x, x)) <= TOLERANCE
    if x != y:
        assert abs(d(x, y)) > TOLERANCE, "x != y, but d(x, y) is 0 within TOLERANCE"


@settings(max_examples=5000)
@given(nonzero_point, nonzero_point, nonzero_point)
def assert_triangle_inequality(d, x, y, z):
    assert d(x, z) <= d(x, y) + d(y, z) + TOLERANCE


# Counterexamples that Hypothesis finds.


def test_cosine_distance_violates_identity_of_indiscernibles():
    with pytest.raises(AssertionError):
        assert_identity_of_indiscernibles(cosine_distance)


def test_cosine_distance_violates_triangle_inequality():
    with pytest.raises(AssertionError):
        assert_triangle_inequality(cosine_distance)


def test_cosine_similarity_violates_non_negativity():
    with pytest.raises(AssertionError):
        assert_non_negativity(cosine_similarity)


def test_squared_euclidean_violates_triangle_inequality():
    with pytest.raises(AssertionError):
        assert_triangle_inequality(squared_euclidean)


# Counterexamples to check on paper.


def test_cosine_distance_is_undefined_at_the_zero_vector():
    with pytest.raises(ZeroDivisionError):
        cosine_distance([1, 1], [0, 0])


def test_cosine_distance_identity_counterexample():
    assert cosine_distance([3, 4], [6, 8]) == 0  # different points, same direction


def test_cosine_distance_triangle_counterexample():
    d, x, y, z = cosine_distance, [1, 0], [1, 1], [0, 1]
    assert d(x, z) == 1
    assert round(d(x, y) + d(y, z), 3) == 0.586


def test_cosine_similarity_non_negativity_and_identity_counterexamples():
    assert cosine_similarity([1, 0], [-1, 0]) == -1
    assert cosine_similarity([1, 0], [1, 0]) == 1  # identity requires 0


def test_squared_euclidean_triangle_counterexample():
    d, x, y, z = squared_euclidean, [0], [1], [2]
    assert d(x, z) == 4
    assert d(x, y) + d(y, z) == 2


# Properties that do hold.


@given(nonzero_point, nonzero_point)
@example([1, 5], [1, 5])  # exactly 0 on paper, but not in floats
def test_cosine_distance_non_negativity(x, y):
    assert cosine_distance(x, y) >= -TOLERANCE


@given(nonzero_point, nonzero_point)
@example([1, 0], [3, 4])  # 0.4 both times
def test_cosine_distance_symmetry(x, y):
    assert abs(cosine_distance(x, y) - cosine_distance(y, x)) <= TOLERANCE


@given(point, point, point)
@example([0, 0], [1, 0], [2, 0])  # 1 < 2, and 1 < 4
def test_squared_euclidean_preserves_the_order_of_neighbors(query, a, b):
    a_is_nearer = euclidean(query, a) < euclidean(query, b)
    assert a_is_nearer == (squared_euclidean(query, a) < squared_euclidean(query, b))
