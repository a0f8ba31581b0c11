"""Results equal scikit-learn's and scipy's. docs/scikit-learn.md has the exceptions."""

import math
from collections import Counter
from functools import partial
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import draw_labels, draw_vectors, moderate_floats, seeds

import knn_from_scratch as knn

REASON = 'needs the dev extra: pip install -e ".[dev]"'
import_or_skip = partial(pytest.importorskip, reason=REASON, exc_type=ImportError)
np, pd, scipy = (
    import_or_skip("numpy"),
    import_or_skip("pandas"),
    import_or_skip("scipy.spatial.distance"),
)
datasets, impute = import_or_skip("sklearn.datasets"), import_or_skip("sklearn.impute")
metrics, selection = (
    import_or_skip("sklearn.metrics"),
    import_or_skip("sklearn.model_selection"),
)
neighbors, pipeline = (
    import_or_skip("sklearn.neighbors"),
    import_or_skip("sklearn.pipeline"),
)
preprocessing, trees = (
    import_or_skip("sklearn.preprocessing"),
    import_or_skip("sklearn.tree"),
)
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
assert_close = partial(np.testing.assert_allclose, rtol=1e-9, atol=1e-9)

DISTANCES = {
    "euclidean": (knn.euclidean, scipy.euclidean),
    "squared": (knn.squared_euclidean, scipy.sqeuclidean),
    "manhattan": (knn.manhattan, scipy.cityblock),
    "chebyshev": (knn.chebyshev, scipy.chebyshev),
    "minkowski": (partial(knn.minkowski, p=3), partial(scipy.minkowski, p=3)),
    "cosine": (knn.cosine_distance, scipy.cosine),
    "similarity": (knn.cosine_similarity, lambda a, b: 1 - scipy.cosine(a, b)),
    "angle": (lambda a, b: 1 - math.cos(knn.angular_distance(a, b)), scipy.cosine),
    "hamming": (knn.hamming, lambda a, b: scipy.hamming(a, b) * len(a)),
    "mixed": (knn.mixed_distance, scipy.cityblock),
}


@pytest.mark.parametrize("distance, reference", DISTANCES.values(), ids=DISTANCES)
@settings(max_examples=25)
@given(pair=draw_vectors(2, draw_vectors(3, moderate_floats).filter(any)))
def test_distances(distance, reference, pair):
    assert_close(distance(*pair), reference(*pair))


@given(
    draw_vectors(
        3, moderate_floats | st.builds(complex, moderate_floats, moderate_floats)
    )
)
def test_norms(v):
    actual = [knn.l1_norm(v), knn.l2_norm(v), knn.max_norm(v)]
    actual += [knn.p_norm(v, p) for p in (0.5, 3)]
    assert_close(actual, [np.linalg.norm(v, p) for p in (1, 2, math.inf, 0.5, 3)])


def generate_untied_rows(n, seed):
    """Return rows with no tied distances."""
    rng = Random(seed)
    return [[rng.gauss() for _ in range(3)] for _ in range(n)]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(
    "metric", ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine"]
)
@settings(max_examples=8)
@given(y=draw_labels(8, 30), k=st.integers(1, 6), seed=seeds)
def test_every_method_of_the_classifier(weights, metric, y, k, seed):
    X, queries = (
        generate_untied_rows(len(y), seed),
        generate_untied_rows(len(y), seed + 1),
    )
    estimator, reference = (
        module.KNeighborsClassifier(k, weights=weights, metric=metric, p=3).fit(X, y)
        for module in (knn, neighbors)
    )
    assert estimator.classes_ == reference.classes_.tolist()
    assert estimator.predict(queries) == reference.predict(queries).tolist()
    assert_close(estimator.predict_proba(queries), reference.predict_proba(queries))
    for weight in (None, range(len(y))):
        assert_close(
            estimator.score(queries, y, weight), reference.score(queries, y, weight)
        )
    for rows, mode in [(queries, "distance"), (None, "connectivity")]:
        assert_close(estimator.kneighbors(rows), reference.kneighbors(rows))
        graph = reference.kneighbors_graph(rows, mode=mode).toarray()
        assert_close(estimator.kneighbors_graph(rows, mode=mode), graph)


@settings(max_examples=15)
@given(draw_vectors(6, draw_vectors(4, st.integers(0, 2))))
def test_hamming_distance_is_scikit_learns_times_the_width(X):
    actual, expected = (
        module.KNeighborsClassifier(3, metric="hamming").fit(X, [0, 1] * 3).kneighbors()
        for module in (knn, neighbors)
    )
    assert_close(actual[0], expected[0] * 4)


tenths = st.integers(-500, 500).map(lambda n: n / 10)


