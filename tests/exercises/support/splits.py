"""Checks of splits and folds, and the known bugs of any k-fold splitter."""

from collections import Counter

from knn_from_scratch.grader.task import CheckFailure, abbreviate_value, describe_type

from .results import (
    expect_length,
    flatten_lists,
    is_sequence,
    is_table,
    transform_results,
    transpose_rows,
)


def is_index(value, row_count):
    return type(value) is int and 0 <= value < row_count


def expect_indices(actual, row_count, name):
    """Return `actual` as a list. Raise CheckFailure unless it holds only row indices."""
    if not isinstance(actual, list | tuple | set | frozenset):
        message = f"but {name} is {describe_type(actual)}; expected a list of indices"
        raise CheckFailure(message, "shape")
    for item in actual:
        if not is_index(item, row_count):
            raise CheckFailure(
                f"but {abbreviate_value(item, 30)} in {name} is not an index from 0 to "
                f"{row_count - 1}",
                "invalid index",
            )
    return list(actual)


def has_duplicates(items):
    return len(set(items)) < len(items)


def is_balanced(counts):
    return max(counts) - min(counts) <= 1


def is_permutation(items, row_count):
    """Return whether `items` holds each index from 0 to row_count - 1 exactly once."""
    return len(items) == row_count and all(i in items for i in range(row_count))


def count_class_per_fold(y, test_sets, label):
    """Return the number of rows of class `label` in each test list."""
    return [sum(y[i] == label for i in test) for test in test_sets]


def expect_partition(train, test, all_rows, prefix=""):
    """Raise CheckFailure unless `train` and `test` together hold exactly `all_rows`."""
    actual_counts = Counter(train) + Counter(test)
    for item, expected_count in Counter(all_rows).items():
        actual_count = actual_counts[item]
        if actual_count == expected_count:
            continue
        value = list(item) if isinstance(item, tuple) else item
        subject = f"but {prefix}row {abbreviate_value(value)}"
        if expected_count > 1:
            raise CheckFailure(
                f"{subject} occurs {expected_count} times in the input and "
                f"{actual_count} in the result",
                "duplicate count",
            )
        if item in train and item in test:
            raise CheckFailure(
                f"{subject} is in both the training set and the test set", "overlap"
            )
        if actual_count:
            raise CheckFailure(
                f"{subject} occurs {actual_count} times, not once", "repeated row"
            )
        raise CheckFailure(
            f"{subject} is in neither the training set nor the test set", "missing row"
        )


def expect_folds(result, row_count, k):
    """Return `result` as folds. Raise CheckFailure unless it is a valid k-fold split."""
    folds = expect_index_pairs(result, row_count, k)
    training_sets, test_sets = transpose_rows(folds)
    expect_each_row_tested_once(training_sets, test_sets, row_count)
    for index, (train, test) in enumerate(folds):
        expect_partition(train, test, range(row_count), f"in fold {index}, ")
    sizes = [len(test) for test in test_sets]
    if not is_balanced(sizes):
        message = f"but the test sizes {abbreviate_value(sizes)} differ by more than 1"
        raise CheckFailure(message, "unbalanced")
    return folds


def expect_index_pairs(result, row_count, k):
    """Return `result` as k pairs of index lists. Raise CheckFailure if it is not that."""
    expected = f"{k} pairs of (training indices, test indices)"
    if (
        k != 2
        and is_table(result, 2, k)
        and all(map(is_sequence, flatten_lists(result)))
    ):
        raise CheckFailure(
            f"which is two lists of {k}; expected {expected}", "transposed"
        )
    if is_table(result, 1, 2):
        raise CheckFailure(f"which is one pair; expected {expected}", "one pair")
    if is_table(result, k, None) and is_permutation(flatten_lists(result), row_count):
        message = f"which is {k} lists of indices; expected {expected}"
        raise CheckFailure(message, "test lists only")
    folds = []
    for index, fold in enumerate(expect_length(result, k, f"{k} pairs")):
        train, test = expect_length(fold, 2, "a pair: train, test", f"but fold {index}")
        train = expect_indices(train, row_count, f"the training list of fold {index}")
        test = expect_indices(test, row_count, f"the test list of fold {index}")
        folds.append((train, test))
    return folds


def expect_each_row_tested_once(training_sets, test_sets, row_count):
    """Raise CheckFailure unless each row index is in exactly one of `test_sets`."""
    tested = flatten_lists(test_sets)
    if sorted(tested) == list(range(row_count)):
        return
    if is_permutation(flatten_lists(training_sets), row_count):
        index = next(i for i in range(row_count) if tested.count(i) != 1)
        raise CheckFailure(
            f"but row {index} is in {tested.count(index)} test lists and 1 training list",
            "swapped",
        )
    # Two more specific rules can be identified from the test lists as a whole.
    rule = ""
    if not has_duplicates(tested) and len(tested) == row_count - row_count % len(
        test_sets
    ):
        rule = "remainder dropped"
    elif is_permutation(test_sets[-1], row_count):
        rule = "all rows in one test list"
    for i in range(row_count):
        count = tested.count(i)
        if count == 0:
            raise CheckFailure(
                f"but row {i} is in no test list", rule or "untested row"
            )
        if count > 1:
            message = f"but row {i} is tested {count} times, not once"
            raise CheckFailure(message, rule or "retested row")


def list_other_indices(test, row_count):
    tested = set(test)
    return [i for i in range(row_count) if i not in tested]


def build_folds(test_sets, row_count):
    """Return a (training indices, test indices) pair for each test list."""
    return [(list_other_indices(test, row_count), test) for test in test_sets]


def train_on_all_rows(folds):
    return [(train + test, test) for train, test in folds]


def train_on_earlier_rows(folds):
    return [([i for i in train if i < min(test)], test) for train, test in folds]


def alias_test_lists(folds):
    all_indices = flatten_lists(test for _, test in folds)
    return [([], all_indices) for _ in folds]


def make_fold_bugs(splitter):
    """Return the known bugs that corrupt the folds of the correct `splitter`."""
    transforms = {
        "A fold's training and test lists overlap. Its training list must hold only the "
        "indices that are not in its test list.": train_on_all_rows,
        "A training list is incomplete. It must hold every index that is not in its "
        "fold's test list.": train_on_earlier_rows,
        "The training and test lists are swapped. Each pair is (train, test), and each "
        "row is in exactly one test list.": (
            lambda folds: [(test, train) for train, test in folds]
        ),
        "That is two lists, with an item for each fold. Return one list, with a "
        "(train, test) pair for each fold.": transpose_rows,
        "Those are only the test lists. Pair each with its training list: (train, test).": (
            lambda folds: [test for _, test in folds]
        ),
        "Only one fold is returned. Collect a pair for each fold, and return after the "
        "last.": lambda folds: folds[:1],
        "One test list holds every row. Each fold needs a new list, with only its own "
        "rows.": alias_test_lists,
    }
    return {
        feedback: transform_results(transform, [splitter])
        for feedback, transform in transforms.items()
    }
