"""Checks for exercise 10: holdout splits.

The results are random, so most known bugs are matched by the rule that they violate.
Their feedback must hold for any code that violates that rule.
"""

import random
from collections import Counter

import knn_from_scratch as knn
from knn_from_scratch import splitting
from knn_from_scratch.grader.task import (
    CheckFailure,
    Task,
    abbreviate_value,
    describe_type,
)

from .support.derivations import format_number
from .support.generators import (
    choose_from_prefix,
    generate_labels,
    generate_length,
    generate_table,
    make_single_feature_rows,
    select_items,
)
from .support.preconditions import are_valid_labels, is_valid_dataset
from .support.randomness import (
    USE_RNG_FEEDBACK,
    SeededRandom,
    expect_random_selection,
    expect_reproducible,
    generate_rng,
    shuffle_copy,
)
from .support.results import expect_length, is_sequence
from .support.splits import expect_indices, expect_partition, list_other_indices

PART_NAMES = ["X_train", "X_test", "y_train", "y_test"]
# The cases with these arguments are also checked for randomness.
SIX_ROWS = make_single_feature_rows(range(6))
THIRTY_ROWS = make_single_feature_rows(range(30))
TWO_CLASSES = list("aaaabbbb")
FIVE_CLASSES = list("aaaabbbbccccccddddeeee")

REFERENCE_SPLITTERS = [knn.train_test_split, splitting.holdout]
SEED_IGNORED_FEEDBACK = (
    "The split does not depend on the seed. Shuffle with the rng argument, without "
    "seeding it again, and build the result from the shuffled order."
)
MISSING_ROW_FEEDBACK = (
    "A row is missing from the result. Every row that is not selected for testing must "
    "be in the training set."
)


def convert_to_tuples(rows):
    return [tuple(row) for row in rows]


def expect_four_lists(result, X, y):
    """Return `result`. Raise CheckFailure unless it is four lists of items of X and y."""
    parts = expect_length(result, 4, f"four lists: {', '.join(PART_NAMES)}")
    for name, part in zip(PART_NAMES, parts):
        if not is_sequence(part):
            raise CheckFailure(
                f"but {name} is {describe_type(part)}, not a list", "shape"
            )
    for name, part in zip(PART_NAMES[:2], parts):
        for row in part:
            if not is_sequence(row) or list(row) not in X:
                rule = (
                    "labels in X_test"
                    if name == "X_test" and row in y
                    else "unknown row"
                )
                message = f"but {abbreviate_value(row)} in {name} is not a row of X"
                raise CheckFailure(message, rule)
    for name, part in zip(PART_NAMES[2:], parts[2:]):
        for label in part:
            if label not in y:
                message = f"but {abbreviate_value(label)} in {name} is not a label of y"
                raise CheckFailure(message, "unknown label")
    return parts


def check_holdout(implementation, X, y, n_test, rng):
    result = implementation(X, y, n_test, rng)
    X_train, X_test, y_train, y_test = expect_four_lists(result, X, y)
    # Tuples are hashable, so a Counter can hold them.
    train, test, rows = map(convert_to_tuples, (X_train, X_test, X))
    expect_partition(train, test, rows)
    if len(test) != n_test:
        rule = "swapped" if len(train) == n_test else "test size"
        raise CheckFailure(
            f"but len(X_test) is {len(test)}, not n_test = {n_test}", rule
        )
    if (len(y_train), len(y_test)) != (len(train), len(test)):
        raise CheckFailure(
            f"but y_train and y_test have {len(y_train)} and {len(y_test)} labels, for "
            f"{len(train)} and {len(test)} rows",
            "label count",
        )
    actual_pairs = Counter(zip(train + test, [*y_train, *y_test]))
    expected_pairs = Counter(zip(rows, y))
    for (row, label), count in actual_pairs.items():
        if count > expected_pairs[row, label]:
            raise CheckFailure(
                f"but it pairs {list(row)} with {abbreviate_value(label)} {count} time(s), "
                f"and X and y do so {expected_pairs[row, label]} time(s)",
                "misaligned labels",
            )
    if (X, n_test) in [(SIX_ROWS, 3), (THIRTY_ROWS, 6)]:

        def select_test_indices(seeded_rng):
            _, X_test, _, _ = implementation(X, y, n_test, seeded_rng)
            return [index for [index] in X_test]

        expect_reproducible(implementation, X, y, n_test, rng)
        expect_random_selection(select_test_indices, range(len(X)), "test rows")


