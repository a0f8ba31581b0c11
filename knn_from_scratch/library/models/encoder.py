"""Encode numbers, categories and missing values as rows that any distance can measure.

Goes with slides 18 and 19. A categorical column becomes one 0/1 column for each category
(one-hot encoding). Any two different categories are then equally far apart, under any
metric: the 0/1 distance, up to a constant.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from knn_from_scratch.distances import Row
from knn_from_scratch.neighbors import majority_vote

from ..columns import check_column_types, check_numbers_are_parsed, get_observed_columns
from ..distances.floats import compute_mean
from ..errors import InputTypeError
from ..validation import (
    ValidatedRows,
    validate_rows,
    validate_table_row,
    validate_vector,
)
from .base import Transformer
from .scalers import MinMaxScaler


@dataclass(eq=False)
class TableEncoder(Transformer):
    """Imputes, scales numbers to [-1, 1] if `scale` is true, and one-hot encodes strings.

    A missing value gets the training mean, or the most frequent category. An unseen
    category becomes all zeros. A column with no training value is dropped. In a pipeline
    that measures angles, scaling only divides each column by its largest absolute value.

    >>> encoder = TableEncoder().fit([[10, "red"], [30, "blue"], [None, "red"]])
    >>> encoder.transform([[30, "blue"], [None, None], [15, "green"]])
    [[1.0, 1.0, 0.0], [0.0, 0.0, 1.0], [-0.5, 0.0, 0.0]]
    """

    scale: bool = True

    depends_only_on_ranges = True

    def validate_input(self, X: Any) -> list[Row]:
        """Return the rows of `X`, in which every cell is a float, a string or None."""
        return validate_rows(X, validate_table_row)

    def compute_fill_value(self, observed: list[Any]) -> Any:
        """Return the value to impute in a column with these training values."""
        is_categorical = isinstance(observed[0], str)
        return majority_vote(observed) if is_categorical else compute_mean(observed)

    def _fit_rows(self, rows: list[Row]) -> None:
        self.fill_values_: dict[int, Any] = {}
        self.categories_: dict[int, list[str]] = {}
        numeric_columns: dict[int, list[float]] = {}
        columns = get_observed_columns(rows)
        check_column_types(columns)
        for j, observed in enumerate(columns):
            if not observed:
                continue
            self.fill_values_[j] = self.compute_fill_value(observed)
            if isinstance(observed[0], str):
                self.categories_[j] = sorted(set(observed))
            else:
                numeric_columns[j] = observed
        check_numbers_are_parsed(self.categories_)
        self._numeric_indices = list(numeric_columns)
        self._scaler = None
        if self.scale and numeric_columns:
            self._scaler = self._fit_scaler(list(numeric_columns.values()))

    def _fit_scaler(self, columns: list[list[float]]) -> MinMaxScaler:
        """Return a scaler fitted to two rows: each column's minimum and maximum."""
        if self.keep_origin:
            magnitudes = [max(map(abs, column)) or 1.0 for column in columns]
            return MinMaxScaler((0, 1)).fit([[0.0] * len(columns), magnitudes])
        minima, maxima = list(map(min, columns)), list(map(max, columns))
        return MinMaxScaler((-1, 1)).fit([minima, maxima])

    def _transform_rows(self, rows: list[Row]) -> list[list[float]]:
        raw_columns = list(zip(*rows))
        columns = {j: self._impute_column(j, raw_columns[j]) for j in self.fill_values_}
        encoded: list[list[float]] = [[] for _ in rows]
        if self._numeric_indices:
            encoded = list(map(list, zip(*[columns[j] for j in self._numeric_indices])))
        if self._scaler:
            encoded = self._scaler.transform(
                ValidatedRows(encoded, validate_vector, None)
            )
        for j, names in self.categories_.items():
            one_hot = {
                category: [1.0 if category == name else 0.0 for name in names]
                for category in set(columns[j])
            }
            for row, category in zip(encoded, columns[j]):
                row += one_hot[category]
        return list(encoded)

    def _impute_column(self, j: int, cells: Sequence[Any]) -> list[Any]:
        """Return column `j` imputed. Raise TypeError if its type differs from training."""
        fill_value = self.fill_values_[j]
        column = [fill_value if cell is None else cell for cell in cells]
        expected_type = str if isinstance(fill_value, str) else float
        for cell in dict.fromkeys(column):
            if not isinstance(cell, expected_type):
                raise InputTypeError(
                    f"Column {j} of X holds {cell!r}, but in training it held "
                    f"values like {fill_value!r}. Use the same type."
                )
        return column
