"""Fit a pipeline's imputer and scalers to a split, without a pass over its rows."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from knn_from_scratch.distances import Row
from knn_from_scratch.fast.ranges import ColumnRanges

from ..distances.registry import Metric
from ..models.base import Transformer
from ..models.pipeline import is_library_step
from ..validation import inherit_validation


class SharedPreprocessing:
    """The library's transformers on numeric rows, where they only impute and rescale.

    Call `select_split` first. The other methods then apply to that split.
    """

    def __init__(self, steps: list[Any], rows: list[Row], keep_origin: bool) -> None:
        self.steps, self.rows = steps, rows
        for step in steps:
            step.keep_origin = keep_origin
        self.depends_only_on_ranges = all(step.depends_only_on_ranges for step in steps)
        self.incomplete_rows = {i for i, row in enumerate(rows) if None in row}
        self.ranges = ColumnRanges(rows)
        self.table_extremes: Any = self.ranges.find_extremes(range(len(rows)))

    @classmethod
    def build(cls, steps: list[Any], rows: list[Row], metric: Metric) -> Self | None:
        """Return an instance, or None if `steps` may do more than impute and rescale."""
        if not steps or not all(map(_is_library_transformer, steps)):
            return None
        # A placeholder could make a row the zero vector, which has no angle.
        allowed_types = {float} if metric.measures_angles else {float, type(None)}
        if not all(allowed_types.issuperset(map(type, row)) for row in rows):
            return None
        return cls(steps, rows, keep_origin=metric.measures_angles)

    @cached_property
    def placeholder_rows(self) -> list[Row]:
        """All the rows, with the column's minimum in place of each missing value."""
        minima = dict(enumerate(self.table_extremes[0]))
        return self._fill_rows(range(len(self.rows)), minima)

    def select_split(self, train: list[int]) -> bool:
        """Take `train` as the training rows. Return whether this class supports them."""
        training_set = set(train)
        extremes = self.ranges.find_extremes(training_set)
        if extremes is None or len(training_set) < len(train):
            return False
        self.train, self._extremes, self._is_fitted = train, extremes, False
        self.incomplete_train = list(self.incomplete_rows & training_set)
        self.complete_train = train
        if self.incomplete_train:
            self.complete_train = [i for i in train if i not in self.incomplete_rows]
        self._fill_values: dict[int, float] = {}
        self.scales_like_whole_table = (
            self.depends_only_on_ranges and extremes == self.table_extremes
        )
        return True

    def compute_scaled_spans(self) -> list[float] | None:
        """Return the range of each whole column after the steps.

        Return None if rounding may keep a step from being an affine map.
        """
        self._fit_steps()
        extremes = inherit_validation(self.rows, self.table_extremes)
        if not _exceeds_rounding_error(extremes, self.table_extremes):
            return None
        for step in self.steps:
            extremes = step.transform(extremes)
            if not _exceeds_rounding_error(extremes, self.table_extremes):
                return None
        return [high - low for low, high in zip(*extremes)]

    def transform(self, indices: list[int]) -> list[Row]:
        """Return the rows at `indices`, as the steps fitted to the split transform them."""
        self._fit_steps()
        rows = self._impute_rows(indices)
        for step in self.steps:
            rows = step.transform(rows)
        return rows

    def _fit_steps(self) -> None:
        if self._is_fitted:
            return
        if self.depends_only_on_ranges:
            # Two rows have the same ranges as all the training rows, and are faster to fit.
            rows = inherit_validation(self.rows, self._extremes)
        else:
            rows = self._impute_rows(self.train)
        for step in self.steps[:-1]:
            rows = step.fit_transform(rows)
        self.steps[-1].fit(rows)
        self._is_fitted = True

    def _impute_rows(self, indices: list[int]) -> list[Row]:
        """Return the rows at `indices`, imputed as the first step would impute them."""
        for i in self.incomplete_rows.intersection(indices):
            for j, value in enumerate(self.rows[i]):
                if value is None and j not in self._fill_values:
                    column = map(self.ranges.columns[j].__getitem__, self.train)
                    observed = [x for x in column if x is not None]
                    self._fill_values[j] = self.steps[0].compute_fill_value(observed)
        return self._fill_rows(indices, self._fill_values)

    def _fill_rows(self, indices: Iterable[int], values: dict[int, float]) -> list[Row]:
        rows = []
        for i in indices:
            row = self.rows[i]
            if i in self.incomplete_rows:
                row = [values[j] if x is None else x for j, x in enumerate(row)]
            rows.append(row)
        return inherit_validation(self.rows, rows)


def _is_library_transformer(step: Any) -> bool:
    return isinstance(step, Transformer) and is_library_step(step)


def _exceeds_rounding_error(extremes: list[Row], unscaled_extremes: list[Row]) -> bool:
    """Return whether each column that varies spans far more than its rounding error."""
    for low, high, unscaled_low, unscaled_high in zip(*extremes, *unscaled_extremes):
        rounding_error = max(abs(low), abs(high), 1e-100) * 1e-8
        if unscaled_low < unscaled_high and not rounding_error < high - low < math.inf:
            return False
    return True
