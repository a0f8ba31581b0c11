"""Differential tests: each optimized search returns exactly what brute force returns.

A fast path runs only above some size, so each test here sets its sizes on both sides of
the thresholds. docs/development.md gives the command that checks the branch coverage.
"""

from random import Random
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from strategies import CELL_GENERATORS, draw_adversarial_rows, draw_points, draw_vectors

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier as KNN
from knn_from_scratch import neighbors
from knn_from_scratch.fast import matches, prefilter, search
from knn_from_scratch.fast.packed import PackedGrid
from knn_from_scratch.fast.tree import VantagePointTree
from knn_from_scratch.library.distances.registry import find_metric

PREFILTERED = [
    "euclidean",
    "squared_euclidean",
    "manhattan",
    "cosine",
    "angular",
    "mixed",
]


def assert_equals_brute_force(X, queries, ks, metric="euclidean", checked_count=8):
    """Compare the last queries of a batch with brute force, and return the search."""
    y = range(len(X))
    checked = queries[-checked_count:]
    brute = KNN(metric=metric, p=3, algorithm="brute").fit(X, y)
    rankings = brute.kneighbors(checked, max(ks), return_distance=False)
    for k in ks:
        model = KNN(k, metric=metric, p=3).fit(X, y)
        actual = model.kneighbors(queries, return_distance=False)[-checked_count:]
        assert actual == [ranking[:k] for ranking in rankings]
    return model.search_


def replace_zero_vectors(rows):
    return [row if any(row) else [1.0] * len(row) for row in rows]


