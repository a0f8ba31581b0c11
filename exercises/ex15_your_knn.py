"""Exercise 15, a project: a k-NN of your own, and the notebook's lab.

Read docs/10-projects.md. Grade with `knn grade 15`, then watch it work: `knn show 15`.
Build it from your own earlier answers, which are imported below. Labels are numbers or
strings, and ties may go either way. Do not round, and leave the arguments unchanged.
Do the work yourself: no numpy, and nothing from the library but its data.
"""

from collections.abc import Callable
from typing import Any, Self

from ex08_knn import knn_predict
from ex09_accuracy import accuracy
from ex12_cross_validation import cross_validate

Rows = list[list[float]]
Distance = Callable[..., float]
Folds = list[tuple[list[int], list[int]]]


class MyKNN:
    """k-NN as a model, with the three methods that scikit-learn's has.

    >>> model = MyKNN(3, lambda a, b: abs(a[0] - b[0]))
    >>> model.fit([[0], [1], [2], [9]], ["a", "a", "b", "b"]).predict([[2], [8]])
    ['a', 'b']
    >>> model.score([[2], [8]], ["b", "b"])
    0.5
    """

    def __init__(self, k: int, distance: Distance) -> None:
        """Store the hyperparameters. Each model has its own."""
        raise NotImplementedError

    def fit(self, X: Rows, y: list[Any]) -> Self:
        """Store the training rows, in place of any earlier ones. Return the model."""
        raise NotImplementedError

    def predict(self, queries: Rows) -> list[Any]:
        """For each query, the most frequent label among its k nearest training rows."""
        raise NotImplementedError

    def score(self, X: Rows, y: list[Any]) -> float:
        """The fraction of these rows for which it predicts the label in y."""
        raise NotImplementedError


def train_and_test_accuracy(
    X_train: Rows,
    X_test: Rows,
    y_train: list[Any],
    y_test: list[Any],
    ks: list[int],
    distance: Distance,
) -> tuple[list[float], list[float]]:
    """Two lists, each with an entry for each k in the order of `ks`.

    Fit k-NN to the training rows. The first list holds its accuracy on those same rows,
    and the second its accuracy on the test rows. The difference shows overfitting.

    >>> from ex02_distances import euclidean
    >>> X_train, y_train = [[0], [1], [3], [7]], ["a", "b", "a", "a"]
    >>> train_and_test_accuracy(X_train, [[1.5]], y_train, ["a"], [1, 3], euclidean)
    ([1.0, 0.75], [0.0, 1.0])
    """
    raise NotImplementedError


def stratified_k_fold(y: list[Any], k: int) -> Folds:
    """k pairs of (training indices, test indices) that keep the classes in proportion.

    Each index of y is in exactly one test list, and in the training list of every other
    pair. The test lists' sizes are within one of each other. So are the numbers of rows
    that they have of any one class. The rest is up to you. k is from 2 to len(y).

    >>> stratified_k_fold(["a", "b", "a", "b", "a", "a"], 2)
    [([2, 5, 3], [0, 4, 1]), ([0, 4, 1], [2, 5, 3])]
    """
    raise NotImplementedError


def choose_settings(
    X: Rows, y: list[Any], ks: list[int], distances: list[Distance], folds: Folds
) -> tuple[int, Distance]:
    """The k and the distance that together have the best mean accuracy over the folds.

    This is a grid search: try every k with every distance. `folds` is a list of (training
    indices, test indices) pairs. Each fold counts the same, whatever its size. In a
    tie, any of the best pairs will do. Return the distance function itself.

    >>> from ex02_distances import euclidean
    >>> X, y = [[0], [2], [3], [9], [5]], ["a", "a", "b", "a", "a"]
    >>> choose_settings(X, y, [1, 3], [euclidean], [([0, 1, 2, 3], [4])]) == (3, euclidean)
    True
    """
    raise NotImplementedError
