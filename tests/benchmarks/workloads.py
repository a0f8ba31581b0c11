"""The benchmark's workloads. Each builds two functions that compute the same result."""

import math
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np
import pylev
import tables
from sklearn import datasets, model_selection, neighbors, pipeline, preprocessing
from sklearn.impute import SimpleImputer

import knn_from_scratch as knn
from knn_from_scratch.library.model_selection.evaluation import split_holdout
from knn_from_scratch.library.model_selection.fold_plan import plan_folds
from knn_from_scratch.library.model_selection.groups import find_groups
from knn_from_scratch.splitting import pick

K = 5


@dataclass
class Comparison:
    run_library: Callable
    run_peer: Callable
    # Whether the result at this index depends on a tie, so that the two may differ.
    is_tied_at: Callable = lambda index: False


def predict_by_full_sort(X, y, queries, distance):
    """Return predictions by the notebook's pseudocode, with a full sort for each query."""
    predictions = []
    for query in queries:
        ranked = sorted((distance(row, query), i) for i, row in enumerate(X))
        votes = Counter(y[i] for _, i in ranked[:K])
        predictions.append(min(votes, key=lambda label: (-votes[label], label)))
    return predictions


def compute_textbook_cosine(a, b):
    lengths = math.sqrt(sum(x * x for x in a) * sum(y * y for y in b))
    return 1 - sum(x * y for x, y in zip(a, b)) / lengths


TEXTBOOK_DISTANCES = {
    "euclidean": lambda a, b: math.sqrt(sum((x - y) ** 2 for x, y in zip(a, b))),
    "manhattan": lambda a, b: sum(abs(x - y) for x, y in zip(a, b)),
    "chebyshev": lambda a, b: max(abs(x - y) for x, y in zip(a, b)),
    "minkowski": lambda a, b: sum(abs(x - y) ** 3 for x, y in zip(a, b)) ** (1 / 3),
    "mixed": lambda a, b: sum(
        x != y if isinstance(x, str) else abs(x - y) for x, y in zip(a, b)
    ),
    "a function": lambda a, b: sum(abs(x - y) for x, y in zip(a, b)),
    "cosine": compute_textbook_cosine,
    "edit": pylev.levenshtein,
}


def load_iris_grid():
    X, y = knn.load_iris(return_X_y=True)
    grid = [[4 + i * 0.04, 1 + j * 0.06] for i in range(100) for j in range(100)]
    return [[row[0], row[2]] for row in X], y, grid


def load_cancer_split(scaled=False):
    X, y = knn.load_breast_cancer(return_X_y=True)
    X, queries, y, _ = knn.train_test_split(X, y, test_size=0.33, random_state=42)
    if scaled:
        scaler = knn.MinMaxScaler((-1, 1)).fit(X)
        X, queries = scaler.transform(X), scaler.transform(queries)
    return X, y, queries


def load_digits_split():
    X, y = (part.tolist() for part in datasets.load_digits(return_X_y=True))
    return X[:1500], y[:1500], X[1500:]


def generate_gaussian(rows=10_000, features=4, queries=500):
    rng = Random(0)
    X = [[rng.gauss() for _ in range(features)] for _ in range(rows + queries)]
    return X[:rows], [int(row[0] + rng.gauss() > 0) for row in X[:rows]], X[rows:]


def generate_words(count, min_length, max_length):
    rng = Random(0)
    lengths = [rng.randint(min_length, max_length) for _ in range(count)]
    return ["".join(rng.choices("etaoinshrdlucmfwypvbgk", k=n)) for n in lengths]


def generate_vocabulary():
    result = generate_words(2120, 3, 10)
    return result[:2000], [len(word) % 3 for word in result[:2000]], result[2000:]


def is_tied(X, query, k=K, metric="euclidean"):
    """Return whether the k-th and the next distance agree to within rounding."""
    distances = sorted(TEXTBOOK_DISTANCES[metric](row, query) for row in X)
    return math.isclose(distances[k - 1], distances[k], rel_tol=1e-9, abs_tol=1e-12)