def generate_holdout_case(rng, size):
    row_count = generate_length(rng, size, minimum=2)
    if size < 7:
        X = make_single_feature_rows(range(1, row_count + 1))
        y = list("abcdefg"[:row_count])
    else:
        # Duplicate rows fail an implementation that identifies rows by value.
        X, y = generate_table(rng, 2, row_count), generate_labels(rng, size, row_count)
    return X, y, rng.randint(1, row_count - 1), generate_rng(rng)


def slice_order(order, n_test):
    return order[n_test:], order[:n_test]


def select_parts(X, y, train, test):
    """Return X_train, X_test, y_train, y_test for the indices `train` and `test`."""
    return tuple(
        select_items(items, part) for items in (X, y) for part in (train, test)
    )


def make_holdout(partition=slice_order, shuffle=shuffle_copy):
    """Return a holdout split, which is correct unless an argument is given."""

    def split_rows(X, y, n_test, rng):
        return select_parts(X, y, *partition(shuffle(range(len(X)), rng), n_test))

    return split_rows


def make_sampling_holdout(select_test):
    """Return a holdout split whose test indices are select_test(indices, n_test, rng)."""

    def split_rows(X, y, n_test, rng):
        test = select_test(range(len(X)), n_test, rng)
        return select_parts(X, y, list_other_indices(test, len(X)), test)

    return split_rows


def shuffle_separately(*case):
    X_train, X_test, _, _ = make_holdout()(*case)
    _, _, y_train, y_test = make_holdout()(*case)
    return X_train, X_test, y_train, y_test


def return_training_lists_first(*case):
    X_train, X_test, y_train, y_test = make_holdout()(*case)
    return X_train, y_train, X_test, y_test


def exclude_rows_by_value(X, y, n_test, rng):
    """Return a split in which no training row equals a test row."""
    test = rng.sample(range(len(X)), n_test)
    train = [i for i, row in enumerate(X) if row not in select_items(X, test)]
    return select_parts(X, y, train, test)


def sample_with_replacement(indices, n_test, rng):
    return rng.choices(indices, k=n_test)


def sample_and_deduplicate(indices, n_test, rng):
    return sorted(set(rng.choices(indices, k=n_test)))


def sample_independently(indices, n_test, rng):
    return [i for i in indices if rng.random() < n_test / len(indices)]


def rotate_order(order, rng):
    start = rng.randrange(len(order))
    return [*order[start:], *order[:start]]


