"""Chapter 9: differential tests, in which an optimized function must equal its lesson."""

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from knn_from_scratch.distances import cosine_distance, euclidean, manhattan
from knn_from_scratch.fast.edits import compute_edit_distance
from knn_from_scratch.fast.tree import VantagePointTree
from knn_from_scratch.neighbors import nearest
from knn_from_scratch.strings import edit_distance

# A small grid, because ties and duplicates are where an optimized search fails.
point = st.lists(st.integers(-3, 3), min_size=2, max_size=2)
nonzero_point = point.filter(lambda v: v != [0, 0])
string = st.text("abc", max_size=40)


@given(point, point, point)
@example([0, 0], [2, 0], [9, 0])  # the station, you, and a cafe at least 7 away
def test_reverse_triangle_inequality(vantage_point, query, row):
    lower_bound = abs(manhattan(vantage_point, row) - manhattan(vantage_point, query))
    assert manhattan(query, row) >= lower_bound


@given(st.lists(point, min_size=3, max_size=12), point, st.integers(1, 3))
@example([[0, 0], [2, 0], [0, 0]], [1, 0], 2)  # a three-way tie, so rows 0 and 1
def test_tree_search_equals_brute_force(X, query, k):
    tree = VantagePointTree(X, euclidean, leaf_size=1)  # a deep tree from few rows
    assert tree.nearest(query, k) == nearest(X, query, k, euclidean)


@settings(max_examples=5000, phases=[Phase.generate])  # skip shrinking, to save time
@given(st.lists(nonzero_point, min_size=3, max_size=6), nonzero_point)
def assert_tree_finds_nearest_row(d, X, query):
    [(actual_distance, _)] = VantagePointTree(X, d, leaf_size=1).nearest(query, 1)
    [(expected_distance, _)] = nearest(X, query, 1, d)
    assert actual_distance <= expected_distance + 0.01


def test_tree_search_is_incorrect_under_cosine_distance():
    with pytest.raises(AssertionError):
        assert_tree_finds_nearest_row(cosine_distance)


@given(string, string)
@example("lead", "gold")  # 3
def test_bit_parallel_edit_distance_equals_the_lesson(a, b):
    assert compute_edit_distance(a, b) == edit_distance(a, b)
