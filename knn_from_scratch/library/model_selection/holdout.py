"""The holdout, with scikit-learn's interface and the same rows for a given seed."""

import math
from collections import Counter
from collections.abc import Sequence
from numbers import Integral
from random import Random
from typing import Any

from knn_from_scratch.neighbors import Label
from knn_from_scratch.splitting import Split, group_by_class, holdout, pick, shuffled

from ..errors import InputValueError
from ..validation import (
    RowFromArray,
    check_same_length,
    export_rows,
    get_column_names,
    validate_labels,
    validate_nonempty_list,
    validate_number,
)
from .groups import count_labels_by_group
from .seeds import Seed, make_rng


def train_test_split(
    *arrays: Any,
    test_size: float | None = None,
    random_state: Seed = None,
    shuffle: bool = True,
    stratify: Sequence[Label] | None = None,
) -> list[list[Any]]:
    """Return a training part and a test part of each array, split at the same rows.

    `test_size` is a fraction (a quarter, by default) or a number of rows. With
    `stratify=y`, each class keeps its proportion in both parts.

    >>> train_test_split(range(10), test_size=0.3, random_state=42)
    [[0, 7, 2, 9, 4, 3, 6], [8, 1, 5]]
    """
    lists = _validate_arrays(arrays)
    n = len(lists[0])
    n_test = _count_test_rows(0.25 if test_size is None else test_size, n)
    rng = make_rng(random_state)
    if stratify is not None:
        labels = validate_labels(stratify, "stratify")
        check_same_length(lists[0], "arrays[0]", labels, "stratify")
        if not shuffle:
            raise InputValueError(
                f"stratify requires shuffle=True, got shuffle={shuffle!r}."
            )
        train, test = _split_stratified(labels, n_test, rng)
    elif shuffle:
        train, test = holdout(list(range(n)), n_test, rng)
    else:
        train, test = list(range(n - n_test)), list(range(n - n_test, n))
    parts = []
    for items, array in zip(lists, arrays):
        rows = _attach_column_names(export_rows(items, array), get_column_names(array))
        parts += [pick(rows, train), pick(rows, test)]
    return parts


def split_by_group(
    labels: list[Label], groups: list[int], test_size: float, rng: Random
) -> Split:
    """Return a shuffled holdout of whole groups, stratified as far as they allow.

    A class that occurs in only one group stays in training. The test part is empty if
    every group holds such a class.

    >>> split_by_group(list("aaaabbbb"), [0, 0, 1, 1, 2, 2, 3, 3], 0.5, make_rng(0))
    ([0, 1, 6, 7], [2, 4, 5, 3])
    """
    group_counts = count_labels_by_group(labels, groups)
    groups_per_class = Counter(
        label for counts in group_counts.values() for label in counts
    )
    eligible_groups = {
        group: counts
        for group, counts in group_counts.items()
        if all(groups_per_class[label] > 1 for label in counts)
    }
    class_sizes = Counter(
        label for label, group in zip(labels, groups) if group in eligible_groups
    )
    if not eligible_groups:
        return shuffled(range(len(labels)), rng), []
    test_count = _count_test_rows(test_size, class_sizes.total())
    sizes = list(class_sizes.values())
    quotas = dict(zip(class_sizes, _apportion_quotas(test_count, sizes, rng)))
    remaining_quotas = Counter(quotas)

    def fits_quotas(counts: Counter[Label]) -> bool:
        return all(count <= remaining_quotas[label] for label, count in counts.items())

    def should_exceed_quotas(counts: Counter[Label]) -> bool:
        """Return whether the group is its class's first, or reduces the squared error."""
        if any(0 < remaining_quotas[label] == quotas[label] for label in counts):
            return True
        return (
            sum(n * (n - 2 * remaining_quotas[label]) for label, n in counts.items())
            < 0
        )

    order = list(eligible_groups)
    rng.shuffle(order)
    test_groups = set()
    for is_acceptable in fits_quotas, should_exceed_quotas:
        for group in order:
            counts = eligible_groups[group]
            leaves_training_rows = all(groups_per_class[label] > 1 for label in counts)
            if (
                group not in test_groups
                and leaves_training_rows
                and is_acceptable(counts)
            ):
                test_groups.add(group)
                remaining_quotas.subtract(counts)
                groups_per_class.subtract(counts.keys())
    indices = shuffled(range(len(labels)), rng)
    train = [i for i in indices if groups[i] not in test_groups]
    test = [i for i in indices if groups[i] in test_groups]
    return train, test


