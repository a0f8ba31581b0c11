"""Exercise 13: is it really learning? Learning curves, as on slide 12.

Read docs/8-learning-curves.md. Grade with `knn grade 13`.
model.fit(rows, labels) trains the model afresh, and model.score(rows, labels) then
gives its accuracy. Take all your randomness from `rng`, a random.Random, so that the
same seed gives the same result. Leave the lists that you are given unchanged.
Do the work yourself: no numpy, and not the library's own version of the task.
"""

from random import Random
from statistics import mean, stdev
from typing import Any

from knn_from_scratch import KFold


def learning_curve(
    model: Any,
    X: list[list[float]],
    y: list[Any],
    train: list[int],
    test: list[int],
    fractions: list[float],
    rng: Random,
) -> list[float]:
    """One accuracy for each fraction, in order. `train` and `test` are row indices.

    For each fraction, fit once, on that fraction of the `train` rows: rounded up or
    down, picked at random, and no row twice. Then score on all the `test` rows.

    >>> from knn_from_scratch import KNeighborsClassifier
    >>> X, y = [[0], [9], [1], [8]], ["a", "b", "a", "b"]
    >>> learning_curve(KNeighborsClassifier(1), X, y, [0, 1], [2, 3], [0.5, 1], Random(0))
    [0.5, 1.0]
    """
    raise NotImplementedError


def repeated_curves(
    model: Any,
    X: list[list[float]],
    y: list[Any],
    fractions: list[float],
    folds: int,
    repeats: int,
    rng: Random,
) -> tuple[list[float], list[float]]:
    """A list of means and a list of standard deviations, with an entry for each fraction.

    `folds` is the number of folds: an integer, not a list as in exercise 12. Each repeat
    splits the rows into new random folds, makes a `learning_curve` for each fold, and
    averages them into one curve. Return the mean and the sample standard deviation
    (n - 1) of those `repeats` curves. KFold(folds, shuffle=True, random_state=rng).split(X)
    gives the (train, test) pairs of one repeat. repeats is 2 or more.

    >>> from knn_from_scratch import KNeighborsClassifier
    >>> X, y = [[0], [1], [8], [9]], ["a", "a", "b", "b"]
    >>> repeated_curves(KNeighborsClassifier(1), X, y, [1], 4, 2, Random(0))
    ([1.0], [0.0])
    """
    raise NotImplementedError
