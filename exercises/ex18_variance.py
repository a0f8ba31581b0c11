"""Exercise 18, a project: the bias and the variance of your k-NN.

Read docs/10-projects.md. Grade with `knn grade 18`, then watch it work: `knn show 18`.
Build it from your own earlier answers, which are imported below. Labels are numbers or
strings, and ties may go either way. Do not round, and leave the lists that you are given
unchanged.
Do the work yourself: no numpy, and nothing from the library but its data.
"""

from collections.abc import Callable
from random import Random
from typing import Any

from ex08_knn import majority_vote
from ex15_your_knn import MyKNN

Rows = list[list[float]]
Distance = Callable[..., float]


def sample_predictions(
    model: Any,
    X: Rows,
    y: list[Any],
    queries: Rows,
    size: int,
    samples: int,
    rng: Random,
) -> list[list[Any]]:
    """A list of predictions for each of `samples` random training sets.

    A training set is `size` rows of X with their labels, picked with `rng`, and no row
    twice. Each is picked anew from all of X. Fit the model to it once, and predict all
    the queries. The model has fit and predict. `size` is from 1 to len(X).

    >>> from ex02_distances import euclidean
    >>> X, y = [[0], [1], [8], [9]], ["a", "a", "b", "b"]
    >>> sample_predictions(MyKNN(1, euclidean), X, y, [[2], [7]], 3, 2, Random(0))
    [['a', 'b'], ['a', 'b']]
    """
    raise NotImplementedError


def bias_and_variance(
    y_true: list[Any], predictions: list[list[Any]]
) -> tuple[float, float]:
    """The bias and the variance of a classifier, from its predictions.

    predictions[s][q] is the prediction for query q from training set s, and y_true[q] is
    that query's true label. A query's main prediction is its most frequent one; in a tie,
    take any. The bias is the fraction of queries whose main prediction is wrong. The
    variance is the fraction of all predictions that differ from their main prediction.

    >>> bias_and_variance(["a", "b"], [["a", "a"], ["a", "a"], ["a", "b"], ["b", "a"]])
    (0.5, 0.25)
    """
    raise NotImplementedError


def bias_and_variance_by_k(
    X_train: Rows,
    X_test: Rows,
    y_train: list[Any],
    y_test: list[Any],
    ks: list[int],
    distance: Distance,
    size: int,
    samples: int,
    rng: Random,
) -> tuple[list[float], list[float]]:
    """Two lists, the biases and the variances, with an entry for each k in `ks`, in order.

    For each k, fit k-NN to `samples` random subsets of `size` training rows, picked with
    `rng`, and predict the test rows. The ks may share their subsets, or each have new
    ones. No k is larger than `size`. In the example each subset holds every row, so
    nothing varies.

    >>> from ex02_distances import euclidean
    >>> X, y = [[0], [1], [3], [9]], ["a", "a", "a", "b"]
    >>> bias_and_variance_by_k(X, [[8]], y, ["b"], [1, 3], euclidean, 4, 5, Random(0))
    ([0.0, 1.0], [0.0, 0.0])
    """
    raise NotImplementedError
