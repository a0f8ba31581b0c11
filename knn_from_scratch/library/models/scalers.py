"""The scalers, with scikit-learn's interface."""

import math
from dataclasses import dataclass
from typing import Any

from knn_from_scratch.distances import Row
from knn_from_scratch.norms import l2_norm
from knn_from_scratch.scaling import Range, feature_ranges, scale

from ..distances.floats import compute_mean, compute_norm
from ..errors import InputValueError
from ..validation import validate_vector
from .base import Transformer


class Scaler(Transformer):
    """Learns each column's range. A column that varies only by rounding is constant."""

    def _fit_rows(self, rows: list[Row]) -> None:
        self._ranges = feature_ranges(rows)
        self._noise_ranges: dict[int, Range] = {}
        for j, (low, high) in enumerate(self._ranges):
            if high - low == math.inf:
                raise InputValueError(
                    f"Column {j} of X spans more than a float can hold. "
                    "Divide it by 10 first."
                )
            if _differ_only_by_rounding(low, high):
                self._noise_ranges[j] = (low, high)
                self._ranges[j] = (low, low)

    def _remove_rounding_noise(self, rows: list[Row]) -> list[Row]:
        """Return `rows`, with values that differ only by rounding made equal."""
        if not self._noise_ranges:
            return rows
        rows = [list(row) for row in rows]
        for j, (low, high) in self._noise_ranges.items():
            for row in rows:
                if low <= row[j] <= high:
                    row[j] = low
        return rows


@dataclass(eq=False)
class MinMaxScaler(Scaler):
    """Maps each training column onto `feature_range`. Later rows may fall outside it.

    A constant column goes to the low end.

    >>> scaler = MinMaxScaler((-1, 1)).fit([[10], [20], [30]])
    >>> scaler.transform([[10], [25], [40]])
    [[-1.0], [0.5], [2.0]]
    """

    feature_range: tuple[float, float] = (0, 1)

    depends_only_on_ranges = True

    def _fit_rows(self, rows: list[Row]) -> None:
        self._target_range = _validate_range(self.feature_range)
        super()._fit_rows(rows)
        self.data_min_ = [low for low, _ in self._ranges]
        self.data_max_ = [high for _, high in self._ranges]

    def _transform_rows(self, rows: list[Row]) -> list[list[float]]:
        rows = self._remove_rounding_noise(rows)
        return [scale(row, self._ranges, self._target_range) for row in rows]


class StandardScaler(Scaler):
    """Converts each column to z-scores of the training rows. A constant column gives 0.

    >>> StandardScaler().fit_transform([[10, 7], [30, 7]])
    [[-1.0, 0.0], [1.0, 0.0]]
    """

    def _fit_rows(self, rows: list[Row]) -> None:
        super()._fit_rows(rows)
        columns = list(zip(*self._remove_rounding_noise(rows)))
        self.mean_ = [compute_mean(column) for column in columns]
        self.scale_ = []
        for column, column_mean in zip(columns, self.mean_):
            root_n = math.sqrt(len(column))  # n, not n - 1, as in scikit-learn
            standard_deviation = compute_norm(
                l2_norm, 2, [(x - column_mean) / root_n for x in column]
            )
            self.scale_.append(standard_deviation or 1.0)

    def _transform_rows(self, rows: list[Row]) -> list[list[float]]:
        return [
            [
                (x - column_mean) / standard_deviation
                for x, column_mean, standard_deviation in zip(
                    row, self.mean_, self.scale_
                )
            ]
            for row in self._remove_rounding_noise(rows)
        ]


def _differ_only_by_rounding(low: float, high: float) -> bool:
    """Return whether `low` and `high` are within 16 ulps, and not exact integers."""
    if low.is_integer() and high.is_integer() and abs(low) < 2**53:
        return False
    return 0 < high - low <= 16 * math.ulp(low)


def _validate_range(feature_range: Any) -> Range:
    bounds = validate_vector(feature_range, "feature_range")
    if len(bounds) != 2 or bounds[0] >= bounds[1]:
        raise InputValueError(
            f"feature_range must be (low, high), not {feature_range!r}."
        )
    return bounds[0], bounds[1]
