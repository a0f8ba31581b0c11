"""Count matches in all rows at once, where every feature is 0 or 1.

One-hot encoded categories are such rows. Between two of them, Euclidean, Manhattan and
Hamming distance all grow with the number of features that differ:

    ones(x) + ones(q) - 2 * shared_ones(x, q)

Keep one big integer for each column, with a byte for each row. The sum of the query's own
columns then holds every row's count of shared ones. The counts are exact, so ties need
no recomputation, and `bytes.find` yields the nearest rows in index order.
"""

import struct
from collections.abc import Sequence
from itertools import compress, islice
from typing import Self

from ..distances import Row
from .lanes import find_byte

MAX_ONES_PER_ROW = 127  # a row's score is up to twice this, and must fit in a byte


def is_binary(row: Row) -> bool:
    """Return whether `row` is a list of only zeros and ones."""
    return isinstance(row, list) and row.count(0.0) + row.count(1.0) == len(row)


class MatchCounter:
    """Finds the binary rows that are nearest to a binary query.

    >>> counter = MatchCounter.build([[1, 0, 1], [0, 1, 1], [0, 1, 0]])
    >>> counter.find_neighbors([0, 1, 0], 2)
    [2, 1]
    """

    def __init__(self, encoded_rows: list[bytes], one_counts: list[int]) -> None:
        self.row_count, width = len(encoded_rows), len(encoded_rows[0])
        matrix = b"".join(encoded_rows)
        self.doubled_columns = [
            2 * int.from_bytes(matrix[j::width]) for j in range(width)
        ]
        # A row's score is max_ones - ones(x) + 2 * shared_ones(x, q). Higher is nearer.
        self.max_ones = max(one_counts)
        self.base_scores = int.from_bytes(self.max_ones - count for count in one_counts)

    @classmethod
    def build(cls, rows: Sequence[Row]) -> Self | None:
        """Return a counter for `rows`, or None unless they are binary with few ones."""
        if not all(map(is_binary, rows)):
            return None
        row_format = struct.Struct(f"{len(rows[0])}?")
        encoded_rows = [row_format.pack(*row) for row in rows]
        one_counts = [row.count(1) for row in encoded_rows]
        return (
            cls(encoded_rows, one_counts)
            if max(one_counts) <= MAX_ONES_PER_ROW
            else None
        )

    def find_neighbors(self, query: Row, k: int) -> list[int]:
        """Return the indices of the k nearest rows."""
        query_columns = list(compress(self.doubled_columns, query))
        scores = sum(query_columns, self.base_scores).to_bytes(self.row_count)
        score = self.max_ones + min(len(query_columns), self.max_ones)
        neighbors: list[int] = []
        while len(neighbors) < k:
            if score in scores:
                neighbors += islice(find_byte(scores, score), k - len(neighbors))
            score -= 1
        return neighbors