def _attach_column_names(rows: list[Any], names: list[Any]) -> list[Any]:
    """Store `names` on each DataFrame row, so that a model can validate its columns."""
    for row in rows:
        if names and type(row) is RowFromArray:
            row.columns = names
    return rows


def _split_stratified(labels: list[Label], n_test: int, rng: Random) -> Split:
    """Return a holdout of each class, with quotas that sum to exactly `n_test`."""
    classes = dict(sorted(group_by_class(labels).items()))
    n_train = len(labels) - n_test
    _check_can_stratify(classes, n_train, n_test)
    groups = list(classes.values())
    sizes = [len(group) for group in groups]
    train_quotas = _apportion_quotas(n_train, sizes, rng)
    remaining_sizes = [size - quota for size, quota in zip(sizes, train_quotas)]
    test_quotas = _apportion_quotas(n_test, remaining_sizes, rng)
    train, test = [], []
    for group, train_quota, test_quota in zip(groups, train_quotas, test_quotas):
        # Here scikit-learn draws the training rows, and not the test rows.
        remaining, selected = holdout(group, train_quota, rng)
        train += selected
        test += remaining[:test_quota]
    return shuffled(train, rng), shuffled(test, rng)


def _apportion_quotas(row_count: int, sizes: list[int], rng: Random) -> list[int]:
    """Divide `row_count` in proportion to `sizes`, by the largest remainder method."""
    total = sum(sizes)
    exact_quotas = [size / total * row_count for size in sizes]
    quotas = [math.floor(exact_quota) for exact_quota in exact_quotas]
    remainders = [
        exact_quota - quota for exact_quota, quota in zip(exact_quotas, quotas)
    ]
    for _, tied in sorted(group_by_class(remainders).items(), reverse=True):
        unassigned_count = row_count - sum(quotas)
        if unassigned_count == 0:
            break
        for i in shuffled(tied, rng)[:unassigned_count]:
            quotas[i] += 1
    return quotas


def _count_test_rows(test_size: Any, n: int) -> int:
    size = validate_number(test_size, "test_size")
    if not isinstance(test_size, Integral):
        size = round(size * n, 9)  # in floats, 0.07 * 100 is slightly above 7
    if isinstance(test_size, bool) or not 0 < size <= n - 1:
        raise InputValueError(
            f"test_size={test_size!r} must leave rows for both training and testing, "
            f"out of {n}. Give a fraction between 0 and 1, or an integer row count."
        )
    return math.ceil(size)


def _validate_arrays(arrays: tuple[Any, ...]) -> list[list[Any]]:
    if not arrays:
        raise InputValueError(
            "train_test_split needs at least one array, such as X and y."
        )
    lists = [
        validate_nonempty_list(array, f"arrays[{i}]") for i, array in enumerate(arrays)
    ]
    for i, items in enumerate(lists):
        check_same_length(lists[0], "arrays[0]", items, f"arrays[{i}]")
    return lists


def _check_can_stratify(
    classes: dict[Label, list[int]], n_train: int, n_test: int
) -> None:
    for label, rows in classes.items():
        if len(rows) == 1:
            raise InputValueError(
                f"Class {label!r} has one row, which cannot be in both parts. "
                "Add rows to it, drop it, or split without stratify."
            )
    if min(n_train, n_test) < len(classes):
        raise InputValueError(
            f"test_size gives {n_train} training and {n_test} test rows, but each part "
            f"needs a row of each of the {len(classes)} classes. Change test_size."
        )
