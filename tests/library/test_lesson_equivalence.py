"""The library returns the same results as the lessons."""

import inspect
import math
from collections import Counter
from functools import wraps
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import draw_labels, draw_tied_dataset, draw_vectors, seeds, words

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier as KNN
from knn_from_scratch import (
    axioms,
    distances,
    experiments,
    neighbors,
    norms,
    scaling,
    scores,
    splitting,
    strings,
)
from knn_from_scratch.fast.edits import compute_edit_distance
from knn_from_scratch.library.distances import registry
from knn_from_scratch.library.distances.registry import METRICS, Metric, find_metric
from knn_from_scratch.library.model_selection.seeds import make_rng

point = draw_vectors(3, st.integers(-9, 9)).filter(any)
DISTANCES = [
    "euclidean",
    "manhattan",
    "chebyshev",
    "squared_euclidean",
    "mixed_distance",
]


@given(point, point, st.sampled_from([0.5, 1, 2, 3, math.inf]))
def test_distances_and_norms(a, b, p):
    for name in [*DISTANCES, "cosine_similarity", "cosine_distance"]:
        lesson = getattr(distances, name)(a, b)
        assert getattr(knn, name)(a, b) == pytest.approx(lesson, abs=1e-12)
    for name in ["l1_norm", "l2_norm", "max_norm"]:
        assert getattr(knn, name)(a) == getattr(norms, name)(a)
    assert knn.p_norm(a, p) == pytest.approx(norms.p_norm(a, p), rel=1e-12)
    assert knn.minkowski(a, b, p) == pytest.approx(norms.minkowski(a, b, p), rel=1e-12)


@given(words, words, st.sampled_from([str, list, lambda word: [[c] for c in word]]))
def test_string_distances_on_any_items(a, b, sequence_type):
    for name in ["edit_distance", "edit_table", "edit_path"]:
        assert getattr(knn, name)(sequence_type(a), sequence_type(b)) == getattr(
            strings, name
        )(a, b)
    assert knn.hamming(sequence_type(a + b), sequence_type(b + a)) == strings.hamming(
        a + b, b + a
    )


@given(point, point, point, st.integers(-3, 3))
def test_axioms_on_integer_points(x, y, z, alpha):
    def compute_signed_difference(a, b):
        return a[0] - b[0]

    for d in [
        distances.manhattan,
        distances.squared_euclidean,
        compute_signed_difference,
    ]:
        for name, points in [
            ("is_non_negative", (x, y)),
            ("obeys_identity", (x, y)),
            ("obeys_identity", (x, x)),
            ("is_symmetric", (x, y)),
            ("obeys_triangle_inequality", (x, y, z)),
        ]:
            assert getattr(knn, name)(d, *points) == getattr(axioms, name)(d, *points)
    for norm in [norms.l1_norm, sum, lambda v: v[0] ** 2]:
        for name, case in [
            ("norm_is_non_negative", (norm, x)),
            ("norm_is_zero_only_at_zero", (norm, x)),
            ("norm_is_scalable", (norm, alpha, x)),
            ("norm_obeys_triangle_inequality", (norm, x, y)),
        ]:
            assert getattr(knn, name)(*case) == getattr(axioms, name)(*case)


@given(draw_tied_dataset(), st.integers(1, 4))
def test_classifiers(data, k):
    X, y = data
    d = distances.euclidean
    nearest_labels = [neighbors.nearest_neighbor(X, y, row, d) for row in X]
    assert KNN(1).fit(X, y).predict(X) == nearest_labels
    model, lesson = KNN(k).fit(X, y), neighbors.KNN(k, d).fit(X, y)
    assert model.predict(X) == lesson.predict(X)
    assert model.score(X, y) == lesson.score(X, y)
    indices = [neighbors.k_nearest(X, row, k, d) for row in X]
    assert model.kneighbors(X, return_distance=False) == indices
    lookup_predictions = [
        neighbors.majority_vote(neighbors.lookup(X, y, row)) for row in X
    ]
    assert knn.LookupTable().fit(X, y).predict(X) == lookup_predictions


@given(draw_labels(6, 6), st.data())
def test_scores_and_the_default_classifier(y_true, data):
    y_pred = data.draw(st.lists(st.sampled_from(y_true), min_size=6, max_size=6))
    assert knn.accuracy_score(y_true, y_pred) == scores.accuracy(y_true, y_pred)
    assert knn.error_rate(y_true, y_pred) == scores.error_rate(y_true, y_pred)
    case = y_true, y_pred, y_true[0]
    assert knn.recall(*case) == scores.recall(*case)
    X = [[0]] * 6
    for model in [knn.MajorityClassifier(), scores.DefaultClassifier()]:
        score = model.fit(X, y_true).score(X, y_pred)
        assert score == scores.default_accuracy(y_true, y_pred)


@given(draw_tied_dataset())
def test_scaling(data):
    X, _ = data
    scaler = knn.MinMaxScaler((-1, 1)).fit(X[:3])
    actual = scaler.transform(X[:3]), scaler.transform(X)
    assert actual == scaling.scale_train_test(X[:3], X)


@given(draw_tied_dataset(), st.integers(1, 3), seeds)
def test_holdout(data, n_test, seed):
    actual = knn.train_test_split(*data, test_size=n_test, random_state=seed)
    assert tuple(actual) == splitting.holdout_split(*data, n_test, make_rng(seed))


