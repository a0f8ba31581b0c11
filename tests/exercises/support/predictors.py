"""The known bugs of k-NN, which exercise 8 shares with the projects.

A search is search(X, query, k, distance), and returns indices. A vote function is
vote(labels). A predictor is predict(X, y, queries, k, distance).
"""

from collections import Counter
from operator import itemgetter

from knn_from_scratch.distances import euclidean, manhattan

from .results import make_single_item_bugs, transform_results
from .voting import find_modes

INT_LABEL_FEEDBACK = (
    "A label may be a string, which cannot be converted to a number. Use the labels as "
    "they are."
)
IGNORED_DISTANCE_FEEDBACK = (
    "It ignores the distance argument. Call distance(row, query) for each row."
)
FARTHEST_ROWS_FEEDBACK = (
    "It selects the farthest rows. Sort by ascending distance, and take the first k."
)
FEATURE_SUBSET_FEEDBACK = (
    "The distance uses only some of the features. Pass whole rows to distance."
)
ZERO_DISTANCE_FEEDBACK = (
    "Rows at distance 0 are skipped. A row equal to the query is its nearest neighbor."
)

# Three correct ways to break a tied vote.
VOTE_FUNCTIONS = [
    lambda labels: find_modes(labels)[0],
    lambda labels: min(find_modes(labels)),
    lambda labels: max(set(labels), key=labels.count),
]
INT_VOTE_FUNCTIONS = transform_results(int, VOTE_FUNCTIONS)


def rank_rows(X, query, distance):
    return sorted(range(len(X)), key=lambda i: distance(X[i], query))


def find_nearest_indices(X, query, k, distance):
    return rank_rows(X, query, distance)[:k]


def make_slicing_search(select):
    """Return a search that ranks the rows correctly, and returns select(ranking, k)."""
    return lambda X, query, k, distance: select(rank_rows(X, query, distance), k)


def make_search_with_distance(measure):
    """Return a search that ranks the rows by measure(distance, row, query)."""

    def find_neighbors(X, query, k, distance):
        return find_nearest_indices(X, query, k, lambda a, b: measure(distance, a, b))

    return find_neighbors


def measure_zero_as_infinity(distance, a, b):
    value = distance(a, b)
    return float("inf") if value == 0 else value


def search_by_distance_value(X, query, k, distance):
    distances = [distance(row, query) for row in X]
    return [distances.index(d) for d in sorted(distances)[:k]]


def search_by_row_value(X, query, k, distance):
    return [X.index(X[i]) for i in find_nearest_indices(X, query, k, distance)]


def search_with_dictionary(X, query, k, distance):
    index_by_distance = {distance(row, query): i for i, row in enumerate(X)}
    return [index_by_distance[d] for d in sorted(index_by_distance)[:k]]


def make_repeated_min_search(exclude):
    """Return a search that finds the minimum k times, calling exclude(distances, index)."""

    def find_neighbors(X, query, k, distance):
        distances = [distance(row, query) for row in X]
        indices = []
        for _ in range(k):
            indices.append(distances.index(min(distances)))
            exclude(distances, indices[-1])
        return indices

    return find_neighbors


def make_sentinel_search(sentinel):
    """Return a search that overwrites each selected distance with `sentinel`."""

    def overwrite_distance(distances, index):
        distances[index] = sentinel

    return make_repeated_min_search(overwrite_distance)


# These select the wrong set of rows, so they change predictions too.
SEARCH_BUGS = {
    FARTHEST_ROWS_FEEDBACK: [
        make_slicing_search(lambda ranking, k: ranking[-k:]),
        make_slicing_search(lambda ranking, k: ranking[::-1][:k]),
    ],
    "The nearest row is skipped. The query is not one of the rows, so start at index 0.": [
        make_slicing_search(lambda ranking, k: ranking[1 : k + 1]),
        make_slicing_search(lambda ranking, k: ranking[1:k]),
    ],
    IGNORED_DISTANCE_FEEDBACK: [
        make_search_with_distance(lambda distance, a, b: euclidean(a, b)),
        make_search_with_distance(lambda distance, a, b: manhattan(a, b)),
    ],
    "With equal distances, the same row is selected twice: a search by value, such as "
    ".index, finds the first match. Store each row's index with its distance.": [
        search_by_distance_value,
        search_by_row_value,
    ],
    "In a dictionary keyed by distance, equidistant rows overwrite each other. Use a "
    "list of pairs.": [search_with_dictionary],
    "The first k rows are selected, whatever their distances. Sort the rows by "
    "distance.": [lambda X, query, k, distance: list(range(k))],
    "Removing a distance from the list shifts the indices after it. Sort instead.": [
        make_repeated_min_search(list.pop)
    ],
    "A large constant is used as a sentinel, but distances can exceed it. Use "
    "float('inf'), or sort.": [make_sentinel_search(100), make_sentinel_search(10**6)],
    FEATURE_SUBSET_FEEDBACK: [
        make_search_with_distance(lambda distance, a, b: distance(a[:1], b[:1])),
        make_search_with_distance(lambda distance, a, b: distance(a[:2], b[:2])),
        make_search_with_distance(
            lambda distance, a, b: distance([a[0], a[1]], [b[0], b[1]])
        ),
        make_search_with_distance(lambda distance, a, b: distance(a[:-1], b[:-1])),
    ],
    "The distances are rounded, so slightly different distances count as tied. Compare "
    "them at full precision.": [
        make_search_with_distance(lambda distance, a, b: int(distance(a, b))),
        make_search_with_distance(lambda distance, a, b: round(distance(a, b))),
        make_search_with_distance(lambda distance, a, b: round(distance(a, b), 2)),
        make_search_with_distance(lambda distance, a, b: round(distance(a, b), 4)),
    ],
    ZERO_DISTANCE_FEEDBACK: [make_search_with_distance(measure_zero_as_infinity)],
    "The distances are compared as strings, where '10' sorts before '9'. Compare them "
    "as numbers.": [
        make_search_with_distance(lambda distance, a, b: str(distance(a, b)))
    ],
}


