"""Exercise 12: test on every row, once.

Read docs/7-scaling-and-cross-validation.md. Grade with `knn grade 12`.
Do not round, and leave the lists that you are given unchanged.
Do the work yourself: no numpy, and not the library's own version of the task.
"""

import math
from typing import Any


def k_fold(n: int, k: int) -> list[tuple[list[int], list[int]]]:
    """k pairs of (training indices, test indices) for the rows 0 to n - 1.

    Each row is in exactly one test list, and in the training list of every other pair.
    The test sizes are within one of each other. Which rows go together, and the order,
    are up to you. k is from 2 to n, and counts folds, not neighbors.

    >>> k_fold(5, 2)
    [([1, 3], [0, 2, 4]), ([0, 2, 4], [1, 3])]
    """
    folds = []
    for fold_index in range(k):
        # Round-robin assignment needs no special case for the remainder of n / k.
        test = [i for i in range(n) if i % k == fold_index]
        train = [i for i in range(n) if i % k != fold_index]
        folds.append((train, test))
    return folds


def mean_and_std(values: list[float]) -> tuple[float, float]:
    """The mean and the sample standard deviation of two or more numbers.

    The standard deviation is the square root of: the sum of the squared differences from
    the mean, divided by n - 1. That is how slide 11 gets its 13.4.

    >>> mean_and_std([1, 3, 5])
    (3.0, 2.0)
    """
    mean = sum(values) / len(values)
    # Divide by n - 1: values lie closer to the sample mean than to the population mean.
    variance = sum((x - mean) ** 2 for x in values) / (len(values) - 1)
    return mean, math.sqrt(variance)


def cross_validate(
    model: Any,
    X: list[list[float]],
    y: list[Any],
    folds: list[tuple[list[int], list[int]]],
) -> list[float]:
    """The model's test accuracy in each of the given folds, in their order.

    `folds` is a list of (training indices, test indices) pairs. model.fit(rows, labels)
    trains the model afresh, and model.score(rows, labels) then gives its accuracy.

    >>> from knn_from_scratch import KNeighborsClassifier
    >>> X, y = [[0], [1], [7], [9]], ["a", "a", "b", "b"]
    >>> cross_validate(KNeighborsClassifier(1), X, y, [([0, 2], [1, 3]), ([0, 1], [2, 3])])
    [1.0, 0.0]
    """
    scores = []
    for train, test in folds:
        # Fit inside the loop: this fold's test rows were training rows in the others.
        model.fit([X[i] for i in train], [y[i] for i in train])
        scores.append(model.score([X[i] for i in test], [y[i] for i in test]))
    return scores
