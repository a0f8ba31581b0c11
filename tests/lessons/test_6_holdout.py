"""Chapter 6: scores, and splits that separate the test rows from the training rows.

To test a randomized function, let Hypothesis generate the seed, and assert what must hold
for every seed.
"""

from random import Random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from knn_from_scratch.scores import accuracy, default_accuracy, error_rate, recall
from knn_from_scratch.splitting import holdout, holdout_split, stratified_split

labels = st.lists(st.sampled_from(["a", "b", "c"]), min_size=12, max_size=12)
random_seed = st.integers(0, 1000)


@given(labels, labels)
@example(["a", "b", "b", "b"], ["a", "a", "b", "b"])  # 0.75 + 0.25
def test_accuracy_and_error_rate_sum_to_1(y_true, y_pred):
    # pytest.approx makes == compare with a tolerance.
    assert accuracy(y_true, y_pred) + error_rate(y_true, y_pred) == pytest.approx(1)


@given(labels)
@example(["a", "b", "b", "b"])  # 0.75, without using any feature
def test_default_accuracy_is_the_majority_class_fraction(y):
    assert default_accuracy(y, y) == max(y.count(label) for label in y) / len(y)


@given(labels, labels)
@example(["ill"] + ["well"] * 3, ["well"] * 4)  # 0.75 = 0 * 1/4 + 1 * 3/4
def test_accuracy_is_mean_recall_weighted_by_class_size(y_true, y_pred):
    weighted_mean = 0
    for label in set(y_true):
        class_fraction = y_true.count(label) / len(y_true)
        weighted_mean += recall(y_true, y_pred, label) * class_fraction
    assert weighted_mean == pytest.approx(accuracy(y_true, y_pred))


@given(st.integers(1, 9), random_seed)
@example(3, 0)
def test_holdout_partitions_the_rows(n_test, seed):
    X, y = [[i] for i in range(10)], list(range(10))  # the row [i] has the label i
    X_train, X_test, y_train, y_test = holdout_split(X, y, n_test, Random(seed))
    assert len(X_test) == n_test
    assert sorted(X_train + X_test) == X
    assert X_train + X_test == [[label] for label in y_train + y_test]


def test_holdout_selects_test_rows_uniformly():
    rng = Random(0)
    test_sets = [holdout([0, 1, 2, 3], 1, rng)[1] for _ in range(1000)]
    for i in range(4):
        assert 200 < test_sets.count([i]) < 300  # 250 expected


@given(labels, st.floats(0.1, 0.9), random_seed)
@example(["a"] * 8 + ["b"] * 4, 0.25, 0)  # two of a, and one of b
def test_stratified_split_preserves_class_ratios(y, test_fraction, seed):
    train, test = stratified_split(y, test_fraction, Random(seed))
    assert sorted(train + test) == list(range(len(y)))
    for label in set(y):
        test_count = [y[i] for i in test].count(label)
        assert abs(test_count - test_fraction * y.count(label)) < 1
