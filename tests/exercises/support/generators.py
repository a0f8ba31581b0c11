"""Generators of test inputs. `size` runs from 1 to MAX_CASE_SIZE.

Small sizes give numbers that can be checked on paper. Larger ones add negative, tiny,
huge and fractional values, duplicates, and more classes.
"""

import json

import knn_from_scratch as knn
from knn_from_scratch import distances
from knn_from_scratch.grader.task import MAX_CASE_SIZE

from .voting import has_distance_ties

LABEL_SETS = [
    ["a", "b", "c", "d"],
    [0, 1, 2, 3],
    ["dog", "cat", "Cat", "bird"],
    [1, 11, 2, 21],
    ["cat", "wildcat", "at", "dog"],
    [2000, -1, 7, 300],  # CPython caches the ints up to 1024, but not 2000
]
# The bounds of the integers at sizes 1 to 6.
SMALL_INTEGER_RANGES = [(0, 1), (0, 3), (-2, 3), (-5, 5), (-9, 9), (-9, 12)]


def choose_from_prefix(rng, count, options):
    """Return one of the first `count` options, which must be listed simplest first."""
    return rng.choice(options[:count])


def generate_length(rng, size, minimum=1):
    """Return a list length that grows with `size`. The largest size gives long lists."""
    max_extra = 30 if size == MAX_CASE_SIZE else size // 2
    return minimum + rng.randint(0, max_extra)


def make_number_generator(rng, size):
    """Return a function that draws numbers from one distribution."""
    if size <= len(SMALL_INTEGER_RANGES):
        low, high = SMALL_INTEGER_RANGES[size - 1]
        return lambda: rng.randint(low, high)
    distributions = [
        lambda: rng.randint(-2, 2),
        lambda: rng.randint(0, 9) / 10,
        lambda: rng.randint(-20, 20) / 2,
        lambda: rng.randint(-999, 999) / 100,
        lambda: rng.randint(-9, 9) / 10**7,
        lambda: rng.randint(-9, 9) * 10**9,
        lambda: rng.randint(-200, -1),
        lambda: rng.randint(1, 200),
    ]
    return rng.choice(distributions)


def generate_table(rng, size, row_count, width=None):
    """Return `row_count` rows of `width` numbers, all from one distribution."""
    draw_number = make_number_generator(rng, size)
    width = width or rng.randint(1, 1 + size // 4)
    return [[draw_number() for _ in range(width)] for _ in range(row_count)]


def generate_feature_count(rng, size):
    """Return a number of features, up to 35. The breast cancer data has 30."""
    return choose_from_prefix(rng, size, [1, 2, 1, 2, 3, 3, 1, 2, 4, 5, 12, 35])


def generate_small_feature_count(rng, size):
    """Return a number of features, up to 12."""
    return generate_feature_count(rng, min(size, MAX_CASE_SIZE - 1))


def generate_column(rng, size, count):
    draw_number = make_number_generator(rng, size)
    return [draw_number() for _ in range(count)]


def generate_vector_pair(rng, size):
    return tuple(generate_table(rng, size, 2, generate_length(rng, size)))


def generate_rows_and_query(rng, size):
    """Return X, with one or more rows, and a query."""
    row_count = generate_length(rng, size, minimum=2)
    query, *X = generate_table(rng, size, row_count, generate_feature_count(rng, size))
    return X, query


def copy_as_distinct_objects(values):
    """Return a copy of `values` in which `is` fails on equal items."""
    return json.loads(json.dumps(values))


def generate_labels(rng, size, count):
    """Return `count` labels, drawn from two to four classes."""
    label_set = choose_from_prefix(rng, 2 + size // 2, LABEL_SETS)
    class_count = rng.randint(2, min(2 + size // 2, 4))
    return copy_as_distinct_objects(rng.choices(label_set[:class_count], k=count))


def generate_tie_free_table(rng, row_count, width):
    """Return rows of integers, of which no two are equidistant from a third."""
    max_value = 3 * row_count**2
    while True:
        X = [
            [rng.randint(0, max_value) for _ in range(width)] for _ in range(row_count)
        ]
        if not any(has_distance_ties(X, row, distances.euclidean) for row in X):
            return X


def measure_last_feature(a, b):
    return abs(a[-1] - b[-1])


DISTANCES = [knn.euclidean, knn.manhattan, knn.chebyshev, measure_last_feature]


def choose_distance(rng, size):
    return choose_from_prefix(rng, size, DISTANCES)


def select_items(items, indices):
    return [items[i] for i in indices]


def generate_split(rng, size):
    """Return X_train, X_test, y_train, y_test."""
    train_count = generate_length(rng, size + 2, minimum=2)
    row_count = train_count + rng.randint(1, 1 + size // 3)
    X = generate_table(rng, size, row_count, generate_feature_count(rng, size))
    y = generate_labels(rng, size, row_count)
    return X[:train_count], X[train_count:], y[:train_count], y[train_count:]


def load_cancer_split(row_count):
    """Return X_train, X_test, y_train, y_test, from the first breast cancer rows."""
    X, y = knn.load_breast_cancer(return_X_y=True)
    return knn.train_test_split(X[:row_count], y[:row_count], random_state=0)


def generate_k(rng, row_count):
    """Return a k of at most 7, or with probability 0.1 one that equals `row_count`."""
    return row_count if rng.random() < 0.1 else rng.randint(1, min(row_count, 7))


def make_single_feature_rows(values):
    return [[value] for value in values]


# Cases of (X, y, queries, k) that random rows seldom give. In each, the last training
# label is the expected prediction.
KNN_EDGE_CASES = [
    # Duplicate rows with different labels.
    ([[0], [0], [0]], list("abb"), [[1]], 3),
    ([[0], [0], [0], [1], [2], [9]], list("bbaaab"), [[0]], 3),
    # More than k rows lie within the k-th distance.
    ([[2], [2], [2], [1], [1]], list("aaabb"), [[0]], 3),
    # A plurality that is not a majority, for the smallest label and for a middle one.
    ([[1], [2], [3], [4], [5]], list("bcdaa"), [[0]], 5),
    ([[1], [2], [3], [4]], list("acbb"), [[0]], 4),
    # A large k, where the k-th neighbor decides the vote.
    (make_single_feature_rows(range(1, 22)), ["a"] * 10 + ["b"] * 11, [[0]], 21),
    # One label is a substring of another.
    ([[1], [2], [3]], ["cat", "wildcat", "wildcat"], [[0]], 3),
    # The expected label is 0, which is falsy.
    ([[3], [1], [2]], [1, 0, 0], [[0]], 3),
    # Very large distances, and very small ones.
    ([[10**12], [2 * 10**12], [3 * 10**12]], list("abb"), [[0]], 3),
    ([[3e-7], [4e-7], [1e-7]], list("aab"), [[0]], 1),
    # The rows differ only in the last of 35 features.
    ([[0] * 34 + [5], [0] * 34 + [6], [0] * 35], list("aab"), [[0] * 35], 1),
]
