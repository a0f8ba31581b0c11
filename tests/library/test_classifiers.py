"""The rules for ties and weights, and the classifiers' interface."""

import copy
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import draw_tied_dataset

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier as KNN
from knn_from_scratch.library import validation
from knn_from_scratch.neighbors import knn_predict

IRIS = knn.load_iris(return_X_y=True)


@given(draw_tied_dataset(), st.integers(1, 4))
def test_classifier_equals_knn_predict(data, k):
    X, y = data
    expected = knn_predict(X, y, X, k, knn.euclidean)
    assert KNN(k).fit(X, y).predict(X) == expected


def test_distance_tie_goes_to_the_lower_index():
    assert KNN(1).fit([[2], [0]], ["b", "a"]).predict([[1]]) == ["b"]


def test_smallest_label_wins_a_tied_vote():
    assert KNN(2).fit([[1], [5]], ["b", "a"]).predict([[1]]) == ["a"]


def test_only_neighbors_at_distance_zero_vote_under_distance_weights():
    model = KNN(3, weights="distance").fit([[5], [5.5], [4.5]], ["a", "b", "b"])
    assert (model.predict([[5]]), model.predict_proba([[5]])) == (["a"], [[1, 0]])


def test_kneighbors_excludes_the_query_by_index():
    model = KNN(1).fit([[4], [4], [9]], [0, 0, 0])
    assert model.kneighbors() == ([[0], [0], [5]], [[1], [0], [0]])
    assert model.kneighbors_graph() == [[0, 1, 0], [1, 0, 0], [1, 0, 0]]


def test_rows_may_be_strings_mixed_or_custom_types():
    assert KNN(1, metric="edit").fit(["cat", "horse"], [0, 1]).predict(["hose"]) == [1]
    mixed = KNN(1, metric=knn.mixed_distance).fit([[1, "a"], [1.5, "b"]], [0, 1])
    assert mixed.predict([[1, "b"]]) == [1]
    sets = KNN(1, metric=lambda a, b: len(a ^ b)).fit([{1, 2}, {3}], [0, 1])
    assert sets.predict([{3, 4}]) == [1]


def test_get_params_and_set_params():
    model = KNN(1).fit([[0], [1], [2]], ["a", "b", "b"])
    assert model.set_params(n_neighbors=3).predict([[0]]) == ["b"]
    assert KNN(**model.get_params()).get_params() == model.get_params()
    with pytest.raises(ValueError, match="fit again"):
        model.set_params(metric="manhattan").predict([[0]])
    pipeline = knn.make_pipeline(knn.MinMaxScaler(), KNN())
    pipeline.set_params(kneighborsclassifier__n_neighbors=2)
    assert pipeline.get_params()["kneighborsclassifier__n_neighbors"] == 2


def test_fit_neither_mutates_nor_aliases_its_input():
    X, y = [[1.0, None], [3.0, 4.0], [9.0, 0.0]], ["a", "b", "b"]
    original_inputs = copy.deepcopy((X, y))
    knn.make_pipeline(knn.SimpleImputer(), knn.StandardScaler(), KNN(1)).fit(X, y)
    assert (X, y) == original_inputs
    model = KNN(1).fit(X[1:], ["near", "far"])
    X[1][0] = 100.0
    assert model.predict([[3, 4]]) == ["near"]


def test_experiment_validates_each_row_once(monkeypatch):
    X, y = knn.load_hepatitis(return_X_y=True)
    checked = []

    def count_calls(values, name, check=validation.validate_nonempty_list):
        checked.append(name)
        return check(values, name)

    monkeypatch.setattr(validation, "validate_nonempty_list", count_calls)
    for algorithm in ("auto", "brute"):
        steps = knn.SimpleImputer(), knn.MinMaxScaler(), KNN(algorithm=algorithm)
        knn.cross_val_score(knn.make_pipeline(*steps), X, y)
    assert sum(name.startswith("X[") for name in checked) == 2 * len(X)


def test_lookup_table_scores_zero_on_unseen_rows():
    X, y = [[i] for i in range(10)], [0, 1] * 5
    assert knn.cross_val_score(knn.LookupTable(), X, y) == [0] * 5


def test_baselines_score_their_expected_accuracy():
    X, y = knn.load_hepatitis(return_X_y=True)
    assert knn.MajorityClassifier().fit(X, y).score(X, y) == 123 / 155
    predictions = knn.RandomClassifier(1).fit(X, y).predict(X * 20)
    assert predictions == knn.RandomClassifier(1).fit(X, y).predict(X * 20)
    assert predictions != knn.RandomClassifier(2).fit(X, y).predict(X * 20)
    assert mean(predictions) == pytest.approx(0.5, abs=0.03)


def test_random_baseline_differs_between_folds():
    assert len(set(knn.cross_val_score(knn.RandomClassifier(), *IRIS, cv=10))) > 1


def test_zero_is_a_valid_seed():
    assert knn.train_test_split(range(10), random_state=0)[1] == [2, 8, 4]


def test_fractional_test_size_ignores_rounding_error():
    assert len(knn.train_test_split(range(100), test_size=0.07)[1]) == 7


def test_fold_sizes_when_the_rows_do_not_divide():
    assert [len(test) for _, test in knn.KFold(4).split(range(11))] == [3, 3, 3, 2]
    y = sorted("abc" * 4)
    assert [len(test) for _, test in knn.StratifiedKFold(3).split(y, y)] == [4, 4, 4]


def test_learning_curve_on_sorted_rows_shuffles_them():
    assert knn.learning_curves(KNN(), *IRIS, [0.3], random_state=0).mean[0] > 0.9


def test_choose_k_takes_the_largest_tied_k_that_the_rows_allow():
    X, y = [[i] for i in range(10)], ["same"] * 10
    assert knn.choose_k(KNN(), X, y) == 7
    assert knn.choose_k(KNN(), X, y, cv=knn.LeaveOneOut().split(X)) == 9


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_encoded_categories_are_equidistant(metric):
    model = knn.make_pipeline(knn.TableEncoder(), KNN(4, metric=metric))
    model.fit([["a"], ["b"], ["c"], ["d"]], range(4))
    [[self_distance, *others]], _ = model.steps[-1][1].kneighbors(
        model.preprocess([["a"]])
    )
    assert self_distance == 0 and len(set(others)) == 1
