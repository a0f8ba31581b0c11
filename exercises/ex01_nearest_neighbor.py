"""Exercise 1: a lookup table, and the nearest neighbor.

Read docs/1-nearest-neighbor.md. Grade with `knn grade 1`.
X is a list of rows, and y[i] is the label of the row X[i]. A label is a number or a
string. Leave the arguments unchanged, here and in every exercise.
Do the work yourself: no numpy, and not the library's own version of the task.
"""

from collections.abc import Callable
from typing import Any


def lookup(X: list[list[float]], y: list[Any], query: list[float]) -> list[Any]:
    """The labels of all the rows that equal the query, in the order of the rows.

    >>> lookup([[1, 2], [3, 4], [1, 2]], ["flu", "cold", "well"], [1, 2])
    ['flu', 'well']
    >>> lookup([[1, 2], [3, 4]], ["flu", "cold"], [1, 2.1])
    []
    """
    raise NotImplementedError


def nearest_neighbor(
    X: list[list[float]],
    y: list[Any],
    query: list[float],
    distance: Callable[..., float],
) -> Any:
    """The label of the row that is nearest to the query.

    `distance` is a function: distance(row, query) says how far apart the two are.
    If several rows are equally near, the label of any of them will do.

    >>> from knn_from_scratch import euclidean
    >>> nearest_neighbor([[0], [10]], ["cat", "dog"], [7], euclidean)
    'dog'
    """
    raise NotImplementedError
