"""Checks for exercise 1: the lookup table, and the nearest neighbor."""

import math
from functools import partial
from operator import eq

import knn_from_scratch as knn
from knn_from_scratch import neighbors
from knn_from_scratch.grader.task import Task, expect_equal, make_equality_check

from .support.derivations import format_list, format_number, format_options
from .support.generators import (
    choose_distance,
    generate_feature_count,
    generate_labels,
    generate_length,
    generate_rows_and_query,
    generate_table,
)
from .support.preconditions import is_valid_knn_case
from .support.predictors import (
    FEATURE_SUBSET_FEEDBACK,
    IGNORED_DISTANCE_FEEDBACK,
    INT_LABEL_FEEDBACK,
    ZERO_DISTANCE_FEEDBACK,
    measure_zero_as_infinity,
)
from .support.voting import REFERENCE_SEARCHES, find_nearest_labels, has_distance_ties


def is_valid_query_case(X, y, query, distance=None):
    return is_valid_knn_case(X, y, [query], 1)


def find_matches(X, y, query, is_match=eq):
    return [label for row, label in zip(X, y) if is_match(row, query)]


def derive_lookup(X, y, query):
    indices = find_matches(X, range(len(X)), query)
    if not indices:
        return "no row equals the query, so []"
    labels = format_list(find_matches(X, y, query))
    return f"the rows at indices {format_list(indices)} equal the query, so {labels}"


def make_single_match_bug(index, default):
    """Return a lookup that gives only the match at `index`, or `default` if none."""

    def look_up_label(*case):
        labels = find_matches(*case)
        return labels[index] if labels else default

    return look_up_label


def has_equal_feature(a, b):
    return any(x == y for x, y in zip(a, b))


def generate_lookup_case(rng, size):
    """Return a case whose rows equal the query, or differ from it slightly."""
    query, *others = generate_table(rng, size, 3, generate_feature_count(rng, size))
    near_match = [*query[:-1], query[-1] + 1]
    candidates = [query, query, *others, query[::-1], near_match]
    if size > 6:
        as_floats = [float(x) for x in query]
        nearly_equal = [query[0] + 0.001, *query[1:]]
        candidates += [as_floats, nearly_equal]
    X = [list(rng.choice(candidates)) for _ in range(generate_length(rng, size))]
    return X, generate_labels(rng, size, len(X)), query


LOOKUP_TASK = Task(
    "lookup",
    make_equality_check(find_matches),
    examples=[([[1, 2], [3, 4], [1, 2]], ["flu", "cold", "well"], [1, 2])],
    generate_case=generate_lookup_case,
    derive=derive_lookup,
    is_valid_case=is_valid_query_case,
    reference_functions=[knn.LookupTable.predict, neighbors.lookup],
    hints=[
        "Loop over the rows and their labels together, and collect the matching labels.",
        "zip pairs each row with its label, and == compares two whole lists. Start "
        "from an empty list, and return it only after the loop has compared every row.",
    ],
    known_bugs={
        "That is one label. Return a list, with a label for every row that matches.": [
            make_single_match_bug(index, default)
            for index in (0, -1)
            for default in (None, [])
        ],
        "Only the first match is returned. Duplicate rows can have different labels, so "
        "return them all.": [
            lambda *case: find_matches(*case)[:1],
            lambda *case: find_matches(*case)[:1] or None,
        ],
        "Only the last match is returned. Append to the list; do not reassign it.": (
            lambda *case: find_matches(*case)[-1:]
        ),
        "When no row matches, return an empty list.": (
            lambda *case: find_matches(*case) or None
        ),
        "Those are the indices of the rows. Return their labels, from y.": (
            lambda X, y, query: find_matches(X, range(len(X)), query)
        ),
        "Those are the rows themselves. Return their labels, from y.": (
            lambda X, y, query: find_matches(X, X, query)
        ),
        "Duplicate labels are removed. Return one label for each matching row.": [
            lambda *case: list(dict.fromkeys(find_matches(*case))),
            lambda *case: list(set(find_matches(*case))),
            lambda *case: set(find_matches(*case)),
        ],
        "Every match gets the first match's label, as with X.index(row). Use the loop's "
        "own index.": lambda X, y, query: [
            y[X.index(row)] for row in X if row == query
        ],
        "It compares only some of the features. A row matches if all of them are equal.": [
            lambda *case: find_matches(*case, lambda a, b: a[0] == b[0]),
            lambda *case: find_matches(*case, has_equal_feature),
        ],
        "Only the first row is compared. Is the return statement inside the loop?": (
            lambda X, y, query: find_matches(X[:1], y, query)
        ),
    },
)


def check_nearest_neighbor(implementation, *case):
    expect_equal(implementation(*case), *find_nearest_labels(*case))


def derive_nearest_neighbor(X, y, query, distance):
    distances = [distance(row, query) for row in X]
    indices = find_nearest_labels(X, range(len(X)), query, distance)
    return (
        f"distances {format_list(distances)}; the minimum, "
        f"{format_number(min(distances))}, is at index {format_options(indices)}, "
        f"so {format_options(y[i] for i in indices)}"
    )