HOLDOUT_SPLIT_TASK = Task(
    "holdout_split",
    check_holdout,
    examples=[
        (SIX_ROWS, list("abcdef"), 3, SeededRandom(1)),
        # A small test set exposes a bias towards the first or the last rows.
        (THIRTY_ROWS, list("abc" * 10), 6, SeededRandom(1)),
    ],
    generate_case=generate_holdout_case,
    is_valid_case=lambda X, y, n_test, rng: (
        is_valid_dataset(X, y) and 1 <= n_test < len(X)
    ),
    reference_functions=REFERENCE_SPLITTERS,
    hints=[
        "X and y must be shuffled in the same order. What could you shuffle instead?",
        "Shuffle a list of the indices with rng.shuffle, which works in place. Slice it "
        "at n_test, and build all four lists from the two slices.",
    ],
    known_bugs={
        SEED_IGNORED_FEEDBACK: make_holdout(shuffle=lambda order, rng: order),
        "Rows are paired with other rows' labels. Select the indices once, and use the "
        "same ones for X and for y.": shuffle_separately,
        MISSING_ROW_FEEDBACK: make_holdout(
            lambda order, n: (order[n + 1 :], order[:n])
        ),
        "A test row is also a training row. Every row must be in exactly one of the two "
        "sets.": make_holdout(lambda order, n: (order[n - 1 :], order[:n])),
        "The training set has n_test rows here. The test set must have n_test rows, and "
        "the training set all the others.": (
            make_holdout(lambda order, n: (order[:n], order[n:]))
        ),
        "The second list holds labels. The order is X_train, X_test, y_train, y_test.": (
            return_training_lists_first
        ),
        "Only a few of the possible splits occur. Any n_test rows must be able to form "
        "the test set, as after a shuffle of all the indices.": (
            make_holdout(shuffle=rotate_order)
        ),
        USE_RNG_FEEDBACK: make_holdout(
            shuffle=lambda order, rng: shuffle_copy(order, random)
        ),
        "A value that should be a list is None. rng.shuffle, like sort and append, works "
        "in place and returns None, so do not assign its result.": (
            make_holdout(shuffle=lambda order, rng: rng.shuffle(list(order)))
        ),
        "A row occurs more than once in the result. Use each index exactly once: "
        "rng.sample never repeats an item, but rng.choice and rng.randint can.": (
            make_sampling_holdout(sample_with_replacement)
        ),
        "The test set must have exactly n_test rows, for every seed. Select n_test "
        "distinct indices in one step, by shuffling and slicing or with rng.sample.": [
            make_sampling_holdout(sample_and_deduplicate),
            make_sampling_holdout(sample_independently),
        ],
        "X may hold duplicate rows, and each must be in the result once. Identify rows "
        "by index, not by value.": exclude_rows_by_value,
        "A range is immutable, so it cannot be shuffled. Convert it to a list first.": (
            make_holdout(shuffle=lambda order, rng: rng.shuffle(order))
        ),
    },
)


def describe_disproportion(y, selected, fraction):
    """Describe a class that does not have `fraction` of its rows selected, or return ""."""
    selected_counts = Counter(y[i] for i in selected)
    for label, count in Counter(y).items():
        if abs(selected_counts[label] - fraction * count) > 1 + 1e-9:
            return (
                f"{selected_counts[label]} of the {count} rows of class {label!r}; expected "
                f"{fraction} * {count} = {format_number(fraction * count)}, to within 1"
            )
    return ""


def check_stratified(implementation, y, fraction, rng):
    train, test = expect_length(
        implementation(y, fraction, rng), 2, "two lists: train, test"
    )
    train = expect_indices(train, len(y), "the training list")
    test = expect_indices(test, len(y), "the test list")
    expect_partition(train, test, range(len(y)))
    if disproportion := describe_disproportion(y, test, fraction):
        if not describe_disproportion(y, train, fraction):
            rule = "swapped"
        elif abs(len(test) - fraction * len(y)) <= 1:
            rule = "not stratified"
        else:
            rule = "test size"
        raise CheckFailure(f"but the test list has {disproportion}", rule)
    if y in (TWO_CLASSES, FIVE_CLASSES) and fraction == 0.5:

        def select_test_indices(seeded_rng):
            _, test = implementation(y, fraction, seeded_rng)
            return test

        expect_reproducible(implementation, y, fraction, rng)
        expect_random_selection(select_test_indices, range(len(y)), "test rows")
    if y == TWO_CLASSES and fraction == 0.5:
        expect_hash_independence(implementation, y, fraction, rng)


def override_label_hashes(y, order):
    """Return the labels as strings whose hashes make a set iterate in `order`.

    The results of str(), repr() and f-strings on them have the same hashes.
    """

    class Label(str):
        def __hash__(self):
            return order.index(self.strip("'"))

        def __str__(self):
            return self

        def __repr__(self):
            return Label(super().__repr__())

        def __format__(self, specification):
            return self

    return [Label(label) for label in y]


def expect_hash_independence(implementation, y, fraction, rng):
    """Raise CheckFailure if the split depends on the iteration order of a set of labels."""
    _, first_test = implementation(override_label_hashes(y, "ab"), fraction, rng)
    _, second_test = implementation(override_label_hashes(y, "ba"), fraction, rng)
    if set(first_test) != set(second_test):
        raise CheckFailure(
            "but in another Python process, the same seed can select the test rows "
            f"{abbreviate_value(first_test)}",
            "hash order",
        )


