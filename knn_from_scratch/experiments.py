"""Experiments: cross-validation, choosing k, and learning curves.

Goes with slides 6 and 9 to 12, and the notebook's question of how to choose k. A model
is any object that is trained by fit(rows, labels), and classifies with predict(rows).
"""

import math
from random import Random
from statistics import fmean as mean
from typing import Any

from .distances import Distance, Row
from .neighbors import KNN, Label
from .scores import accuracy
from .splitting import Split, cut_fold, pick, shuffled

# Read on after exercise 12.


def cross_validate(
    model: Any, X: list[Row], y: list[Label], folds: list[Split]
) -> list[float]:
    """Return the model's test accuracy on each (train, test) pair in `folds`: slide 6.

    >>> model = KNN(1, lambda a, b: abs(a - b))
    >>> folds = [([0, 2], [1, 3]), ([0, 1], [2, 3])]  # the second never trains on a "b"
    >>> cross_validate(model, [0, 1, 8, 9], ["a", "a", "b", "b"], folds)
    [1.0, 0.0]
    """
    accuracies = []
    for train, test in folds:  # split the data
        model.fit(pick(X, train), pick(y, train))  # train
        y_pred = model.predict(pick(X, test))
        accuracies.append(accuracy(pick(y, test), y_pred))  # measure
    return accuracies


def mean_and_std(values: list[float]) -> tuple[float, float]:
    """Return the mean and the sample standard deviation of `values`: slides 6 and 11.

    >>> [round(x, 1) for x in mean_and_std([74.2, 90.3, 58.1, 80.6, 90.3])]
    [78.7, 13.4]
    """
    sample_mean = mean(values)
    squares = [(value - sample_mean) ** 2 for value in values]
    # n - 1, not n: values lie closer to the sample mean than to the population mean.
    return sample_mean, math.sqrt(sum(squares) / (len(values) - 1))


# Read on after exercise 13.


def learning_curve(
    model: Any,
    X: list[Row],
    y: list[Label],
    train: list[int],
    test: list[int],
    fractions: list[float],
    rng: Random,
) -> list[float]:
    """Return the accuracy on `test` after training on each fraction of `train`.

    This is slide 9, and slide 12's inner loop.

    >>> model = KNN(1, lambda a, b: abs(a - b))
    >>> X, y = [0, 9, 1, 8], ["a", "b", "a", "b"]
    >>> learning_curve(model, X, y, [0, 1], [2, 3], [0.5, 1], Random(0))
    [0.5, 1.0]
    """
    order = shuffled(train, rng)  # so that each prefix is a random subsample
    curve = []
    for fraction in fractions:
        subsample = order[: round(fraction * len(order))]
        model.fit(pick(X, subsample), pick(y, subsample))
        y_pred = model.predict(pick(X, test))
        curve.append(accuracy(pick(y, test), y_pred))
    return curve


def repeated_curves(
    model: Any,
    X: list[Row],
    y: list[Label],
    fractions: list[float],
    folds: int,
    repeats: int,
    rng: Random,
) -> tuple[list[float], list[float]]:
    """Return the mean and standard deviation of `repeats` learning curves: slide 12.

    `folds` is the number of folds here, not a list of splits as in `cross_validate`.

    >>> model = KNN(1, lambda a, b: abs(a - b))
    >>> repeated_curves(model, [0, 1, 8, 9], ["a", "a", "b", "b"], [1], 4, 2, Random(0))
    ([1.0], [0.0])
    """
    curves = []
    for _ in range(repeats):  # for the variance
        order = shuffled(range(len(X)), rng)  # shuffle the data
        fold_curves = []
        for i in range(folds):  # cross-validate
            train, test = cut_fold(order, folds, i)
            fold_curves.append(learning_curve(model, X, y, train, test, fractions, rng))
        curves.append(mean_curve(fold_curves))  # average over the folds
    return mean_curve(curves), deviation_curve(curves)


def mean_curve(curves: list[list[float]]) -> list[float]:
    """Return the mean of `curves` at each fraction. zip(*curves) gives the columns.

    >>> mean_curve([[0.5, 1.0], [1.0, 1.0]])
    [0.75, 1.0]
    """
    return [mean(accuracies) for accuracies in zip(*curves)]


def deviation_curve(curves: list[list[float]]) -> list[float]:
    """Return the sample standard deviation of `curves` at each fraction.

    >>> deviation_curve([[0.5, 1.0], [0.75, 1.0], [1.0, 1.0]])
    [0.25, 0.0]
    """
    return [mean_and_std(list(accuracies))[1] for accuracies in zip(*curves)]


# Read on after exercise 14.


def cross_validate_each_k(
    X: list[Row], y: list[Label], ks: list[int], distance: Distance, folds: list[Split]
) -> dict[int, list[float]]:
    """Return k-NN's accuracies on the same `folds` for each k in ks: a grid search.

    Choosing k on test rows is data leakage. So hold the test rows out first, and pass
    only the training rows as X and y.

    >>> X, y = [0, 1, 2, 3, 4], ["a", "a", "b", "a", "a"]
    >>> folds = [([0, 1, 2], [3, 4]), ([2, 3, 4], [0, 1])]
    >>> cross_validate_each_k(X, y, [1, 3], lambda a, b: abs(a - b), folds)
    {1: [0.0, 0.0], 3: [1.0, 1.0]}
    """
    return {k: cross_validate(KNN(k, distance), X, y, folds) for k in ks}


def best_k(accuracies: dict[int, list[float]]) -> int:
    """Return the k with the highest mean accuracy. A tie goes to the larger k.

    A larger k has a smoother decision boundary, so it overfits less.

    >>> best_k({1: [0.5, 0.5], 3: [0.5, 1.0], 5: [1.0, 0.5]})
    5
    """
    means = {k: mean(accuracies[k]) for k in accuracies}
    return max(k for k in means if means[k] == max(means.values()))
