"""Every result that k-NN may give, under any tie-breaking rule."""

import math
from collections import Counter
from itertools import pairwise

from knn_from_scratch import neighbors
from knn_from_scratch.fast.search import Search
from knn_from_scratch.fast.tree import VantagePointTree
from knn_from_scratch.grader.task import expect_equal

from .results import select_expected_values

# Every function in the package that finds a query's neighbors.
REFERENCE_SEARCHES = [
    neighbors.nearest,
    neighbors.nearest_neighbor,
    Search.find_neighbors,
    VantagePointTree.nearest,
]


def is_tied(a, b):
    return math.isclose(a, b, rel_tol=1e-9)


def has_distance_ties(X, query, distance):
    """Return whether any two rows of X are equidistant from `query`."""
    distances = sorted(distance(row, query) for row in X)
    return any(is_tied(a, b) for a, b in pairwise(distances))


def has_ties_for_any_query(X, queries, distance):
    return any(has_distance_ties(X, query, distance) for query in queries)


def find_nearest_labels(X, y, query, distance):
    """Return the labels of all the rows at the minimum distance from `query`."""
    distances = [distance(row, query) for row in X]
    min_distance = min(distances)
    return [label for d, label in zip(distances, y) if is_tied(d, min_distance)]


def find_modes(items):
    """Return all the items that have the highest count."""
    counts = Counter(items)
    max_count = max(counts.values(), default=0)
    return [item for item in counts if counts[item] == max_count]


def list_possible_predictions(X, y, query, k, distance):
    """Return every label that k-NN predicts under some tie-breaking rule."""
    distances = [distance(row, query) for row in X]
    kth_distance = sorted(distances)[k - 1]
    # Nearer rows always vote. Rows at the k-th distance compete for the remaining votes.
    nearer, tied = [], []
    for d, label in zip(distances, y):
        if is_tied(d, kth_distance):
            tied.append(label)
        elif d < kth_distance:
            nearer.append(label)
    remaining_count = k - len(nearer)
    if remaining_count == len(tied):
        return find_modes(nearer + tied)
    return [
        label
        for label in dict.fromkeys(nearer + tied)
        if can_win_vote(label, nearer, tied, remaining_count)
    ]


def can_win_vote(label, nearer_labels, tied_labels, remaining_count):
    """Return whether `label` can be a mode of the labels that vote.

    Those are `nearer_labels`, plus `remaining_count` of `tied_labels`. The tied rows
    with `label` are selected first. The rest must then be selected without giving
    another label a higher count.
    """
    own_count = min(remaining_count, tied_labels.count(label))
    vote_count = nearer_labels.count(label) + own_count
    if any(nearer_labels.count(other) > vote_count for other in nearer_labels):
        return False
    max_other_count = sum(
        min(tied_labels.count(other), vote_count - nearer_labels.count(other))
        for other in set(tied_labels) - {label}
    )
    return own_count + max_other_count >= remaining_count


def expect_predictions(actual, X, y, queries, k, distance):
    """Raise CheckFailure unless `actual` holds a possible prediction for each query."""
    options = [list_possible_predictions(X, y, query, k, distance) for query in queries]
    expect_equal(actual, select_expected_values(actual, options))


def list_possible_accuracies(X, y, queries, y_true, k, distance):
    """Return every accuracy that k-NN scores under some tie-breaking rule."""
    options = [list_possible_predictions(X, y, query, k, distance) for query in queries]
    min_correct = sum(labels == [label] for labels, label in zip(options, y_true))
    max_correct = sum(label in labels for labels, label in zip(options, y_true))
    return [count / len(y_true) for count in range(min_correct, max_correct + 1)]
