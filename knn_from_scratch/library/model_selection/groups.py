"""Groups: sets of rows that must not be split between training and test.

A test row that has a duplicate among the training rows is at distance 0 from it, so
even random labels score well. Several rows from one patient leak in the same way.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Sized
from operator import eq
from typing import Any

from knn_from_scratch.neighbors import Label

from ..errors import InputTypeError
from ..messages import format_option
from ..validation import check_same_length, is_missing, validate_labels, validate_list

type Group = int | float | str
type RowKey = tuple[Hashable, ...]

MAX_TRUTH_TABLE_ROWS = 29
MAX_TRUTH_TABLE_VALUES_PER_COLUMN = 10
_PLAIN_TYPES = {int, float, str, type(None)}


def validate_groups(groups: Any, rows: Sized) -> list[Group]:
    """Return `groups` as a list with one number or string for each row."""
    if groups is None or isinstance(groups, str):
        raise InputTypeError(
            f"groups must be a list or a column with a value for each row, not {groups!r}."
        )
    group_list = validate_labels(groups, "groups")
    check_same_length(rows, "X", group_list, "groups")
    return group_list


def find_groups(
    rows: Sequence[Any],
    groups: Sequence[Group] | None = None,
    *,
    group_duplicates: bool = True,
) -> list[int] | None:
    """Return each row's group number, or None if every group would have one row.

    Two rows are in one group if they have the same value in `groups`, or equal features.
    Equal features do not count in a truth table, or if `group_duplicates` is false.

    >>> find_groups([[1.5, 2], [3.5, 4], [1.5, 2], [7, 8]], ["ann", "bo", "cy", "bo"])
    [0, 1, 0, 1]
    """
    partitions: list[Sequence[Hashable]] = []
    if groups is not None:
        partitions.append(validate_groups(groups, rows))
    if group_duplicates:
        keys = list(map(make_row_key, rows))
        if not is_truth_table(keys):
            partitions.append(keys)
    components = _find_connected_components(partitions, len(rows))
    return components if len(set(components)) < len(rows) else None


def _find_connected_components(
    partitions: list[Sequence[Hashable]], row_count: int
) -> list[int]:
    """Join the rows that share a value in any partition, by union-find."""
    parents = list(range(row_count))

    def find_root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]  # path halving
            index = parents[index]
        return index

    for partition in partitions:
        first_indices: dict[Hashable, int] = {}
        for index, value in enumerate(partition):
            first_index = first_indices.setdefault(value, index)
            parents[find_root(index)] = find_root(first_index)
    return number_by_first_occurrence(map(find_root, range(row_count)))


def number_by_first_occurrence(values: Iterable[Hashable]) -> list[int]:
    """Replace each distinct value with an integer, counting from 0.

    >>> number_by_first_occurrence("banana")
    [0, 1, 2, 1, 2, 1]
    """
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def count_labels_by_group(
    labels: Iterable[Label], groups: Iterable[Group]
) -> dict[Group, Counter[Label]]:
    """Return the class counts of each group, in order of first occurrence."""
    counts: dict[Group, Counter[Label]] = {}
    for label, group in zip(labels, groups):
        counts.setdefault(group, Counter())[label] += 1
    return counts


def describe_groups(groups: list[int]) -> str:
    """Return the part of an error message that explains why there are too few groups."""
    sizes = Counter(groups).values()
    return (
        f"The {len(groups)} rows form {len(sizes)} group(s), of up to {max(sizes)} rows. "
        "Rows with equal features are one group: if they are independent examples, pass "
        f"{format_option('keep_copies', True)}. Otherwise add more groups."
    )


def is_truth_table(keys: Iterable[RowKey]) -> bool:
    """Return whether a few distinct rows cover most combinations of the columns' values.

    Such a table has almost no unseen rows, so a grouped split would misrepresent it.
    """
    distinct_keys = set(keys)
    if len(distinct_keys) > MAX_TRUTH_TABLE_ROWS:
        return False
    value_counts = [len(set(column)) for column in zip(*distinct_keys)]
    if max(value_counts, default=0) > MAX_TRUTH_TABLE_VALUES_PER_COLUMN:
        return False
    return 2 * len(distinct_keys) > math.prod(value_counts)


def make_row_key(row: Any) -> RowKey:
    """Return a hashable form of `row`. Equal rows have equal keys."""
    # The usual row needs no conversion. Only NaN differs from itself.
    if (
        type(row) is list
        and _PLAIN_TYPES.issuperset(map(type, row))
        and all(map(eq, row, row))
    ):
        return tuple(row)
    has_cells = isinstance(row, list | tuple) or getattr(row, "ndim", 0) > 0
    cells = validate_list(row, "A row") if has_cells else [row]
    return tuple(map(_make_cell_key, cells))


def _make_cell_key(cell: Any) -> Hashable:
    if isinstance(cell, int | float | str) and cell == cell:  # NaN differs from itself
        return cell
    if isinstance(cell, set | frozenset):
        return frozenset(cell)
    return None if is_missing(cell) else repr(cell)
