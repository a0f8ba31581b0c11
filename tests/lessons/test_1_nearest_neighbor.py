"""Chapter 1: a lookup table memorizes, and the nearest neighbor generalizes.

These are property-based tests. Each states a property that must hold for all inputs, and
the Hypothesis library checks it on many generated ones. A test has three parts:

    a strategy      describes the inputs to generate, such as `row` below
    @given(...)     calls the test with inputs from those strategies, one for each argument
    @example(...)   adds one fixed input, small enough to check on paper

To run this file: pytest tests/lessons/test_1_nearest_neighbor.py -v
"""

from hypothesis import example, given
from hypothesis import strategies as st

from knn_from_scratch.distances import euclidean
from knn_from_scratch.neighbors import lookup, nearest_neighbor

row = st.lists(st.integers(0, 9), min_size=2, max_size=2)  # such as [3, 7]
distinct_rows = st.lists(row, min_size=1, max_size=8, unique_by=tuple)


@given(distinct_rows)
@example([[0, 0], [5, 5]])
def test_training_rows_are_classified_correctly(X):
    y = list(range(len(X)))  # a unique label for each row
    for query, label in zip(X, y):
        assert lookup(X, y, query) == [label]
        assert nearest_neighbor(X, y, query, euclidean) == label


@given(distinct_rows)
@example([[0, 0], [5, 5]])
def test_only_nearest_neighbor_classifies_an_unseen_query(X):
    y = list(range(len(X)))
    query = [X[0][0] + 0.1, X[0][1]]  # close to row 0, but equal to no row
    assert lookup(X, y, query) == []
    assert nearest_neighbor(X, y, query, euclidean) == y[0]


@given(distinct_rows, row)
@example([[0, 0], [5, 5]], [4, 3])
def test_nearest_neighbor_minimizes_the_distance(X, query):
    nearest_row = nearest_neighbor(X, X, query, euclidean)  # each row is its own label
    for other_row in X:
        assert euclidean(query, nearest_row) <= euclidean(query, other_row)
