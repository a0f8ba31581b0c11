"""Invalid input raises a ValueError or a TypeError that names the argument and the row."""

from math import inf, nan

import pytest

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier as KNN

X, Y = [[0, 1], [1, 1], [2, 5], [3, 4]], ["a", "a", "b", "b"]
INVALID_ROWS = {
    "X has no rows": [],
    r"X\[2\] has length 1": [[0, 1], [1, 1], [2], [3, 4]],
    r"X\[2\]\[1\] is inf": [[0, 1], [1, 1], [2, inf], [3, 4]],
    r"X\[2\]\[1\] is '5', not a real number": [[0, 1], [1, 1], [2, "5"], [3, 4]],
    r"X\[0\] is 1, not a row": [1, 2, 3, 4],
    "X must be a list": None,
    r"X\[2\]\[0\] is nan": [[0, 1], [1, 1], [nan, nan], [3, 4]],
    r"X\[2\]\[1\] is None": [[0, 1], [1, 1], [2, None], [3, 4]],
}
TAKE_ROWS = {
    "fit": lambda rows: KNN(1).fit(rows, Y),
    "predict": lambda rows: KNN(1).fit(X, Y).predict(rows),
    "min-max": lambda rows: knn.MinMaxScaler().fit(rows),
    "standard": lambda rows: knn.StandardScaler().fit(X).transform(rows),
    "cross-validate": lambda rows: knn.cross_val_score(KNN(1), rows, Y, 2),
    "pipeline": lambda rows: knn.choose_k(
        knn.make_pipeline(knn.MinMaxScaler(), KNN()), rows, Y, [1], 2
    ),
}
VECTOR_DISTANCES = [
    knn.euclidean,
    knn.squared_euclidean,
    knn.manhattan,
    knn.chebyshev,
    knn.cosine_similarity,
    knn.cosine_distance,
    knn.angular_distance,
    lambda a, b: knn.minkowski(a, b, 3),
]
INPUT_ERRORS = (ValueError, TypeError)


@pytest.mark.parametrize("call", TAKE_ROWS.values(), ids=TAKE_ROWS)
def test_error_names_the_invalid_row(call):
    for message, rows in INVALID_ROWS.items():
        with pytest.raises(INPUT_ERRORS, match=message):
            call(rows)


@pytest.mark.parametrize("distance", VECTOR_DISTANCES)
def test_distance_names_the_invalid_argument(distance):
    for invalid_vector in [
        [],
        [1],
        [1, nan],
        [1, inf],
        [1, None],
        [1, "2"],
        [1, 2j],
        "12",
        5,
        {1, 2},
    ]:
        with pytest.raises(INPUT_ERRORS, match=r"\bb\b"):
            distance([1, 2], invalid_vector)


@pytest.mark.parametrize("norm", [knn.l1_norm, knn.l2_norm, knn.max_norm])
def test_norm_names_the_invalid_argument(norm):
    for invalid_vector in [[], [nan], [complex(1, inf)], [None], ["2"], [[1]], 5]:
        with pytest.raises(INPUT_ERRORS, match="^v"):
            norm(invalid_vector)


CASES = {
    "a has length 3 but b has length 4": lambda: knn.hamming("cat", "cats"),
    r"b\[0\] is None": lambda: knn.mixed_distance([1], [None]),
    "b is the zero vector": lambda: knn.cosine_distance([1, 1], [0, 0]),
    r"X\[0\]\[0\] is inf": lambda: (
        knn.make_pipeline(knn.MinMaxScaler(), KNN(1))
        .fit([[0], [1e-300]], [0, 1])
        .predict([[1e300]])
    ),
    "b must be a list": lambda: knn.edit_distance("a", 1),
    "p must be a positive number": lambda: knn.p_norm([1], 0),
    "X has length 4 but y has length 3": lambda: KNN().fit(X, Y[:3]),
    r"y\[1\] is None": lambda: KNN().fit(X, [0, None, 1, 1]),
    "all numbers or all strings": lambda: KNN().fit(X, [0, "0", 1, 1]),
    "one label": lambda: KNN().fit(X, [[0], [0], [1], [1]]),
    "is 99, but the number of training rows is 4": lambda: KNN(99).fit(X, Y).predict(X),
    "other training rows is 3": lambda: KNN(4).fit(X, Y).kneighbors(),
    "integer of at least 1, not -1": lambda: KNN(-1).fit(X, Y),
    "integer of at least 1, not 2.5": lambda: KNN(2.5).fit(X, Y),
    "integer of at least 1, not True": lambda: KNN(True).fit(X, Y),
    "Unknown metric 'taxi'": lambda: KNN(metric="taxi").fit(X, Y),
    "Unknown weights": lambda: KNN(weights="near").fit(X, Y),
    "Unknown parameter 'k'": lambda: KNN().set_params(k=3),
    r"X\[1\] is the zero vector": lambda: KNN(metric="cosine").fit([[1], [0]], [0, 1]),
    "metric returned nan": lambda: KNN(1, metric=lambda *_: nan).fit(X, Y).predict(X),
    "KNeighborsClassifier is not fitted": lambda: KNN().predict(X),
    "MinMaxScaler is not fitted": lambda: knn.MinMaxScaler().transform(X),
    "LookupTable is not fitted": lambda: knn.LookupTable().predict(X),
    "MajorityClassifier is not fitted": lambda: knn.MajorityClassifier().predict(X),
    "has 1 features but the training rows have 2": lambda: (
        KNN().fit(X, Y).predict([[1]])
    ),
    "feature_range": lambda: knn.MinMaxScaler((1, -1)).fit(X),
    "mixes numbers and strings": lambda: knn.TableEncoder().fit([[1], ["a"]]),
    "in training it held": lambda: knn.TableEncoder().fit([[1]]).transform([["a"]]),
    "Step 0": lambda: knn.make_pipeline(KNN(), KNN()),
    "y_true has length 2": lambda: knn.accuracy_score([0, 1], [0]),
    "both numbers or both strings": lambda: knn.error_rate([0, 1], ["0", "1"]),
    "sample_weight": lambda: KNN(1).fit(X, Y).score(X, Y, [0, 0, 0, 0]),
    "more folds": lambda: knn.cross_val_score(KNN(1), X, Y, cv=5),
    "test_size=1.0": lambda: knn.train_test_split(X, test_size=1.0),
    "Class 'c' has one row": lambda: knn.train_test_split(X, stratify=list("aaac")),
    "fraction 0.1, with 1 training rows": lambda: knn.learning_curves(
        KNN(3), X * 4, Y * 4, folds=2
    ),
    "For a standard deviation, repeats": lambda: knn.LearningCurves([1], [[1]]).std,
    "model must be an object": lambda: knn.cross_val_score(KNN, X, Y),
    "no n_neighbors": lambda: knn.choose_k(knn.LookupTable(), X, Y, cv=2),
    "index 9": lambda: knn.cross_val_score(KNN(1), X, Y, [([0], [9])]),
}


@pytest.mark.parametrize("message", CASES)
def test_error_names_the_cause(message):
    with pytest.raises(INPUT_ERRORS, match=message):
        CASES[message]()
