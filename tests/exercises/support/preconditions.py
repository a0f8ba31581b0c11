"""Predicates for `Task.is_valid_case`. Each accepts empty and ragged lists as input."""

from .splits import has_duplicates, is_index


def are_valid_rows(*tables):
    """Return whether no table is empty, and all rows have one length of 1 or more."""
    widths = {len(row) for table in tables for row in table}
    return all(tables) and len(widths) == 1 and widths != {0}


def are_valid_vectors(*vectors):
    """Return whether the vectors have one length of 1 or more."""
    return are_valid_rows(vectors)


def are_valid_labels(labels):
    """Return whether there is a label, and each is an int or a non-empty string."""
    return len(labels) > 0 and all(
        isinstance(label, int | str) and label != "" for label in labels
    )


def is_valid_dataset(X, y):
    """Return whether X is a non-empty rectangular table, with a label in y for each row."""
    return are_valid_rows(X) and are_valid_labels(y) and len(X) == len(y)


def is_valid_knn_case(X, y, queries, k):
    """Return whether k-NN on X and y can predict the queries."""
    return is_valid_dataset(X, y) and are_valid_rows(X, queries) and 1 <= k <= len(X)


def is_valid_split(X_train, X_test, y_train, y_test):
    """Return whether both sets are valid, and have the same number of features."""
    return (
        is_valid_dataset(X_train, y_train)
        and is_valid_dataset(X_test, y_test)
        and are_valid_rows(X_train, X_test)
    )


def is_valid_fold(train, test, row_count):
    """Return whether `train` and `test` are non-empty, disjoint lists of row indices."""
    indices = [*train, *test]
    return (
        len(train) > 0
        and len(test) > 0
        and all(is_index(i, row_count) for i in indices)
        and not has_duplicates(indices)
    )