def generate_distinct_rows(rng, row_count, width):
    """Return distinct points of an integer lattice, so that many distances tie."""
    side = int((2 * row_count) ** (1 / width)) + 1
    codes = rng.sample(range(side**width), row_count)
    return [[1.0 + code // side**j % side for j in range(width)] for code in codes]


@pytest.mark.parametrize("query_count", [1, 20])
def test_outlier_is_its_own_nearest_neighbor(query_count):
    outlier = [7, 999_999]
    X = [[i % 15, i // 15] for i in range(150)] + [outlier]
    _, indices = KNN().fit(X, range(151)).kneighbors([outlier] * query_count)
    assert indices == [[150, 142, 141, 143, 140]] * query_count


@pytest.mark.parametrize("metric", PREFILTERED)
@pytest.mark.parametrize("outlier_scale", [1, 1e6, 1e120])
@pytest.mark.parametrize("row_offset, query_offset", [(-1, 0), (0, -1), (0, 0)])
def test_grid_thresholds(metric, outlier_scale, row_offset, query_offset):
    rng = Random(0)
    X = generate_distinct_rows(rng, prefilter.MIN_GRID_POINTS + row_offset, 2)
    X[-2:] = [[x + 0.5, y * outlier_scale + 0.5] for x, y in X[-2:]]
    X = rng.sample(X + X[:9], len(X) + 9)  # duplicates do not count as points
    queries = rng.sample(X, prefilter.MIN_GRID_QUERIES + query_offset - 4)
    queries += [max(X, key=sum), [2.5, 2.5], [-0.5, 3.0], [-1e7, 1e9]]
    # The grid is skipped from k = a quarter of the points.
    used = assert_equals_brute_force(X, queries, [1, 3, 24, 25], metric)
    assert (used.prefilter.grid is not None) == (row_offset == query_offset == 0)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("row_offset, query_offset", [(-1, 0), (0, -1), (0, 0)])
def test_tree_thresholds_with_a_prefilter(metric, row_offset, query_offset):
    rng = Random(0)
    row_count = 2 * prefilter.MIN_TREE_POINTS_PER_ORTHANT + row_offset
    X = generate_distinct_rows(rng, row_count, 1)
    query_count = prefilter.MIN_TREE_QUERIES + query_offset
    queries = [[rng.randrange(2000) / 2] for _ in range(query_count)]
    used = assert_equals_brute_force(X + X[:50], queries, [4], metric, checked_count=30)
    assert (used.prefilter.tree is not None) == (row_offset == query_offset == 0)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "mixed"])
@pytest.mark.parametrize("width", [2, 12])
def test_results_do_not_depend_on_earlier_queries_among_outliers(metric, width):
    rng = Random(width)
    X = generate_distinct_rows(rng, 140, width) + [
        [1e7] * width,
        [-1e7] + [1.0] * (width - 1),
    ]
    queries = rng.choices(X, k=50) + X[-2:] + [[x + 0.5 for x in X[0]]]
    used = assert_equals_brute_force(
        X, queries, [5], metric, checked_count=len(queries)
    )
    assert (
        metric == "cosine" or used.prefilter.tree
    )  # the outliers make the grid coarse


@pytest.mark.parametrize("metric", ["chebyshev", "minkowski", "hamming"])
@pytest.mark.parametrize("width, query_offset", [(2, -1), (2, 0), (12, 0)])
def test_tree_thresholds_without_a_prefilter(metric, width, query_offset):
    rng = Random(0)
    X = generate_distinct_rows(rng, 60, width) + [[1e9] * width] * 2
    queries = rng.choices(X, k=search.MIN_TREE_QUERIES + query_offset - 1) + X[-1:]
    used = assert_equals_brute_force(X, queries, [4], metric)
    assert ("tree" in vars(used)) == (query_offset == 0)


@pytest.mark.parametrize("metric", [*PREFILTERED, "chebyshev", "minkowski"])
@pytest.mark.parametrize("distribution", CELL_GENERATORS)
def test_every_distribution_above_the_grid_thresholds(metric, distribution):
    rng = Random(0)
    generate_cell = CELL_GENERATORS[distribution]
    rows = [[generate_cell(rng, j) for j in range(5)] for _ in range(170)]
    queries = rows[:20] + sorted(rows, key=lambda row: max(map(abs, row)))[-3:]
    assert_equals_brute_force(rows[17:], queries, [4], metric, checked_count=7)


@pytest.mark.parametrize("metric", PREFILTERED)
@settings(max_examples=20)
@given(rows=draw_adversarial_rows(44) | draw_points(12), k=st.integers(1, 7))
def test_each_prefilter_stage_equals_the_lesson_at_extreme_scales(metric, rows, k):
    rows = replace_zero_vectors(rows)
    queries, rows = rows[:5], rows[3:]  # two of the queries are training rows
    registered = find_metric(metric)
    stages = [registered.make_prefilter(rows, registered.distance) for _ in range(3)]
    plain, with_grid, with_tree = stages
    with_grid.grid = with_tree.grid = PackedGrid(plain.points, plain.p, plain.abs_tol)
    with_tree.tree = VantagePointTree(plain.points, plain.approximate_distance, 2)
    for query in queries:
        expected = neighbors.k_nearest(rows, query, k, registered.distance)
        assert [stage.find_neighbors(query, k) for stage in stages] == [expected] * 3


@pytest.mark.parametrize("metric", [*PREFILTERED, "chebyshev", "minkowski"])
@settings(max_examples=3)
@given(
    rows=draw_adversarial_rows(130), weights=st.sampled_from(["uniform", "distance"])
)
def test_auto_equals_brute_in_every_method(metric, rows, weights):
    X, y = replace_zero_vectors(rows), [i % 3 for i in range(len(rows))]
    auto, brute = (
        KNN(4, metric=metric, p=3, weights=weights, algorithm=name).fit(X[10:], y[10:])
        for name in ("auto", "brute")
    )
    auto.predict(X[:20])  # enough queries to build the grid
    for method in ("kneighbors", "predict", "predict_proba"):
        assert getattr(auto, method)(X[6:14]) == getattr(brute, method)(X[6:14])


@pytest.mark.parametrize(
    "metric", ["euclidean", "squared_euclidean", "manhattan", "hamming", "mixed"]
)
@pytest.mark.parametrize("ones_offset", [-122, 0, 1])
def test_match_counts_on_binary_rows(metric, ones_offset):
    rng = Random(0)
    max_ones = matches.MAX_ONES_PER_ROW + ones_offset
    width = max_ones + 2
    X = [[rng.randrange(2) for _ in range(width - 2)] + [0, 0] for _ in range(30)]
    X += [[1] * max_ones + [0, 0], [0] * width, *X[:4]]
    queries = [*X[-7:], [1] * width, [0.5] * width, [2] + [0] * (width - 1)]
    used = assert_equals_brute_force(X, queries, [1, 7, len(X)], metric, len(queries))
    assert (used.match_counter is not None) == (ones_offset <= 0)


def generate_mixed_rows(rng, row_count):
    return [
        [rng.randint(0, 9) / 4, rng.choice("abc"), rng.gauss(), rng.choice("uvwxyz")]
        for _ in range(row_count)
    ]


@pytest.mark.parametrize(
    "irregular_row, max_cells, has_prefilter",
    [
        ([1.0, "a", 0.0, "u"], 151 * 9, True),
        ([1.0, "a", 0.0, "u"], 151 * 9 - 1, False),
        ([1e7, "d", 0.0, "u"], 10**6, True),
        (["?", "a", 0.0, "u"], 10**6, False),
        ([1.0, ["a"], 0.0, "u"], 10**6, False),
    ],
)
def test_mixed_distance_on_categories(irregular_row, max_cells, has_prefilter):
    rng = Random(0)
    X = [*generate_mixed_rows(rng, 150), irregular_row]
    queries = generate_mixed_rows(rng, 30) + [irregular_row, [1.0, "unseen", 0.0, "u"]]
    queries += [["?", "a", 0.0, "u"], [1.0, 2.0, 0.0, ["u"]]]
    with patch.object(prefilter, "MAX_ONE_HOT_CELLS", max_cells):
        used = assert_equals_brute_force(X, queries, [6], "mixed", checked_count=14)
    assert (used.prefilter is not None) == has_prefilter


@pytest.mark.parametrize("p", [1, 2])
@given(
    rows=draw_vectors(12, draw_vectors(3, st.integers(0, 9))),
    query=draw_vectors(3, st.floats(-20, 30)),
)
@example(rows=[[0, 0, 0], [9, 9, 9]] * 6, query=[-8.9, -8.9, -8.9])  # the largest lane
@example(rows=[[0, 0, 0], [9, 9, 9]] * 6, query=[9, 9, 9])  # the smallest lane
def test_query_outside_the_bounding_box_overflows_no_lane(p, rows, query):
    ranking = sorted(range(12), key=lambda i: knn.minkowski(query, rows[i], p))
    assert set(PackedGrid(rows, p).find_candidates(query, 2)) >= set(ranking[:2])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_large_batch_measures_few_rows(metric):
    rng = Random(0)
    X = [[rng.gauss(), rng.gauss()] for _ in range(3000)]
    model = KNN(metric=metric).fit(X, [0] * 3000)
    model.predict(X[:500])
    used = model.search_.prefilter
    assert len(used.grid.find_candidates(X[0], 5)) < 10
    assert used.tree.query_count == 500 and used.tree.measured < 500 * 100
