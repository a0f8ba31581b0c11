"""The public scores, with scikit-learn's names."""

import reprlib
from collections.abc import Sequence
from typing import Any

from .. import scores
from ..distances import Vector
from ..neighbors import Label
from .errors import InputTypeError, InputValueError
from .validation import (
    check_same_length,
    validate_labels,
    validate_list,
    validate_vector,
)
from .wrapping import wrap_lesson


@wrap_lesson(scores.accuracy)
def accuracy_score(
    y_true: Sequence[Label],
    y_pred: Sequence[Label],
    *,
    sample_weight: Vector | None = None,
) -> float:
    """A prediction of None counts as incorrect. `sample_weight` weights the rows."""
    true_labels = validate_labels(y_true, "y_true")
    predictions = validate_predictions(y_pred, true_labels)
    if sample_weight is None:
        return scores.accuracy(true_labels, predictions)
    weights = _validate_weights(sample_weight, true_labels)
    correct_weights = [
        w
        for w, true_label, prediction in zip(weights, true_labels, predictions)
        if true_label == prediction
    ]
    return sum(correct_weights) / sum(weights)


@wrap_lesson(scores.error_rate)
def error_rate(y_true: Sequence[Label], y_pred: Sequence[Label]) -> float:
    true_labels = validate_labels(y_true, "y_true")
    return scores.error_rate(true_labels, validate_predictions(y_pred, true_labels))


@wrap_lesson(scores.recall)
def recall(y_true: Sequence[Label], y_pred: Sequence[Label], label: Label) -> float:
    true_labels = validate_labels(y_true, "y_true")
    if label not in true_labels:
        raise InputValueError(
            f"y_true has no row with the label {label!r}, so its recall is undefined."
        )
    return scores.recall(true_labels, validate_predictions(y_pred, true_labels), label)


def confusion_matrix(
    y_true: Sequence[Label],
    y_pred: Sequence[Label],
    *,
    labels: Sequence[Label] | None = None,
) -> list[list[int]]:
    """Return counts, with a row for each true class and a column for each predicted one.

    The classes are in sorted order, unless `labels` picks and orders them.

    >>> confusion_matrix(["cat", "dog", "dog", "dog"], ["cat", "cat", "dog", "dog"])
    [[1, 0], [1, 2]]
    """
    true_labels = validate_labels(y_true, "y_true")
    pairs = list(
        zip(
            true_labels,
            validate_predictions(validate_labels(y_pred, "y_pred"), true_labels),
        )
    )
    if labels is None:
        labels = sorted({label for pair in pairs for label in pair})
    labels = validate_labels(labels, "labels")
    index_by_label = {label: i for i, label in enumerate(labels)}
    if len(index_by_label) < len(labels) or index_by_label.keys().isdisjoint(
        true_labels
    ):
        raise InputValueError(
            "labels must be distinct, and include a class of y_true such as "
            f"{true_labels[0]!r}. Got {reprlib.repr(labels)}."
        )
    matrix = [[0] * len(labels) for _ in labels]
    for true_label, prediction in pairs:
        if true_label in index_by_label and prediction in index_by_label:
            matrix[index_by_label[true_label]][index_by_label[prediction]] += 1
    return matrix


def validate_predictions(y_pred: Any, true_labels: list[Label]) -> list[Label]:
    """Return `y_pred` as a list of None or labels of the same type as `true_labels`."""
    predictions = validate_list(y_pred, "y_pred")
    check_same_length(true_labels, "y_true", predictions, "y_pred")
    # A true label replaces each None while the predictions are validated.
    checked_labels = validate_labels(
        [true_labels[0] if g is None else g for g in predictions], "y_pred"
    )
    if isinstance(true_labels[0], str) != isinstance(checked_labels[0], str):
        raise InputTypeError(
            f"y_true holds labels like {true_labels[0]!r} but y_pred like "
            f"{checked_labels[0]!r}. Make both numbers or both strings."
        )
    return [
        None if prediction is None else label
        for prediction, label in zip(predictions, checked_labels)
    ]


def _validate_weights(sample_weight: Any, rows: list[Label]) -> list[float]:
    weights = validate_vector(sample_weight, "sample_weight")
    check_same_length(rows, "y_true", weights, "sample_weight")
    if min(weights) < 0 or max(weights) == 0:
        raise InputValueError(
            "sample_weight must be non-negative with a positive sum, "
            f"got min={min(weights)} and sum={sum(weights)}."
        )
    return weights
