"""Splitting: never test a model on the rows that it was trained on.

Goes with slides 3 to 6. A split is two lists of row indices, one to train on and one
to test on. An index selects both a row and its label. `rng` is the random number
generator: the same Random(seed) gives the same split again.
"""

from collections.abc import Iterable
from random import Random
from typing import Any

from .distances import Row
from .neighbors import Label

type Split = tuple[list[int], list[int]]  # training indices, test indices


# Read on after exercise 10.


def pick(items: list[Any], indices: list[int]) -> list[Any]:
    """Return the items (rows or labels) at the given indices, in that order.

    >>> pick(["a", "b", "c"], [2, 0])
    ['c', 'a']
    """
    return [items[i] for i in indices]


def shuffled(indices: Iterable[int], rng: Random) -> list[int]:
    """Return a copy of `indices` in random order. Data files are often sorted by class.

    >>> shuffled([0, 1, 2, 3, 4], Random(1))
    [2, 3, 4, 0, 1]
    """
    order = list(indices)
    rng.shuffle(order)
    return order


def holdout(indices: Iterable[int], n_test: int, rng: Random) -> Split:
    """Shuffle `indices`, and return (train, test) with n_test of them in test.

    >>> holdout([0, 1, 2, 3, 4], 2, Random(1))
    ([4, 0, 1], [2, 3])
    """
    order = shuffled(indices, rng)
    return order[n_test:], order[:n_test]


def holdout_split(
    X: list[Row], y: list[Label], n_test: int, rng: Random
) -> tuple[list[Row], list[Row], list[Label], list[Label]]:
    """Return X_train, X_test, y_train and y_test, with n_test random rows held out.

    >>> holdout_split([[1], [2], [3]], ["a", "b", "c"], 1, Random(1))
    ([[3], [1]], [[2]], ['c', 'a'], ['b'])
    """
    train, test = holdout(range(len(X)), n_test, rng)
    return pick(X, train), pick(X, test), pick(y, train), pick(y, test)


def group_by_class(y: list[Label]) -> dict[Label, list[int]]:
    """Return a dict from each label in y to the indices at which it occurs.

    >>> group_by_class(["b", "a", "b"])
    {'b': [0, 2], 'a': [1]}
    """
    indices_by_class: dict[Label, list[int]] = {}
    for i, label in enumerate(y):
        indices_by_class.setdefault(label, []).append(i)
    return indices_by_class


def stratified_split(y: list[Label], test_fraction: float, rng: Random) -> Split:
    """Hold out test_fraction of each class, so that both parts keep the class ratios.

    >>> stratified_split(["a", "a", "a", "a", "b", "b"], 0.5, Random(1))
    ([2, 1, 5], [3, 0, 4])
    """
    train, test = [], []
    for class_indices in group_by_class(y).values():
        n_test = round(test_fraction * len(class_indices))
        class_train, class_test = holdout(class_indices, n_test, rng)
        train += class_train
        test += class_test
    return train, test


# Read on after exercise 12.


def cut_fold(indices: list[int], k: int, i: int) -> Split:
    """Cut `indices` into k contiguous folds, and test on fold i: slide 6's splitData.

    >>> cut_fold([0, 1, 2, 3, 4], 2, 0), cut_fold([0, 1, 2, 3, 4], 2, 1)
    (([3, 4], [0, 1, 2]), ([0, 1, 2], [3, 4]))
    """
    fold_size, remainder = len(indices) // k, len(indices) % k
    # The first `remainder` folds each have one extra row.
    start = i * fold_size + min(i, remainder)
    stop = start + fold_size + (1 if i < remainder else 0)
    return indices[:start] + indices[stop:], indices[start:stop]


def k_fold(n: int, k: int) -> list[Split]:
    """Return k splits of n rows, with each fold as the test set once.

    The folds are contiguous, as on slide 6, so shuffle sorted data first.
    This k is the number of folds. It is unrelated to the k of k-NN.

    >>> k_fold(3, 3)
    [([1, 2], [0]), ([0, 2], [1]), ([0, 1], [2])]
    """
    return [cut_fold(list(range(n)), k, i) for i in range(k)]


# Read on after exercise 15.


def stratified_k_fold(y: list[Label], k: int) -> list[Split]:
    """Return k splits whose test folds each keep the class ratios of y.

    Order the indices by class, and assign them to the folds round-robin: 0, 1, ...,
    k - 1, 0, 1, and so on. That spreads each class evenly over the folds.

    >>> stratified_k_fold(["a", "b", "a", "b", "a", "a"], 2)
    [([2, 5, 3], [0, 4, 1]), ([0, 4, 1], [2, 5, 3])]
    """
    order, folds = [], []
    for class_indices in group_by_class(y).values():
        order += class_indices
    for fold in range(k):
        train = [i for position, i in enumerate(order) if position % k != fold]
        test = [i for position, i in enumerate(order) if position % k == fold]
        folds.append((train, test))
    return folds
