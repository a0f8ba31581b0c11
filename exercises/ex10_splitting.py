"""Exercise 10: hold some rows out.

Read docs/6-holdout.md. Grade with `knn grade 10`.
`rng` is a random.Random. Take all your randomness from it, as in rng.shuffle(a_list),
so that the same seed gives the same split. Leave the arguments unchanged. Your splits
need not match the examples row for row.
Do the work yourself: no numpy, and not the library's own version of the task.
"""

from random import Random
from typing import Any


def holdout_split(
    X: list[list[float]], y: list[Any], n_test: int, rng: Random
) -> tuple[list[list[float]], list[list[float]], list[Any], list[Any]]:
    """X_train, X_test, y_train, y_test, with n_test rows picked at random for testing.

    All the other rows are for training, and each row keeps its label. n_test is from 1
    to len(X) - 1.

    >>> holdout_split([[1], [2], [3]], ["a", "b", "c"], 1, Random(1))
    ([[3], [1]], [[2]], ['c', 'a'], ['b'])
    """
    raise NotImplementedError


def stratified_split(
    y: list[Any], test_fraction: float, rng: Random
) -> tuple[list[int], list[int]]:
    """Training indices and test indices, with each class split in the same proportion.

    Every index of y is in exactly one of the two lists, in any order. A class of m rows
    sends test_fraction * m of them to the test list, to within one row. Which of its
    rows go is random. Labels are numbers or strings, in any order.

    >>> stratified_split(["a", "b", "a", "a", "b", "a"], 0.5, Random(1))
    ([3, 2, 4], [5, 0, 1])
    """
    raise NotImplementedError
