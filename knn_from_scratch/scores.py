"""Scores: how good are the predictions, and are they better than no learning at all?

Goes with the notebook's accuracy and error rate, and slide 8's two baselines. y_true
holds the true labels, and y_pred a model's predictions for the same rows.
"""

from random import Random
from typing import Self

from .distances import Row
from .neighbors import Label, majority_vote

# Read on after exercise 9.


def accuracy(y_true: list[Label], y_pred: list[Label]) -> float:
    """Return the fraction of indices at which y_pred equals y_true.

    >>> accuracy(["cat", "dog", "dog", "dog"], ["cat", "cat", "dog", "dog"])
    0.75
    """
    # In a sum, True is 1 and False is 0: the notebook's indicator function.
    correct_count = sum(true == predicted for true, predicted in zip(y_true, y_pred))
    return correct_count / len(y_true)


def error_rate(y_true: list[Label], y_pred: list[Label]) -> float:
    """Return the fraction of indices at which y_pred differs from y_true: 1 - accuracy.

    >>> error_rate(["cat", "dog", "dog", "dog"], ["cat", "cat", "dog", "dog"])
    0.25
    """
    error_count = sum(true != predicted for true, predicted in zip(y_true, y_pred))
    return error_count / len(y_true)


def default_accuracy(y_train: list[Label], y_test: list[Label]) -> float:
    """Return the accuracy on y_test of always predicting y_train's most frequent label.

    >>> default_accuracy(["a", "a", "b"], ["a", "b", "b", "b"])
    0.25
    """
    return accuracy(y_test, [majority_vote(y_train)] * len(y_test))


# Read on after exercise 16.


def recall(y_true: list[Label], y_pred: list[Label], label: Label) -> float:
    """Return the accuracy on only those rows whose true label is `label`.

    >>> recall(["ill", "well", "well", "well"], ["well", "well", "well", "well"], "ill")
    0.0
    """
    is_correct = [
        predicted == label for true, predicted in zip(y_true, y_pred) if true == label
    ]
    return sum(is_correct) / len(is_correct)


class DefaultClassifier:
    """A baseline that ignores the features, and predicts the most frequent label of y.

    >>> DefaultClassifier().fit([[1], [2], [3]], ["a", "b", "b"]).predict([[1], [9]])
    ['b', 'b']
    """

    def fit(self, X: list[Row], y: list[Label]) -> Self:
        self.label = majority_vote(y)
        return self

    def predict(self, queries: list[Row]) -> list[Label]:
        return [self.label for _ in queries]

    def score(self, X: list[Row], y: list[Label]) -> float:
        return accuracy(y, self.predict(X))


class RandomGuesser:
    """A baseline that predicts each of c classes with probability 1 / c.

    >>> model = RandomGuesser(Random(0)).fit([[1], [2], [3]], ["a", "b", "b"])
    >>> round(model.score([[2]] * 1000, ["b"] * 1000), 1)
    0.5
    """

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def fit(self, X: list[Row], y: list[Label]) -> Self:
        self.classes = sorted(set(y))
        return self

    def predict(self, queries: list[Row]) -> list[Label]:
        return [self.rng.choice(self.classes) for _ in queries]

    def score(self, X: list[Row], y: list[Label]) -> float:
        return accuracy(y, self.predict(X))