def compare_prediction(
    load_data, peer_name="textbook", metric="euclidean", one_at_a_time=False
):
    X, y, queries = load_data()

    def run_model(make, X=X, queries=queries, **options):
        p = {"p": 3} if metric == "minkowski" else {}
        distance = TEXTBOOK_DISTANCES[metric] if metric == "a function" else metric
        model = make(K, metric=distance, **p, **options).fit(X, y)
        if one_at_a_time:
            return [model.predict([query])[0] for query in queries]
        return list(model.predict(queries))

    if peer_name == "scikit-learn":
        peer = partial(
            run_model, neighbors.KNeighborsClassifier, *map(np.array, (X, queries))
        )
    elif peer_name == "brute":
        peer = partial(run_model, knn.KNeighborsClassifier, algorithm="brute")
    else:
        peer = partial(predict_by_full_sort, X, y, queries, TEXTBOOK_DISTANCES[metric])
    return Comparison(
        partial(run_model, knn.KNeighborsClassifier),
        peer,
        lambda index: is_tied(X, queries[index], K, metric),
    )


def has_tied_query(X, train, test, k):
    return any(is_tied([X[i] for i in train], X[query], k) for query in test)


def compare_k_sweep(load_data):
    X, y = load_data()
    arrays, ks = (np.array(X), np.array(y)), range(1, 26)
    folds = list(knn.StratifiedKFold(10).split(X, y))

    def run_library():
        result = knn.accuracy_by_k(knn.KNeighborsClassifier(), X, y, ks, cv=10)
        return [score for k in ks for score in result[k]]

    def run_peer():
        models = map(neighbors.KNeighborsClassifier, ks)
        cross_validate = partial(model_selection.cross_val_score, cv=10)
        return [score for model in models for score in cross_validate(model, *arrays)]

    return Comparison(
        run_library,
        run_peer,
        lambda index: has_tied_query(X, *folds[index % 10], ks[index // 10]),
    )


def compare_leave_one_out(load_data, *steps):
    X, y = load_data()
    arrays = np.array(X, dtype=float), np.array(y)
    library_model, peer_model = make_models(*steps)
    peer_cv = model_selection.LeaveOneOut()
    return Comparison(
        lambda: knn.cross_val_score(library_model, X, y, cv=knn.LeaveOneOut()),
        lambda: model_selection.cross_val_score(peer_model, *arrays, cv=peer_cv),
        lambda index: not steps and is_tied(X[:index] + X[index + 1 :], X[index]),
    )


def make_models(*steps):
    """Return the library's k-NN and scikit-learn's, each after the named steps."""
    library_steps = {
        "impute": knn.SimpleImputer(),
        "min-max": knn.MinMaxScaler((-1, 1)),
        "standard": knn.StandardScaler(),
    }
    peer_steps = {
        "impute": SimpleImputer(),
        "min-max": preprocessing.MinMaxScaler((-1, 1)),
        "standard": preprocessing.StandardScaler(),
    }
    library_knn, peer_knn = (
        knn.KNeighborsClassifier(K),
        neighbors.KNeighborsClassifier(K),
    )
    if not steps:
        return library_knn, peer_knn
    return (
        knn.make_pipeline(*[library_steps[step] for step in steps], library_knn),
        pipeline.make_pipeline(*[peer_steps[step] for step in steps], peer_knn),
    )


def compare_learning_curves(load_data, *steps):
    """Compare slide 12's curves. Both sides draw the same subsamples from seed 0."""
    X, y = load_data()
    rows, labels = np.array(X, dtype=float), np.array(y)
    library_model, peer_model = make_models(*steps)

    def generate_splits():
        """Yield ten (train, test) splits for each repeat and fraction."""
        rng = np.random.RandomState(0)
        splitter = model_selection.StratifiedKFold(10, shuffle=True, random_state=rng)
        for _ in range(10):
            folds = [(rng.permutation(a), b) for a, b in splitter.split(rows, labels)]
            for tenth in range(1, 10):
                yield [(a[: round(tenth / 10 * len(a))], b) for a, b in folds]

    def run_library():
        result = knn.learning_curves(library_model, X, y, random_state=0)
        return [score for curve in result.curves for score in curve]

    def score_split(a, b):
        return peer_model.fit(rows[a], labels[a]).score(rows[b], labels[b])

    def is_tied_at(index):
        folds = list(generate_splits())[index]
        return not steps and any(has_tied_query(X, *fold, K) for fold in folds)

    return Comparison(
        run_library,
        lambda: [
            np.mean([score_split(*fold) for fold in folds])
            for folds in generate_splits()
        ],
        is_tied_at,
    )


def compare_ten_folds(load_data, *steps):
    X, y = load_data()[:2]
    arrays = np.array(X), np.array(y)
    library_model, peer_model = make_models(*steps)
    return Comparison(
        lambda: knn.cross_val_score(library_model, X, y, cv=10),
        lambda: model_selection.cross_val_score(peer_model, *arrays, cv=10),
    )


def load_incomplete_gaussian():
    X, y, _ = generate_gaussian(1000, 8, 0)
    X[0][0] = None
    return X, y


def generate_mixed_split():
    rows, incomes = tables.generate_census(2200)
    y = [int(income == "high") for income in incomes]
    scale = [70, 1e6, 16, 20_000, 4000, 99]
    X = [[x / span for x, span in zip(row, scale)] + row[6:] for row in rows]
    return X[:2000], y[:2000], X[2000:]


def compare_grid_search(generate_table):
    """Compare `evaluate` with GridSearchCV, on the same holdout, folds and values of k."""
    X, y = generate_table()
    is_categorical = isinstance(X[0][0], str)
    rows, labels = np.array(X), np.array(y)
    row_groups = find_groups(X)
    train, test = split_holdout(y, row_groups, 0.25, seed=0)
    plan = plan_folds(pick(y, train), row_groups and pick(row_groups, train), None)

    def run_library():
        model = knn.make_pipeline(knn.TableEncoder(), knn.KNeighborsClassifier())
        return [knn.evaluate(model, X, y).test_accuracy]

    def run_peer():
        encoder = preprocessing.MinMaxScaler((-1, 1))
        if is_categorical:
            encoder = preprocessing.OneHotEncoder(
                handle_unknown="ignore", sparse_output=False
            )
        model = pipeline.make_pipeline(encoder, neighbors.KNeighborsClassifier())
        grid = {"kneighborsclassifier__n_neighbors": range(1, 26, 2)}
        search = model_selection.GridSearchCV(model, grid, cv=list(plan))
        return [search.fit(rows[train], labels[train]).score(rows[test], labels[test])]

    # Nearly every categorical query has ties at the k-th distance.
    return Comparison(run_library, run_peer, lambda index: is_categorical)


def compare_edit_distance(word_length, pairs):
    result = generate_words(2 * pairs, word_length, word_length)
    a, b = result[:pairs], result[pairs:]
    return Comparison(
        lambda: list(map(knn.edit_distance, a, b)),
        lambda: list(map(pylev.levenshtein, a, b)),
    )


def compare_euclidean(features):
    a, _, b = generate_gaussian(20_000, features, 20_000)
    return Comparison(
        lambda: list(map(knn.euclidean, a, b)),
        lambda: list(map(TEXTBOOK_DISTANCES["euclidean"], a, b)),
    )


NOTEBOOK_CELLS = """
X, y = load_breast_cancer(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(
    X, y, test_size=0.33, random_state=42
)
model = KNeighborsClassifier(n_neighbors=1)
print(model.fit(X, y).score(X, y), model.fit(X_train, y_train).score(X_train, y_train))
print(model.score(X_test, y_test), model.score([X_test[0]], [y_test[0]]))
"""
PEER_IMPORTS = """
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
"""


def compare_notebook_cells():
    def run_cells(imports):
        output = subprocess.check_output(
            [sys.executable, "-c", imports + NOTEBOOK_CELLS]
        )
        return list(map(float, output.split()))

    return Comparison(
        partial(run_cells, "from knn_from_scratch import *"),
        partial(run_cells, PEER_IMPORTS),
    )


IRIS = partial(knn.load_iris, return_X_y=True)
CANCER = partial(knn.load_breast_cancer, return_X_y=True)
HEPATITIS = partial(knn.load_hepatitis, return_X_y=True)
SCALED = partial(load_cancer_split, scaled=True)


def defer_metric_comparison(metric, load_data=SCALED):
    return lambda: compare_prediction(load_data, metric=metric)


def defer_brute_comparison(rows, features, queries):
    return lambda: compare_prediction(
        lambda: generate_gaussian(rows, features, queries), "brute"
    )


# For each peer, the name of each workload and a function that builds its comparison.
WORKLOADS = {
    "textbook": {
        "iris, two features, 100 x 100 grid": lambda: compare_prediction(
            load_iris_grid
        ),
        "breast cancer, raw": lambda: compare_prediction(load_cancer_split),
        "breast cancer, scaled": lambda: compare_prediction(SCALED),
        "digits": lambda: compare_prediction(load_digits_split),
        "10,000 x 4 Gaussian": lambda: compare_prediction(generate_gaussian),
        "10,000 x 11 Gaussian": lambda: compare_prediction(
            partial(generate_gaussian, features=11)
        ),
        "breast cancer, raw: cosine": defer_metric_comparison(
            "cosine", load_cancer_split
        ),
        "breast cancer, scaled: cosine": defer_metric_comparison("cosine"),
        "breast cancer, scaled: manhattan": defer_metric_comparison("manhattan"),
        "breast cancer, scaled: chebyshev": defer_metric_comparison("chebyshev"),
        "breast cancer, scaled: minkowski": defer_metric_comparison("minkowski"),
        "breast cancer, scaled: mixed": defer_metric_comparison("mixed"),
        "breast cancer, scaled: a function": defer_metric_comparison("a function"),
        "2,000 rows, 6 numeric and 8 categorical: mixed": defer_metric_comparison(
            "mixed", generate_mixed_split
        ),
        "nearest of 2,000 words": defer_metric_comparison("edit", generate_vocabulary),
        "euclidean(a, b) alone, 4 features": lambda: compare_euclidean(4),
        "euclidean(a, b) alone, 30 features": lambda: compare_euclidean(30),
    },
    "scikit-learn": {
        "iris: k from 1 to 25": lambda: compare_k_sweep(IRIS),
        "iris: leave-one-out": lambda: compare_leave_one_out(IRIS),
        "iris: slide 12": lambda: compare_learning_curves(IRIS),
        "breast cancer: k from 1 to 25": lambda: compare_k_sweep(CANCER),
        "breast cancer: leave-one-out": lambda: compare_leave_one_out(CANCER),
        "breast cancer: slide 12": lambda: compare_learning_curves(CANCER),
        "breast cancer: 10 folds": lambda: compare_ten_folds(CANCER),
        "breast cancer, min-max: 10 folds": lambda: compare_ten_folds(
            CANCER, "min-max"
        ),
        "breast cancer, min-max: leave-one-out": lambda: compare_leave_one_out(
            CANCER, "min-max"
        ),
        "breast cancer, standard: 10 folds": lambda: compare_ten_folds(
            CANCER, "standard"
        ),
        "breast cancer, standard: leave-one-out": lambda: compare_leave_one_out(
            CANCER, "standard"
        ),
        "381 of its rows, imputer and min-max: 10 folds": lambda: compare_ten_folds(
            load_cancer_split, "impute", "min-max"
        ),
        "hepatitis, imputer and min-max: slide 12": lambda: compare_learning_curves(
            HEPATITIS, "impute", "min-max"
        ),
        "1,000 rows, one missing value: leave-one-out": lambda: compare_leave_one_out(
            load_incomplete_gaussian, "impute", "min-max"
        ),
        "GridSearchCV: 8,124 categorical rows": lambda: compare_grid_search(
            tables.generate_mushrooms
        ),
        "GridSearchCV: 16,000 numeric rows": lambda: compare_grid_search(
            partial(tables.generate_wines, 16_000)
        ),
        "the notebook's cells, whole process": compare_notebook_cells,
        "one query at a time": lambda: compare_prediction(
            load_cancer_split, "scikit-learn", one_at_a_time=True
        ),
        "bulk predict: breast cancer, scaled": lambda: compare_prediction(
            SCALED, "scikit-learn"
        ),
        "bulk predict: 10,000 Gaussian rows": lambda: compare_prediction(
            generate_gaussian, "scikit-learn"
        ),
        "10 folds of 10,000 Gaussian rows": lambda: compare_ten_folds(
            generate_gaussian
        ),
    },
    "pylev": {
        "edit distance, 8 letters": lambda: compare_edit_distance(8, 20_000),
        "edit distance, 300 letters": lambda: compare_edit_distance(300, 30),
    },
    "brute": {
        "2,000 rows, 4 features, 5 queries": defer_brute_comparison(2000, 4, 5),
        "1,000 rows, 9 features, 300 queries": defer_brute_comparison(1000, 9, 300),
        "300 rows, 12 features, 100 queries": defer_brute_comparison(300, 12, 100),
        "2,000 rows, 40 features, 100 queries": defer_brute_comparison(2000, 40, 100),
    },
}
