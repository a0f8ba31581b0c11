"""Checks for exercise 8: k nearest neighbors."""

from collections import Counter
from operator import ge, gt

import knn_from_scratch as knn
from knn_from_scratch.grader.task import (
    CheckFailure,
    Task,
    abbreviate_value,
    expect_equal,
)
from knn_from_scratch.neighbors import winner

from .support.derivations import derive_predictions, derive_vote, format_list
from .support.generators import (
    KNN_EDGE_CASES,
    choose_distance,
    generate_k,
    generate_labels,
    generate_length,
    generate_rows_and_query,
    generate_split,
    select_items,
)
from .support.preconditions import are_valid_labels, are_valid_rows, is_valid_knn_case
from .support.predictors import (
    INT_LABEL_FEEDBACK,
    INT_VOTE_FUNCTIONS,
    PREDICTOR_BUGS,
    SEARCH_BUGS,
    find_least_frequent,
    find_max_count,
    find_median_label,
    find_nearest_indices,
    make_slicing_search,
)
from .support.results import is_sequence
from .support.splits import has_duplicates, is_index
from .support.voting import (
    REFERENCE_SEARCHES,
    expect_predictions,
    find_modes,
    has_distance_ties,
    has_ties_for_any_query,
    is_tied,
)


def are_distinct_indices(result, k, row_count):
    if not is_sequence(result, k):
        return False
    return all(is_index(i, row_count) for i in result) and not has_duplicates(result)


def check_k_nearest(implementation, X, query, k, distance):
    actual = implementation(X, query, k, distance)
    expected = find_nearest_indices(X, query, k, distance)
    distances = [distance(row, query) for row in X]
    if not are_distinct_indices(actual, k, len(X)) or not all(
        is_tied(distances[i], distances[j]) for i, j in zip(actual, expected)
    ):
        raise CheckFailure(f"expected the indices {abbreviate_value(expected)}")


def derive_k_nearest(X, query, k, distance):
    distances = [distance(row, query) for row in X]
    indices = find_nearest_indices(X, query, k, distance)
    ties = " (ties in any order)" if has_distance_ties(X, query, distance) else ""
    return (
        f"distances {format_list(distances)}; the {k} smallest, "
        f"{format_list(select_items(distances, indices), 30)}, are at the indices "
        f"{format_list(indices, 24)}{ties}"
    )


def generate_search_case(rng, size):
    X, query = generate_rows_and_query(rng, size)
    return X, query, rng.randint(1, len(X)), choose_distance(rng, size)


def make_wrong_item_search(make_item):
    """Return a search that gives make_item(index, row, distance) for each neighbor."""

    def find_neighbors(X, query, k, distance):
        indices = find_nearest_indices(X, query, k, distance)
        return [make_item(i, X[i], distance(X[i], query)) for i in indices]

    return find_neighbors


K_NEAREST_TASK = Task(
    "k_nearest",
    check_k_nearest,
    examples=[
        ([[0], [5], [9]], [8], 2, knn.euclidean),
        ([[3, 3], [0, 5]], [0, 0], 1, knn.manhattan),
    ],
    generate_case=generate_search_case,
    derive=derive_k_nearest,
    is_valid_case=lambda X, query, k, _: (
        are_valid_rows(X, [query]) and 1 <= k <= len(X)
    ),
    is_ambiguous=lambda X, query, k, distance: has_distance_ties(X, query, distance),
    reference_functions=REFERENCE_SEARCHES,
    hints=[
        "If you sort the distances alone, you lose the index of each one's row.",
        "Sort pairs of (distance, index), or sort the indices with the distance as the "
        "key. Then slice off the first k.",
    ],
    known_bugs={
        "It returns k - 1 indices. The slice [:k] already has k items.": (
            make_slicing_search(lambda ranking, k: ranking[: k - 1])
        ),
        "It returns k + 1 indices. The slice [:k] has k items.": (
            make_slicing_search(lambda ranking, k: ranking[: k + 1])
        ),
        "It returns the indices of all the rows. Keep only the first k.": (
            make_slicing_search(lambda ranking, k: ranking)
        ),
        "Those are the k nearest rows, in the wrong order. The nearest comes first.": [
            make_slicing_search(lambda ranking, k: sorted(ranking[:k])),
            make_slicing_search(lambda ranking, k: ranking[:k][::-1]),
        ],
        "Those are the distances. Return the indices of their rows.": (
            make_wrong_item_search(lambda index, row, distance: distance)
        ),
        "Those are the rows themselves. Return their indices.": (
            make_wrong_item_search(lambda index, row, distance: row)
        ),
        "Those are pairs of a distance and an index. Return the indices alone.": [
            make_wrong_item_search(lambda index, row, distance: (distance, index)),
            make_wrong_item_search(lambda index, row, distance: (index, distance)),
        ],
        **SEARCH_BUGS,
    },
)


