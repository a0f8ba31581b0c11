"""A spy model, which records each fit and prediction, and checks of that record.

An experiment that shuffles has no single correct result, so its calls are checked.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from knn_from_scratch.grader.task import CheckFailure, abbreviate_value

from .generators import make_single_feature_rows, select_items
from .preconditions import is_valid_dataset
from .randomness import SeededRandom, expect_reproducible
from .results import flatten_lists, is_sequence
from .splits import has_duplicates, list_other_indices

MIN_ROWS_FOR_RANDOMNESS_CHECK = 20

# Feedback for the rules of `expect_valid_fits` and `expect_every_label`.
REPLACEMENT_FEEDBACK = (
    "A training set holds the same row more than once. Sample without replacement: "
    "rng.sample never repeats an item, but rng.choice and rng.randint can."
)
ACCUMULATED_ROWS_FEEDBACK = (
    "A training set holds all the rows of the previous fit, and then repeats some. "
    "Create new lists for each fit."
)
DUPLICATE_ROWS_FEEDBACK = (
    "Duplicate rows can have different labels, and each must keep its own. Select rows "
    "by index: a search by value, such as X.index(row), finds only the first."
)
MISALIGNED_LABELS_FEEDBACK = (
    "Rows are paired with other rows' labels. Select the indices once, and use the same "
    "ones for X and for y."
)


@dataclass
class FitRecord:
    """One call of fit, and the predictions after it. A row's first cell is its index."""

    classes: list
    rows: list
    labels: list
    train: list
    test: list = field(default_factory=list)
    predictions: list = field(default_factory=list)  # one for each index in `test`

    @cached_property
    def checksum(self):
        return sum(i * i + 1 for i in self.train)

    def predict_label(self, index):
        """Return a label from a hash of `index` and the training set, so that fits differ."""
        remainder = (self.checksum + index * index // 3) % 5
        if remainder < 2:
            return self.classes[1]
        if remainder == 2 and len(self.classes) > 2:
            return self.classes[2]
        return self.classes[0]

    def compute_accuracy(self, y):
        return fmean([label == y[i] for label, i in zip(self.predictions, self.test)])


def get_row_index(row):
    """Return the index in the first cell of `row`, even if it was converted to a float."""
    cell = row[0]
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


# A global, because the implementation receives a copy of the spy.
RECORDED_FITS = []


class SpyModel:
    """A model that appends each fit to RECORDED_FITS, and predicts one of `classes`."""

    __name__ = "model"

    def __init__(self, classes="ab"):
        self.classes = classes
        self.last_fit = None

    def fit(self, X, y):
        if len(X) != len(y) or not all(map(is_sequence, X)):
            raise ValueError(
                "fit takes a list of rows X, and a label in y for each, "
                f"got X = {abbreviate_value(X, 40)}, y = {abbreviate_value(y, 40)}"
            )
        rows = [list(row) for row in X]
        self.last_fit = FitRecord(
            self.classes, rows, list(y), list(map(get_row_index, X))
        )
        RECORDED_FITS.append(self.last_fit)
        return self

    def predict(self, X):
        if self.last_fit is None:
            raise ValueError("the model is not fitted yet: call fit first")
        if not all(map(is_sequence, X)):
            raise ValueError(f"X must be a list of rows, got {abbreviate_value(X, 40)}")
        indices = list(map(get_row_index, X))
        predictions = [self.last_fit.predict_label(i) for i in indices]
        self.last_fit.test += indices
        self.last_fit.predictions += predictions
        return predictions

    def score(self, X, y):
        if len(X) != len(y) or not X:
            raise ValueError(
                "score takes one or more rows and a label for each, "
                f"got {len(X)} rows and {len(y)} labels"
            )
        return fmean(
            [predicted == label for predicted, label in zip(self.predict(X), y)]
        )


def record_fits(implementation, *case):
    """Call implementation(*case). Return its result, and the fits that it made."""
    RECORDED_FITS.clear()
    return implementation(*case), list(RECORDED_FITS)


def generate_spy_arguments(rng, row_count):
    """Return the first three arguments of an experiment: model, X, y."""
    X = make_single_feature_rows(range(row_count))
    return SpyModel(), X, rng.choices("ab", k=row_count)


def is_valid_spy_data(X, y):
    """Return whether each row of X is [its index], and has a label in y."""
    return is_valid_dataset(X, y) and all(row == [i] for i, row in enumerate(X))


def are_distinguishable_fractions(fractions, available_count):
    """Return whether each fraction gives a distinct, non-zero training set size.

    That must hold whether fraction * available_count is rounded up or down.
    """
    sizes = []
    for fraction in fractions:
        exact_size = fraction * available_count
        sizes += {math.floor(exact_size), math.ceil(exact_size)}
    is_in_range = all(1 <= size <= available_count for size in sizes)
    return len(sizes) > 0 and is_in_range and not has_duplicates(sizes)


def expect_valid_fits(fits, X, y):
    """Raise CheckFailure unless each fit has distinct rows of X with their own labels.

    Each fit must also be tested, and only on rows that it was not trained on.
    """
    for previous, fit in zip([None, *fits], fits):
        for row in fit.rows:
            if row not in X:
                message = (
                    f"but it trained on {abbreviate_value(row)}, which is not in X"
                )
                raise CheckFailure(message, "unknown row")
        if has_duplicates(fit.train):
            rule = "repeated row"
            if previous is not None and has_proper_prefix(fit.train, previous.train):
                rule = "accumulated rows"
            indices = abbreviate_value(fit.train)
            raise CheckFailure(
                f"but it trained on the rows {indices}, with repeats", rule
            )
        expected_labels = select_items(y, fit.train)
        if fit.labels != expected_labels:
            raise CheckFailure(
                f"but it fitted the rows {abbreviate_value(fit.train, 50)} with the labels "
                f"{abbreviate_value(fit.labels, 50)}, not "
                f"{abbreviate_value(expected_labels, 50)}",
                "misaligned labels",
            )
    for fit in fits:
        if not fit.test:
            raise CheckFailure(
                f"but it fitted the rows {abbreviate_value(fit.train)} and then called "
                "neither score nor predict",
                "unused fit",
            )
        if overlap := sorted(set(fit.train) & set(fit.test)):
            raise CheckFailure(
                f"but it tested the rows {abbreviate_value(overlap)} after training on them",
                "leakage",
            )


def has_duplicate_rows(X):
    return any(X.count(row) > 1 for row in X)


def expect_every_label(fits, y):
    """Raise CheckFailure if a label of y is in no fit.

    The spy cannot tell duplicate rows apart, so this is all that it can check on them.
    """
    fitted_labels = flatten_lists(fit.labels for fit in fits)
    for label in y:
        if label not in fitted_labels:
            message = f"but no fit had a row with the label {label!r}"
            raise CheckFailure(message, "missing label")


def has_proper_prefix(items, prefix):
    return len(items) > len(prefix) and items[: len(prefix)] == prefix


def has_fraction(fit, fraction, available_count):
    """Return whether `fit` has fraction * available_count rows, rounded up or down."""
    return abs(len(fit.train) - fraction * available_count) < 1


def group_fits(fits, X, y, fractions, fold_count, repeat_count):
    """Return the fits as groups[fraction][repeat][fold].

    Raise CheckFailure unless they are those of repeated cross-validation.
    """
    expect_valid_fits(fits, X, y)
    group_size = repeat_count * fold_count
    expected_count = group_size * len(fractions)
    if len(fits) != expected_count:
        raise CheckFailure(
            f"but it fitted {len(fits)} times, not repeats x folds x fractions = "
            f"{repeat_count} x {fold_count} x {len(fractions)} = {expected_count}",
            "fit count",
        )
    groups = []
    for fraction in fractions:
        group = [
            fit for fit in fits if has_fraction(fit, fraction, len(y) - len(fit.test))
        ]
        if len(group) != group_size:
            sizes = abbreviate_value(sorted({len(fit.train) for fit in fits}))
            raise CheckFailure(
                f"but its training sizes were {sizes}, and {group_size} fits should use "
                f"{fraction} of a fold's training rows",
                "training size",
            )
        groups.append(group_fits_by_repeat(group, fold_count, len(y)))
        if len(y) >= MIN_ROWS_FOR_RANDOMNESS_CHECK:
            expect_new_folds(groups[-1])
            if fraction == 0.5:
                expect_new_subsamples(group, len(y))
    return groups


def group_fits_by_repeat(fits, fold_count, row_count):
    """Return the fits of each repeat, whether the outer loop was over repeats or folds."""
    repeat_count = len(fits) // fold_count
    repeat_major = [
        fits[i * fold_count : (i + 1) * fold_count] for i in range(repeat_count)
    ]
    fold_major = [fits[i::repeat_count] for i in range(repeat_count)]
    for grouping in (repeat_major, fold_major):
        tested = [
            sorted(flatten_lists(fit.test for fit in repeat)) for repeat in grouping
        ]
        if tested == [list(range(row_count))] * repeat_count:
            return grouping
    test_sets_text = abbreviate_value([fit.test for fit in fits])
    message = (
        f"but its test sets, {test_sets_text}, do not test each row once in each repeat"
    )
    raise CheckFailure(message, "not a partition")


def expect_new_folds(repeats):
    """Raise CheckFailure if three or more repeats all have the same test sets."""
    tests = [sorted(sorted(fit.test) for fit in repeat) for repeat in repeats]
    if len(repeats) > 2 and all(other == tests[0] for other in tests):
        raise CheckFailure(
            f"but all {len(repeats)} repeats had the test sets {abbreviate_value(tests[0])}",
            "same folds",
        )


def expect_new_subsamples(fits, row_count):
    """Raise CheckFailure if subsamples all take the same positions of their training lists.

    That happens if each is drawn by a new generator with a fixed seed.
    """
    positions_by_size = {}
    for fit in fits:
        available = list_other_indices(fit.test, row_count)
        positions = tuple(sorted(available.index(i) for i in fit.train))
        positions_by_size.setdefault((len(available), len(positions)), []).append(
            positions
        )
    largest_group = max(positions_by_size.values(), key=len)
    if len(largest_group) > 2 and len(set(largest_group)) == 1:
        raise CheckFailure(
            f"but {len(largest_group)} fits all took the positions "
            f"{abbreviate_value(list(largest_group[0]))} of their training lists",
            "same subsamples",
        )


def expect_seeded_folds(implementation, *case):
    """Raise CheckFailure unless the last argument, rng, determines the folds."""
    expect_reproducible(implementation, *case)
    first_tests = set()
    for seed in range(4):
        _, fits = record_fits(implementation, *case[:-1], SeededRandom(seed))
        first_tests.add(frozenset(fits[0].test))
    if len(first_tests) == 1:
        raise CheckFailure(
            "and makes the same folds for all 4 seeds tried", "seed ignored"
        )