def generate_stratified_case(rng, size):
    y = generate_labels(rng, size, rng.randint(size + 1, 2 + size * size // 2))
    if rng.random() < 0.3:
        y += y[:1] * size * 2  # class imbalance
    fraction = choose_from_prefix(rng, size + 1, [0.5, 0.25, 0.75, 0.2, 0.1, 0.33])
    if rng.random() < 0.3:
        y.sort()
    return y, fraction, generate_rng(rng)


def is_valid_stratified_case(y, fraction, rng):
    return are_valid_labels(y) and len(y) >= 2 and 0 < fraction < 1


def make_stratified_split(
    partition=slice_order, shuffle=shuffle_copy, list_classes=dict.fromkeys
):
    """Return a stratified split, which is correct unless an argument is given."""

    def split_indices(y, fraction, rng):
        train, test = [], []
        for label in list_classes(y):
            order = shuffle([i for i in range(len(y)) if y[i] == label], rng)
            class_train, class_test = partition(order, round(fraction * len(order)))
            train += class_train
            test += class_test
        return train, test

    return split_indices


def split_without_stratifying(y, fraction, rng):
    return make_stratified_split()(["one class"] * len(y), fraction, rng)


def shuffle_two_classes_only(y, fraction, rng):
    first_classes = list(dict.fromkeys(y))[:2]

    def shuffle_class(indices, rng):
        return shuffle_copy(indices, rng) if y[indices[0]] in first_classes else indices

    return make_stratified_split(shuffle=shuffle_class)(y, fraction, rng)


def list_classes_in_string_hash_order(y):
    label_by_name = {str(label): label for label in y}
    return [label_by_name[name] for name in set(label_by_name)]


STRATIFIED_SPLIT_TASK = Task(
    "stratified_split",
    check_stratified,
    examples=[
        (TWO_CLASSES, 0.5, SeededRandom(1)),
        (FIVE_CLASSES, 0.5, SeededRandom(1)),
    ],
    generate_case=generate_stratified_case,
    cases_per_size=10,
    is_valid_case=is_valid_stratified_case,
    reference_functions=REFERENCE_SPLITTERS,
    hints=[
        "A stratified split is an ordinary holdout split, done once for each class.",
        "Collect each class's indices. Shuffle them, slice them at test_fraction of their "
        "number, and add the two slices to the two lists.",
    ],
    known_bugs={
        "The test size is correct, but the classes are not in proportion. Take "
        "test_fraction of each class's own rows.": split_without_stratifying,
        SEED_IGNORED_FEEDBACK: make_stratified_split(shuffle=lambda order, rng: order),
        "Some rows are in the same list for every seed. Any row of any class must be "
        "able to be in either list.": shuffle_two_classes_only,
        "The first list has the proportions that the second should have. Return the "
        "training list first, and give test_fraction of each class to the test list.": (
            make_stratified_split(lambda order, n: (order[:n], order[n:]))
        ),
        "The result depends on the iteration order of a set of strings, which differs "
        "between Python processes. Sort the classes first.": [
            make_stratified_split(list_classes=set),
            make_stratified_split(list_classes=list_classes_in_string_hash_order),
        ],
        MISSING_ROW_FEEDBACK: (
            make_stratified_split(lambda order, n: (order[n + 1 :], order[:n]))
        ),
        USE_RNG_FEEDBACK: (
            make_stratified_split(
                shuffle=lambda order, rng: shuffle_copy(order, random)
            )
        ),
        "A row count must be an int. For a class of m rows, use round(test_fraction * m).": [
            make_stratified_split(lambda order, n: order[: float(n)]),
            make_stratified_split(lambda order, n: random.sample(order, float(n))),
        ],
        "Each list must hold only indices of y, from 0 to len(y) - 1: no labels, and no "
        "nested lists.": lambda *case: [
            [part] for part in make_stratified_split()(*case)
        ],
    },
)

TASKS = [HOLDOUT_SPLIT_TASK, STRATIFIED_SPLIT_TASK]
