"""Imputation: fill in missing values, since a distance needs a value in every column.

Slide 13's hepatitis data needs it: only 80 of its 155 rows are complete.
"""

from dataclasses import dataclass
from statistics import median
from typing import Any

from knn_from_scratch.distances import Row
from knn_from_scratch.neighbors import majority_vote
from knn_from_scratch.splitting import pick

from ..columns import check_column_types, get_observed_columns
from ..distances.floats import compute_mean
from ..validation import check_choice, validate_cells, validate_rows, validate_table_row
from .base import Transformer

STRATEGIES = {"mean": compute_mean, "median": median, "most_frequent": majority_vote}


@dataclass(eq=False, kw_only=True)
class SimpleImputer(Transformer):
    """Replaces None and NaN with the training "mean", "median" or "most_frequent".

    A column with no training value is dropped.

    >>> SimpleImputer().fit_transform([[1, None], [None, 4], [3, 8]])
    [[1.0, 6.0], [2.0, 4.0], [3.0, 8.0]]
    """

    strategy: str = "mean"

    depends_only_on_ranges = True

    def _fit_rows(self, rows: list[Row]) -> None:
        columns = get_observed_columns(rows)
        if self.strategy == "most_frequent":
            check_column_types(columns)
        self.statistics_ = [
            self.compute_fill_value(values) if values else None for values in columns
        ]

    def compute_fill_value(self, observed: list[Any]) -> Any:
        """Return the value to impute in a column with these training values."""
        statistic: Any = STRATEGIES[self.strategy]
        return statistic(observed)

    def _transform_rows(self, rows: list[Row]) -> list[list[float]]:
        fill_values: list[Any] = self.statistics_
        imputed_rows = []
        for row in rows:
            if None in row:
                row = [fill if x is None else x for x, fill in zip(row, fill_values)]
            imputed_rows.append(list(row))
        if None in fill_values:
            kept_columns = [j for j, fill in enumerate(fill_values) if fill is not None]
            return [pick(row, kept_columns) for row in imputed_rows]
        return imputed_rows

    def validate_input(self, X: Any) -> list[Row]:
        """Return the validated rows of `X`. Only "most_frequent" allows strings."""
        check_choice(self.strategy, "strategy", STRATEGIES)
        return validate_rows(
            X,
            validate_table_row if self.strategy == "most_frequent" else validate_cells,
        )
