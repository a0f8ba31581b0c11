"""Chapter 3: the four axioms of a metric, as property-based tests.

An axiom must hold for all points, so no list of examples can cover it. Each test states
one axiom, and Hypothesis searches for a counterexample. parametrize repeats each test
for every distance d in METRICS.

To run this file: pytest tests/lessons/test_3_metric_axioms.py -v

Experiments. Predict the result, make the change, and run the file again.

1. Add `cosine_distance` to METRICS. Identity and the triangle inequality fail for it,
   each with a shrunk counterexample. Non-negativity and symmetry pass. (The report may
   show a distance of 0 as 2.2e-16, because of rounding error.)
2. Keep that change. In the definition of `coordinate`, replace
   `st.integers(-3, 3)` with `st.integers(-1, 1)`. The identity test now passes, because no
   two of these points have the same direction. Cosine distance still violates the axiom:
   a test finds only the counterexamples that its strategy can generate.
3. Undo both changes, and set `TOLERANCE = 0`. The triangle inequality fails for
   `euclidean`, only because of rounding error. Then undo that change too.

To test a distance of your own, define it above METRICS, and add it to the list.
"""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from knn_from_scratch.distances import (
    chebyshev,
    cosine_distance,  # noqa: F401 (unused until experiment 1)
    euclidean,
    manhattan,
)

METRICS = [euclidean, manhattan, chebyshev]

# A small range makes special cases frequent, such as two points with the same direction.
coordinate = st.integers(-3, 3)
# The zero vector is excluded, because cosine distance is undefined there.
point = st.lists(coordinate, min_size=2, max_size=2).filter(lambda v: v != [0, 0])

TOLERANCE = 1e-9  # floats have rounding error, so results this close count as equal


@pytest.mark.parametrize("d", METRICS)
@given(point, point)
@example([1, 1], [4, 5])  # every difference x[i] - y[i] is negative
def test_non_negativity(d, x, y):
    """d(x, y) >= 0"""
    assert d(x, y) >= -TOLERANCE


@pytest.mark.parametrize("d", METRICS)
@settings(max_examples=500)  # counterexamples can be rare, so generate more inputs
@given(point, point)
@example([1, 2], [2, 1])  # differences that cancel without abs
@example([1, 2], [1, 3])  # a difference in the last coordinate only
def test_identity_of_indiscernibles(d, x, y):
    """d(x, y) = 0 if and only if x = y"""
    assert abs(d(x, x)) <= TOLERANCE  # explicitly, since x and y may never be equal
    if x != y:
        assert abs(d(x, y)) > TOLERANCE, "x != y, but d(x, y) is 0 within TOLERANCE"


@pytest.mark.parametrize("d", METRICS)
@given(point, point)
@example([1, 1], [4, 5])
def test_symmetry(d, x, y):
    """d(x, y) = d(y, x)"""
    assert abs(d(x, y) - d(y, x)) <= TOLERANCE


@pytest.mark.parametrize("d", METRICS)
@settings(max_examples=200)
@given(point, point, point)
@example([1, 1], [4, 1], [4, 5])  # Euclidean: 5 <= 3 + 4
@example([1, 1], [2, 2], [5, 5])  # on one line: the sides differ only by rounding error
def test_triangle_inequality(d, x, y, z):
    """d(x, z) <= d(x, y) + d(y, z)"""
    assert d(x, z) <= d(x, y) + d(y, z) + TOLERANCE
