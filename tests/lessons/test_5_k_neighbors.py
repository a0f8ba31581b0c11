"""Chapter 5: the k nearest rows, their vote, and the extreme values of k.

The first two tests check a postcondition: a condition that any correct result satisfies.
That needs no second implementation. The next two check special cases with a known result.
"""

from hypothesis import example, given
from hypothesis import strategies as st

from knn_from_scratch.distances import euclidean
from knn_from_scratch.neighbors import (
    k_nearest,
    knn_predict,
    majority_vote,
    nearest_neighbor,
)

# A small grid, so that duplicate rows and tied distances are frequent.
row = st.lists(st.integers(0, 4), min_size=2, max_size=2)
six_rows = st.lists(row, min_size=6, max_size=6)
six_labels = st.lists(st.sampled_from(["a", "b", "c"]), min_size=6, max_size=6)


@given(six_rows, row, st.integers(1, 6))
@example([[0], [5], [9]], [8], 2)  # rows 2 and 1
def test_k_nearest_excludes_no_nearer_row(X, query, k):
    neighbor_indices = k_nearest(X, query, k, euclidean)
    assert len(set(neighbor_indices)) == k
    for i in neighbor_indices:
        for j in set(range(len(X))) - set(neighbor_indices):
            assert euclidean(query, X[i]) <= euclidean(query, X[j])


@given(six_labels)
@example(["b", "a", "b"])
def test_majority_vote_is_a_most_frequent_label(labels):
    for other_label in labels:
        assert labels.count(majority_vote(labels)) >= labels.count(other_label)


@given(six_rows, six_labels, row)
@example([[0], [2]], ["b", "a"], [1])  # a tie, which the lower index wins
def test_k_equal_to_1_is_nearest_neighbor(X, y, query):
    label = nearest_neighbor(X, y, query, euclidean)
    assert knn_predict(X, y, [query], 1, euclidean) == [label]


@given(six_rows, six_labels, row)
@example([[0], [8], [9]], ["a", "b", "b"], [0])
def test_k_equal_to_row_count_predicts_the_majority_class(X, y, query):
    assert knn_predict(X, y, [query], len(X), euclidean) == [majority_vote(y)]


@given(six_rows, row)
@example([[0], [5], [6], [7], [8], [9]], [0])
def test_k_equal_to_3_ignores_a_single_outlier(X, query):
    y = ["outlier"] + ["typical"] * 5
    assert knn_predict(X, y, [query], 3, euclidean) == ["typical"]