@pytest.mark.parametrize(
    "name, options",
    [
        ("MinMaxScaler", {}),
        ("MinMaxScaler", {"feature_range": (-1, 1)}),
        ("StandardScaler", {}),
        *[
            ("SimpleImputer", {"strategy": s})
            for s in ("mean", "median", "most_frequent")
        ],
    ],
)
@settings(max_examples=20)
@given(data=st.data())
def test_scalers_and_imputer(name, options, data):
    module = impute if name == "SimpleImputer" else preprocessing
    cell = tenths | st.just(math.nan) if module is impute else tenths
    train, test = data.draw(
        draw_vectors(2, st.lists(draw_vectors(2, cell), min_size=1))
    )
    estimator, reference = (
        getattr(m, name)(**options).fit(train) for m in (knn, module)
    )
    assert_close(estimator.transform(test), reference.transform(test))


@given(draw_labels(2, 30), seeds)
def test_scores(y, seed):
    predictions = Random(seed).choices(y, k=len(y))
    assert_close(
        knn.accuracy_score(y, predictions), metrics.accuracy_score(y, predictions)
    )
    assert_close(knn.error_rate(y, predictions), metrics.zero_one_loss(y, predictions))
    assert_close(
        knn.confusion_matrix(y, predictions), metrics.confusion_matrix(y, predictions)
    )


@pytest.mark.parametrize("split_type", ["plain", "stratified", "unshuffled"])
@given(y=draw_labels(16, 60), size=st.sampled_from([None, 0.33, 0.5, 5]), seed=seeds)
def test_exact_rows_of_a_holdout(split_type, y, size, seed):
    assume(min(Counter(y).values()) > 1)
    options = {
        "test_size": size,
        "random_state": seed,
        "shuffle": split_type != "unshuffled",
    }
    options["stratify"] = y if split_type == "stratified" else None
    rows = list(range(len(y)))
    expected = selection.train_test_split(rows, y, **options)
    assert knn.train_test_split(rows, y, **options) == expected


@pytest.mark.parametrize("name", ["KFold", "StratifiedKFold"])
@given(y=draw_labels(20, 60), k=st.integers(2, 5), seed=st.none() | seeds)
def test_exact_rows_of_folds(name, y, k, seed):
    actual, expected = (
        getattr(module, name)(k, shuffle=seed is not None, random_state=seed).split(
            y, y
        )
        for module in (knn, selection)
    )
    assert list(actual) == [(train.tolist(), test.tolist()) for train, test in expected]


@pytest.mark.parametrize("class_count", [2, 3, 10])
@pytest.mark.parametrize("seed", [None, 0, 1])
@pytest.mark.parametrize("group_count", [15, 200])
def test_stratified_group_folds_have_the_same_rows(class_count, seed, group_count):
    rng = Random(class_count)
    y, groups = (
        rng.choices(range(class_count), k=70),
        rng.choices(range(group_count), k=70),
    )
    actual, expected = (
        module.StratifiedGroupKFold(
            4, shuffle=seed is not None, random_state=seed
        ).split(y, y, groups)
        for module in (knn, selection)
    )
    assert list(actual) == [(train.tolist(), test.tolist()) for train, test in expected]


