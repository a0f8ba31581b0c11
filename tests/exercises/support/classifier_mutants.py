"""The check of exercise 17's check_classifier: correct classifiers, and mutants.

Each mutant violates exactly one of the three properties. One that is wrong for k = 1 or
k = len(X) chooses its queries by value, so it is the same alone and in a batch.
"""

import math
from itertools import product

from knn_from_scratch.grader.task import ImplementationError

from .properties import FunctionUnderTest, PropertyCheck, find_most_frequent, list_calls
from .results import is_sequence
from .splits import has_duplicates
from .voting import find_modes

OWN_LABEL = "with k = 1, each training row gets its own label"
MAJORITY = "with k = len(X), every query gets a most frequent label"
BATCH = "for any k, every query gets the same label alone as among other queries"

GRID = [list(point) for point in product(range(4), repeat=2)]


def predict_correctly(X, y, queries, k):
    """Return k-NN's labels. In a tie, the earlier row and the nearer label win."""
    if len(X) != len(y) or not 1 <= k <= len(X):
        raise ValueError(
            "y must have a label for each row, and k must be from 1 to len(X), got "
            f"len(X) = {len(X)}, len(y) = {len(y)}, k = {k}"
        )
    predictions = []
    for query in queries:
        if not is_sequence(query):
            raise ValueError(f"queries must be a list of rows, got {queries!r}")
        order = sorted(range(len(X)), key=lambda i: math.dist(X[i], query))
        predictions.append(find_modes([y[i] for i in order[:k]])[0])
    return predictions


def predict_with_other_ties(X, y, queries, k):
    """Return k-NN's labels. In a tie, the later row and the largest label win."""
    predict_correctly(X, y, queries, k)  # validates the arguments
    predictions = []
    for query in queries:
        order = sorted(range(len(X)), key=lambda i: (math.dist(X[i], query), -i))
        predictions.append(max(find_modes([y[i] for i in order[:k]])))
    return predictions


def choose_incorrect_label(y, correct_labels):
    """Return a label of y that is not in `correct_labels`, or else a correct one."""
    return next(
        (label for label in y if label not in correct_labels), correct_labels[0]
    )


def make_mutant(violated_property, description, alter_predictions):
    """Return a mutant that returns alter_predictions(X, y, queries, k, predictions)."""

    def predict(X, y, queries, k):
        predictions = predict_correctly(X, y, queries, k)
        rows, queries = list(map(tuple, X)), list(map(tuple, queries))
        return alter_predictions(rows, list(y), queries, k, predictions)

    feedback = (
        f"The test must assert that {violated_property}. That assertion is missing or "
        "too weak, or the test never generates such an input."
    )
    return FunctionUnderTest(predict, description, feedback)


def make_own_label_mutant(rows, is_affected):
    """Return a mutant that mispredicts for k = 1 where is_affected(X, query) holds."""

    def alter_predictions(X, y, queries, k, predictions):
        return [
            choose_incorrect_label(y, [label])
            if k == 1 and is_affected(X, query)
            else label
            for query, label in zip(queries, predictions)
        ]

    return make_mutant(OWN_LABEL, f"is wrong for k = 1 on {rows}", alter_predictions)


def swap_outer_labels(X, y, queries, k, predictions):
    if k > 1:
        return predictions
    return predict_correctly(X, [y[-1], *y[1:-1], y[0]], queries, k)


def make_majority_mutant(condition, is_affected):
    """Return a mutant that mispredicts for k = len(X) where is_affected(X, query) holds."""

    def alter_predictions(X, y, queries, k, predictions):
        modes = find_modes(y)
        incorrect_label = choose_incorrect_label(y, modes)
        return [
            incorrect_label if k == len(X) and is_affected(X, query) else label
            for query, label in zip(queries, predictions)
        ]

    return make_mutant(
        MAJORITY, f"is wrong for k = len(X){condition}", alter_predictions
    )


def predict_none_in_tie(X, y, queries, k, predictions):
    is_tied = k == len(X) and len(find_modes(y)) > 1
    return [None] * len(queries) if is_tied else predictions


def make_batch_mutant(condition, is_affected):
    """Return a mutant that mispredicts in a batch where is_affected(len(X), k, position) holds.

    The position is "first", "middle" or "last". k = 1 and k = len(X) stay correct.
    """

    def alter_predictions(X, y, queries, k, predictions):
        if len(queries) < 2 or k in (1, len(X)):
            return predictions
        positions = ["first", *["middle"] * (len(queries) - 2), "last"]
        return [
            choose_incorrect_label(y, [label])
            if is_affected(len(X), k, position)
            else label
            for position, label in zip(positions, predictions)
        ]

    description = f"is wrong in a batch of queries if 1 < k < len(X){condition}"
    return make_mutant(BATCH, description, alter_predictions)


def make_constant_label_mutants(label_name, choose_label):
    """Return two mutants that predict choose_label(y): for k = 1, and in a batch."""

    def change_1nn(X, y, queries, k, predictions):
        return [choose_label(y)] * len(queries) if k == 1 else predictions

    def change_batch(X, y, queries, k, predictions):
        is_affected = len(queries) > 1 and 1 < k < len(X)
        return [choose_label(y)] * len(queries) if is_affected else predictions

    description = f"predicts the {label_name} label"
    return [
        make_mutant(OWN_LABEL, f"{description} for k = 1", change_1nn),
        make_mutant(BATCH, f"{description} in a batch if 1 < k < len(X)", change_batch),
    ]


