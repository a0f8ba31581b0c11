"""Sharing a search changes no score: each experiment equals the plain fit-and-score loop."""

import copy
import tracemalloc
from random import Random
from statistics import fmean
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import CELL_GENERATORS, draw_adversarial_rows, draw_tied_dataset, seeds

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier as KNN
from knn_from_scratch.library.model_selection.seeds import make_rng
from knn_from_scratch.library.model_selection.shared_search import MAX_CANDIDATE_VOTES
from knn_from_scratch.library.models.pipeline import get_final_step


def compute_asymmetric_distance(a, b):
    """Return an asymmetric distance between two rows."""
    return sum(max(y - x, (x - y) / 3) for x, y in zip(a, b))


options = st.fixed_dictionaries(
    {
        "metric": st.sampled_from(
            ["euclidean", "cosine", "hamming", compute_asymmetric_distance]
        ),
        "weights": st.sampled_from(["uniform", "distance"]),
    }
)
wrappers = st.sampled_from(
    [
        lambda model: model,
        lambda model: knn.make_pipeline(knn.MinMaxScaler((10, 11)), model),
    ]
)


def score_by_refitting(model, X, y, splits):
    def take_rows(indices):
        return [X[i] for i in indices], [y[i] for i in indices]

    model = copy.deepcopy(model)
    get_final_step(model).algorithm = "brute"
    return [
        model.fit(*take_rows(train)).score(*take_rows(test)) for train, test in splits
    ]


@given(draw_tied_dataset(min_rows=10), options, wrappers, seeds)
def test_cross_validation_equals_refitting(data, options, wrap, seed):
    cv = knn.StratifiedKFold(3, shuffle=True, random_state=seed)
    plain = {
        k: score_by_refitting(wrap(KNN(k, **options)), *data, cv.split(*data))
        for k in (4, 1, 5)
    }
    assert knn.accuracy_by_k(wrap(KNN(**options)), *data, [4, 1, 5], cv) == plain
    assert knn.cross_val_score(wrap(KNN(**options)), *data, cv) == plain[5]


@settings(max_examples=25)
@given(draw_tied_dataset(min_rows=12), options, wrappers, seeds)
def test_learning_curves_equal_refitting(data, options, wrap, seed):
    model, rng, fractions = wrap(KNN(3, **options)), make_rng(seed), [0.5, 1]
    curves = []
    for _ in range(2):
        folds = knn.StratifiedKFold(3, shuffle=True, random_state=rng).split(*data)
        by_fold = []
        for train, test in folds:
            rng.shuffle(train)
            splits = [(train[: round(f * len(train))], test) for f in fractions]
            by_fold.append(score_by_refitting(model, *data, splits))
        curves.append([fmean(scores) for scores in zip(*by_fold)])
    assert knn.learning_curves(model, *data, fractions, 3, 2, seed).curves == curves


@given(
    draw_tied_dataset(min_rows=10), st.lists(st.integers(0, 9), min_size=3, max_size=9)
)
def test_split_may_repeat_training_rows_in_any_order(data, train):
    splits = [(train, list(range(10)))]
    assert knn.cross_val_score(KNN(3), *data, splits) == score_by_refitting(
        KNN(3), *data, splits
    )


@given(
    draw_tied_dataset(min_rows=20),
    options,
    st.sampled_from([0, 20, 600]),
    st.integers(2, 20),
)
def test_ranking_length_limit_does_not_change_scores(data, options, max_length, folds):
    X, y = map(list, zip(*sorted(zip(*data))))  # a row's neighbors then share its fold
    model, cv = KNN(1, **options), knn.KFold(folds)
    with patch("knn_from_scratch.fast.rankings.MAX_RANKING_LENGTH", max_length):
        scores = knn.cross_val_score(model, X, y, cv)
    assert scores == score_by_refitting(model, X, y, cv.split(X))


RESCALERS = {
    "min-max": [knn.MinMaxScaler((-1, 1))],
    "standard": [knn.StandardScaler()],
    "encoder": [knn.TableEncoder()],
    "unscaled": [knn.TableEncoder(scale=False)],
    "imputer first": [knn.SimpleImputer(), knn.MinMaxScaler()],
    "digits lost": [knn.MinMaxScaler((1e15, 1e15 + 1)), knn.MinMaxScaler()],
}


@pytest.mark.parametrize("steps", RESCALERS.values(), ids=RESCALERS)
@settings(max_examples=10)
@given(
    X=draw_adversarial_rows(40),
    seed=seeds,
    folds=st.sampled_from([4, 13, 40]),
    weights=st.sampled_from(["uniform", "distance"]),
)
def test_shared_grid_equals_refitting(steps, X, seed, folds, weights):
    y, cv = Random(seed).choices("abc", k=len(X)), knn.KFold(folds)

    def make_model(k):
        return knn.make_pipeline(*steps, KNN(k, weights=weights))

    plain = {k: score_by_refitting(make_model(k), X, y, cv.split(X)) for k in (1, 4)}
    assert knn.accuracy_by_k(make_model(5), X, y, [1, 4], cv) == plain


def generate_incomplete_table(row_count, missing_count, distribution):
    rng = Random(0)
    generate_cell = CELL_GENERATORS[distribution]
    X = [[generate_cell(rng, j) for j in range(3)] for _ in range(row_count)]
    for row in rng.sample(X, missing_count):
        row[rng.randrange(3)] = None
    return X, rng.choices("abc", k=row_count)


IMPUTING_STEPS = {
    "encoder": [knn.TableEncoder()],
    "median": [knn.SimpleImputer(strategy="median"), knn.MinMaxScaler()],
    "mode": [knn.SimpleImputer(strategy="most_frequent")],
    "standard": [knn.SimpleImputer(), knn.StandardScaler()],
}


