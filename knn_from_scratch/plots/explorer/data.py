"""The explorer's data: two numeric features of a table, and a split of its rows by group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from knn_from_scratch.library.columns import get_observed_columns
from knn_from_scratch.library.errors import InputValueError
from knn_from_scratch.library.model_selection.groups import find_groups
from knn_from_scratch.library.validation import (
    check_same_length,
    validate_integer,
    validate_list,
    validate_rows,
    validate_table_row,
    validate_targets,
)
from knn_from_scratch.neighbors import Label
from knn_from_scratch.splitting import Split, group_by_class, pick

from ..coordinates import Point

MIN_ROWS = 4  # two to train on, and two to hold out
# These bound the time of a redraw, however large the table is.
MAX_TRAINING_ROWS = 100
MAX_TEST_ROWS = 500
# Outside this range, matplotlib's axis limits underflow or overflow.
MIN_MAGNITUDE, MAX_MAGNITUDE = 1e-280, 1e280


@dataclass
class PlanarData:
    """Labelled points in the plane, with the names to display for them."""

    points: list[Point]
    labels: list[Label]
    groups: list[int]  # rows of one group are never split between training and test
    feature_names: list[str]
    class_names: dict[Label, str]  # sorted by label
    incomplete_row_count: int  # rows excluded for a missing value in either feature


def select_features(
    X: Any,
    y: Sequence[Label],
    features: Sequence[int | str] | None = None,
    feature_names: Sequence[str] | None = None,
    target_names: Sequence[str] | None = None,
    groups: Any = None,
) -> PlanarData:
    """Return two columns of `X`, for the rows that have both. The parameters are `explore`'s.

    >>> X = [["red", 7, x, x * x] for x in range(4)] + [["red", 7, None, 1]]
    >>> data = select_features(X, "a a b b b".split())
    >>> data.feature_names, data.incomplete_row_count
    (['feature 2', 'feature 3'], 1)
    """
    rows = validate_rows(X, validate_table_row)
    labels = validate_targets(rows, y)
    if feature_names is None:
        default_names = [f"feature {j}" for j in range(len(rows[0]))]
        feature_names = getattr(X, "columns", default_names)
    names = [str(name) for name in validate_list(feature_names, "feature_names")]
    check_same_length(rows[0], "X[0]", names, "feature_names")
    columns = get_observed_columns(rows)
    if features is None:
        x_column, y_column = _choose_default_columns(columns, names)
    else:
        x_column, y_column = _find_requested_columns(columns, names, features)
    for j in (x_column, y_column):
        check_drawable(columns[j], repr(names[j]))

    points = [(row[x_column], row[y_column]) for row in rows]
    complete_indices = [i for i, point in enumerate(points) if None not in point]
    if len(complete_indices) < MIN_ROWS:
        raise InputValueError(
            f"The explorer needs {MIN_ROWS} rows with no missing value in "
            f"{names[x_column]!r} or {names[y_column]!r}, got {len(complete_indices)}."
        )
    # Duplicates are compared on every column: distinct rows may coincide in two features.
    group_numbers = find_groups(rows, groups) or list(range(len(rows)))
    labels = pick(labels, complete_indices)
    return PlanarData(
        points=pick(points, complete_indices),
        labels=labels,
        groups=pick(group_numbers, complete_indices),
        feature_names=[names[x_column], names[y_column]],
        class_names=_get_class_names(sorted(set(labels)), target_names),
        incomplete_row_count=len(rows) - len(complete_indices),
    )


def split_by_group(data: PlanarData, indices: list[int]) -> Split:
    """Return the `indices` of half of the groups, for training, and those of the others.

    The choice follows the order of `indices`, and is stratified by each group's first label.
    Chapter 5 needs the default seed to put the iris loner in the training set.
    """
    first_index_by_group: dict[int, int] = {}
    for i in indices:
        first_index_by_group.setdefault(data.groups[i], i)
    if len(first_index_by_group) < 2:
        raise InputValueError(
            "All the rows are in one group, by duplication or by the group column, so "
            "none can be held out."
        )
    representatives = list(first_index_by_group.values())
    sorted_by_class = []
    for positions in group_by_class(pick(data.labels, representatives)).values():
        sorted_by_class += pick(representatives, positions)
    # Systematic sampling of that list preserves the class proportions.
    group_count = min(math.ceil(len(representatives) / 2), MAX_TRAINING_ROWS)
    training_groups = {
        data.groups[sorted_by_class[i * len(sorted_by_class) // group_count]]
        for i in range(group_count)
    }
    train = [i for i in indices if data.groups[i] in training_groups]
    test = [i for i in indices if data.groups[i] not in training_groups]
    return train[:MAX_TRAINING_ROWS], test[:MAX_TEST_ROWS]


def check_drawable(values: Sequence[float], name: str) -> None:
    """Raise ValueError if max(abs(values)) would underflow or overflow the axis limits."""
    magnitude = max(map(abs, values), default=0)
    if magnitude and not MIN_MAGNITUDE <= magnitude <= MAX_MAGNITUDE:
        raise InputValueError(
            f"{name} cannot be drawn: its largest absolute value must be from "
            f"{MIN_MAGNITUDE:g} to {MAX_MAGNITUDE:g}, or 0, got {magnitude:g}."
        )


def _is_numeric(column: list[Any]) -> bool:
    return not any(isinstance(value, str) for value in column)


def _choose_default_columns(columns: list[list[Any]], names: list[str]) -> list[int]:
    """Return the indices of the first two numeric columns, preferring non-constant ones."""
    numeric = [j for j, column in enumerate(columns) if _is_numeric(column)]
    varying_columns = [j for j in numeric if len(set(columns[j])) > 1]
    constant = [j for j in numeric if len(set(columns[j])) == 1]
    candidates = varying_columns + constant
    if len(candidates) < 2:
        message = f"The explorer needs 2 numeric features, got {len(candidates)}."
        if categorical := [name for j, name in enumerate(names) if j not in numeric]:
            message += f" It cannot draw a categorical one, such as {categorical[0]!r}."
        raise InputValueError(message)
    return sorted(candidates[:2])


def _find_requested_columns(
    columns: list[list[Any]], names: list[str], features: Sequence[int | str]
) -> list[int]:
    """Return the indices of `features`. Raise ValueError unless they are two, and numeric."""
    indices = [
        _find_column(feature, names) for feature in validate_list(features, "features")
    ]
    if len(indices) != 2:
        raise InputValueError(f"features must name 2 columns, got {len(indices)}.")
    for j in indices:
        if not _is_numeric(columns[j]):
            raise InputValueError(
                f"features must be numeric, but {names[j]!r} is categorical."
            )
    return indices


def _find_column(feature: int | str, names: list[str]) -> int:
    if isinstance(feature, str):
        if feature in names:
            return names.index(feature)
    elif validate_integer(feature, "A feature's index", minimum=0) < len(names):
        return int(feature)
    raise InputValueError(
        f"There is no feature {feature!r}. "
        f"Give a name, or an index from 0 to {len(names) - 1}."
    )


def _get_class_names(
    classes: list[Label], target_names: Sequence[str] | None
) -> dict[Label, str]:
    if target_names is None:
        return {label: str(label) for label in classes}
    names = dict(enumerate(validate_list(target_names, "target_names")))
    for label in classes:
        if label not in names:
            raise InputValueError(
                f"target_names covers the labels 0 to {len(names) - 1}, but y contains "
                f"{label!r}. Omit target_names to display the labels themselves."
            )
    return {label: str(names[label]) for label in classes}