def reverse_batch(X, y, queries, k, predictions):
    return predictions if k in (1, len(X)) else predictions[::-1]


def predict_incorrectly(X, y, queries, k, predictions):
    """Return predictions that violate all three properties."""
    if k == len(X):
        return [choose_incorrect_label(y, find_modes(y))] * len(queries)
    if k == 1 or len(queries) > 1:
        return [choose_incorrect_label(y, [label]) for label in predictions]
    return predictions


MUTANTS = [
    make_own_label_mutant("every row", lambda X, query: True),
    make_majority_mutant("", lambda X, query: True),
    make_batch_mutant("", lambda n, k, position: True),
    make_own_label_mutant("the first training row", lambda X, query: query == X[0]),
    make_own_label_mutant("the second training row", lambda X, query: query == X[1]),
    make_own_label_mutant("the last training row", lambda X, query: query == X[-1]),
    make_own_label_mutant("3 or 4 training rows", lambda X, query: len(X) <= 4),
    make_own_label_mutant("5 or more training rows", lambda X, query: len(X) >= 5),
    make_mutant(
        OWN_LABEL,
        "swaps the labels of the first and the last training row for k = 1",
        swap_outer_labels,
    ),
    make_batch_mutant(
        ", for the last query only", lambda n, k, position: position == "last"
    ),
    make_batch_mutant(
        ", for the first query only", lambda n, k, position: position == "first"
    ),
    make_mutant(BATCH, "returns a batch's labels in reverse order", reverse_batch),
    make_batch_mutant(" and k is even", lambda n, k, position: k % 2 == 0),
    make_batch_mutant(" and k is odd", lambda n, k, position: k % 2 == 1),
    make_batch_mutant(" and k > len(X) / 2", lambda n, k, position: k > n / 2),
    make_batch_mutant(" and k <= len(X) / 2", lambda n, k, position: k <= n / 2),
    # A test that compares lists with <= or >= misses one pair of these.
    *make_constant_label_mutants("smallest", min),
    *make_constant_label_mutants("largest", max),
]
TIE_MUTANT = make_mutant(
    MAJORITY, "returns None for k = len(X) if the vote is tied", predict_none_in_tie
)


class ClassifierCheck(PropertyCheck):
    trivial_mutant = FunctionUnderTest(
        make_mutant("", "", predict_incorrectly).function,
        "violates all three properties",
    )
    correct_functions = [
        FunctionUnderTest(
            predict_correctly,
            "is correct",
            "Work through the failing line by hand with these values. predict returns a "
            "list with a label for each query, even if there is only one query.",
            "predict",
        ),
        FunctionUnderTest(
            predict_with_other_ties,
            "is correct",
            "The test accepts one correct classifier, but not this one, which differs "
            "only in how it breaks ties. Any tied label may win.",
            "other_predict",
        ),
    ]

    def check_mutant_detection(self, test, recorders):
        self.expect_detected(test, *MUTANTS)
        queries = [
            query
            for X, _, queries, k in list_calls(recorders)
            if k == len(X)
            for query in queries
        ]
        fixed_query = next(iter(find_most_frequent(queries, 1)), (0, 0))
        fixed_query_mutant = make_majority_mutant(
            f", unless the query is X[0], X[-1] or {list(fixed_query)}",
            lambda X, query: query not in (X[0], X[-1], fixed_query),
        )
        self.expect_detected(test, fixed_query_mutant)
        try:
            self.expect_detected(test, TIE_MUTANT)
        except ImplementationError as raised:
            # A test that looks up the label's count has detected None.
            if not isinstance(raised.error, LookupError | TypeError | ValueError):
                raise

    def explain_rejection(self, calls):
        if not calls:
            return ""
        (X, y, _, k), _ = calls[-1]
        if has_duplicates(list(map(tuple, X))):
            return (
                "X has duplicate rows, and those cannot each get their own label. Draw "
                "different rows: st.lists takes unique_by."
            )
        if k == len(X) and len(modes := find_modes(y)) > 1:
            return (
                f"The labels {modes} are equally frequent here, and any of them may win. "
                "Compare the predicted label's count with the highest count."
            )
        return ""

    def generate_input(self, rng):
        row_count = rng.randint(3, 6)
        X, y = rng.sample(GRID, row_count), rng.choices("abc", k=row_count)
        return X, y, rng.sample(X, 2), rng.choice([1, row_count, rng.randint(2, 3)])

    def describe_violation(self, predict, X, y, queries, k):
        predictions = predict(X, y, queries, k)
        call = f"predict({X}, {y}, {queries}, {k}) returns {predictions}"
        own_labels = [y[X.index(query)] for query in queries]
        if k == 1 and predictions != own_labels:
            return f"{call}, but those rows have the labels {own_labels}"
        if k == len(X) and not set(predictions) <= set(find_modes(y)):
            modes = " or ".join(map(repr, find_modes(y)))
            return f"{call}, but the most frequent label is {modes}"
        single_predictions = [predict(X, y, [query], k)[0] for query in queries]
        if predictions != single_predictions:
            return f"{call}, but one query at a time gives {single_predictions}"
        return ""
