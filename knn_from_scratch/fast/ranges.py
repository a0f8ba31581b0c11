"""Sort each column once, and look up the ranges of any split's training rows."""

from collections.abc import Container

from ..distances import Row, Vector


class ColumnRanges:
    """Computes `scaling.feature_ranges` for a subset of the rows, without a full scan.

    >>> ColumnRanges([[1, 500], [3, 100], [2, 900]]).find_extremes({0, 2})
    [[1, 500], [2, 900]]
    """

    def __init__(self, rows: list[Row]) -> None:
        self.columns = list(zip(*rows))
        self.sorted_indices = []
        for column in self.columns:
            observed = [i for i, value in enumerate(column) if value is not None]
            self.sorted_indices.append(sorted(observed, key=column.__getitem__))

    def find_extremes(self, indices: Container[int]) -> list[Vector] | None:
        """Return each column's minimum among these rows, and its maximum, as two rows.

        Return None if a column has only missing values in them.
        """
        minima, maxima = [], []
        for column, order in zip(self.columns, self.sorted_indices):
            first = next(filter(indices.__contains__, order), None)
            if first is None:
                return None
            minima.append(column[first])
            maxima.append(column[next(filter(indices.__contains__, reversed(order)))])
        return [minima, maxima]
