"""With each argument invalid in turn, a public function returns or raises InputError."""

from math import inf, nan

import pytest

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier as KNN
from knn_from_scratch.library.errors import InputError

X, Y, V = [[i, i % 3 + 1] for i in range(12)], ["a", "b"] * 6, [1, 2]
INVALID_VALUES = [
    [],
    [[]],
    [[1], [1, 2]],
    [nan, 1],
    [[nan, 1]],
    [inf, 1],
    [None, 1],
    [{}, {}],
]
INVALID_VALUES += [
    None,
    nan,
    -1,
    2.5,
    True,
    "text",
    {"a": 1},
    object(),
    lambda *_: None,
]
TWO_VECTORS = """euclidean squared_euclidean manhattan chebyshev cosine_similarity
cosine_distance angular_distance mixed_distance hamming edit_distance edit_table edit_path
edit_script accuracy_score error_rate confusion_matrix"""
MODELS = [KNN, knn.LookupTable, knn.MajorityClassifier, knn.RandomClassifier]
STEPS = [knn.MinMaxScaler, knn.StandardScaler, knn.SimpleImputer, knn.TableEncoder]


def make_classifier_call(make):
    return lambda X, y, queries, y_true: make().fit(X, y).score(queries, y_true)


def make_transformer_call(make):
    return lambda X, new_rows: make().fit(X).transform(new_rows)


def call_with_parameters(k, weights, metric, p, algorithm, mode):
    model = KNN(k, weights=weights, metric=metric, p=p, algorithm=algorithm).fit(X, Y)
    return model.predict_proba(X), model.kneighbors_graph(mode=mode)


def call_train_test_split(X, size, seed, y):
    return knn.train_test_split(X, test_size=size, random_state=seed, stratify=y)


def make_splitter_call(make):
    return lambda k, seed, X, y: list(
        make(k, shuffle=True, random_state=seed).split(X, y)
    )


# Each function, followed by valid arguments for it.
CALLS = {
    **{name: (getattr(knn, name), V, V) for name in TWO_VECTORS.split()},
    **{name: (getattr(knn, name), V) for name in ["l1_norm", "l2_norm", "max_norm"]},
    **{make.__name__: (make_classifier_call(make), X, Y, X, Y) for make in MODELS},
    **{make.__name__: (make_transformer_call(make), X, X) for make in STEPS},
    **{
        make.__name__: (make_splitter_call(make), 2, 0, X, Y)
        for make in [knn.KFold, knn.StratifiedKFold]
    },
    "LeaveOneOut": (lambda X: list(knn.LeaveOneOut().split(X)), X),
    "settings": (
        call_with_parameters,
        3,
        "distance",
        "minkowski",
        3,
        "tree",
        "distance",
    ),
    "minkowski": (knn.minkowski, V, V, 3),
    "recall": (knn.recall, Y, Y, "a"),
    "p_norm": (knn.p_norm, V, 3),
    "apply_edits": (knn.apply_edits, "at", knn.edit_script("at", "cat")),
    "make_pipeline": (knn.make_pipeline, knn.MinMaxScaler(), KNN()),
    "train_test_split": (call_train_test_split, X, 0.5, 0, Y),
    "cross_val_score": (knn.cross_val_score, KNN(1), X, Y, 2),
    "accuracy_by_k": (knn.accuracy_by_k, KNN(1), X, Y, [1], 2),
    "choose_k": (knn.choose_k, KNN(1), X, Y, None, 2),
    "learning_curves": (knn.learning_curves, KNN(1), X, Y, [0.5], 2, 2, 0, "a"),
    "evaluate": (knn.evaluate, KNN(1), X, Y, [1]),
}


@pytest.mark.parametrize("name", CALLS)
def test_invalid_argument_raises_input_error(name):
    function, *valid_arguments = CALLS[name]
    function(*valid_arguments)
    for position in range(len(valid_arguments)):
        for invalid_value in INVALID_VALUES:
            try:
                result = function(
                    *valid_arguments[:position],
                    invalid_value,
                    *valid_arguments[position + 1 :],
                )
            except (ValueError, TypeError) as error:
                assert isinstance(error, InputError), (position, invalid_value, error)
            else:
                echoes_items = name in ("edit_script", "apply_edits")
                assert echoes_items or "nan" not in repr(result), (
                    position,
                    invalid_value,
                )