@given(draw_labels(12, 60), st.floats(0.34, 0.66), seeds)
def test_stratified_holdout_has_the_lessons_class_counts(y, fraction, seed):
    assume(min(Counter(y).values()) > 1)
    _, actual = knn.train_test_split(
        y, test_size=fraction, random_state=seed, stratify=y
    )
    _, lesson = splitting.stratified_split(y, len(actual) / len(y), Random(seed))
    for label in y:
        assert abs(actual.count(label) - [y[i] for i in lesson].count(label)) <= 1


@given(st.integers(6, 20), st.integers(2, 6))
def test_unstratified_folds(n, k):
    assert list(knn.KFold(k).split(range(n))) == splitting.k_fold(n, k)


@given(draw_labels(6, 40), st.integers(2, 6), seeds)
def test_stratified_folds_have_the_lessons_class_counts(y, k, seed):
    def count_classes(splits):
        return [Counter(y[i] for i in test) for _, test in splits]

    actual = knn.StratifiedKFold(k, shuffle=True, random_state=seed).split(y, y)
    assert count_classes(actual) == count_classes(splitting.stratified_k_fold(y, k))


@settings(max_examples=25)
@given(draw_tied_dataset(min_rows=9))
def test_cross_validation_and_the_choice_of_k(data):
    X, y = data
    d, folds = distances.euclidean, splitting.k_fold(len(X), 3)
    lesson = experiments.cross_validate_each_k(X, y, [1, 3, 5], d, folds)
    assert knn.accuracy_by_k(KNN(), X, y, [1, 3, 5], folds) == lesson
    for model in [KNN(3), neighbors.KNN(3, d)]:
        assert knn.cross_val_score(model, X, y, folds) == lesson[3]
    chosen = knn.choose_k(KNN(), X, y, [1, 3, 5], folds)
    assert sum(lesson[chosen]) == pytest.approx(sum(lesson[experiments.best_k(lesson)]))


@settings(max_examples=20)
@given(draw_labels(12, 20), seeds)
def test_learning_curve_is_the_lessons_on_stratified_folds(y, seed):
    X = [[i % 5] for i in range(len(y))]  # many distances tie
    model, rng = neighbors.KNN(3, distances.euclidean), make_rng(seed)
    folds = knn.StratifiedKFold(3, shuffle=True, random_state=rng).split(X, y)
    lesson = [
        experiments.learning_curve(model, X, y, train, test, [0.5, 1], rng)
        for train, test in folds
    ]
    actual = knn.learning_curves(KNN(3), X, y, [0.5, 1], 3, 1, random_state=seed)
    assert actual.mean == experiments.mean_curve(lesson)


@pytest.mark.parametrize("name", METRICS)
def test_name_lesson_and_wrapper_resolve_to_one_metric(name):
    lesson = METRICS[name].function
    public = getattr(knn, lesson.__name__)
    assert find_metric(lesson) is find_metric(public) is find_metric(name)


def test_lessons_minkowski_takes_the_models_p():
    X, y = [[0, 0], [3, 4]], [0, 1]
    model = KNN(2, metric=norms.minkowski, p=1).fit(X, y)
    assert model.kneighbors([[0, 0]])[0] == [[0, 7]]


def test_lessons_cosine_is_neither_shifted_nor_pruned():
    X, y = knn.load_iris(return_X_y=True)
    by_name, by_function, by_lesson_model = (
        knn.cross_val_score(knn.make_pipeline(knn.TableEncoder(), model), X, y, cv=3)
        for model in [
            KNN(metric="cosine"),
            KNN(metric=distances.cosine_distance),
            neighbors.KNN(5, distances.cosine_distance),
        ]
    )
    assert by_name == by_function == by_lesson_model
    with pytest.raises(ValueError, match="triangle inequality"):
        KNN(metric=distances.cosine_distance, algorithm="tree").fit(X, y)


def test_wrapper_of_a_public_function_is_a_custom_metric():
    @wraps(knn.euclidean)
    def compute_doubled_distance(a, b):
        return 2 * knn.euclidean(a, b)

    assert KNN(1, metric=compute_doubled_distance).fit([[0]], [0]).kneighbors([[1]])[
        0
    ] == [[2]]


def test_registry_entry_enables_a_metric_everywhere(monkeypatch, knn_command):
    def first_difference(a, b):
        return abs(a[0] - b[0])

    monkeypatch.setitem(registry.METRICS, "first_difference", Metric(first_difference))
    model = KNN(1, metric="first_difference").fit([[0, 9], [5, 0]], ["a", "b"])
    assert model.predict([[1, 0]]) == ["a"]
    _, output = knn_command(
        "axioms", "first_difference", "--length", "2", "--tries", "50"
    )
    assert "identity: BROKEN" in output
    for command in [["evaluate"], ["predict", "--row", "6,3,4,2"]]:
        options = ["--metric", "first_difference", "-k", "1"]
        assert knn_command(command[0], "iris", *command[1:], *options)[0] == 0


def test_getsource_shows_the_wrapper():
    assert compute_edit_distance.__name__ in inspect.getsource(knn.edit_distance)
    for name in knn.__all__:
        public = getattr(knn, name)
        if inspect.isfunction(public):
            assert inspect.getsource(public) == inspect.getsource(public.__code__)