@pytest.mark.parametrize("steps", IMPUTING_STEPS.values(), ids=IMPUTING_STEPS)
@pytest.mark.parametrize(
    "metric, distribution, missing_count",
    [
        ("euclidean", "plain", 1),
        ("euclidean", "duplicates", 3),
        ("euclidean", "outliers", 10),  # a quarter of the rows is the limit
        ("manhattan", "near ties", 2),
        ("cosine", "plain", 1),
    ],
)
def test_imputed_splits_equal_refitting(steps, metric, distribution, missing_count):
    X, y = generate_incomplete_table(40, missing_count, distribution)
    model, cv = knn.make_pipeline(*steps, KNN(3, metric=metric)), knn.LeaveOneOut()
    assert knn.cross_val_score(model, X, y, cv) == score_by_refitting(
        model, X, y, cv.split(X)
    )


@pytest.mark.parametrize("test_count", [MAX_CANDIDATE_VOTES, MAX_CANDIDATE_VOTES + 1])
@pytest.mark.parametrize("scaler", [knn.MinMaxScaler(), knn.StandardScaler()])
@pytest.mark.parametrize("distribution", ["plain", "near ties", "outliers"])
def test_vote_threshold_with_shuffled_training_rows(test_count, scaler, distribution):
    X, y = generate_incomplete_table(test_count + 110, 0, distribution)
    splits = [(Random(0).sample(range(110), 110), list(range(110, len(X))))]
    model = knn.make_pipeline(scaler, KNN(3))
    assert knn.cross_val_score(model, X, y, splits) == score_by_refitting(
        model, X, y, splits
    )


@pytest.mark.parametrize("metric", ["euclidean", "chebyshev"])
@pytest.mark.parametrize(
    "distribution", ["plain", "duplicates", "near ties", "outliers"]
)
@pytest.mark.parametrize("max_length", [40, 600])
def test_rankings_break_ties_in_training_order(metric, distribution, max_length):
    X, y = generate_incomplete_table(130, 0, distribution)
    rng, model = Random(0), KNN(3, metric=metric)
    sizes = [90, 60, 30, 12, 3] * 2
    splits = [(rng.sample(range(130), size), list(range(12))) for size in sizes]
    with patch("knn_from_scratch.fast.rankings.MAX_RANKING_LENGTH", max_length):
        scores = knn.cross_val_score(model, X, y, splits)
    assert scores == score_by_refitting(model, X, y, splits)


@pytest.mark.parametrize(
    "X, train",
    [
        (
            [[None, 1], [None, 2], [None, 4], [3, 3]],
            [0, 1, 2],
        ),  # a column is all missing
        ([[0, 1], [1, 2], [2, 4], [3, 3]], [0, 0, 1, 2]),  # a training row is repeated
        ([[1e15 + i] for i in range(4)], [0, 1, 2]),  # scaling amplifies rounding
        ([[7, 7]] * 4, [0, 1, 2]),  # every column is constant
        (
            [["a", 1], ["b", 2], ["a", 4], ["b", 3]],
            [0, 1, 2],
        ),  # a column is categorical
    ],
)
def test_unsupported_splits_are_fitted_separately(X, train):
    model, splits = knn.make_pipeline(knn.TableEncoder(), KNN(1)), [(train, [3, 3, 0])]
    y = [0, 1, 0, 1]
    assert knn.cross_val_score(model, X, y, splits) == score_by_refitting(
        model, X, y, splits
    )


@pytest.mark.parametrize("metric, max_count", [("euclidean", 3), ("manhattan", 15)])
def test_leave_one_out_rarely_transforms_all_rows(metric, max_count):
    rng = Random(0)
    X, y = [[rng.gauss() for _ in range(3)] for _ in range(100)], [0, 1] * 50
    model = knn.make_pipeline(knn.MinMaxScaler(), KNN(metric=metric))
    apply, sizes = knn.MinMaxScaler._transform_rows, []

    def record_row_count(self, rows):
        sizes.append(len(rows))
        return apply(self, rows)

    with patch.object(knn.MinMaxScaler, "_transform_rows", record_row_count):
        scores = knn.cross_val_score(model, X, y, knn.LeaveOneOut())
    assert 0 < sum(size > 50 for size in sizes) <= max_count
    assert scores == score_by_refitting(model, X, y, knn.LeaveOneOut().split(X))


def test_overridden_transform_is_called():
    class FoldingScaler(knn.MinMaxScaler):
        def transform(self, X):
            return [[abs(x - 0.5) for x in row] for row in super().transform(X)]

    X, y = knn.load_iris(return_X_y=True)
    model, cv = knn.make_pipeline(FoldingScaler(), KNN()), knn.StratifiedKFold(2)
    assert knn.cross_val_score(model, X, y, cv) == score_by_refitting(
        model, X, y, cv.split(X, y)
    )


def test_overridden_predict_is_called():
    class ConstantClassifier(KNN):
        def predict(self, X):
            return [0] * len(X)

    X, y = knn.load_iris(return_X_y=True)
    assert knn.cross_val_score(ConstantClassifier(), X, y) == [1 / 3] * 5


def test_experiment_leaves_the_model_unfitted_and_unchanged():
    model = KNN(3)
    knn.choose_k(model, *knn.load_iris(return_X_y=True))
    assert vars(model) == vars(KNN(3))


@pytest.mark.parametrize("splits", [1, 200])
def test_large_table_allocates_no_distance_matrix(splits):
    X, y = [[i] for i in range(10_000)], [0] * 10_000
    cv = [([0, 1, 2, 3, 4], [5])] * splits
    tracemalloc.start()
    scores = knn.cross_val_score(KNN(), X, y, cv)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert scores == [1] * splits and peak < 30e6
