"""Neighbors: label a new row, the query, by the training rows that are like it.

Goes with the notebook's lookup table, 1-NN and k-NN, and slides 20 to 24. X is the
list of training rows, and y[i] is the label of X[i].
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

from .distances import Distance, Row

type Label = Any  # a number or a string
type Neighbor = tuple[float, int]  # a row's distance from the query, and its index in X


# Read on after exercise 1.


def lookup(X: list[Row], y: list[Label], query: Row) -> list[Label]:
    """Return the labels of the rows of X that equal query: none, one or several.

    >>> X, y = [[37], [39], [39]], ["well", "well", "ill"]
    >>> lookup(X, y, [37]), lookup(X, y, [38]), lookup(X, y, [39])
    (['well'], [], ['well', 'ill'])
    """
    return [label for row, label in zip(X, y) if row == query]


def nearest_neighbor(
    X: list[Row], y: list[Label], query: Row, distance: Distance
) -> Label:
    """Return the label of the row of X that is nearest to query: 1-NN.

    >>> nearest_neighbor([37, 39], ["well", "ill"], 38.6, lambda a, b: abs(a - b))
    'ill'
    """
    distances = [distance(query, row) for row in X]
    return y[distances.index(min(distances))]


# Read on after exercise 8.


def nearest(X: Sequence[Row], query: Row, k: int, distance: Distance) -> list[Neighbor]:
    """Return (distance, index) for the k rows of X nearest to query, nearest first.

    Compute every distance, sort, and take k. In a tie, the lower index comes first.

    >>> nearest([10, 20, 30], 22, 2, lambda a, b: abs(a - b))
    [(2, 1), (8, 2)]
    """
    neighbors = [(distance(query, row), i) for i, row in enumerate(X)]
    return sorted(neighbors)[:k]  # pairs sort by distance, and then by index


def k_nearest(X: list[Row], query: Row, k: int, distance: Distance) -> list[int]:
    """Return the indices of the k rows of X nearest to query, nearest first.

    >>> k_nearest([10, 20, 30], 22, 2, lambda a, b: abs(a - b))
    [1, 2]
    """
    return [i for _, i in nearest(X, query, k, distance)]


def majority_vote(labels: list[Label]) -> Label:
    """Return the most frequent label. Each item of `labels` is one vote.

    >>> majority_vote(["dog", "cat", "dog"])
    'dog'
    """
    return winner(Counter(labels))  # a Counter is a dict from each label to its count


def winner(votes: Mapping[Label, float]) -> Label:
    """Return the label with the most votes. In a tie, return the smallest label.

    >>> winner({"dog": 2, "cat": 2, "ant": 1})
    'cat'
    """
    max_votes = max(votes.values())
    return min([label for label in votes if votes[label] == max_votes])


def knn_predict(
    X: list[Row], y: list[Label], queries: list[Row], k: int, distance: Distance
) -> list[Label]:
    """Return, for each query, the most frequent label of its k nearest rows: k-NN.

    >>> knn_predict([10, 20, 30], ["a", "b", "a"], [22], 3, lambda a, b: abs(a - b))
    ['a']
    """
    predictions = []
    for query in queries:
        neighbors = k_nearest(X, query, k, distance)
        predictions.append(majority_vote([y[i] for i in neighbors]))
    return predictions


# Read on after exercise 15.


class KNN:
    """k-NN as a model: `fit` stores the training set, and `predict` classifies queries.

    >>> model = KNN(3, lambda a, b: abs(a - b))
    >>> model.fit([0, 1, 2, 9], ["a", "a", "b", "b"]).predict([1.5, 8])
    ['a', 'b']
    >>> model.score([1.5, 8], ["b", "b"])
    0.5
    """

    def __init__(self, k: int, distance: Distance) -> None:
        self.k, self.distance = k, distance

    def fit(self, X: list[Row], y: list[Label]) -> Self:
        self.X, self.y = X, y  # lazy learning: all computation is left to predict
        return self

    def predict(self, queries: list[Row]) -> list[Label]:
        return knn_predict(self.X, self.y, queries, self.k, self.distance)

    def score(self, X: list[Row], y: list[Label]) -> float:
        is_correct = [true == predicted for true, predicted in zip(y, self.predict(X))]
        return sum(is_correct) / len(is_correct)  # the accuracy
