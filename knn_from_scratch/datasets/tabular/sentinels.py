"""Sentinels: numbers such as -999 that may stand for a missing value.

One that is read as a measurement dominates min-max scaling and every distance.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import product

from .raw_column import RawColumn, format_list_option

MAX_OUTLIERS_PER_SIDE = 3
MIN_OUTLIER_DISTANCE = 4  # in multiples of the range of the other values
MIN_INLIER_COUNT = 8  # the range of fewer cells is no evidence


def check_sentinels(
    column: RawColumn,
    values: list[float | None],
    training_values: Collection[float] = (),
) -> list[float]:
    """Return the likely sentinels among `values`, and record them as a problem.

    They are the repeated outliers other than 0, and a repeated -99 or -999 among
    non-negative values. For new rows, `training_values` are known to be measurements.
    """
    counts = _count_observed_values(values)
    combined_counts = counts + Counter(training_values) if training_values else counts
    distinct = sorted(combined_counts)
    candidates = _find_outliers(distinct, combined_counts)
    negatives = [value for value in distinct if value < 0]
    if all(re.fullmatch("-99+", _format_token(value)) for value in negatives):
        candidates.update(negatives)
    candidates -= {0, *training_values}
    sentinels = sorted(value for value in candidates if counts[value] > 1)
    others = [value for value in distinct if value not in sentinels]
    if not sentinels or not others:
        return []
    tokens = list(map(_format_token, sentinels))
    occurrences = " and ".join(
        f"{token} occurs {counts[value]} times"
        for token, value in zip(tokens, sentinels)
    )
    column.problems.append(
        f"{occurrences}, and the other values range from {others[0]:g} to "
        f"{others[-1]:g}. Pass {column.format_missing_option(tokens)} (a missing value) "
        f"or {column.format_options('keep')} (a measurement)."
    )
    return sentinels


def _find_outliers(distinct: list[float], counts: Counter[float]) -> set[float]:
    """Return the largest set of extreme values that is far from all the other values.

    `distinct` holds the keys of `counts` in ascending order.
    """
    largest: list[float] = []
    cell_count = counts.total()
    for low_count, high_count in product(range(MAX_OUTLIERS_PER_SIDE + 1), repeat=2):
        start, end = low_count, len(distinct) - high_count
        if end - start <= max(low_count + high_count, 1):
            continue
        outliers = distinct[:start] + distinct[end:]
        low, high = distinct[start], distinct[end - 1]
        margin = MIN_OUTLIER_DISTANCE * (high - low)
        inlier_count = cell_count - sum(counts[value] for value in outliers)
        are_beyond_margin = not any(
            low - margin <= value <= high + margin for value in outliers
        )
        if are_beyond_margin and inlier_count >= MIN_INLIER_COUNT:
            largest = max(largest, outliers, key=len)
    return set(largest)


def describe_possible_sentinels(
    values_by_column: dict[RawColumn, list[float | None]],
) -> list[str]:
    """Return a note for each outlier, and for each isolated minimum of 0, -1 or -999."""
    columns_by_token: dict[str, list[RawColumn]] = {}
    for column, values in values_by_column.items():
        counts = _count_observed_values(values)
        distinct = sorted(counts)
        possible_sentinels = _find_outliers(distinct, counts)
        if _has_isolated_minimum(distinct):
            possible_sentinels.add(distinct[0])
        for value in sorted(possible_sentinels):
            columns_by_token.setdefault(_format_token(value), []).append(column)
    notes = []
    for token, columns in columns_by_token.items():
        names = ", ".join(column.name for column in columns)
        entries = [f"{column.argument}={token}" for column in columns]
        notes.append(
            f"In {names}, {token} is an outlier. If it is a missing "
            f"value, pass {format_list_option('missing', entries)}."
        )
    return notes


def _has_isolated_minimum(distinct: list[float]) -> bool:
    if len(distinct) <= 5:
        return False
    minimum, second, maximum = distinct[0], distinct[1], distinct[-1]
    if minimum == 0:
        return second > (maximum - second) / 4
    return second >= 0 and bool(re.fullmatch("-(1|9+)", _format_token(minimum)))


def _count_observed_values(values: Iterable[float | None]) -> Counter[float]:
    return Counter([value for value in values if value is not None])


def _format_token(value: float) -> str:
    return repr(value).removesuffix(".0")
