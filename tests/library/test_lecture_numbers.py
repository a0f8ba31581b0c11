"""The numeric results of the lectures' examples. docs/errata.md explains their errors."""

import math
import statistics
import subprocess
import sys

import pytest
from pytest import approx

import knn_from_scratch as knn

IRIS = knn.load_iris(return_X_y=True)
CANCER = knn.load_breast_cancer(return_X_y=True)


@pytest.mark.parametrize(
    "a, b, edits", [("lead", "gold", 3), ("lucas", "mallori", 6), ("monkey", "monk", 2)]
)
def test_edit_distances(a, b, edits):
    assert knn.edit_distance(a, b) == edits


def test_hamming_distances():
    pairs = [("bear", "beat"), ("cat", "cog"), ("01101010", "01011011")]
    assert [knn.hamming(*pair) for pair in pairs] == [1, 2, 3]


def test_distances_from_1234_to_5678():
    a, b = (1, 2, 3, 4), (5, 6, 7, 8)
    assert knn.euclidean(a, b) == 8
    assert knn.manhattan(a, b) == 16
    assert knn.chebyshev(a, b) == 4
    assert knn.cosine_distance(a, b) == approx(0.0311360684)
    assert knn.cosine_similarity(a, b) == approx(1 - 0.0311360684)


def test_norms_of_the_two_vectors():
    norms = [knn.l1_norm, knn.l2_norm, knn.max_norm]
    assert [norm((1, 3, 1, -4)) for norm in norms] == [9, math.sqrt(27), 4]
    assert [norm((2, 0, 1, -2)) for norm in norms] == [5, 3, 2]


def test_slide_11_divides_by_n_minus_one():
    accuracies = [74.2, 90.3, 58.1, 80.6, 90.3]
    actual = knn.LearningCurves([1.0], [[accuracy] for accuracy in accuracies])
    assert (round(actual.mean[0], 1), round(actual.std[0], 1)) == (78.7, 13.4)
    assert knn.LearningCurves([1.0], [[0.1]] * 3).std == [0]


@pytest.mark.parametrize(
    "metric, row, label", [("euclidean", 61, 1), ("cosine", 141, 2)]
)
def test_iris_query_class_depends_on_the_metric(metric, row, label):
    model = knn.KNeighborsClassifier(1, metric=metric).fit(*IRIS)
    assert model.kneighbors([(6, 3, 4, 2)], return_distance=False) == [[row]]
    assert model.predict([(6, 3, 4, 2)]) == [label]


def test_scaling_helps_on_breast_cancer():
    raw = knn.KNeighborsClassifier(5)
    scaled = knn.make_pipeline(knn.MinMaxScaler((-1, 1)), raw)
    scores = [knn.cross_val_score(model, *CANCER, cv=10) for model in (raw, scaled)]
    assert [round(statistics.mean(s), 5) for s in scores] == [0.92976, 0.97190]


def test_conflicting_duplicates_lower_training_accuracy():
    X, y = [[row[0], row[2]] for row in IRIS[0]], IRIS[1]
    assert knn.KNeighborsClassifier(1).fit(X, y).score(X, y) == 149 / 150
    assert knn.LookupTable().fit(X, y).score(X, y) == 149 / 150


NOTEBOOK_AND_SLIDE_12 = """
import sys
sys.modules["numpy"] = None  # makes every import of numpy fail
from knn_from_scratch import *
from knn_from_scratch import datasets

assert datasets.load_iris().data[52] == [6.9, 3.1, 4.9, 1.5]
X, y = load_breast_cancer(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(
    X, y, test_size=0.33, random_state=42
)
model = KNeighborsClassifier(n_neighbors=1).fit(X_train, y_train)
assert (len(X_train), len(X_test)) == (381, 188)
assert model.score(X_train, y_train) == model.score([X_test[0]], [y_test[0]]) == 1
assert model.score(X_test, y_test) == 175 / 188

model = make_pipeline(SimpleImputer(), MinMaxScaler((-1, 1)), KNeighborsClassifier(3))
X, y = load_hepatitis(return_X_y=True)
found = learning_curves(model, X, y, repeats=2, random_state=0)
print(len(X), len(found.curves), len(found.std), round(found.mean[-1], 1))
"""


def test_the_notebook_and_slide_12_run_without_numpy():
    output = subprocess.check_output([sys.executable, "-c", NOTEBOOK_AND_SLIDE_12])
    assert output.split() == [b"155", b"2", b"9", b"0.8"]
