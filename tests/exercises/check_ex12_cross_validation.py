"""Checks for exercise 12: cross-validation."""

import math
from itertools import pairwise
from statistics import fmean, pstdev, pvariance, stdev, variance

import knn_from_scratch as knn
from knn_from_scratch import experiments, splitting
from knn_from_scratch.grader.task import Task, make_equality_check

from .support.cross_validation import VALIDATOR_BUGS, score_folds
from .support.derivations import derive_fold_accuracies, format_number, format_sum
from .support.generators import (
    generate_column,
    generate_labels,
    generate_length,
    generate_small_feature_count,
    generate_tie_free_table,
    select_items,
)
from .support.preconditions import is_valid_dataset, is_valid_fold
from .support.randomness import shuffle_copy
from .support.results import make_rounding_bugs, make_single_item_bugs
from .support.splits import build_folds, expect_folds, make_fold_bugs
from .support.voting import has_ties_for_any_query


def check_k_fold(implementation, n, k):
    expect_folds(implementation(n, k), n, k)


def generate_k_fold_case(rng, size):
    n = rng.randint(2, 2 + size * size // 3)
    return n, rng.randint(2, min(n, 12))


def build_contiguous_folds(boundaries, n):
    """Return folds whose test lists run from each of `boundaries` to the next."""
    return build_folds([list(range(*bounds)) for bounds in pairwise(boundaries)], n)


def split_evenly(n, k):
    return build_contiguous_folds([fold * n // k for fold in range(k + 1)], n)


def drop_remainder(n, k):
    return build_contiguous_folds([fold * (n // k) for fold in range(k + 1)], n)


def put_remainder_in_last_fold(n, k):
    return build_contiguous_folds([fold * (n // k) for fold in range(k)] + [n], n)


K_FOLD_TASK = Task(
    "k_fold",
    check_k_fold,
    examples=[(5, 2), (11, 4), (7, 7)],
    generate_case=generate_k_fold_case,
    cases_per_size=10,
    # CPython caches the ints up to 1024, so `is` in place of == fails only above that.
    large_cases=[(300, 10), (49, 49), (1030, 2)],
    is_valid_case=lambda n, k: 2 <= k <= n,
    reference_functions=[
        splitting.cut_fold,
        splitting.stratified_k_fold,
        knn.KFold.split,
    ],
    hints=[
        "Decide which fold tests each row. A fold's training list is then all the rest.",
        "Assign the rows round-robin: row i is a test row of fold i % k.",
    ],
    known_bugs={
        "n % k rows are in no test list, since k folds of n // k rows leave that "
        "remainder. Give one extra row each to n % k of the folds.": drop_remainder,
        "The test sizes are unbalanced. n % k of the folds must have n // k + 1 test "
        "rows, and the others n // k.": put_remainder_in_last_fold,
        **make_fold_bugs(split_evenly),
    },
)


def generate_values_case(rng, size):
    return (generate_column(rng, size, generate_length(rng, size, minimum=2)),)


def derive_mean_and_std(values):
    mean = fmean(values)
    squares = [(x - mean) ** 2 for x in values]
    return (
        f"mean {format_number(mean)}, sum of squared differences {format_sum(squares)}, "
        f"divided by {len(values) - 1} is {format_number(variance(values))}, "
        f"square root {format_number(stdev(values))}"
    )


def make_mean_and_std(compute_std):
    """Return a function that gives the correct mean, and compute_std(values)."""
    return lambda values: (fmean(values), compute_std(values))


MEAN_AND_STD_TASK = Task(
    "mean_and_std",
    make_equality_check(make_mean_and_std(stdev)),
    examples=[([1, 3, 5],), ([74.2, 90.3, 58.1, 80.6, 90.3],), ([2, 2],)],
    generate_case=generate_values_case,
    derive=derive_mean_and_std,
    is_valid_case=lambda values: len(values) >= 2,
    reference_functions=[experiments.mean_and_std],
    hints=[
        "The standard deviation depends on the mean, so make two passes over the values.",
        "Sum the squared differences from the mean. Divide by (n - 1), in parentheses, "
        "and take the square root last.",
    ],
    known_bugs={
        "It divides by n. The sample standard deviation divides by n - 1.": (
            make_mean_and_std(pstdev)
        ),
        "That is the variance. Take its square root.": make_mean_and_std(variance),
        "That is the population variance. Divide by n - 1, and take the square root.": (
            make_mean_and_std(pvariance)
        ),
        "x / n - 1 divides first. Put n - 1 in parentheses.": [
            make_mean_and_std(lambda values: (pvariance(values) - 1) ** 0.5),
            make_mean_and_std(lambda values: math.sqrt(pvariance(values) - 1)),
            make_mean_and_std(lambda values: abs(pvariance(values) - 1) ** 0.5),
        ],
        "The square root is taken before the division. Divide by n - 1 first.": (
            make_mean_and_std(lambda values: stdev(values) / math.sqrt(len(values) - 1))
        ),
        "That is a standard error, which is smaller by a factor of about sqrt(n). Divide "
        "once, by n - 1, inside the square root.": [
            make_mean_and_std(lambda values: stdev(values) / math.sqrt(len(values))),
            make_mean_and_std(lambda values: pstdev(values) / math.sqrt(len(values))),
        ],
        "The two results are swapped. The mean comes first.": (
            lambda values: (stdev(values), fmean(values))
        ),
        **make_rounding_bugs(make_mean_and_std(stdev)),
    },
)


class ShortReprClassifier(knn.KNeighborsClassifier):
    """The library's classifier, with a repr that is short enough for a message."""

    def __repr__(self):
        return f"KNeighborsClassifier({self.n_neighbors})"


def generate_cross_validation_case(rng, size):
    row_count = 3 + size // 2 + rng.randint(0, 1)
    X = generate_tie_free_table(rng, row_count, generate_small_feature_count(rng, size))
    y = generate_labels(rng, size, row_count)
    splitter = knn.KFold(rng.randint(2, 2 + size // 4), shuffle=True, random_state=rng)
    folds = list(splitter.split(X))
    if size > 4:
        # Unsorted indices, and one row that is in neither list.
        folds = [
            (shuffle_copy(train, rng)[1:], shuffle_copy(test, rng))
            for train, test in folds
        ]
    k = rng.choice([1, 3]) if row_count > 7 else 1
    return ShortReprClassifier(k), X, y, folds


def is_valid_cross_validation_case(model, X, y, folds):
    """Return whether each fold is valid, and no score depends on the order of its rows."""
    if not is_valid_dataset(X, y) or not folds:
        return False
    for train, test in folds:
        if not is_valid_fold(train, test, len(X)) or len(train) < model.n_neighbors:
            return False
        X_train, X_test = select_items(X, train), select_items(X, test)
        if has_ties_for_any_query(X_train, X_test, knn.euclidean):
            return False
    return True


def derive_cross_validation(model, X, y, folds):
    y_true_by_fold, y_pred_by_fold = [], []
    for train, test in folds:
        classifier = knn.KNeighborsClassifier(model.n_neighbors)
        classifier.fit(select_items(X, train), select_items(y, train))
        y_true_by_fold.append(select_items(y, test))
        y_pred_by_fold.append(classifier.predict(select_items(X, test)))
    return derive_fold_accuracies(y_true_by_fold, y_pred_by_fold)


def index_with_list(model, X, y, folds):
    train, _ = folds[0]
    return X[train]


TWO_FOLDS = [([0, 2], [1, 3]), ([0, 1], [2, 3])]

CROSS_VALIDATE_TASK = Task(
    "cross_validate",
    make_equality_check(knn.cross_val_score),
    examples=[(ShortReprClassifier(1), [[0], [1], [7], [9]], list("aabb"), TWO_FOLDS)],
    generate_case=generate_cross_validation_case,
    cases_per_size=5,
    derive=derive_cross_validation,
    is_valid_case=is_valid_cross_validation_case,
    reference_functions=[
        experiments.cross_validate,
        experiments.learning_curve,
        knn.cross_val_score,
        knn.accuracy_by_k,
    ],
    hints=[
        "The folds hold indices, but fit and score take rows and labels.",
        "In a loop over the folds: select the training rows and labels, fit, select the "
        "test rows and labels, and append the score.",
    ],
    known_bugs={
        **VALIDATOR_BUGS,
        "That is the mean. Return the list, with one accuracy for each fold.": (
            lambda *case: fmean(score_folds(*case))
        ),
        "Only one fold's score is returned. Collect them all, and return after the loop.": (
            make_single_item_bugs([score_folds])
        ),
        **make_rounding_bugs(score_folds),
        "A list cannot be indexed by a list. Select the rows one index at a time.": (
            index_with_list
        ),
    },
)

TASKS = [K_FOLD_TASK, MEAN_AND_STD_TASK, CROSS_VALIDATE_TASK]
