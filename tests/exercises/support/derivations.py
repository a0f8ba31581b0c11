"""Text for `Task.derive`: the intermediate values that lead to an expected result.

A derivation shows values, never a solution's code, and holds for every valid case.
"""

from collections import Counter

from knn_from_scratch.grader.task import abbreviate_value, is_number

from .results import is_sequence, transpose_rows
from .scalers import is_constant, scale_min_max
from .voting import find_modes, is_tied, list_possible_predictions

MAX_DERIVATION_LENGTH = 160
MAX_LIST_LENGTH = 40


def format_number(number):
    """Return `number` to 4 significant digits, or exactly if it is a short integer."""
    if abs(number) < 10**7 and number == int(number):
        return str(int(number))
    return f"{number:.4g}"


def format_item(value):
    """Return a number, a label or a list in the form that a derivation shows."""
    if is_sequence(value):
        return format_list(value)
    return format_number(value) if is_number(value) else abbreviate_value(value, 20)


def join_parts(parts, separator="; ", max_length=MAX_DERIVATION_LENGTH):
    """Join `parts`. Replace those that exceed `max_length` by "...", but not the first."""
    parts = list(parts)
    text = separator.join(parts)
    while len(text) > max_length and len(parts) > 1:
        parts.pop()
        text = separator.join([*parts, "..."])
    return text


def format_list(values, max_length=MAX_LIST_LENGTH):
    """Return text such as "[1, 2.5, ...]", of about `max_length` characters at most."""
    return f"[{join_parts(map(format_item, values), ', ', max_length)}]"


def format_sum(terms):
    """Return text such as "9 + 16 = 25", or "9" if there is only one term."""
    total = format_number(sum(terms))
    if len(terms) == 1:
        return total
    return f"{join_parts(map(format_number, terms), ' + ', MAX_LIST_LENGTH)} = {total}"


def format_ratio(count, total):
    """Return text such as "3 / 4 = 0.75"."""
    return f"{count} / {total} = {format_number(count / total)}"


def format_options(values):
    """Return text such as "'a' or 'b'", for results that are equally correct."""
    return join_parts(dict.fromkeys(map(format_item, values)), " or ", 28)


def format_counts(labels):
    """Return text such as "{'a': 2, 'b': 1}", with the most frequent label first."""
    counts = Counter(labels).most_common()
    entries = [f"{format_item(label)}: {count}" for label, count in counts]
    return "{" + join_parts(entries, ", ", MAX_LIST_LENGTH) + "}"


def derive_vote(labels):
    """Return the count of each label, and the most frequent labels."""
    return f"counts {format_counts(labels)}, so {format_options(find_modes(labels))}"


def derive_prediction(X, y, query, k, distance):
    """Return the distances from `query`, the k nearest labels, and the prediction."""
    distances = [distance(row, query) for row in X]
    ranking = sorted(range(len(X)), key=lambda i: distances[i])
    votes = format_list([y[i] for i in ranking[:k]], 24)
    if k < len(X) and is_tied(distances[ranking[k - 1]], distances[ranking[k]]):
        votes += " (with a distance tie)"
    predictions = format_options(list_possible_predictions(X, y, query, k, distance))
    return f"distances {format_list(distances, 30)}, votes {votes}, so {predictions}"


def derive_predictions(X, y, queries, k, distance):
    """Return `derive_prediction` for as many of the queries as fit."""
    return join_parts(
        f"query {format_list(query, 12)}: {derive_prediction(X, y, query, k, distance)}"
        for query in queries
    )


def derive_accuracy(y_true, y_pred):
    """Return the predictions, the true labels, and the fraction that are equal."""
    correct_count = sum(a == b for a, b in zip(y_true, y_pred))
    return (
        f"predicted {format_list(y_pred, 24)}, true {format_list(y_true, 24)}, "
        f"so {format_ratio(correct_count, len(y_true))}"
    )


def derive_fold_accuracies(y_true_by_fold, y_pred_by_fold):
    """Return `derive_accuracy` for as many of the folds as fit."""
    return join_parts(
        f"fold {index}: {derive_accuracy(y_true, y_pred)}"
        for index, (y_true, y_pred) in enumerate(zip(y_true_by_fold, y_pred_by_fold))
    )


def derive_scaling(X_train, X_test):
    """Return each column's training range, and the scaled test values."""
    parts = []
    columns = zip(transpose_rows(X_train), transpose_rows(X_test))
    for j, (train, test) in enumerate(columns):
        if is_constant(train):
            parts.append(
                f"column {j} is constant in training, so all its training rows get one value"
            )
            continue
        scaled = [scale_min_max(x, train) for x in test]
        parts.append(
            f"column {j}: training min {format_number(min(train))}, "
            f"max {format_number(max(train))}, "
            f"so test {format_list(test, 24)} becomes {format_list(scaled, 24)}"
        )
    return join_parts(parts)