def make_predictor(search, vote):
    def predict_labels(X, y, queries, k, distance):
        neighbors = [search(X, query, k, distance) for query in queries]
        return [vote([y[i] for i in indices]) for indices in neighbors]

    return predict_labels


def make_predictors(search=find_nearest_indices, votes=VOTE_FUNCTIONS):
    """Return a predictor that uses `search`, for each function in `votes`."""
    return [make_predictor(search, vote) for vote in votes]


CORRECT_PREDICTORS = make_predictors()


def make_stale_distances_predictor(vote, key):
    """Return a predictor that keeps its (distance, label) pairs from query to query."""

    def predict_labels(X, y, queries, k, distance):
        pairs, predictions = [], []
        for query in queries:
            pairs += [(distance(row, query), label) for row, label in zip(X, y)]
            predictions.append(vote([label for _, label in sorted(pairs, key=key)[:k]]))
        return predictions

    return predict_labels


def make_stale_votes_predictor(vote):
    """Return a predictor that keeps the neighbors' labels from query to query."""

    def predict_labels(X, y, queries, k, distance):
        labels, predictions = [], []
        for query in queries:
            labels += [y[i] for i in find_nearest_indices(X, query, k, distance)]
            predictions.append(vote(labels))
        return predictions

    return predict_labels


def search_including_ties(X, query, k, distance):
    kth_distance = sorted(distance(row, query) for row in X)[k - 1]
    return [i for i, row in enumerate(X) if distance(row, query) <= kth_distance]


def make_label_sorting_predictor(vote):
    return lambda X, y, queries, k, distance: [vote(sorted(y)[:k]) for _ in queries]


def predict_indices(X, y, queries, k, distance):
    return CORRECT_PREDICTORS[0](X, range(len(X)), queries, k, distance)


def make_training_row_predictor(predict):
    return lambda X, y, queries, k, distance: predict(X, y, X, k, distance)


def find_max_count(labels):
    return max(Counter(labels).values())


def find_least_frequent(labels):
    return min(labels, key=labels.count)


def find_median_label(labels):
    return sorted(labels)[len(labels) // 2]


PREDICTOR_BUGS = {
    "The nearest row alone determines the prediction. All k neighbors must vote.": (
        make_predictors(
            make_slicing_search(lambda ranking, k: ranking[:1]), VOTE_FUNCTIONS[:1]
        )
    ),
    "Every training row votes. Only the k nearest may vote.": (
        make_predictors(make_slicing_search(lambda ranking, k: ranking))
    ),
    "Only k - 1 rows vote. The slice [:k] already has k items.": (
        make_predictors(make_slicing_search(lambda ranking, k: ranking[: k - 1]))
    ),
    "k + 1 rows vote. The slice [:k] has k items.": (
        make_predictors(make_slicing_search(lambda ranking, k: ranking[: k + 1]))
    ),
    **{
        feedback: [
            predict for search in searches for predict in make_predictors(search)
        ]
        for feedback, searches in SEARCH_BUGS.items()
    },
    "Every row at the k-th distance votes, which can be more than k. Take exactly k.": (
        make_predictors(search_including_ties)
    ),
    "The rows are sorted by label. Sort by distance: put it first in each pair.": [
        make_label_sorting_predictor(vote) for vote in VOTE_FUNCTIONS
    ],
    "It predicts the largest label, not the most frequent.": make_predictors(
        votes=[max]
    ),
    "It predicts the smallest label, not the most frequent.": make_predictors(
        votes=[min]
    ),
    "It predicts the least frequent label, not the most frequent.": (
        make_predictors(votes=[find_least_frequent])
    ),
    "That is the highest vote count. Return the label that has it.": (
        make_predictors(votes=[find_max_count])
    ),
    "It predicts the last of the k labels, whatever the counts. Is the highest count so "
    "far updated?": make_predictors(
        votes=[lambda labels: labels[-1], lambda labels: list(Counter(labels))[-1]]
    ),
    "It predicts the median label. With three classes, that need not be the most "
    "frequent.": make_predictors(votes=[find_median_label]),
    "Those are the neighbors' labels. Take a majority vote among them.": (
        make_predictors(votes=[list])
    ),
    "Each label is wrapped in a list. Return one flat list, with a label for each query.": (
        make_predictors(votes=transform_results(lambda label: [label], VOTE_FUNCTIONS))
    ),
    "The labels are converted to strings. Return them with their original type.": (
        make_predictors(votes=transform_results(str, VOTE_FUNCTIONS))
    ),
    INT_LABEL_FEEDBACK: make_predictors(votes=INT_VOTE_FUNCTIONS),
    "Those are row indices. Look up each neighbor's label in y before the vote.": [
        predict_indices
    ],
    "Distances are kept from the previous query. Create a new list for each query.": [
        make_stale_distances_predictor(vote, key)
        for vote in VOTE_FUNCTIONS
        for key in (None, itemgetter(0))
    ],
    "Votes are kept from the previous query. Reset the counts for each query.": [
        make_stale_votes_predictor(vote) for vote in VOTE_FUNCTIONS
    ],
    "It predicts labels for the training rows. Predict them for the queries.": [
        make_training_row_predictor(predict) for predict in CORRECT_PREDICTORS
    ],
    "Only one query gets a prediction. Collect a label for each, and return after the "
    "loop.": make_single_item_bugs(CORRECT_PREDICTORS),
}