def test_third_party_splitter_receives_the_groups():
    X, y, groups = generate_untied_rows(40, 0), [0, 1] * 20, [i // 4 for i in range(40)]
    options = {"cv": selection.GroupKFold(3), "groups": groups}
    expected = selection.cross_val_score(
        neighbors.KNeighborsClassifier(), X, y, **options
    )
    assert_close(
        knn.cross_val_score(knn.KNeighborsClassifier(), X, y, **options), expected
    )


def test_pipeline_can_select_dataframe_columns_by_name():
    frame, y = (
        pd.DataFrame(generate_untied_rows(40, 0), columns=list("pqr")),
        [0, 1] * 20,
    )
    compose = import_or_skip("sklearn.compose")
    step = compose.make_column_transformer((preprocessing.StandardScaler(), ["r", "p"]))
    model = pipeline.make_pipeline(step, neighbors.KNeighborsClassifier())
    expected = selection.cross_val_score(model, frame, y)
    head, tail = knn.train_test_split(frame, shuffle=False)
    assert_close(knn.cross_val_score(model, frame, y), expected)
    assert_close(knn.cross_val_score(model, head + tail, y), expected)
    library_model = knn.make_pipeline(step, knn.KNeighborsClassifier())
    assert_close(knn.cross_val_score(library_model, frame, y), expected)
    assert knn.evaluate(model, frame, y, [3], folds=2).test_rows == 10


def test_sparse_matrix_raises_an_error_that_names_toarray():
    matrix = import_or_skip("scipy.sparse").csr_matrix(np.eye(4))
    for X in (matrix, list(matrix)):
        with pytest.raises(TypeError, match="sparse matrix.*toarray"):
            knn.KNeighborsClassifier(1).fit(X, range(4))


@settings(max_examples=10)
@given(draw_labels(20, 40), seeds)
def test_cross_val_score_with_and_without_a_pipeline(y, seed):
    X = generate_untied_rows(len(y), seed)
    estimator, reference = knn.KNeighborsClassifier(), neighbors.KNeighborsClassifier()
    assert_close(
        knn.cross_val_score(estimator, X, y), selection.cross_val_score(reference, X, y)
    )
    estimator = knn.make_pipeline(knn.StandardScaler(), estimator)
    reference = pipeline.make_pipeline(preprocessing.StandardScaler(), reference)
    cv = selection.KFold(3, shuffle=True, random_state=seed)
    expected = selection.cross_val_score(reference, X, y, cv=cv)
    assert_close(knn.cross_val_score(estimator, X, y, cv), expected)
    assert_close(knn.accuracy_by_k(reference, X, y, [1, 5], cv)[5], expected)


def test_experiments_accept_a_decision_tree():
    X, y = knn.load_iris(return_X_y=True)
    model = trees.DecisionTreeClassifier(random_state=0)
    assert_close(
        knn.cross_val_score(model, X, y), selection.cross_val_score(model, X, y)
    )


@pytest.mark.parametrize("name", ["load_iris", "load_breast_cancer"])
def test_the_bundled_data(name):
    actual, expected = getattr(knn, name)(), getattr(datasets, name)()
    for field in ("data", "target", "feature_names", "target_names"):
        assert getattr(actual, field) == np.asarray(getattr(expected, field)).tolist()


def test_integer_arrays_do_not_overflow():
    a, b = np.array([0, 0], dtype="uint8"), np.array([30, 40], dtype="uint8")
    for pair in [(a, b), (list(a), list(b))]:
        assert repr(knn.euclidean(*pair)) == "50.0"
    model = knn.KNeighborsClassifier(1).fit([a, b], list(np.array(["a", "b"])))
    assert repr(model.predict(np.array([b]))) == "['b']"


def test_dataframe_is_indexed_by_position_and_checks_column_order():
    frame = pd.DataFrame({"p": [0, 1, 9, 8], "q": [5, 5, 0, 0]}, index=[3, 2, 1, 0])
    y = pd.Series(["a", "a", "b", "b"], index=frame.index)
    model = knn.make_pipeline(knn.MinMaxScaler(), knn.KNeighborsClassifier(1))
    assert knn.cross_val_score(model, frame, y, cv=2) == [1, 1]
    assert model.fit(frame, y).predict(frame) == ["a", "a", "b", "b"]
    with pytest.raises(ValueError, match="same columns, in the same order"):
        model.predict(frame[["q", "p"]])


@pytest.mark.parametrize("algorithm", ["auto", "brute", "tree"])
def test_custom_metric_receives_arrays_for_array_input(algorithm):
    X, y = np.array(generate_untied_rows(30, 0)), [0, 1, 1] * 10
    estimator = knn.KNeighborsClassifier(
        metric=lambda a, b: np.abs(a - b).sum(), algorithm=algorithm
    )
    reference = neighbors.KNeighborsClassifier(metric="manhattan")
    for rows in (X, pd.DataFrame(X), list(X)):
        assert (
            estimator.fit(rows, y).predict(rows)
            == reference.fit(X, y).predict(X).tolist()
        )
        assert_close(
            knn.cross_val_score(estimator, rows, y),
            selection.cross_val_score(reference, X, y),
        )
        scaled = knn.make_pipeline(knn.StandardScaler(), estimator)
        # The metric would raise if it got lists, which cannot be subtracted.
        assert knn.evaluate(scaled, rows, y, [3]).k == 3


@pytest.mark.parametrize(
    "name",
    ["linear_model.LinearRegression", "tree.DecisionTreeRegressor", "cluster.KMeans"],
)
def test_non_classifier_raises(name):
    module, _, model = name.partition(".")
    make = getattr(import_or_skip(f"sklearn.{module}"), model)
    with pytest.raises(TypeError, match="must be a classifier"):
        knn.cross_val_score(make(), generate_untied_rows(9, 0), range(9))


def test_custom_metric_receives_arrays_after_any_step():
    X, y = map(np.array, knn.load_iris(return_X_y=True))
    scaler = knn.MinMaxScaler()
    for rows in (
        X,
        scaler.fit_transform(X),
        knn.make_pipeline(scaler).fit(X, y).transform(X),
    ):
        X_train, X_test, y_train, _ = knn.train_test_split(rows, y, random_state=0)
        custom_metric_model = knn.KNeighborsClassifier(
            metric=lambda u, v: np.sum(u != v)
        ).fit(X_train, y_train)
        hamming = knn.KNeighborsClassifier(metric="hamming").fit(X_train, y_train)
        assert custom_metric_model.kneighbors(X_test[:9]) == hamming.kneighbors(
            X_test[:9]
        )


def test_mixed_dataframe_keeps_numeric_columns_numeric():
    frame = pd.DataFrame({"size": [1.5, 40.0], "color": ["red", "blue"]})
    model = knn.KNeighborsClassifier(1, metric=lambda a, b: knn.mixed_distance(a, b))
    assert model.fit(frame, [0, 1]).kneighbors()[0] == [[39.5], [39.5]]


def test_pandas_missing_values_are_imputed():
    frame = pd.DataFrame({"n": pd.array([1, None, 3], "Int64"), "t": ["a", pd.NA, "a"]})
    assert knn.SimpleImputer().fit_transform(frame[["n"]]) == [[1], [2], [3]]
    assert knn.TableEncoder().fit_transform(frame) == [[-1, 1], [0, 1], [1, 1]]
