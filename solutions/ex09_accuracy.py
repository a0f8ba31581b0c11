"""Exercise 9: accuracy, error rate and a baseline.

Read docs/6-holdout.md. Grade with `knn grade 9`.
Labels are numbers or strings, and no list is empty. Each result is a fraction from 0 to 1.
Do not round, and leave the arguments unchanged.
Do the work yourself: no numpy, and not the library's own version of the task.
"""

from typing import Any


def accuracy(y_true: list[Any], y_pred: list[Any]) -> float:
    """The fraction of indices where the prediction equals the true label.

    >>> accuracy(["cat", "dog", "dog", "dog"], ["cat", "cat", "dog", "dog"])
    0.75
    """
    # True counts as 1 in a sum, like the lecture's indicator function.
    correct_count = sum(true == predicted for true, predicted in zip(y_true, y_pred))
    return correct_count / len(y_true)


def error_rate(y_true: list[Any], y_pred: list[Any]) -> float:
    """The fraction of indices where it does not. You may call your own `accuracy`.

    >>> error_rate(["cat", "dog", "dog", "dog"], ["cat", "cat", "dog", "dog"])
    0.25
    """
    return 1 - accuracy(y_true, y_pred)


def default_accuracy(y_train: list[Any], y_test: list[Any]) -> float:
    """The test accuracy of the default classifier, which ignores the features.

    It always predicts the most frequent training label; in a tie, any of the tied ones.

    >>> default_accuracy(["a", "a", "b"], ["a", "b", "b", "b"])
    0.25
    """
    # Take the majority class from y_train only: using y_test would be data leakage.
    majority_label = max(y_train, key=y_train.count)
    return y_test.count(majority_label) / len(y_test)
