"""Splits are partitions, keep the class proportions, and never leak test rows."""

from collections import Counter

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from strategies import draw_labels, seeds

import knn_from_scratch as knn

SPLITTERS = {
    "plain": lambda k, seed: knn.KFold(k),
    "shuffled": lambda k, seed: knn.KFold(k, shuffle=True, random_state=seed),
    "stratified": lambda k, seed: knn.StratifiedKFold(k),
    "both": lambda k, seed: knn.StratifiedKFold(k, shuffle=True, random_state=seed),
    "leave-one-out": lambda k, seed: knn.LeaveOneOut(),
}


@given(draw_labels(2, 40), st.data(), seeds, st.booleans())
def test_holdout_is_a_partition_with_aligned_labels(y, data, seed, shuffle):
    n_test = data.draw(st.integers(1, len(y) - 1))
    train, test, y_train, y_test = knn.train_test_split(
        range(len(y)), y, test_size=n_test, random_state=seed, shuffle=shuffle
    )
    assert sorted(train + test) == list(range(len(y)))
    assert len(test) == n_test
    assert y_train + y_test == [y[i] for i in train + test]


@given(draw_labels(12, 60), st.floats(0.34, 0.66), seeds)
def test_stratified_holdout_keeps_each_class_within_one_row(y, fraction, seed):
    assume(min(Counter(y).values()) > 1)
    train, test = knn.train_test_split(
        range(len(y)), test_size=fraction, random_state=seed, stratify=y
    )
    assert sorted(train + test) == list(range(len(y)))
    for label, count in Counter(y).items():
        assert abs([y[i] for i in test].count(label) - count * len(test) / len(y)) < 1


@pytest.mark.parametrize("make", SPLITTERS.values(), ids=SPLITTERS)
@given(y=draw_labels(6, 30), k=st.integers(2, 6), seed=seeds)
def test_every_row_is_tested_once_and_trained_on_otherwise(make, y, k, seed):
    splits, all_indices = list(make(k, seed).split(y, y)), list(range(len(y)))
    assert sorted(i for _, test in splits for i in test) == all_indices
    assert all(sorted(train + test) == all_indices for train, test in splits)
    sizes = [len(test) for _, test in splits]
    assert max(sizes) - min(sizes) <= 1


@given(draw_labels(6, 40), st.integers(2, 6), seeds)
def test_stratified_folds_divide_each_class_evenly(y, k, seed):
    for _, test in SPLITTERS["both"](k, seed).split(y, y):
        for label, count in Counter(y).items():
            assert abs([y[i] for i in test].count(label) - count / k) < 1


class Spy:
    """A classifier or pipeline step that fails on a query from its training rows."""

    prediction_count = 0

    def __init__(self):
        self.n_neighbors, self.seen = 1, set()

    def fit(self, X, y=None):
        assert not self.seen, "a model was reused"
        self.seen = {row[0] for row in X}

    def predict(self, X):
        assert self.seen.isdisjoint(row[0] for row in X)
        Spy.prediction_count += 1
        return [0] * len(X)

    def transform(self, X):
        if {row[0] for row in X} != self.seen:  # so these are not the training rows
            self.predict(X)
        return X


@pytest.mark.parametrize(
    "model", [Spy(), knn.make_pipeline(Spy(), knn.KNeighborsClassifier(1))]
)
@pytest.mark.parametrize(
    "experiment",
    [
        knn.cross_val_score,
        knn.choose_k,
        lambda *problem: knn.accuracy_by_k(*problem, ks=[1, 3]),
        lambda *problem: knn.learning_curves(*problem, repeats=2, random_state=0),
    ],
)
def test_test_rows_are_never_fitted(model, experiment):
    initial_count = Spy.prediction_count
    experiment(model, [[i] for i in range(30)], [0, 1] * 15)
    assert Spy.prediction_count >= initial_count + 5


def test_learning_curve_trains_on_nested_subsamples():
    fitted = []

    class Recorder(Spy):
        def fit(self, X, y):
            fitted.append({row[0] for row in X})

    X, y = [[i] for i in range(40)], [0, 1] * 20
    knn.learning_curves(Recorder(), X, y, [0.25, 0.5], 2, 1, random_state=0)
    assert [len(rows) for rows in fitted] == [5, 10, 5, 10]
    assert fitted[0] < fitted[1] and fitted[2] < fitted[3]
