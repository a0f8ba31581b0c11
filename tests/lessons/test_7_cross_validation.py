"""Chapter 7: cross-validation tests every row once, and selects k."""

from hypothesis import example, given
from hypothesis import strategies as st

from knn_from_scratch.distances import euclidean
from knn_from_scratch.experiments import best_k, cross_validate, cross_validate_each_k
from knn_from_scratch.neighbors import KNN
from knn_from_scratch.splitting import k_fold, stratified_k_fold

labels = st.lists(st.sampled_from(["a", "b", "c"]), min_size=6, max_size=20)
number_of_folds = st.integers(2, 6)


@given(st.integers(6, 20), number_of_folds)
@example(11, 4)  # folds of 3, 3, 3 and 2
def test_k_fold_partitions_the_rows_evenly(row_count, fold_count):
    indices, tested_indices = list(range(row_count)), []
    for train, test in k_fold(row_count, fold_count):
        assert sorted(train + test) == indices
        assert abs(len(test) - row_count / fold_count) < 1
        tested_indices += test
    assert sorted(tested_indices) == indices


# Skip this test until after exercise 17, in which you write one like it.
@given(labels, number_of_folds)
@example(["a"] * 6 + ["b"] * 3, 3)  # a, a and b in every fold
def test_stratified_k_fold_preserves_class_ratios(y, fold_count):
    indices, tested_indices = list(range(len(y))), []
    for train, test in stratified_k_fold(y, fold_count):
        assert sorted(train + test) == indices
        for label in set(y):
            test_count = [y[i] for i in test].count(label)
            assert abs(test_count - y.count(label) / fold_count) < 1
        tested_indices += test
    assert sorted(tested_indices) == indices


@given(st.integers(6, 20), number_of_folds)
@example(6, 2)
def test_cross_validation_never_tests_on_training_rows(row_count, fold_count):
    # Every label is unique, so a prediction is correct only for a training row.
    X, y = [[i] for i in range(row_count)], list(range(row_count))
    model = KNN(1, euclidean)
    assert model.fit(X, y).score(X, y) == 1
    folds = k_fold(row_count, fold_count)
    assert cross_validate(model, X, y, folds) == [0] * fold_count


def test_best_k_is_robust_to_a_mislabeled_row():
    X = [[0], [2], [3], [4], [6], [20], [21], [22], [23]]
    y = ["a", "a", "b", "a", "a", "b", "b", "b", "b"]  # the row [3] is mislabeled
    leave_one_out = k_fold(9, 9)
    assert best_k(cross_validate_each_k(X, y, [1, 3, 8], euclidean, leave_one_out)) == 3
