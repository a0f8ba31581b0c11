"""Chapter 4: the four axioms of a norm, for the p-norm with p >= 1.

Hypothesis generates p as well as the vectors, so each test covers a family of norms.

To run this file: pytest tests/lessons/test_4_norms.py -v

Experiment. In the definition of `exponent`, replace
`st.floats(1, 10)` with `st.just(0.5)`, and run the file again. The triangle inequality
fails, with a shrunk counterexample. The other three axioms pass. Then undo the change.
"""

import math

from hypothesis import example, given, settings
from hypothesis import strategies as st

from knn_from_scratch.distances import chebyshev, euclidean, manhattan
from knn_from_scratch.norms import l1_norm, l2_norm, max_norm, p_norm

scalar = st.integers(-9, 9)
vector = st.lists(scalar, min_size=2, max_size=2)
exponent = st.floats(1, 10) | st.just(math.inf)  # | draws from either strategy

TOLERANCE = 1e-9  # floats have rounding error, so results this close count as equal


@given(vector, exponent)
@example([-3, -4], 1)  # 7, not -7
def test_non_negativity(v, p):
    """||v|| >= 0"""
    assert p_norm(v, p) >= 0


@given(vector, exponent)
@example([0, 0], 2)
@example([1, -1], 1)  # entries that cancel without abs
def test_definiteness(v, p):
    """||v|| = 0 if and only if v = 0"""
    assert (p_norm(v, p) == 0) == (v == [0, 0])


@given(scalar, vector, exponent)
@example(-2, [3, 4], 2)  # 10 = 2 * 5
@example(1j, [3, 4], 2)  # a complex alpha, with absolute value 1
def test_absolute_homogeneity(alpha, v, p):
    """||alpha v|| = |alpha| ||v||"""
    scaled_v = [alpha * x for x in v]
    assert abs(p_norm(scaled_v, p) - abs(alpha) * p_norm(v, p)) <= TOLERANCE


@settings(max_examples=200)
@given(vector, vector, exponent)
@example([3, 0], [0, 4], 2)  # 5 <= 3 + 4
def test_triangle_inequality(a, b, p):
    """||a + b|| <= ||a|| + ||b||"""
    a_plus_b = [x + y for x, y in zip(a, b)]
    assert p_norm(a_plus_b, p) <= p_norm(a, p) + p_norm(b, p) + TOLERANCE


def test_p_below_1_triangle_counterexample():
    assert p_norm([1, 1], 0.5) == 4
    assert p_norm([1, 0], 0.5) + p_norm([0, 1], 0.5) == 2


@given(vector, vector)
@example([4, 6], [1, 2])  # 7, 5 and 4
def test_distance_is_the_norm_of_the_difference(a, b):
    difference = [x - y for x, y in zip(a, b)]
    assert manhattan(a, b) == l1_norm(difference)
    assert abs(euclidean(a, b) - l2_norm(difference)) <= TOLERANCE
    assert chebyshev(a, b) == max_norm(difference)
