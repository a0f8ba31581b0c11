"""Exercise 8: k nearest neighbors, in three steps.

Read docs/5-boundaries-and-k.md. Grade with `knn grade 8`.
k is from 1 to len(X). Labels are numbers or strings. distance(row, query) says how far
apart two rows are. Leave the arguments unchanged.
Do the work yourself: no numpy, and not the library's own version of the task.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any


def k_nearest(
    X: list[list[float]], query: list[float], k: int, distance: Callable[..., float]
) -> list[int]:
    """The indices of the k rows nearest to the query, nearest first.

    Equally distant rows may come in any order. If you follow the lectures: their
    pseudocode says x where it means the query. See docs/errata.md.

    >>> from knn_from_scratch import euclidean
    >>> k_nearest([[0], [5], [9]], [8], 2, euclidean)
    [2, 1]
    """
    raise NotImplementedError


def majority_vote(labels: list[Any]) -> Any:
    """The label that occurs most often. In a tie, any of the tied labels.

    >>> majority_vote(["cat", "dog", "cat"])
    'cat'
    """
    raise NotImplementedError


def knn_predict(
    X: list[list[float]],
    y: list[Any],
    queries: list[list[float]],
    k: int,
    distance: Callable[..., float],
) -> list[Any]:
    """For each query, the most frequent label among its k nearest rows.

    Ties may go either way. You may call your own two functions above.

    >>> from knn_from_scratch import euclidean
    >>> knn_predict([[0], [1], [2], [9]], ["a", "a", "b", "b"], [[2], [8]], 3, euclidean)
    ['a', 'b']
    """
    raise NotImplementedError
