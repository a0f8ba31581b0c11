"""The vantage-point tree prunes rows, and finds the same neighbors as brute force."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import METRICS, draw_nonzero_points

import knn_from_scratch as knn
from knn_from_scratch.fast.tree import VantagePointTree
from knn_from_scratch.neighbors import nearest

DISTANCES = {**METRICS, "angular": (knn.angular_distance, draw_nonzero_points)}


@pytest.mark.parametrize("d, draw", DISTANCES.values(), ids=DISTANCES)
@settings(max_examples=10)
@given(data=st.data(), k=st.integers(1, 5))
def test_tree_equals_brute_force(d, draw, data, k):
    rows = data.draw(draw(22))
    queries, rows = rows[:4], rows[2:]
    deep_tree, default_tree = (
        VantagePointTree(rows, d, leaf_size) for leaf_size in (1, 16)
    )
    for query in queries:
        lesson = nearest(rows, query, k, d)
        assert deep_tree.nearest(query, k) == default_tree.nearest(query, k) == lesson


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "hamming"])
@pytest.mark.parametrize("step", [1, 0.1, 5e-324, 4e307])
def test_tree_breaks_ties_by_row_index(metric, step):
    rng = Random(0)
    X = [[rng.randint(-4, 4) * step for _ in range(2)] for _ in range(120)]
    brute, fast = (
        knn.KNeighborsClassifier(7, metric=metric, algorithm=name).fit(X, range(120))
        for name in ["brute", "tree"]
    )
    assert fast.kneighbors() == brute.kneighbors()


@pytest.mark.parametrize(
    "options", [{"metric": "cosine"}, {"p": 0.5}, {"metric": knn.squared_euclidean}]
)
def test_no_pruning_without_the_triangle_inequality(options):
    rng = Random(0)
    X = [[rng.gauss(), rng.gauss()] for _ in range(150)]
    auto, brute = (
        knn.KNeighborsClassifier(algorithm=name, **options).fit(X, range(150))
        for name in ["auto", "brute"]
    )
    assert auto.kneighbors() == brute.kneighbors()
    with pytest.raises(ValueError, match="triangle inequality"):
        knn.KNeighborsClassifier(algorithm="tree", **options).fit(X, range(150))


def test_custom_metric_is_called_for_every_row():
    calls = []

    def record_call(a, b):
        calls.append((a, b))
        return abs(a - b)

    model = knn.KNeighborsClassifier(metric=record_call)
    model.fit(range(120), range(120)).predict(range(120))
    assert len(calls) == 120 * 120


@pytest.mark.parametrize(
    "rows", [[7] * 100_000, range(100_000)], ids=["same", "sorted"]
)
def test_degenerate_rows_keep_the_tree_balanced(rows):
    calls = 0

    def count_calls(a, b):
        nonlocal calls
        calls += 1
        return abs(a - b)

    actual = VantagePointTree(rows, count_calls)
    assert calls < 20 * len(rows)
    calls = 0
    assert [i for _, i in actual.nearest(0, 3)] == [0, 1, 2]
    assert calls < 100