def check_vote(implementation, labels):
    expect_equal(implementation(labels), *find_modes(labels))


def generate_vote_case(rng, size):
    return (generate_labels(rng, size, generate_length(rng, size + 2)),)


def make_binary_vote(get_first, get_second, compare):
    """Return a vote between only get_first(labels) and get_second(labels)."""

    def choose_label(labels):
        a, b = get_first(labels), get_second(labels)
        return a if compare(labels.count(a), labels.count(b)) else b

    return choose_label


def make_binary_vote_bugs():
    """Return votes that count only the labels 0 and 1, or the smallest and the largest."""
    candidate_pairs = [
        (lambda labels: 0, lambda labels: 1),
        (lambda labels: 1, lambda labels: 0),
        (min, max),
        (max, min),
    ]
    return [
        lambda labels: int(sum(labels) > len(labels) / 2),
        lambda labels: int(sum(labels) >= len(labels) / 2),
        lambda labels: round(sum(labels) / len(labels)),
        *[
            make_binary_vote(*pair, compare)
            for pair in candidate_pairs
            for compare in (gt, ge)
        ],
    ]


def make_substring_vote(get_candidates):
    """Return a vote among get_candidates(labels) that counts with str.count."""
    return lambda labels: max(
        get_candidates(labels), key=lambda label: str(labels).count(str(label))
    )


def find_absolute_majority(labels):
    for label in labels:
        if labels.count(label) > len(labels) / 2:
            return label
    return None


MAJORITY_VOTE_TASK = Task(
    "majority_vote",
    check_vote,
    examples=[
        (["cat", "dog", "cat"],),
        ([1, 0, 0],),
        (list("aabbbccaa"),),
        ([1, 11, 11],),
        ([2, 2, 1, 11],),
        (["wildcat", "cat", "wildcat"],),
    ],
    generate_case=generate_vote_case,
    derive=derive_vote,
    is_valid_case=are_valid_labels,
    is_ambiguous=lambda labels: len(find_modes(labels)) > 1,
    reference_functions=[winner],
    hints=[
        "Count all the labels first, and find the maximum count afterwards.",
        "Keep a count for each label in a dictionary, or a Counter. Compare the counts, "
        "but return the label.",
    ],
    known_bugs={
        "That is the largest label, not the most frequent. Compare the counts.": max,
        "That is the smallest label, not the most frequent. Compare the counts.": min,
        "That is the highest count. Return the label that has it.": find_max_count,
        "That is a label with its count. Return the label alone.": [
            lambda labels: Counter(labels).most_common(1)[0],
            lambda labels: Counter(labels).most_common(1),
        ],
        "That is the least frequent label. Return the most frequent.": [
            find_least_frequent,
            lambda labels: Counter(labels).most_common()[-1][0],
        ],
        "The order of the labels determines the result, whatever their counts. Is each "
        "count incremented, and the highest count so far updated?": [
            lambda labels: labels[0],
            lambda labels: labels[-1],
            lambda labels: list(Counter(labels))[-1],
        ],
        "That is the median label. With three classes it need not be the most frequent.": (
            find_median_label
        ),
        "Labels are counted as substrings, so 11 counts as two 1s. Count equal labels.": [
            make_substring_vote(list),
            make_substring_vote(set),
        ],
        "It assumes two particular classes. There may be more, and a label may be any "
        "number or string.": make_binary_vote_bugs(),
        INT_LABEL_FEEDBACK: INT_VOTE_FUNCTIONS,
        "It requires more than half the votes. The most frequent label may have half, or "
        "fewer.": find_absolute_majority,
    },
)


def check_predictions(implementation, *case):
    expect_predictions(implementation(*case), *case)


def generate_prediction_case(rng, size):
    X, queries, y, _ = generate_split(rng, size)
    return X, y, queries, generate_k(rng, len(X)), choose_distance(rng, size)


KNN_PREDICT_TASK = Task(
    "knn_predict",
    check_predictions,
    examples=[
        ([[0], [1], [2], [9]], list("aabb"), [[2], [8]], 3, knn.euclidean),
        *[(*case, knn.euclidean) for case in KNN_EDGE_CASES],
    ],
    generate_case=generate_prediction_case,
    cases_per_size=24,
    derive=derive_predictions,
    is_valid_case=lambda X, y, queries, k, _: is_valid_knn_case(X, y, queries, k),
    is_ambiguous=lambda X, y, queries, k, distance: has_ties_for_any_query(
        X, queries, distance
    ),
    reference_functions=REFERENCE_SEARCHES,
    hints=[
        "Combine your two functions above. One returns indices, and the other takes labels.",
        "For each query: get the indices from k_nearest, look up their labels in y, and "
        "append the result of majority_vote.",
    ],
    known_bugs=PREDICTOR_BUGS,
)

TASKS = [K_NEAREST_TASK, MAJORITY_VOTE_TASK, KNN_PREDICT_TASK]