def generate_nearest_neighbor_case(rng, size):
    X, query = generate_rows_and_query(rng, size)
    return X, generate_labels(rng, size, len(X)), query, choose_distance(rng, size)


def predict_label(X, y, query, distance, choose=min):
    return y[choose(range(len(X)), key=lambda i: distance(X[i], query))]


def make_finite_sentinel_bug(get_default):
    """Return a 1-NN that gives get_default(y) if no distance is below 10**6."""

    def predict_within_sentinel(X, y, query, distance):
        if any(distance(row, query) < 10**6 for row in X):
            return predict_label(X, y, query, distance)
        return get_default(y)

    return predict_within_sentinel


def find_last_label_within(limit, X, y, query, distance, default):
    """Return the label of the last row that is nearer than `limit`, or `default`."""
    labels = [label for row, label in zip(X, y) if distance(row, query) < limit]
    return labels[-1] if labels else default


def compare_with_infinity(X, y, query, distance):
    """Predict as if the minimum distance started at infinity, and were never updated."""
    return find_last_label_within(math.inf, X, y, query, distance, None)


def compare_with_first_row(X, y, query, distance):
    """Predict as if the minimum distance started at row 0's, and were never updated."""
    return find_last_label_within(distance(X[0], query), X, y, query, distance, y[0])


def skip_zero_distances(X, y, query, distance):
    return predict_label(X, y, query, partial(measure_zero_as_infinity, distance))


def make_feature_subset_bug(features):
    """Return a 1-NN that passes only the slice `features` of each row to the distance."""
    return lambda X, y, query, distance: predict_label(
        X, y, query, lambda a, b: distance(a[features], b[features])
    )


def make_skipped_first_row_bug(get_default):
    """Return a 1-NN that skips row 0, and gives get_default(y) if there is no other."""

    def skip_first_row(X, y, query, distance):
        if len(X) == 1:
            return get_default(y)
        return predict_label(X[1:], y[1:], query, distance)

    return skip_first_row


NEAREST_NEIGHBOR_TASK = Task(
    "nearest_neighbor",
    check_nearest_neighbor,
    examples=[
        ([[0], [10]], ["cat", "dog"], [7], knn.euclidean),
        ([[3, 3], [0, 5]], ["a", "b"], [0, 0], knn.manhattan),
        ([[3, 3], [0, 4]], ["a", "b"], [0, 0], knn.chebyshev),
        ([[3e15], [1e15], [2e15]], ["a", "b", "c"], [0], knn.euclidean),
    ],
    generate_case=generate_nearest_neighbor_case,
    derive=derive_nearest_neighbor,
    is_valid_case=is_valid_query_case,
    is_ambiguous=lambda X, y, query, distance: has_distance_ties(X, query, distance),
    reference_functions=REFERENCE_SEARCHES,
    hints=[
        "Compute the distance from every row to the query. Which row's label do you need?",
        "Store the minimum distance so far, and its label. Initialize the minimum to "
        "infinity, and update both whenever a row is nearer.",
    ],
    known_bugs={
        "That is the farthest row's label. The nearest row has the smallest distance.": (
            lambda *case: predict_label(*case, choose=max)
        ),
        "That is the index of the nearest row. Return its label, from y.": (
            lambda X, y, *rest: predict_label(X, range(len(X)), *rest)
        ),
        "That is the nearest row itself. Return its label, from y.": (
            lambda X, y, *rest: predict_label(X, X, *rest)
        ),
        "That is the distance to the nearest row. Return that row's label.": (
            lambda X, y, query, distance: min(distance(row, query) for row in X)
        ),
        INT_LABEL_FEEDBACK: lambda *case: int(predict_label(*case)),
        "Return the label alone, not in a list.": lambda *case: [predict_label(*case)],
        IGNORED_DISTANCE_FEEDBACK: [
            lambda X, y, query, distance: predict_label(X, y, query, knn.euclidean),
            lambda X, y, query, distance: predict_label(X, y, query, knn.manhattan),
        ],
        FEATURE_SUBSET_FEEDBACK: [
            make_feature_subset_bug(slice(stop)) for stop in (1, 2, -1)
        ],
        "It always returns the first row's label. Does it return too early, or "
        "initialize the minimum distance to 0?": lambda X, y, *_: y[0],
        "A later row is selected even if it is farther. Update the minimum distance and "
        "its label together, and return that label.": [
            compare_with_infinity,
            compare_with_first_row,
        ],
        "Distances can exceed the initial value of the minimum. Initialize it to "
        "float('inf').": [
            make_finite_sentinel_bug(lambda y: None),
            make_finite_sentinel_bug(lambda y: y[0]),
            make_finite_sentinel_bug(lambda y: y[-1]),
        ],
        ZERO_DISTANCE_FEEDBACK: skip_zero_distances,
        "The first row is never a candidate. Indices start at 0.": [
            make_skipped_first_row_bug(lambda y: None),
            make_skipped_first_row_bug(lambda y: y[0]),
        ],
    },
)

TASKS = [LOOKUP_TASK, NEAREST_NEIGHBOR_TASK]
